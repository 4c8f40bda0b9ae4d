//! The top bar: the menus, the choice of puzzle, the main buttons and the layouts.

use egui::{Align, Button, ComboBox, Layout, MenuBar, Panel, Ui};

use super::menus::Menus;
use crate::app::action::Change;
use crate::app::layout::{LAYOUTS, NamedLayout};
use crate::app::theme::bar_frame;
use crate::app::widgets::{command_button, primary_button};
use crate::app::{Action, Actions, View};
use crate::prefs::Command;
use crate::store::excerpt;

/// In a narrower window the tools get a row of their own.
const ONE_ROW_WIDTH: f32 = 1080.0;
const PUZZLE_MENU_WIDTH: f32 = 200.0;
/// Solve and Cancel take turns on one button, which keeps its width.
const MIN_BUTTON_WIDTH: f32 = 62.0;

pub(in crate::app) fn top(ui: &mut Ui, view: &View, menus: &mut Menus, actions: &mut Actions) {
    let is_one_row = ui.available_width() >= ONE_ROW_WIDTH;
    Panel::top("menus").frame(bar_frame(ui)).show_separator_line(false).show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 6.0;
            menus.ui(ui, view, actions);
            ui.reset_style();

            if is_one_row {
                ui.add_space(12.0);
                tools(ui, view, actions);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                layout_buttons(ui, menus.dock.named, actions);
            });
        });

        if !is_one_row {
            ui.horizontal_wrapped(|ui| tools(ui, view, actions));
        }
    });
}

/// They are laid out from the right.
fn layout_buttons(ui: &mut Ui, current: &NamedLayout, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for layout in LAYOUTS.iter().rev() {
        let button = ui.selectable_label(layout == current, layout.name);
        let button = button.accessible_name(format!("{} layout", layout.name));
        if button.on_hover_text(layout.purpose).clicked() {
            actions.push(Action::Layout(layout));
        }
    }

    if ui.available_width() > 60.0 {
        ui.add_space(6.0);
        ui.weak("Layout");
    }
}

fn tools(ui: &mut Ui, view: &View, actions: &mut Actions) {
    puzzle_menu(ui, view, actions);

    // The button that a newcomer needs next stands out.
    let info = view.puzzle.info();
    let solve_or_cancel = if view.runs.is_busy() { Command::Cancel } else { Command::Solve };
    let needs_scramble =
        info.needs_scramble && view.stack.moves().is_empty() && view.puzzle.is_solved(view.stack.state());
    let next = if needs_scramble { Command::Randomize } else { solve_or_cancel };

    for command in [Command::Randomize, Command::RandomState, Command::Reset, solve_or_cancel] {
        if command == Command::RandomState && !info.needs_scramble {
            continue;
        }
        let button =
            if command == next { primary_button(ui, command.title()) } else { Button::new(command.title()) };
        let button = button.min_size([MIN_BUTTON_WIDTH, 0.0].into());
        command_button(ui, button, command, &tool_help(command, view), view, actions);
    }
}

fn tool_help(command: Command, view: &View) -> String {
    let info = view.puzzle.info();
    match command {
        Command::Randomize => {
            let count = view.preferences.randomize.count;
            format!("Make up to {count} random {}, as set in Preferences.", info.length_unit)
        }
        Command::RandomState => "Draw a state, each as likely as any other.".to_owned(),
        Command::Reset => format!("Clear the stack, and start from {}.", info.wording.initial_state),
        Command::Solve => "Start the ticked solvers.".to_owned(),
        Command::Cancel => "Stop every solver.".to_owned(),
        other => unreachable!("{} is not on the top bar", other.title()),
    }
}

fn puzzle_menu(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let title = excerpt(&view.puzzle.info().title);
    let menu = ComboBox::from_id_salt("puzzle").selected_text(title).width(PUZZLE_MENU_WIDTH).truncate();
    let shown = ui.scope(|ui| {
        ui.set_max_width(PUZZLE_MENU_WIDTH);
        menu.show_ui(ui, |ui| puzzle_items(ui, view, actions))
    });
    shown.inner.response.accessible_name("Choose a puzzle").on_hover_text("Choose a puzzle.");
}

fn puzzle_items(ui: &mut Ui, view: &View, actions: &mut Actions) {
    for id in view.catalog.ids() {
        // Choosing one that cannot be built says why.
        let title = match view.catalog.built_in(id) {
            Ok(puzzle) => puzzle.info().title.clone(),
            Err(_) => id.to_owned(),
        };
        if ui.selectable_label(id == view.puzzle.info().id, title).on_hover_text(id).clicked() {
            actions.push(Change::BuiltIn(id.to_owned()));
        }
    }

    ui.separator();
    if ui.selectable_label(false, "From a file…").clicked() {
        actions.push(Command::Load);
    }
}
