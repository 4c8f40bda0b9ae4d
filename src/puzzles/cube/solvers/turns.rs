//! The 18 face turns as numbers, sets of them, and short sequences packed into one word.

use crate::search::set_bits::set_bits;

/// `3 * face + quarters - 1`, with the faces in the order U R F D L B.
pub(super) type FaceTurn = u8;

/// One bit for each turn. Written in octal, each digit is a face, with U on the right.
pub(super) type TurnSet = u32;

pub(super) const FACE_COUNT: usize = 6;
pub(super) const TURN_COUNT: usize = 18;
pub(super) const AXIS_COUNT: usize = 3;

pub(super) const ALL_TURNS: TurnSet = 0o777_777;
pub(super) const HALF_TURNS: TurnSet = 0o222_222;
pub(super) const CLOCKWISE_TURNS: TurnSet = 0o111_111;
/// The turns of U and D, of R and L, and of F and B.
pub(super) const AXIS_TURNS: [TurnSet; AXIS_COUNT] = [0o007_007, 0o070_070, 0o700_700];
/// `U D R2 L2 F2 B2`, which generate the *domino subgroup*: the cubes with no corner twisted, no
/// edge flipped, and the four slice edges in the slice between U and D.
pub(super) const DOMINO_TURNS: TurnSet = AXIS_TURNS[0] | HALF_TURNS;

/// How far a face's bits in a [`TurnSet`] are from its opposite's.
const TO_OPPOSITE_FACE: u32 = 9;

/// The turn of `face` by 1, 2 or 3 clockwise quarters.
pub(super) const fn turn_of(face: usize, quarters: u8) -> FaceTurn {
    3 * face as u8 + quarters - 1
}

pub(super) const fn face(turn: FaceTurn) -> usize {
    turn as usize / 3
}

pub(super) const fn quarters(turn: FaceTurn) -> u8 {
    turn % 3 + 1
}

pub(super) const fn axis(turn: FaceTurn) -> usize {
    face(turn) % AXIS_COUNT
}

pub(super) const fn inverse(turn: FaceTurn) -> FaceTurn {
    turn_of(face(turn), 4 - quarters(turn))
}

pub(super) const fn face_turns(face: usize) -> TurnSet {
    0o7 << (3 * face)
}

/// What may come next in a *canonical sequence*. In one, no face turns twice running, and of two
/// opposite faces, whose turns commute, U, R or F comes first. Every cube has a shortest solution
/// that is canonical, so the searches try no others.
pub(super) const fn may_follow(turn: FaceTurn) -> TurnSet {
    let same_face = face_turns(face(turn));
    ALL_TURNS & !(same_face | same_face >> TO_OPPOSITE_FACE)
}

/// What may come before `turn` in a canonical sequence.
pub(super) const fn may_precede(turn: FaceTurn) -> TurnSet {
    let same_face = face_turns(face(turn));
    ALL_TURNS & !(same_face | same_face << TO_OPPOSITE_FACE)
}

#[inline(always)]
pub(super) fn contains(set: TurnSet, turn: FaceTurn) -> bool {
    set >> turn & 1 == 1
}

#[inline(always)]
pub(super) fn turns_in(set: TurnSet) -> impl Iterator<Item = FaceTurn> {
    set_bits(set).map(|turn| turn as FaceTurn)
}

/// Up to 25 turns in one word, so that a node can carry its path with no allocation.
/// A leading 1 marks the length, and the last turn is in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TurnPath(u128);

impl TurnPath {
    pub const EMPTY: Self = Self(1);
    const BITS_PER_TURN: usize = 5;
    const TURN_MASK: FaceTurn = (1 << Self::BITS_PER_TURN) - 1;

    #[inline(always)]
    pub fn then(self, turn: FaceTurn) -> Self {
        Self(self.0 << Self::BITS_PER_TURN | u128::from(turn))
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.ilog2() as usize / Self::BITS_PER_TURN
    }

    #[inline(always)]
    pub fn last(self) -> Option<FaceTurn> {
        if self == Self::EMPTY { None } else { Some(self.turn_from_end(0)) }
    }

    /// From first to last.
    #[inline(always)]
    pub fn turns(self) -> impl DoubleEndedIterator<Item = FaceTurn> {
        (0..self.len()).rev().map(move |from_end| self.turn_from_end(from_end))
    }

    #[inline(always)]
    fn turn_from_end(self, from_end: usize) -> FaceTurn {
        (self.0 >> (Self::BITS_PER_TURN * from_end)) as FaceTurn & Self::TURN_MASK
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_order_rules_allow_the_same_243_pairs() {
        let mut pairs = 0;
        for first in turns_in(ALL_TURNS) {
            for second in turns_in(ALL_TURNS) {
                let is_canonical = contains(may_follow(first), second);
                assert_eq!(contains(may_precede(second), first), is_canonical);
                pairs += usize::from(is_canonical);
            }
        }
        assert_eq!(pairs, 243);
    }

    #[test]
    fn a_path_holds_25_turns() {
        let turns: Vec<FaceTurn> = (0..25).map(|index| index * 7 % 18).collect();
        let path = turns.iter().fold(TurnPath::EMPTY, |path, turn| path.then(*turn));
        assert_eq!(path.turns().collect::<Vec<_>>(), turns);
        assert_eq!(path.last(), turns.last().copied());
    }
}
