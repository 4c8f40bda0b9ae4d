//! The optimal solver's table: a lower bound in two bits for each class of corner twists and
//! layers, each placing of the middle edges, and the flips of some of the edges.

use std::sync::Arc;

use super::build;
use crate::puzzles::cube::solvers::coordinates::{self, SLICE, TWIST_AND_SPLIT};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::grid::{CoordinatePair, Grid, Values};
use crate::puzzles::cube::solvers::lanes::Lanes;
use crate::puzzles::cube::solvers::symmetry::UPRIGHT;
use crate::puzzles::cube::solvers::table_key;
use crate::puzzles::cube::solvers::turns::ALL;
use crate::search::prefetch::prefetch_at;
use crate::search::vector::Portable;
use crate::solver::{Halt, Probe, Table, TableCache};

pub(super) const CORNER_CLASSES: usize = 9930;
/// For the corner classes and their moves.
const OVERHEAD_BYTES: usize = 1_500_000;

/// The code of a distance of `base` or less. The codes below it count up from there, and 0 also
/// stands for every greater distance.
pub(super) const NEAR: u8 = 3;

/// A table's size follows from whose flips it knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Size {
    pub name: &'static str,
    /// The places whose flips count while an edge of the middle layer is in them, and while another is.
    counted: [usize; 2],
    pub flip_bits: usize,
    /// Chosen so that nearly all distances are one of the three above it.
    pub base: u8,
}

impl Size {
    pub const MEDIUM: Self = Self { name: "medium", counted: [0, 0xfff], flip_bits: 8, base: 8 };
    pub const ALL: [Self; 4] = [
        Self { name: "tiny", counted: [0, 0], flip_bits: 0, base: 6 },
        Self { name: "small", counted: [0xfff, 0], flip_bits: 4, base: 7 },
        Self::MEDIUM,
        Self { name: "large", counted: [0x7ff, 0x7ff], flip_bits: 11, base: 9 },
    ];

    /// Rows are whole words long.
    pub fn row_bytes(&self) -> usize {
        (SLICE.size << self.flip_bits).div_ceil(32) * 8
    }

    /// The middle edges' places in the high bits, and the flips that count in the low ones.
    #[inline(always)]
    fn column(&self, lanes: impl Lanes, cube: &Cubies) -> usize {
        let (middle, flips) = (coordinates::slice_places(lanes, cube), coordinates::flips(lanes, cube));
        let counted = middle & self.counted[0] | !middle & self.counted[1];
        coordinates::slice(middle) << self.flip_bits | pack(flips, counted)
    }

    pub fn columns(&self, probe: &mut Probe) -> Result<Values<u32>, Halt> {
        Values::new(SLICE.size << self.flip_bits, |cube| self.column(Portable, cube), UPRIGHT, ALL, probe)
    }
}

/// Those of 12 `bits` that `chosen` marks, side by side. The instruction for this is very slow on
/// some processors that have it.
#[inline(always)]
fn pack(bits: usize, chosen: usize) -> usize {
    static PACKED: [[u8; 64]; 64] = {
        let (mut packed, mut index) = ([[0; 64]; 64], 64);
        while index < 64 * 64 {
            let (chosen, bits) = (index / 64, index % 64);
            packed[chosen][bits] = packed[chosen / 2][bits / 2] << (chosen % 2) | (chosen & bits & 1) as u8;
            index += 1;
        }
        packed
    };
    let (low, high) = (PACKED[chosen & 63][bits & 63], PACKED[chosen >> 6 & 63][bits >> 6 & 63]);
    usize::from(low) | usize::from(high) << (chosen & 63).count_ones()
}

/// The two-bit codes, then one byte for each cell of `coarse`: its exact distance plus one.
pub(crate) struct Distances {
    size: Size,
    row_bytes: usize,
    /// The same coordinates without any flips, which tell apart the distances that are [`NEAR`].
    coarse: Grid,
    table: Table,
}

impl Distances {
    pub(super) fn open(size: Size, cache: &TableCache, probe: &mut Probe) -> Result<Arc<Self>, Halt> {
        let (name, row_bytes) = (format!("optimal-{}", size.name), size.row_bytes());
        let bytes = CORNER_CLASSES.saturating_mul(row_bytes + SLICE.size);
        cache.shared(&format!("the table {name}"), bytes as u64 + OVERHEAD_BYTES as u64, probe, |probe| {
            let pattern = CoordinatePair { rows: TWIST_AND_SPLIT, columns: SLICE, symmetries: UPRIGHT };
            let coarse = Grid::new(pattern, ALL, probe)?;
            let table = cache.stored(&table_key(&name), bytes, probe, |bytes, probe| {
                let label = format!("Building table {name}");
                let (codes, cells) = bytes.split_at_mut(CORNER_CLASSES * row_bytes);
                coarse.measure::<1>(cells.as_chunks_mut().0, u8::MAX - 1, |_| probe.progress(&label, 0.0))?;
                build::fill(size, &coarse, codes, &label, probe)
            })?;
            Ok(Self { size, row_bytes, coarse, table })
        })
    }

    /// The greatest length that is searched in about a millisecond.
    pub(super) fn instant_length(&self) -> u8 {
        self.size.base + 5
    }

    /// The first step of a look-up. The steps are apart so that each can ask for the next one's memory.
    #[inline(always)]
    pub(super) fn corners(&self, lanes: impl Lanes, cube: &Cubies) -> usize {
        let corners = coordinates::twist_and_split(lanes, cube);
        prefetch_at(&self.coarse.rows.members, corners);
        corners
    }

    /// The second step: the number of the cube's entry.
    #[inline(always)]
    pub(super) fn entry(&self, lanes: impl Lanes, cube: &Cubies, corners: usize) -> u64 {
        let member = self.coarse.rows.members[corners];
        let seen = self.coarse.symmetries.upright[member.symmetry()].quick_view(lanes, cube);
        (member.class() * self.row_bytes) as u64 * 4 + self.size.column(lanes, &seen) as u64
    }

    /// The third step. Most entries miss the address cache too, and the processor resolves such
    /// misses side by side only if they come back to back.
    #[inline(always)]
    pub(super) fn prefetch(&self, entries: &[u64]) {
        for entry in entries {
            prefetch_at(&self.table, (entry / 4) as usize);
        }
    }

    /// The last step: a lower bound, as good as any that could be compared with `left`.
    #[inline(always)]
    pub(super) fn bound(&self, entry: u64, left: u8) -> u8 {
        let code = self.table[(entry / 4) as usize] >> (entry % 4 * 2) & 3;
        if left <= self.size.base && code == NEAR {
            return self.coarse_distance(entry);
        }
        u8::from(code != NEAR) * (self.size.base + NEAR - code)
    }

    #[cold]
    fn coarse_distance(&self, entry: u64) -> u8 {
        let row_entries = self.row_bytes as u64 * 4;
        let (class, column) = ((entry / row_entries) as usize, (entry % row_entries) as usize);
        let cell = class * SLICE.size + (column >> self.size.flip_bits);
        self.table[CORNER_CLASSES * self.row_bytes + cell] - 1
    }
}
