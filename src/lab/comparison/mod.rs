//! What a set of runs says about its solvers: summaries, paired tests and verdicts.

mod measure;
#[cfg(test)]
pub(crate) mod sample;
pub(crate) mod statistics;
mod summary;
#[cfg(test)]
mod tests;
mod verdict;

use std::collections::HashMap;
use std::ops::Range;

pub(crate) use measure::Measure;
pub(crate) use summary::Summary;
pub(crate) use verdict::{Verdict, factor};

use super::Status;
use crate::solver::Improvement;

/// A solver with its settings and its budget.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entrant {
    pub label: String,
    /// Completes "a node is …".
    pub node: String,
    pub time_limit: Option<f64>,
    pub swept: Option<Swept>,
}

/// An entrant's place in a sweep.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Swept {
    /// The label that it shares with the other values' entrants.
    pub family: String,
    pub setting: String,
    pub value: String,
}

/// What the analysis needs of a record: small, whatever the solver wrote.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run {
    pub entrant: usize,
    pub instance: Instance,
    pub repeat: u32,
    pub status: Status,
    pub length: Option<u32>,
    pub optimal: bool,
    pub nodes: u64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub table_seconds: f64,
    /// The length of the random walk that made the position.
    pub turns: Option<u32>,
    pub mismatches: Option<u32>,
    /// Each better solution, as it was found.
    pub improvements: Vec<Improvement>,
}

/// Runs are paired only if both parts agree, so folders with other positions are never paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Instance {
    pub number: u32,
    pub hash: u64,
}

impl Run {
    /// Whether it settled the question, by a solution or by a proof that there is none.
    pub fn finished(&self) -> bool {
        matches!(self.status, Status::Solved | Status::Unsolvable | Status::NoneWithinLength)
    }
}

/// One entrant on one instance: the median of its repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cost {
    pub instance: Instance,
    /// `None` unless more than half of the repeats finished.
    pub value: Option<f64>,
    /// The index of the median run.
    pub run: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Comparison {
    pub entrants: Vec<Entrant>,
    /// By entrant, instance and repeat.
    runs: Vec<Run>,
    /// What a length counts, in the plural.
    pub length_unit: String,
}

impl Comparison {
    pub fn new(entrants: Vec<Entrant>, mut runs: Vec<Run>, length_unit: String) -> Self {
        // A cancelled run is missing, not slow.
        runs.retain(|run| run.status != Status::Cancelled);
        runs.sort_by_key(|run| (run.entrant, run.instance, run.repeat));
        Self { entrants, runs, length_unit }
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn index_of(&self, entrant: usize, instance: Instance, repeat: u32) -> Option<usize> {
        self.runs
            .binary_search_by_key(&(entrant, instance, repeat), |run| (run.entrant, run.instance, run.repeat))
            .ok()
    }

    /// The indexes of one entrant's runs.
    pub fn range_of(&self, entrant: usize) -> Range<usize> {
        let start_of = |entrant| self.runs.partition_point(|run| run.entrant < entrant);
        start_of(entrant)..start_of(entrant + 1)
    }

    pub fn runs_of(&self, entrant: usize) -> &[Run] {
        &self.runs[self.range_of(entrant)]
    }

    /// One cost an instance, in order. A run slower than `time_cap` counts as unfinished.
    pub fn costs(&self, entrant: usize, measure: Measure, time_cap: Option<f64>) -> Vec<Cost> {
        let value = |run: &Run| measure.of(run).filter(|_| time_cap.is_none_or(|cap| run.seconds <= cap));
        let indexes: Vec<usize> = self.range_of(entrant).collect();
        let cost = |repeats: &[usize]| {
            let mut ranked = repeats.to_vec();
            let rank = |index: &usize| value(&self.runs[*index]).unwrap_or(f64::INFINITY);
            ranked.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
            let run = ranked[ranked.len() / 2];
            let value = statistics::censored_median(repeats.iter().map(|index| value(&self.runs[*index])));
            Cost { instance: self.runs[run].instance, value, run }
        };
        indexes.chunk_by(|a, b| self.runs[*a].instance == self.runs[*b].instance).map(cost).collect()
    }

    /// The costs of two entrants on the instances that both have run, under the smaller time limit.
    pub fn pairs(&self, entrants: [usize; 2], measure: Measure) -> Vec<[Cost; 2]> {
        let limits = entrants.map(|entrant| self.entrants[entrant].time_limit);
        let smaller = limits.into_iter().flatten().min_by(f64::total_cmp);
        let [firsts, seconds] = [0, 1]
            .map(|side| self.costs(entrants[side], measure, smaller.filter(|_| limits[side] != smaller)));
        let partner = |first: Cost| {
            let index = seconds.binary_search_by_key(&first.instance, |second| second.instance).ok()?;
            Some([first, seconds[index]])
        };
        firsts.into_iter().filter_map(partner).collect()
    }

    /// The runs that claim a proof which another run's solution refutes.
    pub fn refuted(&self) -> Vec<&Run> {
        let mut shortest: HashMap<Instance, u32> = HashMap::new();
        for (run, length) in self.runs.iter().filter_map(|run| Some((run, run.length?))) {
            shortest.entry(run.instance).and_modify(|best| *best = length.min(*best)).or_insert(length);
        }
        let is_refuted = |run: &&Run| {
            shortest.get(&run.instance).is_some_and(|best| {
                run.status == Status::Unsolvable || run.optimal && run.length > Some(*best)
            })
        };
        self.runs.iter().filter(is_refuted).collect()
    }
}
