//! How two coordinates pick an entry of a symmetry-reduced table.
//!
//! The table has a row for each symmetry class of the first coordinate, and a column for each value
//! of the second. To look a cube up, conjugate it by the symmetry that takes its first coordinate to
//! the class's representative. The class is the row, and the conjugate's second coordinate is the
//! column. With 16 symmetries, that makes the table nearly 16 times smaller.

use super::coordinates::Coordinate;
use super::cubies::Cubies;
use super::move_tables::{MoveTable, SymmetryClasses, SymmetryCoordinate};
use super::symmetry::{SYMMETRIES, SymmetryTables, UD_SYMMETRIES};
use super::turns::{FaceTurn, TURN_COUNT, TurnSet};
use crate::search::prefetch::prefetch_at;
use crate::solver::{Halt, Probe, TableKey};

/// Raise it whenever a coordinate's numbering or a table's layout changes.
const TABLE_VERSION: u32 = 1;
/// The classes of a coordinate with more values than this do not stay in the processor's cache.
const MOST_CACHED_VALUES: usize = 1 << 16;

/// Names a table's file. These solvers have the cube's turns built in and serve no other puzzle,
/// so the version stands for the definition, and no hash of it is needed.
pub(super) fn table_key(name: &str) -> TableKey {
    TableKey::new("cube", name, TABLE_VERSION)
}

/// The two coordinates that a table is about.
#[derive(Clone, Copy)]
pub(super) struct CoordinatePair {
    pub rows: Coordinate,
    pub columns: Coordinate,
    /// How many of the symmetries that keep the U-D axis apply to both.
    pub symmetry_count: usize,
}

/// Where a cube is in a table.
#[derive(Clone, Copy)]
pub(super) struct TableLocation {
    row: u16,
    column: u16,
    /// The row and the column are those of the cube's conjugate by this symmetry.
    pub symmetry: u8,
}

/// The rows and columns of a table, with the move tables that lead from one entry to the next.
pub(super) struct TableLayout {
    coordinates: CoordinatePair,
    /// The turns that the table's distances are measured in.
    pub turns: TurnSet,
    pub rows: SymmetryClasses,
    pub columns: MoveTable<u16>,
    /// Kept here to spare each look-up the check that [`SYMMETRIES`] is ready.
    pub symmetries: &'static SymmetryTables,
}

/// Where one turn takes the entries of one row. They all go to the same other row.
pub(super) struct RowTransition<'a> {
    first_entry: usize,
    turned: &'a [u16],
    conjugated: &'a [u16],
}

impl TableLayout {
    pub fn new(coordinates: CoordinatePair, turns: TurnSet, probe: &mut Probe) -> Result<Self, Halt> {
        let CoordinatePair { rows, columns, symmetry_count } = coordinates;
        let rows = SymmetryClasses::new(rows, symmetry_count, turns, probe)?;
        let columns = MoveTable::new(columns.size, columns.read, symmetry_count, turns, probe)?;
        Ok(Self { coordinates, turns, rows, columns, symmetries: &SYMMETRIES })
    }

    pub fn entry_count(&self) -> usize {
        self.rows.count() * self.columns.size
    }

    #[inline(always)]
    pub fn entry_index(&self, location: TableLocation) -> usize {
        usize::from(location.row) * self.columns.size + usize::from(location.column)
    }

    #[inline(always)]
    pub fn locate(&self, cube: &Cubies) -> TableLocation {
        const IDENTITY: u8 = 0;
        let row = self.rows.of_value[(self.coordinates.rows.read)(cube)];
        let column = (self.coordinates.columns.read)(cube);
        self.reduce(row, column, IDENTITY)
    }

    /// The location of the cube after `turn`, from the move tables alone.
    #[inline(always)]
    pub fn after_turn(&self, from: TableLocation, turn: FaceTurn) -> TableLocation {
        // The location is a conjugate's, so the turn has to be conjugated too.
        let turn = self.symmetries.ud[usize::from(from.symmetry) % UD_SYMMETRIES].image(turn);
        let row = self.rows.after_turn[usize::from(from.row)][usize::from(turn)];
        let column = self.columns.turned(from.column.into(), turn);
        self.reduce(row, column.into(), from.symmetry)
    }

    #[inline(always)]
    pub fn transition(&self, row: usize, turn: FaceTurn) -> RowTransition<'_> {
        let target = self.rows.after_turn[row][usize::from(turn)];
        RowTransition {
            first_entry: target.class() * self.columns.size,
            turned: self.columns.all_turned(turn),
            conjugated: self.columns.all_conjugated(target.symmetry()),
        }
    }

    /// Asks for the memory that [`TableLayout::locate`] will read.
    #[inline(always)]
    pub fn prefetch_locate(&self, cube: &Cubies) {
        if self.rows.of_value.len() > MOST_CACHED_VALUES {
            prefetch_at(&self.rows.of_value, (self.coordinates.rows.read)(cube));
        }
    }

    /// Asks for the memory that [`TableLayout::after_turn`] will read, which spans two cache lines.
    #[inline(always)]
    pub fn prefetch_turns(&self, from: TableLocation) {
        let targets = self.rows.after_turn.as_flattened();
        let first = usize::from(from.row) * TURN_COUNT;
        prefetch_at(targets, first);
        prefetch_at(targets, first + TURN_COUNT - 1);
    }

    /// Takes both coordinates on to the row's representative. They are those of the cube's
    /// conjugate by `symmetry_so_far`.
    #[inline(always)]
    fn reduce(&self, row: SymmetryCoordinate, column: usize, symmetry_so_far: u8) -> TableLocation {
        TableLocation {
            row: row.class() as u16,
            column: self.columns.conjugated(column, row.symmetry()),
            symmetry: self.symmetries.products[usize::from(symmetry_so_far) % UD_SYMMETRIES][row.symmetry()],
        }
    }
}

impl RowTransition<'_> {
    /// The index of the first entry of the row that the turn leads to.
    #[inline(always)]
    pub fn first_entry(&self) -> usize {
        self.first_entry
    }

    /// The column of that row that `column` leads to.
    #[inline(always)]
    pub fn column(&self, column: usize) -> usize {
        usize::from(self.conjugated[usize::from(self.turned[column])])
    }

    /// The index of the entry that `column` leads to.
    #[inline(always)]
    pub fn entry_index(&self, column: usize) -> usize {
        self.first_entry + self.column(column)
    }
}
