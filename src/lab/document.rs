//! Tells what kind of file a user has handed over, and reads it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::IgnoredAny;

use super::position_list::{Listed, PositionList};
use super::{AnyPuzzle, Catalog, Save, SaveFormat};
use crate::store::text::{self, MEGABYTE};
use crate::store::{InputError, json};

const MAX_LIST_BYTES: u64 = 512 * MEGABYTE;

pub(crate) enum Document {
    Save(Save),
    Puzzle(AnyPuzzle),
    Positions(PositionList),
}

impl Document {
    /// A list of positions is taken to be of `puzzle`. The path `-` is standard input.
    pub fn open(catalog: &Catalog, path: &Path, puzzle: &AnyPuzzle) -> Result<Self, InputError> {
        let has_extension =
            |name: &str| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(name));
        if has_extension("xmpuzzle") {
            return catalog.open_file(path, None).map(Self::Puzzle);
        }
        if ["bc", "ron", "toml"].into_iter().any(has_extension) {
            return Save::read(catalog, path).map(Self::Save);
        }
        let text = text::read_text(path, MAX_LIST_BYTES)?;
        let document = match SaveFormat::of(path) {
            Ok(format) => Self::of_json(catalog, &text, format, puzzle),
            Err(_) => PositionList::parse(&text, puzzle).map(Self::Positions),
        };
        document.map_err(|error| error.in_file(path))
    }

    /// The positions of `puzzle` in a list, or the one in a save.
    pub fn positions(catalog: &Catalog, path: &Path, puzzle: &AnyPuzzle) -> Result<PositionList, InputError> {
        let refuse = |message: String| Err(InputError::new(message).in_file(path));
        match Self::open(catalog, path, puzzle)? {
            Self::Positions(list) => Ok(list),
            Self::Puzzle(_) => refuse("this is a puzzle file, not a list of positions or a save".to_owned()),
            Self::Save(Save { stack, .. }) => {
                let (saved, asked) = (&stack.puzzle().info().id, &puzzle.info().id);
                let text = stack.puzzle().format_state(stack.state());
                // A variant of the puzzle, or its file under another name, reads the same states.
                if saved != asked && (text.is_empty() || puzzle.state_of(&text).is_err()) {
                    return refuse(format!("this is a save of {saved}, not of {asked}"));
                }
                Ok(PositionList { positions: vec![Listed { line: 1, text }], ..PositionList::default() })
            }
        }
    }

    fn of_json(
        catalog: &Catalog,
        text: &str,
        format: SaveFormat,
        puzzle: &AnyPuzzle,
    ) -> Result<Self, InputError> {
        let bytes = text.as_bytes();
        if !format.is_ours(bytes) {
            let fields: BTreeMap<String, IgnoredAny> = json::from_json5(text)?;
            if catalog.reader_of(bytes).is_ok() {
                return catalog.read(bytes, None).map(Self::Puzzle);
            }
            // TNoodle's scramble sets are the one list that comes as JSON.
            if fields.contains_key("wcif") || fields.contains_key("events") {
                return PositionList::parse(text, puzzle).map(Self::Positions);
            }
        }
        Save::decode(catalog, bytes, format).map(Self::Save)
    }
}
