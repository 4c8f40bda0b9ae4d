//! Live plots of the runs, laid over each other.

use egui::Ui;

use super::Panel;
use crate::app::widgets::{Chart, Mark, Scale, Trace, hint, title_of};
use crate::app::{Actions, View};
use crate::lab::Run;

/// With less room for each, the plots are shown one at a time.
const LEAST_PLOT: egui::Vec2 = egui::vec2(270.0, 190.0);
/// Runs whose times differ by more than this factor are compared on log scales.
const LOG_SPREAD: f64 = 50.0;

#[derive(Default)]
pub(super) struct Statistics {
    /// The plot on show, when there is room for only one.
    chosen: usize,
    /// Once the user has chosen.
    is_logarithmic: Option<bool>,
}

impl Panel for Statistics {
    fn id(&self) -> &'static str {
        "statistics"
    }

    fn title(&self) -> &'static str {
        "Statistics"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        if view.runs.all().is_empty() {
            return hint(
                ui,
                "Press Solve, and each run's nodes, depths and best length are plotted here as it goes.",
            );
        }
        let times =
            || view.runs.all().iter().map(|run| run.statistics.seconds).filter(|seconds| *seconds > 0.0);
        let is_spread = times().fold(0.0, f64::max) > LOG_SPREAD * times().fold(f64::INFINITY, f64::min);
        let mut is_logarithmic = self.is_logarithmic.unwrap_or(is_spread);
        let charts = charts(view, if is_logarithmic { Scale::Log } else { Scale::Linear });
        let room = ui.available_size() - egui::vec2(0.0, 30.0);
        let most_rows = ((room.y / LEAST_PLOT.y) as usize).max(1);
        let columns = charts.len().div_ceil(most_rows);
        let all_fit = room.x / columns as f32 >= LEAST_PLOT.x;
        ui.horizontal_wrapped(|ui| {
            for (index, (name, _)) in charts.iter().enumerate().filter(|_| !all_fit) {
                ui.selectable_value(&mut self.chosen, index, name);
            }
            let toggle = ui.checkbox(&mut is_logarithmic, "Log scales");
            if toggle
                .on_hover_text("For time and nodes, so that a quick run and a slow one can both be read.")
                .changed()
            {
                self.is_logarithmic = Some(is_logarithmic);
            }
        });
        if !all_fit {
            self.chosen = self.chosen.min(charts.len() - 1);
            charts[self.chosen].1.show(ui, (ui.available_height() - 2.0).max(150.0), actions);
            return;
        }
        let height = ui.available_height() / charts.len().div_ceil(columns) as f32 - 6.0;
        for row in charts.chunks(columns) {
            ui.columns(row.len(), |uis| {
                uis.iter_mut()
                    .zip(row)
                    .for_each(|(ui, (_, chart))| _ = chart.show(ui, height.max(150.0), actions));
            });
        }
    }
}

/// Each with a short name.
fn charts(view: &View, scale: Scale) -> Vec<(String, Chart)> {
    let runs = || view.runs.all().iter().enumerate();
    let traces = |mark: Mark, points: fn(&Run) -> Vec<[f64; 2]>| -> Vec<Trace> {
        let trace = |(colour, run)| Trace { name: view.runs.label(run), colour, mark, points: points(run) };
        runs().map(trace).filter(|trace| !trace.points.is_empty()).collect()
    };
    let (time, length) = ((Chart::TIME, scale), format!("length ({})", view.puzzle.info().length_unit));
    let whole_scale = if scale == Scale::Log { scale } else { Scale::Whole };
    let mut charts = vec![
        (
            "Nodes".to_owned(),
            Chart::new("Nodes against time", time, ("nodes", whole_scale), traces(Mark::Line, nodes)),
        ),
        (
            "Depths".to_owned(),
            Chart::new(
                "Nodes per depth",
                ("depth", Scale::Whole),
                ("nodes", Scale::Log),
                traces(Mark::Joined, depths),
            ),
        ),
        (
            "Length".to_owned(),
            Chart::new(
                "Best length against time",
                time,
                (&length, Scale::Whole),
                traces(Mark::Steps, lengths),
            ),
        ),
    ];
    // Every solution of a puzzle that is assembled is as long as any other.
    charts.truncate(if view.puzzle.info().starts_empty { 2 } else { 3 });
    for (colour, run) in runs() {
        for series in &run.statistics.series {
            let title = title_of(&format!("{} by {}", series.y, series.x));
            let index = charts.iter().position(|(_, chart)| chart.title == title).unwrap_or_else(|| {
                let chart =
                    Chart::new(&title, (&series.x, Scale::Linear), (&series.y, Scale::Linear), Vec::new());
                charts.push((title_of(&series.y), chart));
                charts.len() - 1
            });
            let traces = &mut charts[index].1.traces;
            // A run's curves share its colour, so all but the first are dashed.
            let mark =
                if traces.iter().any(|trace| trace.colour == colour) { Mark::Dashes } else { Mark::Line };
            let name = format!("{}: {}", view.runs.label(run), series.name);
            traces.push(Trace { name, colour, mark, points: series.points.items().to_vec() });
        }
    }
    charts
}

fn nodes(run: &Run) -> Vec<[f64; 2]> {
    let samples = run.statistics.timeline.items().iter().map(|[seconds, nodes, _]| [*seconds, *nodes]);
    let mut points: Vec<[f64; 2]> =
        samples.chain([[run.statistics.seconds, run.statistics.nodes as f64]]).collect();
    points.retain(|[seconds, _]| *seconds > 0.0);
    if !points.is_empty() {
        points.insert(0, [0.0, 0.0]);
    }
    points.dedup();
    points
}

fn depths(run: &Run) -> Vec<[f64; 2]> {
    let rows = run.statistics.depths().into_iter().enumerate().filter(|(_, row)| row.expanded > 0);
    rows.map(|(depth, row)| [depth as f64, row.expanded as f64]).collect()
}

/// The last length holds until the run's end.
fn lengths(run: &Run) -> Vec<[f64; 2]> {
    let found = run.statistics.improvements.iter().map(|best| [best.seconds, best.length.into()]);
    found.chain(run.statistics.best_length().map(|length| [run.statistics.seconds, length.into()])).collect()
}
