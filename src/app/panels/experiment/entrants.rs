//! The editor's list of entrants, each of which unfolds into its settings and its label.

use egui::{Button, Label, TextEdit, Ui};

use crate::app::widgets::edit_solver;
use crate::lab::AnyPuzzle;
use crate::lab::experiment::EntrantSpec;
use crate::settings::SolverName;

#[derive(Default)]
pub(super) struct EntrantList {
    /// The index of the entrant whose settings are shown.
    unfolded: Option<usize>,
}

impl EntrantList {
    pub fn ui(&mut self, ui: &mut Ui, entrants: &mut Vec<EntrantSpec>, puzzle: &AnyPuzzle) {
        let mut removed = None;
        for (index, entrant) in entrants.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let remove = ui.small_button("✖").accessible_name(format!("Remove {}", entrant.solver));
                if remove.on_hover_text("Remove this solver.").clicked() {
                    removed = Some(index);
                }
                self.fold_button(ui, index, entrant);
                ui.add(Label::new(&entrant.solver).truncate());
            });
            if self.unfolded == Some(index) {
                ui.indent(index, |ui| edit_entrant(ui, entrant, puzzle));
            }
        }
        if let Some(index) = removed {
            entrants.remove(index);
            self.unfolded = None;
        }

        ui.horizontal_wrapped(|ui| {
            for info in puzzle.solvers() {
                if ui.small_button(format!("+ {}", info.id)).on_hover_text(info.summary).clicked() {
                    entrants.push(EntrantSpec::unlabelled(info.id));
                }
            }
        });
    }

    fn fold_button(&mut self, ui: &mut Ui, index: usize, entrant: &EntrantSpec) {
        let is_unfolded = self.unfolded == Some(index);
        let button = ui.add(Button::new("⚙").small().selected(is_unfolded));
        let button = button.accessible_name(format!("Edit {}", entrant.solver));
        if button.on_hover_text("Its settings.").clicked() {
            self.unfolded = if is_unfolded { None } else { Some(index) };
        }
    }
}

fn edit_entrant(ui: &mut Ui, entrant: &mut EntrantSpec, puzzle: &AnyPuzzle) {
    let Ok(before) = entrant.solver.parse::<SolverName>() else { return };
    let mut solver = before.clone();
    edit_solver(ui, puzzle, &mut solver);
    if solver != before {
        entrant.solver = solver.to_string();
    }

    let mut label = entrant.label.clone().unwrap_or_default();
    let field = ui.add(TextEdit::singleline(&mut label).hint_text("Its name in plots and tables"));
    if field.accessible_name("Label").changed() {
        entrant.label = if label.is_empty() { None } else { Some(label) };
    }
}
