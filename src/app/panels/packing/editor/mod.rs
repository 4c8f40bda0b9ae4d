//! The voxel editor. Each edit that leaves a puzzle opens it in the workbench, and recounts it.

mod canvas;
mod draft;
mod recount;

use std::sync::Arc;

use egui::{Button, DragValue, ScrollArea, Sense, TextEdit, Ui};

use super::polycube::{Card, Paint};
use super::{assembly_of, caption_of, rules_of};
use crate::app::action::Change;
use crate::app::files::file_stem;
use crate::app::panels::Panel;
use crate::app::{Actions, View};
use crate::capabilities::{Assembly, Blueprint};
use crate::lab::AnyPuzzle;
use crate::prefs::Command;
use crate::store::text::grouped;
use canvas::Canvas;
use draft::{Draft, ShapeId, add_piece};
use recount::Recount;

#[derive(Default)]
pub(crate) struct Editor {
    draft: Draft,
    /// The blueprint that `recount` is of.
    counted: Blueprint,
    recount: Recount,
    /// The workbench's puzzle when last seen, and then those sent to it since.
    known: Vec<AnyPuzzle>,
    shape: ShapeId,
    canvas: Option<Canvas>,
    /// Whether the chosen shape's card has been scrolled to.
    has_scrolled: bool,
}

impl Panel for Editor {
    fn id(&self) -> &'static str {
        "editor"
    }

    fn title(&self) -> &'static str {
        "Editor"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        assembly_of(puzzle).is_some()
    }

    fn tick(&mut self, view: &View, actions: &mut Actions) {
        match self.known.iter().position(|known| Arc::ptr_eq(known, view.puzzle)) {
            Some(current) => _ = self.known.drain(..current),
            None => self.follow(view.puzzle),
        }
        if let Some(puzzle) = self.recount.advance() {
            self.known.push(puzzle.clone());
            actions.push(Change::Puzzle(puzzle));
        }
    }

    /// Undo and Redo are the editor's while it is on screen and the move stack is empty.
    fn command(&mut self, command: Command, view: &View, _: &mut Actions) -> bool {
        let is_back = command == Command::Undo;
        let is_mine = matches!(command, Command::Undo | Command::Redo)
            && view.in_front.contains(&self.id())
            && view.stack.moves().is_empty()
            && self.draft.can_step(is_back);
        if is_mine {
            self.step(is_back);
            view.context.request_repaint();
        }
        is_mine
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(assembly) = assembly_of(view.puzzle) else { return };
        ui.horizontal_wrapped(|ui| self.toolbar(ui, &*assembly, view, actions));
        self.recount.ui(ui, view);
        self.shapes(ui, &*assembly, view);
        ui.horizontal_wrapped(|ui| self.shape_controls(ui));
        let (is_target, voxels) = (self.shape.is_none(), self.draft.voxels(self.shape));
        let canvas = self.canvas.get_or_insert_with(|| Canvas::new(voxels, is_target));
        ui.horizontal_wrapped(|ui| {
            canvas.size_ui(ui, voxels, is_target);
            if ui.button("Fill").on_hover_text("Fill the whole grid.").clicked() {
                canvas.fill(voxels);
            }
            if ui.button("Clear").on_hover_text("Remove every cell of this shape.").clicked() {
                voxels.clear();
            }
        });
        canvas.ui(ui, voxels, Paint { view, assembly: &*assembly, piece: self.shape });
        self.rules(ui);

        if self.draft.blueprint != self.counted {
            self.recount_draft(&*assembly, view);
        }
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            self.draft.settle();
        }
    }
}

impl Editor {
    /// Takes up a puzzle that came from elsewhere.
    fn follow(&mut self, puzzle: &AnyPuzzle) {
        self.known = vec![puzzle.clone()];
        self.recount = Recount::default();
        if let Some(assembly) = assembly_of(puzzle) {
            self.counted = assembly.blueprint().clone();
            self.draft.load(self.counted.clone());
            self.recount = Recount::of_puzzle(puzzle);
            self.select(None);
        }
    }

    fn recount_draft(&mut self, assembly: &dyn Assembly, view: &View) {
        let blueprint = &mut self.draft.blueprint;
        // A changed built-in puzzle must not pass for the original.
        let original = view.catalog.built_in(&blueprint.name).ok().and_then(|puzzle| assembly_of(&puzzle));
        if original.is_some_and(|original| original.blueprint() != blueprint) && blueprint.title.is_some() {
            blueprint.name += "-edited";
            blueprint.title = None;
        }
        self.counted = blueprint.clone();
        self.recount = Recount::of_file(assembly.file_of(blueprint), view);
    }

    fn select(&mut self, shape: ShapeId) {
        (self.shape, self.canvas, self.has_scrolled) = (shape, None, false);
    }

    fn step(&mut self, is_back: bool) {
        self.draft.step(is_back);
        self.select(self.shape.filter(|piece| *piece < self.draft.blueprint.pieces.len()));
    }

    fn toolbar(&mut self, ui: &mut Ui, assembly: &dyn Assembly, view: &View, actions: &mut Actions) {
        if ui.button("New").on_hover_text("Start a puzzle from nothing. Undo brings this one back.").clicked()
        {
            self.draft.blueprint = Draft::blank();
            self.select(Some(0));
        }
        for (is_back, title, help) in
            [(true, "Undo edit", "Take back the last edit."), (false, "Redo edit", "Make it again.")]
        {
            let button = ui.add_enabled(self.draft.can_step(is_back), Button::new(title));
            if button.on_hover_text(help).on_disabled_hover_text(help).clicked() {
                self.step(is_back);
            }
        }
        let save = ui.add_enabled(self.recount.has_puzzle(), Button::new("Save puzzle…"));
        let save = save.on_hover_text("Write a puzzle file, which the workbench and every command open.");
        if save.on_disabled_hover_text("Finish the puzzle first.").clicked() {
            let (name, file) =
                (format!("{}.json", file_stem(view.puzzle)), assembly.file_of(&self.draft.blueprint));
            actions.save_file("Save the puzzle", &name, &["json", "json5"], |_| Ok(file.into_bytes()));
        }
    }

    /// The target and the pieces, to choose from.
    fn shapes(&mut self, ui: &mut Ui, assembly: &dyn Assembly, view: &View) {
        let blueprint = &self.draft.blueprint;
        let pieces = blueprint
            .pieces
            .iter()
            .enumerate()
            .map(|(index, piece)| (Some(index), caption_of(piece), &piece.voxels));
        let mut chosen = None;
        ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                for (piece, caption, voxels) in
                    [(None, "Target".to_owned(), &blueprint.target)].into_iter().chain(pieces)
                {
                    let (paint, is_selected) = (Paint { view, assembly, piece }, piece == self.shape);
                    let card = Card { voxels, paint, caption: &caption, is_selected, is_faded: false };
                    let response = card
                        .ui(ui, Sense::click())
                        .on_hover_text(format!("Edit {caption}: {} cells.", voxels.len()));
                    if response.clicked() {
                        chosen = Some(piece);
                    }
                    if is_selected && !std::mem::replace(&mut self.has_scrolled, true) {
                        response.scroll_to_me(None);
                    }
                }
            });
        });
        if let Some(shape) = chosen {
            self.select(shape);
        }
    }

    fn shape_controls(&mut self, ui: &mut Ui) {
        let blueprint = &mut self.draft.blueprint;
        let adds = ui.button("Add piece").on_hover_text("Add an empty piece, to draw.").clicked();
        if let Some(index) = self.shape {
            let piece = &mut blueprint.pieces[index];
            ui.add(TextEdit::singleline(&mut piece.name).desired_width(56.0))
                .accessible_name("Piece name")
                .on_hover_text("The piece's name.");
            let was_fixed = piece.min == piece.max;
            let copies = DragValue::new(&mut piece.max)
                .range(0..=4096)
                .clamp_existing_to_range(false)
                .speed(0.04)
                .prefix("copies ");
            ui.add(copies).accessible_name("Copies").on_hover_text("How many of this piece there are.");
            piece.min = if was_fixed { piece.max } else { piece.min.min(piece.max) };
            let least = DragValue::new(&mut piece.min).range(0..=piece.max).speed(0.04).prefix("use ≥ ");
            ui.add(least)
                .accessible_name("Fewest copies")
                .on_hover_text("The fewest copies that a solution must use.");
            if ui.button("Remove").on_hover_text("Remove this piece.").clicked() {
                blueprint.pieces.remove(index);
                let next = blueprint.pieces.len().checked_sub(1).map(|last| last.min(index));
                self.select(next);
            }
        } else {
            ui.checkbox(&mut blueprint.is_filled, "Must be filled")
                .on_hover_text("Otherwise any cell may stay empty, where the pieces' volume is short.");
            if let Some(canvas) = &mut self.canvas {
                canvas.draws_optional &= blueprint.is_filled;
                let optional = egui::Checkbox::new(&mut canvas.draws_optional, "Draw optional cells");
                let help = "Cells that may stay empty in a target that must be filled.";
                ui.add_enabled(blueprint.is_filled, optional)
                    .on_hover_text(help)
                    .on_disabled_hover_text(help);
            }
        }
        if adds {
            let piece = add_piece(&mut self.draft.blueprint);
            self.select(Some(piece));
        }
    }

    fn rules(&mut self, ui: &mut Ui) {
        let blueprint = &mut self.draft.blueprint;
        ui.horizontal_wrapped(|ui| {
            let name = ui.add(TextEdit::singleline(&mut blueprint.name).desired_width(110.0));
            if name.accessible_name("Puzzle name").on_hover_text("The puzzle's name.").changed() {
                blueprint.title = None;
            }
            ui.checkbox(&mut blueprint.mirrors, "Allow mirrors")
                .on_hover_text("Let a piece be placed as its mirror image.");
            let volume: u64 =
                blueprint.pieces.iter().map(|piece| u64::from(piece.max) * piece.voxels.len() as u64).sum();
            ui.weak(format!("{} of {} cells", grouped(volume), grouped(blueprint.target.len())))
                .on_hover_text("The volume of the pieces, and of the target.");
        });
        ui.weak(rules_of(blueprint.mirrors));
    }
}
