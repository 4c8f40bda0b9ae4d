//! Shortest solutions by IDA* on one large table, after Rokicki's nxopt.

mod build;
mod search;
mod table;

use std::sync::Arc;

use super::answer::Start;
use super::cubies::Cubies;
use super::lanes::Lanes;
use super::two_phase;
use crate::model::Solution;
use crate::puzzles::cube::Cube;
use crate::search::vector::{Avx2, Portable};
use crate::settings::{Form, Settings};
use crate::solver::{Goal, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};
use table::{Distances, Size};

/// No position needs more turns (Rokicki, Kociemba, Davidson and Dethridge, 2010).
const GODS_NUMBER: u8 = 20;

#[derive(Clone, Debug)]
pub(crate) struct Optimal {
    size: Size,
    vector: bool,
    shortcut: bool,
}

impl Default for Optimal {
    fn default() -> Self {
        Self { size: Size::MEDIUM, vector: true, shortcut: true }
    }
}

pub(crate) struct Tables {
    distances: Arc<Distances>,
    shortcut: Option<Arc<two_phase::SmallTables>>,
}

impl Settings for Optimal {
    fn describe(&mut self, form: &mut Form) {
        form.choice(
            "tables",
            "The table's size: 8 MB, 26 MB, 321 MB or 2.5 GB. Search time falls about in proportion.",
            &mut self.size,
            &Size::ALL.map(|size| (size.name, size)),
        );
        form.flag(
            "vector",
            "Use AVX2 where the processor has it. The portable code makes the same search, more slowly.",
            &mut self.vector,
        );
        form.flag(
            "shortcut",
            "Once all shorter lengths are ruled out, let two-phase try briefly for the next before searching it in full.",
            &mut self.shortcut,
        );
    }
}

impl Solver<Cube> for Optimal {
    type Tables = Tables;

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "optimal",
            summary: "IDA* on a large symmetry-reduced table, probed on three axes of the cube and of its inverse.",
            proves: "That its solution is shortest, or, when stopped, that none is shorter than the length it has reached.",
            node: "a position whose turns are tried, at the solution's start or at its end",
            goals: &[Goal::All],
            parallel: true,
            cuts: search::CUTS.map(str::to_owned).into(),
            counters: two_phase::COUNTERS,
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _puzzle: &Cube, cache: &TableCache, probe: &mut Probe) -> Result<Tables, Halt> {
        let shortcut = self.shortcut.then(|| two_phase::small_tables(cache, probe)).transpose()?;
        Ok(Tables { distances: Distances::open(self.size, cache, probe)?, shortcut })
    }

    fn solve(&self, task: &Task<'_, Cube>, tables: &Tables, probe: &mut Probe) -> Result<Proof, Halt> {
        let end = match Avx2::detect_if(self.vector) {
            Some(lanes) => deepen(task, tables, lanes, probe),
            None => deepen(task, tables, Portable, probe),
        };
        // Any solution is found only after all shorter lengths are ruled out.
        if end == Err(Halt::Enough) { Ok(Proof::Optimal) } else { end }
    }
}

fn deepen(
    task: &Task<'_, Cube>,
    tables: &Tables,
    lanes: impl Lanes,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    let start = Start::of(task);
    let lists = task.goal == Goal::All;
    if start.cube == Cubies::SOLVED {
        probe.found(Solution::default())?;
        return Ok(if lists { Proof::Exhausted } else { Proof::Optimal });
    }
    let bound = task.limits.length.map_or(GODS_NUMBER, |limit| limit.min(GODS_NUMBER.into()) as u8);
    probe.lower_bound(1);
    for length in 1..=bound {
        if let Some(small) =
            tables.shortcut.as_ref().filter(|_| length > tables.distances.instant_length() && !lists)
        {
            // Most solutions have five turns in a row that keep to one axis's domino subgroup.
            // Looking for those alone costs a few percent of the full search.
            two_phase::try_for(small, lanes, &start, (length, length - 5), probe)?;
        }
        probe.phase(&format!("length {length}"));
        if (search::Iteration { tables: &tables.distances, start: &start, length, lists })
            .run(lanes, probe)?
        {
            return Ok(Proof::Exhausted);
        }
        probe.lower_bound(u32::from(length) + 1);
    }
    Ok(Proof::NoneWithin(bound.into()))
}
