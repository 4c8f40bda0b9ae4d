//! Lays a history out in rows of equal height, so that only those on screen need drawing.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::model::Stage;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct StackRow {
    /// How many stages it lies inside.
    pub depth: usize,
    /// The moves on it, or all those of the stage that it heads.
    pub moves: Range<usize>,
    pub heading: Option<StageHeading>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StageHeading {
    /// The index of the stage.
    pub stage: usize,
    pub is_unfolded: bool,
}

/// Macros start folded and other stages unfolded, except those in `toggled`.
pub(super) fn lay_out(
    length: usize,
    stages: &[Stage],
    toggled: &BTreeSet<usize>,
    per_row: usize,
) -> Vec<StackRow> {
    let mut layout =
        RowLayout { per_row: per_row.max(1), rows: Vec::new(), next_move: 0, open_ends: Vec::new() };
    for (index, stage) in stages.iter().enumerate() {
        let is_inside_a_fold = stage.moves.start < layout.next_move;
        if is_inside_a_fold {
            continue;
        }

        let is_unfolded = if toggled.contains(&index) { stage.is_action } else { !stage.is_action };
        layout.add_moves_until(stage.moves.start);
        layout.add_heading(stage, StageHeading { stage: index, is_unfolded });
    }

    layout.add_moves_until(length);
    layout.rows
}

struct RowLayout {
    per_row: usize,
    rows: Vec<StackRow>,
    next_move: usize,
    /// The ends of the unfolded stages that hold the next move, the innermost last.
    open_ends: Vec<usize>,
}

impl RowLayout {
    fn add_moves_until(&mut self, until: usize) {
        self.close_ended_stages();
        while self.next_move < until {
            // A row never runs past the end of its stage.
            let stage_end = self.open_ends.last().copied().unwrap_or(until);
            let end = (self.next_move + self.per_row).min(until).min(stage_end);
            self.rows.push(StackRow {
                depth: self.open_ends.len(),
                moves: self.next_move..end,
                heading: None,
            });

            self.next_move = end;
            self.close_ended_stages();
        }
    }

    fn add_heading(&mut self, stage: &Stage, heading: StageHeading) {
        self.rows.push(StackRow {
            depth: self.open_ends.len(),
            moves: stage.moves.clone(),
            heading: Some(heading),
        });
        if heading.is_unfolded {
            self.open_ends.push(stage.moves.end);
        } else {
            self.next_move = stage.moves.end;
        }
    }

    fn close_ended_stages(&mut self) {
        self.open_ends.retain(|end| *end > self.next_move);
    }
}

/// The innermost row that shows the move at `index`.
pub(super) fn row_of(rows: &[StackRow], index: usize) -> usize {
    rows.partition_point(|row| row.moves.start <= index).saturating_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_is_one_row_until_it_is_unfolded() {
        let stage = |moves, is_action| Stage { label: String::new(), moves, is_action };
        let stages = [stage(1..8, false), stage(2..6, true), stage(3..5, true)];
        let shape = |toggled: &[usize]| -> Vec<_> {
            let rows = lay_out(9, &stages, &toggled.iter().copied().collect(), 3);
            rows.into_iter().map(|row| (row.depth, row.moves, row.heading.is_some())).collect()
        };
        let folded = [
            (0, 0..1, false),
            (0, 1..8, true),
            (1, 1..2, false),
            (1, 2..6, true),
            (1, 6..8, false),
            (0, 8..9, false),
        ];
        assert_eq!(shape(&[]), folded);
        assert_eq!(shape(&[1])[4..7], [(2, 2..3, false), (2, 3..5, true), (2, 5..6, false)]);
        assert_eq!(shape(&[0]).len(), 3);
    }
}
