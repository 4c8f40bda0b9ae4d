//! The distance table, and the four steps of a look-up in it.
//!
//! The code [`NEAR`] says little, and near the end of a solution the search needs more. So a second,
//! much smaller *fallback* table holds the exact distance of the same coordinates without any flips.

use std::sync::Arc;

use super::build;
use super::size::{CODE_BITS, CODE_MASK, CODES_PER_BYTE, DistanceCodeSize, NEAR, ROW_COUNT};
use crate::puzzles::cube::solvers::breadth_first::{ANY_DISTANCE, fill_distances};
use crate::puzzles::cube::solvers::coordinates::{self, CORNER_LAYERS_AND_TWIST, SLICE};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::symmetry::{SYMMETRIES, UD_SYMMETRIES};
use crate::puzzles::cube::solvers::table_layout::{TableCoordinates, TableLayout, table_key};
use crate::puzzles::cube::solvers::turns::ALL_TURNS;
use crate::search::prefetch::prefetch_at;
use crate::search::vector::{InstructionSet, Portable};
use crate::solver::{Halt, Probe, Table, TableCache};

/// For the corners' symmetry classes and their move table.
const LAYOUT_BYTES: u64 = 1_500_000;

const FALLBACK_COORDINATES: TableCoordinates =
    TableCoordinates::pair(CORNER_LAYERS_AND_TWIST, SLICE, UD_SYMMETRIES);

pub(crate) struct DistanceCodeTable {
    size: DistanceCodeSize,
    row_bytes: usize,
    /// The fallback table's layout. The main table has the same rows.
    layout: TableLayout,
    /// The main table's codes, then a byte for each entry of the fallback table: its distance plus one.
    storage: Table,
}

impl DistanceCodeTable {
    pub fn open(size: DistanceCodeSize, cache: &TableCache, probe: &mut Probe) -> Result<Arc<Self>, Halt> {
        let name = format!("optimal-{}", size.name);
        let row_bytes = size.row_bytes();
        let bytes = ROW_COUNT.saturating_mul(row_bytes + SLICE.size);

        cache.shared(&format!("the table {name}"), bytes as u64 + LAYOUT_BYTES, probe, |probe| {
            let layout = TableLayout::new(FALLBACK_COORDINATES, ALL_TURNS, probe)?;
            let storage = cache.stored(&table_key(&name), bytes, probe, |storage, probe| {
                let label = format!("Building table {name}");
                let (codes, fallback) = storage.split_at_mut(ROW_COUNT * row_bytes);
                let (fallback, _) = fallback.as_chunks_mut::<1>();
                fill_distances(&layout, fallback, ANY_DISTANCE, |_| probe.progress(&label, 0.0))?;
                build::fill(size, &layout.rows, codes, &label, probe)
            })?;
            Ok(Self { size, row_bytes, layout, storage })
        })
    }

    /// The greatest length whose search is too quick to gain from the shortcut.
    pub fn longest_quick_search(&self) -> u8 {
        self.size.base + 5
    }

    /// The greatest of a cube's six bounds.
    pub fn estimate(&self, cube: &Cubies, turns_left: u8) -> u8 {
        let mut greatest = 0;
        for side in [*cube, cube.inverse()] {
            for rotation in &SYMMETRIES.axis_rotations {
                let conjugate = rotation.conjugate(&side);
                let entry =
                    self.entry_index(&conjugate, self.corner_coordinate(&conjugate, Portable), Portable);
                greatest = greatest.max(self.lower_bound(entry, turns_left));
            }
        }
        greatest
    }

    /// Step 1 of a look-up: the corners' coordinate. The steps are apart so that a search can take
    /// each of them for many cubes, while the memory for the next is on its way.
    #[inline(always)]
    pub fn corner_coordinate(&self, cube: &Cubies, instructions: impl InstructionSet) -> usize {
        let corners = coordinates::corner_layers_and_twist(cube, instructions);
        prefetch_at(&self.layout.rows.of_value, corners);
        corners
    }

    /// Step 2: the index of the cube's entry. The corners give the row and a symmetry, and the edges
    /// of the conjugate by that symmetry give the column.
    #[inline(always)]
    pub fn entry_index(&self, cube: &Cubies, corners: usize, instructions: impl InstructionSet) -> u64 {
        let row = self.layout.rows.of_value[corners];
        let conjugate = self.layout.symmetries.ud[row.symmetry()].quick_conjugate(cube, instructions);
        let first_entry = (row.class() * self.row_bytes) as u64 * CODES_PER_BYTE as u64;
        first_entry + self.size.column(&conjugate, instructions) as u64
    }

    /// Step 3: asks for the entries. Most of them miss the processor's cache of page addresses too,
    /// and it resolves such misses side by side only if they come back to back.
    #[inline(always)]
    pub fn prefetch(&self, entry_indices: &[u64]) {
        for index in entry_indices {
            prefetch_at(&self.storage, (index / CODES_PER_BYTE as u64) as usize);
        }
    }

    /// Step 4: a lower bound on the turns that the cube needs. The fallback table is read only if
    /// its answer could be as much as `turns_left`.
    #[inline(always)]
    pub fn lower_bound(&self, entry_index: u64, turns_left: u8) -> u8 {
        let byte = self.storage[(entry_index / CODES_PER_BYTE as u64) as usize];
        let code = byte >> (entry_index % CODES_PER_BYTE as u64 * CODE_BITS as u64) & CODE_MASK;
        if turns_left <= self.size.base && code == NEAR {
            return self.fallback_distance(entry_index);
        }
        // A product gives 0 for `NEAR` with no branch.
        u8::from(code != NEAR) * (self.size.base + NEAR - code)
    }

    #[cold]
    fn fallback_distance(&self, entry_index: u64) -> u8 {
        let row_length = (self.row_bytes * CODES_PER_BYTE) as u64;
        let row = (entry_index / row_length) as usize;
        let slice = (entry_index % row_length) as usize >> self.size.flip_bits;

        let fallback = &self.storage[ROW_COUNT * self.row_bytes..];
        fallback[row * SLICE.size + slice] - 1
    }
}
