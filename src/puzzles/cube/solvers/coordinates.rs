//! Coordinates: small numbers that each describe one aspect of a cube, and are 0 when it is solved.
//!
//! The *slice* is the layer between U and D, and the *slice edges* are the four that belong there.

use std::hint::select_unpredictable;

use super::cubies::{Cubies, EDGE_COUNT, FIRST_CORNER, FIRST_SLICE_EDGE, TWIST_BIT};
use crate::search::vector::{InstructionSet, Portable};

/// The value after a turn must depend on the value before it alone, and likewise under each
/// symmetry that the coordinate is used with. That is what lets a table stand in for the cube.
#[derive(Clone, Copy)]
pub(super) struct Coordinate {
    /// Every value is less than this.
    pub size: usize,
    pub read: fn(&Cubies) -> usize,
}

/// The ways to choose four of eight places.
pub(super) const FOUR_OF_EIGHT: usize = 70;
/// The ways to choose four of twelve places.
const FOUR_OF_TWELVE: usize = 495;
/// The orders of four pieces, and of eight.
const PERMUTATIONS_OF_FOUR: usize = 24;
const PERMUTATIONS_OF_EIGHT: usize = 40_320;

/// A bit for each edge place.
pub(super) const EDGE_PLACES: usize = (1 << EDGE_COUNT) - 1;

/// Those of them that are in the slice.
const SLICE_PLACES: usize = EDGE_PLACES >> FIRST_SLICE_EDGE << FIRST_SLICE_EDGE;

/// Always 0, for a table that needs only one coordinate.
pub(super) const CONSTANT: Coordinate = Coordinate { size: 1, read: |_| 0 };

/// The twists of the corners in seven places. They decide the eighth.
pub(super) const TWIST: Coordinate =
    Coordinate { size: 3_usize.pow(7), read: |cube| twist(cube, false, Portable) };

/// The flips of the edges in eleven places. They decide the twelfth. Quarter turns of F and B change
/// it. Only the symmetries that keep all three axes apply to it: the others make it [`RL_FLIP`].
pub(super) const FLIP: Coordinate =
    Coordinate { size: 1 << 11, read: |cube| flipped_places(cube, Portable) & EDGE_PLACES >> 1 };

/// [`FLIP`] as it is with the cube held so that quarter turns of R and L flip edges instead. The two
/// differ for a slice edge outside the slice, and for any other edge inside it.
pub(super) const RL_FLIP: Coordinate = Coordinate {
    size: FLIP.size,
    read: |cube| {
        let in_wrong_layer = slice_edge_places(cube, Portable) ^ SLICE_PLACES;
        (flipped_places(cube, Portable) ^ in_wrong_layer) & EDGE_PLACES >> 1
    },
};

/// Which places hold the slice edges, in any order.
pub(super) const SLICE: Coordinate =
    Coordinate { size: FOUR_OF_TWELVE, read: |cube| slice(slice_edge_places(cube, Portable)) };

/// [`SLICE`] and [`FLIP`] together, to which all 16 symmetries apply.
pub(super) const FLIP_SLICE: Coordinate =
    Coordinate { size: SLICE.size * FLIP.size, read: |cube| flip_slice(cube, Portable) };

/// Which places hold the four U corners, in any order, and [`TWIST`].
pub(super) const CORNER_LAYERS_AND_TWIST: Coordinate =
    Coordinate { size: FOUR_OF_EIGHT * TWIST.size, read: |cube| corner_layers_and_twist(cube, Portable) };

/// Which places hold the four U corners, and whether the corners' permutation is odd.
pub(super) const CORNER_LAYERS_AND_PARITY: Coordinate = Coordinate {
    size: FOUR_OF_EIGHT * 2,
    read: |cube| corner_layers(cube, Portable) * 2 + parity(cube, FIRST_CORNER),
};

pub(super) const CORNER_PERMUTATION: Coordinate =
    Coordinate { size: PERMUTATIONS_OF_EIGHT, read: |cube| permutation::<8>(cube, FIRST_CORNER) };

/// The permutation of the eight U and D edges. It is defined only while none is in the slice.
pub(super) const UD_EDGE_PERMUTATION: Coordinate =
    Coordinate { size: PERMUTATIONS_OF_EIGHT, read: |cube| permutation::<8>(cube, 0) };

/// Which places hold the four U edges, and whether the permutation of the U and D edges is odd.
/// It is defined only while none of them is in the slice.
pub(super) const EDGE_LAYERS_AND_PARITY: Coordinate =
    Coordinate { size: FOUR_OF_EIGHT * 2, read: |cube| edge_layers(cube) * 2 + parity(cube, 0) };

/// The permutation of the slice edges. It is defined only while all are in the slice.
pub(super) const SLICE_PERMUTATION: Coordinate =
    Coordinate { size: PERMUTATIONS_OF_FOUR, read: |cube| permutation::<4>(cube, FIRST_SLICE_EDGE) };

/// For each set of four of 12 places, how many such sets are smaller as numbers.
static RANK_OF_FOUR: [u16; 1 << EDGE_COUNT] = {
    let mut ranks = [0; 1 << EDGE_COUNT];
    let mut rank = 0;
    let mut set: usize = 0;
    while set < ranks.len() {
        ranks[set] = rank;
        if set.count_ones() == 4 {
            rank += 1;
        }
        set += 1;
    }
    ranks
};

/// Seven bits, read as digits in base 3.
static AS_TERNARY: [u16; 1 << 7] = {
    let mut values = [0; 1 << 7];
    let mut bits = 1;
    while bits < values.len() {
        values[bits] = values[bits / 2] * 3 + bits as u16 % 2;
        bits += 1;
    }
    values
};

/// A bit for each place whose edge is flipped.
#[inline(always)]
pub(super) fn flipped_places(cube: &Cubies, instructions: impl InstructionSet) -> usize {
    cube.bit_plane(TWIST_BIT, instructions) as usize & EDGE_PLACES
}

/// A bit for each place that holds a slice edge.
#[inline(always)]
pub(super) fn slice_edge_places(cube: &Cubies, instructions: impl InstructionSet) -> usize {
    // The slice edges are numbers 8 to 11, the only ones with this bit.
    const SLICE_EDGE_BIT: u32 = 3;
    cube.bit_plane(SLICE_EDGE_BIT, instructions) as usize & EDGE_PLACES
}

/// The [`SLICE`] coordinate of these [`slice_edge_places`]. It counts down, so that solved is 0.
#[inline(always)]
pub(super) fn slice(places: usize) -> usize {
    FOUR_OF_TWELVE - 1 - usize::from(RANK_OF_FOUR[places & EDGE_PLACES])
}

/// Numbers a set of four among the lowest eight bits of `places`.
#[inline(always)]
pub(super) fn rank_four_of_eight(places: u32) -> usize {
    usize::from(RANK_OF_FOUR[places as usize & 0xff])
}

#[inline(always)]
pub(super) fn flip_slice(cube: &Cubies, instructions: impl InstructionSet) -> usize {
    slice(slice_edge_places(cube, instructions)) * FLIP.size + flipped_places(cube, instructions) % FLIP.size
}

#[inline(always)]
pub(super) fn corner_layers_and_twist(cube: &Cubies, instructions: impl InstructionSet) -> usize {
    corner_layers(cube, instructions) * TWIST.size + twist(cube, false, instructions)
}

/// The [`TWIST`] coordinate. If `is_reversed`, each corner counts as twisted the other way.
#[inline(always)]
pub(super) fn twist(cube: &Cubies, is_reversed: bool, instructions: impl InstructionSet) -> usize {
    let twisted_once = (cube.bit_plane(TWIST_BIT, instructions) >> FIRST_CORNER) as usize;
    let twisted_twice = (cube.bit_plane(TWIST_BIT + 1, instructions) >> FIRST_CORNER) as usize;

    // The remainders drop the eighth corner.
    let ones = AS_TERNARY[twisted_once % AS_TERNARY.len()];
    let twos = AS_TERNARY[twisted_twice % AS_TERNARY.len()];
    usize::from(ones + twos + select_unpredictable(is_reversed, ones, twos))
}

#[inline(always)]
pub(super) fn corner_layers(cube: &Cubies, instructions: impl InstructionSet) -> usize {
    // The D corners are numbers 4 to 7, the only ones with this bit.
    const D_CORNER_BIT: u32 = 2;
    let u_corner_places = !cube.bit_plane(D_CORNER_BIT, instructions) >> FIRST_CORNER;
    rank_four_of_eight(u_corner_places)
}

fn edge_layers(cube: &Cubies) -> usize {
    // The D edges are numbers 4 to 7, the only ones with this bit.
    const D_EDGE_BIT: u32 = 2;
    rank_four_of_eight(!cube.bit_plane(D_EDGE_BIT, Portable))
}

/// The Lehmer code of the `COUNT` places from `first`: for each, how many later ones hold a lower piece.
#[inline(always)]
fn lehmer_code<const COUNT: usize>(cube: &Cubies, first: usize) -> [usize; COUNT] {
    // One hexadecimal digit for each piece: how many lower pieces are still to come.
    let mut lower_to_come: u32 = 0x7654_3210;
    let mut code = [0; COUNT];
    for (place, digit) in code.iter_mut().enumerate() {
        let piece = cube.0[first + place] & 7;
        *digit = (lower_to_come >> (4 * piece) & 0xf) as usize;
        // Every higher piece has one fewer to come.
        lower_to_come -= 0x1111_1110 << (4 * piece);
    }
    code
}

/// The rank, in dictionary order, of the permutation in the `COUNT` places from `first`.
#[inline(always)]
fn permutation<const COUNT: usize>(cube: &Cubies, first: usize) -> usize {
    let mut rank = 0;
    for (place, digit) in lehmer_code::<COUNT>(cube, first).into_iter().enumerate() {
        rank = rank * (COUNT - place) + digit;
    }
    rank
}

/// 1 if the permutation in the eight places from `first` is odd.
fn parity(cube: &Cubies, first: usize) -> usize {
    let inversions: usize = lehmer_code::<8>(cube, first).iter().sum();
    inversions % 2
}
