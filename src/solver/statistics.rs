//! What is known about a run so far. Everything is cumulative, so a lost sample costs nothing.

use serde::Deserialize;

use crate::model::Solution;
use crate::store::text::{duration, grouped};

pub(crate) const MAX_CUT_CAUSES: usize = 7;

/// The nodes expanded at one depth, and their children that were dropped, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DepthRow {
    pub expanded: u64,
    pub cut: [u64; MAX_CUT_CAUSES],
}

impl DepthRow {
    /// Deeper nodes are counted in the row of this depth.
    pub const MAX_DEPTH: usize = 259;

    pub fn add(&mut self, other: &Self) {
        self.expanded += other.expanded;
        for (total, more) in self.cut.iter_mut().zip(other.cut) {
            *total += more;
        }
    }
}

/// A phase or an iteration. One that is entered again adds to its totals.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Phase {
    pub name: String,
    pub seconds: f64,
    pub depths: Vec<DepthRow>,
}

impl Phase {
    /// The phase of a solver that names none.
    pub fn unnamed() -> Self {
        Self { name: "search".to_owned(), ..Self::default() }
    }

    pub fn nodes(&self) -> u64 {
        self.depths.iter().map(|row| row.expanded).sum()
    }
}

/// Numbers of solutions: all of them, up to rotation, and up to reflection too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub raw: u64,
    pub up_to_rotation: u64,
    pub distinct: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Estimate {
    pub mean: f64,
    pub standard_error: f64,
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.mean {
            ..100.0 => write!(out, "{:.2} ± {:.2}", self.mean, self.standard_error),
            ..1e7 => write!(out, "{:.0} ± {:.0}", self.mean, self.standard_error),
            _ => write!(out, "{:.2e} ± {:.1e}", self.mean, self.standard_error),
        }
    }
}

/// Work of a known size, such as building a table.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Progress {
    pub label: String,
    pub fraction: f64,
}

/// A solution that has been replayed, with the moment of its finding.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checked {
    pub solution: Solution,
    pub length: u32,
    pub nodes: u64,
    pub seconds: f64,
    pub lower_bound: u32,
    pub counters: Vec<(String, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) struct Improvement {
    pub seconds: f64,
    pub length: u32,
}

/// Names a quantity of one solver's own. Curves with the same `y` and `x` share a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Curve {
    pub name: &'static str,
    pub x: &'static str,
    pub y: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Series {
    pub name: String,
    pub x: String,
    pub y: String,
    pub points: Thinned<[f64; 2]>,
}

/// A sequence of bounded size: evenly spaced items, and always the latest.
#[derive(Clone, Debug)]
pub(crate) struct Thinned<T> {
    items: Vec<T>,
    offered: u64,
    halvings: u32,
}

/// Only the items are stored, so only they are compared.
impl<T: PartialEq> PartialEq for Thinned<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T> Default for Thinned<T> {
    fn default() -> Self {
        Self { items: Vec::new(), offered: 0, halvings: 0 }
    }
}

impl<T> Thinned<T> {
    const CAPACITY: usize = 256;

    /// The items of a sequence that has ended, as a record stored them.
    pub fn finished(items: Vec<T>) -> Self {
        Self { items, ..Self::default() }
    }

    pub fn push(&mut self, item: T) {
        let latest_is_off_grid = self.offered > 0 && !(self.offered - 1).is_multiple_of(1 << self.halvings);
        if latest_is_off_grid {
            self.items.pop();
        }
        if self.items.len() >= Self::CAPACITY {
            let mut keep = false;
            self.items.retain(|_| {
                keep = !keep;
                keep
            });
            self.halvings += 1;
        }
        self.items.push(item);
        self.offered += 1;
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

/// The totals and history of one run.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Statistics {
    pub nodes: u64,
    /// Search time, without table loading and pauses.
    pub seconds: f64,
    pub solutions: u64,
    /// No solution is shorter than this.
    pub lower_bound: u32,
    /// Bytes of tables and of whatever else the solver reserved.
    pub memory_bytes: u64,
    pub phases: Vec<Phase>,
    /// The index of the phase entered last.
    pub current_phase: usize,
    pub cut_causes: Vec<String>,
    pub counters: Vec<(String, u64)>,
    /// Seconds, nodes so far and the depth of the node then being expanded.
    pub timeline: Thinned<[f64; 3]>,
    pub improvements: Vec<Improvement>,
    pub series: Vec<Series>,
    pub counts: Option<Counts>,
    /// The estimated raw number of solutions.
    pub estimate: Option<Estimate>,
    /// The nodes that the search is expected to have expanded when it ends.
    pub expected_nodes: Option<Estimate>,
    pub progress: Option<Progress>,
}

impl Statistics {
    /// Makes the phase of that name the current one, and gives its index.
    pub fn enter_phase(&mut self, name: &str) -> usize {
        if let [only] = &mut self.phases[..]
            && only.depths.is_empty()
            && only.name == Phase::unnamed().name
        {
            name.clone_into(&mut only.name);
        }
        self.current_phase = self.phases.iter().position(|phase| phase.name == name).unwrap_or_else(|| {
            self.phases.push(Phase { name: name.to_owned(), ..Phase::default() });
            self.phases.len() - 1
        });
        self.current_phase
    }

    /// The rows of all phases, added up.
    pub fn depths(&self) -> Vec<DepthRow> {
        let deepest = self.phases.iter().map(|phase| phase.depths.len()).max();
        let mut rows = vec![DepthRow::default(); deepest.unwrap_or(0)];
        for phase in &self.phases {
            rows.iter_mut().zip(&phase.depths).for_each(|(total, row)| total.add(row));
        }
        rows
    }

    pub fn best_length(&self) -> Option<u32> {
        self.improvements.last().map(|best| best.length)
    }

    /// The share of the expected nodes that is done, and the seconds left if the tree is two
    /// standard errors smaller or larger than estimated. `None` once the estimate is outrun.
    pub fn outlook(&self) -> Option<(f64, [f64; 2])> {
        let (expected, done) = (self.expected_nodes?, self.nodes as f64);
        let speed = self.nodes_per_second().filter(|speed| *speed > 0.0)?;
        let left = [-2.0, 2.0]
            .map(|errors| (expected.mean + errors * expected.standard_error - done).max(0.0) / speed);
        (left[1] > 0.0 && left[1].is_finite()).then(|| ((done / expected.mean).min(0.99), left))
    }

    /// One line on a search under way.
    pub fn summary(&self) -> String {
        let parts = [
            self.phases.get(self.current_phase).map(|phase| phase.name.clone()),
            Some(format!("{} nodes in {}", grouped(self.nodes), duration(self.seconds))),
            (self.lower_bound > 1).then(|| format!("length at least {}", self.lower_bound)),
            self.best_length().map(|length| format!("best {length}")),
            self.counts.map(|counts| format!("{} solutions so far", grouped(counts.raw))),
            self.estimate.map(|estimate| format!("about {estimate} solutions")),
            self.outlook()
                .map(|(_, [least, most])| format!("{} to {} left", duration(least), duration(most))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| self.nodes as f64 / self.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_ends_and_even_spacing() {
        let mut thinned = Thinned::default();
        (0..100_001).for_each(|item| thinned.push(item));
        let (latest, grid) = thinned.items().split_last().unwrap();
        assert_eq!((grid[0], *latest), (0, 100_000));
        assert!((128..=256).contains(&grid.len()));
        assert!(grid.windows(2).all(|pair| pair[1] - pair[0] == grid[1]));
    }
}
