//! Shortest solutions by IDA* on one large pruning table, after Rokicki's nxopt.
//!
//! The solver tries each length from 1 up, and searches every canonical sequence of that length
//! that the table does not rule out. The first solution is therefore a shortest one. A sequence is
//! *canonical* if it never turns a face twice in a row, and has commuting turns in one fixed order.
//!
//! Before each long iteration, the *shortcut* lets `two_phase` try briefly for that length.
//! `docs/solvers/optimal.md` explains the whole method.
//!
//! | Module | Its job |
//! |---|---|
//! | `pruning` | The four sizes of table, and which of the two kinds each is. |
//! | `distances` | The kind that bounds a cube's distance on one axis. |
//! | `axis_pairs` | The kind that tells which axes a solution may begin and end on. |
//! | `node` | What the search knows about a node. |
//! | `search` | One iteration: the search for solutions of one length. |
//! | `tuned` | The same iterations for the solver `exact`. |
//! | `last_step` | That search as the last step of a method. |

mod axis_pairs;
mod distances;
mod last_step;
mod node;
mod pruning;
mod search;
#[cfg(test)]
mod tests;
mod tuned;

use std::sync::Arc;

use super::cubies::Cubies;
use super::task::CubeTask;
use super::turns::FaceTurn;
use super::two_phase;
use crate::model::Solution;
use crate::puzzles::cube::Cube;
use crate::puzzles::twisty::PathReports;
use crate::search::vector::{Avx2, InstructionSet, Portable};
use crate::settings::{Form, Settings};
use crate::solver::{Goal, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};
pub(crate) use last_step::open_last_step;
use pruning::{PruningTable, TableSize};
use search::OptimalIteration;
pub(crate) use tuned::WholeCubeSearch;

/// No state needs more turns (Rokicki, Kociemba, Davidson and Dethridge, 2010).
const GODS_NUMBER: u8 = 20;
/// The shortcut looks only for solutions with at least this many turns in phase 2. Many shortest
/// solutions have that many in a row within one axis's domino subgroup, and looking for those
/// alone costs a few per cent of the full search.
const SHORTCUT_PHASE_2_LENGTH: u8 = 5;

#[derive(Clone, Debug)]
pub(crate) struct Optimal {
    size: TableSize,
    uses_vectors: bool,
    uses_shortcut: bool,
}

impl Default for Optimal {
    fn default() -> Self {
        Self { size: TableSize::MEDIUM, uses_vectors: true, uses_shortcut: true }
    }
}

pub(crate) struct OptimalTables {
    pruning: PruningTable,
    shortcut: Option<Arc<two_phase::SmallTables>>,
}

impl Settings for Optimal {
    fn describe(&mut self, form: &mut Form) {
        form.choice(
            "tables",
            "The table's size: 8 MB, 26 MB, 321 MB or 2.5 GB. A larger one searches faster.",
            &mut self.size,
            &[
                ("tiny", TableSize::TINY),
                ("small", TableSize::SMALL),
                ("medium", TableSize::MEDIUM),
                ("large", TableSize::LARGE),
            ],
        );
        form.flag(
            "vector",
            "Use AVX2 where the processor has it. The portable code makes the same search, more slowly.",
            &mut self.uses_vectors,
        );
        form.flag(
            "shortcut",
            "Once all shorter lengths are ruled out, let two-phase try briefly for the next before searching it in full.",
            &mut self.uses_shortcut,
        );
    }
}

impl Solver<Cube> for Optimal {
    type Tables = OptimalTables;

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "optimal",
            summary: "IDA* on a large symmetry-reduced table, probed on three axes of the cube and of its inverse.",
            proves: "That its solution is shortest, or, when stopped, that none is shorter than the length it has reached.",
            node: "a position whose turns are tried, at the solution's start or at its end",
            goals: &[Goal::All],
            parallel: true,
            cuts: search::CUTS.map(str::to_owned).into(),
            redundant_cause: Some(search::CUT_BY_ORDER),
            counters: two_phase::COUNTERS,
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _puzzle: &Cube, cache: &TableCache, probe: &mut Probe) -> Result<OptimalTables, Halt> {
        let shortcut =
            if self.uses_shortcut { Some(two_phase::SmallTables::open(cache, probe)?) } else { None };
        let pruning = PruningTable::open(self.size, cache, probe)?;
        Ok(OptimalTables { pruning, shortcut })
    }

    fn solve(&self, task: &Task<'_, Cube>, tables: &OptimalTables, probe: &mut Probe) -> Result<Proof, Halt> {
        let end = match Avx2::detect_if(self.uses_vectors) {
            Some(avx2) => deepen(task, tables, avx2, probe),
            None => deepen(task, tables, Portable, probe),
        };
        match end {
            // A solution is looked for only once all shorter lengths are ruled out.
            Err(Halt::Enough) => Ok(Proof::Optimal),
            other => other,
        }
    }
}

/// Tries each length in turn. The first solution ends it with [`Halt::Enough`], unless all are wanted.
fn deepen(
    task: &Task<'_, Cube>,
    tables: &OptimalTables,
    instructions: impl InstructionSet,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    let cube_task = CubeTask::new(task);
    let lists_all = task.goal == Goal::All;
    if cube_task.cube == Cubies::SOLVED {
        probe.found(Solution::default())?;
        return Ok(if lists_all { Proof::Exhausted } else { Proof::Optimal });
    }

    let max_length = match task.limits.length {
        Some(limit) => limit.min(GODS_NUMBER.into()) as u8,
        None => GODS_NUMBER,
    };
    let moves_of = &|path: &[usize]| cube_task.moves(path.iter().map(|turn| *turn as FaceTurn));
    let reports = PathReports {
        moves_of,
        found: &|path, probe| {
            probe.found(Solution::new(moves_of(path)))?;
            if lists_all { Ok(()) } else { Err(Halt::Enough) }
        },
    };

    probe.lower_bound(1);
    for length in 1..=max_length {
        if let Some(small_tables) = &tables.shortcut
            && !lists_all
            && length > tables.pruning.longest_quick_search()
        {
            let longest_phase1 = length - SHORTCUT_PHASE_2_LENGTH;
            two_phase::try_briefly(small_tables, &cube_task, length, longest_phase1, instructions, probe)?;
        }

        probe.phase(&format!("length {length}"));
        let iteration = OptimalIteration { table: &tables.pruning, cube: cube_task.cube, length, reports };
        let has_solution = iteration.run(instructions, probe)?;
        if has_solution {
            return Ok(Proof::Exhausted);
        }
        probe.lower_bound(u32::from(length) + 1);
    }
    Ok(Proof::NoneWithin(max_length.into()))
}
