//! The question that is asked before an experiment starts other programs.

use std::collections::BTreeSet;

use egui::{Id, Modal, RichText, ScrollArea, Ui};

use crate::app::keys;

const MAX_WIDTH: f32 = 480.0;
const MAX_LIST_HEIGHT: f32 = 240.0;
const WARNING: &str =
    "This experiment starts programs on your computer, with your rights. Allow only what you trust.";

pub(super) enum Consent {
    Undecided,
    Refused,
    Given,
}

/// Shows the question for one frame.
pub(super) fn ask(ui: &Ui, commands: &BTreeSet<String>) -> Consent {
    keys::suspend(ui.ctx());

    let mut consent = Consent::Undecided;
    let modal = Modal::new(Id::unique("allow commands")).show(ui.ctx(), |ui| {
        ui.set_max_width(MAX_WIDTH);
        ui.heading("Run these programs?");
        ui.label(WARNING);
        ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).show(ui, |ui| {
            for command in commands {
                ui.label(RichText::new(command).code());
            }
        });

        ui.horizontal(|ui| {
            if ui.button("Do not run").clicked() {
                consent = Consent::Refused;
            }
            if ui.button("Allow and run").clicked() {
                consent = Consent::Given;
            }
        });
    });

    if modal.should_close() { Consent::Refused } else { consent }
}
