//! The start page: a first thing to try, and a way into each layout.

use egui::{Button, Response, RichText, Ui, UiBuilder, vec2};

use crate::app::layout::LAYOUTS;
use crate::app::panel::Panel;
use crate::app::theme::Tones;
use crate::app::widgets::{command_button, primary_button, section};
use crate::app::{Action, Actions, View};
use crate::prefs::Command;

const CARD: egui::Vec2 = vec2(190.0, 58.0);

#[derive(Default)]
pub(super) struct StartPanel;

impl Panel for StartPanel {
    fn id(&self) -> &'static str {
        "start"
    }

    fn title(&self) -> &'static str {
        "Start"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        ui.label(RichText::new("Welcome to puzzlelab").heading().strong());
        ui.weak("Race solvers on a puzzle, and see how each one works. Choose the puzzle in the bar above.");

        section(ui, "Try it");
        ui.horizontal_wrapped(|ui| first_steps(ui, view, actions));

        section(ui, "Layouts");
        let columns = if ui.available_width() >= 2.0 * CARD.x { 2 } else { 1 };
        for row in LAYOUTS.chunks(columns) {
            ui.columns(columns, |cells| {
                for (cell, layout) in cells.iter_mut().zip(row) {
                    if layout_card(cell, layout.name, layout.purpose).clicked() {
                        actions.push(Action::Layout(layout));
                    }
                }
            });
        }
    }
}

/// One sentence of buttons, in which the one to press next stands out.
fn first_steps(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let can_scramble = view.puzzle.info().needs_scramble;
    let needs_scramble = can_scramble && view.puzzle.is_solved(view.stack.state());

    if can_scramble {
        let button = step_button(ui, Command::Randomize, needs_scramble);
        command_button(ui, button, Command::Randomize, "Scramble the puzzle.", view, actions);
        ui.label("then");
    }

    let button = step_button(ui, Command::Solve, !needs_scramble);
    command_button(ui, button, Command::Solve, "Start the ticked solvers.", view, actions);
    ui.label("then");
    ui.label("step through the solution in the move stack.");
}

fn step_button(ui: &Ui, command: Command, is_next: bool) -> Button<'static> {
    if is_next { primary_button(ui, command.title()) } else { Button::new(command.title()) }
}

/// A button holds one line, so the card is an empty button with its two lines drawn over it.
fn layout_card(ui: &mut Ui, name: &str, purpose: &str) -> Response {
    let tones = Tones::of(ui);
    let card = ui.add_sized([ui.available_width(), CARD.y], Button::new(()).fill(tones.well));

    let text_area = card.rect.shrink2(vec2(10.0, 5.0));
    let mut inside = ui.new_child(UiBuilder::new().max_rect(text_area).layout(egui::Layout::default()));
    inside.spacing_mut().item_spacing.y = 2.0;
    inside.colored_label(tones.link, format!("{name} →"));
    inside.label(RichText::new(purpose).small().weak());

    card.accessible_name(format!("Open the {name} layout"))
}
