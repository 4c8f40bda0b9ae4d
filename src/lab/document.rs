//! Reads a file that gives a puzzle or a position to work on.

use std::path::Path;

use super::identify::{self, FileKind, MAX_FILE_BYTES};
use super::position_list::{Listed, PositionList};
use super::signs::Evidence;
use super::{AnyPuzzle, Catalog, Save, SaveFormat};
use crate::store::{InputError, text};

pub(crate) enum Document {
    Save(Save),
    Puzzle(AnyPuzzle),
    Positions(PositionList),
}

impl Document {
    /// A list of positions is taken to be of `puzzle`. The path `-` is standard input.
    pub fn open(catalog: &Catalog, path: &Path, puzzle: &AnyPuzzle) -> Result<Self, InputError> {
        let bytes = text::read_bytes(path, MAX_FILE_BYTES)?;
        Self::read(catalog, path, &bytes, puzzle).map_err(|error| error.in_file(path))
    }

    /// The positions of `puzzle` in a list, or the one in a save.
    pub fn positions(catalog: &Catalog, path: &Path, puzzle: &AnyPuzzle) -> Result<PositionList, InputError> {
        let list = match Self::open(catalog, path, puzzle)? {
            Self::Positions(list) => Ok(list),
            Self::Save(save) => position_of(&save, puzzle),
            Self::Puzzle(_) => Err(holds_no_positions(FileKind::Puzzle)),
        };
        list.map_err(|error| error.in_file(path))
    }

    fn read(catalog: &Catalog, path: &Path, bytes: &[u8], puzzle: &AnyPuzzle) -> Result<Self, InputError> {
        let kind = identify::kind_of(catalog, &Evidence::new(Some(path), bytes));
        match kind {
            FileKind::Save => Save::decode(catalog, bytes, SaveFormat::of(path)?).map(Self::Save),
            FileKind::Puzzle => catalog.read_named(Some(path), bytes, None).map(Self::Puzzle),
            FileKind::Positions => PositionList::parse(&text::decode(bytes)?, puzzle).map(Self::Positions),
            other => Err(holds_no_positions(other)),
        }
    }
}

/// The state at a save's cursor, as a list of one.
fn position_of(save: &Save, puzzle: &AnyPuzzle) -> Result<PositionList, InputError> {
    let saved_puzzle = save.stack.puzzle();
    let text = saved_puzzle.format_state(save.stack.state());

    // A variant of the puzzle, or its file under another name, reads the same states.
    let (saved, asked) = (&saved_puzzle.info().id, &puzzle.info().id);
    if saved != asked && (text.is_empty() || puzzle.state_of(&text).is_err()) {
        return Err(InputError::new(format!("this is a save of {saved}, not of {asked}")));
    }
    Ok(PositionList { positions: vec![Listed { line: 1, text }], notes: Vec::new() })
}

fn holds_no_positions(kind: FileKind) -> InputError {
    InputError::new(format!("this is {kind}, not a list of positions or a save"))
}
