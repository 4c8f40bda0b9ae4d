//! Adding and removing the user's own families, which are kept as a preference.

use egui::{Button, Label, RichText, TextEdit, Ui};

use super::selection::GenusSelection;
use crate::app::theme::Tones;
use crate::app::widgets::section;
use crate::app::{Actions, View};
use crate::capabilities::transformations::{MacroFamily, OwnFamilies, Transformations};
use crate::store::InputError;

const PREFERENCE: &str = "input.own_families";

#[derive(Default)]
pub(super) struct OwnFamilyForm {
    name: String,
    turns: String,
    /// Why the last attempt to add a family failed.
    refusal: Option<InputError>,
}

impl OwnFamilyForm {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        selection: &mut GenusSelection,
        transformations: &dyn Transformations,
        view: &View,
        actions: &mut Actions,
    ) {
        ui.spacing_mut().item_spacing.y = 4.0;
        section(ui, "Your own family");

        let name_changed = text_field(ui, &mut self.name, "Family name", "Letters, digits, - and _.");
        let help = "Its turns at A with B on top, such as A B A' B' or [A, B].";
        let turns_changed = text_field(ui, &mut self.turns, "Family turns", help);
        if name_changed || turns_changed {
            self.refusal = None;
        }

        let help = "Add these turns as a family, with its mirror and inverse. It is kept between sessions.";
        if ui.add(Button::new("Add family")).on_hover_text(help).clicked() {
            match self.add(transformations, &selection.families, view, actions) {
                Ok(name) => {
                    selection.added_family = Some(name);
                    *self = Self::default();
                }
                Err(refusal) => self.refusal = Some(refusal),
            }
        }

        if let Some(refusal) = &self.refusal {
            show_error(ui, refusal.to_string());
        }
        show_unreadable_families(ui, &selection.families, transformations, view);
    }

    /// Adds the family in the form to the preference, and returns its name.
    fn add(
        &self,
        transformations: &dyn Transformations,
        families: &[MacroFamily],
        view: &View,
        actions: &mut Actions,
    ) -> Result<String, InputError> {
        let name = self.name.trim().to_owned();
        OwnFamilies::check_name(&name).map_err(InputError::new)?;
        if families.iter().any(|family| family.name.eq_ignore_ascii_case(&name)) {
            return Err(InputError::new(format!("there is a family named {name} already")));
        }
        transformations.family_from(&name, &self.turns)?;

        // The turns are written out plainly, so that no comment in them can hold the list's separator.
        let turns = view.puzzle.format_moves(&view.puzzle.parse_moves(&self.turns)?);

        // The preference may hold an unreadable family of this name, which the new one replaces.
        let mut own = view.preferences.input.own_families.clone();
        own.0.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
        own.0.push((name.clone(), turns));
        actions.set_preference(PREFERENCE, own);
        Ok(name)
    }
}

/// Returns whether the text was changed.
fn text_field(ui: &mut Ui, text: &mut String, title: &str, help: &str) -> bool {
    let field = ui.add(TextEdit::singleline(text).hint_text(title).desired_width(f32::INFINITY));
    field.accessible_name(title).on_hover_text(help).changed()
}

/// The preference can be edited by hand, so it may hold families that are missing from `listed`.
fn show_unreadable_families(
    ui: &mut Ui,
    listed: &[MacroFamily],
    transformations: &dyn Transformations,
    view: &View,
) {
    for (name, turns) in &view.preferences.input.own_families.0 {
        if listed.iter().all(|family| family.name != *name)
            && let Err(cause) = transformations.family_from(name, turns)
        {
            show_error(
                ui,
                format!("Your family {name} is left out: {cause}. Mend it in the preference {PREFERENCE}."),
            );
        }
    }
}

fn show_error(ui: &mut Ui, text: String) {
    ui.add(Label::new(RichText::new(text).color(Tones::of(ui).bad)).wrap());
}

pub(super) fn remove_button(ui: &mut Ui, name: &str, view: &View, actions: &mut Actions) {
    if ui.button("Remove family").on_hover_text("Forget this family. Moves already made stay.").clicked() {
        let mut own = view.preferences.input.own_families.clone();
        own.0.retain(|(other, _)| other != name);
        actions.set_preference(PREFERENCE, own);
    }
}
