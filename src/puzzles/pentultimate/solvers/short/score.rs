//! Estimates how much work a triangle state still needs, from its cycles.

use super::triangles::Triangles;

/// The score of one wrong triangle.
pub(super) const UNIT: i32 = 100;

/// What a cycle adds to the count of its triangles, by its length from 1: untwisted, then twisted.
/// Fitted by Poisson regression to how many good children the beam's words had.
const CYCLES: [[i32; 2]; 8] =
    [[0, 22], [-14, 3], [-24, -10], [-5, -2], [-11, -6], [-4, -4], [-7, -2], [-4, -3]];

#[inline]
pub(super) fn score(state: &Triangles) -> i32 {
    state
        .cycles()
        .map(|(length, is_twisted)| {
            UNIT * length as i32 + CYCLES[length.min(CYCLES.len()) - 1][usize::from(is_twisted)]
        })
        .sum()
}
