//! Choosing the pieces of each table, by preset, by clicking or as text.

use egui::{Button, RichText, TextEdit, Ui, vec2};

use crate::app::theme::Tones;
use crate::solver::{Heuristics, PatternPlan};
use crate::store::text::{grouped, size};

pub(super) struct Chooser {
    choice: String,
    /// The table whose pieces are on show. One past the last is a new table.
    editing: usize,
}

impl Default for Chooser {
    fn default() -> Self {
        Self { choice: "small".to_owned(), editing: 0 }
    }
}

impl Chooser {
    pub fn choice(&self) -> &str {
        self.choice.trim()
    }

    /// Gives the tables chosen, unless the text is at fault.
    pub fn ui(&mut self, ui: &mut Ui, heuristics: &dyn Heuristics) -> Option<Vec<PatternPlan>> {
        ui.horizontal_wrapped(|ui| {
            ui.label("Preset");
            for preset in heuristics.presets() {
                let button = ui.selectable_label(self.choice == preset, preset);
                if button.on_hover_text("Start from this choice of tables.").clicked() {
                    *self = Self { choice: preset.to_owned(), editing: 0 };
                }
            }
            let field = TextEdit::singleline(&mut self.choice).char_limit(1_000).desired_width(f32::INFINITY);
            let help = "The choice as text: pieces and orbits joined by +, with / between tables.";
            ui.add(field).accessible_name("Patterns").on_hover_text(help);
        });
        let plans = heuristics
            .plan(&self.choice)
            .map_err(|error| ui.colored_label(Tones::of(ui).bad, error.to_string()))
            .ok()?;
        self.editing = self.editing.min(plans.len());
        let before: Vec<Vec<String>> =
            plans.iter().map(|plan| plan.pieces.clone()).chain([Vec::new()]).collect();
        let mut tables = before.clone();
        ui.horizontal_wrapped(|ui| self.table_tabs(ui, &plans, &mut tables[..]));
        for (orbit, pieces) in heuristics.pieces() {
            ui.horizontal_wrapped(|ui| piece_toggles(ui, orbit, &pieces, &mut tables[self.editing]));
        }
        if tables != before {
            self.choice = heuristics.choice_of(&tables);
        }
        Some(plans)
    }

    fn table_tabs(&mut self, ui: &mut Ui, plans: &[PatternPlan], tables: &mut [Vec<String>]) {
        ui.label("Table");
        for (index, plan) in plans.iter().enumerate() {
            let tab = ui.selectable_value(&mut self.editing, index, (index + 1).to_string());
            tab.on_hover_text(format!("{}\nClick to edit its pieces.", plan.name));
        }
        let new = ui.selectable_value(&mut self.editing, plans.len(), "New");
        new.on_hover_text("Add a table. IDA* takes the greatest of the tables' distances.");
        let Some(plan) = plans.get(self.editing) else {
            ui.weak("Click the pieces that it should track.");
            return;
        };
        if ui.button("Remove").on_hover_text("Drop this table.").clicked() {
            tables[self.editing].clear();
        }
        ui.strong(format!("{} entries, {}", grouped(plan.entries), size(plan.bytes)));
    }
}

fn piece_toggles(ui: &mut Ui, orbit: &str, pieces: &[String], tracked: &mut Vec<String>) {
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    ui.spacing_mut().button_padding.x = 4.0;
    ui.weak(format!("{orbit} "));
    for piece in pieces {
        let position = tracked.iter().position(|other| other == piece);
        let toggle = ui.add(Button::new(RichText::new(piece).monospace()).selected(position.is_some()));
        if toggle.on_hover_text("Whether this table tracks the piece's place and twist.").clicked() {
            match position {
                Some(position) => _ = tracked.remove(position),
                None => tracked.push(piece.clone()),
            }
        }
    }
}
