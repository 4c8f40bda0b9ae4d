//! The strips round the dock: menus and tools above, banners under them, and the status line below.

mod banners;
mod menus;

pub(super) use banners::banners;
pub(super) use menus::Menus;

use egui::{Align, Button, ComboBox, Frame, Label, Layout, Margin, MenuBar, Panel, RichText, Ui};

use super::action::Change;
use super::layout::LAYOUTS;
use super::theme::Tones;
use super::widgets::{command_button, primary_button};
use super::{Action, Actions, View};
use crate::prefs::Command;
use crate::store::text::grouped;

/// In a narrower window the tools get a row of their own.
const ONE_ROW_WIDTH: f32 = 1080.0;

fn strip(ui: &Ui) -> Frame {
    Frame::new().fill(Tones::of(ui).ground).inner_margin(Margin::symmetric(8, 4))
}

pub(super) fn top(ui: &mut Ui, view: &View, menus: &mut Menus, actions: &mut Actions) {
    let is_one_row = ui.available_width() >= ONE_ROW_WIDTH;
    Panel::top("menus").frame(strip(ui)).show_separator_line(false).show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            menus.ui(ui, view, actions);
            ui.reset_style();
            if is_one_row {
                ui.add_space(12.0);
                tools(ui, view, actions);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for layout in LAYOUTS.iter().rev() {
                    let button = ui.selectable_label(layout == menus.dock.named, layout.name);
                    let button = button.accessible_name(format!("{} layout", layout.name));
                    if button.on_hover_text(layout.purpose).clicked() {
                        actions.push(Action::Layout(layout));
                    }
                }
                if ui.available_width() > 60.0 {
                    ui.add_space(6.0);
                    ui.weak("Layout");
                }
            });
        });
        if !is_one_row {
            ui.horizontal_wrapped(|ui| tools(ui, view, actions));
        }
    });
}

fn tools(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let info = view.puzzle.info();
    let title = crate::store::excerpt(&info.title);
    let picker = ui.scope(|ui| {
        ui.set_max_width(200.0);
        ComboBox::from_id_salt("puzzle").selected_text(title).width(200.0).truncate().show_ui(ui, |ui| {
            for id in view.catalog.ids() {
                let title =
                    view.catalog.built_in(id).map_or(id.to_owned(), |puzzle| puzzle.info().title.clone());
                if ui.selectable_label(id == info.id, title).on_hover_text(id).clicked() {
                    actions.push(Change::BuiltIn(id));
                }
            }
            ui.separator();
            if ui.selectable_label(false, "From a file…").clicked() {
                actions.push(Command::Load);
            }
        })
    });
    picker.inner.response.accessible_name("Choose a puzzle").on_hover_text("Choose a puzzle.");

    let needs_scramble =
        !info.starts_empty && view.stack.moves().is_empty() && view.puzzle.is_solved(view.stack.state());
    let solving = if view.runs.is_busy() { Command::Cancel } else { Command::Solve };
    let count = view.preferences.randomize.count;
    for (command, is_next, help) in [
        (
            Command::Randomize,
            needs_scramble,
            format!("Make up to {count} random {}, as set in Preferences.", info.length_unit),
        ),
        (Command::RandomState, false, "Draw a state, each as likely as any other.".to_owned()),
        (
            Command::Reset,
            false,
            format!(
                "Clear the stack, and start from {}.",
                if info.starts_empty { "empty" } else { "solved" }
            ),
        ),
        (
            solving,
            !needs_scramble,
            if view.runs.is_busy() { "Stop every solver." } else { "Start the ticked solvers." }.to_owned(),
        ),
    ] {
        if command != Command::RandomState || !info.starts_empty {
            let button =
                if is_next { primary_button(ui, command.title()) } else { Button::new(command.title()) };
            command_button(ui, button.min_size([62.0, 0.0].into()), command, &help, view, actions);
        }
    }
}

pub(super) fn status(ui: &mut Ui, view: &View, has_file_work: bool) {
    Panel::bottom("status")
        .frame(strip(ui).inner_margin(Margin::symmetric(10, 1)))
        .show_separator_line(false)
        .show(ui, |ui| {
            ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 14.0;
                let tones = Tones::of(ui);
                match view.puzzle.is_solved(view.stack.state()) {
                    true => ui.label(RichText::new("✔ Solved").color(tones.good)),
                    false => ui.label("Not solved"),
                };
                ui.weak(format!(
                    "Move {} of {}",
                    grouped(view.stack.cursor()),
                    grouped(view.stack.moves().len())
                ));
                let running = view.runs.all().iter().filter(|run| !run.is_finished()).count();
                if running > 0 {
                    ui.colored_label(tones.link, format!("{running} running"));
                }
                if ui.input(|input| !input.raw.hovered_files.is_empty()) {
                    ui.colored_label(tones.link, "Drop the file to open it");
                }
                if has_file_work {
                    ui.weak("Working on a file…");
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let help = view.preferences.keys.shortcut(Command::KeyHelp);
                    let click =
                        if view.puzzle.info().starts_empty { "" } else { "Click a face to turn it  ·  " };
                    let hints = format!(
                        "{click}Drag to orbit  ·  Wheel to roll  ·  Ctrl+wheel to zoom  ·  {help} for keys"
                    );
                    ui.add(Label::new(RichText::new(hints).weak()).truncate());
                });
            });
        });
}
