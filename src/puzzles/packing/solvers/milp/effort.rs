//! Passes the work that a back end reports on to the probe.

use serde::{Deserialize, Serialize};

use crate::solver::{Halt, Probe};

pub(super) const COUNTERS: [&str; 1] = ["LP iterations"];
/// Its index in [`COUNTERS`].
const LP_ITERATIONS: usize = 0;

/// What a back end has spent so far on one model. `None` is a figure that it has not given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct MilpEffort {
    pub nodes: Option<u64>,
    pub iterations: Option<u64>,
}

/// How much of the effort on one model the probe has been told of.
#[derive(Default)]
pub(super) struct EffortCounter {
    nodes: u64,
    iterations: u64,
}

impl EffortCounter {
    /// Counts whatever of these totals is new. It halts at the node limit.
    pub fn advance_to(&mut self, effort: MilpEffort, probe: &mut Probe) -> Result<(), Halt> {
        if let Some(iterations) = effort.iterations
            && iterations > self.iterations
        {
            probe.count(LP_ITERATIONS, iterations - self.iterations);
            self.iterations = iterations;
        }

        let Some(nodes) = effort.nodes else { return Ok(()) };
        if nodes == 0 {
            // A model solved before any branching has 0 nodes, which differs from no report.
            probe.child_nodes(0);
        }
        while self.nodes < nodes {
            probe.expand(0, Vec::new)?;
            self.nodes += 1;
        }
        Ok(())
    }
}
