//! The status line: where the position stands, what is going on, and hints for the mouse.

use egui::{Align, Label, Layout, Margin, Panel, RichText, TextStyle, Ui};

use crate::app::View;
use crate::app::theme::{Tones, bar_frame};
use crate::prefs::Command;
use crate::store::text::grouped;

pub(in crate::app) fn status(ui: &mut Ui, view: &View, has_file_work: bool) {
    let frame = bar_frame(ui).inner_margin(Margin::symmetric(10, 1));
    Panel::bottom("status").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.style_mut().override_text_style = Some(TextStyle::Small);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            position(ui, view);
            activity(ui, view, has_file_work);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| hints(ui, view));
        });
    });
}

fn position(ui: &mut Ui, view: &View) {
    if view.puzzle.is_solved(view.stack.state()) {
        ui.colored_label(Tones::of(ui).good, "✔ Solved");
    } else {
        ui.label("Not solved");
    }
    ui.weak(format!("Move {} of {}", grouped(view.stack.cursor()), grouped(view.stack.moves().len())));
}

fn activity(ui: &mut Ui, view: &View, has_file_work: bool) {
    let colour = Tones::of(ui).link;
    let unfinished = view.runs.all().iter().filter(|run| !run.is_finished());
    let running = unfinished.clone().filter(|run| run.started).count();
    let waiting = unfinished.count() - running;
    if running > 0 {
        ui.colored_label(colour, format!("{running} running"));
    }
    if waiting > 0 {
        ui.colored_label(colour, format!("{waiting} waiting for a thread"));
    }

    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        ui.colored_label(colour, "Drop the file to open it");
    }
    if has_file_work {
        ui.weak("Working on a file…");
    }
}

fn hints(ui: &mut Ui, view: &View) {
    let help = view.preferences.keys.shortcut(Command::KeyHelp);
    let keys = format!("{help} for keys");

    let mut hints = Vec::from_iter(view.puzzle.info().wording.click_hint);
    if view.display.is_solid {
        hints.extend(["Drag to orbit", "Wheel to roll", "Ctrl+wheel to zoom"]);
    }
    hints.push(&keys);
    ui.add(Label::new(RichText::new(hints.join("  ·  ")).weak()).truncate());
}
