//! Choosing the pieces of each table, by preset, by clicking or as text.

use egui::{Button, RichText, TextEdit, Ui, vec2};

use crate::app::theme::Tones;
use crate::capabilities::{Heuristics, PatternPlan};
use crate::store::text::{grouped, size};

/// In characters.
const LONGEST_CHOICE: usize = 1_000;

pub(super) struct PatternChooser {
    choice: String,
    /// The table whose pieces are on show. One past the last is a new table.
    editing: usize,
}

impl Default for PatternChooser {
    fn default() -> Self {
        Self { choice: "small".to_owned(), editing: 0 }
    }
}

impl PatternChooser {
    pub fn choice(&self) -> &str {
        self.choice.trim()
    }

    /// Returns the tables chosen, unless the text is at fault.
    pub fn ui(&mut self, ui: &mut Ui, heuristics: &dyn Heuristics) -> Option<Vec<PatternPlan>> {
        ui.horizontal_wrapped(|ui| self.presets_and_text(ui, heuristics));
        let plans = match heuristics.plan(&self.choice) {
            Ok(plans) => plans,
            Err(error) => {
                ui.colored_label(Tones::of(ui).bad, error.to_string());
                return None;
            }
        };

        // The text is the one record of the choice. The buttons edit lists of pieces that are read
        // from it, with an empty one for a new table, and any change is written back.
        self.editing = self.editing.min(plans.len());
        let mut tables: Vec<Vec<String>> = plans.iter().map(|plan| plan.pieces.clone()).collect();
        tables.push(Vec::new());
        let before = tables.clone();

        ui.horizontal_wrapped(|ui| self.table_tabs(ui, &plans, &mut tables));
        for (orbit, pieces) in heuristics.pieces() {
            ui.horizontal_wrapped(|ui| piece_toggles(ui, &orbit, &pieces, &mut tables[self.editing]));
        }

        if tables != before {
            self.choice = heuristics.choice_of(&tables);
        }
        Some(plans)
    }

    fn presets_and_text(&mut self, ui: &mut Ui, heuristics: &dyn Heuristics) {
        ui.label("Preset");
        for preset in heuristics.presets() {
            let button = ui.selectable_label(self.choice == preset, &preset);
            if button.on_hover_text("Start from this choice of tables.").clicked() {
                *self = Self { choice: preset, editing: 0 };
            }
        }

        let field =
            TextEdit::singleline(&mut self.choice).char_limit(LONGEST_CHOICE).desired_width(f32::INFINITY);
        let help = "The choice as text: pieces and orbits joined by +, with / between tables.";
        ui.add(field).accessible_name("Patterns").on_hover_text(help);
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
        let is_tracked = tracked.contains(piece);
        let toggle = ui.add(Button::new(RichText::new(piece).monospace()).selected(is_tracked));
        if toggle.on_hover_text("Whether this table tracks the piece's place and twist.").clicked() {
            if is_tracked {
                tracked.retain(|other| other != piece);
            } else {
                tracked.push(piece.clone());
            }
        }
    }
}
