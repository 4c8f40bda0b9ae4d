//! The plots and figures of the tables that have been built.

use egui::Ui;

use crate::app::Actions;
use crate::app::widgets::{Chart, Mark, Scale, Trace, figure_grid};
use crate::solver::{HeuristicStudy, IterationCost, PatternStudy};
use crate::store::excerpt;

/// Predictions go far beyond any search, and would squeeze the measured points into a corner.
const MOST_PLOTTED_NODES: f64 = 1e10;
const CHART_HEIGHT: f32 = 230.0;
const SIDE_BY_SIDE_WIDTH: f32 = 760.0;

pub(super) fn show(ui: &mut Ui, studies: &[HeuristicStudy], shown: &mut usize, actions: &mut Actions) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Results of");
        for (index, study) in studies.iter().enumerate() {
            ui.selectable_value(shown, index, excerpt(&study.choice))
                .on_hover_text("List this choice's figures.");
        }
    });
    let study = &studies[*shown];
    let distances = |ui: &mut Ui, actions: &mut Actions| {
        if study.tables.is_empty() {
            ui.weak("With no table, IDA* is plain iterative deepening.");
        } else {
            figure_grid(ui, PatternStudy::HEADINGS, study.tables.iter().map(PatternStudy::cells));
            histograms(study).show(ui, CHART_HEIGHT, actions);
        }
    };
    let costs = |ui: &mut Ui, actions: &mut Actions| {
        nodes(studies).show(ui, CHART_HEIGHT, actions);
        figure_grid(ui, IterationCost::HEADINGS, study.iterations.iter().map(IterationCost::cells));
    };
    if ui.available_width() >= SIDE_BY_SIDE_WIDTH {
        ui.columns_const(|[left, right]| {
            distances(left, actions);
            costs(right, actions);
        });
    } else {
        distances(ui, actions);
        costs(ui, actions);
    }
}

fn histograms(study: &HeuristicStudy) -> Chart {
    let mark = if study.tables.len() == 1 { Mark::Bars } else { Mark::Joined };
    let trace = |(colour, table): (usize, &PatternStudy)| {
        let points =
            table.histogram.iter().zip(0..).map(|(count, distance)| [f64::from(distance), *count as f64]);
        Trace { name: table.plan.name.clone(), colour, mark, points: points.collect() }
    };
    let traces = study.tables.iter().enumerate().map(trace).collect();
    Chart::new("Entries by distance", ("distance (turns)", Scale::Whole), ("entries", Scale::Log), traces)
}

fn nodes(studies: &[HeuristicStudy]) -> Chart {
    let traces = |(colour, study): (usize, &HeuristicStudy)| {
        let costs = || study.iterations.iter().filter(|cost| cost.predicted <= MOST_PLOTTED_NODES);
        let predicted = costs().map(|cost| [cost.bound as f64, cost.predicted]).collect();
        let measured = costs().filter_map(|cost| Some([cost.bound as f64, cost.measured?])).collect();
        [("predicted", Mark::Dashes, predicted), ("measured", Mark::Points, measured)].map(
            |(kind, mark, points)| Trace { name: format!("{}, {kind}", study.choice), colour, mark, points },
        )
    };
    let traces = studies.iter().enumerate().flat_map(traces).collect();
    Chart::new("Nodes of one IDA* iteration", ("bound (turns)", Scale::Whole), ("nodes", Scale::Log), traces)
}
