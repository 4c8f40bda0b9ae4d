//! The field in which a position or some moves are typed.

use egui::{Align2, Button, Key, TextEdit, Ui};

use super::list::ROW_HEIGHT;
use crate::app::action::Change;
use crate::app::theme::Tones;
use crate::app::{Actions, View};
use crate::model::Solution;
use crate::store::InputError;

const BUTTONS_WIDTH: f32 = 90.0;

#[derive(Default)]
pub(super) struct MoveField {
    text: String,
    refusal: Option<InputError>,
}

#[derive(Clone, Copy)]
enum FieldButton {
    Set,
    Add,
}

impl MoveField {
    pub fn show(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        if let Some(button) = ui.horizontal(|ui| self.row(ui)).inner {
            match change_for(button, self.text.trim(), view) {
                Ok(change) => {
                    actions.push(change);
                    *self = Self::default();
                }
                Err(refusal) => self.refusal = Some(refusal),
            }
        }

        if let Some(refusal) = &self.refusal {
            ui.colored_label(Tones::of(ui).bad, refusal.to_string());
        }
    }

    /// Returns the button that was pressed. Enter stands for Set.
    fn row(&mut self, ui: &mut Ui) -> Option<FieldButton> {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (ui.available_width() - BUTTONS_WIDTH).max(50.0);
        let field =
            TextEdit::singleline(&mut self.text).hint_text("Position or moves").align(Align2::LEFT_CENTER);
        let field = ui.add_sized([width, ROW_HEIGHT], field).accessible_name("Position or moves");
        if field.changed() {
            self.refusal = None;
        }

        let has_text = !self.text.trim().is_empty();
        let is_entered = has_text && field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let set = ui
            .add_enabled(has_text, Button::new("Set"))
            .on_hover_text("Start afresh from this position.  (Enter)");
        let add = ui.add_enabled(has_text, Button::new("Add")).on_hover_text("Make these moves from here.");

        if set.clicked() || is_entered {
            Some(FieldButton::Set)
        } else if add.clicked() {
            Some(FieldButton::Add)
        } else {
            None
        }
    }
}

/// The text is tried here first, so that a refusal shows under the field.
fn change_for(button: FieldButton, text: &str, view: &View) -> Result<Change, InputError> {
    match button {
        FieldButton::Set => {
            view.puzzle.state_of(text)?;
            Ok(Change::Position(text.to_owned()))
        }
        FieldButton::Add => {
            let moves = view.puzzle.parse_moves(text)?;
            view.puzzle.after(view.stack.state(), &moves)?;
            Ok(Change::Push(Solution::new(moves)))
        }
    }
}
