//! The start page: a first thing to try, and a way into each layout.

use egui::{Button, RichText, Ui, vec2};

use super::Panel;
use crate::app::layout::LAYOUTS;
use crate::app::theme::Tones;
use crate::app::widgets::{command_button, primary_button, section};
use crate::app::{Action, Actions, View};
use crate::prefs::Command;

const CARD: egui::Vec2 = vec2(190.0, 58.0);

#[derive(Default)]
pub(super) struct Start;

impl Panel for Start {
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
        ui.horizontal_wrapped(|ui| {
            let needs_scramble =
                !view.puzzle.info().starts_empty && view.puzzle.is_solved(view.stack.state());
            let steps = [
                (Command::Randomize, needs_scramble, "Scramble the puzzle."),
                (Command::Solve, !needs_scramble, "Start the ticked solvers."),
            ];
            for (command, is_next, help) in
                steps.into_iter().skip(usize::from(view.puzzle.info().starts_empty))
            {
                let button =
                    if is_next { primary_button(ui, command.title()) } else { Button::new(command.title()) };
                command_button(ui, button, command, help, view, actions);
                ui.label("then");
            }
            ui.label("step through the solution in the move stack.");
        });
        section(ui, "Layouts");
        let columns = if ui.available_width() >= 2.0 * CARD.x { 2 } else { 1 };
        for row in LAYOUTS.chunks(columns) {
            ui.columns(columns, |uis| {
                for (ui, layout) in uis.iter_mut().zip(row) {
                    let card = ui
                        .add_sized([ui.available_width(), CARD.y], Button::new(()).fill(Tones::of(ui).well));
                    let mut inside = ui.new_child(
                        egui::UiBuilder::new()
                            .max_rect(card.rect.shrink2(vec2(10.0, 5.0)))
                            .layout(Default::default()),
                    );
                    inside.spacing_mut().item_spacing.y = 2.0;
                    inside.colored_label(Tones::of(ui).link, format!("{} →", layout.name));
                    inside.label(RichText::new(layout.purpose).small().weak());
                    if card.accessible_name(format!("Open the {} layout", layout.name)).clicked() {
                        actions.push(Action::Layout(layout));
                    }
                }
            });
        }
    }
}
