//! The columns of the axis-pair table, and what turns and symmetries do to them.
//!
//! The corners' twists and their layers change apart from each other. Two small maps therefore stand in for
//! one that would not stay in the processor's cache.

use std::array::from_fn;

use crate::puzzles::cube::solvers::coordinates::{self, FOUR_OF_EIGHT, TWIST};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::move_tables::MoveTable;
use crate::puzzles::cube::solvers::symmetry::UD_SYMMETRIES;
use crate::puzzles::cube::solvers::turns::{ALL_TURNS, FaceTurn};
use crate::search::vector::Portable;
use crate::solver::{Halt, Probe};

pub(super) const COLUMN_COUNT: usize = FOUR_OF_EIGHT * TWIST.size;

#[derive(Clone, Copy, Default)]
pub(super) struct Corners {
    twist: u16,
    layers: u16,
}

impl Corners {
    pub fn of(cube: &Cubies) -> Self {
        Self { twist: (TWIST.read)(cube) as u16, layers: coordinates::corner_layers(cube, Portable) as u16 }
    }

    #[inline(always)]
    pub fn column(self) -> usize {
        usize::from(self.layers) * TWIST.size + usize::from(self.twist)
    }
}

/// What some turns, or a symmetry, do to the corners.
pub(super) struct ColumnMove {
    twists: [u16; TWIST.size],
    layers: [u16; FOUR_OF_EIGHT],
}

impl ColumnMove {
    #[inline(always)]
    pub fn apply(&self, corners: Corners) -> Corners {
        Corners {
            twist: self.twists[usize::from(corners.twist)],
            layers: self.layers[usize::from(corners.layers)],
        }
    }
}

/// Makes [`ColumnMove`]s.
pub(super) struct ColumnMoveMaker {
    twists: MoveTable<u16>,
    layers: MoveTable<u16>,
}

impl ColumnMoveMaker {
    pub fn new(probe: &mut Probe) -> Result<Self, Halt> {
        let read_layers = |cube: &Cubies| coordinates::corner_layers(cube, Portable);
        Ok(Self {
            twists: MoveTable::new(TWIST.size, TWIST.read, UD_SYMMETRIES, ALL_TURNS, probe)?,
            layers: MoveTable::new(FOUR_OF_EIGHT, read_layers, UD_SYMMETRIES, ALL_TURNS, probe)?,
        })
    }

    pub fn of_turns(&self, turns: &[FaceTurn]) -> ColumnMove {
        let after = |table: &MoveTable<u16>, value: usize| {
            turns.iter().fold(value as u16, |value, turn| table.turned(value.into(), *turn))
        };
        ColumnMove {
            twists: from_fn(|twist| after(&self.twists, twist)),
            layers: from_fn(|layers| after(&self.layers, layers)),
        }
    }

    pub fn of_symmetry(&self, symmetry: usize) -> ColumnMove {
        ColumnMove {
            twists: from_fn(|twist| self.twists.conjugated(twist, symmetry)),
            layers: from_fn(|layers| self.layers.conjugated(layers, symmetry)),
        }
    }
}
