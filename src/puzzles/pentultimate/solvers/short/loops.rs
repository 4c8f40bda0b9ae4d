//! Loops: sequences that restore every pentagon, and so change only triangles.
//!
//! On the plain puzzle a loop may leave the pentagons solved but rotated about pentagon A. Its
//! closing rotation then counts as a part of it, and renames the turns that come after it.

use super::group::{GROUP, HOME_OF_B, SymmetryNumber};
use super::triangles::TriangleEffect;
use crate::puzzles::pentultimate::turn_code::{TurnCode, inverted};

/// No loop has more turns.
pub(super) const MAX_LOOP_TURNS: usize = 16;

/// A loop as it is at some point of a skeleton.
pub(super) struct PlacedLoop {
    turns: [TurnCode; MAX_LOOP_TURNS],
    length: usize,
}

impl PlacedLoop {
    /// An index holds `image`, which is the loop as seen through the symmetry `to_index`.
    #[inline]
    pub fn new(to_index: SymmetryNumber, image: impl IntoIterator<Item = TurnCode>) -> Self {
        let mut placed = Self { turns: [0; MAX_LOOP_TURNS], length: 0 };
        for turn in GROUP.image(GROUP.inverse_of(to_index), image) {
            placed.turns[placed.length] = turn;
            placed.length += 1;
        }
        placed
    }

    pub fn turns(&self) -> &[TurnCode] {
        &self.turns[..self.length]
    }
}

pub(super) fn closing_rotation(turns: &[TurnCode]) -> SymmetryNumber {
    GROUP.closing_rotation(HOME_OF_B, turns)
}

pub(super) fn effect(turns: &[TurnCode]) -> TriangleEffect {
    TriangleEffect::of_turns(turns).moved(&GROUP.symmetry(closing_rotation(turns)).triangles)
}

/// The turns that do what `next` would do, if they are made after the loop without its closing rotation.
pub(super) fn continuation(
    turns: &[TurnCode],
    next: impl IntoIterator<Item = TurnCode>,
) -> impl Iterator<Item = TurnCode> {
    GROUP.image(GROUP.inverse_of(closing_rotation(turns)), next)
}

/// The cyclic shifts of the loop and of its inverse, which are all loops too. Some come up twice.
pub(super) fn shifts_and_inverses(turns: &[TurnCode]) -> Vec<Vec<TurnCode>> {
    // A shift is a stretch of the loop made twice.
    let mut twice = turns.to_vec();
    twice.extend(continuation(turns, turns.iter().copied()));
    let twice_inverted: Vec<TurnCode> = inverted(&twice).collect();

    let stretches = twice.windows(turns.len()).chain(twice_inverted.windows(turns.len()));
    stretches.map(<[TurnCode]>::to_vec).collect()
}

/// The loop's last turn, as it would stand before its first if the loop were made twice.
pub(super) fn turn_before_first(turns: &[TurnCode]) -> TurnCode {
    GROUP.image_of_turn(closing_rotation(turns), turns[turns.len() - 1])
}
