//! The plots and figures of the tables that have been built.

use egui::Ui;

use crate::app::Actions;
use crate::app::widgets::{figure_grid, show_plot};
use crate::report::{Axis, Mark, Plot, PlotSeries, Scale};
use crate::solver::{HeuristicStudy, IterationCost, PatternStudy};
use crate::store::excerpt;

/// Predictions go far beyond any search, and would squeeze the measured points into a corner.
const MOST_PLOTTED_NODES: f64 = 1e10;
const PLOT_HEIGHT: f32 = 230.0;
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
            show_plot(ui, &histograms(study), PLOT_HEIGHT, actions);
        }
    };
    let costs = |ui: &mut Ui, actions: &mut Actions| {
        show_plot(ui, &nodes(studies), PLOT_HEIGHT, actions);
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

fn histograms(study: &HeuristicStudy) -> Plot {
    let mark = if study.tables.len() == 1 { Mark::Bars { width: 0.8 } } else { Mark::Joined };
    let mut series = Vec::new();
    for (style, table) in study.tables.iter().enumerate() {
        let points =
            table.histogram.iter().enumerate().map(|(distance, count)| [distance as f64, *count as f64]);
        series.push(PlotSeries::new(&table.plan.name, style, mark, points));
    }

    let (x, y) = (Axis::new("distance (turns)", Scale::Whole), Axis::new("entries", Scale::Log));
    Plot::new("Entries by distance", x, y, series)
}

fn nodes(studies: &[HeuristicStudy]) -> Plot {
    let mut series = Vec::new();
    for (style, study) in studies.iter().enumerate() {
        let (mut predicted, mut measured) = (Vec::new(), Vec::new());
        for cost in study.iterations.iter().filter(|cost| cost.predicted <= MOST_PLOTTED_NODES) {
            predicted.push([cost.bound as f64, cost.predicted]);
            if let Some(nodes) = cost.measured {
                measured.push([cost.bound as f64, nodes]);
            }
        }
        series.push(PlotSeries::new(format!("{}, predicted", study.choice), style, Mark::Dashes, predicted));
        series.push(PlotSeries::new(format!("{}, measured", study.choice), style, Mark::Dots, measured));
    }

    let (x, y) = (Axis::new("bound (turns)", Scale::Whole), Axis::new("nodes", Scale::Log));
    Plot::new("Nodes of one IDA* iteration", x, y, series)
}
