//! A mock solver that does as a test's script says.

use std::sync::Arc;

use crate::lab::{AnyPuzzle, PuzzleBuilder, RunSpec};
use crate::model::{Puzzle, Solution};
use crate::puzzles::cube::PocketCube;
use crate::settings::{Form, Settings};
use crate::solver::{Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};

pub(super) type Script = fn(&PocketCube, &mut Probe) -> Result<Proof, Halt>;

/// Whatever holds a copy of it holds `_alive` too.
#[derive(Clone)]
struct Scripted {
    script: Script,
    _alive: Arc<()>,
}

impl Settings for Scripted {
    fn describe(&mut self, _: &mut Form) {}
}

impl Solver<PocketCube> for Scripted {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        SolverInfo { id: "scripted", parallel: true, ..SolverInfo::default() }
    }

    fn prepare(&self, _: &PocketCube, _: &TableCache, _: &mut Probe) -> Result<(), Halt> {
        Ok(())
    }

    fn solve(&self, task: &Task<'_, PocketCube>, (): &(), probe: &mut Probe) -> Result<Proof, Halt> {
        (self.script)(task.puzzle, probe)
    }
}

/// A run of the script on a 2x2x2 cube that `R'` solves.
pub(super) fn scripted(script: Script, alive: &Arc<()>) -> RunSpec {
    let puzzle: AnyPuzzle =
        PuzzleBuilder::new(PocketCube::new()).solver(Scripted { script, _alive: alive.clone() }).build();
    RunSpec { threads: 2, ..RunSpec::new(&puzzle, "R", "scripted") }
}

pub(super) fn answer(cube: &PocketCube, moves: &str) -> Solution {
    Solution::new(cube.parse_moves(moves).unwrap())
}

/// Expands nodes until it is stopped.
pub(super) fn spin(probe: &mut Probe) -> Result<Proof, Halt> {
    loop {
        probe.expand(0, Vec::new)?;
    }
}
