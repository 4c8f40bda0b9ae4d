//! Placements and positions as text.
//!
//! A placement is `PIECE@CORNER:TURN`, such as `L@0,1,0:-y+x+z`: the piece as drawn is turned, and
//! the box round it is moved to the corner. `PIECE@CELL/CELL/…` is read too.

use std::fmt::Write;

use serde::Deserialize;
use serde_json::{Value, json};

use super::geometry::{Turn, cells_of};
use super::validate::piece_called;
use super::{Board, Packing};
use crate::capabilities::Cell;
use crate::model::{Move, Position, Puzzle};
use crate::store::json::from_json5;
use crate::store::{InputError, excerpt, suggestion};

/// Sets a position with no history apart from a sequence of moves.
const BOARD_PREFIX: &str = "placed:";

/// One piece of a record's `solution`.
#[derive(Deserialize)]
struct Entry {
    piece: String,
    cells: Vec<Cell>,
}

impl Packing {
    pub(super) fn write_move(&self, mv: Move) -> String {
        let placement = self.placements[mv];
        let [x, y, z] = placement.corner;
        format!("{}@{x},{y},{z}:{}", escape(self.name_of(mv)), placement.turn)
    }

    pub(super) fn write_board(&self, board: &Board) -> String {
        match board.placed.as_slice() {
            [] => String::new(),
            placed => format!("{BOARD_PREFIX} {}", self.format_moves(placed)),
        }
    }

    pub(super) fn write_entries(&self, board: &Board) -> Value {
        let entry = |mv: &Move| json!({ "piece": self.name_of(*mv), "cells": Vec::from_iter(self.placements.cells(*mv)) });
        board.placed.iter().map(entry).collect()
    }

    pub(super) fn read_position(&self, text: &str) -> Result<Position<Board>, InputError> {
        let start = self.empty_board();
        match text.trim_start().strip_prefix(BOARD_PREFIX) {
            Some(placed) => {
                Ok(Position { start: self.after(&start, &self.read_moves(placed)?)?, moves: Vec::new() })
            }
            None => Ok(Position { start, moves: self.read_moves(text)? }),
        }
    }

    /// Placements separated by blanks, with `//` comments, or a record's `solution`.
    pub(super) fn read_moves(&self, text: &str) -> Result<Vec<Move>, InputError> {
        if text.trim_start().starts_with('[') {
            return self.read_entries(&from_json5(text)?);
        }
        let words = text.lines().flat_map(|line| line.split("//").take(1)).flat_map(str::split_whitespace);
        words.map(|word| self.read_move(word)).collect()
    }

    pub(super) fn read_entries(&self, entries: &Value) -> Result<Vec<Move>, InputError> {
        let entries = Vec::<Entry>::deserialize(entries).map_err(|cause| {
            InputError::new(format!(
                "placed pieces are a list of {{\"piece\", \"cells\"}}: {}",
                excerpt(&cause.to_string())
            ))
        })?;
        entries.iter().map(|entry| self.placement_on(self.piece_index(&entry.piece)?, &entry.cells)).collect()
    }

    fn read_move(&self, word: &str) -> Result<Move, InputError> {
        let malformed = || {
            InputError::new(format!(
                "`{}` is not a placement such as `L@0,1,0:-y+x+z` or `V@0,0,0/1,0,0/0,1,0`",
                excerpt(word)
            ))
        };
        let (name, place) = word.rsplit_once('@').ok_or_else(malformed)?;
        let piece = self.piece_index(&unescape(name).ok_or_else(malformed)?)?;
        let Some((corner, turn)) = place.split_once(':') else {
            let cells: Option<Vec<Cell>> = place.split('/').map(read_cell).collect();
            return self.placement_on(piece, &cells.ok_or_else(malformed)?);
        };
        let corner = read_cell(corner).ok_or_else(malformed)?;
        let turn = Turn::named(turn).ok_or_else(malformed)?;
        let shape: Vec<Cell> = cells_of(&turn.shape(&self.blueprint.pieces[piece].voxels)).collect();
        self.placements.with_shape(piece, &shape, corner).ok_or_else(|| {
            let is_forbidden = !turn.is_rotation() && !self.blueprint.mirrors;
            let cause = if is_forbidden { "mirrors its piece" } else { "does not fit the target" };
            InputError::new(format!("`{}` {cause}", excerpt(word)))
        })
    }

    fn piece_index(&self, name: &str) -> Result<usize, InputError> {
        self.piece_named.get(name).copied().ok_or_else(|| {
            let hint = suggestion(name, self.blueprint.pieces.iter().map(|piece| piece.name.as_str()));
            InputError::new(format!("there is no {}; {hint}", piece_called(name)))
        })
    }

    fn placement_on(&self, piece: usize, cells: &[Cell]) -> Result<Move, InputError> {
        self.placements.on_cells(piece, cells).ok_or_else(|| {
            let cause = match cells.iter().find(|cell| self.target.number(**cell).is_none()) {
                Some(cell) => format!("{cell:?} is outside the target"),
                None => "they are not a way to turn it, or the colours do not fit".to_owned(),
            };
            let piece = piece_called(&self.blueprint.pieces[piece].name);
            InputError::new(format!("{piece} cannot lie on those cells: {cause}"))
        })
    }
}

fn read_cell(text: &str) -> Option<Cell> {
    let mut numbers = text.split(',').map(|number| number.parse().ok());
    let cell = [numbers.next()??, numbers.next()??, numbers.next()??];
    numbers.next().is_none().then_some(cell)
}

/// Makes any name one word, by writing the bytes of all but letters, digits and `_.` as `%XX`.
fn escape(name: &str) -> String {
    let mut word = String::new();
    for c in name.chars() {
        if c.is_alphanumeric() || matches!(c, '_' | '.') || c == '-' && !word.is_empty() {
            word.push(c);
        } else {
            c.to_string().bytes().for_each(|byte| _ = write!(word, "%{byte:02X}"));
        }
    }
    word
}

fn unescape(word: &str) -> Option<String> {
    let mut parts = word.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
