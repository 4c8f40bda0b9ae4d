//! An editor for any settings, generated from their description.

use std::fmt::Debug;
use std::str::FromStr;

use egui::{Button, ComboBox, DragValue, Grid, Id, Key, Label, Response, Slider, TextEdit, Ui};

use crate::app::keys;
use crate::lab::AnyPuzzle;
use crate::settings::{Colour, Entry, Kind, SolverName};
use crate::store::InputError;

/// The widest range that gets a slider; a wider one is typed or dragged.
const SLIDER_SPAN: f64 = 5000.0;

/// `field_of_view` as "Field of view".
pub(crate) fn title_of(name: &str) -> String {
    let words = name.replace('_', " ");
    let mut letters = words.chars();
    match letters.next() {
        Some(first) => format!("{}{}", first.to_uppercase(), letters.as_str()),
        None => String::new(),
    }
}

/// A row for each entry, named by its key without `prefix`, with a reset button where it differs
/// from its match in `defaults`. Each edit goes to `assign` at once, and a refusal is shown under it.
pub(crate) fn edit_entries(
    ui: &mut Ui,
    prefix: &str,
    entries: &[Entry],
    defaults: &[Entry],
    assign: &mut dyn FnMut(&str, &str) -> Result<(), InputError>,
) {
    let refusal_id = ui.make_persistent_id(("refusal", prefix));
    let label_width = (ui.available_width() * 0.36).clamp(80.0, 190.0);
    let editor_width = (ui.available_width() - label_width - 48.0).clamp(110.0, 260.0);
    let grid = SettingsGrid { prefix, refusal_id, label_width, editor_width };

    Grid::new(("settings", prefix)).num_columns(2).spacing([8.0, 4.0]).show(ui, |ui| {
        for entry in entries {
            let default = defaults.iter().find(|default| default.key == entry.key);
            if let Some(text) = grid.row(ui, entry, default) {
                let refusal = assign(&entry.key, &text).err().map(|error| error.message);
                ui.data_mut(|data| data.insert_temp(refusal_id, refusal));
            }
            ui.end_row();
        }
    });

    if let Some(refusal) = ui.data(|data| data.get_temp::<Option<String>>(refusal_id)).flatten() {
        ui.colored_label(ui.visuals().error_fg_color, refusal);
    }
}

/// What the rows of one editor share.
struct SettingsGrid<'a> {
    prefix: &'a str,
    /// Where egui's memory holds the last refusal.
    refusal_id: Id,
    label_width: f32,
    editor_width: f32,
}

impl SettingsGrid<'_> {
    /// Returns the setting's new text, if the user has changed it.
    fn row(&self, ui: &mut Ui, entry: &Entry, default: Option<&Entry>) -> Option<String> {
        let help = help_of(entry, default);
        let label = ui.horizontal(|ui| {
            ui.set_width(self.label_width);
            ui.add(Label::new(self.title(entry)).truncate()).on_hover_text(&help)
        });

        let mut edit = None;
        ui.horizontal(|ui| {
            let id = self.refusal_id.with(&entry.key);
            let editor =
                ui.label_inputs_by(label.inner.id, |ui| editor(ui, id, entry, self.editor_width, &mut edit));
            // A field that is left goes back to its value, so its refusal no longer applies.
            if editor.on_hover_text(&help).lost_focus() {
                ui.data_mut(|data| data.remove::<Option<String>>(self.refusal_id));
            }

            if let Some(default) = default
                && default.value != entry.value
                && reset_button(ui, default).clicked()
            {
                edit = Some(default.value.clone());
            }
        });
        edit
    }

    fn title(&self, entry: &Entry) -> String {
        if entry.kind == Kind::Shortcut {
            return entry.help.clone();
        }
        let name = entry.key.strip_prefix(self.prefix).unwrap_or(&entry.key);
        title_of(&name.replace(['.', '-'], " "))
    }
}

fn reset_button(ui: &mut Ui, default: &Entry) -> Response {
    ui.add(Button::new("⟲").frame(false))
        .accessible_name(format!("Reset {}", default.key))
        .on_hover_text(format!("Reset to {}", default.value))
}

/// The settings of the solver that `name` names, which keeps those that differ from their defaults.
pub(crate) fn edit_solver(ui: &mut Ui, puzzle: &AnyPuzzle, name: &mut SolverName) {
    let (entries, defaults) = match (puzzle.solver(&name.to_string()), puzzle.solver(&name.id)) {
        (Ok(as_set), Ok(plain)) => (as_set.entries(), plain.entries()),
        // A name from an experiment file may be wrong.
        (Err(error), _) | (_, Err(error)) => {
            ui.colored_label(ui.visuals().error_fg_color, error.message);
            return;
        }
    };
    if entries.is_empty() {
        ui.label("It has no settings.");
    }

    edit_entries(ui, "", &entries, &defaults, &mut |key, text| {
        let mut edited = name.clone();
        edited.set(key, text);
        edited.settings.retain(|(key, text)| !is_default(&defaults, key, text));

        // The solver itself judges the value.
        puzzle.solver(&edited.to_string())?;
        *name = edited;
        Ok(())
    });
}

fn is_default(defaults: &[Entry], key: &str, text: &str) -> bool {
    defaults.iter().any(|default| default.key == key && default.value == text)
}

fn help_of(entry: &Entry, default: Option<&Entry>) -> String {
    let help = format!("{}\n\n{} takes {}", entry.help, entry.key, entry.kind);
    match default {
        Some(default) if !default.value.is_empty() => format!("{help}; the default is {}.", default.value),
        _ => format!("{help}."),
    }
}

/// Sets `edit` to the new text, if the user changes the value.
fn editor(ui: &mut Ui, id: Id, entry: &Entry, width: f32, edit: &mut Option<String>) -> Response {
    match &entry.kind {
        Kind::Flag => {
            let mut is_set: bool = value_of(entry);
            let response = ui.checkbox(&mut is_set, ());
            keep_if_changed(response, is_set, edit)
        }
        Kind::Integer { min, max } => {
            let mut number: u64 = value_of(entry);
            let response = number_editor(ui, &mut number, [*min, *max], entry.unit, width);
            keep_if_changed(response, number, edit)
        }
        Kind::Number { min, max } => {
            let mut number: f64 = value_of(entry);
            let response = number_editor(ui, &mut number, [*min, *max], entry.unit, width);
            keep_if_changed(response, number, edit)
        }
        Kind::Colour => {
            let mut colour: Colour = value_of(entry);
            let response = ui.color_edit_button_srgb(&mut colour.0);
            keep_if_changed(response, colour, edit) | text_editor(ui, id, entry, 80.0, edit)
        }
        Kind::Choice(names) => choice_editor(ui, id, entry, names, width, edit),
        Kind::Shortcut => key_editor(ui, id, entry, width.min(150.0), edit),
        Kind::Text(_) => text_editor(ui, id, entry, width, edit),
    }
}

fn value_of<T: FromStr<Err: Debug>>(entry: &Entry) -> T {
    entry.value.parse().expect("a setting's text reads back as its kind")
}

fn keep_if_changed(response: Response, value: impl ToString, edit: &mut Option<String>) -> Response {
    if response.changed() {
        *edit = Some(value.to_string());
    }
    response
}

fn choice_editor(
    ui: &mut Ui,
    id: Id,
    entry: &Entry,
    names: &[String],
    width: f32,
    edit: &mut Option<String>,
) -> Response {
    ui.set_max_width(width);
    let list = ComboBox::from_id_salt(id).selected_text(&entry.value).width(width).truncate();
    let shown = list.show_ui(ui, |ui| {
        for name in names {
            if ui.selectable_label(*name == entry.value, name).clicked() {
                *edit = Some(name.clone());
            }
        }
    });
    shown.response
}

fn number_editor<N: egui::emath::Numeric>(
    ui: &mut Ui,
    number: &mut N,
    [min, max]: [N; 2],
    unit: &str,
    width: f32,
) -> Response {
    let suffix = if unit.is_empty() { String::new() } else { format!(" {unit}") };
    if max.to_f64() - min.to_f64() > SLIDER_SPAN {
        let speed = (number.to_f64().abs() / 200.0).max(0.05);
        let field = DragValue::new(number).range(min..=max).clamp_existing_to_range(false);
        return ui.add(field.speed(speed).suffix(suffix).update_while_editing(false));
    }

    ui.spacing_mut().slider_width = (width - 76.0).max(40.0);
    // A range of several orders of magnitude needs a logarithmic slider.
    let is_wide = max.to_f64() > 500.0 * min.to_f64().max(0.5);
    let slider = Slider::new(number, min..=max).clamping(egui::SliderClamping::Edits).logarithmic(is_wide);
    ui.add(slider.suffix(suffix).update_while_editing(false))
}

/// The draft stands for as long as the field has the focus, valid or not.
fn text_editor(ui: &mut Ui, id: Id, entry: &Entry, width: f32, edit: &mut Option<String>) -> Response {
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    let mut text = match ui.data(|data| data.get_temp::<String>(id)) {
        Some(draft) if has_focus => draft,
        _ => entry.value.clone(),
    };

    let response = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(width - 8.0));
    ui.data_mut(|data| data.insert_temp(id, text.clone()));
    keep_if_changed(response, text, edit)
}

/// A click makes it listen for the next key.
fn key_editor(ui: &mut Ui, id: Id, entry: &Entry, width: f32, edit: &mut Option<String>) -> Response {
    let mut is_listening = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let text = if is_listening { "Press a key…" } else { &entry.value };
    let response = ui.add(Button::new(text).selected(is_listening).min_size([width, 0.0].into()));

    if !is_listening {
        is_listening = response.clicked();
    } else if let Some(shortcut) = ui.input(|input| input.events.iter().find_map(keys::shortcut_of)) {
        is_listening = false;
        if ui.input(|input| input.key_pressed(Key::Delete)) {
            *edit = Some("none".to_owned());
        } else if !ui.input(|input| input.key_pressed(Key::Escape)) {
            *edit = Some(shortcut.to_string());
        }
    } else if response.clicked() || response.clicked_elsewhere() {
        is_listening = false;
    }

    // The key that is being bound must not also do its present job.
    if is_listening {
        keys::suspend(ui.ctx());
    }
    ui.data_mut(|data| data.insert_temp(id, is_listening));
    response.on_hover_text("Click, then press the new key. Delete unbinds it, and Escape keeps it.")
}
