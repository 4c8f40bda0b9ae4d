//! Adding and removing the user's own families, which are kept as a preference.

use egui::{Button, Label, RichText, TextEdit, Ui};

use crate::app::theme::Tones;
use crate::app::widgets::section;
use crate::app::{Actions, View};
use crate::capabilities::transformations::{MacroFamily, OwnFamilies, Transformations};
use crate::store::InputError;

const PREFERENCE: &str = "input.own_families";

#[derive(Default)]
pub(super) struct Form {
    name: String,
    turns: String,
    refusal: Option<InputError>,
    /// The family just added, which is chosen once the preference holds it.
    pub added: Option<String>,
}

impl Form {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        transformations: &dyn Transformations,
        families: &[MacroFamily],
        view: &View,
        actions: &mut Actions,
    ) {
        ui.spacing_mut().item_spacing.y = 4.0;
        section(ui, "Your own family");
        let fields = [
            (&mut self.name, "Family name", "Letters, digits, - and _."),
            (&mut self.turns, "Family turns", "Its turns at A with B on top, such as A B A' B' or [A, B]."),
        ];
        for (text, title, help) in fields {
            let field = ui.add(TextEdit::singleline(text).hint_text(title).desired_width(f32::INFINITY));
            if field.accessible_name(title).on_hover_text(help).changed() {
                self.refusal = None;
            }
        }
        let help = "Add these turns as a family, with its mirror and inverse. It is kept between sessions.";
        if ui.add(Button::new("Add family")).on_hover_text(help).clicked() {
            self.refusal = self.add(transformations, families, view, actions).err();
        }
        let own = &view.preferences.input.own_families;
        let unusable = own.0.iter().filter(|(name, _)| families.iter().all(|family| family.name != *name));
        let unusable = unusable.filter_map(|(name, turns)| {
            let cause = transformations.family_from(name, turns).err()?;
            Some(format!("Your family {name} is left out: {cause}. Mend it in the preference {PREFERENCE}."))
        });
        for complaint in self.refusal.iter().map(InputError::to_string).chain(unusable) {
            ui.add(Label::new(RichText::new(complaint).color(Tones::of(ui).bad)).wrap());
        }
    }

    fn add(
        &mut self,
        transformations: &dyn Transformations,
        families: &[MacroFamily],
        view: &View,
        actions: &mut Actions,
    ) -> Result<(), InputError> {
        let name = self.name.trim().to_owned();
        OwnFamilies::check_name(&name).map_err(InputError::new)?;
        if families.iter().any(|family| family.name.eq_ignore_ascii_case(&name)) {
            return Err(InputError::new(format!("there is a family named {name} already")));
        }
        transformations.family_from(&name, &self.turns)?;
        let mut own = view.preferences.input.own_families.clone();
        own.0.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
        // Written out plainly, so that no comment in the text can hold the list's separator.
        own.0.push((name.clone(), view.puzzle.format_moves(&view.puzzle.parse_moves(&self.turns)?)));
        actions.set_preference(PREFERENCE, own);
        *self = Self { added: Some(name), ..Self::default() };
        Ok(())
    }
}

pub(super) fn remove_button(ui: &mut Ui, name: &str, view: &View, actions: &mut Actions) {
    if ui.button("Remove family").on_hover_text("Forget this family. Moves already made stay.").clicked() {
        let mut own = view.preferences.input.own_families.clone();
        own.0.retain(|(other, _)| other != name);
        actions.set_preference(PREFERENCE, own);
    }
}
