//! The overlay that lists the keys and what the mouse does.

use egui::{Context, Grid, Id, Modal, RichText, ScrollArea, Ui};

use super::widgets::{section, title_of};
use super::{Actions, View};
use crate::prefs::Command;

const MOUSE: [(&str, &str); 7] = [
    ("Click", "Turn a face"),
    ("Right-click", "Turn it the other way"),
    ("Drag", "Orbit (left or middle button)"),
    ("Wheel", "Roll; up is clockwise"),
    ("Ctrl+wheel", "Zoom"),
    ("Ctrl+C", "Copy position"),
    ("Ctrl+V", "Paste position"),
];
const COLUMN_WIDTH: f32 = 320.0;

/// Returns whether it stays open.
pub(super) fn show(context: &Context, view: &View, actions: &mut Actions) -> bool {
    let room = context.content_rect().size() - egui::vec2(60.0, 130.0);
    let columns: &[&[&str]] = match (room.x / COLUMN_WIDTH) as usize {
        0 | 1 => &[&["mouse", "position", "stack", "view", "file", "transformations"]],
        2 => &[&["mouse", "position", "stack", "file"], &["view", "transformations"]],
        _ => &[&["mouse", "position", "file"], &["stack", "view"], &["transformations"]],
    };
    let modal = Modal::new(Id::unique("key help")).show(context, |ui| {
        ui.set_width(COLUMN_WIDTH * columns.len() as f32);
        ui.heading("Keys");
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y.min(520.0)).show(ui, |ui| {
            ui.columns(columns.len(), |uis| {
                for (ui, groups) in uis.iter_mut().zip(columns) {
                    groups.iter().for_each(|name| group(ui, name, view));
                }
            });
        });
        ui.horizontal(|ui| {
            let close = ui.button("Close");
            let rebind = ui.button("Change keys…").on_hover_text("They are in Preferences, under Keys.");
            if rebind.clicked() {
                actions.push(Command::Preferences);
            }
            close.clicked() || rebind.clicked()
        })
        .inner
    });
    !(modal.inner || modal.should_close())
}

fn group(ui: &mut Ui, name: &str, view: &View) {
    section(ui, &title_of(name));
    let keys = &view.preferences.keys;
    Grid::new(name).min_col_width(98.0).min_row_height(17.0).show(ui, |ui| {
        let mut row = |key: RichText, meaning: &str| {
            ui.label(key.monospace());
            ui.label(meaning);
            ui.end_row();
        };
        for (gesture, meaning) in MOUSE.into_iter().filter(|_| name == "mouse") {
            row(RichText::new(gesture).strong(), meaning);
        }
        for (binding, shortcut) in
            keys.bindings().filter(|(binding, _)| binding.key.split('.').next() == Some(name))
        {
            let clash = if keys.commands(shortcut).count() > 1 { " ⚠" } else { "" };
            row(RichText::new(format!("{shortcut}{clash}")).strong(), binding.title);
        }
    });
}
