//! The 18 face turns as numbers, sets of them, and short sequences packed into one word.

use crate::search::set_bits::set_bits;

/// `3 * face + quarters - 1`, with the faces in the order U R F D L B.
pub(super) type Turn = u8;

/// One bit for each turn.
pub(super) type TurnSet = u32;

pub(super) const TURN_COUNT: usize = 18;
pub(super) const ALL: TurnSet = 0o777_777;
pub(super) const HALF_TURNS: TurnSet = 0o222_222;
pub(super) const CLOCKWISE: TurnSet = 0o111_111;
/// The turns of U and D, of R and L, and of F and B.
pub(super) const AXES: [TurnSet; 3] = [0o007_007, 0o070_070, 0o700_700];
/// The turns that keep twists, flips and the middle layer's edges solved: `U D R2 L2 F2 B2`.
pub(super) const DOMINO: TurnSet = AXES[0] | HALF_TURNS;

pub(super) const fn face(turn: Turn) -> usize {
    turn as usize / 3
}

pub(super) const fn axis(turn: Turn) -> usize {
    face(turn) % 3
}

pub(super) const fn inverse(turn: Turn) -> Turn {
    turn + 2 - turn % 3 * 2
}

pub(super) const fn half_turn(turn: Turn) -> Turn {
    turn - turn % 3 + 1
}

pub(super) const fn same_face(turn: Turn) -> TurnSet {
    7 << (3 * face(turn))
}

/// What may follow `turn`: no face turns twice running, and U, R and F precede their opposites.
pub(super) const fn followers(turn: Turn) -> TurnSet {
    let face = same_face(turn);
    ALL & !(face | face >> 9)
}

/// What may precede `turn`, by the rule of [`followers`].
pub(super) const fn forerunners(turn: Turn) -> TurnSet {
    let face = same_face(turn);
    ALL & !(face | face << 9)
}

#[inline(always)]
pub(super) fn each(set: TurnSet) -> impl Iterator<Item = Turn> {
    set_bits(set).map(|turn| turn as Turn)
}

/// Up to 25 turns: five bits each, under a leading 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Path(u128);

impl Path {
    pub const EMPTY: Self = Self(1);

    #[inline(always)]
    pub fn then(self, turn: Turn) -> Self {
        Self(self.0 << 5 | u128::from(turn))
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.ilog2() as usize / 5
    }

    #[inline(always)]
    pub fn last(self) -> Option<Turn> {
        (self != Self::EMPTY).then_some(self.0 as Turn & 31)
    }

    /// The first turn first.
    #[inline(always)]
    pub fn turns(self) -> impl DoubleEndedIterator<Item = Turn> {
        (0..self.len()).rev().map(move |from_end| (self.0 >> (5 * from_end)) as Turn & 31)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_order_rules_allow_the_same_243_pairs() {
        let pairs = each(ALL).flat_map(|first| each(followers(first)).map(move |second| (first, second)));
        assert_eq!(pairs.filter(|(first, second)| forerunners(*second) >> first & 1 == 1).count(), 243);
        assert_eq!(each(ALL).map(|turn| forerunners(turn).count_ones()).sum::<u32>(), 243);
    }

    #[test]
    fn a_path_holds_25_turns() {
        let turns: Vec<Turn> = (0..25).map(|index| index * 7 % 18).collect();
        let path = turns.iter().fold(Path::EMPTY, |path, turn| path.then(*turn));
        assert_eq!((path.turns().collect::<Vec<_>>(), path.last()), (turns.clone(), turns.last().copied()));
    }
}
