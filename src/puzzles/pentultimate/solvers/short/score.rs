//! The beam's heuristic: how much work a skeleton's triangles still need, judged by their cycles.
//!
//! A lower score is better, and only a solution scores 0. The score is no lower bound, so nothing
//! is proved by it.

use super::triangles::TriangleEffect;

pub(super) type Score = i32;

/// The score of one unsolved triangle.
pub(super) const SCORE_PER_TRIANGLE: Score = 100;

/// What a cycle adds to the score of its triangles, by its length from 1. Longer cycles take the
/// last entry. These were fitted, by Poisson regression, to how many good insertions the beam's
/// skeletons turned out to have.
const UNTWISTED_CYCLE: [Score; 8] = [0, -14, -24, -5, -11, -4, -7, -4];
const TWISTED_CYCLE: [Score; 8] = [22, 3, -10, -2, -6, -4, -2, -3];

#[inline]
pub(super) fn score(residue: &TriangleEffect) -> Score {
    const CORRECTIONS: [[Score; 8]; 2] = [UNTWISTED_CYCLE, TWISTED_CYCLE];

    let mut score = 0;
    for cycle in residue.cycles() {
        let corrections = &CORRECTIONS[usize::from(cycle.is_twisted)];
        score += SCORE_PER_TRIANGLE * cycle.length as Score;
        score += corrections[cycle.length.min(corrections.len()) - 1];
    }
    score
}
