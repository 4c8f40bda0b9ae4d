//! The puzzle's figures and notes: what `puzzlelab info` prints.

use std::sync::Arc;

use egui::{Label, Ui};
use serde_json::Value;

use super::Panel;
use crate::app::task::Task;
use crate::app::widgets::{section, title_of};
use crate::app::{Actions, View};
use crate::lab::AnyPuzzle;
use crate::model::Figure;
use crate::store::text::grouped;

#[derive(Default)]
pub(super) struct Figures {
    of: Option<AnyPuzzle>,
    /// A large puzzle's figures take a while.
    counting: Option<Task<Vec<Figure>>>,
    figures: Vec<Figure>,
}

impl Panel for Figures {
    fn id(&self) -> &'static str {
        "puzzle"
    }

    fn title(&self) -> &'static str {
        "Puzzle"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        if !self.of.as_ref().is_some_and(|puzzle| Arc::ptr_eq(puzzle, view.puzzle)) {
            let puzzle = view.puzzle.clone();
            self.of = Some(puzzle.clone());
            self.counting = Some(Task::spawn(view.context, move |_| Ok(puzzle.figures())));
        }
        if let Some(figures) = Task::finish(&mut self.counting) {
            self.figures = figures.map_err(|error| actions.push(error)).unwrap_or_default();
        }
        let info = view.puzzle.info();
        ui.heading(&info.title).on_hover_text(format!("On the command line: {}", info.id));
        ui.add_enabled_ui(self.counting.is_none(), |ui| {
            let name_width = (ui.available_width() * 0.42).min(220.0);
            for figure in &self.figures {
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| {
                        ui.set_width(name_width);
                        ui.weak(title_of(figure.label));
                    });
                    ui.add(Label::new(text_of(&figure.value)).wrap().selectable(true));
                });
            }
        });
        if !info.notes.is_empty() {
            section(ui, "Notes");
        }
        info.notes.iter().for_each(|note| _ = ui.label(note));
    }
}

fn text_of(value: &Value) -> String {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => return items.iter().map(text_of).collect::<Vec<_>>().join(", "),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.to_owned(),
        other => other.to_string(),
    };
    if text.bytes().all(|digit| digit.is_ascii_digit()) { grouped(text) } else { text }
}
