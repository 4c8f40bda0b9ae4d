//! Fills the distance table by breadth-first search, within its two bits an entry.
//!
//! The frontier and the next one take the codes 1 and 2 in turn. A frontier that has been expanded
//! becomes [`NEAR`], which frees its code. The last two frontiers keep theirs, and whatever they did
//! not reach stays [`FAR`].

use super::size::{
    CODE_BITS, CODE_MASK, CODES_PER_BYTE, CODES_PER_WORD, DistanceCodeSize, FAR, NEAR, ROW_COUNT,
};
use crate::puzzles::cube::solvers::move_tables::{MoveTable, SymmetryClasses};
use crate::puzzles::cube::solvers::symmetry::UD_SYMMETRIES;
use crate::puzzles::cube::solvers::turns::{ALL_TURNS, turns_in};
use crate::search::prefetch::{CACHE_LINE_BYTES, prefetch_at};
use crate::search::set_bits::set_bits;
use crate::search::vector::Portable;
use crate::solver::{Halt, Probe};

/// The lower bit of every code in a word.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// Fills the zeroed `codes`, and shows its progress under `label`.
pub(super) fn fill(
    size: DistanceCodeSize,
    rows: &SymmetryClasses,
    codes: &mut [u8],
    label: &str,
    probe: &mut Probe,
) -> Result<(), Halt> {
    let mut builder = CodeBuilder {
        base: size.base,
        rows,
        maps: ColumnMaps::new(size, probe)?,
        codes: CodeRows { bytes: codes, row_bytes: size.row_bytes() },
    };
    builder.codes.reach(0, &[0], builder.code_of(0));

    let distances = 0..size.base + 2;
    let total_cost: f64 = distances.clone().map(|distance| expansion_cost(distance, size.base)).sum();
    let mut cost_so_far = 0.0;
    for distance in distances {
        let cost = expansion_cost(distance, size.base);
        builder.expand(distance, |done| probe.progress(label, (cost_so_far + cost * done) / total_cost))?;
        cost_so_far += cost;
        builder.mark_symmetric_twins(distance + 1, || probe.progress(label, cost_so_far / total_cost))?;
    }
    Ok(())
}

/// The time that a frontier takes, as a share of the last one's: a scan of the table, and work
/// that grows with the frontier. It only drives the progress bar.
fn expansion_cost(distance: u8, base: u8) -> f64 {
    const SCAN: f64 = 0.005;
    const GROWTH: f64 = 13.0;
    SCAN + GROWTH.powi(i32::from(distance) - i32::from(base + 1))
}

struct CodeBuilder<'a> {
    base: u8,
    rows: &'a SymmetryClasses,
    maps: ColumnMaps,
    codes: CodeRows<'a>,
}

impl CodeBuilder<'_> {
    /// The code of the frontier at `distance`. The last, at `base + 2`, has to end up with 1.
    fn code_of(&self, distance: u8) -> u8 {
        1 + (self.base + 2 - distance) % 2
    }

    /// Finds the next frontier from the one at `distance`. `report` is given the share that is done.
    fn expand(&mut self, distance: u8, mut report: impl FnMut(f64) -> Result<(), Halt>) -> Result<(), Halt> {
        let code = self.code_of(distance);
        let next_code = self.code_of(distance + 1);
        let becomes_near = distance <= self.base;

        let mut frontier = Vec::new();
        let mut turned = Vec::new();
        let mut conjugated = Vec::new();
        for row in 0..ROW_COUNT {
            report(row as f64 / ROW_COUNT as f64)?;
            self.codes.find_columns(row, code, becomes_near, &mut frontier);
            for (turn, target) in self.rows.after_turn[row].iter().enumerate() {
                self.maps.turns[turn].apply(&frontier, &mut turned);
                self.maps.symmetries[target.symmetry()].apply(&turned, &mut conjugated);
                self.codes.reach(target.class(), &conjugated, next_code);
            }
        }
        Ok(())
    }

    /// Where a symmetry leaves a row's representative as it is, several entries of the row stand for
    /// conjugates of one cube, and only one was reached. This completes the frontier at `distance`.
    fn mark_symmetric_twins(
        &mut self,
        distance: u8,
        mut poll: impl FnMut() -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let code = self.code_of(distance);
        let mut frontier = Vec::new();
        let mut twins = Vec::new();
        for (row, &stabilizer) in self.rows.stabilizers.iter().enumerate() {
            if stabilizer == 0 {
                continue;
            }
            poll()?;
            self.codes.find_columns(row, code, false, &mut frontier);
            for symmetry in set_bits(stabilizer) {
                self.maps.symmetries[symmetry].apply(&frontier, &mut twins);
                self.codes.reach(row, &twins, code);
            }
        }
        Ok(())
    }
}

/// The table while it is being filled.
struct CodeRows<'a> {
    bytes: &'a mut [u8],
    row_bytes: usize,
}

impl CodeRows<'_> {
    fn row(&mut self, row: usize) -> &mut [u8] {
        &mut self.bytes[row * self.row_bytes..][..self.row_bytes]
    }

    /// Lists the columns of a row that have `code`, and makes them [`NEAR`] if `makes_near`.
    fn find_columns(&mut self, row: usize, code: u8, makes_near: bool, columns: &mut Vec<u32>) {
        columns.clear();
        let (words, _) = self.row(row).as_chunks_mut();
        for (index, bytes) in words.iter_mut().enumerate() {
            // A whole word is compared at once. An entry matches if neither of its bits differs.
            let word = u64::from_le_bytes(*bytes);
            let differences = word ^ (LOW_BITS * u64::from(code));
            let matches = !(differences | differences >> 1) & LOW_BITS;

            if matches != 0 && makes_near {
                *bytes = (word | (matches * u64::from(NEAR))).to_le_bytes();
            }
            for bit in set_bits(matches) {
                columns.push((index * CODES_PER_WORD + bit / CODE_BITS) as u32);
            }
        }
    }

    /// Gives `code` to those of a row's `columns` that are still [`FAR`].
    fn reach(&mut self, row: usize, columns: &[u32], code: u8) {
        let row = self.row(row);
        // The columns come in no order. If they touch most of the row, it is quicker to fetch it whole.
        if columns.len() * CACHE_LINE_BYTES > row.len() {
            for byte in (0..row.len()).step_by(CACHE_LINE_BYTES) {
                prefetch_at(row, byte);
            }
        }

        for &column in columns {
            let byte = &mut row[column as usize / CODES_PER_BYTE];
            let shift = column as usize % CODES_PER_BYTE * CODE_BITS;
            let is_new = *byte >> shift & CODE_MASK == FAR;
            *byte |= (u8::from(is_new) * code) << shift;
        }
    }
}

/// What each turn and each symmetry does to a column.
struct ColumnMaps {
    turns: Vec<ColumnMap>,
    symmetries: Vec<ColumnMap>,
}

impl ColumnMaps {
    fn new(size: DistanceCodeSize, probe: &mut Probe) -> Result<Self, Halt> {
        let whole: MoveTable<u32> = MoveTable::new(
            size.column_count(),
            |cube| size.column(cube, Portable),
            UD_SYMMETRIES,
            ALL_TURNS,
            probe,
        )?;
        Ok(Self {
            turns: turns_in(ALL_TURNS).map(|turn| ColumnMap::new(whole.all_turned(turn), size)).collect(),
            symmetries: (0..UD_SYMMETRIES)
                .map(|number| ColumnMap::new(whole.all_conjugated(number), size))
                .collect(),
        })
    }
}

/// Where one turn or one symmetry takes each column.
///
/// For given places of the slice edges, it only reorders and toggles the flips. So the lower half
/// of the flips can be looked up apart from the rest, and the two results combined by exclusive or.
/// Those two tables stay in the processor's cache, where a whole one would not.
struct ColumnMap {
    flip_bits: usize,
    /// The result for each column whose lower flips are 0.
    high: Vec<u32>,
    /// For each value of the slice coordinate and of the lower flips, the bits that they toggle.
    low: Vec<u32>,
}

impl ColumnMap {
    /// From the result for every column.
    fn new(whole: &[u32], size: DistanceCodeSize) -> Self {
        let low_values = 1 << (size.flip_bits / 2);
        let high = whole.iter().copied().step_by(low_values).collect();

        let mut low = Vec::new();
        for same_slice in whole.chunks(1 << size.flip_bits) {
            let unflipped = same_slice[0];
            low.extend(same_slice[..low_values].iter().map(|result| result ^ unflipped));
        }
        Self { flip_bits: size.flip_bits, high, low }
    }

    fn apply(&self, columns: &[u32], results: &mut Vec<u32>) {
        let low_bits = self.flip_bits / 2;
        results.clear();
        results.extend(columns.iter().map(|column| {
            let slice = column >> self.flip_bits;
            let low_flips = column & ((1 << low_bits) - 1);
            self.high[(column >> low_bits) as usize] ^ self.low[(slice << low_bits | low_flips) as usize]
        }));
    }
}
