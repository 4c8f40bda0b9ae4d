//! The costs by which runs can be compared.

use serde::{Deserialize, Serialize};

use super::Observation;

/// Times below a microsecond are the clock's noise.
const LEAST_SECONDS: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Measure {
    /// Wall time of the search.
    #[default]
    Time,
    /// CPU time of the search, over all its threads and child processes.
    Cpu,
    /// Nodes, as each solver defines them.
    Nodes,
    /// The length of the solution.
    Length,
}

impl Measure {
    pub const ALL: [Self; 4] = [Self::Time, Self::Cpu, Self::Nodes, Self::Length];

    /// As files and options spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Cpu => "cpu",
            Self::Nodes => "nodes",
            Self::Length => "length",
        }
    }

    /// As headings and axes name it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Time => "search time",
            Self::Cpu => "CPU time",
            Self::Nodes => "nodes",
            Self::Length => "solution length",
        }
    }

    /// A run's cost, if it finished and reported one.
    pub fn of(self, run: &Observation) -> Option<f64> {
        if run.finished() { self.spent(run) } else { None }
    }

    /// What a run had spent when it ended, if it reported that.
    pub fn spent(self, run: &Observation) -> Option<f64> {
        match self {
            Self::Time => Some(run.seconds),
            Self::Cpu => Some(run.cpu_seconds),
            Self::Nodes => run.nodes.map(|nodes| nodes as f64),
            Self::Length => run.length.map(f64::from),
        }
    }

    /// Smaller costs count as this much in tests, in ratios and on log scales.
    pub fn floor(self) -> f64 {
        match self {
            Self::Time | Self::Cpu => LEAST_SECONDS,
            Self::Nodes | Self::Length => 1.0,
        }
    }
}
