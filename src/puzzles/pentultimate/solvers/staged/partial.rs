//! The solution so far, and the state that it leaves.

use crate::model::{Move, Solution};
use crate::puzzles::pentultimate::geometry::{Address, SUPER};
use crate::puzzles::pentultimate::packed::PackedState;
use crate::puzzles::pentultimate::sequence::Sequence;
use crate::puzzles::twisty::Pattern;

/// The stages work on the puzzle rotated so that pentagon A is at home. The solution is for the puzzle
/// as it is really held, and this converts between the two.
#[derive(Clone)]
pub(super) struct StagedSolution {
    /// The rotation from the stages' frame to the real one.
    held: Address,
    /// In the stages' frame.
    pub state: PackedState,
    pub solution: Solution,
}

impl StagedSolution {
    pub fn new(start: &Pattern, held: Address) -> Self {
        let upright = SUPER.compose(&start.to_transformation(), held.inverse().effect());
        Self { held, state: PackedState::new(&upright), solution: Solution::default() }
    }

    /// The moves from the task's start to the end of `turns`, which follow the solution so far.
    pub fn path(&self, turns: &Sequence) -> Vec<Move> {
        [self.solution.moves.clone(), self.moves(turns)].concat()
    }

    /// Makes the turns on the state. Returns them as moves, for the caller to label and append.
    pub fn make(&mut self, turns: &Sequence) -> Solution {
        self.state = self.state.then(&PackedState::of_turns(turns));
        Solution::new(self.moves(turns))
    }

    fn moves(&self, turns: &Sequence) -> Vec<Move> {
        turns.rotated(self.held).moves()
    }
}
