//! The optimal search as the last step of a method, such as a last layer.

use std::sync::Arc;

use super::pruning::{PruningTable, TableSize};
use super::search::OptimalIteration;
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::twisty::{PathReports, Pattern, StepErrand, TakePath, WholeSearch};
use crate::search::vector::{Avx2, Portable};
use crate::solver::{Halt, Probe, TableCache};

/// Setting out costs as much as this many nodes.
const WORK_PER_WALK: u64 = 6;
/// The small table is taken only if this much of the memory budget is left.
const ROOM_FOR_SMALL_TABLE: u64 = 100_000_000;

struct OptimalLastStep {
    table: PruningTable,
    avx2: Option<Avx2>,
}

pub(crate) fn open_last_step(
    is_light: bool,
    cache: &TableCache,
    probe: &mut Probe,
) -> Result<Arc<dyn WholeSearch>, Halt> {
    let is_tiny = is_light || probe.memory_left() < ROOM_FOR_SMALL_TABLE;
    let table = PruningTable::open(if is_tiny { TableSize::TINY } else { TableSize::SMALL }, cache, probe)?;
    Ok(Arc::new(OptimalLastStep { table, avx2: Avx2::detect() }))
}

impl WholeSearch for OptimalLastStep {
    fn walk(
        &self,
        state: &Pattern,
        errand: &StepErrand,
        probe: &mut Probe,
        take: &mut TakePath,
    ) -> Result<u64, Halt> {
        let Some(length) = u8::try_from(errand.cost).ok().filter(|length| *length <= super::GODS_NUMBER)
        else {
            return Ok(0);
        };

        let cube = Cubies::from_pattern(state);
        let iteration = OptimalIteration { table: &self.table, cube, length, reports: PathReports::NONE };
        let (path, nodes) = match self.avx2 {
            Some(avx2) => iteration.first_path(avx2, errand, probe)?,
            None => iteration.first_path(Portable, errand, probe)?,
        };

        if let Some(path) = path {
            _ = take(&path, probe)?;
        }
        Ok(WORK_PER_WALK + nodes)
    }
}
