//! Loops: words that restore every pentagon, and so change only triangles.

use super::group::{GROUP, SECOND_PENTAGON, Step, Symmetry, inverse, inverted};
use super::insertion::Draft;
use super::triangles::Triangles;

/// The rotation that completes a loop. Only on the plain puzzle is it ever not the identity.
pub(super) fn closing_rotation(word: &[Step]) -> Symmetry {
    GROUP.closing_rotation(SECOND_PENTAGON, word.iter().copied())
}

pub(super) fn effect(word: &[Step]) -> Triangles {
    let rotation = &GROUP.symmetries[usize::from(closing_rotation(word))];
    Triangles::SOLVED.after(word.iter().copied()).moved(&rotation.triangles)
}

/// The loop run twice, forwards and backwards. Every stretch of the loop's length is a loop too.
pub(super) fn doubled(word: &[Step]) -> [Vec<Step>; 2] {
    let back = GROUP.inverses[usize::from(closing_rotation(word))];
    let forwards: Vec<Step> = word.iter().copied().chain(GROUP.image(back, word.iter().copied())).collect();
    let backwards = inverted(&forwards).collect();
    [forwards, backwards]
}

/// The loop that makes `step`, then `word`, and takes `step` back.
pub(super) fn conjugate(word: &[Step], step: Step) -> Vec<Step> {
    let back = GROUP.image(GROUP.inverses[usize::from(closing_rotation(word))], [inverse(step)]);
    Draft::of(&[step].into_iter().chain(word.iter().copied()).chain(back).collect::<Vec<_>>()).word
}
