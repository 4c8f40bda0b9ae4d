//! The least that a puzzle family can be: pancake sorting, with no shape and a name from its file.

use rand::Rng as _;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::{Figure, Move, Position, Puzzle, PuzzleInfo, Recipe, Rng};
use crate::store::{InputError, excerpt, json, text};

/// A pile of pancakes, to be sorted by flipping the top few over. `f3` flips the top three.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pancakes {
    name: String,
    pancakes: u8,
}

impl Pancakes {
    pub fn read(file: &[u8]) -> Result<Self, InputError> {
        let puzzle: Self = json::from_json5(&text::decode(file)?)?;
        if puzzle.pancakes < 2 {
            return Err(InputError::new("there must be at least 2 `pancakes`"));
        }
        Ok(puzzle)
    }

    pub fn flips(&self) -> std::ops::RangeInclusive<u32> {
        2..=self.pancakes.into()
    }
}

impl Puzzle for Pancakes {
    /// The pancakes' sizes, from the top down.
    type State = Vec<u8>;

    fn info(&self) -> PuzzleInfo {
        PuzzleInfo {
            length_unit: "flips",
            ..PuzzleInfo::new(&self.name, format!("{} pancakes", self.pancakes))
        }
    }

    fn figures(&self) -> Vec<Figure> {
        vec![Figure::new("pancakes", "Pancakes", self.pancakes)]
    }

    fn initial(&self) -> Vec<u8> {
        (1..=self.pancakes).collect()
    }

    fn parse_position(&self, text: &str) -> Result<Position<Vec<u8>>, InputError> {
        if !text.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(Position { start: self.initial(), moves: self.parse_moves(text)? });
        }

        let sizes: Result<Vec<u8>, _> = text.split_whitespace().map(str::parse).collect();
        let start = sizes.map_err(|cause| InputError::new(format!("a size is wrong: {cause}")))?;
        let mut sorted = start.clone();
        sorted.sort_unstable();
        if sorted != self.initial() {
            return Err(InputError::new("a pile has each size once"));
        }
        Ok(Position { start, moves: Vec::new() })
    }

    fn format_state(&self, pile: &Vec<u8>) -> String {
        pile.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, InputError> {
        let mut moves = Vec::new();
        for word in text.split_whitespace() {
            let flip = self.flips().map(Move).find(|flip| self.move_name(*flip) == word);
            moves.push(flip.ok_or_else(|| InputError::new(format!("`{}` is no flip", excerpt(word))))?);
        }
        Ok(moves)
    }

    fn move_name(&self, flip: Move) -> String {
        format!("f{}", flip.0)
    }

    fn random_position(&self, recipe: Recipe, rng: &mut Rng) -> Position<Vec<u8>> {
        let mut position = Position { start: self.initial(), moves: Vec::new() };
        match recipe {
            Recipe::Uniform => position.start.shuffle(rng),
            Recipe::Walk(length) => {
                position.moves.resize_with(length, || Move(rng.random_range(self.flips())))
            }
        }
        position
    }

    fn apply(&self, pile: &mut Vec<u8>, flip: Move) -> Result<(), InputError> {
        let top = pile.get_mut(..flip.index()).ok_or_else(|| InputError::new("the pile is not so high"))?;
        top.reverse();
        Ok(())
    }

    fn is_solved(&self, pile: &Vec<u8>) -> bool {
        pile.is_sorted()
    }

    fn definition(&self) -> Option<Value> {
        serde_json::to_value(self).ok()
    }
}
