//! What to run, and what a front knows of a run while it goes.

use std::sync::Arc;

use super::{AnyPuzzle, Event, RunId, RunRecord};
use crate::solver::{Checked, Control, Goal, Limits, Pace, Statistics};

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
