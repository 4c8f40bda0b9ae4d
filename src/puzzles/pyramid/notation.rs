//! Moves and boards as text, and boards as a record's JSON.
//!
//! `7@A3:1` lays tile 7 on place A3, turned once clockwise. `xA3` takes it off, `A3+` and `A3-` turn it,
//! and `A3=B2` exchanges two places. A tile's name is URL-encoded, so any name makes one word.

use serde::Deserialize;
use serde_json::{Value, json};

use super::layout::Point;
use super::{Board, Laid, Pyramid, Step, tile};
use crate::model::{Move, Position, Puzzle};
use crate::store::{InputError, excerpt};

/// Marks a list of tiles as a state, with no history.
const BOARD_PREFIX: &str = "board:";

impl Pyramid {
    pub(super) fn step_text(&self, step: Step) -> String {
        let name = |place: usize| self.layout.place_name(place);
        match step {
            Step::Add { place, laid } => {
                let tile: String =
                    form_urlencoded::byte_serialize(self.tiles[laid.tile].name.as_bytes()).collect();
                format!("{tile}@{}:{}", name(place), laid.turn)
            }
            Step::Remove { place } => format!("x{}", name(place)),
            Step::Turn { place, clockwise } => {
                format!("{}{}", name(place), if clockwise { '+' } else { '-' })
            }
            Step::Swap { place, other } => format!("{}={}", name(place), name(other)),
        }
    }

    pub(super) fn board_text(&self, board: &Board) -> String {
        let words: Vec<String> =
            board.laid().map(|(place, laid)| self.step_text(Step::Add { place, laid })).collect();
        if words.is_empty() { String::new() } else { format!("{BOARD_PREFIX}{}", words.join(",")) }
    }

    pub(super) fn read_position(&self, text: &str) -> Result<Position<Board>, InputError> {
        let (text, empty) = (text.trim(), self.initial());
        let laying = match text.strip_prefix(BOARD_PREFIX) {
            Some(words) => self.read_moves(words)?,
            None if text.starts_with('[') => {
                self.moves_to_json_board(&empty, &crate::store::json::from_json5(text)?)?
            }
            None => return Ok(Position { start: empty, moves: self.read_moves(text)? }),
        };
        Ok(Position { start: self.after(&empty, &laying)?, moves: Vec::new() })
    }

    pub(super) fn read_moves(&self, text: &str) -> Result<Vec<Move>, InputError> {
        let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        let read = |(index, word): (usize, &str)| {
            let located =
                |cause| InputError::new(format!("move {}, `{}`: {cause}", index + 1, excerpt(word)));
            self.read_step(word).map(Move::from).map_err(located)
        };
        words.enumerate().map(read).collect()
    }

    fn read_step(&self, word: &str) -> Result<Step, String> {
        let place = |name: &str| {
            let last = self.layout.place_name(self.layout.places() - 1);
            let unknown = || format!("there is no place `{}`; places run from A1 to {last}", excerpt(name));
            self.layout.place_named(name).ok_or_else(unknown)
        };
        if let Some((tile, rest)) = word.rsplit_once('@') {
            let (name, turn) = rest.split_once(':').unwrap_or((rest, "0"));
            let turn =
                ["0", "1", "2"].iter().position(|known| *known == turn).ok_or("a turn is 0, 1 or 2")?;
            // As the value of a pair, and with `&` escaped, the whole name is decoded as one.
            let pair = format!("={}", tile.replace('&', "%26"));
            let tile: String = form_urlencoded::parse(pair.as_bytes()).map(|(_, name)| name).collect();
            Ok(Step::Add { place: place(name)?, laid: Laid { tile: self.tile_named(&tile)?, turn } })
        } else if let Some((first, second)) = word.split_once('=') {
            Ok(Step::Swap { place: place(first)?, other: place(second)? })
        } else if let Some(name) = word.strip_suffix(['+', '-']) {
            Ok(Step::Turn { place: place(name)?, clockwise: word.ends_with('+') })
        } else if let Some(name) = word.strip_prefix(['x', 'X']) {
            Ok(Step::Remove { place: place(name)? })
        } else {
            Err("expected TILE@PLACE:TURN (as in 1@A1:0), xPLACE, PLACE+, PLACE- or PLACE=PLACE".to_owned())
        }
    }

    fn tile_named(&self, name: &str) -> Result<usize, String> {
        self.tiles_by_name.get(name).copied().ok_or_else(|| format!("there is no tile `{}`", excerpt(name)))
    }

    pub(super) fn board_json(&self, board: &Board) -> Value {
        let entry = |(place, laid): (usize, Laid)| {
            let corners = tile::turned(self.layout.corners[place], 3 - laid.turn);
            json!({ "tile": self.tiles[laid.tile].name, "corners": corners })
        };
        board.laid().map(entry).collect()
    }

    /// The moves that add the listed tiles, leaving out those that `start` has just so.
    pub(super) fn moves_to_json_board(&self, start: &Board, list: &Value) -> Result<Vec<Move>, InputError> {
        #[derive(Deserialize)]
        struct Entry {
            tile: String,
            corners: [Point; 3],
        }
        let entries = Vec::<Entry>::deserialize(list).map_err(|cause| {
            InputError::new(format!(
                "expected a list of tiles, each with three corners of four integers: {cause}"
            ))
        })?;
        let mut moves = Vec::new();
        for entry in entries {
            let tile = self.tile_named(&entry.tile).map_err(InputError::new)?;
            let (place, turn) = self.layout.locate(entry.corners).ok_or_else(|| {
                let name = self.tile_name(tile);
                InputError::new(format!(
                    "the corners of tile `{name}` are not those of a place, clockwise from outside"
                ))
            })?;
            let laid = Laid { tile, turn };
            moves.extend((start.0[place] != Some(laid)).then(|| Move::from(Step::Add { place, laid })));
        }
        Ok(moves)
    }
}
