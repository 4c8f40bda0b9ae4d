//! Which of a run's phases are iterations, which were finished, and how fast the search grows.
//!
//! Two phases are successive *iterations* if their names differ only in a last number that goes up
//! by one, such as `bound 7` and `bound 8`.

use crate::lab::{Run, Status};
use crate::solver::{Phase, Statistics};

/// Halving the range this often pins a branching factor down to the last bit.
const BISECTIONS: usize = 80;

pub(super) struct Iterations<'a> {
    statistics: &'a Statistics,
    /// Whether the search went through all of the phase that it entered last.
    has_finished_last_phase: bool,
}

/// By how much a search multiplies its nodes for each move of depth.
#[derive(Debug, PartialEq)]
pub(super) enum EffectiveBranching<'a> {
    /// The growth of the last iteration that has one.
    Growth { factor: f64, iteration: &'a str },
    /// Where there is no growth: that of the uniform tree with the largest phase's nodes and depth.
    Uniform { factor: f64, depth: usize },
}

impl<'a> Iterations<'a> {
    pub fn of(run: &'a Run) -> Self {
        // A search that stops at a solution, or at a limit, leaves its last phase unfinished.
        let has_finished_last_phase = run.record.as_ref().is_some_and(|record| {
            record.is_complete() || matches!(record.status, Status::Unsolvable | Status::NoneWithinLength)
        });
        Self { statistics: &run.statistics, has_finished_last_phase }
    }

    /// Whether the search is known to have gone through all of a phase. A phase that is no
    /// iteration may have been given up for the next.
    pub fn is_finished(&self, phase: usize) -> bool {
        if phase == self.statistics.current_phase {
            return self.has_finished_last_phase;
        }
        self.iteration_from(phase, 1).is_some() || self.iteration_from(phase, -1).is_some()
    }

    /// A finished iteration's nodes over those of the iteration before it.
    pub fn growth(&self, phase: usize) -> Option<f64> {
        let before = self.iteration_from(phase, -1)?.nodes();
        if before == 0 || !self.is_finished(phase) {
            return None;
        }
        Some(self.statistics.phases[phase].nodes() as f64 / before as f64)
    }

    pub fn has_any(&self) -> bool {
        (0..self.statistics.phases.len()).any(|phase| self.iteration_from(phase, -1).is_some())
    }

    pub fn effective_branching(&self) -> Option<EffectiveBranching<'a>> {
        let phases = &self.statistics.phases;
        for (index, phase) in phases.iter().enumerate().rev() {
            if let Some(factor) = self.growth(index) {
                return Some(EffectiveBranching::Growth { factor, iteration: &phase.name });
            }
        }

        let largest = phases.iter().max_by_key(|phase| phase.nodes())?;
        let depth = largest.depths.iter().rposition(|row| row.expanded > 0)?;
        if depth == 0 || largest.has_overflowed_depths() {
            return None;
        }
        Some(EffectiveBranching::Uniform { factor: uniform_branching(largest.nodes() as f64, depth), depth })
    }

    /// The iteration `steps` after a phase, or before it.
    fn iteration_from(&self, phase: usize, steps: i64) -> Option<&'a Phase> {
        let phases = &self.statistics.phases;
        let (stem, number) = phases.get(phase)?.name.rsplit_once(' ')?;
        let wanted = format!("{stem} {}", i64::from(number.parse::<u32>().ok()?) + steps);
        phases.iter().find(|other| other.name == wanted)
    }
}

/// Solves `1 + b + b² + … + b^depth = nodes` for `b`.
fn uniform_branching(nodes: f64, depth: usize) -> f64 {
    let (mut low, mut high) = (0.0, nodes);
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        let nodes_at_middle: f64 = (0..=depth).map(|level| middle.powi(level as i32)).sum();
        if nodes_at_middle < nodes {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::DepthRow;

    /// Each phase is a name and its nodes by depth. The last is the current one.
    fn statistics(phases: &[(&str, &[u64])]) -> Statistics {
        let mut statistics = Statistics::default();
        for (name, nodes) in phases {
            let rows: Vec<DepthRow> =
                nodes.iter().map(|&expanded| DepthRow { expanded, ..DepthRow::default() }).collect();
            let phase = statistics.enter_phase(name);
            statistics.phases[phase].add_rows(&rows);
        }
        statistics
    }

    #[test]
    fn a_full_ternary_tree_branches_by_three() {
        let statistics = &statistics(&[("search", &[1, 3, 9, 27])]);
        let branching = Iterations { statistics, has_finished_last_phase: true }.effective_branching();
        let Some(EffectiveBranching::Uniform { factor, depth: 3 }) = branching else { panic!() };
        assert!((factor - 3.0).abs() < 1e-9);
    }

    #[test]
    fn only_a_finished_iteration_has_a_growth_and_the_last_is_the_effective_branching() {
        let statistics = &statistics(&[
            ("bound 8", &[1, 9]),
            ("warm-up", &[7]),
            ("bound 9", &[1, 9, 120]),
            ("bound 10", &[1, 9, 120, 130]),
        ]);
        let growths = |iterations: &Iterations| [0, 1, 2, 3].map(|phase| iterations.growth(phase));

        let stopped = Iterations { statistics, has_finished_last_phase: false };
        assert_eq!(growths(&stopped), [None, None, Some(13.0), None]);
        assert_eq!(
            stopped.effective_branching(),
            Some(EffectiveBranching::Growth { factor: 13.0, iteration: "bound 9" })
        );

        let exhausted = Iterations { statistics, has_finished_last_phase: true };
        assert_eq!(growths(&exhausted), [None, None, Some(13.0), Some(2.0)]);
    }
}
