//! The pruning table of each size, and the one way in which the search asks either kind.
//!
//! The axis-pair table prunes best for its memory, but only at a size that holds its coordinates
//! whole, and more memory helps it little. So it is the `medium` table, and the others are distance tables.

use std::sync::Arc;

use super::axis_pairs::{AxisPairPruner, AxisPairTable, FULL_DEPTH};
use super::distances::{DistanceCodeSize, DistanceCodeTable, DistancePruner};
use super::node::{KeptTurns, OptimalNode};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::search::vector::InstructionSet;
use crate::solver::{Halt, Probe, TableCache};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TableSize {
    Distances(DistanceCodeSize),
    AxisPairs { depth: u8 },
}

impl TableSize {
    pub const TINY: Self = Self::Distances(DistanceCodeSize::TINY);
    pub const SMALL: Self = Self::Distances(DistanceCodeSize::SMALL);
    pub const MEDIUM: Self = Self::AxisPairs { depth: FULL_DEPTH };
    pub const LARGE: Self = Self::Distances(DistanceCodeSize::LARGE);
}

pub(super) enum PruningTable {
    Distances(Arc<DistanceCodeTable>),
    AxisPairs(Arc<AxisPairTable>),
}

impl PruningTable {
    pub fn open(size: TableSize, cache: &TableCache, probe: &mut Probe) -> Result<Self, Halt> {
        Ok(match size {
            TableSize::Distances(size) => Self::Distances(DistanceCodeTable::open(size, cache, probe)?),
            TableSize::AxisPairs { depth } => Self::AxisPairs(AxisPairTable::open(depth, cache, probe)?),
        })
    }

    /// The greatest length whose search is too quick to gain from the shortcut, or from threads.
    pub fn longest_quick_search(&self) -> u8 {
        match self {
            Self::Distances(table) => table.longest_quick_search(),
            Self::AxisPairs(table) => table.longest_quick_search(),
        }
    }

    /// A lower bound on the turns that a cube needs, for the debugger to show.
    pub fn estimate(&self, cube: &Cubies, turns_left: u8) -> u8 {
        match self {
            Self::Distances(table) => table.estimate(cube, turns_left),
            Self::AxisPairs(table) => table.estimate(cube),
        }
    }
}

/// One thread's means to look children up.
#[expect(clippy::large_enum_variant, reason = "a search has only one")]
pub(super) enum Pruner<'a, I> {
    Distances(DistancePruner<'a, I>),
    AxisPairs(AxisPairPruner<'a, I>),
}

impl<'a, I: InstructionSet> Pruner<'a, I> {
    pub fn new(table: &'a PruningTable, instructions: I) -> Self {
        match table {
            PruningTable::Distances(table) => Self::Distances(DistancePruner::new(table, instructions)),
            PruningTable::AxisPairs(table) => Self::AxisPairs(AxisPairPruner::new(table, instructions)),
        }
    }

    /// Stacks those children of the batch that could lead to a solution. A node with one turn left has none.
    #[inline(always)]
    pub fn stack_children(
        &mut self,
        batch: &[OptimalNode],
        stack: &mut Vec<OptimalNode>,
        probe: &mut Probe,
    ) -> KeptTurns {
        match self {
            Self::Distances(pruner) => pruner.stack_children(batch, stack, probe),
            Self::AxisPairs(pruner) => pruner.stack_children(batch, stack, probe),
        }
    }
}
