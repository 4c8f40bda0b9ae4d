//! What twisty puzzles share: orbits of pieces, notation and the general solvers.
//!
//! A puzzle that implements [`Twisty`] gets the solvers [`Ida`] and [`Bidirectional`], a census, and
//! the study of pattern databases. All of them work on the compact form of it in `space`.

mod census;
mod definition;
mod heuristics;
pub(crate) mod notation;
mod orbits;
mod patterns;
mod random_walk;
mod solvers;
mod space;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

pub(crate) use orbits::{Orbit, Orbits, Pattern, Transformation};
pub(crate) use solvers::{Bidirectional, Ida};

use crate::capabilities::{Census, Heuristics};
use crate::model::{Capabilities, Move, Puzzle, PuzzleInfo, Wording};

/// A state restated for a search, which need not think about how the puzzle is held.
pub(crate) struct Reduced {
    /// Solved exactly when the generators bring it to [`Orbits::solved`].
    pub state: Pattern,
    /// For each generator, the move that does the same to the puzzle as it is held.
    pub moves: Vec<Move>,
}

/// A puzzle whose moves permute and twist orbits of pieces.
pub(crate) trait Twisty: Puzzle<State = Pattern> {
    fn orbits(&self) -> &Orbits;

    /// What a move does to any state.
    fn effect(&self, mv: Move) -> &Transformation;

    /// The turns that a search uses, each of length 1, closed under inverse. They hold some
    /// piece still, so that no two states reached are rotations of each other.
    fn generators(&self) -> &[Move];

    /// Takes out the way that the puzzle is held.
    fn reduce(&self, state: &Pattern) -> Reduced;

    /// A place, or the piece whose home it is, as users name it: `UFR`, `ABI`.
    fn piece_name(&self, piece: usize) -> String;
}

/// What every twisty puzzle offers.
pub(crate) fn capabilities(puzzle: &impl Twisty) -> Capabilities {
    let space = Arc::new(space::TwistySpace::new(puzzle));
    Capabilities::default().with::<dyn Census>(space.clone()).with::<dyn Heuristics>(space)
}

/// What every twisty puzzle says about itself.
pub(crate) fn info(id: String, title: String, notes: Vec<String>) -> PuzzleInfo {
    let wording = Wording { click_hint: Some("Click a face to turn it"), ..Wording::NEUTRAL };
    PuzzleInfo { length_unit: "turns", wording, notes, ..PuzzleInfo::new(id, title) }
}
