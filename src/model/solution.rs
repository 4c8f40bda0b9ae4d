//! Moves, and sequences of them with labelled stages.

use std::ops::Range;

/// An index into one puzzle's moves. It means nothing to another puzzle, so files store names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Move(pub u32);

impl Move {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A labelled range of moves. Stages are in order of their start; one may lie inside another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    pub label: String,
    pub moves: Range<usize>,
    /// A macro: shown as one entry that unfolds, and undone in one step.
    pub is_action: bool,
}

impl Stage {
    /// Whether it covers at least one move of a sequence this long, and none beyond.
    pub fn lies_within(&self, move_count: usize) -> bool {
        !self.moves.is_empty() && self.moves.end <= move_count
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Solution {
    pub moves: Vec<Move>,
    pub stages: Vec<Stage>,
}

impl Solution {
    pub fn new(moves: Vec<Move>) -> Self {
        Self { moves, stages: Vec::new() }
    }

    /// Appends `moves` as a stage. An empty stage is left out.
    pub fn push_stage(&mut self, label: impl Into<String>, moves: impl IntoIterator<Item = Move>) {
        self.push_group(label, false, Self::new(moves.into_iter().collect()));
    }

    /// Appends `inner`, with its own stages, under one label. An empty group is left out.
    pub fn push_group(&mut self, label: impl Into<String>, is_action: bool, inner: Self) {
        if inner.moves.is_empty() {
            return;
        }

        let start = self.moves.len();
        self.stages.push(Stage { label: label.into(), moves: start..start + inner.moves.len(), is_action });
        self.append(inner);
    }

    /// Appends the moves of `other`, and its stages shifted to match.
    pub fn append(&mut self, other: Self) {
        let offset = self.moves.len();
        self.moves.extend(other.moves);
        for stage in other.stages {
            let moves = stage.moves.start + offset..stage.moves.end + offset;
            self.stages.push(Stage { moves, ..stage });
        }
    }
}
