//! An editor for any settings, generated from their description.

use egui::{Button, ComboBox, DragValue, Grid, Id, Key, Label, Response, Slider, TextEdit, Ui};

use crate::app::keys;
use crate::lab::AnyPuzzle;
use crate::settings::{Colour, Entry, Kind, SolverName};
use crate::store::InputError;

/// The widest range that gets a slider; a wider one is typed or dragged.
const SLIDER_SPAN: f64 = 5000.0;

/// `field_of_view` as "Field of view".
pub(crate) fn title_of(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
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
    Grid::new(("settings", prefix)).num_columns(2).spacing([8.0, 4.0]).show(ui, |ui| {
        for entry in entries {
            let default = defaults.iter().find(|default| default.key == entry.key);
            let help = help_of(entry, default);
            let title = match entry.kind {
                Kind::Shortcut => entry.help.clone(),
                _ => title_of(&entry.key.strip_prefix(prefix).unwrap_or(&entry.key).replace(['.', '-'], " ")),
            };
            let label = ui.horizontal(|ui| {
                ui.set_width(label_width);
                ui.add(Label::new(title).truncate()).on_hover_text(&help)
            });
            let mut edit = None;
            ui.horizontal(|ui| {
                let id = refusal_id.with(&entry.key);
                let editor =
                    ui.label_inputs_by(label.inner.id, |ui| editor(ui, id, entry, editor_width, &mut edit));
                // A field that is left goes back to its value, so its refusal no longer applies.
                if editor.on_hover_text(&help).lost_focus() {
                    ui.data_mut(|data| data.remove::<Option<String>>(refusal_id));
                }
                if let Some(default) = default.filter(|default| default.value != entry.value) {
                    let reset =
                        ui.add(Button::new("⟲").frame(false)).accessible_name(format!("Reset {}", entry.key));
                    if reset.on_hover_text(format!("Reset to {}", default.value)).clicked() {
                        edit = Some(default.value.clone());
                    }
                }
            });
            ui.end_row();
            if let Some(text) = edit {
                let refusal = assign(&entry.key, &text).err().map(|error| error.message);
                ui.data_mut(|data| data.insert_temp(refusal_id, refusal));
            }
        }
    });
    if let Some(refusal) = ui.data(|data| data.get_temp::<Option<String>>(refusal_id)).flatten() {
        ui.colored_label(ui.visuals().error_fg_color, refusal);
    }
}

/// The settings of the solver that `name` names, which keeps those that differ from their defaults.
pub(crate) fn edit_solver(ui: &mut Ui, puzzle: &AnyPuzzle, name: &mut SolverName) {
    let entries_of = |name: &str| puzzle.solver(name).map(|solver| solver.entries()).unwrap_or_default();
    let (entries, defaults) = (entries_of(&name.to_string()), entries_of(&name.id));
    if entries.is_empty() {
        ui.label("It has no settings.");
    }
    edit_entries(ui, "", &entries, &defaults, &mut |key, text| {
        let mut edited = name.clone();
        edited.set(key, text);
        edited.settings.retain(|(key, text)| {
            !defaults.iter().any(|default| (&default.key, &default.value) == (key, text))
        });
        puzzle.solver(&edited.to_string()).map(|_| *name = edited)
    });
}

fn help_of(entry: &Entry, default: Option<&Entry>) -> String {
    let default = default.filter(|default| !default.value.is_empty());
    let default = default.map(|default| format!("; the default is {}", default.value)).unwrap_or_default();
    format!("{}\n\n{} takes {}{default}.", entry.help, entry.key, entry.kind)
}

/// Sets `edit` to the new text, if the user changes the value.
fn editor(ui: &mut Ui, id: Id, entry: &Entry, width: f32, edit: &mut Option<String>) -> Response {
    let mut changed = |response: Response, text: String| {
        *edit = response.changed().then_some(text);
        response
    };
    match &entry.kind {
        Kind::Flag => {
            let mut is_set = entry.value == "true";
            changed(ui.checkbox(&mut is_set, ()), is_set.to_string())
        }
        Kind::Integer { min, max } => {
            let mut number: u64 = entry.value.parse().unwrap_or(*min);
            changed(number_editor(ui, &mut number, [*min, *max], entry.unit, width), number.to_string())
        }
        Kind::Number { min, max } => {
            let mut number: f64 = entry.value.parse().unwrap_or(*min);
            changed(number_editor(ui, &mut number, [*min, *max], entry.unit, width), number.to_string())
        }
        Kind::Choice(names) => {
            let options = |ui: &mut Ui| {
                *edit = names
                    .iter()
                    .filter(|name| ui.selectable_label(**name == entry.value, *name).clicked())
                    .last()
                    .cloned();
            };
            ui.set_max_width(width);
            let list = ComboBox::from_id_salt(id).selected_text(&entry.value).width(width).truncate();
            list.show_ui(ui, options).response
        }
        Kind::Colour => {
            let mut colour: Colour = entry.value.parse().unwrap_or_default();
            let swatch = changed(ui.color_edit_button_srgb(&mut colour.0), colour.to_string());
            swatch | text_editor(ui, id, entry, 80.0, edit)
        }
        Kind::Shortcut => key_editor(ui, id, entry, width.min(150.0), edit),
        Kind::Text(_) => text_editor(ui, id, entry, width, edit),
    }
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
    let is_wide = max.to_f64() > 500.0 * min.to_f64().max(0.5);
    let slider = Slider::new(number, min..=max).clamping(egui::SliderClamping::Edits).logarithmic(is_wide);
    ui.add(slider.suffix(suffix).update_while_editing(false))
}

/// The draft stands for as long as the field has the focus, valid or not.
fn text_editor(ui: &mut Ui, id: Id, entry: &Entry, width: f32, edit: &mut Option<String>) -> Response {
    let draft =
        ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = draft.unwrap_or_else(|| entry.value.clone());
    let response = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(width - 8.0));
    if response.changed() {
        *edit = Some(text.clone());
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    response
}

/// A click makes it listen for the next key.
fn key_editor(ui: &mut Ui, id: Id, entry: &Entry, width: f32, edit: &mut Option<String>) -> Response {
    let mut is_listening = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let text = if is_listening { "Press a key…" } else { &entry.value };
    let response = ui.add(Button::new(text).selected(is_listening).min_size([width, 0.0].into()));
    if is_listening {
        let pressed = ui.input(|input| input.events.iter().find_map(keys::shortcut_of));
        let (clears, escapes) =
            ui.input(|input| (input.key_pressed(Key::Delete), input.key_pressed(Key::Escape)));
        *edit =
            pressed.filter(|_| !escapes).map(|key| if clears { "none".to_owned() } else { key.to_string() });
        is_listening = pressed.is_none() && !response.clicked() && !response.clicked_elsewhere();
    } else {
        is_listening = response.clicked();
    }
    if is_listening {
        keys::suspend(ui.ctx());
    }
    ui.data_mut(|data| data.insert_temp(id, is_listening));
    response.on_hover_text("Click, then press the new key. Delete unbinds it, and Escape keeps it.")
}
