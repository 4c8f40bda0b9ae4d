//! Fills the optimal solver's table by breadth-first search within its two bits an entry.
//!
//! The frontier and the next one take the codes 1 and 2 in turn, and a frontier that is done
//! becomes [`NEAR`], until the last two keep their codes.

use super::table::{CORNER_CLASSES, NEAR, Size};
use crate::puzzles::cube::solvers::grid::Grid;
use crate::puzzles::cube::solvers::symmetry::UPRIGHT;
use crate::puzzles::cube::solvers::turns::{ALL, each};
use crate::search::prefetch::prefetch_at;
use crate::search::set_bits::set_bits;
use crate::solver::{Halt, Probe};

pub(super) fn fill(
    size: Size,
    coarse: &Grid,
    codes: &mut [u8],
    label: &str,
    probe: &mut Probe,
) -> Result<(), Halt> {
    let columns = size.columns(probe)?;
    let turned = each(ALL).map(|turn| ColumnMap::new(columns.turned(turn), size)).collect();
    let viewed = (0..UPRIGHT).map(|symmetry| ColumnMap::new(columns.viewed(symmetry), size)).collect();
    drop(columns);
    let mut builder = Builder { coarse, turned, viewed, row_bytes: size.row_bytes(), codes };
    builder.fill(size.base, |done| probe.progress(label, done))
}

/// Where a turn or a symmetry takes each column. With the middle edges' places fixed, it only
/// reorders and toggles flips. So half of the flips can be looked up apart from the rest, in two
/// tables that stay in the cache where one would not.
struct ColumnMap {
    flip_bits: usize,
    /// For each column whose low flips are 0.
    high: Vec<u32>,
    /// What the low flips toggle, for each placing of the middle edges.
    low: Vec<u32>,
}

impl ColumnMap {
    fn new(whole: &[u32], size: Size) -> Self {
        let (flip_bits, low_count) = (size.flip_bits, 1 << (size.flip_bits / 2));
        let toggles =
            whole.chunks(1 << flip_bits).flat_map(|all| all[..low_count].iter().map(|to| to ^ all[0]));
        Self { flip_bits, high: whole.iter().copied().step_by(low_count).collect(), low: toggles.collect() }
    }

    fn apply(&self, from: &[u32], to: &mut Vec<u32>) {
        let low_bits = self.flip_bits / 2;
        to.clear();
        to.extend(from.iter().map(|column| {
            let low = column >> self.flip_bits << low_bits | column & ((1 << low_bits) - 1);
            self.high[(column >> low_bits) as usize] ^ self.low[low as usize]
        }));
    }
}

struct Builder<'a> {
    coarse: &'a Grid,
    turned: Vec<ColumnMap>,
    viewed: Vec<ColumnMap>,
    row_bytes: usize,
    codes: &'a mut [u8],
}

impl Builder<'_> {
    fn fill(&mut self, base: u8, mut report: impl FnMut(f64) -> Result<(), Halt>) -> Result<(), Halt> {
        let code_of = |distance: u8| 1 + (base + 2 - distance) % 2;
        // The time that a level takes, as a scan plus work that grows thirteenfold.
        let cost = |distance: u8| 0.005 + 13f64.powi(i32::from(distance) - i32::from(base + 1));
        let total: f64 = (0..base + 2).map(cost).sum();
        let mut done = 0.0;
        let (mut frontier, mut turned, mut viewed) = (Vec::new(), Vec::new(), Vec::new());
        self.reach(0, &[0], code_of(0));
        for distance in 0..base + 2 {
            let next_code = code_of(distance + 1);
            for class in 0..CORNER_CLASSES {
                report((done + cost(distance) * class as f64 / CORNER_CLASSES as f64) / total)?;
                self.collect(class, code_of(distance), distance <= base, &mut frontier);
                for (turn, target) in self.coarse.rows.turned[class].iter().enumerate() {
                    self.turned[turn].apply(&frontier, &mut turned);
                    self.viewed[target.symmetry()].apply(&turned, &mut viewed);
                    self.reach(target.class(), &viewed, next_code);
                }
            }
            done += cost(distance);
            // In a symmetric row, several entries stand for the same cube, and only one was reached.
            for (class, stabilizer) in self.coarse.rows.stabilizers.iter().enumerate() {
                if *stabilizer != 0 {
                    report(done / total)?;
                    self.collect(class, next_code, false, &mut frontier);
                }
                for symmetry in each((*stabilizer).into()) {
                    self.viewed[usize::from(symmetry)].apply(&frontier, &mut viewed);
                    self.reach(class, &viewed, next_code);
                }
            }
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
            let matches = !(differences | differences >> 1) & LOW_BITS;
            if matches != 0 && retires {
                *bytes = (word | (matches * u64::from(NEAR))).to_le_bytes();
            }
            for bit in set_bits(matches) {
                columns.push((index * 32 + bit / 2) as u32);
            }
        }
    }

    /// Gives `code` to those of a row's columns that have none yet.
    fn reach(&mut self, class: usize, columns: &[u32], code: u8) {
        const CACHE_LINE: usize = 64;
        let row = &mut self.codes[class * self.row_bytes..][..self.row_bytes];
        if columns.len() * CACHE_LINE > row.len() {
            (0..row.len()).step_by(CACHE_LINE).for_each(|byte| prefetch_at(row, byte));
        }
        for column in columns {
            let (byte, shift) = (&mut row[*column as usize / 4], column % 4 * 2);
            *byte |= (u8::from(*byte >> shift & 3 == 0) * code) << shift;
        }
    }
}
