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
use crate::settings::{Colour, Entry, Form, Settings};
use crate::store::InputError;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Preferences {
    pub appearance: groups::Appearance,
    looks: looks::Looks,
    pub speed: groups::Speed,
    pub solving: groups::Solving,
    pub randomize: groups::Randomize,
    pub light: groups::Light,
    pub camera: groups::Camera,
    pub input: groups::Input,
    pub keys: keys::Keys,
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
        let body = self.appearance.body_colour;
        if let Some(first) = palette.first_mut().filter(|_| body != Colour::default()) {
            *first = body;
        }
        palette
    }

    /// What each of [`Settings::entries`] would be reset to, in the same order.
    pub fn default_entries(&self) -> Vec<Entry> {
        let fresh = || Self { looks: self.looks.unedited(), ..Self::default() };
        let mut for_palette = fresh();
        for_palette.appearance.colour_blind = self.appearance.colour_blind;
        let pairs = fresh().entries().into_iter().zip(for_palette.entries());
        pairs
            .map(|(plain, colour)| if plain.key.starts_with(looks::COLOUR_PREFIX) { colour } else { plain })
            .collect()
    }

    /// Sets one preference, and returns the edit that would store it.
    pub fn edit(&mut self, key: &str, text: &str) -> Result<Edit, InputError> {
        self.assign(key, text)?;
        let is_it = |entry: &Entry| entry.key == key;
        let default = self.default_entries().into_iter().find(is_it);
        let entry = self.entries().into_iter().find(is_it);
        Ok(match entry {
            Some(entry) if Some(&entry) == default.as_ref() => Edit::reset(key),
            Some(entry) => Edit::set(key, &entry.kind, &entry.value),
            None => Edit::set(key, &crate::settings::Kind::Text(""), text),
        })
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
        struct Described<'a>(&'a mut Preferences);
        impl Settings for Described<'_> {
            fn describe(&mut self, form: &mut Form) {
                self.0.describe(form);
            }
        }
        self.looks.assign_ahead(key.trim(), text.trim()).unwrap_or_else(|| Described(self).assign(key, text))
    }
}

#[cfg(test)]
mod tests;
