//! What an instance cost an entrant, as far as its runs show.
//!
//! A finished run gives its cost exactly. A stopped run gives a lower bound: what it had spent. A run with a
//! fault gives nothing. So a cost is a range, and two costs are in a known order only if their ranges are apart.

use super::statistics::median;
use super::{Comparison, InstanceKey, Measure, Observation};

/// The range in which a cost lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: f64,
    /// Infinite where nothing bounds it.
    pub high: f64,
}

/// How the costs of two entrants on one instance compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PairOrder {
    /// The side, 0 or 1, that certainly costs less.
    WonBy(usize),
    Tied,
    Unknown,
}

impl Bounds {
    const UNKNOWN: Self = Self { low: 0.0, high: f64::INFINITY };

    fn exactly(value: f64) -> Self {
        Self { low: value, high: value }
    }

    fn of_run(run: &Observation, measure: Measure) -> Self {
        match measure.spent(run) {
            Some(cost) if run.finished() => Self::exactly(cost),
            Some(spent) if run.fault.is_none() && measure != Measure::Length => {
                Self { low: spent, high: f64::INFINITY }
            }
            _ => Self::UNKNOWN,
        }
    }

    /// The median cost of some runs. It has an upper bound only if more than half of them finished.
    pub fn median_of<'a>(runs: impl IntoIterator<Item = &'a Observation>, measure: Measure) -> Self {
        let mut each: Vec<Self> = runs.into_iter().map(|run| Self::of_run(run, measure)).collect();

        // A run with no solution has no length, long or short, so it has no place in the order.
        if measure == Measure::Length {
            let runs = each.len();
            each.retain(|bounds| bounds.exact().is_some());
            if 2 * each.len() <= runs {
                return Self::UNKNOWN;
            }
        }

        let low = median(each.iter().map(|bounds| bounds.low));
        let high = median(each.iter().map(|bounds| bounds.high));
        match (low, high) {
            (Some(low), Some(high)) => Self { low, high },
            _ => Self::UNKNOWN,
        }
    }

    /// The cost itself, if the runs settle it.
    pub fn exact(self) -> Option<f64> {
        if self.low == self.high { Some(self.low) } else { None }
    }

    /// The most that the cost can be, if anything bounds it.
    pub fn at_most(self) -> Option<f64> {
        if self.high.is_finite() { Some(self.high) } else { None }
    }

    fn raised_to(self, floor: f64) -> Self {
        Self { low: self.low.max(floor), high: self.high.max(floor) }
    }
}

/// One entrant on one instance. Its repeats count once, by their median.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cost {
    pub bounds: Bounds,
    /// The index of the median run.
    pub run: usize,
}

impl PairOrder {
    pub fn of([first, second]: [Cost; 2]) -> Self {
        if first.bounds.high < second.bounds.low {
            Self::WonBy(0)
        } else if second.bounds.high < first.bounds.low {
            Self::WonBy(1)
        } else if first.bounds.exact().is_some() && first.bounds == second.bounds {
            Self::Tied
        } else {
            Self::Unknown
        }
    }
}

/// The runs of one entrant on one instance.
#[derive(Clone, Copy)]
pub(super) struct Repeats<'a> {
    /// Never empty.
    pub runs: &'a [Observation],
    /// The index of the first of them among all runs.
    start: usize,
}

impl Repeats<'_> {
    pub fn instance(&self) -> InstanceKey {
        self.runs[0].instance
    }

    /// The median length of the solutions, if more than half of the repeats found one.
    pub fn length(&self) -> Option<f64> {
        self.cost_bounds(Measure::Length).exact()
    }

    fn cost_bounds(&self, measure: Measure) -> Bounds {
        match self.runs {
            // Most experiments have no repeats, and a large one asks this millions of times.
            [only] => Bounds::of_run(only, measure),
            runs => Bounds::median_of(runs, measure),
        }
    }

    pub fn cost(&self, measure: Measure) -> Cost {
        Cost { bounds: self.cost_bounds(measure).raised_to(measure.floor()), run: self.median_run(measure) }
    }

    /// Its index among all runs. An unfinished run ranks as the costliest.
    fn median_run(&self, measure: Measure) -> usize {
        if self.runs.len() == 1 {
            return self.start;
        }

        let mut ranked: Vec<(f64, usize)> = Vec::with_capacity(self.runs.len());
        for (offset, run) in self.runs.iter().enumerate() {
            ranked.push((Bounds::of_run(run, measure).high, self.start + offset));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (_, index) = ranked[ranked.len() / 2];
        index
    }
}

impl Comparison {
    /// One entrant's runs, instance by instance.
    pub(super) fn repeats_of(&self, entrant: usize) -> Vec<Repeats<'_>> {
        let mut all = Vec::new();
        let mut start = self.range_of(entrant).start;
        for runs in self.runs_of(entrant).chunk_by(|a, b| a.instance == b.instance) {
            all.push(Repeats { runs, start });
            start += runs.len();
        }
        all
    }

    /// The runs of two entrants on each instance that both have run.
    pub(super) fn paired_repeats(&self, [first, second]: [usize; 2]) -> Vec<[Repeats<'_>; 2]> {
        let partners = self.repeats_of(second);
        let mut pairs = Vec::new();
        for own in self.repeats_of(first) {
            if let Ok(index) = partners.binary_search_by_key(&own.instance(), Repeats::instance) {
                pairs.push([own, partners[index]]);
            }
        }
        pairs
    }

    /// The costs of two entrants on each instance that both have run. For lengths, it is each that both solved.
    pub fn paired_costs(&self, entrants: [usize; 2], measure: Measure) -> Vec<[Cost; 2]> {
        let mut pairs = Vec::new();
        for [first, second] in self.paired_repeats(entrants) {
            let pair = [first.cost(measure), second.cost(measure)];
            if measure != Measure::Length || PairOrder::of(pair) != PairOrder::Unknown {
                pairs.push(pair);
            }
        }
        pairs
    }
}
