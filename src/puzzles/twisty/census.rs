//! Counts a twisty puzzle's states by their distance from solved, by breadth-first search.

use super::space::TwistySpace;
use crate::capabilities::Census;
use crate::search::breadth_first::VisitedStates;
use crate::solver::{Halt, Probe};

/// No puzzle whose census fits in memory is this deep, so a greater depth needs no more.
const MAX_DEPTH: usize = 200;
const STATES_PER_REPORT: usize = 1024;

impl Census for TwistySpace {
    fn count(
        &self,
        depth: Option<usize>,
        probe: &mut Probe,
        report: &mut dyn FnMut(u64),
    ) -> Result<Option<String>, Halt> {
        // Each layer reserves its own memory. Asking for the whole here only gets the refusal early.
        if let Some(depth) = depth
            && self.bytes_needed(depth) > probe.memory_left()
        {
            probe.reserve(&format!("a census to depth {depth}"), self.bytes_needed(depth))?;
        }

        let mut visited = VisitedStates::new(self, probe)?;
        while visited.frontier_len() > 0 {
            report(visited.frontier_len() as u64);
            if depth == Some(visited.depth()) {
                break;
            }

            match expand_with_progress(&mut visited, probe) {
                Ok(()) => {}
                // With no depth asked for, a full memory is where the census ends.
                Err(Halt::GaveUp(cause)) if depth.is_none() => return Ok(Some(cause)),
                Err(halt) => return Err(halt),
            }
        }
        Ok(None)
    }

    fn bytes_needed(&self, depth: usize) -> u64 {
        VisitedStates::bytes_needed(self, depth.min(MAX_DEPTH))
    }
}

fn expand_with_progress(visited: &mut VisitedStates<TwistySpace>, probe: &mut Probe) -> Result<(), Halt> {
    let label = format!("Counting depth {}", visited.depth() + 1);
    let total = visited.frontier_len();
    let mut done: usize = 0;
    visited.expand_frontier(probe, |probe, _, _| {
        if done.is_multiple_of(STATES_PER_REPORT) {
            probe.progress(&label, done as f64 / total as f64)?;
        }
        done += 1;
        Ok(())
    })
}
