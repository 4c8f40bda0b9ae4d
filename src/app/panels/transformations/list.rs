//! The list of families, in which the chosen one unfolds.

use egui::{Button, Frame, Label, RichText, Ui};

use super::{Chooser, Highlight, own};
use crate::app::theme::Tones;
use crate::app::widgets::{command_button, title_of};
use crate::app::{Actions, View};
use crate::capabilities::transformations::{GenusKind, Transformations};
use crate::prefs::Command;

impl Chooser {
    pub(super) fn list(
        &mut self,
        ui: &mut Ui,
        transformations: &dyn Transformations,
        view: &View,
        actions: &mut Actions,
    ) {
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 2.0;
        for index in 0..self.families.len() {
            let (family, is_chosen) = (&self.families[index], index == self.family);
            let length = match &family.genera[0].kind {
                GenusKind::Complex(moves) => moves.len().to_string(),
                GenusKind::Simple | GenusKind::Reorientation => String::new(),
            };
            let help = if length.is_empty() { String::new() } else { format!(" Turns: {length}.") };
            let button = Button::selectable(is_chosen, &family.name).right_text(RichText::new(length).weak());
            let row = ui.add(button.truncate().min_size(egui::vec2(ui.available_width(), 0.0)));
            let row = row.accessible_name(&family.name).on_hover_text(format!("{}{help}", family.summary));
            clicked = clicked.or(row.clicked().then_some(index));
            if is_chosen {
                let frame = Frame::new().fill(Tones::of(ui).well).corner_radius(4).inner_margin(6);
                let detail = frame.show(ui, |ui| self.detail(ui, transformations, view, actions));
                if std::mem::take(&mut self.has_moved) {
                    ui.scroll_to_rect(row.rect.union(detail.response.rect), None);
                }
            }
        }
        if let Some(index) = clicked.filter(|index| *index != self.family) {
            (self.family, self.genus, self.has_moved) = (index, 0, true);
            ui.request_repaint();
        }
    }

    fn detail(
        &mut self,
        ui: &mut Ui,
        transformations: &dyn Transformations,
        view: &View,
        actions: &mut Actions,
    ) {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        let family = &self.families[self.family];
        ui.add(Label::new(RichText::new(&family.summary).weak()).wrap());
        if family.genera.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                for (index, genus) in family.genera.iter().enumerate() {
                    let button = ui.add(Button::new(genus.relation).selected(index == self.genus));
                    if button.on_hover_text(format!("The genus {}", genus.name)).clicked() {
                        self.genus = index;
                    }
                }
            });
        }
        ui.horizontal_wrapped(|ui| {
            ui.label("At");
            for key in 0..view.preferences.input.default_species.0.len() {
                let (aimed, command) = (self.aimed(key, transformations, view), Command::Transform(key));
                let help = format!("{}: {}", command.title(), aimed.label);
                let place = RichText::new(aimed.place).monospace();
                let button = Button::new(if key == self.key { place.strong().underline() } else { place });
                if command_button(ui, button, command, &help, view, actions).hovered() && key != self.key {
                    self.key = key;
                    ui.request_repaint();
                }
            }
        });
        if matches!(self.chosen().kind, GenusKind::Complex(_)) {
            self.effect(ui, transformations, view);
        }
        if self.family >= transformations.families().len() {
            own::remove_button(ui, &self.families[self.family].name, view, actions);
        }
    }

    fn effect(&mut self, ui: &mut Ui, transformations: &dyn Transformations, view: &View) {
        let aimed = self.aimed(self.key, transformations, view);
        let disturbance = self.disturbance(&aimed, transformations, view);
        let choices = [
            (Highlight::Both, "All".to_owned(), "Fade the pieces that it leaves alone."),
            (
                Highlight::Moved,
                format!("{} moved", disturbance.moved.len()),
                "Show only the pieces that it moves.",
            ),
            (
                Highlight::Twisted,
                format!("{} twisted", disturbance.twisted.len()),
                "Show only the pieces that it twists in their places.",
            ),
            (Highlight::Off, "Off".to_owned(), "Fade no piece."),
        ];
        ui.horizontal_wrapped(|ui| {
            ui.label("Show");
            for (highlight, title, help) in choices {
                if ui
                    .add(Button::new(RichText::new(title).small()).selected(self.highlight == highlight))
                    .on_hover_text(help)
                    .clicked()
                {
                    self.highlight = highlight;
                    ui.request_repaint();
                }
            }
        });
        let line = |ui: &mut Ui, text: String, help: &str| {
            ui.add(Label::new(RichText::new(text).small()).wrap().selectable(true)).on_hover_text(help);
        };
        line(ui, aimed.label, "The genus and its address: the species, then the organism.");
        line(ui, view.puzzle.format_moves(&aimed.moves.moves), "Its turns at that address.");
        for (pieces, cycles) in &disturbance.cycles {
            let cycles = if cycles.is_empty() { "unchanged".to_owned() } else { cycles.join(" ") };
            let help = "In (A+2 B) the piece at A goes to B and gains two steps of twist, and the piece at B goes to A.";
            line(ui, format!("{}: {cycles}", title_of(pieces)), help);
        }
    }
}
