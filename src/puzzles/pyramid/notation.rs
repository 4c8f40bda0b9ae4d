//! Moves and boards as text, and boards as a record's JSON.
//!
//! `7@A3:1` lays tile 7 on place A3, turned once clockwise. `xA3` takes it off, `A3+` and `A3-` turn it,
//! and `A3=B2` exchanges two places. A tile's name is URL-encoded, so any name makes one word.

use serde::Deserialize;
use serde_json::{Value, json};

use super::tetrahedron::LatticePoint;
use super::tile::TURNS;
use super::{LaidTile, Pyramid, TileBoard, TileMove, tile};
use crate::model::{Move, Position, Puzzle};
use crate::store::{InputError, excerpt, json};

/// Marks a list of tiles as a state, with no history.
const BOARD_PREFIX: &str = "board:";

/// One tile of a record's `solution`.
#[derive(Deserialize)]
struct PlacedTileJson {
    tile: String,
    corners: [LatticePoint; 3],
}

/// Writing.
impl Pyramid {
    pub(super) fn move_text(&self, mv: TileMove) -> String {
        let name = |place: usize| self.tetrahedron.place_name(place);
        match mv {
            TileMove::Add { place, laid } => {
                format!("{}@{}:{}", url_encoded(&self.tiles[laid.tile].name), name(place), laid.turn)
            }
            TileMove::Remove { place } => format!("x{}", name(place)),
            TileMove::Turn { place, clockwise: true } => format!("{}+", name(place)),
            TileMove::Turn { place, clockwise: false } => format!("{}-", name(place)),
            TileMove::Swap { place, other } => format!("{}={}", name(place), name(other)),
        }
    }

    pub(super) fn board_text(&self, board: &TileBoard) -> String {
        if board.is_empty() {
            return String::new();
        }
        let words: Vec<String> =
            board.laid().map(|(place, laid)| self.move_text(TileMove::Add { place, laid })).collect();
        format!("{BOARD_PREFIX}{}", words.join(","))
    }

    pub(super) fn board_json(&self, board: &TileBoard) -> Value {
        let mut entries = Vec::new();
        for (place, laid) in board.laid() {
            // Turning the place's corners back gives them in the tile's own order.
            let corners = tile::turned(self.tetrahedron.corners[place], TURNS - laid.turn);
            entries.push(json!({ "tile": self.tiles[laid.tile].name, "corners": corners }));
        }
        Value::Array(entries)
    }
}

/// Reading.
impl Pyramid {
    pub(super) fn read_position(&self, text: &str) -> Result<Position<TileBoard>, InputError> {
        let text = text.trim();
        let empty = self.initial();

        let moves_to_start = if let Some(words) = text.strip_prefix(BOARD_PREFIX) {
            self.read_moves(words)?
        } else if text.starts_with('[') {
            self.moves_to_json_board(&empty, &json::from_json5(text)?)?
        } else {
            return Ok(Position { start: empty, moves: self.read_moves(text)? });
        };
        Ok(Position { start: self.after(&empty, &moves_to_start)?, moves: Vec::new() })
    }

    pub(super) fn read_moves(&self, text: &str) -> Result<Vec<Move>, InputError> {
        let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());

        let mut moves = Vec::new();
        for (index, word) in words.enumerate() {
            let mv = self.read_move(word).map_err(|cause| {
                InputError::new(format!("move {}, `{}`: {cause}", index + 1, excerpt(word)))
            })?;
            moves.push(mv.into());
        }
        Ok(moves)
    }

    fn read_move(&self, word: &str) -> Result<TileMove, String> {
        if let Some((tile, target)) = word.rsplit_once('@') {
            self.read_placement(tile, target)
        } else if let Some((first, second)) = word.split_once('=') {
            Ok(TileMove::Swap { place: self.place_named(first)?, other: self.place_named(second)? })
        } else if let Some(place) = word.strip_suffix(['+', '-']) {
            Ok(TileMove::Turn { place: self.place_named(place)?, clockwise: word.ends_with('+') })
        } else if let Some(place) = word.strip_prefix(['x', 'X']) {
            Ok(TileMove::Remove { place: self.place_named(place)? })
        } else {
            Err("expected TILE@PLACE:TURN (as in 1@A1:0), xPLACE, PLACE+, PLACE- or PLACE=PLACE".to_owned())
        }
    }

    /// `target` is a place, with or without a turn.
    fn read_placement(&self, tile: &str, target: &str) -> Result<TileMove, String> {
        let (place, turn) = target.split_once(':').unwrap_or((target, "0"));
        let turn = match turn {
            "0" => 0,
            "1" => 1,
            "2" => 2,
            _ => return Err("a turn is 0, 1 or 2".to_owned()),
        };

        let place = self.place_named(place)?;
        let tile = self.tile_named(&url_decoded(tile))?;
        Ok(TileMove::Add { place, laid: LaidTile { tile, turn } })
    }

    fn place_named(&self, name: &str) -> Result<usize, String> {
        self.tetrahedron.place_named(name).ok_or_else(|| {
            let last = self.tetrahedron.place_name(self.tetrahedron.place_count() - 1);
            format!("there is no place `{}`; places run from A1 to {last}", excerpt(name))
        })
    }

    fn tile_named(&self, name: &str) -> Result<usize, String> {
        self.tiles_by_name.get(name).copied().ok_or_else(|| format!("there is no tile `{}`", excerpt(name)))
    }

    /// The moves that add the listed tiles, leaving out those that `start` has just so.
    pub(super) fn moves_to_json_board(
        &self,
        start: &TileBoard,
        list: &Value,
    ) -> Result<Vec<Move>, InputError> {
        let entries = Vec::<PlacedTileJson>::deserialize(list).map_err(|cause| {
            InputError::new(format!(
                "expected a list of tiles, each with three corners of four integers: {cause}"
            ))
        })?;

        let mut moves = Vec::new();
        for entry in entries {
            let tile = self.tile_named(&entry.tile).map_err(InputError::new)?;
            let Some((place, turn)) = self.tetrahedron.locate(entry.corners) else {
                let name = self.tile_name(tile);
                return Err(InputError::new(format!(
                    "the corners of tile `{name}` are not those of a place, clockwise from outside"
                )));
            };

            let laid = LaidTile { tile, turn };
            if start.places[place] != Some(laid) {
                moves.push(TileMove::Add { place, laid }.into());
            }
        }
        Ok(moves)
    }
}

fn url_encoded(name: &str) -> String {
    form_urlencoded::byte_serialize(name.as_bytes()).collect()
}

fn url_decoded(word: &str) -> String {
    // The library decodes only whole forms. As the value of a pair, and with `&` escaped, the word
    // is decoded as one.
    let pair = format!("={}", word.replace('&', "%26"));
    form_urlencoded::parse(pair.as_bytes()).map(|(_, value)| value).collect()
}
