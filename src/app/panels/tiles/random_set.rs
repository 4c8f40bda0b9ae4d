//! The menu that opens a random solvable tile set.

use std::sync::Arc;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{DragValue, Grid, PopupCloseBehavior, Ui};

use crate::app::action::Change;
use crate::app::background::BackgroundTask;
use crate::app::widgets::primary_button;
use crate::app::{Actions, View};
use crate::capabilities::Generator;
use crate::lab::AnyPuzzle;

#[derive(Default)]
pub(super) struct RandomSet {
    size: Option<u32>,
    seed: u32,
    making: Option<BackgroundTask<AnyPuzzle>>,
}

impl RandomSet {
    pub fn tick(&mut self, actions: &mut Actions) {
        match BackgroundTask::finish(&mut self.making) {
            Some(Ok(puzzle)) => actions.push(Change::Puzzle(puzzle)),
            Some(Err(error)) => actions.push(error),
            None => {}
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, generator: &Arc<dyn Generator>, view: &View) {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = MenuButton::new("New set").config(config).ui(ui, |ui| {
            let size = self.size.get_or_insert(generator.own_size());
            Grid::new("random set").show(ui, |ui| {
                let label = ui.label("Size");
                let field = ui.add(DragValue::new(size).range(generator.sizes()).speed(0.05));
                field.labelled_by(label.id).on_hover_text("How many tiles lie along each edge.");
                ui.end_row();
                let label = ui.label("Seed");
                let field = ui.add(DragValue::new(&mut self.seed));
                field.labelled_by(label.id).on_hover_text(
                    "The same size and seed give the same tiles, here and in `puzzlelab generate`.",
                );
                ui.end_row();
            });
            if ui
                .add(primary_button(ui, "Generate"))
                .on_hover_text("Open these tiles in place of the present ones.")
                .clicked()
            {
                let (generator, catalog, size, seed) =
                    (generator.clone(), view.catalog.clone(), *size, self.seed);
                let make = move || catalog.read(generator.generate(size, seed.into())?.as_bytes(), None);
                self.making = Some(BackgroundTask::spawn(view.context, make));
                ui.close();
            }
        });
        button.on_hover_text("Make a random solvable tile set of any size.");
    }
}
