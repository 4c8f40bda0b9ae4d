//! Reads the move names that files store.

use std::collections::HashMap;

use super::AnyPuzzle;
use crate::model::Move;
use crate::store::text::grouped;
use crate::store::{InputError, excerpt};

/// Word by word, so that no shorthand can expand and each distinct name is parsed once.
pub(super) struct MoveNames {
    puzzle: AnyPuzzle,
    known: HashMap<String, Move>,
}

impl MoveNames {
    pub fn new(puzzle: &AnyPuzzle) -> Self {
        Self { puzzle: puzzle.clone(), known: HashMap::new() }
    }

    pub fn read(&mut self, names: &str, max_moves: usize) -> Result<Vec<Move>, InputError> {
        let read_one = |(name, number): (&str, usize)| {
            if number > max_moves {
                return Err(InputError::new(format!(
                    "there are more moves than the limit of {}",
                    grouped(max_moves)
                )));
            }
            if let Some(mv) = self.known.get(name) {
                return Ok(*mv);
            }
            match self.puzzle.parse_moves(name).as_deref() {
                Ok([mv]) => Ok(*self.known.entry(name.to_owned()).or_insert(*mv)),
                _ => Err(InputError::new(format!(
                    "move {number}, `{}`, is not one move of this puzzle",
                    excerpt(name)
                ))),
            }
        };
        names.split_whitespace().zip(1..).map(read_one).collect()
    }
}
