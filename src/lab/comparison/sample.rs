//! Made-up comparisons for tests.

use super::{Comparison, Entrant, Instance, Run};
use crate::lab::Status;

pub(crate) const TIME_LIMIT: f64 = 10.0;

/// A run that took `seconds`, or timed out.
pub(crate) fn run(entrant: usize, number: usize, seconds: Option<f64>) -> Run {
    let spent = seconds.unwrap_or(TIME_LIMIT);
    Run {
        entrant,
        instance: Instance { number: number as u32, hash: number as u64 },
        repeat: 0,
        status: if seconds.is_some() { Status::Solved } else { Status::Timeout },
        length: seconds.map(|seconds| seconds as u32),
        optimal: false,
        nodes: (spent * 1e3) as u64,
        seconds: spent,
        cpu_seconds: spent,
        table_seconds: 0.0,
        turns: Some(number as u32 % 4),
        mismatches: None,
        improvements: Vec::new(),
    }
}

pub(crate) fn of_runs(labels: &[&str], runs: Vec<Run>) -> Comparison {
    let entrant = |label: &&str| Entrant {
        label: (*label).to_owned(),
        time_limit: Some(TIME_LIMIT),
        ..Entrant::default()
    };
    Comparison::new(labels.iter().map(entrant).collect(), runs, "turns".to_owned())
}

/// Entrants `a`, `b` and so on, each with its time on each instance.
pub(crate) fn of_times(times: &[&[Option<f64>]]) -> Comparison {
    let runs = times.iter().enumerate().flat_map(|(entrant, times)| {
        times.iter().enumerate().map(move |(number, seconds)| run(entrant, number, *seconds))
    });
    of_runs(&["a", "b", "c", "d"][..times.len()], runs.collect())
}

/// No runs, one run, all ties, all time-outs and zero times.
pub(crate) fn degenerate() -> [Comparison; 6] {
    [
        of_times(&[&[], &[]]),
        of_times(&[&[Some(1.0)], &[]]),
        of_times(&[&[Some(1.0)], &[Some(2.0)]]),
        of_times(&[&[Some(1.0); 60], &[Some(1.0); 60]]),
        of_times(&[&[None; 9], &[None; 9]]),
        of_times(&[&[Some(0.0); 9], &[Some(0.0); 9]]),
    ]
}
