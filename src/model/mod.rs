//! What every puzzle is: a start plus moves. Placing a tile or a piece is a move too.

mod assembly;
mod blueprint;
mod capabilities;
mod foreign_saves;
mod generator;
mod programme;
mod puzzle;
mod random;
mod solution;
mod speedcubing;
pub(crate) mod transformations;
mod tray;

pub(crate) use assembly::{Assembly, PieceFacts, Turned};
pub(crate) use blueprint::{Blueprint, Cell, Part, Voxel, bounding_box, box_cells};
pub(crate) use capabilities::Capabilities;
pub(crate) use foreign_saves::{ForeignSaves, ImportedSave};
pub(crate) use generator::Generator;
pub(crate) use programme::{ModelFormat, ModelSize, Programme};
pub(crate) use puzzle::{Figure, Position, Puzzle, PuzzleInfo, Recipe};
pub(crate) use random::{Rng, derive_seed, fresh_seed, seeded};
pub(crate) use solution::{Move, Solution, Stage};
pub(crate) use speedcubing::Speedcubing;
pub(crate) use tray::{Gesture, Patch, Tray, TrayContents, TrayPiece, TraySite};
