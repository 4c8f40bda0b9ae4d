//! The Statistics panel: live plots of the runs, laid over each other.

use egui::Ui;

use crate::app::panel::Panel;
use crate::app::widgets::{hint, show_plot, title_of};
use crate::app::{Actions, View};
use crate::lab::Run;
use crate::report::{Axis, Mark, Plot, PlotSeries, Scale};

/// With less room for each, the plots are shown one at a time.
const LEAST_PLOT: egui::Vec2 = egui::vec2(270.0, 190.0);
const LEAST_HEIGHT: f32 = 150.0;
const TOOLBAR_HEIGHT: f32 = 30.0;
/// Runs whose times differ by more than this factor are compared on log scales.
const LOG_SPREAD: f64 = 50.0;

#[derive(Default)]
pub(super) struct StatisticsPanel {
    /// The plot on show, when there is room for only one.
    chosen: usize,
    /// `None` until the user has chosen.
    is_logarithmic: Option<bool>,
}

/// A plot with the short name by which it is chosen.
struct NamedPlot {
    name: String,
    plot: Plot,
}

impl Panel for StatisticsPanel {
    fn id(&self) -> &'static str {
        "statistics"
    }

    fn title(&self) -> &'static str {
        "Statistics"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        if view.runs.all().is_empty() {
            hint(
                ui,
                "Press Solve, and each run's nodes, depths and best length are plotted here as it goes.",
            );
            return;
        }

        let is_logarithmic = self.is_logarithmic.unwrap_or_else(|| times_are_spread(view.runs.all()));
        let mut plots = standard_plots(view, is_logarithmic);
        plots.extend(solvers_own_plots(view));

        let room = ui.available_size() - egui::vec2(0.0, TOOLBAR_HEIGHT);
        let most_rows = ((room.y / LEAST_PLOT.y) as usize).max(1);
        let columns = plots.len().div_ceil(most_rows);
        let all_fit = room.x / columns as f32 >= LEAST_PLOT.x;
        self.toolbar(ui, if all_fit { &[] } else { &plots }, is_logarithmic);

        if all_fit {
            show_in_columns(ui, &plots, columns, actions);
        } else {
            self.chosen = self.chosen.min(plots.len() - 1);
            show_plot(ui, &plots[self.chosen].plot, (ui.available_height() - 2.0).max(LEAST_HEIGHT), actions);
        }
    }
}

impl StatisticsPanel {
    fn toolbar(&mut self, ui: &mut Ui, choices: &[NamedPlot], mut is_logarithmic: bool) {
        ui.horizontal_wrapped(|ui| {
            for (index, choice) in choices.iter().enumerate() {
                ui.selectable_value(&mut self.chosen, index, &choice.name);
            }

            let help = "For time and nodes, so that a quick run and a slow one can both be read.";
            if ui.checkbox(&mut is_logarithmic, "Log scales").on_hover_text(help).changed() {
                self.is_logarithmic = Some(is_logarithmic);
            }
        });
    }
}

fn show_in_columns(ui: &mut Ui, plots: &[NamedPlot], columns: usize, actions: &mut Actions) {
    let rows = plots.len().div_ceil(columns);
    let height = (ui.available_height() / rows as f32 - 6.0).max(LEAST_HEIGHT);
    for row in plots.chunks(columns) {
        ui.columns(row.len(), |uis| {
            for (ui, named) in uis.iter_mut().zip(row) {
                show_plot(ui, &named.plot, height, actions);
            }
        });
    }
}

fn times_are_spread(runs: &[Run]) -> bool {
    let (mut shortest, mut longest) = (f64::INFINITY, 0.0_f64);
    for run in runs.iter().filter(|run| run.statistics.seconds > 0.0) {
        shortest = shortest.min(run.statistics.seconds);
        longest = longest.max(run.statistics.seconds);
    }
    longest > LOG_SPREAD * shortest
}

/// The plots that every solver has.
fn standard_plots(view: &View, is_logarithmic: bool) -> Vec<NamedPlot> {
    let time = Axis::time("time", if is_logarithmic { Scale::Log } else { Scale::Linear });
    let nodes = Axis::new("nodes", if is_logarithmic { Scale::Log } else { Scale::Whole });
    let series = series_of_each_run(view, Mark::Line, nodes_over_time);
    let by_time = Plot::new("Nodes against time", time.clone(), nodes, series);

    let (depth, nodes) = (Axis::new("depth", Scale::Whole), Axis::new("nodes", Scale::Log));
    let by_depth =
        Plot::new("Nodes per depth", depth, nodes, series_of_each_run(view, Mark::Joined, nodes_by_depth));

    let mut plots = vec![
        NamedPlot { name: "Nodes".to_owned(), plot: by_time },
        NamedPlot { name: "Depths".to_owned(), plot: by_depth },
    ];

    // Where only the state reached matters, a length says nothing.
    if view.puzzle.info().path_matters {
        let length = Axis::new(format!("length ({})", view.puzzle.info().length_unit), Scale::Whole);
        let series = series_of_each_run(view, Mark::DottedSteps, best_lengths);
        let plot = Plot::new("Best length against time", time, length, series);
        plots.push(NamedPlot { name: "Length".to_owned(), plot });
    }
    plots
}

/// A run's index is its style, so that it has one colour everywhere.
fn series_of_each_run(view: &View, mark: Mark, points_of: fn(&Run) -> Vec<[f64; 2]>) -> Vec<PlotSeries> {
    let mut series = Vec::new();
    for (index, run) in view.runs.all().iter().enumerate() {
        let points = points_of(run);
        if !points.is_empty() {
            series.push(PlotSeries::new(legend_name(view, run), index, mark, points));
        }
    }
    series
}

/// A run that the debugger slowed must not pass for a slow solver.
fn legend_name(view: &View, run: &Run) -> String {
    let label = view.runs.label(run);
    if run.control.watch().is_slowed { format!("{label} (slowed)") } else { label }
}

/// The curves of one quantity against another, from all the runs that report it.
struct CurveGroup<'a> {
    x: &'a str,
    y: &'a str,
    series: Vec<PlotSeries>,
}

/// The plots of the quantities that solvers report of their own, such as a temperature.
fn solvers_own_plots(view: &View) -> Vec<NamedPlot> {
    let mut groups: Vec<CurveGroup<'_>> = Vec::new();
    for (style, run) in view.runs.all().iter().enumerate() {
        for curve in &run.statistics.series {
            let known = groups.iter().position(|group| group.x == curve.x && group.y == curve.y);
            let index = known.unwrap_or(groups.len());
            if known.is_none() {
                groups.push(CurveGroup { x: &curve.x, y: &curve.y, series: Vec::new() });
            }

            // A run's curves share its colour, so all but the first are dashed.
            let series = &mut groups[index].series;
            let mark =
                if series.iter().any(|other| other.style == style) { Mark::Dashes } else { Mark::Line };
            let name = format!("{}: {}", view.runs.label(run), curve.name);
            series.push(PlotSeries::new(name, style, mark, curve.points.items().iter().copied()));
        }
    }

    let mut plots = Vec::new();
    for CurveGroup { x, y, series } in groups {
        let title = title_of(&format!("{y} by {x}"));
        let plot = Plot::new(title, Axis::new(x, Scale::Linear), Axis::new(y, Scale::Linear), series);
        plots.push(NamedPlot { name: title_of(y), plot });
    }
    plots
}

fn nodes_over_time(run: &Run) -> Vec<[f64; 2]> {
    let statistics = &run.statistics;
    let lacks_nodes = run.record.as_ref().is_some_and(|record| record.lacks_nodes);
    if statistics.seconds <= 0.0 || lacks_nodes {
        return Vec::new();
    }

    let mut points = vec![[0.0, 0.0]];
    for [seconds, nodes, _] in statistics.timeline.items() {
        if *seconds > 0.0 {
            points.push([*seconds, *nodes]);
        }
    }
    points.push([statistics.seconds, statistics.nodes as f64]);
    points.dedup();
    points
}

fn nodes_by_depth(run: &Run) -> Vec<[f64; 2]> {
    let mut points = Vec::new();
    for (depth, row) in run.statistics.depths().into_iter().enumerate() {
        if row.expanded > 0 {
            points.push([depth as f64, row.expanded as f64]);
        }
    }
    points
}

fn best_lengths(run: &Run) -> Vec<[f64; 2]> {
    let statistics = &run.statistics;
    let mut points: Vec<[f64; 2]> =
        statistics.improvements.iter().map(|best| [best.seconds, best.length.into()]).collect();

    // The last length holds until the run's end.
    if let Some(length) = statistics.best_length() {
        points.push([statistics.seconds, length.into()]);
    }
    points
}
