//! What the puzzles that are put together piece by piece, from an empty board, have in common.

use crate::model::{PuzzleInfo, Wording};

const WORDING: Wording = Wording {
    initial_state: "empty",
    click_hint: None,
    uniform_instances: "Piece orders",
    uniform_instances_help: "The empty puzzle, with its pieces in a seeded order each time.",
    walked_instances: "Partial boards",
};

pub(crate) fn info(id: String, title: String, notes: Vec<String>) -> PuzzleInfo {
    PuzzleInfo {
        length_unit: "placements",
        needs_scramble: false,
        path_matters: false,
        wording: WORDING,
        notes,
        ..PuzzleInfo::new(id, title)
    }
}
