//! Reads a list of positions, for the command line and the workbench alike.

use super::AnyPuzzle;
use crate::store::InputError;

/// One position of a list, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Listed {
    /// Its line in the file, from 1.
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PositionList {
    pub positions: Vec<Listed>,
    /// What was skipped, for the user to be told.
    pub notes: Vec<String>,
}

impl PositionList {
    /// A bad position is kept, so that it gets a record of its own; only a bad list is an error.
    pub fn parse(text: &str, _puzzle: &AnyPuzzle) -> Result<Self, InputError> {
        let lines = text.lines().map(str::trim).zip(1..);
        let kept = lines.filter(|(text, _)| !text.is_empty() && !text.starts_with('#'));
        let positions = kept.map(|(text, line)| Listed { line, text: text.to_owned() }).collect();
        Ok(Self { positions, notes: Vec::new() })
    }
}
