//! The 24 turns that the searches use, numbered so that they can index tables.
//!
//! Turning one half of the puzzle gives the same state as turning the other half, up to a rotation
//! of the whole. So a search holds pentagon A at home, and uses only the turns that leave it there:
//! four amounts about each of six axes.

use std::ops::Range;
use std::sync::LazyLock;

use super::geometry::in_half;
use super::turn::Turn;

/// One of the 24 turns that leave pentagon A alone, as `4 * axis + fifths - 1`.
pub(super) type TurnCode = u8;

pub(super) const AXES: usize = 6;
pub(super) const TURNS_PER_AXIS: u8 = 4;
pub(super) const TURN_CODES: usize = AXES * TURNS_PER_AXIS as usize;
/// How many turns can follow a turn without merging with it.
pub(super) const SUCCESSORS: usize = TURN_CODES - TURNS_PER_AXIS as usize;

pub(super) fn all() -> Range<TurnCode> {
    0..TURN_CODES as TurnCode
}

/// The turn that a code stands for.
pub(super) fn decode(code: TurnCode) -> Turn {
    static TURNS: LazyLock<Vec<Turn>> =
        LazyLock::new(|| Turn::all().filter(|turn| !in_half(turn.face(), 0)).collect());
    TURNS[usize::from(code)]
}

#[inline]
pub(super) fn axis(turn: TurnCode) -> u8 {
    turn / TURNS_PER_AXIS
}

/// The four turns about an axis, from one fifth to four.
#[inline]
pub(super) fn about(axis: u8) -> Range<TurnCode> {
    axis * TURNS_PER_AXIS..(axis + 1) * TURNS_PER_AXIS
}

#[inline]
fn fifths(turn: TurnCode) -> u8 {
    turn % TURNS_PER_AXIS + 1
}

#[inline]
pub(super) fn inverse(turn: TurnCode) -> TurnCode {
    // Flipping the two low bits exchanges one fifth with four, and two with three.
    turn ^ 0b11
}

/// The sequence that undoes `turns`.
pub(super) fn inverted(turns: &[TurnCode]) -> impl Iterator<Item = TurnCode> + '_ {
    turns.iter().rev().copied().map(inverse)
}

/// Two turns about one axis as one turn, or `None` if they cancel.
#[inline]
pub(super) fn merged(first: TurnCode, second: TurnCode) -> Option<TurnCode> {
    match (fifths(first) + fifths(second)) % 5 {
        0 => None,
        total => Some(axis(first) * TURNS_PER_AXIS + total - 1),
    }
}

/// The turns that can follow `turns` without merging with the last of them.
#[inline]
pub(super) fn successors(turns: &[TurnCode]) -> impl Iterator<Item = TurnCode> + use<> {
    let last_axis = turns.last().copied().map(axis);
    all().filter(move |turn| Some(axis(*turn)) != last_axis)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::pentultimate::sequence::Sequence;

    #[test]
    fn codes_invert_and_merge_as_their_turns_do() {
        for first in all() {
            assert_eq!(decode(inverse(first)), decode(first).inverse());

            for second in about(axis(first)) {
                let one_turn = Sequence::of_codes(merged(first, second).as_slice());
                assert_eq!(one_turn.effect(), Sequence::of_codes(&[first, second]).effect());
            }
        }
    }
}
