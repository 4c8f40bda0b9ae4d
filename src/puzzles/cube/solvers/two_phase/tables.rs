//! The two tiers of tables.

use std::sync::Arc;

use super::LONGEST_PHASE_2;
use crate::puzzles::cube::solvers::coordinates::{
    CORNER_ORDER, EDGE_ORDER, FLIP, FLIP_AND_SLICE, SLICE, SLICE_ORDER, SPLIT_AND_PARITY, TWIST,
};
use crate::puzzles::cube::solvers::grid::{CoordinatePair, Cursor, Grid};
use crate::puzzles::cube::solvers::guide::Guide;
use crate::puzzles::cube::solvers::symmetry::{AXIS_KEEPING, UPRIGHT};
use crate::puzzles::cube::solvers::table_key;
use crate::puzzles::cube::solvers::turns::{ALL, DOMINO};
use crate::search::prefetch::prefetch_at;
use crate::solver::{Halt, Probe, Table, TableCache};

const SMALL_BYTES: u64 = 10_000_000;
const LARGE_BYTES: u64 = 640_000_000;

pub(crate) type Small = Tables<3>;
pub(crate) type Large = Tables<1>;

/// Phase 1 is guided by `N` grids, which between them hold twists, flips and the middle edges.
pub(crate) struct Tables<const N: usize> {
    pub(super) phase1: Guide<N>,
    pub(super) phase2: Guide<2>,
    pub(super) orders: Option<Orders>,
    /// With fewer turns after the pre-moves, too few choices of them lead anywhere.
    pub(super) shortest_after_premoves: u8,
}

pub(crate) fn small(cache: &TableCache, probe: &mut Probe) -> Result<Arc<Small>, Halt> {
    cache.shared("the small two-phase tables", SMALL_BYTES, probe, |probe| {
        let patterns = [
            CoordinatePair { rows: TWIST, columns: FLIP, symmetries: AXIS_KEEPING },
            CoordinatePair { rows: TWIST, columns: SLICE, symmetries: UPRIGHT },
            CoordinatePair { rows: FLIP, columns: SLICE, symmetries: AXIS_KEEPING },
        ];
        Ok(Tables {
            phase1: Guide::open("two-phase-small-1", patterns, ALL, cache, probe)?,
            phase2: phase2_guide(cache, probe)?,
            orders: None,
            shortest_after_premoves: 7,
        })
    })
}

pub(super) fn large(cache: &TableCache, probe: &mut Probe) -> Result<Arc<Large>, Halt> {
    cache.shared("the large two-phase tables", LARGE_BYTES, probe, |probe| {
        // First, so that the room it is built in is free again for phase 1.
        let orders = Some(Orders::open(cache, probe)?);
        let pattern = CoordinatePair { rows: FLIP_AND_SLICE, columns: TWIST, symmetries: UPRIGHT };
        Ok(Tables {
            phase1: Guide::open("two-phase-large-1", [pattern], ALL, cache, probe)?,
            phase2: phase2_guide(cache, probe)?,
            orders,
            shortest_after_premoves: 8,
        })
    })
}

fn phase2_guide(cache: &TableCache, probe: &mut Probe) -> Result<Guide<2>, Halt> {
    let patterns = [
        CoordinatePair { rows: CORNER_ORDER, columns: SLICE_ORDER, symmetries: UPRIGHT },
        CoordinatePair { rows: EDGE_ORDER, columns: SPLIT_AND_PARITY, symmetries: UPRIGHT },
    ];
    Guide::open("two-phase-small-2", patterns, DOMINO, cache, probe)
}

/// Phase 2's distance for the corners and the U and D edges together, in half a byte.
/// Distances beyond [`LONGEST_PHASE_2`] are all stored as one more than it.
pub(super) struct Orders {
    pub grid: Grid,
    table: Table,
}

impl Orders {
    fn open(cache: &TableCache, probe: &mut Probe) -> Result<Self, Halt> {
        const NAME: &str = "two-phase-large-2";
        let pattern = CoordinatePair { rows: CORNER_ORDER, columns: EDGE_ORDER, symmetries: UPRIGHT };
        let grid = Grid::new(pattern, DOMINO, probe)?;
        let table = cache.stored(&table_key(NAME), grid.cell_count() / 2, probe, |bytes, probe| {
            let label = format!("Building table {NAME}");
            let mut marks = Table::zeroed(grid.cell_count())?;
            grid.measure::<1>(marks.as_chunks_mut().0, LONGEST_PHASE_2, |done| probe.progress(&label, done))?;
            let distance = |mark: u8| mark.wrapping_sub(1).min(LONGEST_PHASE_2 + 1);
            for (bytes, marks) in bytes.chunks_mut(1 << 16).zip(marks.chunks(1 << 17)) {
                for (byte, [low, high]) in bytes.iter_mut().zip(marks.as_chunks().0) {
                    *byte = distance(*low) | distance(*high) << 4;
                }
                probe.poll()?;
            }
            Ok(())
        })?;
        Ok(Self { grid, table })
    }

    #[inline(always)]
    pub fn prefetch(&self, cursor: Cursor) {
        prefetch_at(&self.table, self.grid.cell(cursor) / 2);
    }

    #[inline(always)]
    pub fn distance(&self, cursor: Cursor) -> u8 {
        let cell = self.grid.cell(cursor);
        self.table[cell / 2] >> (cell % 2 * 4) & 15
    }
}
