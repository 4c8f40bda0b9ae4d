//! The history of a position: a start, moves grouped in stages, and a cursor among them.

use super::{AnyPuzzle, AnyState};
use crate::model::{Move, Position, Solution, Stage};
use crate::store::InputError;
use crate::store::text::grouped;

/// A state is kept this often, so that a jump replays only a few moves.
const LANDMARK_GAP: usize = 64;

/// Every move in it is known to be legal. Moves after the cursor are the redo tail.
#[derive(Clone)]
pub(crate) struct MoveStack {
    puzzle: AnyPuzzle,
    history: Solution,
    /// The states after 0, `LANDMARK_GAP`, 2 × `LANDMARK_GAP`, … moves.
    landmarks: Vec<AnyState>,
    cursor: usize,
    state: AnyState,
}

impl MoveStack {
    pub const MAX_MOVES: usize = 1_000_000;

    pub fn new(puzzle: &AnyPuzzle, start: AnyState) -> Self {
        let landmarks = vec![start.clone()];
        Self { puzzle: puzzle.clone(), history: Solution::default(), landmarks, cursor: 0, state: start }
    }

    /// The position's moves as one stage named `label`, all made.
    pub fn of_position(
        puzzle: &AnyPuzzle,
        position: Position<AnyState>,
        label: &str,
    ) -> Result<Self, InputError> {
        let mut stack = Self::new(puzzle, position.start);
        let mut moves = Solution::default();
        moves.push_stage(label, position.moves);
        stack.replace_tail(moves)?;
        stack.seek(stack.moves().len());
        Ok(stack)
    }

    pub fn puzzle(&self) -> &AnyPuzzle {
        &self.puzzle
    }

    pub fn start(&self) -> &AnyState {
        &self.landmarks[0]
    }

    /// The state at the cursor.
    pub fn state(&self) -> &AnyState {
        &self.state
    }

    /// How many of the moves have been made.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn moves(&self) -> &[Move] {
        &self.history.moves
    }

    /// In order of their start, an outer stage before those inside it.
    pub fn stages(&self) -> &[Stage] {
        &self.history.stages
    }

    /// The state after the first `count` moves, or after all if there are fewer.
    pub fn state_after(&self, count: usize) -> AnyState {
        let count = count.min(self.moves().len());
        let landmark = count / LANDMARK_GAP;
        let moves = &self.moves()[landmark * LANDMARK_GAP..count];
        self.puzzle.after(&self.landmarks[landmark], moves).expect("moves are checked as they are added")
    }

    pub fn seek(&mut self, cursor: usize) {
        self.cursor = cursor.min(self.moves().len());
        self.state = self.state_after(self.cursor);
    }

    /// Puts `more` in place of the redo tail, and leaves the cursor before it. If any move is
    /// illegal, nothing changes.
    pub fn replace_tail(&mut self, more: Solution) -> Result<(), InputError> {
        let cursor = self.cursor;
        if cursor + more.moves.len() > Self::MAX_MOVES {
            let limit = grouped(Self::MAX_MOVES);
            return Err(InputError::new(format!("the move stack holds at most {limit} moves")));
        }
        self.puzzle.after(&self.state, &more.moves)?;
        self.history.moves.truncate(cursor);
        self.history.stages.retain_mut(|stage| {
            // Part of a macro is no longer that macro.
            stage.is_action &= stage.moves.end <= cursor;
            stage.moves.end = stage.moves.end.min(cursor);
            stage.moves.start < cursor
        });
        self.history.append(more);
        self.landmarks.truncate(cursor / LANDMARK_GAP + 1);
        for stretch in self.history.moves.chunks_exact(LANDMARK_GAP).skip(self.landmarks.len() - 1) {
            let next = self.puzzle.after(&self.landmarks[self.landmarks.len() - 1], stretch)?;
            self.landmarks.push(next);
        }
        Ok(())
    }

    /// Where undo takes the cursor: back over one move, or over a whole macro.
    pub fn undo_target(&self) -> Option<usize> {
        let previous = self.cursor.checked_sub(1)?;
        Some(self.action_holding(previous).map_or(previous, |action| action.moves.start))
    }

    pub fn redo_target(&self) -> Option<usize> {
        let next = self.action_holding(self.cursor).map_or(self.cursor + 1, |action| action.moves.end);
        (next <= self.moves().len()).then_some(next)
    }

    fn action_holding(&self, index: usize) -> Option<&Stage> {
        self.stages().iter().find(|stage| stage.is_action && stage.moves.contains(&index))
    }
}
