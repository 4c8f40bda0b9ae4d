//! What every puzzle is: a start plus moves. Placing a tile or a piece is a move too.

mod capabilities;
mod foreign_saves;
mod puzzle;
mod random;
mod solution;
mod speedcubing;
pub(crate) mod transformations;

pub(crate) use capabilities::Capabilities;
pub(crate) use foreign_saves::{ForeignSaves, ImportedSave};
pub(crate) use puzzle::{Figure, Position, Puzzle, PuzzleInfo, Recipe};
pub(crate) use random::{Rng, derive_seed, fresh_seed, seeded};
pub(crate) use solution::{Move, Solution, Stage};
pub(crate) use speedcubing::Speedcubing;
