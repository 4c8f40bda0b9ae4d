//! Distance tables that also say which turns lead closer, so that a search never looks up a
//! child only to drop it.

use std::array::from_fn;

use super::cubies::Cubies;
use super::grid::{CoordinatePair, Cursor, Grid};
use super::table_key;
use super::turns::{ALL, Turn, TurnSet, each};
use crate::search::prefetch::prefetch_at;
use crate::solver::{Halt, Probe, Table, TableCache};

/// A little-endian word: the distance plus one in 8 bits, a set of turns in 18, and a flag for
/// each face in 6. One face's turns are a turn apart, so they never lead both closer and further.
/// If a face is flagged, its turns in the set lead closer and the rest stay level. If not, those
/// in the set stay level and the rest lead further.
type Entry = [u8; 4];

/// The turns of each set of faces.
static TURNS_OF_FACES: [TurnSet; 64] = {
    let (mut sets, mut faces) = ([0; 64], 1);
    while faces < sets.len() {
        sets[faces] = sets[faces / 2] << 3 | (faces as TurnSet % 2 * 7);
        faces += 1;
    }
    sets
};

/// The greatest of the distances in `N` grids.
pub(super) struct Guide<const N: usize> {
    grids: [Grid; N],
    first_entries: [usize; N],
    table: Table,
}

impl<const N: usize> Guide<N> {
    pub fn open(
        name: &str,
        patterns: [CoordinatePair; N],
        turns: TurnSet,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<Self, Halt> {
        let grids = patterns.iter().map(|pattern| Grid::new(*pattern, turns, probe));
        let mut grids = grids.collect::<Result<Vec<_>, _>>()?.into_iter();
        let grids: [Grid; N] = from_fn(|_| grids.next().expect("there is a grid for each pattern"));
        let entries_before = |index: usize| grids[..index].iter().map(Grid::cell_count).sum::<usize>();
        let first_entries = from_fn(entries_before);
        let label = format!("Building table {name}");
        let bytes = entries_before(N) * size_of::<Entry>();
        let table = cache.stored(&table_key(name), bytes, probe, |bytes, probe| {
            for (index, grid) in grids.iter().enumerate() {
                let entries = &mut bytes.as_chunks_mut().0[first_entries[index]..][..grid.cell_count()];
                let mut report = |done: f64| probe.progress(&label, (index as f64 + done) / N as f64);
                grid.measure(entries, u8::MAX - 1, |done| report(done / 2.0))?;
                add_turns(grid, entries, |done| report(0.5 + done / 2.0))?;
            }
            Ok(())
        })?;
        Ok(Self { grids, first_entries, table })
    }

    #[inline(always)]
    pub fn locate(&self, cube: &Cubies) -> [Cursor; N] {
        from_fn(|index| self.grids[index].locate(cube))
    }

    /// Prepares for [`Guide::locate`].
    #[inline(always)]
    pub fn prefetch_locating(&self, cube: &Cubies) {
        self.grids.iter().for_each(|grid| grid.prefetch_locating(cube));
    }

    #[inline(always)]
    pub fn step(&self, from: &[Cursor; N], turn: Turn) -> [Cursor; N] {
        let mut cursors = *from;
        for (cursor, grid) in cursors.iter_mut().zip(&self.grids) {
            *cursor = grid.step(*cursor, turn);
        }
        cursors
    }

    #[inline(always)]
    pub fn prefetch(&self, cursors: &[Cursor; N]) {
        for (index, grid) in self.grids.iter().enumerate() {
            prefetch_at(self.entries(), self.first_entries[index] + grid.cell(cursors[index]));
            grid.prefetch_steps(cursors[index]);
        }
    }

    #[inline(always)]
    pub fn distance(&self, cursors: &[Cursor; N]) -> u8 {
        (0..N).fold(0, |greatest, index| greatest.max(self.entry(index, cursors[index]) as u8 - 1))
    }

    /// A first and cheaper look than [`Guide::locate`]: the distance in the first grid alone.
    #[inline(always)]
    pub fn first_distance(&self, cube: &Cubies) -> u8 {
        self.entry(0, self.grids[0].locate(cube)) as u8 - 1
    }

    /// The turns after which the distance is under `left`.
    #[inline(always)]
    pub fn turns_within(&self, cursors: &[Cursor; N], left: u8) -> TurnSet {
        let mut open = ALL;
        for (index, grid) in self.grids.iter().enumerate() {
            let entry = self.entry(index, cursors[index]);
            let (marked, flagged) = (entry >> 8 & ALL, TURNS_OF_FACES[entry as usize >> 26]);
            let by_slack = [0, marked & flagged, marked | flagged, ALL];
            let seen = by_slack[usize::from((left + 2).saturating_sub(entry as u8).min(3))];
            open &= grid.symmetries.actual_set(cursors[index].symmetry, seen) & grid.turns;
        }
        open
    }

    #[inline(always)]
    fn entries(&self) -> &[Entry] {
        self.table.as_chunks().0
    }

    #[inline(always)]
    fn entry(&self, index: usize, cursor: Cursor) -> u32 {
        u32::from_le_bytes(self.entries()[self.first_entries[index] + self.grids[index].cell(cursor)])
    }
}

/// Completes entries that hold only their distance.
fn add_turns(
    grid: &Grid,
    entries: &mut [Entry],
    mut report: impl FnMut(f64) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let size = grid.columns.size;
    let (mut own, mut next) = (vec![0u8; size], vec![0u8; size]);
    let (mut closer, mut level): (Vec<TurnSet>, Vec<TurnSet>) = (vec![0; size], vec![0; size]);
    for class in 0..grid.rows.count() {
        if class.is_multiple_of(16) {
            report(class as f64 / grid.rows.count() as f64)?;
        }
        own.iter_mut().zip(&entries[class * size..]).for_each(|(own, entry)| *own = entry[0]);
        closer.fill(0);
        level.fill(0);
        for turn in each(grid.turns) {
            let (first, next_column) = grid.neighbours(class, turn);
            let row = &entries[first..][..size];
            // The row is read in no order, so the processor would not fetch it by itself.
            (0..size).step_by(16).for_each(|column| prefetch_at(row, column));
            for (column, next) in next.iter_mut().enumerate() {
                *next = row[next_column(column)][0];
            }
            for column in 0..size {
                closer[column] |= TurnSet::from(next[column] < own[column]) << turn;
                level[column] |= TurnSet::from(next[column] == own[column]) << turn;
            }
        }
        for (column, entry) in entries[class * size..][..size].iter_mut().enumerate() {
            let has_closer = |face: usize| usize::from(closer[column] >> (3 * face) & 7 != 0);
            let faces = (0..6).fold(0, |faces, face| faces | has_closer(face) << face);
            let marked = closer[column] | level[column] & !TURNS_OF_FACES[faces];
            *entry = (u32::from(own[column]) | marked << 8 | (faces as u32) << 26).to_le_bytes();
        }
    }
    Ok(())
}
