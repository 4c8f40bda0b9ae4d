//! The gallery of pieces, one piece's orientations, and their figures; hiding and isolating.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Button, ComboBox, Label, Sense, Ui};

use super::polycube::{Card, Paint};
use super::{assembly_of, caption_of, rules_of};
use crate::app::panels::Panel;
use crate::app::widgets::figure_grid;
use crate::app::{Action, Actions, View};
use crate::capabilities::{Assembly, PieceFacts, Turned};
use crate::lab::AnyPuzzle;
use crate::store::excerpt;
use crate::store::text::grouped;

/// More copies than this are hidden only all together.
const MAX_COPY_BUTTONS: usize = 64;
const MAX_FIGURE_ROWS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Gallery,
    Orientations,
    Figures,
}

#[derive(Default)]
pub(crate) struct Pieces {
    of: Option<AnyPuzzle>,
    page: Page,
    selected: usize,
    facts: Vec<PieceFacts>,
    /// Worked out when first shown.
    possibilities: Option<String>,
    turns: Option<(usize, Vec<Turned>)>,
}

impl Panel for Pieces {
    fn id(&self) -> &'static str {
        "pieces"
    }

    fn title(&self) -> &'static str {
        "Pieces"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        assembly_of(puzzle).is_some()
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(assembly) = assembly_of(view.puzzle) else { return };
        if !self.of.as_ref().is_some_and(|puzzle| Arc::ptr_eq(puzzle, view.puzzle)) {
            let (of, facts) = (Some(view.puzzle.clone()), assembly.piece_facts());
            let selected = self.selected.min(facts.len() - 1);
            *self = Self { of, facts, selected, page: self.page, ..Self::default() };
        }
        ui.horizontal_wrapped(|ui| {
            for (page, title, help) in [
                (Page::Gallery, "Gallery", "Every piece. Choose one to hide or isolate it."),
                (Page::Orientations, "Orientations", "The chosen piece, turned every way."),
                (Page::Figures, "Figures", "How many ways there are to place each piece."),
            ] {
                ui.selectable_value(&mut self.page, page, title).on_hover_text(help);
            }
        });
        match self.page {
            Page::Gallery => self.gallery(ui, &*assembly, view, actions),
            Page::Orientations => self.orientations(ui, &*assembly, view),
            Page::Figures => self.figures(ui, &*assembly),
        }
        ui.weak(rules_of(assembly.blueprint().mirrors));
    }
}

impl Pieces {
    fn gallery(&mut self, ui: &mut Ui, assembly: &dyn Assembly, view: &View, actions: &mut Actions) {
        let hidden = &view.display.look.hidden;
        self.visibility_buttons(ui, hidden, actions);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
            for (index, (piece, facts)) in assembly.blueprint().pieces.iter().zip(&self.facts).enumerate() {
                let card = Card {
                    voxels: &piece.voxels,
                    paint: Paint { view, assembly, piece: Some(index) },
                    caption: &caption_of(piece),
                    is_selected: index == self.selected,
                    is_faded: facts.copies.clone().all(|copy| hidden.contains(&copy)),
                };
                let response = card.ui(ui, Sense::click()).on_hover_ui(|ui| {
                    ui.strong(caption_of(piece));
                    let (cells, placements) = (piece.voxels.len(), grouped(facts.placements));
                    ui.label(format!(
                        "{cells} cells, {} orientations, {placements} placements",
                        facts.orientations
                    ));
                    ui.weak("Click to choose it. Right-click to hide or show it.");
                });
                if response.clicked() {
                    self.selected = index;
                } else if response.secondary_clicked() {
                    actions.push(Action::Hide(toggled(hidden, facts.copies.clone())));
                }
            }
        });
    }

    fn visibility_buttons(&self, ui: &mut Ui, hidden: &BTreeSet<u32>, actions: &mut Actions) {
        let copies = &self.facts[self.selected].copies;
        let all_but = |kept: &std::ops::Range<u32>| {
            let all = self.facts.iter().flat_map(|facts| facts.copies.clone());
            Action::Hide(all.filter(|copy| !kept.contains(copy)).collect())
        };
        ui.horizontal_wrapped(|ui| {
            let is_hidden = copies.clone().all(|copy| hidden.contains(&copy));
            let toggle = ui.button(if is_hidden { "Show" } else { "Hide" });
            if toggle.on_hover_text("Hide or show the chosen piece in the viewport.").clicked() {
                actions.push(Action::Hide(toggled(hidden, copies.clone())));
            }
            if ui.button("Isolate").on_hover_text("Hide every piece but the chosen one.").clicked() {
                actions.push(all_but(copies));
            }
            let show_all = ui.add_enabled(!hidden.is_empty(), Button::new("Show all"));
            if show_all
                .on_hover_text("Show every piece again.")
                .on_disabled_hover_text("No piece is hidden.")
                .clicked()
            {
                actions.push(Action::Hide(BTreeSet::new()));
            }
        });
        if (2..=MAX_COPY_BUTTONS).contains(&copies.len()) {
            ui.horizontal_wrapped(|ui| {
                ui.weak("Copies");
                for (copy, number) in copies.clone().zip(1..) {
                    let button = ui.selectable_label(!hidden.contains(&copy), format!("{number}"));
                    let button =
                        button.on_hover_text("Click to hide or show this copy. Right-click to isolate it.");
                    if button.clicked() {
                        actions.push(Action::Hide(toggled(hidden, copy..copy + 1)));
                    } else if button.secondary_clicked() {
                        actions.push(all_but(&(copy..copy + 1)));
                    }
                }
            });
        }
    }

    fn orientations(&mut self, ui: &mut Ui, assembly: &dyn Assembly, view: &View) {
        let pieces = &assembly.blueprint().pieces;
        self.turns.take_if(|(piece, _)| *piece != self.selected);
        let (shown, turns) =
            self.turns.get_or_insert_with(|| (self.selected, assembly.turns_of(self.selected)));
        ui.horizontal_wrapped(|ui| {
            let choice = ComboBox::from_id_salt("piece").width(70.0).truncate();
            let choice =
                choice.show_index(ui, &mut self.selected, pieces.len(), |piece| excerpt(&pieces[piece].name));
            choice.accessible_name("Piece").on_hover_text("The piece to turn.");
            let different = turns.iter().filter(|turned| turned.same_as.is_none()).count();
            ui.label(format!("{different} of {} differ", turns.len())).on_hover_text("Repeats are faded.");
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
            for Turned { turn, voxels, same_as } in turns.iter() {
                let paint = Paint { view, assembly, piece: Some(*shown) };
                let card =
                    Card { voxels, paint, caption: turn, is_selected: false, is_faded: same_as.is_some() };
                let repeat =
                    same_as.map(|first| format!(" It gives the same shape as {}.", turns[first].turn));
                let help = format!("The turn that takes (x, y, z) to {turn}.{}", repeat.unwrap_or_default());
                card.ui(ui, Sense::hover()).on_hover_text(help);
            }
        });
    }

    fn figures(&mut self, ui: &mut Ui, assembly: &dyn Assembly) {
        let rows = assembly.blueprint().pieces.iter().zip(&self.facts).take(MAX_FIGURE_ROWS).map(
            |(piece, facts)| {
                let PieceFacts { orientations, offsets, binaries, placements, .. } = facts;
                [
                    excerpt(&caption_of(piece)),
                    grouped(orientations),
                    grouped(offsets),
                    grouped(binaries),
                    grouped(placements),
                ]
            },
        );
        let total = |figure: fn(&PieceFacts) -> u64| grouped(self.facts.iter().map(figure).sum::<u64>());
        let [binaries, placements] = [total(|facts| facts.binaries), total(|facts| facts.placements as u64)];
        let totals = ["All".to_owned(), String::new(), String::new(), binaries, placements];
        egui::ScrollArea::horizontal().show(ui, |ui| {
            figure_grid(
                ui,
                ["Piece", "Orientations", "Offsets", "Binaries", "Placements"],
                rows.chain([totals]),
            );
        });
        let possibilities = self.possibilities.get_or_insert_with(|| grouped(assembly.possibilities()));
        ui.add(Label::new(format!("Possibilities: {possibilities}")).wrap().selectable(true)).on_hover_text(
            "Offsets are the places where a piece's box fits as drawn. Binaries are those times every turn, \
             repeats included, and the possibilities are their product. Placements have no repeats.",
        );
    }
}

/// Shows the copies if all of them are hidden, and otherwise hides them.
fn toggled(hidden: &BTreeSet<u32>, copies: std::ops::Range<u32>) -> BTreeSet<u32> {
    let copies: BTreeSet<u32> = copies.collect();
    if copies.is_subset(hidden) { hidden - &copies } else { hidden | &copies }
}
