//! The optimal solver's table: a lower bound in two bits for each class of corner twists and
//! layers, each placing of the middle edges, and the flips of some of the edges.

use std::sync::Arc;

use crate::puzzles::cube::solvers::coordinates::{self, Coordinate, SLICE, TWIST_AND_SPLIT};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::grid::{Grid, Member, Pattern, Values};
use crate::puzzles::cube::solvers::lanes::{Lanes, Portable, prefetch};
use crate::puzzles::cube::solvers::symmetry::UPRIGHT;
use crate::puzzles::cube::solvers::table_key;
use crate::puzzles::cube::solvers::turns::{ALL, each};
use crate::solver::{Halt, Probe, Table, TableCache};

const CORNER_CLASSES: usize = 9930;
/// For the corner classes and their moves.
const OVERHEAD_BYTES: usize = 1_500_000;

/// The code of a distance of `base` or less. The codes below it count up from there, and 0 also
/// stands for every greater distance.
const NEAR: u8 = 3;

/// Whose flips the table knows: no edge's, the middle layer's, the other eight's, or all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Size {
    Tiny,
    Small,
    Medium,
    Large,
}

impl Size {
    pub const ALL: [Self; 4] = [Self::Tiny, Self::Small, Self::Medium, Self::Large];

    pub fn name(self) -> &'static str {
        ["tiny", "small", "medium", "large"][self as usize]
    }

    const fn flip_bits(self) -> usize {
        [0, 4, 8, 11][self as usize]
    }

    /// Chosen so that nearly all distances are one of the three above it.
    fn base(self) -> u8 {
        6 + self as u8
    }

    /// Rows are whole words long.
    fn row_bytes(self) -> usize {
        (SLICE.size << self.flip_bits()).div_ceil(32) * 8
    }

    /// The middle edges' places in the high bits, and the flips that count in the low ones.
    #[inline(always)]
    fn column(self, lanes: impl Lanes, cube: &Cubies) -> usize {
        let (middle, flips) = (coordinates::slice_places(lanes, cube), coordinates::flips(lanes, cube));
        let counted = match self {
            Self::Tiny => 0,
            Self::Small => pack(flips, middle),
            Self::Medium => pack(flips, !middle),
            Self::Large => flips & 0x7ff,
        };
        coordinates::slice(middle) << self.flip_bits() | counted
    }

    fn columns(self) -> Coordinate {
        let read: fn(&Cubies) -> usize = match self {
            Self::Tiny => |cube| Self::Tiny.column(Portable, cube),
            Self::Small => |cube| Self::Small.column(Portable, cube),
            Self::Medium => |cube| Self::Medium.column(Portable, cube),
            Self::Large => |cube| Self::Large.column(Portable, cube),
        };
        Coordinate { size: SLICE.size << self.flip_bits(), read }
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

/// A place in the table.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    class: u32,
    column: u32,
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
        let (name, row_bytes) = (format!("optimal-{}", size.name()), size.row_bytes());
        let bytes = CORNER_CLASSES.saturating_mul(row_bytes + SLICE.size);
        cache.shared(&format!("the table {name}"), bytes as u64 + OVERHEAD_BYTES as u64, probe, |probe| {
            let pattern = Pattern { rows: TWIST_AND_SPLIT, columns: SLICE, symmetries: UPRIGHT };
            let coarse = Grid::new(pattern, ALL, probe)?;
            let table = cache.stored(&table_key(&name), bytes, probe, |bytes, probe| {
                let label = format!("Building table {name}");
                let (codes, cells) = bytes.split_at_mut(CORNER_CLASSES * row_bytes);
                coarse.measure::<1>(cells.as_chunks_mut().0, u8::MAX - 1, |_| probe.progress(&label, 0.0))?;
                let columns = Values::new(size.columns(), UPRIGHT, ALL, probe)?;
                let mut builder = Builder { coarse: &coarse, columns, row_bytes, codes };
                builder.fill(size.base(), |done| probe.progress(&label, done))
            })?;
            Ok(Self { size, row_bytes, coarse, table })
        })
    }

    /// The first step of a look-up. The steps are apart so that many look-ups can wait for memory at once.
    #[inline(always)]
    pub(super) fn corners(&self, lanes: impl Lanes, cube: &Cubies) -> Member {
        self.coarse.rows.members[coordinates::twist_and_split(lanes, cube)]
    }

    /// The second step, which also asks for the entry.
    #[inline(always)]
    pub(super) fn slot(&self, lanes: impl Lanes, cube: &Cubies, corners: Member) -> Slot {
        let seen = self.coarse.symmetries.upright[corners.symmetry()].quick_view(lanes, cube);
        let column = self.size.column(lanes, &seen);
        prefetch(&self.table, corners.class() * self.row_bytes + column / 4);
        Slot { class: corners.class() as u32, column: column as u32 }
    }

    /// The last step: a lower bound, as good as any that could be compared with `left`.
    #[inline(always)]
    pub(super) fn bound(&self, slot: Slot, left: u8) -> u8 {
        let (class, column) = (slot.class as usize, slot.column as usize);
        let code = code_at(&self.table, class * self.row_bytes * 4 + column);
        if (code == NEAR) & (left <= self.size.base()) {
            let cell = class * SLICE.size + (column >> self.size.flip_bits());
            return self.table[CORNER_CLASSES * self.row_bytes + cell] - 1;
        }
        u8::from(code != NEAR) * (self.size.base() + NEAR - code)
    }
}

#[inline(always)]
fn code_at(codes: &[u8], index: usize) -> u8 {
    codes[index / 4] >> (index % 4 * 2) & 3
}

/// Gives an entry `code` if it is still 0.
#[inline(always)]
fn reach(row: &mut [u8], column: usize, code: u8) {
    row[column / 4] |= (u8::from(code_at(row, column) == 0) * code) << (column % 4 * 2);
}

/// Breadth-first search within the two bits: the frontier and the next one take the codes 1 and
/// 2 in turn, and a frontier that is done becomes [`NEAR`].
struct Builder<'a> {
    coarse: &'a Grid,
    columns: Values<u32>,
    row_bytes: usize,
    codes: &'a mut [u8],
}

impl Builder<'_> {
    fn fill(&mut self, base: u8, mut report: impl FnMut(f64) -> Result<(), Halt>) -> Result<(), Halt> {
        let code_of = |distance: u8| 1 + (base + 2 - distance) % 2;
        // The time that a level takes, as a scan plus work that grows thirteenfold.
        let cost = |distance: u8| 0.01 + 13f64.powi(i32::from(distance) - i32::from(base + 1));
        let total: f64 = (0..base + 2).map(cost).sum();
        let (mut done, mut frontier) = (0.0, Vec::new());
        reach(self.codes, 0, code_of(0));
        for distance in 0..base + 2 {
            for class in 0..CORNER_CLASSES {
                report((done + cost(distance) * class as f64 / CORNER_CLASSES as f64) / total)?;
                self.collect(class, code_of(distance), distance <= base, &mut frontier);
                self.push(class, &frontier, code_of(distance + 1));
            }
            for class in (0..CORNER_CLASSES).filter(|class| self.coarse.rows.stabilizers[*class] != 0) {
                report((done + cost(distance)) / total)?;
                self.collect(class, code_of(distance + 1), false, &mut frontier);
                self.mark_twins(class, &frontier, code_of(distance + 1));
            }
            done += cost(distance);
        }
        Ok(())
    }

    /// Lists a row's columns that have `code`, and makes them [`NEAR`] if `retires`.
    fn collect(&mut self, class: usize, code: u8, retires: bool, columns: &mut Vec<u32>) {
        const LOW_BITS: u64 = 0x5555_5555_5555_5555;
        columns.clear();
        let row = &mut self.codes[class * self.row_bytes..][..self.row_bytes];
        for (index, bytes) in row.as_chunks_mut().0.iter_mut().enumerate() {
            let word = u64::from_le_bytes(*bytes);
            let differences = word ^ (LOW_BITS * u64::from(code));
            let mut matches = !(differences | differences >> 1) & LOW_BITS;
            if matches != 0 && retires {
                *bytes = (word | (matches * u64::from(NEAR))).to_le_bytes();
            }
            while matches != 0 {
                columns.push(index as u32 * 32 + matches.trailing_zeros() / 2);
                matches &= matches - 1;
            }
        }
    }

    fn push(&mut self, class: usize, frontier: &[u32], code: u8) {
        for turn in each(if frontier.is_empty() { 0 } else { ALL }) {
            let target = self.coarse.rows.turned[class][usize::from(turn)];
            let (turned, viewed) = (self.columns.turned(turn), self.columns.viewed(target.symmetry()));
            let row = &mut self.codes[target.class() * self.row_bytes..][..self.row_bytes];
            for column in frontier {
                reach(row, viewed[turned[*column as usize] as usize] as usize, code);
            }
        }
    }

    /// In a symmetric row, several entries stand for the same cube, and a push reaches only one.
    fn mark_twins(&mut self, class: usize, columns: &[u32], code: u8) {
        let row = &mut self.codes[class * self.row_bytes..][..self.row_bytes];
        for symmetry in each(self.coarse.rows.stabilizers[class].into()) {
            let viewed = self.columns.viewed(symmetry.into());
            columns.iter().for_each(|column| reach(row, viewed[*column as usize] as usize, code));
        }
    }
}
