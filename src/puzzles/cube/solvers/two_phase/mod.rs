//! Kociemba's two-phase algorithm, after an exact search that catches short solutions.
//!
//! Phase 1 reaches the domino subgroup `<U, D, R2, L2, F2, B2>`, and phase 2 solves within it.
//! Rounds allow ever more turns outside phase 2. The exact search keeps pace with them at a small
//! share of their cost, and every proof comes from it alone.

mod exact;
mod phase1;
mod phase2;
mod tables;

use std::sync::Arc;

use super::answer::Start;
use super::lanes::Lanes;
use super::turns::Turn;
use crate::model::Solution;
use crate::puzzles::cube::Cube;
use crate::search::vector::{Avx2, Portable};
use crate::settings::{Form, Settings};
use crate::solver::{Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};
use tables::Tables;
pub(super) use tables::{Small as SmallTables, small as small_tables};

const DEFAULT_BOUND: u32 = 21;
/// No answer could be longer, so a higher limit means the same.
const HIGHEST_BOUND: u32 = 40;
/// States this near to solved always get a shortest solution.
const ALWAYS_EXACT: u8 = 10;
/// Longer second phases cost more to find than further endings of phase 1 do.
const LONGEST_PHASE_2: u8 = 12;
/// How many nodes are expanded between asking for a table entry and reading it.
const BATCH: usize = 32;

const CUT_BY_ORDER: usize = 0;
const CUT_BY_TABLE: usize = 1;
pub(super) const COUNTERS: &[&str] = &["table look-ups", "phase 1 endings", "phase 2 searches"];
const LOOK_UPS: usize = 0;
const ENDINGS: usize = 1;
const PHASE_2_SEARCHES: usize = 2;

#[derive(Clone, Debug)]
pub(crate) struct TwoPhase {
    large_tables: bool,
    improve: bool,
    improve_nodes: u64,
}

impl Default for TwoPhase {
    fn default() -> Self {
        Self { large_tables: false, improve: false, improve_nodes: 10_000_000 }
    }
}

pub(crate) enum AnyTables {
    Small(Arc<tables::Small>),
    Large(Arc<tables::Large>),
}

impl Settings for TwoPhase {
    fn describe(&mut self, form: &mut Form) {
        form.choice(
            "tables",
            "Small tables (10 MB) are ready at once. Large ones (640 MB) are built once, and solve far faster.",
            &mut self.large_tables,
            &[("small", false), ("large", true)],
        );
        form.flag(
            "improve",
            "Keep looking for shorter solutions, until a limit is reached or one is proved shortest.",
            &mut self.improve,
        );
        form.integer(
            "improve-nodes",
            "How long `improve` goes on when there is neither a time limit nor a node limit.",
            &mut self.improve_nodes,
            1..=1_000_000_000_000,
        )
        .unit("nodes");
    }
}

impl Solver<Cube> for TwoPhase {
    type Tables = AnyTables;

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "two-phase",
            summary: "Kociemba's algorithm on three axes and the inverse: at most 21 turns, in under a millisecond.",
            proves: "That a solution of up to 10 turns is shortest; beyond that, only what its exact search has ruled out.",
            node: "a position whose turns are tried, in either phase or in the exact search",
            cuts: vec!["redundant turn order".to_owned(), "distance tables".to_owned()],
            counters: COUNTERS,
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _puzzle: &Cube, cache: &TableCache, probe: &mut Probe) -> Result<AnyTables, Halt> {
        if self.large_tables {
            tables::large(cache, probe).map(AnyTables::Large)
        } else {
            tables::small(cache, probe).map(AnyTables::Small)
        }
    }

    fn solve(&self, task: &Task<'_, Cube>, tables: &AnyTables, probe: &mut Probe) -> Result<Proof, Halt> {
        let has_limit = task.limits.seconds.is_some() || task.limits.nodes.is_some();
        let mut run = Run {
            start: &Start::of(task),
            probe,
            too_long: task.limits.length.unwrap_or(DEFAULT_BOUND).min(HIGHEST_BOUND) as u8 + 1,
            nodes_left: None,
            nodes_once_solved: match (self.improve, has_limit) {
                (false, _) => 0,
                (true, false) => self.improve_nodes,
                (true, true) => u64::MAX,
            },
        };
        let end = match (tables, Avx2::detect()) {
            (AnyTables::Small(tables), Some(lanes)) => run.search(tables, lanes),
            (AnyTables::Small(tables), None) => run.search(tables, Portable),
            (AnyTables::Large(tables), Some(lanes)) => run.search(tables, lanes),
            (AnyTables::Large(tables), None) => run.search(tables, Portable),
        };
        if end == Err(Halt::Enough) { Ok(Proof::Nothing) } else { end }
    }
}

/// Looks for a solution of at most `length` turns, of which at most `outside` are not in phase 2.
/// Finding one ends the search with [`Halt::Enough`]; finding none proves nothing.
pub(super) fn try_for(
    tables: &SmallTables,
    lanes: impl Lanes,
    start: &Start,
    (length, outside): (u8, u8),
    probe: &mut Probe,
) -> Result<(), Halt> {
    let mut run = Run { start, probe, too_long: length + 1, nodes_left: None, nodes_once_solved: 0 };
    let mut rounds = phase1::Search::new(tables, lanes, &start.cube);
    (rounds.first_round()..=outside).try_for_each(|outside| rounds.round(outside, &mut run))
}

/// What the searches of one run share.
struct Run<'a, 'p> {
    start: &'a Start,
    probe: &'a mut Probe<'p>,
    /// Only shorter solutions are wanted.
    too_long: u8,
    /// `None` until there is a solution.
    nodes_left: Option<u64>,
    nodes_once_solved: u64,
}

impl Run<'_, '_> {
    fn search<const N: usize>(&mut self, tables: &Tables<N>, lanes: impl Lanes) -> Result<Proof, Halt> {
        let mut exact = exact::Search::new(tables, &self.start.cube);
        let mut rounds = phase1::Search::new(tables, lanes, &self.start.cube);
        let mut outside = rounds.first_round();
        loop {
            let exact_reach =
                if self.is_settled_exactly(outside) { u8::MAX } else { outside.max(ALWAYS_EXACT) };
            if let Some(turns) = exact.deepen(exact_reach.min(self.too_long - 1), self)? {
                self.probe.found(Solution::new(self.start.moves(turns)))?;
                return Ok(Proof::Optimal);
            }
            if exact.lower_bound() >= self.too_long {
                let none = Proof::NoneWithin(u32::from(self.too_long) - 1);
                return Ok(if self.nodes_left.is_some() { Proof::Optimal } else { none });
            }
            rounds.round(outside, self)?;
            outside += 1;
        }
    }

    /// Whether so little room is left for phase 2 that the exact search had better finish alone.
    fn is_settled_exactly(&self, outside: u8) -> bool {
        self.too_long <= outside + 3
    }

    /// Takes in a solution, and ends the run with [`Halt::Enough`] unless it is to be improved.
    fn found(&mut self, stages: &[(&str, Vec<Turn>)]) -> Result<(), Halt> {
        let solution = self.start.staged(stages);
        self.too_long = solution.moves.len() as u8;
        self.probe.found(solution)?;
        self.nodes_left.get_or_insert(self.nodes_once_solved);
        self.spend(0)
    }

    /// Books nodes against `improve-nodes`.
    fn spend(&mut self, nodes: usize) -> Result<(), Halt> {
        self.nodes_left = self.nodes_left.map(|left| left.saturating_sub(nodes as u64));
        if self.nodes_left == Some(0) { Err(Halt::Enough) } else { Ok(()) }
    }

    /// Counts a node's children: those that the order of turns allows, and those that are kept.
    #[inline(always)]
    fn count_cuts(&mut self, depth: usize, all: u32, in_order: u32, kept: u32) {
        self.probe.cut(depth, CUT_BY_ORDER, (all & !in_order).count_ones().into());
        self.probe.cut(depth, CUT_BY_TABLE, (all & in_order & !kept).count_ones().into());
    }
}

/// Moves the newest nodes to `batch`. Taking the newest keeps the stack as shallow as a
/// depth-first search's; taking several lets their table entries arrive meanwhile.
fn take_batch<T: Copy>(stack: &mut Vec<T>, batch: &mut Vec<T>) {
    let first = stack.len().saturating_sub(BATCH);
    batch.clear();
    batch.extend_from_slice(&stack[first..]);
    stack.truncate(first);
}
