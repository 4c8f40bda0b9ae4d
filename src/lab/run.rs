//! What to run, and what a front knows of a run while it goes.

use std::sync::Arc;

use super::{AnyPuzzle, AnySolver, Event, RunId, RunRecord, Status};
use crate::solver::{Checked, Control, Goal, Limits, Pace, RunContext, Statistics};
use crate::store::InputError;

/// All that decides a run's result.
#[derive(Clone)]
pub(crate) struct RunSpec {
    pub puzzle: AnyPuzzle,
    /// The position as given. One that cannot be read gets an `invalid` record.
    pub input: String,
    /// The position's line in its file, for messages.
    pub line: Option<usize>,
    /// `NAME[:key=value,…]`.
    pub solver: String,
    pub goal: Goal,
    pub limits: Limits,
    pub seed: u64,
    /// The most threads that it may use. They count against the pool.
    pub threads: usize,
    pub instance: u64,
    pub repeat: u64,
}

impl RunSpec {
    /// One solution, on one thread, with no limits and the fixed seed.
    pub fn new(puzzle: &AnyPuzzle, input: impl Into<String>, solver: impl Into<String>) -> Self {
        Self {
            puzzle: puzzle.clone(),
            input: input.into(),
            line: None,
            solver: solver.into(),
            goal: Goal::One,
            limits: Limits::default(),
            seed: 0,
            threads: 1,
            instance: 0,
            repeat: 0,
        }
    }

    /// The solver that it names, if that exists, takes those settings and can meet the goal.
    pub fn validate(&self) -> Result<AnySolver, InputError> {
        let solver = self.puzzle.solver(&self.solver)?;
        if solver.info().meets(self.goal) {
            return Ok(solver);
        }

        let asked = match self.goal {
            Goal::One => "solve",
            Goal::All => "list all solutions",
            Goal::Count => "count solutions",
            Goal::Estimate => "estimate the number of solutions",
        };
        let solvers = self.puzzle.solvers();
        let able: Vec<&str> =
            solvers.iter().filter(|info| info.meets(self.goal)).map(|info| info.id).collect();
        let advice = if able.is_empty() {
            "nor can any other solver of this puzzle".to_owned()
        } else {
            format!("use {}", able.join(" or "))
        };
        Err(InputError::new(format!("`{}` cannot {asked}; {advice}", solver.info().id)))
    }

    /// Carries out the run on the calling thread, with the solver that [`Self::validate`] gave.
    pub fn execute(&self, solver: &AnySolver, context: &RunContext<'_>) -> RunRecord {
        match self.puzzle.state_of(&self.input) {
            Ok(start) => {
                let outcome = solver.execute(&start, self, context);
                RunRecord::of_outcome(self, &start, context.threads(), outcome)
            }
            Err(cause) => RunRecord::unstarted(self, Status::Invalid, Some(cause)),
        }
    }
}

/// A run as its events have told it so far.
pub(crate) struct Run {
    pub id: RunId,
    pub spec: RunSpec,
    pub control: Arc<Control>,
    /// False while it waits for a worker.
    pub started: bool,
    /// The latest sample, and at the end the exact totals.
    pub statistics: Statistics,
    /// The first [`Run::MAX_SOLUTIONS`] of a listing; otherwise the best, once the run has ended.
    pub solutions: Vec<Checked>,
    pub notes: Vec<String>,
    pub record: Option<RunRecord>,
}

impl Run {
    pub const MAX_SOLUTIONS: usize = 10_000;

    pub(super) fn new(id: RunId, spec: RunSpec, control: Arc<Control>) -> Self {
        let (statistics, solutions, notes) = Default::default();
        Self { id, spec, control, started: false, statistics, solutions, notes, record: None }
    }

    /// Takes in one of this run's events.
    pub fn absorb(&mut self, event: Event) {
        match event {
            Event::Started => self.started = true,
            Event::Sample(statistics) => (self.started, self.statistics) = (true, *statistics),
            Event::Solution(checked) if self.solutions.len() < Self::MAX_SOLUTIONS => {
                self.solutions.push(checked)
            }
            Event::Solution(_) => {}
            Event::Note(text) => self.notes.push(text),
            Event::Finished(record) => {
                self.statistics = record.statistics.clone().unwrap_or_default();
                if self.solutions.is_empty()
                    && let Some(length) = record.length
                    && let Ok((_, solution)) = record.replay(&self.spec.puzzle)
                {
                    let RunRecord { nodes, seconds, lower_bound, .. } = *record;
                    let counters = self.statistics.counters.clone();
                    self.solutions.push(Checked { solution, length, nodes, seconds, lower_bound, counters });
                }
                self.record = Some(*record);
            }
        }
    }

    pub fn is_paused(&self) -> bool {
        !self.is_finished() && self.control.watch().pace == Pace::Paused
    }

    pub fn is_finished(&self) -> bool {
        self.record.is_some()
    }
}
