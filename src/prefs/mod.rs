//! The user's preferences: one description for the editor, `--set` and the stored file.

mod file;
mod groups;
mod keys;
mod looks;
mod shortcut;
mod values;

pub(crate) use file::{Edit, store_edits};
pub(crate) use groups::{RandomizeFrom, Speed, Theme};
pub(crate) use keys::{Command, KeyPreset};
pub(crate) use shortcut::Shortcut;

use crate::scene::Design;
use crate::settings::{Colour, Entry, Form, Kind, Settings, assign_described};
use crate::store::InputError;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Preferences {
    pub appearance: groups::Appearance,
    looks: looks::Looks,
    pub speed: groups::Speed,
    pub solving: groups::Solving,
    pub randomize: groups::Randomize,
    pub light: groups::LightPreferences,
    pub camera: groups::CameraPreferences,
    pub input: groups::Input,
    pub keys: keys::KeyBindings,
    pub tools: groups::Tools,
    pub window: groups::Window,
}

impl Preferences {
    /// Lists a puzzle's designs and their colours among the settings.
    pub fn introduce(&mut self, puzzle_id: &str, designs: &[Design]) {
        self.looks.introduce(puzzle_id, designs);
    }

    /// The index of the design chosen for a puzzle.
    pub fn design(&self, puzzle_id: &str, designs: &[Design]) -> usize {
        self.looks.design(puzzle_id, designs)
    }

    /// The key that chooses a puzzle's design by name.
    pub fn design_key(puzzle_id: &str) -> String {
        format!("{}{puzzle_id}", looks::DESIGN_PREFIX)
    }

    /// A design's colours by slot, with the user's own in place.
    pub fn palette(&self, design: &Design) -> Vec<Colour> {
        let mut palette = self.looks.palette(design, self.appearance.colour_blind);
        if self.appearance.body_colour != Colour::default()
            && let Some(body) = palette.first_mut()
        {
            *body = self.appearance.body_colour;
        }
        palette
    }

    /// What each of [`Settings::entries`] would be reset to, in the same order.
    pub fn default_entries(&self) -> Vec<Entry> {
        let mut defaults = Self { looks: self.looks.unedited(), ..Self::default() };
        let mut entries = defaults.entries();

        // A colour goes back to that of the palette in use, which may be the colour-blind one.
        defaults.appearance.colour_blind = self.appearance.colour_blind;
        for (entry, in_palette) in entries.iter_mut().zip(defaults.entries()) {
            if entry.key.starts_with(looks::COLOUR_PREFIX) {
                *entry = in_palette;
            }
        }
        entries
    }

    /// Sets one preference, and returns the edit that would store it.
    pub fn edit(&mut self, key: &str, text: &str) -> Result<Edit, InputError> {
        self.assign(key, text)?;

        let Some(entry) = self.entries().into_iter().find(|entry| entry.key == key) else {
            // It belongs to a puzzle that has not been introduced, so only its text is known.
            return Ok(Edit::set(key, &Kind::Text(""), text));
        };
        if self.default_entries().contains(&entry) {
            Ok(Edit::reset(key))
        } else {
            Ok(Edit::set(key, &entry.kind, &entry.value))
        }
    }
}

impl Settings for Preferences {
    fn describe(&mut self, form: &mut Form) {
        form.group("appearance", |form| self.appearance.describe(form));
        self.looks.describe(form, self.appearance.colour_blind);
        form.group("speed", |form| self.speed.describe(form));
        form.group("solving", |form| self.solving.describe(form));
        form.group("randomize", |form| self.randomize.describe(form));
        form.group("light", |form| self.light.describe(form));
        form.group("camera", |form| self.camera.describe(form));
        form.group("input", |form| self.input.describe(form));
        form.group("keys", |form| self.keys.describe(form));
        form.group("tools", |form| self.tools.describe(form));
        form.group("window", |form| self.window.describe(form));
    }

    /// Also takes the design and colours of a puzzle that has not been introduced yet.
    fn assign(&mut self, key: &str, text: &str) -> Result<(), InputError> {
        match self.looks.assign_ahead(key.trim(), text.trim()) {
            Some(result) => result,
            None => assign_described(self, key, text),
        }
    }
}

#[cfg(test)]
mod tests;
