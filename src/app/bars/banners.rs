//! Strips that ask for a decision without blocking: a held change, the last session, an open list.

use egui::{Button, DragValue, Panel, Ui};

use super::strip;
use crate::app::action::Change;
use crate::app::files::{Files, OpenList};
use crate::app::theme::Tones;
use crate::app::widgets::primary_button;
use crate::app::{Action, Actions};
use crate::prefs::Command;
use crate::store::excerpt;
use crate::store::text::grouped;

/// They lie under the dock, so that one's coming does not move what the user is about to click.
pub(in crate::app) fn banners(ui: &mut Ui, held_changes: usize, files: &mut Files, actions: &mut Actions) {
    let tones = Tones::of(ui);
    if held_changes > 0 {
        banner(ui, "held", tones.warning, |ui| {
            let changes = if held_changes == 1 {
                "your change waits".to_owned()
            } else {
                format!("{held_changes} changes wait")
            };
            ui.strong(format!("A solver is working on this position, so {changes} until it ends."));
            if ui
                .add(primary_button(ui, "Cancel solving"))
                .on_hover_text("Stop every solver, and make the change.")
                .clicked()
            {
                actions.push(Command::Cancel);
            }
            if ui
                .button("Discard change")
                .on_hover_text("Let the solvers go on, and keep the position.")
                .clicked()
            {
                actions.push(Action::DropHeld);
            }
        });
    }
    if let Some(save) = files.last_session.as_ref().filter(|_| files.offers_last_session) {
        banner(ui, "last session", tones.accent, |ui| {
            let (title, moves) =
                (excerpt(&save.stack.puzzle().info().title), grouped(save.stack.moves().len()));
            ui.strong(format!("Carry on where you left off? {title}; moves in the stack: {moves}."));
            let restore = ui.add(primary_button(ui, "Restore"));
            if restore.clicked() {
                actions.push(Change::Save(save.clone()));
            }
            let decline = ui.button("Not now").on_hover_text("It stays in the File menu until you quit.");
            files.offers_last_session = !(restore.clicked() || decline.clicked());
        });
    }
    let mut is_closed = false;
    if let Some(open) = &mut files.list {
        banner(ui, "list", tones.accent, |ui| {
            leaf_through(ui, open, actions);
            is_closed = ui.button("Close list").clicked();
        });
    }
    files.list.take_if(|_| is_closed);
}

fn banner(ui: &mut Ui, id: &str, tint: egui::Color32, contents: impl FnOnce(&mut Ui)) {
    let frame = strip(ui).fill(Tones::of(ui).panel.lerp_to_gamma(tint, 0.25));
    Panel::bottom(id).frame(frame).show_separator_line(false).show(ui, |ui| ui.horizontal_wrapped(contents));
}

fn leaf_through(ui: &mut Ui, open: &mut OpenList, actions: &mut Actions) {
    let (count, mut number) = (open.list.positions.len(), open.index + 1);
    let label = ui.strong(format!("{}: position", excerpt(&open.name)));
    ui.add(DragValue::new(&mut number).range(1..=count)).labelled_by(label.id);
    ui.label(format!("of {}", grouped(count)));
    number -= usize::from(ui.add_enabled(number > 1, Button::new("Previous")).clicked());
    number += usize::from(ui.add_enabled(number < count, Button::new("Next")).clicked());
    if number != open.index + 1 {
        actions.push(open.go_to(number - 1));
    }
}
