//! One entrant's figures: coverage first, then costs that keep the failures in.

use std::collections::HashMap;

use serde::Serialize;

use super::statistics::{censored_median, mean};
use super::{Comparison, Instance, Measure, Run};
use crate::lab::Status;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Summary {
    pub solver: String,
    pub runs: usize,
    /// Solved, or proved to have no solution.
    pub finished: usize,
    pub solved: usize,
    pub optimal: usize,
    pub timeout: usize,
    pub gave_up: usize,
    pub failed: usize,
    pub invalid: usize,
    pub time_limit: Option<f64>,
    /// The mean time, where an unfinished run costs twice the time limit.
    pub par2: Option<f64>,
    /// The medians are of all runs, and exist only if more than half finished.
    pub median_seconds: Option<f64>,
    pub median_cpu_seconds: Option<f64>,
    pub median_nodes: Option<f64>,
    /// Of the runs that finished.
    pub slowest_seconds: Option<f64>,
    /// Of its own solutions.
    pub mean_length: Option<f64>,
    /// Over the `common_instances` that every entrant solved.
    pub common_mean_length: Option<f64>,
    pub common_instances: usize,
    pub mean_mismatches: Option<f64>,
    /// The longest wait for tables or for a program's start, which no other time includes.
    pub setup_seconds: Option<f64>,
}

impl Comparison {
    pub fn summaries(&self) -> Vec<Summary> {
        let entrants = 0..self.entrants.len();
        let lengths: Vec<_> =
            entrants.clone().map(|entrant| self.costs(entrant, Measure::Length, None)).collect();
        let mut solvers_of: HashMap<Instance, usize> = HashMap::new();
        for cost in lengths.iter().flatten().filter(|cost| cost.value.is_some()) {
            *solvers_of.entry(cost.instance).or_default() += 1;
        }
        solvers_of.retain(|_, solvers| *solvers == entrants.len());
        let summary = |entrant: usize| {
            let (runs, time_limit) = (self.runs_of(entrant), self.entrants[entrant].time_limit);
            let with = |status: Status| runs.iter().filter(|run| run.status == status).count();
            let median = |measure: Measure| censored_median(runs.iter().map(|run| measure.of(run)));
            let penalised = |run: &Run| Measure::Time.of(run).or(time_limit.map(|limit| 2.0 * limit));
            let common = lengths[entrant].iter().filter(|cost| solvers_of.contains_key(&cost.instance));
            Summary {
                solver: self.entrants[entrant].label.clone(),
                runs: runs.len(),
                finished: runs.iter().filter(|run| run.finished()).count(),
                solved: with(Status::Solved),
                optimal: runs.iter().filter(|run| run.optimal).count(),
                timeout: with(Status::Timeout),
                gave_up: with(Status::GaveUp),
                failed: with(Status::Failed),
                invalid: with(Status::Invalid),
                time_limit,
                par2: runs.iter().map(penalised).collect::<Option<Vec<f64>>>().and_then(mean),
                median_seconds: median(Measure::Time),
                median_cpu_seconds: median(Measure::Cpu),
                median_nodes: median(Measure::Nodes),
                slowest_seconds: runs.iter().filter_map(|run| Measure::Time.of(run)).max_by(f64::total_cmp),
                mean_length: mean(runs.iter().filter_map(|run| Measure::Length.of(run))),
                common_mean_length: mean(common.filter_map(|cost| cost.value)),
                common_instances: solvers_of.len(),
                mean_mismatches: mean(runs.iter().filter_map(|run| run.mismatches.map(f64::from))),
                setup_seconds: runs.iter().map(|run| run.table_seconds).max_by(f64::total_cmp),
            }
        };
        entrants.clone().map(summary).collect()
    }
}
