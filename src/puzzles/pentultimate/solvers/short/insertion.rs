//! Puts loops into words, and remembers where each turn came from.

use super::context::standardize;
use super::group::{GROUP, Step, axis, inverted, merged};
use super::loops::closing_rotation;
use crate::model::{Move, Solution};

/// A word with no two neighbours on one axis.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub word: Vec<Step>,
    /// For each turn: 0 if it is the skeleton's, or else the number of its insertion.
    origins: Vec<u8>,
    insertions: u8,
}

impl Draft {
    pub fn of(skeleton: &[Step]) -> Self {
        let mut draft = Self::default();
        draft.reset(skeleton);
        draft
    }

    pub fn reset(&mut self, skeleton: &[Step]) {
        self.word.clear();
        self.origins.clear();
        self.insertions = 0;
        skeleton.iter().for_each(|step| self.push(*step, 0));
    }

    #[inline]
    fn push(&mut self, step: Step, origin: u8) {
        match self.word.pop_if(|last| axis(*last) == axis(step)) {
            Some(last) => match merged(last, step) {
                Some(both) => self.word.push(both),
                None => _ = self.origins.pop(),
            },
            None => {
                self.word.push(step);
                self.origins.push(origin);
            }
        }
    }

    /// Becomes `source` with the inverse of a loop at `cut`.
    fn undo_loop(&mut self, source: &Self, cut: usize, word: &[Step]) {
        self.reset(&[]);
        self.word.extend(&source.word[..cut]);
        self.origins.extend(&source.origins[..cut]);
        self.insertions = source.insertions + 1;
        let steps =
            GROUP.image(closing_rotation(word), inverted(word).chain(source.word[cut..].iter().copied()));
        let origins =
            std::iter::repeat_n(self.insertions, word.len()).chain(source.origins[cut..].iter().copied());
        steps.zip(origins).for_each(|(step, origin)| self.push(step, origin));
    }

    /// The same, for a loop that is written for the cut's standard form.
    pub fn undo_standard_loop(&mut self, source: &Self, cut: usize, standard: &[Step]) {
        let back = GROUP.inverses[usize::from(standardize(&source.word, cut).0)];
        let mut word = [0; super::index::LONGEST];
        word.iter_mut()
            .zip(GROUP.image(back, standard.iter().copied()))
            .for_each(|(slot, step)| *slot = step);
        self.undo_loop(source, cut, &word[..standard.len()]);
    }

    /// Each run of turns from one origin is a stage. `moves` gives each step's move.
    pub fn solution(&self, moves: &[Move]) -> Solution {
        let mut solution = Solution::default();
        for run in self.origins.chunk_by(|a, b| a == b) {
            let start = solution.moves.len();
            let name = if run[0] == 0 { "Skeleton".to_owned() } else { format!("Insertion {}", run[0]) };
            let label =
                if self.origins[..start].contains(&run[0]) { format!("{name}, continued") } else { name };
            solution.push_stage(
                label,
                self.word[start..][..run.len()].iter().map(|step| moves[usize::from(*step)]),
            );
        }
        solution
    }
}
