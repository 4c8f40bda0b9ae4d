//! What the shortest-path searches need to know: states as bytes, and moves that all cost 1.

use super::set_bits::set_bits;
use crate::model::{Move, Solution};
use crate::solver::{Goal, Halt, Probe, Proof};

/// A set of moves, one bit each.
pub(crate) type MoveSet = u32;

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
        let mut counts = vec![1.0];
        let mut by_last_move = vec![(None, 1.0)];
        for _ in 0..longest {
            let mut next: Vec<_> = (0..MoveSet::BITS as usize).map(|mv| (Some(mv), 0.0)).collect();
            for (last, count) in by_last_move {
                set_bits(self.moves_after(last)).for_each(|mv| next[mv].1 += count);
            }
            next.retain(|(_, count)| *count > 0.0);
            counts.push(next.iter().map(|(_, count)| count).sum());
            by_last_move = next;
        }
        counts
    }
}

/// One position to find the shortest solutions of.
pub(crate) struct Problem {
    pub start: Vec<u8>,
    /// What the puzzle calls each of the space's moves.
    pub names: Vec<Move>,
    pub goal: Goal,
    pub max_length: Option<u32>,
}

impl Problem {
    pub fn named(&self, path: &[usize]) -> Vec<Move> {
        path.iter().map(|mv| self.names[*mv]).collect()
    }

    /// Hands in a solution, and ends the search unless all are wanted.
    pub fn found(&self, path: &[usize], probe: &mut Probe) -> Result<(), Halt> {
        probe.found(Solution::new(self.named(path)))?;
        if self.goal == Goal::All { Ok(()) } else { Err(Halt::Enough) }
    }

    /// Tries each length from `least` up, until `try_length` says that it found a solution.
    pub fn deepen(
        &self,
        least: usize,
        probe: &mut Probe,
        mut try_length: impl FnMut(usize, &mut Probe) -> Result<bool, Halt>,
    ) -> Result<Proof, Halt> {
        let mut length = least;
        loop {
            probe.lower_bound(length as u32);
            if let Some(limit) = self.max_length.filter(|limit| length > *limit as usize) {
                return Ok(Proof::NoneWithin(limit));
            }
            match try_length(length, probe) {
                Ok(false) => length += 1,
                Err(Halt::Enough) if self.goal == Goal::One => return Ok(Proof::Optimal),
                ended => return ended.map(|_| Proof::Optimal),
            }
        }
    }
}

/// The states along a depth-first search's current path, in one buffer.
pub(crate) struct Trail {
    states: Vec<u8>,
    width: usize,
    pub path: Vec<usize>,
}

impl Trail {
    pub fn new(start: &[u8], longest: usize) -> Self {
        Self { states: start.repeat(longest + 1), width: start.len(), path: Vec::with_capacity(longest) }
    }

    #[inline(always)]
    pub fn state(&self) -> &[u8] {
        &self.states[self.path.len() * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn next_moves(&self, space: &impl MoveSpace) -> MoveSet {
        space.moves_after(self.path.last().copied())
    }

    #[inline(always)]
    pub fn push(&mut self, space: &impl MoveSpace, mv: usize) {
        let (state, later) = self.states[self.path.len() * self.width..].split_at_mut(self.width);
        space.apply(state, mv, &mut later[..self.width]);
        self.path.push(mv);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.path.pop();
    }
}
