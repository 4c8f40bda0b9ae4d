//! The referee of one puzzle: simple and exact, never tuned.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Capabilities, Move, Rng};
use crate::store::InputError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PuzzleInfo {
    /// The built-in name, or the name in the puzzle's file.
    pub id: String,
    pub title: String,
    /// What a length counts, in the plural: "turns" or "placements".
    pub length_unit: &'static str,
    /// Whether the puzzle is assembled from nothing, so that its initial state is the task.
    pub starts_empty: bool,
    /// What users should know about this definition, such as that pieces never mirror.
    pub notes: Vec<String>,
}

/// One fact for `info`: `key` in JSON, `label` for people.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    pub key: &'static str,
    pub label: &'static str,
    pub value: Value,
}

impl Figure {
    pub fn new(key: &'static str, label: &'static str, value: impl Into<Value>) -> Self {
        Self { key, label, value: value.into() }
    }
}

/// A start and the moves made from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position<State> {
    pub start: State,
    pub moves: Vec<Move>,
}

/// How to draw a random position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipe {
    /// Every reachable state is equally likely. A puzzle that starts empty gives its empty state.
    Uniform,
    /// This many random moves from the initial state, or as many as can be made.
    Walk(usize),
}

pub(crate) trait Puzzle: Sized + Send + Sync + 'static {
    type State: Clone + Eq + Send + Sync + 'static;

    fn info(&self) -> PuzzleInfo;

    fn figures(&self) -> Vec<Figure>;

    /// Solved for a twisty puzzle, empty for a placement puzzle.
    fn initial(&self) -> Self::State;

    /// Reads a state, a sequence of moves from the initial state, or nothing at all. An
    /// impossible state is refused with its cause. Whether the moves are legal is checked later.
    fn parse_position(&self, text: &str) -> Result<Position<Self::State>, InputError>;

    /// One line that `parse_position` reads back as the same state, with no moves.
    fn format_state(&self, state: &Self::State) -> String;

    /// Reads move names separated by blanks, and whatever shorthand the puzzle allows.
    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, InputError>;

    /// One word that `parse_moves` reads back. Files store it, so it never changes.
    fn move_name(&self, mv: Move) -> String;

    fn random_position(&self, recipe: Recipe, rng: &mut Rng) -> Position<Self::State>;

    /// Makes the move, or refuses it and changes nothing. A mismatched tile is legal.
    fn apply(&self, state: &mut Self::State, mv: Move) -> Result<(), InputError>;

    /// Many states may be solved.
    fn is_solved(&self, state: &Self::State) -> bool;

    /// The length of a solution, in [`PuzzleInfo::length_unit`].
    fn length(&self, moves: &[Move]) -> u32 {
        moves.len() as u32
    }

    /// The length in other metrics, each with its plural unit.
    fn other_lengths(&self, _moves: &[Move]) -> Vec<(&'static str, u32)> {
        Vec::new()
    }

    fn format_moves(&self, moves: &[Move]) -> String {
        moves.iter().map(|mv| self.move_name(*mv)).collect::<Vec<_>>().join(" ")
    }

    /// A record's `solution` field, for `moves` that lead to `end`.
    fn solution_json(&self, moves: &[Move], _end: &Self::State) -> Value {
        self.format_moves(moves).into()
    }

    /// The moves from `start` that a record's `solution` field stands for.
    fn parse_solution(&self, _start: &Self::State, solution: &Value) -> Result<Vec<Move>, InputError> {
        self.parse_moves(solution.as_str().ok_or_else(|| InputError::new("the solution is not text"))?)
    }

    /// Record fields of this puzzle's own, from the state reached and the solver's counters.
    fn record_fields(&self, _end: &Self::State, _counters: &[(String, u64)]) -> Map<String, Value> {
        Map::new()
    }

    /// The `error.code` of a record that proves there is no solution within the length asked.
    fn none_within_code(&self) -> Option<u8> {
        None
    }

    /// The line that an outside solver reads.
    fn external_request(&self, state: &Self::State) -> String {
        self.format_state(state)
    }

    /// The puzzle file that recreates this puzzle, unless its id alone does.
    fn definition(&self) -> Option<Value> {
        None
    }

    /// The same puzzle with its pieces in a random order, where order decides a search's luck.
    fn reordered(&self, _rng: &mut Rng) -> Option<Self> {
        None
    }

    fn capabilities(self: &Arc<Self>) -> Capabilities {
        Capabilities::default()
    }

    /// The state after `moves`, or the first illegal one.
    fn after(&self, start: &Self::State, moves: &[Move]) -> Result<Self::State, InputError> {
        let mut state = start.clone();
        for (index, mv) in moves.iter().enumerate() {
            self.apply(&mut state, *mv).map_err(|error| InputError {
                message: format!("move {}: {}", index + 1, error.message),
                ..error
            })?;
        }
        Ok(state)
    }

    /// The state that a position's text stands for.
    fn state_of(&self, text: &str) -> Result<Self::State, InputError> {
        let position = self.parse_position(text)?;
        self.after(&position.start, &position.moves)
    }
}
