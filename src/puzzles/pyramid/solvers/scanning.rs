//! `brute-force` and `only-valid`: backtracking that goes through the loose tiles one by one.

use super::backtrack::{Chooser, cut_causes};
use super::exhaustive;
use super::order::SearchOrder;
use super::partial::Partial;
use crate::puzzles::pyramid::{Pyramid, STEP_KINDS};
use crate::settings::{Form, Settings};
use crate::solver::{Goal, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task, Traversal};

#[derive(Clone, Debug)]
pub(crate) struct Scanning {
    /// Whether it lays a tile before it looks at the neighbours.
    is_blind: bool,
    order: SearchOrder,
}

impl Scanning {
    pub fn brute_force() -> Self {
        Self { is_blind: true, order: SearchOrder::default() }
    }

    pub fn only_valid() -> Self {
        Self { is_blind: false, order: SearchOrder::default() }
    }
}

impl Settings for Scanning {
    fn describe(&mut self, form: &mut Form) {
        self.order.describe(form);
    }
}

impl Solver<Pyramid> for Scanning {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        let (id, summary, node) = if self.is_blind {
            let summary = "Tries each tile and turn in each place, and backs up at a mismatch.";
            ("brute-force", summary, "a board after a tile is laid or turned, whether it matches or not")
        } else {
            let summary = "Backtracks, picking only among the tiles that fit the known sides of each place.";
            ("only-valid", summary, exhaustive::MATCHING_NODE)
        };
        SolverInfo {
            id,
            summary,
            proves: exhaustive::PROVES,
            node,
            goals: &[Goal::All, Goal::Count],
            traversal: Traversal::DepthFirst,
            cuts: cut_causes(),
            counters: &STEP_KINDS,
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _: &Pyramid, _: &TableCache, _: &mut Probe) -> Result<(), Halt> {
        Ok(())
    }

    fn solve(&self, task: &Task<'_, Pyramid>, (): &(), probe: &mut Probe) -> Result<Proof, Halt> {
        let board = self.order.empty_board(task);
        if self.is_blind {
            exhaustive::solve(task, board, Lists::<true>::default(), probe)
        } else {
            exhaustive::solve(task, board, Lists::<false>::default(), probe)
        }
    }
}

#[derive(Default)]
struct List {
    /// The next one last.
    untried: Vec<u16>,
}

/// The ways to try at each depth.
#[derive(Default)]
struct Lists<const IS_BLIND: bool>(Vec<List>);

impl<const IS_BLIND: bool> Chooser for Lists<IS_BLIND> {
    const IS_BLIND: bool = IS_BLIND;

    fn enter(&mut self, board: &Partial) -> u64 {
        let depth = board.depth();
        self.0.resize_with(self.0.len().max(depth + 1), List::default);
        let list = &mut self.0[depth];
        list.untried.clear();
        let mut ruled_out = 0;
        for kind in (0..board.stock.len()).rev().filter(|kind| board.stock[*kind] > 0) {
            for way in (3 * kind..3 * kind + 3).rev().filter(|way| !board.ways[*way].is_repeat) {
                if IS_BLIND || board.fits(depth, way) {
                    list.untried.push(way as u16);
                } else {
                    ruled_out += 1;
                }
            }
        }
        ruled_out
    }

    fn next(&mut self, board: &Partial) -> Option<usize> {
        self.0[board.depth()].untried.pop().map(usize::from)
    }
}
