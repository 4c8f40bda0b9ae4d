//! The panel's tables. That of the runs draws only the rows in sight.

use egui::{Align, Button, Grid, Label, Layout, RichText, ScrollArea, Sense, Ui};
use egui_extras::{Column, TableBuilder};

use super::follower::Snapshot;
use crate::app::theme::Tones;
use crate::report::{Cell, Report, RunColumn, Table};

const ROW_HEIGHT: f32 = 19.0;
const MAX_NAME_WIDTH: f32 = 190.0;

fn cell(ui: &mut Ui, text: RichText, is_text: bool) -> egui::Response {
    match is_text {
        true => ui.add(Label::new(text).truncate()),
        false => {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(Label::new(text).extend())).inner
        }
    }
}

/// A long heading, on two lines.
fn folded(heading: &str) -> String {
    heading.replacen(' ', "\n", usize::from(heading.len() > 6))
}

/// A table that shows `rows` at a time, and scrolls sideways if it must.
pub(super) fn small(ui: &mut Ui, table: &Table, rows: usize) {
    if table.rows.is_empty() {
        ui.weak("It takes two solvers to make a test.");
        return;
    }
    let measure = |text: String, style: egui::TextStyle| {
        ui.painter().layout_no_wrap(text, style.resolve(ui.style()), Tones::of(ui).text).size().x
    };
    let width = |(index, column): (usize, &crate::report::Column)| {
        let longest = table.rows.iter().map(|row| row[index].shown()).max_by_key(|text| text.chars().count());
        let heading = measure(folded(&column.heading), egui::TextStyle::Small);
        heading.max(measure(longest.unwrap_or_default(), egui::TextStyle::Body)).min(MAX_NAME_WIDTH) + 4.0
    };
    let widths: Vec<f32> = table.columns.iter().enumerate().map(width).collect();
    let is_text: Vec<bool> = (0..widths.len()).map(|index| table.is_text(index)).collect();
    let area = ScrollArea::horizontal()
        .id_salt(table.id)
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::VisibleWhenNeeded);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 0.0);
        let builder = TableBuilder::new(ui)
            .id_salt(table.id)
            .striped(true)
            .cell_layout(Layout::left_to_right(Align::Center));
        let builder = builder.min_scrolled_height(0.0).max_scroll_height((rows as f32 + 0.5) * ROW_HEIGHT);
        let builder = widths.iter().fold(builder, |builder, width| builder.column(Column::exact(*width)));
        let builder = builder.header(28.0, |mut row| {
            for (column, is_text) in table.columns.iter().zip(&is_text) {
                let heading = RichText::new(folded(&column.heading)).small().weak();
                row.col(|ui| {
                    _ = cell(ui, heading, *is_text).on_hover_text(format!(
                        "{}\n\n{}",
                        column.help,
                        table.notes.join(" ")
                    ))
                });
            }
        });
        builder.body(|body| {
            body.rows(ROW_HEIGHT, table.rows.len(), |mut row| {
                for (value, is_text) in table.rows[row.index()].iter().zip(&is_text) {
                    row.col(|ui| _ = cell(ui, value.shown().into(), *is_text));
                }
            });
        });
        ui.add_space(5.0);
    });
}

/// Fills `height`, and gives the index of the run that was clicked.
pub(super) fn runs(
    ui: &mut Ui,
    shown: &Snapshot,
    sort: &mut (RunColumn, bool),
    selected: Option<usize>,
    height: f32,
) -> Option<usize> {
    let comparison = &shown.report.comparison;
    let has_repeats = shown.report.provenance.iter().any(|one| one.folder.manifest.experiment.repeats > 1);
    let columns: Vec<RunColumn> =
        RunColumn::ALL.into_iter().filter(|column| has_repeats || *column != RunColumn::Repeat).collect();
    let width = |column: &RunColumn| match column {
        RunColumn::Solver => Column::remainder().at_least(70.0).clip(true),
        RunColumn::Status => Column::exact(100.0),
        RunColumn::Nodes => Column::exact(80.0),
        _ => Column::exact(54.0),
    };
    let mut clicked = None;
    ui.scope(|ui| {
        ui.set_min_height(height - 6.0);
        ui.spacing_mut().item_spacing = egui::vec2(10.0, 0.0);
        let builder = TableBuilder::new(ui).id_salt("runs").striped(true).sense(Sense::click());
        let builder = builder
            .cell_layout(Layout::left_to_right(Align::Center))
            .min_scrolled_height(0.0)
            .max_scroll_height(height - 30.0);
        let builder = columns.iter().fold(builder, |builder, column| builder.column(width(column)));
        let builder = builder.header(22.0, |mut row| {
            for column in &columns {
                let arrow = if sort.0 != *column {
                    ""
                } else if sort.1 {
                    " ↓"
                } else {
                    " ↑"
                };
                let is_text = matches!(column, RunColumn::Solver | RunColumn::Status);
                row.col(|ui| {
                    let layout = if is_text { Layout::left_to_right } else { Layout::right_to_left };
                    let heading = Button::new(RichText::new(format!("{}{arrow}", column.heading())).small())
                        .frame(false);
                    if ui
                        .with_layout(layout(Align::Center), |ui| ui.add(heading))
                        .inner
                        .on_hover_text("Sort by this column.")
                        .clicked()
                    {
                        *sort = (*column, sort.0 != *column || !sort.1);
                    }
                });
            }
        });
        builder.body(|body| {
            body.rows(ROW_HEIGHT, shown.order.len(), |mut row| {
                let index = shown.order[row.index()];
                let run = &comparison.runs()[index];
                row.set_selected(selected == Some(index));
                for value in columns.iter().map(|column| column.cell(comparison, run)) {
                    row.col(|ui| _ = cell(ui, value.shown().into(), matches!(value, Cell::Text(_))));
                }
                let response = row.response();
                let name = || super::selection::describe(run, &shown.report);
                response
                    .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, name()));
                clicked = clicked.or(response.clicked().then_some(index));
            });
        });
    });
    clicked
}

pub(super) fn provenance(ui: &mut Ui, report: &Report) {
    ui.label(&report.description);
    for (index, provenance) in report.provenance.iter().enumerate() {
        let widths = [130.0, ui.available_width() - 150.0];
        Grid::new(("provenance", index)).striped(true).min_row_height(ROW_HEIGHT).show(ui, |ui| {
            for (label, value) in &provenance.facts {
                for (text, width) in
                    [RichText::new(label).weak(), RichText::new(value)].into_iter().zip(widths)
                {
                    ui.vertical(|ui| {
                        ui.set_width(width.max(80.0));
                        ui.add(Label::new(text).wrap().selectable(true));
                    });
                }
                ui.end_row();
            }
        });
        ui.separator();
    }
}
