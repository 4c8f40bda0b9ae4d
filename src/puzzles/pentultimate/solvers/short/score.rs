//! Estimates how much work a triangle state still needs, from its cycles.

use super::triangles::Triangles;

/// The score of one wrong triangle.
pub(super) const UNIT: i32 = 100;

/// What a cycle adds to the count of its triangles, by length: untwisted, then twisted.
const CYCLES: [[i32; 2]; 8] =
    [[0, 15], [-20, -15], [-50, -35], [-50, -35], [-50, -35], [-50, -35], [-50, -35], [-50, -35]];

#[inline]
pub(super) fn score(state: &Triangles) -> i32 {
    state
        .cycles()
        .map(|(length, is_twisted)| {
            UNIT * length as i32 + CYCLES[length.min(CYCLES.len()) - 1][usize::from(is_twisted)]
        })
        .sum()
}
