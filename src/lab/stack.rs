//! The history of a position: a start, moves grouped in stages, and a cursor among them.

use super::{AnyPuzzle, AnyState};
use crate::model::{Move, Position, Solution, Stage};
use crate::store::InputError;
use crate::store::text::grouped;

/// A state is kept this often, so that a jump replays only a few moves.
const SNAPSHOT_GAP: usize = 64;

/// Every move in it is known to be legal. Moves after the cursor are the redo tail.
#[derive(Clone)]
pub(crate) struct MoveStack {
    puzzle: AnyPuzzle,
    history: Solution,
    /// The states after 0, `SNAPSHOT_GAP`, 2 × `SNAPSHOT_GAP`, … moves.
    snapshots: Vec<AnyState>,
    cursor: usize,
    state: AnyState,
}

impl MoveStack {
    pub const MAX_MOVES: usize = 1_000_000;

    pub fn new(puzzle: &AnyPuzzle, start: AnyState) -> Self {
        let snapshots = vec![start.clone()];
        Self { puzzle: puzzle.clone(), history: Solution::default(), snapshots, cursor: 0, state: start }
    }

    /// The position's moves as one stage named `label`, all made.
    pub fn of_position(
        puzzle: &AnyPuzzle,
        position: Position<AnyState>,
        label: &str,
    ) -> Result<Self, InputError> {
        let mut moves = Solution::default();
        moves.push_stage(label, position.moves);

        let mut stack = Self::new(puzzle, position.start);
        stack.replace_tail(moves)?;
        stack.seek(stack.moves().len());
        Ok(stack)
    }

    pub fn puzzle(&self) -> &AnyPuzzle {
        &self.puzzle
    }

    pub fn start(&self) -> &AnyState {
        &self.snapshots[0]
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
        let snapshot = count / SNAPSHOT_GAP;
        let moves = &self.moves()[snapshot * SNAPSHOT_GAP..count];
        self.puzzle.after(&self.snapshots[snapshot], moves).expect("moves are checked as they are added")
    }

    pub fn seek(&mut self, cursor: usize) {
        self.cursor = cursor.min(self.moves().len());
        self.state = self.state_after(self.cursor);
    }

    /// Puts `more` in place of the redo tail, and leaves the cursor before it. If any move is
    /// illegal, nothing changes.
    pub fn replace_tail(&mut self, more: Solution) -> Result<(), InputError> {
        if self.cursor + more.moves.len() > Self::MAX_MOVES {
            let limit = grouped(Self::MAX_MOVES);
            return Err(InputError::new(format!("the move stack holds at most {limit} moves")));
        }
        self.puzzle.after(&self.state, &more.moves)?;

        self.drop_tail();
        self.history.append(more);
        self.extend_snapshots();
        Ok(())
    }

    /// Where undo takes the cursor: back over one move, or over a whole macro.
    pub fn undo_target(&self) -> Option<usize> {
        let previous = self.cursor.checked_sub(1)?;
        match self.macro_holding(previous) {
            Some(stage) => Some(stage.moves.start),
            None => Some(previous),
        }
    }

    /// Where redo takes the cursor: on over one move, or to the end of a macro.
    pub fn redo_target(&self) -> Option<usize> {
        if self.cursor == self.moves().len() {
            return None;
        }
        match self.macro_holding(self.cursor) {
            Some(stage) => Some(stage.moves.end),
            None => Some(self.cursor + 1),
        }
    }

    /// The macro that the move at `index` is part of.
    fn macro_holding(&self, index: usize) -> Option<&Stage> {
        self.stages().iter().find(|stage| stage.is_action && stage.moves.contains(&index))
    }

    fn drop_tail(&mut self) {
        let cursor = self.cursor;
        self.history.moves.truncate(cursor);
        self.snapshots.truncate(cursor / SNAPSHOT_GAP + 1);

        self.history.stages.retain(|stage| stage.moves.start < cursor);
        for stage in &mut self.history.stages {
            if stage.moves.end > cursor {
                stage.moves.end = cursor;
                // Part of a macro is not that macro.
                stage.is_action = false;
            }
        }
    }

    fn extend_snapshots(&mut self) {
        let last = self.snapshots.len() - 1;
        let mut state = self.snapshots[last].clone();
        for moves in self.history.moves[last * SNAPSHOT_GAP..].chunks_exact(SNAPSHOT_GAP) {
            state = self.puzzle.after(&state, moves).expect("moves are checked as they are added");
            self.snapshots.push(state.clone());
        }
    }
}
