//! Shares an icicle's height among its rows.
//!
//! A long solution may go on far below all the rest of the tree. The rows that hold nothing else, the
//! *tail*, are squeezed, so that the search itself keeps most of the room.

const MAX_ROW_HEIGHT: f32 = 56.0;
/// The tail gets no more of the height than this, unless the other rows cannot use the rest.
const TAIL_SHARE: f32 = 0.2;

pub(super) struct RowHeights {
    rows: usize,
    body_rows: usize,
    in_body: f32,
    in_tail: f32,
}

impl RowHeights {
    pub fn new(rows: usize, body_rows: usize, height: f32) -> Self {
        let even = height / rows as f32;
        let squeezed = (1.0 - TAIL_SHARE) * height / body_rows as f32;
        let in_body = even.max(squeezed).min(MAX_ROW_HEIGHT);

        let tail_room = height - in_body * body_rows as f32;
        let in_tail = in_body.min(tail_room / (rows - body_rows).max(1) as f32);
        Self { rows, body_rows, in_body, in_tail }
    }

    pub fn top_of(&self, row: usize) -> f32 {
        row.min(self.body_rows) as f32 * self.in_body
            + row.saturating_sub(self.body_rows) as f32 * self.in_tail
    }

    pub fn middle_of(&self, row: usize) -> f32 {
        self.top_of(row).midpoint(self.top_of(row + 1))
    }

    /// Rows whose middles are at least `spacing` apart. The last is among them, since it tells a solution's length.
    pub fn spaced_rows(&self, spacing: f32) -> Vec<usize> {
        let mut chosen: Vec<usize> = Vec::new();
        for row in (0..self.rows).rev() {
            if chosen.last().is_none_or(|below| self.middle_of(*below) - self.middle_of(row) >= spacing) {
                chosen.push(row);
            }
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_tail_is_squeezed_and_a_short_one_is_not() {
        let long = RowHeights::new(210, 10, 500.0);
        assert_eq!([long.top_of(10), long.top_of(210)], [400.0, 500.0]);
        assert_eq!(long.spaced_rows(50.0)[..2], [209, 109]);

        let short = RowHeights::new(20, 19, 500.0);
        assert_eq!([short.top_of(1), short.top_of(20)], [25.0, 500.0]);
        assert_eq!(RowHeights::new(3, 3, 500.0).top_of(3), 3.0 * MAX_ROW_HEIGHT);
    }
}
