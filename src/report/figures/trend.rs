//! How a cost changes with the depth of the instances, or with a swept setting: runs under a line of medians.

use std::collections::BTreeMap;

use super::{ReportPlot, axis_of, indexed_runs, solution_length, varies};
use crate::lab::comparison::{Bounds, Comparison, Measure, Observation};
use crate::report::plot::shortened;
use crate::report::{Axis, Mark, Plot, PlotPoint, PlotSeries, Scale};

const CAPTION: &str = "Lines join the medians, where the runs settle them. A dot is a run that finished. A cross \
                       is one that did not, at what it had spent.";
/// The lines stand side by side within this share of a step, so that their dots do not mix.
const SPREAD: f64 = 0.4;

/// The runs of one line.
struct TrendLine<'a> {
    label: &'a str,
    /// The indexes of the runs at each place along the level axis.
    runs_at: BTreeMap<u32, Vec<usize>>,
}

/// Against the random walk's length or, where positions have none, the optimal solution's.
pub(super) fn against_depth(comparison: &Comparison, measure: Measure) -> Option<ReportPlot> {
    let runs = comparison.runs();
    let by_walk = varies(runs.iter().filter_map(|run| run.walk_length));
    let by_optimum = measure != Measure::Length
        && runs.iter().all(|run| run.optimal)
        && varies(runs.iter().filter_map(solution_length));
    if !by_walk && !by_optimum {
        return None;
    }

    let mut lines = Vec::new();
    for entrant in 0..comparison.entrants.len() {
        let mut line = TrendLine { label: comparison.label(entrant), runs_at: BTreeMap::new() };
        for (index, run) in indexed_runs(comparison, entrant) {
            if let Some(depth) = if by_walk { run.walk_length } else { solution_length(run) } {
                line.runs_at.entry(depth).or_default().push(index);
            }
        }
        lines.push(line);
    }

    let depth = if by_walk { "length of the random walk" } else { "optimal length" };
    let x = Axis::new(format!("{depth} ({})", comparison.length_unit), Scale::Whole);
    Some(ReportPlot::new("By depth", "depth", CAPTION, trend(comparison, measure, "depth", x, &lines)))
}

/// Against the first setting that is swept, if any is.
pub(super) fn against_setting(comparison: &Comparison, measure: Measure) -> Option<ReportPlot> {
    let setting = &comparison.entrants.iter().find_map(|entrant| entrant.sweep.as_ref())?.setting;

    let mut values: Vec<String> = Vec::new();
    let mut lines: Vec<TrendLine<'_>> = Vec::new();
    for (index, entrant) in comparison.entrants.iter().enumerate() {
        let Some(sweep) = entrant.sweep.as_ref().filter(|sweep| sweep.setting == *setting) else { continue };
        let place = values.iter().position(|value| *value == sweep.value).unwrap_or(values.len());
        if place == values.len() {
            values.push(sweep.value.clone());
        }

        // The entrants of one sweep follow each other.
        if lines.last().is_none_or(|line| line.label != sweep.shared_label) {
            lines.push(TrendLine { label: &sweep.shared_label, runs_at: BTreeMap::new() });
        }
        let line = lines.last_mut().expect("this entrant's line is the last");
        for run in comparison.range_of(index) {
            line.runs_at.entry(place as u32).or_default().push(run);
        }
    }

    let setting = shortened(setting);
    let x = Axis::new(&setting, Scale::Names(values));
    Some(ReportPlot::new("By setting", "setting", CAPTION, trend(comparison, measure, &setting, x, &lines)))
}

fn trend(comparison: &Comparison, measure: Measure, against: &str, x: Axis, lines: &[TrendLine<'_>]) -> Plot {
    let spacing = SPREAD / lines.len().max(4) as f64;
    let middle = (lines.len() as f64 - 1.0) / 2.0;

    let (mut behind, mut in_front) = (Vec::new(), Vec::new());
    for (style, line) in lines.iter().enumerate() {
        let nudge = (style as f64 - middle) * spacing;
        let (mut finished, mut unfinished, mut medians) = (Vec::new(), Vec::new(), Vec::new());
        for (place, indexes) in &line.runs_at {
            let place = f64::from(*place);
            for &index in indexes {
                let run = &comparison.runs()[index];
                let Some(spent) = measure.spent(run) else { continue };
                let points = if run.finished() { &mut finished } else { &mut unfinished };
                points.push(PlotPoint::of_run([place, spent], index).nudged(nudge));
            }
            if let Some((median, index)) = median_run(comparison.runs(), indexes, measure) {
                medians.push(PlotPoint::of_run([place, median], index).nudged(nudge));
            }
        }

        for (kind, mark, points) in
            [("finished", Mark::Cloud, finished), ("unfinished", Mark::Crosses, unfinished)]
        {
            let series = PlotSeries::new(format!("{}: {kind} runs", line.label), style, mark, points);
            behind.push(PlotSeries { is_in_legend: false, ..series });
        }
        in_front.push(PlotSeries::new(line.label, style, Mark::Joined, medians));
    }
    behind.append(&mut in_front);

    let mut title = format!("{} against {against}", measure.noun());
    title[..1].make_ascii_uppercase();
    Plot::new(title, x, axis_of(comparison, measure), behind)
}

/// The median cost of some runs, if they settle it, and the index of the run that is nearest to it.
fn median_run(runs: &[Observation], indexes: &[usize], measure: Measure) -> Option<(f64, usize)> {
    let median = Bounds::median_of(indexes.iter().map(|index| &runs[*index]), measure).exact()?;
    let gap = |index: &usize| measure.of(&runs[*index]).map_or(f64::INFINITY, |cost| (cost - median).abs());
    let nearest = indexes.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    Some((median, *nearest))
}
