//! Reads the move names that files store.

use std::collections::HashMap;

use super::AnyPuzzle;
use crate::model::Move;
use crate::store::text::grouped;
use crate::store::{InputError, excerpt};

/// Reads word by word, so that no shorthand can expand and each distinct name is parsed once.
pub(super) struct MoveNames {
    puzzle: AnyPuzzle,
    known: HashMap<String, Move>,
}

impl MoveNames {
    pub fn new(puzzle: &AnyPuzzle) -> Self {
        Self { puzzle: puzzle.clone(), known: HashMap::new() }
    }

    pub fn read(&mut self, names: &str, max_moves: usize) -> Result<Vec<Move>, InputError> {
        let mut moves = Vec::new();
        for name in names.split_whitespace() {
            if moves.len() == max_moves {
                let limit = grouped(max_moves);
                return Err(InputError::new(format!("there are more moves than the limit of {limit}")));
            }

            let Some(mv) = self.named(name) else {
                let (number, name) = (moves.len() + 1, excerpt(name));
                return Err(InputError::new(format!(
                    "move {number}, `{name}`, is not one move of this puzzle"
                )));
            };
            moves.push(mv);
        }
        Ok(moves)
    }

    fn named(&mut self, name: &str) -> Option<Move> {
        if let Some(mv) = self.known.get(name) {
            return Some(*mv);
        }

        let [mv] = self.puzzle.parse_moves(name).ok()?[..] else { return None };
        self.known.insert(name.to_owned(), mv);
        Some(mv)
    }
}
