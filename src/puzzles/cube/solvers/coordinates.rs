//! Coordinates: small numbers that each describe one aspect of a cube, and are 0 when it is solved.

use super::cubies::{Cubies, FIRST_CORNER};
use super::lanes::Lanes;
use crate::search::vector::Portable;

/// The value after a turn must depend on the value before it alone, and likewise under each
/// symmetry that the coordinate is used with.
#[derive(Clone, Copy)]
pub(super) struct Coordinate {
    /// Above every value.
    pub size: usize,
    pub read: fn(&Cubies) -> usize,
}

pub(super) const NOTHING: Coordinate = Coordinate { size: 1, read: |_| 0 };
pub(super) const TWIST: Coordinate = Coordinate { size: 2187, read: |cube| twist(Portable, cube) };
/// Only symmetries that keep every axis apply to it.
pub(super) const FLIP: Coordinate = Coordinate { size: 2048, read: |cube| flips(Portable, cube) & 0x7ff };
/// Which places hold the four edges of the middle layer.
pub(super) const SLICE: Coordinate =
    Coordinate { size: 495, read: |cube| slice(slice_places(Portable, cube)) };
pub(super) const FLIP_AND_SLICE: Coordinate = Coordinate {
    size: SLICE.size * FLIP.size,
    read: |cube| (SLICE.read)(cube) * FLIP.size + (FLIP.read)(cube),
};
pub(super) const TWIST_AND_SPLIT: Coordinate =
    Coordinate { size: TWIST.size * SPLITS, read: |cube| twist_and_split(Portable, cube) };
pub(super) const CORNER_ORDER: Coordinate =
    Coordinate { size: 40320, read: |cube| order::<8>(cube, FIRST_CORNER) };
/// Of the U and D edges, while none is in the middle layer.
pub(super) const EDGE_ORDER: Coordinate = Coordinate { size: 40320, read: |cube| order::<8>(cube, 0) };
/// Of the middle layer's edges, while all are in it.
pub(super) const SLICE_ORDER: Coordinate = Coordinate { size: 24, read: |cube| order::<4>(cube, 8) };
pub(super) const SPLIT_AND_PARITY: Coordinate =
    Coordinate { size: SPLITS * 2, read: |cube| corner_split(Portable, cube) * 2 + corner_parity(cube) };

/// The ways to choose four of eight places.
pub(super) const SPLITS: usize = 70;

/// For each set of four of 12 places, how many such sets are smaller as numbers.
static RANK_OF_FOUR: [u16; 4096] = {
    let (mut ranks, mut set, mut rank) = ([0; 4096], 0usize, 0);
    while set < ranks.len() {
        ranks[set] = rank;
        rank += (set.count_ones() == 4) as u16;
        set += 1;
    }
    ranks
};

/// Seven bits read as digits in base 3.
static TERNARY: [u16; 128] = {
    let (mut values, mut bits) = ([0; 128], 1);
    while bits < values.len() {
        values[bits] = values[bits / 2] * 3 + bits as u16 % 2;
        bits += 1;
    }
    values
};

#[inline(always)]
fn twist(lanes: impl Lanes, cube: &Cubies) -> usize {
    let (ones, twos) = (lanes.plane(cube, 4) >> FIRST_CORNER, lanes.plane(cube, 5) >> FIRST_CORNER);
    usize::from(TERNARY[ones as usize & 127] + 2 * TERNARY[twos as usize & 127])
}

/// A bit for each place whose edge is flipped.
#[inline(always)]
pub(super) fn flips(lanes: impl Lanes, cube: &Cubies) -> usize {
    lanes.plane(cube, 4) as usize & 0xfff
}

/// A bit for each place that holds an edge of the middle layer.
#[inline(always)]
pub(super) fn slice_places(lanes: impl Lanes, cube: &Cubies) -> usize {
    lanes.plane(cube, 3) as usize & 0xfff
}

#[inline(always)]
pub(super) fn slice(places: usize) -> usize {
    SLICE.size - 1 - usize::from(RANK_OF_FOUR[places & 0xfff])
}

/// Numbers a set of four of eight places.
#[inline(always)]
pub(super) fn split(places: u32) -> usize {
    usize::from(RANK_OF_FOUR[places as usize & 0xff])
}

/// Which places hold the four U corners.
#[inline(always)]
fn corner_split(lanes: impl Lanes, cube: &Cubies) -> usize {
    split(!lanes.plane(cube, 2) >> FIRST_CORNER)
}

#[inline(always)]
pub(super) fn twist_and_split(lanes: impl Lanes, cube: &Cubies) -> usize {
    corner_split(lanes, cube) * TWIST.size + twist(lanes, cube)
}

/// For each of `COUNT` places from `first`, how many later ones hold a lower piece.
#[inline(always)]
fn inversions<const COUNT: usize>(cube: &Cubies, first: usize) -> [usize; COUNT] {
    // One hexadecimal digit for each piece: how many lower pieces are still to come.
    let mut lower: u32 = 0x7654_3210;
    std::array::from_fn(|place| {
        let shift = (cube.0[first + place] & 7) * 4;
        let count = lower >> shift & 15;
        lower -= 0x1111_1110 << shift;
        count as usize
    })
}

#[inline(always)]
fn order<const COUNT: usize>(cube: &Cubies, first: usize) -> usize {
    let digits = inversions::<COUNT>(cube, first);
    (0..COUNT).fold(0, |rank, place| rank * (COUNT - place) + digits[place])
}

fn corner_parity(cube: &Cubies) -> usize {
    inversions::<8>(cube, FIRST_CORNER).iter().sum::<usize>() % 2
}
