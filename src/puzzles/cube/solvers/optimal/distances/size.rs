//! The shape of the distance table, at each of its three sizes.
//!
//! A row is a symmetry class of the corners' twists and layers. A column is the places of the slice
//! edges, with the flips of some of the edges. Each flip that the table knows doubles its size.
//!
//! An entry is a *code* of two bits. Nearly all distances are one of three values, so that is enough:
//!
//! | Code | Distance |
//! |---|---|
//! | 3, which is [`NEAR`] | `base` or less |
//! | 2 | `base + 1` |
//! | 1 | `base + 2` |
//! | 0, which is [`FAR`] | `base + 3` or more |

use crate::puzzles::cube::solvers::coordinates::{self, EDGE_PLACES, SLICE};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::search::vector::InstructionSet;

/// The symmetry classes of the corners' twists and layers.
pub(super) const ROW_COUNT: usize = 9930;

pub(super) const NEAR: u8 = 3;
/// It is 0 so that a fresh table is all unreached.
pub(super) const FAR: u8 = 0;
pub(super) const CODE_BITS: usize = 2;
pub(super) const CODE_MASK: u8 = 0b11;
pub(super) const CODES_PER_BYTE: usize = 4;
pub(super) const CODES_PER_WORD: usize = 32;

/// All places but the last, whose flip the others decide.
const FIRST_ELEVEN_PLACES: usize = EDGE_PLACES >> 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DistanceCodeSize {
    pub name: &'static str,
    /// The places where the table knows the flip of a slice edge.
    slice_edge_flips: usize,
    /// The places where it knows the flip of any other edge.
    other_edge_flips: usize,
    /// How many flips that makes.
    pub flip_bits: usize,
    /// Chosen so that nearly all distances are one of the three above it.
    pub base: u8,
}

impl DistanceCodeSize {
    /// It knows no flips.
    pub const TINY: Self =
        Self { name: "tiny", slice_edge_flips: 0, other_edge_flips: 0, flip_bits: 0, base: 6 };

    /// It knows the flips of the four slice edges.
    pub const SMALL: Self =
        Self { name: "small", slice_edge_flips: EDGE_PLACES, other_edge_flips: 0, flip_bits: 4, base: 7 };

    /// It knows all flips.
    pub const LARGE: Self = Self {
        name: "large",
        slice_edge_flips: FIRST_ELEVEN_PLACES,
        other_edge_flips: FIRST_ELEVEN_PLACES,
        flip_bits: 11,
        base: 9,
    };

    /// The same coordinates, with codes for other distances. A lower base is much quicker to build.
    #[cfg(test)]
    pub fn with_base(self, name: &'static str, base: u8) -> Self {
        Self { name, base, ..self }
    }

    pub fn column_count(&self) -> usize {
        SLICE.size << self.flip_bits
    }

    /// A row is a whole number of 64-bit words.
    pub fn row_bytes(&self) -> usize {
        self.column_count().div_ceil(CODES_PER_WORD) * size_of::<u64>()
    }

    /// The [`SLICE`] coordinate in the high bits, and the known flips in the low ones.
    #[inline(always)]
    pub fn column(&self, cube: &Cubies, instructions: impl InstructionSet) -> usize {
        let slice_edges = coordinates::slice_edge_places(cube, instructions);
        let flipped = coordinates::flipped_places(cube, instructions);
        let known = slice_edges & self.slice_edge_flips | !slice_edges & self.other_edge_flips;
        coordinates::slice(slice_edges) << self.flip_bits | pack(flipped, known)
    }
}

/// Those of the 12 `bits` that `chosen` marks, side by side. This is the instruction PEXT, which is
/// very slow on some of the processors that have it, so two look-ups of six bits stand in for it.
#[inline(always)]
pub(super) fn pack(bits: usize, chosen: usize) -> usize {
    const HALF_BITS: usize = 6;
    const HALF_MASK: usize = (1 << HALF_BITS) - 1;

    /// By `chosen` and `bits`. Each entry is that of the bits above the lowest, with the lowest
    /// appended if it is chosen.
    static PACKED: [[u8; 64]; 64] = {
        let mut packed = [[0; 64]; 64];
        let mut chosen = 1;
        while chosen < 64 {
            let mut bits = 0;
            while bits < 64 {
                let higher = packed[chosen / 2][bits / 2];
                packed[chosen][bits] = if chosen % 2 == 1 { higher << 1 | (bits % 2) as u8 } else { higher };
                bits += 1;
            }
            chosen += 1;
        }
        packed
    };

    let low = PACKED[chosen & HALF_MASK][bits & HALF_MASK];
    let high = PACKED[chosen >> HALF_BITS & HALF_MASK][bits >> HALF_BITS & HALF_MASK];
    usize::from(low) | usize::from(high) << (chosen & HALF_MASK).count_ones()
}
