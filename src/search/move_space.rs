//! What the shortest-path searches need to know: states as bytes, and moves that all cost 1.

use super::set_bits::set_bits;
use crate::model::{Move, Solution};
use crate::solver::{Goal, Halt, Probe, Proof};

/// A set of moves, one bit each. A space numbers its moves from 0.
pub(crate) type MoveSet = u32;
/// How many moves a [`MoveSet`] has room for.
pub(crate) const MOVE_SET_BITS: usize = MoveSet::BITS as usize;

/// States of one fixed width, joined by moves that each have an inverse among them.
pub(crate) trait MoveSpace: Sync {
    fn goal(&self) -> &[u8];

    /// No more states than this can be reached.
    fn most_states(&self) -> f64;

    /// The moves worth making after `last`. One may be left out only if the pair has the effect of
    /// fewer moves, or of a pair that comes earlier in dictionary order. Otherwise shortest paths are lost.
    fn moves_after(&self, last: Option<usize>) -> MoveSet;

    fn apply(&self, state: &[u8], mv: usize, result: &mut [u8]);

    /// How many sequences [`MoveSpace::moves_after`] allows, for each length from 0 to `longest`.
    fn sequence_counts(&self, longest: usize) -> Vec<f64> {
        // How many sequences of the current length end with each move.
        let mut ending_with = [0.0; MOVE_SET_BITS];
        for mv in set_bits(self.moves_after(None)) {
            ending_with[mv] = 1.0;
        }

        let mut counts = vec![1.0];
        for _ in 0..longest {
            counts.push(ending_with.iter().sum());

            let mut longer = [0.0; MOVE_SET_BITS];
            for (last, &count) in ending_with.iter().enumerate() {
                if count > 0.0 {
                    for mv in set_bits(self.moves_after(Some(last))) {
                        longer[mv] += count;
                    }
                }
            }
            ending_with = longer;
        }
        counts
    }
}

/// One state to find the shortest solutions of.
pub(crate) struct SearchProblem {
    pub start: Vec<u8>,
    /// The puzzle's own move for each of the space's.
    pub puzzle_moves: Vec<Move>,
    pub goal: Goal,
    pub max_length: Option<u32>,
}

impl SearchProblem {
    /// A path through the space, as the puzzle's own moves.
    pub fn moves_of(&self, path: &[usize]) -> Vec<Move> {
        path.iter().map(|mv| self.puzzle_moves[*mv]).collect()
    }

    /// Hands in a solution, and ends the search with [`Halt::Enough`] unless all are wanted.
    pub fn found(&self, path: &[usize], probe: &mut Probe) -> Result<(), Halt> {
        probe.found(Solution::new(self.moves_of(path)))?;
        if self.goal == Goal::All { Ok(()) } else { Err(Halt::Enough) }
    }

    /// Iterative deepening: tries each length from `lower_bound` up, until `try_length` says that it
    /// found a solution. It must miss none, for the answer is then called optimal.
    pub fn deepen(
        &self,
        lower_bound: usize,
        probe: &mut Probe,
        mut try_length: impl FnMut(usize, &mut Probe) -> Result<bool, Halt>,
    ) -> Result<Proof, Halt> {
        let mut length = lower_bound;
        loop {
            probe.lower_bound(length as u32);
            if let Some(limit) = self.max_length
                && length > limit as usize
            {
                return Ok(Proof::NoneWithin(limit));
            }

            match try_length(length, probe) {
                Ok(false) => length += 1,
                Ok(true) => return Ok(Proof::Optimal),
                Err(Halt::Enough) if self.goal == Goal::One => return Ok(Proof::Optimal),
                Err(halt) => return Err(halt),
            }
        }
    }
}

/// A depth-first search's current path, with the states along it in one buffer.
pub(crate) struct SearchPath {
    states: Vec<u8>,
    /// The bytes of one state.
    width: usize,
    moves: Vec<usize>,
}

impl SearchPath {
    /// An empty path, with room for `longest` moves.
    pub fn new(start: &[u8], longest: usize) -> Self {
        Self { states: start.repeat(longest + 1), width: start.len(), moves: Vec::with_capacity(longest) }
    }

    #[inline(always)]
    pub fn moves(&self) -> &[usize] {
        &self.moves
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.moves.len()
    }

    /// The state at the path's end.
    #[inline(always)]
    pub fn state(&self) -> &[u8] {
        &self.states[self.depth() * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn next_moves(&self, space: &impl MoveSpace) -> MoveSet {
        space.moves_after(self.moves.last().copied())
    }

    #[inline(always)]
    pub fn push(&mut self, space: &impl MoveSpace, mv: usize) {
        let (state, later) = self.states[self.moves.len() * self.width..].split_at_mut(self.width);
        space.apply(state, mv, &mut later[..self.width]);
        self.moves.push(mv);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.moves.pop();
    }

    /// Makes the path `moves` from the start.
    pub fn replace(&mut self, space: &impl MoveSpace, moves: &[usize]) {
        self.moves.clear();
        for &mv in moves {
            self.push(space, mv);
        }
    }
}
