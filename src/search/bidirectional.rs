//! Bidirectional search: breadth-first from the goal, depth-first from the start, meeting halfway.
//!
//! Only the goal's side is stored. The start's side then costs no memory, so it takes the extra move
//! of an odd length.

use super::breadth_first::{CUT_AS_DUPLICATE, VisitedStates};
use super::move_space::{MOVE_SET_BITS, MoveSpace, SearchPath, SearchProblem};
use super::set_bits::set_bits;
use crate::solver::{Halt, Probe, Proof};
use crate::store::text::size;

pub(crate) const CUTS: [&str; 2] = ["duplicate", "no meeting"];
const CUT_FOR_NO_MEETING: usize = CUT_AS_DUPLICATE + 1;

pub(crate) const COUNTERS: [&str; 2] = ["table look-ups", "positions stored"];
const LOOK_UPS: usize = 0;
const STORED: usize = 1;

/// Finds a shortest solution, or all of them. It gives up rather than store more than `max_bytes`,
/// or more than the run's budget.
pub(crate) fn search(
    space: &impl MoveSpace,
    problem: &SearchProblem,
    max_bytes: u64,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    let mut near_goal = VisitedStates::new(space, probe)?;
    let lower_bound = if problem.start == space.goal() { 0 } else { 1 };
    problem.deepen(lower_bound, probe, |length, probe| {
        let stored_depth = length / 2;
        if near_goal.depth() < stored_depth {
            check_budget(length, VisitedStates::bytes_needed(space, stored_depth), max_bytes)?;
            probe.phase(&format!("{stored_depth} from solved"));
            // No path from the start to these nodes is known, so each shows its path from the goal.
            near_goal.expand_frontier(probe, |probe, depth, path| {
                probe.expand(depth, || problem.moves_of(&path()))
            })?;
            probe.count(STORED, near_goal.frontier_len() as u64);
        }

        probe.phase(&format!("length {length}"));
        let mut from_start = ForwardSearch {
            space,
            near_goal: &near_goal,
            problem,
            length,
            path: SearchPath::new(&problem.start, length),
            children: vec![0; MOVE_SET_BITS * problem.start.len()],
        };
        from_start.descend(probe)
    })
}

fn check_budget(length: usize, bytes: u64, max_bytes: u64) -> Result<(), Halt> {
    if bytes <= max_bytes {
        return Ok(());
    }
    Err(Halt::GaveUp(format!(
        "trying {length} turns would need {}, over the memory budget of {} (the setting `memory`)",
        size(bytes),
        size(max_bytes)
    )))
}

/// The search from the start for solutions of one length, when there is no shorter one.
struct ForwardSearch<'a, S> {
    space: &'a S,
    near_goal: &'a VisitedStates<'a, S>,
    problem: &'a SearchProblem,
    length: usize,
    path: SearchPath,
    /// Scratch space for one node's children.
    children: Vec<u8>,
}

impl<S: MoveSpace> ForwardSearch<'_, S> {
    /// Searches below the path's end, and says whether there was a solution.
    fn descend(&mut self, probe: &mut Probe) -> Result<bool, Halt> {
        let depth = self.path.depth();
        let moves_left = self.length - depth;
        let mut moves = self.path.next_moves(self.space);

        if moves_left <= self.near_goal.depth() {
            // The two sides have met, and the stored distances lead straight to the goal.
            if self.near_goal.distance(self.path.state()) != Some(moves_left) {
                return Ok(false);
            }
            if moves_left == 0 {
                self.problem.found(self.path.moves(), probe)?;
                return Ok(true);
            }
        } else {
            probe.expand(depth, || self.problem.moves_of(self.path.moves()))?;

            // One move from the frontier, all the children are looked up together.
            if moves_left == self.near_goal.depth() + 1 {
                let meeting = self.near_goal.moves_to_visited(self.path.state(), moves, &mut self.children);
                probe.count(LOOK_UPS, moves.count_ones().into());
                probe.cut(depth, CUT_FOR_NO_MEETING, (moves & !meeting).count_ones().into());
                moves = meeting;
            }
        }

        let mut is_solved = false;
        for mv in set_bits(moves) {
            self.path.push(self.space, mv);
            is_solved |= self.descend(probe)?;
            self.path.pop();
        }
        Ok(is_solved)
    }
}
