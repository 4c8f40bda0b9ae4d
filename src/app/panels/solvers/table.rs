//! The table of runs.

use egui::{Align, Color32, Label, Layout, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder};

use crate::app::theme::Tones;
use crate::app::widgets::compact;
use crate::app::{Action, Actions, View};
use crate::lab::{Run, Status};
use crate::store::text::{duration, grouped};

const ROW_HEIGHT: f32 = 22.0;
const LEAST_NAME_WIDTH: f32 = 86.0;
/// After the solver and its status: each column's title, width and meaning.
const FIGURES: [(&str, f32, &str); 5] = [
    ("Length", 42.0, "Of the best solution; or, after ≥, the least that the solver has proved."),
    ("Optimal", 64.0, "Whether the solver proved that no solution is shorter."),
    ("Nodes", 44.0, "Nodes expanded. A node is different work in each solver."),
    ("Nodes/s", 48.0, "Nodes expanded a second."),
    ("Time", 54.0, "Search time, without loading or building tables."),
];

pub(super) fn show(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let (runs, tones) = (view.runs, Tones::of(ui));
    // A placement puzzle's lengths are all alike, so they make way in a narrow panel.
    let spare = |first: usize| {
        ui.available_width() - 96.0 - FIGURES[first..].iter().map(|(_, width, _)| width + 4.0).sum::<f32>()
    };
    let first = if view.puzzle.info().starts_empty && spare(0) < 2.0 * LEAST_NAME_WIDTH { 2 } else { 0 };
    let (name_width, shown) = (spare(first).max(LEAST_NAME_WIDTH), &FIGURES[first..]);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 1.0);
        let table = TableBuilder::new(ui).vscroll(false).striped(true).sense(Sense::click());
        let table = table.cell_layout(Layout::left_to_right(Align::Center));
        let table = table.column(Column::exact(name_width)).column(Column::exact(90.0));
        let table = shown.iter().fold(table, |table, (_, width, _)| table.column(Column::exact(*width)));
        let title = |text: &str| RichText::new(text).small().weak();
        let table = table.header(18.0, |mut row| {
            row.col(|ui| _ = ui.label(title("Solver")));
            row.col(|ui| _ = ui.label(title("Status")));
            for (name, _, help) in shown {
                row.col(|ui| figure(ui, title(name), help));
            }
        });
        table.body(|body| {
            body.rows(ROW_HEIGHT, runs.all().len(), |mut row| {
                let (index, run) = (row.index(), &runs.all()[row.index()]);
                row.set_selected(runs.selected().is_some_and(|selected| selected.id == run.id));
                row.col(|ui| {
                    ui.colored_label(tones.series(index), "●");
                    ui.add(Label::new(runs.label(run)).truncate());
                });
                row.col(|ui| {
                    let (status, colour) = status_of(run, tones);
                    if !run.is_finished() {
                        ui.spacing_mut().button_padding.x = 4.0;
                        let stop =
                            ui.small_button("⏹").accessible_name(format!("Cancel {}", runs.label(run)));
                        if stop.on_hover_text("Cancel this run.").clicked() {
                            actions.push(Action::Cancel(run.id));
                        }
                    }
                    ui.add(Label::new(RichText::new(status).color(colour)).truncate());
                });
                for (text, exact) in figures(run).into_iter().skip(first) {
                    row.col(|ui| figure(ui, text.into(), &exact));
                }
                let response = row.response();
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(
                        egui::accesskit::Role::Button,
                        true,
                        format!("Run of {}", runs.label(run)),
                    )
                });
                if response.clicked() {
                    actions.push(Action::Select(run.id, 0));
                }
            });
        });
    });
}

fn figure(ui: &mut Ui, text: RichText, help: &str) {
    let label =
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(Label::new(text).extend())).inner;
    if !help.is_empty() {
        label.on_hover_text(help);
    }
}

fn status_of(run: &Run, tones: &Tones) -> (String, Color32) {
    match run.record.as_ref().map(|record| record.status) {
        Some(status @ Status::Solved) => (status.to_string(), tones.good),
        Some(status @ (Status::Failed | Status::Invalid)) => (status.to_string(), tones.bad),
        Some(status @ Status::Cancelled) => (status.to_string(), tones.weak),
        Some(status) => (status.to_string(), tones.warning),
        None if run.statistics.progress.is_some() => ("tables".to_owned(), tones.link),
        None if run.is_paused() => ("paused".to_owned(), tones.warning),
        None if run.started => ("running".to_owned(), tones.link),
        None => ("waiting".to_owned(), tones.weak),
    }
}

/// The cells under [`FIGURES`], each with its exact value where that is longer.
fn figures(run: &Run) -> [(String, String); 5] {
    let statistics = &run.statistics;
    let (length, bound, nodes, seconds) = match &run.record {
        Some(record) => (record.length, record.lower_bound, record.nodes, record.seconds),
        None => (statistics.best_length(), statistics.lower_bound, statistics.nodes, statistics.seconds),
    };
    let optimal = match &run.record {
        _ if run.spec.puzzle.info().starts_empty => "–",
        Some(record) if record.optimal => "proved",
        Some(record) if record.length.is_some() => "no proof",
        _ => "–",
    };
    let length = length
        .map(grouped)
        .or((bound > 0 && !run.spec.puzzle.info().starts_empty).then(|| format!("≥ {bound}")));
    let rate = (seconds > 0.0).then(|| compact((nodes as f64 / seconds).round()));
    let or_dash = |text: Option<String>| (text.unwrap_or_else(|| "–".to_owned()), String::new());
    [
        or_dash(length),
        (optimal.to_owned(), String::new()),
        (compact(nodes as f64), grouped(nodes)),
        or_dash(rate),
        or_dash((seconds > 0.0).then(|| duration(seconds))),
    ]
}
