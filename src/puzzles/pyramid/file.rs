//! Reads and writes pyramid files.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::board::MAX_PLACES;
use super::tile::{MAX_SEGMENTS, pattern_text};
use super::{Layout, Pattern, Pyramid, Tile};
use crate::store::{InputError, excerpt, json};

const VERSION: u32 = 1;
pub(super) const MAX_SIZE: usize = (MAX_PLACES / 4).isqrt();

#[derive(Deserialize)]
struct FileV1 {
    name: Option<String>,
    size: f64,
    tiles: Vec<TileV1>,
}

/// Loosely typed, so that a fault in it can be reported with the tile's name.
#[derive(Deserialize)]
struct TileV1 {
    #[serde(default)]
    name: Value,
    #[serde(default)]
    sides: Value,
}

impl TileV1 {
    fn name(&self) -> Option<String> {
        match &self.name {
            Value::String(name) if !name.is_empty() => Some(name.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    fn side_texts(&self) -> Option<[&str; 3]> {
        let [first, second, third] = self.sides.as_array()?.as_slice() else { return None };
        Some([first.as_str()?, second.as_str()?, third.as_str()?])
    }

    fn patterns(&self, segments: usize) -> Result<[Pattern; 3], String> {
        let texts = self.side_texts().ok_or("`sides` must be three patterns in quotes, such as \"0110\"")?;
        let [first, second, third] = texts.map(|text| read_pattern(text, segments));
        Ok([first?, second?, third?])
    }
}

fn read_pattern(text: &str, segments: usize) -> Result<Pattern, String> {
    let side = excerpt(text);
    if let Some(symbol) = text.chars().find(|symbol| !matches!(symbol, '0' | '1')) {
        let symbol = symbol.escape_debug();
        return Err(format!(
            "side \"{side}\" has the unknown symbol `{symbol}`; use 0 for white and 1 for red"
        ));
    }
    match text.len() {
        length @ (0 | 9..) => {
            Err(format!("side \"{side}\" has length {length}, but the limits are 1 and {MAX_SEGMENTS}"))
        }
        length if length != segments => {
            Err(format!("side \"{side}\" has length {length}, but other sides have {segments}"))
        }
        _ => Ok(text.bytes().fold(0, |pattern, symbol| pattern << 1 | (symbol - b'0'))),
    }
}

/// The commonest length of a side, so that it is the odd one out that gets the blame.
fn usual_length(tiles: &[TileV1]) -> usize {
    let sides = || tiles.iter().filter_map(TileV1::side_texts).flatten();
    (1..=MAX_SEGMENTS).max_by_key(|length| sides().filter(|side| side.len() == *length).count()).unwrap_or(1)
}

pub(super) fn check_size(size: f64) -> Result<usize, InputError> {
    let is_allowed = size.fract() == 0.0 && (1.0..=MAX_SIZE as f64).contains(&size);
    let refusal =
        || InputError::new(format!("a pyramid's size is a whole number from 1 to {MAX_SIZE}, not {size}"));
    is_allowed.then_some(size as usize).ok_or_else(refusal)
}

impl Pyramid {
    /// Reads the text of a puzzle file.
    pub fn read(text: &str) -> Result<Self, InputError> {
        json::check_version("pyramid file", json::version_of(text)?.unwrap_or(VERSION), VERSION)?;
        let file: FileV1 = json::from_json5(text)?;
        let layout = Layout::new(check_size(file.size)?);
        let refusal = |index: usize, message: String| {
            // The parser keeps no positions, but each tile has this word once unless it is also used elsewhere.
            let marks: Vec<usize> = text.match_indices("sides").map(|(offset, _)| offset).collect();
            let offset = marks.get(index).filter(|_| marks.len() == file.tiles.len());
            InputError {
                line: offset.map(|offset| text[..*offset].matches('\n').count() + 1),
                ..InputError::new(message)
            }
        };
        let (needed, given) = (layout.places(), file.tiles.len());
        if given != needed {
            let index = needed.min(given.saturating_sub(1));
            let culprit = match file.tiles.get(index).and_then(TileV1::name).map(|name| excerpt(&name)) {
                Some(name) if given > needed => format!("; tile `{name}` is the first too many"),
                Some(name) => format!("; the last is tile `{name}`"),
                None => String::new(),
            };
            let size = layout.size;
            return Err(refusal(
                index,
                format!("size {size} needs {needed} tiles, but there are {given}{culprit}"),
            ));
        }
        let segments = usual_length(&file.tiles);
        let mut names = HashSet::new();
        let mut tiles = Vec::new();
        for (index, entry) in file.tiles.iter().enumerate() {
            let name = entry.name().ok_or_else(|| {
                refusal(index, format!("tile number {} in the list has no name", index + 1))
            })?;
            let fault = |cause: String| refusal(index, format!("tile `{}`: {cause}", excerpt(&name)));
            let sides = entry.patterns(segments).map_err(fault)?;
            if !names.insert(name.clone()) {
                return Err(fault("the name is repeated; each tile needs its own".to_owned()));
            }
            tiles.push(Tile { name, sides });
        }
        Ok(Self::new(file.name.unwrap_or_else(|| "pyramid".to_owned()), layout, segments, tiles))
    }

    fn tile_json(&self, tile: &Tile) -> Value {
        json!({ "name": tile.name, "sides": tile.sides.map(|side| pattern_text(side, self.segments)) })
    }

    pub(super) fn file_json(&self) -> Value {
        let tiles: Value = self.tiles.iter().map(|tile| self.tile_json(tile)).collect();
        json!({ "version": VERSION, "name": self.name, "size": self.layout.size, "tiles": tiles })
    }

    /// The file with one tile a line, for people to edit.
    pub(super) fn file_text(&self) -> String {
        let tiles: Vec<String> =
            self.tiles.iter().map(|tile| format!("    {}", self.tile_json(tile))).collect();
        let (name, size, tiles) = (json!(self.name), self.layout.size, tiles.join(",\n"));
        format!(
            "{{\n  \"version\": {VERSION},\n  \"name\": {name},\n  \"size\": {size},\n  \"tiles\": [\n{tiles}\n  ]\n}}\n"
        )
    }
}
