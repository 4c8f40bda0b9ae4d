//! The panels of a puzzle that is assembled from polycubes.

mod editor;
mod layers;
mod pieces;
mod polycube;

use std::sync::Arc;

pub(super) use editor::EditorPanel;
pub(super) use layers::LayersPanel;
pub(super) use pieces::PiecesPanel;

use crate::capabilities::{Assembly, Part};
use crate::lab::AnyPuzzle;

fn assembly_of(puzzle: &AnyPuzzle) -> Option<Arc<dyn Assembly>> {
    puzzle.capabilities().get()
}

/// A piece's name, with its number of copies unless that is one.
fn caption_of(piece: &Part) -> String {
    match (piece.min, piece.max) {
        (1, 1) => piece.name.clone(),
        (min, max) if min == max => format!("{} ×{max}", piece.name),
        (min, max) => format!("{} ×{min}–{max}", piece.name),
    }
}

/// What the puzzle allows, and what is not checked.
fn rules_of(mirrors: bool) -> String {
    let mirroring = if mirrors { "may be mirrored" } else { "are never mirrored" };
    format!("Pieces rotate and {mirroring}. Only the packing is checked, not whether it can be taken apart.")
}
