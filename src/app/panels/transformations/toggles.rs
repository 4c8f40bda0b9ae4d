//! The buttons at the foot of the viewport that show and change the toggles.

use egui::{Button, Color32, RichText, TextStyle, Ui};

use super::selection::GenusSelection;
use crate::app::widgets::command_button;
use crate::app::{Actions, View};
use crate::prefs::Command;

/// In a lower viewport the buttons would cover the puzzle, so they fold into a menu.
const LEAST_HEIGHT_FOR_BUTTONS: f32 = 260.0;

struct ToggleButton {
    command: Command,
    title: &'static str,
    help: &'static str,
    is_on: bool,
    /// Whether another toggle keeps this one from counting.
    is_ignored: bool,
}

pub(super) fn show(ui: &mut Ui, selection: &GenusSelection, view: &View, actions: &mut Actions) {
    if ui.available_height() >= LEAST_HEIGHT_FOR_BUTTONS {
        show_buttons(ui, selection, view, actions);
        return;
    }
    ui.horizontal(|ui| {
        ui.menu_button(RichText::new("Toggles").small(), |ui| show_buttons(ui, selection, view, actions));
    });
}

fn show_buttons(ui: &mut Ui, selection: &GenusSelection, view: &View, actions: &mut Actions) {
    // The overlay grows upwards, and egui wraps only downwards. So the rows are made here, the last first.
    for row in wrap_into_rows(ui, buttons(selection)).iter().rev() {
        ui.horizontal(|ui| {
            for toggle in row {
                let mut title = RichText::new(toggle.title).small();
                if toggle.is_ignored {
                    title = title.strikethrough();
                }
                let button = Button::new(title).selected(toggle.is_on);
                command_button(ui, button, toggle.command, toggle.help, view, actions);
            }
        });
    }
}

fn wrap_into_rows(ui: &Ui, buttons: [ToggleButton; 5]) -> Vec<Vec<ToggleButton>> {
    let font = TextStyle::Small.resolve(ui.style());
    let margin = 2.0 * ui.spacing().button_padding.x + ui.spacing().item_spacing.x;

    let mut rows: Vec<Vec<ToggleButton>> = Vec::new();
    let mut row_width = 0.0;
    for button in buttons {
        let text = ui.painter().layout_no_wrap(button.title.to_owned(), font.clone(), Color32::PLACEHOLDER);
        let width = text.size().x + margin;
        match rows.last_mut() {
            Some(row) if row_width + width <= ui.available_width() => {
                row.push(button);
                row_width += width;
            }
            _ => {
                rows.push(vec![button]);
                row_width = width;
            }
        }
    }
    rows
}

fn buttons(selection: &GenusSelection) -> [ToggleButton; 5] {
    let modifiers = selection.modifiers;
    [
        ToggleButton {
            command: Command::ToggleRecentring,
            title: "Recentre too",
            help: "Recentre as part of each transformation.",
            is_on: selection.recentres,
            is_ignored: false,
        },
        ToggleButton {
            command: Command::ToggleModifiers,
            title: "Modifiers",
            help: "Whether Twice and Anticlockwise count. Without them a turn is one fifth, and any other genus has organism 0.",
            is_on: modifiers.enabled,
            is_ignored: false,
        },
        ToggleButton {
            command: Command::ToggleTwice,
            title: "Twice",
            help: "Turn two fifths. Any other genus gets organism 2, or 3 with Anticlockwise.",
            is_on: modifiers.twice,
            is_ignored: !modifiers.enabled,
        },
        ToggleButton {
            command: Command::ToggleAnticlockwise,
            title: "Anticlockwise",
            help: "Turn the other way. Any other genus gets organism 4, or 3 with Twice.",
            is_on: modifiers.anticlockwise,
            is_ignored: !modifiers.enabled,
        },
        ToggleButton {
            command: Command::ToggleHemisphere,
            title: "Opposite",
            help: "Act on the hemisphere that faces away.",
            is_on: modifiers.opposite_hemisphere,
            is_ignored: false,
        },
    ]
}
