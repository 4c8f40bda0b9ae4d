//! One loop in the window index, packed so that a few instructions compare it with an insertion point.

use bytemuck::{Pod, Zeroable};

use super::{TurnWindow, WINDOW_TURNS};
use crate::puzzles::pentultimate::solvers::short::group::GROUP;
use crate::puzzles::pentultimate::solvers::short::loops::MAX_LOOP_TURNS;
use crate::puzzles::pentultimate::solvers::short::triangles::{TRIANGLE_COUNT, TriangleEffect, TriangleSet};
use crate::puzzles::pentultimate::turn_code::{TurnCode, axis};
use crate::search::set_bits::set_bits;

/// A turn's three upper bits are its axis.
const TURN_BITS: usize = 5;
const AXIS_BITS: usize = 3;
const LATER_TURNS: usize = MAX_LOOP_TURNS - WINDOW_TURNS;
/// Stands for each turn after the last. It is about no axis.
const NO_TURN: TurnCode = (1 << TURN_BITS) - 1;

const AXIS_MASK: u64 = (1 << AXIS_BITS) - 1;
const LENGTH_MASK: u64 = 0b1_1111;
/// A word of planes has four bits to spare.
const COUNT_SHIFT: usize = 3 * TRIANGLE_COUNT;

/// By how many leading bits two packed sequences share, the turns that vanish where one undoes the other.
const TURNS_SAVED: [u8; 65] = {
    let mut saved = [0; 65];
    let mut bits = 0;
    while bits < saved.len() {
        saved[bits] = (2 * (bits / TURN_BITS) + (bits % TURN_BITS >= AXIS_BITS) as usize) as u8;
        bits += 1;
    }
    saved
};

/// An effect as six planes of 20 bits, three to a word. Plane `n` holds bit `n` of each triangle's change of corner.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Planes([u64; 2]);

impl Planes {
    #[inline(always)]
    fn of(effect: &TriangleEffect, disturbed: TriangleSet) -> Self {
        const SPREAD: [u64; 8] = {
            let mut spread = [0; 8];
            let mut bits = 0;
            while bits < 8 {
                spread[bits as usize] =
                    (bits & 1) | (bits >> 1 & 1) << TRIANGLE_COUNT | (bits >> 2) << (2 * TRIANGLE_COUNT);
                bits += 1;
            }
            spread
        };

        let mut planes = [0; 2];
        for piece in set_bits(disturbed) {
            let change = usize::from(effect.0[piece] ^ TriangleEffect::SOLVED.0[piece]);
            planes[0] |= SPREAD[change % 8] << piece;
            planes[1] |= SPREAD[change / 8 % 8] << piece;
        }
        Self(planes)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WindowRecord {
    /// The first word's spare bits hold how many triangles the loop disturbs, up to 15.
    effect: Planes,
    /// From the top: the turns after the window. From the bottom: the axis of the loop's last turn, and its length.
    turns: u64,
}

impl WindowRecord {
    pub(super) fn new(
        effect: &TriangleEffect,
        disturbed: TriangleSet,
        turns: &[TurnCode],
        last_axis: u8,
    ) -> Self {
        let mut effect = Planes::of(effect, disturbed);
        effect.0[0] |= u64::from(disturbed.count_ones().min(15)) << COUNT_SHIFT;
        let later_turns = pack(turns[WINDOW_TURNS..].iter().copied(), LATER_TURNS);
        Self { effect, turns: later_turns | (turns.len() as u64) << AXIS_BITS | u64::from(last_axis) }
    }

    #[inline(always)]
    pub fn disturbed_count(&self) -> usize {
        (self.effect.0[0] >> COUNT_SHIFT) as usize
    }

    #[inline(always)]
    pub(super) fn length(&self) -> usize {
        (self.turns >> AXIS_BITS & LENGTH_MASK) as usize
    }

    pub(super) fn later_turns(&self) -> impl Iterator<Item = TurnCode> {
        (1..=self.length() - WINDOW_TURNS)
            .map(|number| (self.turns >> (64 - TURN_BITS * number)) as TurnCode & NO_TURN)
    }

    /// At how many triangles its effect differs from the residue.
    #[inline(always)]
    pub fn mismatches(&self, query: &WindowQuery) -> u8 {
        let differences = (self.effect.0[0] ^ query.residue.0[0]) | (self.effect.0[1] ^ query.residue.0[1]);
        let overlaid = differences | differences >> TRIANGLE_COUNT | differences >> (2 * TRIANGLE_COUNT);
        (overlaid & ((1 << TRIANGLE_COUNT) - 1)).count_ones() as u8
    }

    /// The turns that its insertion adds, or 0 if it adds none. More may cancel than this sees.
    #[inline(always)]
    pub fn cost(&self, query: &WindowQuery) -> usize {
        let saved_after = TURNS_SAVED[(self.turns ^ query.later_turns).leading_zeros() as usize];
        let merges_before = self.turns & AXIS_MASK == query.axis_before;
        self.length().saturating_sub(2 * WINDOW_TURNS + usize::from(saved_after) + usize::from(merges_before))
    }
}

/// An insertion point, seen through its window's symmetry and packed as a record is.
pub(crate) struct WindowQuery {
    residue: Planes,
    later_turns: u64,
    axis_before: u64,
}

impl WindowQuery {
    /// `window` is that of `turns[point..]`, and `residue` is seen through its symmetry.
    #[inline(always)]
    pub fn new(
        turns: &[TurnCode],
        point: usize,
        window: &TurnWindow,
        residue: &TriangleEffect,
        disturbed: TriangleSet,
    ) -> Self {
        // With this many, even the longest loop adds no turn.
        const TURNS_THAT_MATTER: usize = MAX_LOOP_TURNS / 2 - WINDOW_TURNS;

        let mut image = GROUP.image(window.to_canonical, turns[point..].iter().copied());
        image.nth(WINDOW_TURNS - 1);
        let turn_before =
            turns[..point].last().map_or(NO_TURN, |turn| GROUP.image_of_turn(window.to_canonical, *turn));
        Self {
            residue: Planes::of(residue, disturbed),
            later_turns: pack(image, TURNS_THAT_MATTER),
            axis_before: axis(turn_before).into(),
        }
    }
}

/// The first `count` of `turns`, from the top of a word down.
#[inline(always)]
fn pack(mut turns: impl Iterator<Item = TurnCode>, count: usize) -> u64 {
    let mut packed = 0;
    for number in 1..=count {
        packed |= u64::from(turns.next().unwrap_or(NO_TURN)) << (64 - TURN_BITS * number);
    }
    packed
}
