//! Shortest solutions by IDA* on one large table, after Rokicki's nxopt.

mod search;
mod table;

use std::sync::Arc;

use super::answer::Start;
use super::cubies::Cubies;
use super::lanes::{Portable, Vector};
use crate::model::Solution;
use crate::puzzles::cube::Cube;
use crate::settings::{Form, Settings};
use crate::solver::{Goal, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};
use table::{Distances, Size};

/// No position needs more turns (Rokicki, Kociemba, Davidson and Dethridge, 2010).
const GODS_NUMBER: u32 = 20;

#[derive(Clone, Debug)]
pub(crate) struct Optimal {
    size: Size,
    vector: bool,
}

impl Default for Optimal {
    fn default() -> Self {
        Self { size: Size::Medium, vector: true }
    }
}

impl Settings for Optimal {
    fn describe(&mut self, form: &mut Form) {
        form.choice(
            "tables",
            "The table's size: 8 MB, 26 MB, 321 MB or 2.5 GB. Search time falls about in proportion.",
            &mut self.size,
            &Size::ALL.map(|size| (size.name(), size)),
        );
        form.flag(
            "vector",
            "Use AVX2 where the processor has it. The portable code makes the same search, more slowly.",
            &mut self.vector,
        );
    }
}

impl Solver<Cube> for Optimal {
    type Tables = Arc<Distances>;

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "optimal",
            summary: "IDA* on a large symmetry-reduced table, probed on three axes of the cube and of its inverse.",
            proves: "That its solution is shortest, or, when stopped, that none is shorter than the length it has reached.",
            node: "a position whose turns are tried, at the solution's start or at its end",
            goals: &[Goal::All],
            parallel: true,
            cuts: search::CUTS.map(str::to_owned).into(),
            counters: &["table look-ups"],
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _puzzle: &Cube, cache: &TableCache, probe: &mut Probe) -> Result<Arc<Distances>, Halt> {
        Distances::open(self.size, cache, probe)
    }

    fn solve(
        &self,
        task: &Task<'_, Cube>,
        tables: &Arc<Distances>,
        probe: &mut Probe,
    ) -> Result<Proof, Halt> {
        let start = Start::of(task);
        let lists = task.goal == Goal::All;
        let complete = if lists { Proof::Exhausted } else { Proof::Optimal };
        if start.cube == Cubies::SOLVED {
            return probe.found(Solution::default()).map(|()| complete);
        }
        let bound = task.limits.length.unwrap_or(GODS_NUMBER).min(GODS_NUMBER);
        probe.lower_bound(1);
        for length in 1..=bound {
            probe.phase(&format!("length {length}"));
            let iteration = search::Iteration { tables, start: &start, length: length as u8, lists };
            let found = match Vector::detect().filter(|_| self.vector) {
                Some(lanes) => iteration.run(lanes, probe),
                None => iteration.run(Portable, probe),
            };
            match found {
                Ok(false) => probe.lower_bound(length + 1),
                Ok(true) => return Ok(complete),
                Err(Halt::Enough) => return Ok(Proof::Optimal),
                Err(halt) => return Err(halt),
            }
        }
        Ok(Proof::NoneWithin(bound))
    }
}
