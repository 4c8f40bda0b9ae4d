//! The plots of solution length: its histogram, length against time, and the best length so far.

use std::collections::BTreeMap;

use super::{ReportPlot, axis_of, indexed_runs, solution_length};
use crate::lab::comparison::statistics::mean;
use crate::lab::comparison::{Comparison, Measure, Observation};
use crate::report::plot::round_step;
use crate::report::{Axis, Mark, Plot, PlotPoint, PlotSeries, Scale};

const MAX_BINS: f64 = 40.0;
/// The share of a bin that its bars fill.
const BAR_FILL: f64 = 0.86;
/// At how many moments the best length so far is taken.
const MOMENTS: u32 = 120;

/// One entrant's runs in one bin.
struct LengthBin {
    runs: usize,
    /// The index of the run that a click opens.
    slowest: usize,
}

pub(super) fn histogram(comparison: &Comparison) -> ReportPlot {
    let lengths = || comparison.runs().iter().filter_map(solution_length);
    let spread =
        lengths().max().expect("there are solutions") - lengths().min().expect("there are solutions");
    let bin_size = round_step(f64::from(spread + 1) / MAX_BINS).max(1.0);
    let bins: Vec<BTreeMap<u32, LengthBin>> =
        (0..comparison.entrants.len()).map(|entrant| bins_of(comparison, entrant, bin_size as u32)).collect();

    // Only the entrants that share a bin need make room for each other in it.
    let mut sharers: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (entrant, own_bins) in bins.iter().enumerate() {
        for number in own_bins.keys() {
            sharers.entry(*number).or_default().push(entrant);
        }
    }
    let most_sharers = sharers.values().map(Vec::len).fold(1, usize::max);
    let width = BAR_FILL * bin_size / most_sharers as f64;

    let mut series = Vec::new();
    for (entrant, own_bins) in bins.iter().enumerate() {
        let mut bars = Vec::new();
        for (number, bin) in own_bins {
            let centre = f64::from(*number) * bin_size + (bin_size - 1.0) / 2.0;
            let to_the_left = sharers[number].iter().filter(|other| **other < entrant).count();
            let nudge = (to_the_left as f64 - (sharers[number].len() - 1) as f64 / 2.0) * width;
            bars.push(PlotPoint::of_run([centre, bin.runs as f64], bin.slowest).nudged(nudge));
        }
        series.push(PlotSeries::new(comparison.label(entrant), entrant, Mark::Bars { width }, bars));
    }

    let binning = if bin_size > 1.0 { format!(", in bins of {bin_size}") } else { String::new() };
    let caption = format!(
        "How many runs found a solution of each length{binning}. Runs with no solution are not shown."
    );
    let (x, y) = (axis_of(comparison, Measure::Length), Axis::new("runs", Scale::Whole));
    ReportPlot::new("Lengths", "lengths", &caption, Plot::new("Solution lengths", x, y, series))
}

/// The bins that hold any of an entrant's runs, by their numbers.
fn bins_of(comparison: &Comparison, entrant: usize, bin_size: u32) -> BTreeMap<u32, LengthBin> {
    let mut bins = BTreeMap::new();
    for (index, run) in indexed_runs(comparison, entrant) {
        let Some(length) = solution_length(run) else { continue };
        let bin = bins.entry(length / bin_size).or_insert(LengthBin { runs: 0, slowest: index });
        bin.runs += 1;
        if run.seconds > comparison.runs()[bin.slowest].seconds {
            bin.slowest = index;
        }
    }
    bins
}

pub(super) fn against_time(comparison: &Comparison) -> ReportPlot {
    let mut series = Vec::new();
    for entrant in 0..comparison.entrants.len() {
        let mut dots = Vec::new();
        for (index, run) in indexed_runs(comparison, entrant) {
            if let Some(length) = solution_length(run) {
                dots.push(PlotPoint::of_run([run.seconds, length.into()], index));
            }
        }
        series.push(PlotSeries::new(comparison.label(entrant), entrant, Mark::Dots, dots));
    }

    let caption =
        "One point for each solution. Lower and further left is better. Runs with no solution are not shown.";
    let (x, y) = (axis_of(comparison, Measure::Time), axis_of(comparison, Measure::Length));
    ReportPlot::new("Length, time", "length-time", caption, Plot::new("Length against time", x, y, series))
}

/// `None` unless some solver improved on its first solution.
pub(super) fn best_so_far(comparison: &Comparison) -> Option<ReportPlot> {
    if comparison.runs().iter().all(|run| run.improvements.len() <= 1) {
        return None;
    }

    let x = axis_of(comparison, Measure::Time);
    let end = comparison.runs().iter().map(|run| run.seconds).fold(0.0, f64::max);
    let mut series = Vec::new();
    for entrant in 0..comparison.entrants.len() {
        let points = mean_best_lengths(comparison.runs_of(entrant), &x, end);
        series.push(PlotSeries::new(comparison.label(entrant), entrant, Mark::Steps, points));
    }

    let caption = "The mean length of the best solution so far, over the runs that found one, from the moment \
                   that they all had.";
    let y = Axis::new(format!("mean best length ({})", comparison.length_unit), Scale::Whole);
    Some(ReportPlot::new(
        "Best so far",
        "anytime",
        caption,
        Plot::new("Best length against time", x, y, series),
    ))
}

/// The mean best length at moments spread evenly along the axis, up to `end` seconds.
fn mean_best_lengths(runs: &[Observation], axis: &Axis, end: f64) -> Vec<[f64; 2]> {
    // An earlier mean would be of fewer runs, and could rise as the others join it.
    let solved: Vec<&Observation> = runs.iter().filter(|run| solution_length(run).is_some()).collect();
    let first_times = solved.iter().filter_map(|run| run.improvements.first()).map(|first| first.seconds);
    let Some(start) = first_times.reduce(f64::max) else { return Vec::new() };

    let (first_place, last_place) = (axis.place(start), axis.place(end));
    let mut points = Vec::new();
    for moment in 0..=MOMENTS {
        let place = first_place + (last_place - first_place) * f64::from(moment) / f64::from(MOMENTS);
        // The way through a logarithm may leave a time just short of the improvement that it came from.
        let seconds = axis.value_at(place) * (1.0 + 1e-9);
        if let Some(length) = mean(solved.iter().filter_map(|run| best_length_by(run, seconds))) {
            points.push([seconds, length]);
        }
    }
    points
}

fn best_length_by(run: &Observation, seconds: f64) -> Option<f64> {
    let latest = run.improvements.iter().rfind(|found| found.seconds <= seconds)?;
    Some(latest.length.into())
}
