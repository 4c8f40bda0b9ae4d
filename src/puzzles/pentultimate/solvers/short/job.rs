//! One position in the solver's own terms, and the best answer to it so far.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::group::{GROUP, Movement, SECOND_PENTAGON, Step};
use super::insertion::Draft;
use super::triangles::Triangles;
use crate::model::Move;
use crate::puzzles::pentultimate::geometry::{Address, SUPER};
use crate::puzzles::twisty::Pattern;
use crate::solver::{Halt, Probe};

/// No word in the search is this long.
pub(super) const MAX_LENGTH: usize = 128;

pub(super) struct Job {
    /// With the whole puzzle rotated so that pentagon 0 is at home.
    pub start: Movement,
    triangles: Triangles,
    /// For each step, the move that does the same to the puzzle as it is held.
    moves: Vec<Move>,
    max_length: usize,
    best: AtomicUsize,
}

impl Job {
    pub fn new(state: &Pattern, max_length: usize) -> Self {
        let scramble = state.to_transformation();
        let held = Address::of_first_pentagon(&scramble);
        let start = Movement::of(&SUPER.compose(&scramble, held.inverse().effect()));
        Self {
            triangles: Triangles::SOLVED.moved(&start.triangles),
            start,
            moves: GROUP.turns.iter().map(|turn| turn.rotated(held).to_move()).collect(),
            max_length,
            best: AtomicUsize::new(MAX_LENGTH),
        }
    }

    /// What a word that solves the pentagons leaves wrong, as seen from the word's start.
    pub fn left_by(&self, word: &[Step]) -> Triangles {
        let steps = word.iter().copied();
        let closing =
            GROUP.closing_rotation(self.start.pentagons[usize::from(SECOND_PENTAGON)], steps.clone());
        Triangles::SOLVED
            .after(steps)
            .moved(&GROUP.symmetries[usize::from(closing)].triangles)
            .then(&self.triangles)
    }

    pub fn path(&self, word: &[Step]) -> Vec<Move> {
        word.iter().map(|step| self.moves[usize::from(*step)]).collect()
    }

    /// The length of the shortest solution so far, even if that is over the limit.
    pub fn best(&self) -> Option<usize> {
        Some(self.bound()).filter(|length| *length < MAX_LENGTH)
    }

    /// Only words shorter than this are of interest.
    pub fn bound(&self) -> usize {
        self.best.load(Relaxed)
    }

    /// Takes a solution, and hands it in if it is the shortest yet and within the limit.
    pub fn submit(&self, draft: &Draft, probe: &mut Probe) -> Result<(), Halt> {
        let length = draft.word.len();
        if length < self.best.fetch_min(length, Relaxed) && length <= self.max_length {
            probe.found(draft.solution(&self.moves))?;
        }
        Ok(())
    }
}
