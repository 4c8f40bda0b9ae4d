//! Lays a history out in rows of equal height, so that only those on screen need drawing.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::model::Stage;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Row {
    /// How many stages it lies inside.
    pub depth: usize,
    /// The moves on it, or all those of the stage that it heads.
    pub moves: Range<usize>,
    /// For a heading, the stage's index and whether it is unfolded.
    pub heading: Option<(usize, bool)>,
}

/// Actions start folded and other stages unfolded, except those in `toggled`.
pub(super) fn lay_out(
    length: usize,
    stages: &[Stage],
    toggled: &BTreeSet<usize>,
    per_row: usize,
) -> Vec<Row> {
    let mut rows = Vec::new();
    // The next move to place, and the ends of the unfolded stages that hold it.
    let (mut next, mut ends) = (0, Vec::<usize>::new());
    let fill = |rows: &mut Vec<Row>, next: &mut usize, ends: &mut Vec<usize>, until: usize| loop {
        ends.retain(|end| *end > *next);
        if *next >= until {
            break;
        }
        let end = (*next + per_row.max(1)).min(until).min(ends.last().copied().unwrap_or(until));
        rows.push(Row { depth: ends.len(), moves: *next..end, heading: None });
        *next = end;
    };
    for (index, stage) in stages.iter().enumerate() {
        if stage.moves.start < next {
            continue;
        }
        fill(&mut rows, &mut next, &mut ends, stage.moves.start);
        let is_unfolded = stage.is_action == toggled.contains(&index);
        rows.push(Row { depth: ends.len(), moves: stage.moves.clone(), heading: Some((index, is_unfolded)) });
        if is_unfolded {
            ends.push(stage.moves.end);
        } else {
            next = stage.moves.end;
        }
    }
    fill(&mut rows, &mut next, &mut ends, length);
    rows
}

/// The innermost row that shows the move at `index`.
pub(super) fn row_of(rows: &[Row], index: usize) -> usize {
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
