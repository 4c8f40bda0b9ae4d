//! The costs by which runs can be compared.

use serde::{Deserialize, Serialize};

use super::Run;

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

    /// A run's cost, if it finished.
    pub fn of(self, run: &Run) -> Option<f64> {
        self.spent(run).filter(|_| run.finished())
    }

    /// What a run had spent when it ended: a lower bound on its cost, if it did not finish.
    pub fn spent(self, run: &Run) -> Option<f64> {
        match self {
            Self::Time => Some(run.seconds),
            Self::Cpu => Some(run.cpu_seconds),
            Self::Nodes => Some(run.nodes as f64),
            Self::Length => run.length.map(f64::from),
        }
    }

    /// Smaller costs count as this much in ratios and on log scales.
    pub fn floor(self) -> f64 {
        if self.is_time() { 1e-6 } else { 1.0 }
    }

    pub fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::Cpu)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Time => "search time",
            Self::Cpu => "CPU time",
            Self::Nodes => "nodes",
            Self::Length => "solution length",
        }
    }

    /// What the solver with the lower cost does.
    pub(super) fn advantage(self) -> &'static str {
        match self {
            Self::Time => "is faster",
            Self::Cpu => "uses less CPU time",
            Self::Nodes => "expands fewer nodes",
            Self::Length => "finds shorter solutions",
        }
    }

    /// What a solver does whose cost is `factor` times another's.
    pub(super) fn multiple(self, factor: &str) -> String {
        match self {
            Self::Time => format!("takes {factor} times as long"),
            Self::Cpu => format!("uses {factor} times as much"),
            Self::Nodes => format!("expands {factor} times as many"),
            Self::Length => format!("needs {factor} times the length"),
        }
    }
}
