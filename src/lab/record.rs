//! The one final record of a run, which every table, plot and report reads.
//!
//! Its JSON form is both printed and stored, so fields are only ever added, with a default.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{AnyPuzzle, AnyState, RunSpec};
use crate::model::{Position, Solution, Stage};
use crate::solver::{Checked, Goal, Halt, Limits, Outcome, Proof, Statistics};
use crate::store::InputError;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Status {
    Solved,
    /// Proved.
    Unsolvable,
    /// Proved, for the length limit.
    NoneWithinLength,
    /// Stopped with no proof.
    GaveUp,
    Timeout,
    Cancelled,
    Invalid,
    /// Crashed, or its answer did not replay.
    #[default]
    Failed,
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::NoneWithinLength => "none-within-length",
            Self::GaveUp => "gave-up",
            Self::Timeout => "timeout",
            Self::Cancelled => "cancelled",
            Self::Invalid => "invalid",
            Self::Failed => "failed",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RecordError {
    pub message: String,
    pub code: Option<u8>,
}

/// A stage as files hold it: the moves from `start` up to, but not including, `end`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StageV1 {
    label: String,
    start: usize,
    end: usize,
    action: bool,
}

impl From<&Stage> for StageV1 {
    fn from(stage: &Stage) -> Self {
        Self {
            label: stage.label.clone(),
            start: stage.moves.start,
            end: stage.moves.end,
            action: stage.is_action,
        }
    }
}

impl StageV1 {
    /// `None` unless it lies within a sequence of `move_count` moves.
    pub(super) fn within(&self, move_count: usize) -> Option<Stage> {
        let stage = Stage { label: self.label.clone(), moves: self.start..self.end, is_action: self.action };
        (self.start < self.end && self.end <= move_count).then_some(stage)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunRecord {
    pub input: String,
    pub solver: String,
    pub instance: u64,
    pub repeat: u64,
    pub status: Status,
    pub solution: Option<Value>,
    pub length: Option<u32>,
    pub optimal: bool,
    pub nodes: u64,
    /// Wall time of the search, without table loading.
    pub seconds: f64,
    pub error: Option<RecordError>,
    /// Counts and estimates, and the puzzle's own fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
    /// No solution is shorter than this.
    pub lower_bound: u32,
    /// Moves that do not solve the puzzle, in the form of a solution.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<StageV1>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub puzzle: String,
    pub goal: Goal,
    pub seed: u64,
    pub limits: Limits,
    pub threads: usize,
    pub cpu_seconds: f64,
    pub table_seconds: f64,
    /// The release of puzzlelab that made it.
    pub build: String,
    /// Of this format.
    pub version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub statistics: Option<Statistics>,
}

impl RunRecord {
    pub const VERSION: u32 = 1;

    /// The record of a run that never searched.
    pub fn unstarted(spec: &RunSpec, status: Status, cause: Option<InputError>) -> Self {
        let error = cause.map(|cause| {
            let cause = InputError { line: spec.line.or(cause.line), ..cause };
            RecordError { message: cause.to_string(), code: cause.code }
        });
        Self {
            input: spec.input.clone(),
            solver: spec.solver.clone(),
            instance: spec.instance,
            repeat: spec.repeat,
            status,
            error,
            line: spec.line,
            puzzle: spec.puzzle.info().id.clone(),
            goal: spec.goal,
            seed: spec.seed,
            limits: spec.limits,
            threads: 1,
            build: env!("CARGO_PKG_VERSION").to_owned(),
            version: Self::VERSION,
            ..Self::default()
        }
    }

    pub fn of_outcome(spec: &RunSpec, start: &AnyState, threads: usize, outcome: Outcome) -> Self {
        let (status, cause) = verdict(spec, &outcome);
        let statistics = &outcome.statistics;
        let mut record = Self {
            optimal: outcome.is_optimal(),
            nodes: statistics.nodes,
            seconds: statistics.seconds,
            threads,
            cpu_seconds: outcome.cpu_seconds,
            table_seconds: outcome.table_seconds,
            ..Self::unstarted(spec, status, None)
        };
        let code = spec.puzzle.none_within_code().filter(|_| status == Status::NoneWithinLength);
        record.error = cause.map(|message| RecordError { message, code });
        record.lower_bound = match (&outcome.end, &outcome.best) {
            (Err(Halt::Failed(_)), _) => 0,
            (_, Some(best)) if record.optimal => best.length,
            (Ok(Proof::NoneWithin(bound)), _) => statistics.lower_bound.max(bound.saturating_add(1)),
            _ => statistics.lower_bound,
        };
        record.add_counts(spec.goal, &outcome);
        match (&outcome.best, &outcome.attempt) {
            (Some(best), _) => record.set_solution(&spec.puzzle, start, best, &statistics.counters),
            (None, attempt) => {
                let moves = attempt.as_ref().map_or(&[][..], |attempt| &attempt.moves);
                if let Ok(end) = spec.puzzle.after(start, moves) {
                    record.attempt = attempt.as_ref().map(|_| spec.puzzle.solution_json(moves, &end));
                    record.extra.extend(spec.puzzle.record_fields(&end, &statistics.counters));
                }
            }
        }
        Self { notes: outcome.notes, statistics: Some(outcome.statistics), ..record }
    }

    /// The record of one solution of a listing, with the totals at the moment it was found.
    pub fn of_listed(spec: &RunSpec, start: &AnyState, found: &Checked) -> Self {
        let mut record = Self::unstarted(spec, Status::Solved, None);
        (record.nodes, record.seconds, record.lower_bound) = (found.nodes, found.seconds, found.lower_bound);
        record.optimal = found.length <= found.lower_bound;
        record.set_solution(&spec.puzzle, start, found, &found.counters);
        record
    }

    /// The position and the moves shown for it: the solution, replayed again, or else the attempt.
    pub fn replay(&self, puzzle: &AnyPuzzle) -> Result<(Position<AnyState>, Solution), InputError> {
        let position = puzzle.parse_position(&self.input)?;
        let start = puzzle.after(&position.start, &position.moves)?;
        let Some(shown) = self.solution.as_ref().or(self.attempt.as_ref()) else {
            return Ok((position, Solution::default()));
        };
        let moves = puzzle.parse_solution(&start, shown)?;
        let end = puzzle.after(&start, &moves)?;
        if self.solution.is_some() && !puzzle.is_solved(&end) {
            return Err(InputError::new("the record's solution does not solve its position"));
        }
        let stages = self.stages.iter().filter_map(|stage| stage.within(moves.len())).collect();
        Ok((position, Solution { moves, stages }))
    }

    /// Whether a listing or a count ran to its end.
    pub fn is_complete(&self) -> bool {
        self.extra.get("complete") == Some(&Value::Bool(true))
    }

    fn set_solution(
        &mut self,
        puzzle: &AnyPuzzle,
        start: &AnyState,
        found: &Checked,
        counters: &[(String, u64)],
    ) {
        let Solution { moves, stages } = &found.solution;
        if let Ok(end) = puzzle.after(start, moves) {
            self.solution = Some(puzzle.solution_json(moves, &end));
            self.length = Some(found.length);
            self.stages = stages.iter().map(StageV1::from).collect();
            self.extra.extend(puzzle.record_fields(&end, counters));
        }
    }

    fn add_counts(&mut self, goal: Goal, outcome: &Outcome) {
        let mut add = |key: &str, value: Value| self.extra.insert(key.to_owned(), value);
        let statistics = &outcome.statistics;
        if goal == Goal::Count || statistics.counts.is_some() {
            let counts = statistics.counts.unwrap_or_default();
            add("raw", counts.raw.into());
            add("up_to_rotation", counts.up_to_rotation.into());
            add("distinct", counts.distinct.into());
        } else if goal == Goal::Estimate {
            for key in ["raw", "up_to_rotation", "distinct"] {
                add(key, Value::Null);
            }
        }
        if goal == Goal::Estimate {
            let estimate = match outcome.end {
                Ok(Proof::Impossible(_)) => Some(Default::default()),
                _ => statistics.estimate,
            };
            add("estimate", estimate.map(|estimate| estimate.mean).into());
            add("standard_error", estimate.map(|estimate| estimate.standard_error).into());
        }
        if goal != Goal::One {
            let is_complete =
                matches!(outcome.end, Ok(Proof::Exhausted | Proof::Impossible(_) | Proof::Optimal));
            add("complete", is_complete.into());
        }
    }
}

/// The status that a run has earned, and why it is not `solved`.
fn verdict(spec: &RunSpec, outcome: &Outcome) -> (Status, Option<String>) {
    let statistics = &outcome.statistics;
    let unit = spec.puzzle.info().length_unit;
    let has_counted = statistics.counts.is_some_and(|counts| counts.raw > 0)
        || statistics.estimate.is_some_and(|estimate| estimate.mean > 0.0);
    let is_counting = matches!(spec.goal, Goal::Count | Goal::Estimate);
    let none_within =
        |bound: u32| (Status::NoneWithinLength, format!("no solution has {bound} {unit} or fewer"));
    let (status, cause) = match (&outcome.end, spec.limits.length) {
        (Err(Halt::Failed(cause)), _) => (Status::Failed, cause.clone()),
        _ if !is_counting && outcome.best.is_some() => return (Status::Solved, None),
        (Ok(Proof::Exhausted), _) if has_counted => return (Status::Solved, None),
        (Ok(Proof::Impossible(cause)), _) => (Status::Unsolvable, cause.clone()),
        (Ok(Proof::Exhausted), Some(bound)) => none_within(bound),
        (Ok(Proof::Exhausted), None) => (Status::Unsolvable, "the whole search found no solution".to_owned()),
        (Ok(Proof::NoneWithin(proved)), Some(bound)) if *proved >= bound => none_within(bound),
        (_, Some(bound)) if statistics.lower_bound > bound => none_within(bound),
        (end, _) => {
            let (status, mut cause) = match end {
                Err(halt @ Halt::Cancelled) => (Status::Cancelled, halt.to_string()),
                Err(halt @ Halt::TimeLimit) => (Status::Timeout, halt.to_string()),
                Err(halt) => (Status::GaveUp, halt.to_string()),
                Ok(_) => (Status::GaveUp, "the solver ended with no solution and no proof".to_owned()),
            };
            if statistics.lower_bound > 1 && !spec.puzzle.info().starts_empty {
                cause += &format!("; a solution needs at least {} {unit}", statistics.lower_bound);
            }
            (status, cause)
        }
    };
    (status, Some(cause))
}
