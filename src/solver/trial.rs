//! Runs a solver in a unit test, with no pool. Tables are shared between tests, in memory.

use std::sync::LazyLock;

use parking_lot::Mutex;

use super::{
    Checked, Control, Goal, Halt, Limits, Listener, Outcome, Probe, RunContext, Solver, TableCache, Task,
};
use crate::model::{Puzzle, Solution};

pub(crate) static CACHE: LazyLock<TableCache> = LazyLock::new(|| TableCache::new(None));

#[derive(Clone, Copy, Default)]
pub(crate) struct Trial {
    pub goal: Goal,
    pub limits: Limits,
    pub seed: u64,
    /// 0 means 1.
    pub threads: usize,
}

impl Listener for Mutex<Vec<Solution>> {
    fn solution(&self, checked: &Checked) {
        self.lock().push(checked.solution.clone());
    }
}

impl Trial {
    pub fn run<P: Puzzle>(self, solver: &impl Solver<P>, puzzle: &P, start: &P::State) -> Outcome {
        self.listing(solver, puzzle, start).0
    }

    /// Also gives every solution that was handed in.
    pub fn listing<P: Puzzle>(
        self,
        solver: &impl Solver<P>,
        puzzle: &P,
        start: &P::State,
    ) -> (Outcome, Vec<Solution>) {
        let task = Task { puzzle, start, goal: self.goal, limits: self.limits, seed: self.seed };
        let control = Control::default();
        let solutions = Mutex::new(Vec::new());
        let context = self.context(&control).with_listener(&solutions, RunContext::DEFAULT_SAMPLE_INTERVAL);

        let outcome = super::execute(solver, &task, &context);
        (outcome, solutions.into_inner())
    }

    /// Lends a probe to code that is not a whole solver.
    pub fn with_probe<T>(self, work: impl FnOnce(&mut Probe<'_>) -> Result<T, Halt>) -> Result<T, Halt> {
        self.context(&Control::default()).with_probe(self.limits, work)
    }

    fn context(self, control: &Control) -> RunContext<'_> {
        RunContext::new(&CACHE, control).with_threads(self.threads)
    }
}
