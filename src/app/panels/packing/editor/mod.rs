//! The Editor panel, in which a puzzle is drawn cell by cell.
//!
//! Each edit that leaves a sound puzzle opens it in the workbench, and counts its solutions.

mod canvas;
mod draft;
mod recount;

use std::sync::Arc;

use egui::{Button, Checkbox, DragValue, ScrollArea, Sense, TextEdit, Ui};

use super::polycube::{CARD_GAP, ShapeCard, ShapeColours};
use super::{assembly_of, caption_of, rules_of};
use crate::app::action::Change;
use crate::app::action::file_stem;
use crate::app::panel::Panel;
use crate::app::{Actions, View};
use crate::capabilities::{Assembly, Blueprint};
use crate::lab::AnyPuzzle;
use crate::prefs::Command;
use crate::store::text::grouped;
use canvas::VoxelCanvas;
use draft::{BlueprintDraft, ShapeId};
use recount::Recount;

/// The most copies that can be dragged to. A file may hold more.
const MAX_DRAGGED_COPIES: u32 = 4096;
const COPIES_PER_POINT: f64 = 0.04;

#[derive(Default)]
pub(crate) struct EditorPanel {
    draft: BlueprintDraft,
    /// The blueprint that `recount` is of.
    counted: Blueprint,
    recount: Recount,
    /// The workbench's puzzle when last seen, and then those sent to it since. A change of puzzle
    /// may be held back, so several can be on their way.
    known_puzzles: Vec<AnyPuzzle>,
    selected: ShapeId,
    /// Of the selected shape. It is made when first shown.
    canvas: Option<VoxelCanvas>,
    /// Whether the selected shape's card has been scrolled to.
    has_scrolled: bool,
}

impl Panel for EditorPanel {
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
        match self.known_puzzles.iter().position(|known| Arc::ptr_eq(known, view.puzzle)) {
            Some(current) => _ = self.known_puzzles.drain(..current),
            None => self.follow(view.puzzle),
        }

        if let Some(puzzle) = self.recount.advance() {
            self.known_puzzles.push(puzzle.clone());
            actions.push(Change::Puzzle(puzzle));
        }
    }

    /// Undo and Redo are the editor's while it is on screen and the move stack is empty.
    fn command(&mut self, command: Command, view: &View, _: &mut Actions) -> bool {
        if !view.in_front.contains(&self.id()) || !view.stack.moves().is_empty() {
            return false;
        }

        match command {
            Command::Undo if self.draft.can_undo() => self.undo(),
            Command::Redo if self.draft.can_redo() => self.redo(),
            _ => return false,
        }
        view.context.request_repaint();
        true
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(assembly) = assembly_of(view.puzzle) else { return };

        ui.horizontal_wrapped(|ui| self.toolbar(ui, &*assembly, view, actions));
        self.recount.ui(ui, view);
        ScrollArea::horizontal().show(ui, |ui| ui.horizontal(|ui| self.shape_cards(ui, &*assembly, view)));
        ui.horizontal_wrapped(|ui| self.shape_controls(ui));
        self.drawing_area(ui, ShapeColours { view, assembly: &*assembly, piece: self.selected.piece() });
        ui.horizontal_wrapped(|ui| self.puzzle_controls(ui));
        ui.weak(rules_of(self.draft.blueprint.mirrors));

        if self.draft.blueprint != self.counted {
            self.recount_draft(&*assembly, view);
        }
        // A whole drag, or a whole name, is one step to undo.
        let is_in_gesture = ui.input(|input| input.pointer.any_down()) || ui.ctx().text_edit_focused();
        if !is_in_gesture {
            self.draft.commit();
        }
    }
}

impl EditorPanel {
    /// Takes up a puzzle that came from elsewhere.
    fn follow(&mut self, puzzle: &AnyPuzzle) {
        self.known_puzzles = vec![puzzle.clone()];
        self.recount = Recount::default();
        if let Some(assembly) = assembly_of(puzzle) {
            self.counted = assembly.blueprint().clone();
            self.draft.load(self.counted.clone());
            self.recount = Recount::of_puzzle(puzzle);
            self.select(ShapeId::Target);
        }
    }

    fn recount_draft(&mut self, assembly: &dyn Assembly, view: &View) {
        // A changed built-in puzzle must not pass for the original.
        let blueprint = &mut self.draft.blueprint;
        let original = view.catalog.built_in(&blueprint.name).ok().and_then(|puzzle| assembly_of(&puzzle));
        if original.is_some_and(|original| original.blueprint() != blueprint) && blueprint.title.is_some() {
            blueprint.name += "-edited";
            blueprint.title = None;
        }

        self.counted = blueprint.clone();
        self.recount = Recount::of_file(assembly.file_of(blueprint), view);
    }

    fn select(&mut self, shape: ShapeId) {
        self.selected = shape;
        self.canvas = None;
        self.has_scrolled = false;
    }

    fn undo(&mut self) {
        self.draft.undo();
        self.select_again();
    }

    fn redo(&mut self) {
        self.draft.redo();
        self.select_again();
    }

    /// After a step through the history, which may have removed the selected piece.
    fn select_again(&mut self) {
        match self.selected {
            ShapeId::Piece(index) if index >= self.draft.blueprint.pieces.len() => {
                self.select(ShapeId::Target)
            }
            shape => self.select(shape),
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, assembly: &dyn Assembly, view: &View, actions: &mut Actions) {
        let new = ui.button("New").on_hover_text("Start a puzzle from nothing. Undo brings this one back.");
        if new.clicked() {
            self.draft.start_blank();
            self.select(ShapeId::Piece(0));
        }
        if history_button(ui, "Undo edit", "Take back the last edit.", self.draft.can_undo()) {
            self.undo();
        }
        if history_button(ui, "Redo edit", "Make it again.", self.draft.can_redo()) {
            self.redo();
        }

        let save = ui
            .add_enabled(self.recount.has_puzzle(), Button::new("Save puzzle…"))
            .on_hover_text("Write a puzzle file, which the workbench and every command open.")
            .on_disabled_hover_text("Finish the puzzle first.");
        if save.clicked() {
            let name = format!("{}.json", file_stem(view.puzzle));
            let file = assembly.file_of(&self.draft.blueprint);
            actions.save_file("Save the puzzle", &name, &["json", "json5"], |_| Ok(file.into_bytes()));
        }
    }

    /// The target and the pieces, to choose from.
    fn shape_cards(&mut self, ui: &mut Ui, assembly: &dyn Assembly, view: &View) {
        let blueprint = &self.draft.blueprint;
        let mut shapes = vec![(ShapeId::Target, "Target".to_owned(), &blueprint.target)];
        for (index, piece) in blueprint.pieces.iter().enumerate() {
            shapes.push((ShapeId::Piece(index), caption_of(piece), &piece.voxels));
        }

        ui.spacing_mut().item_spacing.x = CARD_GAP;
        let mut clicked = None;
        for (shape, caption, voxels) in shapes {
            let colours = ShapeColours { view, assembly, piece: shape.piece() };
            let is_selected = shape == self.selected;
            let response = ShapeCard { voxels, colours, caption: &caption, is_selected, is_faded: false }
                .ui(ui, Sense::click())
                .on_hover_text(format!("Edit {caption}: {} cells.", voxels.len()));

            if response.clicked() {
                clicked = Some(shape);
            }
            if is_selected && !self.has_scrolled {
                response.scroll_to_me(None);
                self.has_scrolled = true;
            }
        }

        if let Some(shape) = clicked {
            self.select(shape);
        }
    }

    fn shape_controls(&mut self, ui: &mut Ui) {
        let add = ui.button("Add piece").on_hover_text("Add an empty piece, to draw.");
        match self.selected {
            ShapeId::Target => self.target_controls(ui),
            ShapeId::Piece(index) => self.piece_controls(ui, index),
        }

        if add.clicked() {
            let piece = self.draft.add_piece();
            self.select(piece);
        }
    }

    fn target_controls(&mut self, ui: &mut Ui) {
        let is_filled = &mut self.draft.blueprint.is_filled;
        ui.checkbox(is_filled, "Must be filled")
            .on_hover_text("Otherwise any cell may stay empty, where the pieces' volume is short.");

        if let Some(canvas) = &mut self.canvas {
            canvas.draws_optional &= *is_filled;
            let help = "Cells that may stay empty in a target that must be filled.";
            ui.add_enabled(*is_filled, Checkbox::new(&mut canvas.draws_optional, "Draw optional cells"))
                .on_hover_text(help)
                .on_disabled_hover_text(help);
        }
    }

    fn piece_controls(&mut self, ui: &mut Ui, index: usize) {
        let piece = &mut self.draft.blueprint.pieces[index];
        ui.add(TextEdit::singleline(&mut piece.name).desired_width(56.0))
            .accessible_name("Piece name")
            .on_hover_text("The piece's name.");

        // A fixed count stays fixed as it changes, and a range stays a range.
        let was_fixed = piece.min == piece.max;
        let most = DragValue::new(&mut piece.max)
            .range(0..=MAX_DRAGGED_COPIES)
            .clamp_existing_to_range(false)
            .speed(COPIES_PER_POINT)
            .prefix("copies ");
        ui.add(most).accessible_name("Copies").on_hover_text("How many of this piece there are.");
        piece.min = if was_fixed { piece.max } else { piece.min.min(piece.max) };

        let fewest =
            DragValue::new(&mut piece.min).range(0..=piece.max).speed(COPIES_PER_POINT).prefix("use ≥ ");
        ui.add(fewest)
            .accessible_name("Fewest copies")
            .on_hover_text("The fewest copies that a solution must use.");

        if ui.button("Remove").on_hover_text("Remove this piece.").clicked() {
            let next = self.draft.remove_piece(index);
            self.select(next);
        }
    }

    fn drawing_area(&mut self, ui: &mut Ui, colours: ShapeColours) {
        let is_target = self.selected == ShapeId::Target;
        let voxels = self.draft.voxels(self.selected);
        let canvas = self.canvas.get_or_insert_with(|| VoxelCanvas::new(voxels, is_target));

        ui.horizontal_wrapped(|ui| {
            canvas.size_ui(ui, voxels, is_target);
            if ui.button("Fill").on_hover_text("Fill the whole grid.").clicked() {
                canvas.fill(voxels);
            }
            if ui.button("Clear").on_hover_text("Remove every cell of this shape.").clicked() {
                voxels.clear();
            }
        });
        canvas.ui(ui, voxels, colours);
    }

    fn puzzle_controls(&mut self, ui: &mut Ui) {
        let blueprint = &mut self.draft.blueprint;
        let name = ui.add(TextEdit::singleline(&mut blueprint.name).desired_width(110.0));
        if name.accessible_name("Puzzle name").on_hover_text("The puzzle's name.").changed() {
            // The title would be shown in place of the new name.
            blueprint.title = None;
        }

        ui.checkbox(&mut blueprint.mirrors, "Allow mirrors")
            .on_hover_text("Let a piece be placed as its mirror image.");

        let volume: u64 =
            blueprint.pieces.iter().map(|piece| u64::from(piece.max) * piece.voxels.len() as u64).sum();
        ui.weak(format!("{} of {} cells", grouped(volume), grouped(blueprint.target.len())))
            .on_hover_text("The volume of the pieces, and of the target.");
    }
}

/// Returns whether it was clicked.
fn history_button(ui: &mut Ui, title: &str, help: &str, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, Button::new(title)).on_hover_text(help).on_disabled_hover_text(help).clicked()
}
