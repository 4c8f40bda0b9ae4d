//! A list of positions that the user is leafing through.

use std::path::Path;

use super::action::{Action, Change};
use crate::lab::position_list::PositionList;
use crate::lab::{AnyPuzzle, Catalog, MoveStack};
use crate::store::InputError;

/// The stage that holds the moves by which a position was given.
pub(super) const SCRAMBLE_LABEL: &str = "Scramble";

pub(super) struct OpenList {
    pub name: String,
    pub puzzle: AnyPuzzle,
    pub list: PositionList,
    /// Of the position on show.
    pub index: usize,
}

impl OpenList {
    /// The action that opens a position of the list, or says what is wrong with it.
    pub fn go_to(&mut self, index: usize) -> Action {
        self.index = index;
        let Some(listed) = self.list.positions.get(index) else {
            return InputError::new(format!("{} holds no positions", self.name)).into();
        };
        match stack_of_text(&self.puzzle, &listed.text) {
            Ok(stack) => Change::Stack(stack).into(),
            Err(error) => error.at_line(listed.line).in_file(Path::new(&self.name)).into(),
        }
    }
}

/// The stack that ends at the position which `text` gives.
pub(super) fn stack_of_text(puzzle: &AnyPuzzle, text: &str) -> Result<MoveStack, InputError> {
    MoveStack::of_position(puzzle, puzzle.parse_position(text)?, SCRAMBLE_LABEL)
}

/// The first built-in puzzle that `text` is a position of.
pub(super) fn puzzle_of_position(catalog: &Catalog, text: &str) -> Option<AnyPuzzle> {
    catalog.ids().filter_map(|id| catalog.built_in(id).ok()).find(|puzzle| puzzle.state_of(text).is_ok())
}
