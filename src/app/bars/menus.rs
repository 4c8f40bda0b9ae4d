//! The menu bar.

use egui::{Button, Ui};

use crate::app::action::Change;
use crate::app::dialogs::Dialogs;
use crate::app::dock::Dock;
use crate::app::files::{Files, name_of};
use crate::app::layout::LAYOUTS;
use crate::app::panels::Panel;
use crate::app::{Action, Actions, View};
use crate::prefs::{Command, Theme};

/// What the menus show besides the view.
pub(in crate::app) struct Menus<'a> {
    pub panels: &'a [Box<dyn Panel>],
    pub dock: &'a Dock,
    pub files: &'a Files,
    pub dialogs: &'a mut Dialogs,
}

impl Menus<'_> {
    pub(super) fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        use Command::*;
        ui.menu_button("File", |ui| {
            items(ui, &[Preferences], view, actions);
            ui.separator();
            items(ui, &[Randomize, RandomState, Reset, Solve, Cancel], view, actions);
            ui.separator();
            items(ui, &[Save, Load], view, actions);
            self.past_work(ui, actions);
            items(ui, &[ExportPicture], view, actions);
            let mut is_typed = !self.dialogs.has_service;
            let typed = ui.checkbox(&mut is_typed, "Type paths");
            typed.on_hover_text("Ask for files by a typed path, in place of the desktop's dialog.");
            self.dialogs.has_service = !is_typed;
            ui.separator();
            items(ui, &[Quit], view, actions);
        });
        ui.menu_button("Edit", |ui| {
            items(ui, &[Undo, Redo], view, actions);
            ui.separator();
            items(ui, &[Play, StepBack, StepForward, ToStart, ToEnd], view, actions);
            ui.separator();
            if ui.add(Button::new("Copy position").shortcut_text("Ctrl+C")).clicked() {
                actions.push(Action::CopyPosition);
            }
            if ui.add(Button::new("Paste position").shortcut_text("Ctrl+V")).clicked() {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
            }
        });
        ui.menu_button("View", |ui| {
            items(ui, &[Recentre, ZoomIn, ZoomOut, ToggleNet, ToggleLabels, FullScreen], view, actions);
            ui.separator();
            let other = if view.preferences.appearance.theme == Theme::Dark { "Light" } else { "Dark" };
            if ui.button(format!("{other} theme")).clicked() {
                actions.set_preference("appearance.theme", other);
            }
        });
        ui.menu_button("Panels", |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| self.panels(ui, view, actions))
        });
        ui.menu_button("Help", |ui| {
            items(ui, &[KeyHelp], view, actions);
            if ui.button("Start page").clicked() {
                actions.push(Action::ShowPanel("start"));
            }
            ui.separator();
            ui.weak(concat!("puzzlelab ", env!("CARGO_PKG_VERSION")));
        });
    }

    fn past_work(&self, ui: &mut Ui, actions: &mut Actions) {
        ui.menu_button("Recent files", |ui| {
            for path in &self.files.recent {
                if ui.button(name_of(path)).on_hover_text(path.display().to_string()).clicked() {
                    actions.push(Action::OpenFile(path.clone()));
                }
            }
            if self.files.recent.is_empty() {
                ui.weak("Files that you save or load are listed here.");
            }
        });
        let restore = ui.add_enabled(self.files.last_session.is_some(), Button::new("Restore last session"));
        if let Some(save) = self.files.last_session.as_ref().filter(|_| restore.clicked()) {
            actions.push(Change::Save(save.clone()));
        }
    }

    fn panels(&self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        ui.menu_button("Layout", |ui| {
            for layout in
                LAYOUTS.iter().filter(|layout| ui.button(layout.name).on_hover_text(layout.purpose).clicked())
            {
                actions.push(Action::Layout(layout));
            }
        });
        if ui
            .button("Reset layout")
            .on_hover_text("Put the panels back where this layout has them.")
            .clicked()
        {
            actions.push(Action::Layout(self.dock.named));
        }
        ui.separator();
        for panel in self.panels {
            let is_in_front = self.dock.is_in_front(panel.id());
            let mut is_open = self.dock.is_open(panel.id());
            let item = egui::Checkbox::new(&mut is_open, panel.title());
            let item = ui.add_enabled(panel.applies(view.puzzle), item);
            if item.on_disabled_hover_text("This panel is for other puzzles.").clicked() {
                actions.push(if is_in_front {
                    Action::ClosePanel(panel.id())
                } else {
                    Action::ShowPanel(panel.id())
                });
            }
        }
    }
}

fn items(ui: &mut Ui, commands: &[Command], view: &View, actions: &mut Actions) {
    for &command in commands {
        let shortcut = view.preferences.keys.shortcut(command);
        let keys = shortcut.key.map(|_| shortcut.to_string()).unwrap_or_default();
        if ui.add_enabled(view.allows(command), Button::new(command.title()).shortcut_text(keys)).clicked() {
            actions.push(command);
        }
    }
}
