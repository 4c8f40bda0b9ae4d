//! The searchable tree of preferences, generated from their description.

use egui::{CollapsingHeader, ScrollArea, TextEdit, Ui};

use super::Panel;
use crate::app::theme::Tones;
use crate::app::widgets::{edit_entries, hint, title_of};
use crate::app::{Actions, View};
use crate::prefs::{KeyPreset, Preferences};
use crate::settings::{Entry, Settings};

#[derive(Default)]
pub(super) struct Editor {
    search: String,
    /// The preferences last described, their entries and the defaults of those.
    described: Option<(Preferences, Vec<Entry>, Vec<Entry>)>,
}

/// What every branch of the tree needs.
struct Tree<'a> {
    preferences: &'a Preferences,
    defaults: &'a [Entry],
    is_searching: bool,
    actions: &'a mut Actions,
}

impl Panel for Editor {
    fn id(&self) -> &'static str {
        "preferences"
    }

    fn title(&self) -> &'static str {
        "Preferences"
    }

    fn scrolls(&self) -> bool {
        false
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        self.described.take_if(|(described, ..)| described != view.preferences);
        let (preferences, entries, defaults) = &*self.described.get_or_insert_with(|| {
            let mut preferences = view.preferences.clone();
            let (entries, defaults) = (preferences.entries(), preferences.default_entries());
            (preferences, entries, defaults)
        });
        let search = TextEdit::singleline(&mut self.search)
            .hint_text("Search preferences")
            .desired_width(f32::INFINITY);
        ui.add(search).accessible_name("Search preferences");
        let words: Vec<String> = self
            .search
            .to_lowercase()
            .replace("color", "colour")
            .split_whitespace()
            .map(str::to_owned)
            .collect();
        let is_found = |entry: &&Entry| {
            let text = format!("{} {} {}", entry.key, entry.key.replace('_', " "), entry.help).to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        let found: Vec<Entry> = entries.iter().filter(is_found).cloned().collect();
        if found.is_empty() {
            return hint(ui, "No preference matches. Try one word, such as colour, speed or key.");
        }
        let mut tree = Tree { preferences, defaults, is_searching: !words.is_empty(), actions };
        ScrollArea::both().auto_shrink(false).show(ui, |ui| tree.branch(ui, "", &found));
    }
}

impl Tree<'_> {
    /// `entries` all begin with `prefix`, and those of one group are together.
    fn branch(&mut self, ui: &mut Ui, prefix: &str, entries: &[Entry]) {
        let group_of =
            |entry: &Entry| entry.key[prefix.len()..].split_once('.').map(|(group, _)| group.to_owned());
        if prefix == "keys." {
            self.key_tools(ui);
        }
        for run in entries.chunk_by(|a, b| group_of(a) == group_of(b)) {
            let Some(group) = group_of(&run[0]) else {
                edit_entries(ui, prefix, run, self.defaults, &mut |key, text| {
                    // Tried on a copy, so that a refusal shows beside its field.
                    self.preferences
                        .clone()
                        .assign(key, text)
                        .map(|()| self.actions.set_preference(key, text))
                });
                continue;
            };
            let prefix = format!("{prefix}{group}.");
            let header = CollapsingHeader::new(title_of(&group)).id_salt((&prefix, self.is_searching));
            let is_open = self.is_searching || prefix == "appearance.";
            let header =
                header.default_open(is_open).show(ui, |ui| self.branch(ui, &prefix, run)).header_response;
            header.on_hover_text("Right-click to reset the whole group.").context_menu(|ui| {
                if ui.button(format!("Reset {}", title_of(&group))).clicked() {
                    self.reset(run);
                }
            });
        }
    }

    fn reset(&mut self, entries: &[Entry]) {
        let differs = |default: &&Entry| {
            entries.iter().any(|entry| entry.key == default.key && entry.value != default.value)
        };
        self.defaults
            .iter()
            .filter(differs)
            .for_each(|default| self.actions.set_preference(&default.key, &default.value));
    }

    /// The presets, and every clash.
    fn key_tools(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.label("Preset:");
            for (preset, name, help) in [
                (KeyPreset::Numpad, "Numpad", "Transform with numpad 0, 1, 4, 5, 6 and 3."),
                (KeyPreset::NoNumpad, "No numpad", "Transform with J, H, Y, U, I and K."),
            ] {
                if ui.button(name).on_hover_text(help).clicked() {
                    preset
                        .assignments()
                        .iter()
                        .for_each(|(key, value)| self.actions.set_preference(key, value));
                }
            }
        });
        let keys = &self.preferences.keys;
        for (binding, shortcut) in keys.bindings() {
            if let Some(winner) = keys.commands(shortcut).next().filter(|winner| *winner != binding.command) {
                let clash =
                    format!("⚠ {shortcut} clashes: it does “{}”, never “{}”.", winner.title(), binding.title);
                ui.colored_label(Tones::of(ui).warning, clash);
            }
        }
    }
}
