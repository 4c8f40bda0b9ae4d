//! The blueprint being edited, with its history.

use crate::capabilities::{Blueprint, Cell, Part, Voxel, box_cells};

const MAX_UNDO_STEPS: usize = 200;
const BLANK_BOX: Cell = [3, 3, 1];

/// One of the shapes that a blueprint is drawn from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ShapeId {
    #[default]
    Target,
    Piece(usize),
}

impl ShapeId {
    /// `None` for the target.
    pub fn piece(self) -> Option<usize> {
        match self {
            Self::Target => None,
            Self::Piece(index) => Some(index),
        }
    }
}

/// What drawing makes of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellContent {
    Empty,
    Filled,
    /// Part of the target, but it may stay empty.
    Optional,
}

#[derive(Default)]
pub(super) struct BlueprintDraft {
    pub blueprint: Blueprint,
    /// The blueprint at the end of the last finished gesture.
    committed: Blueprint,
    earlier: Vec<Blueprint>,
    later: Vec<Blueprint>,
}

impl BlueprintDraft {
    /// Starts again from a box and one empty piece.
    pub fn start_blank(&mut self) {
        let target = box_cells(BLANK_BOX).map(Voxel::plain).collect();
        self.blueprint = Blueprint { name: "my-puzzle".to_owned(), target, ..Blueprint::default() };
        self.add_piece();
    }

    /// Starts on another puzzle. If there were edits, Undo still leads back to them.
    pub fn load(&mut self, blueprint: Blueprint) {
        let had_edits = !self.earlier.is_empty();
        self.blueprint = blueprint;
        self.commit();
        if !had_edits {
            self.earlier.clear();
        }
    }

    /// Makes one step of history of whatever has changed since the last call.
    pub fn commit(&mut self) {
        if self.blueprint == self.committed {
            return;
        }

        self.earlier.push(std::mem::replace(&mut self.committed, self.blueprint.clone()));
        if self.earlier.len() > MAX_UNDO_STEPS {
            self.earlier.remove(0);
        }
        self.later.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty() || self.blueprint != self.committed
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some(previous) = self.earlier.pop() {
            let undone = self.go_to(previous);
            self.later.push(undone);
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(next) = self.later.pop() {
            let left = self.go_to(next);
            self.earlier.push(left);
        }
    }

    /// Returns the blueprint that it replaces.
    fn go_to(&mut self, blueprint: Blueprint) -> Blueprint {
        self.committed = blueprint.clone();
        std::mem::replace(&mut self.blueprint, blueprint)
    }

    pub fn voxels(&mut self, shape: ShapeId) -> &mut Vec<Voxel> {
        match shape {
            ShapeId::Target => &mut self.blueprint.target,
            ShapeId::Piece(index) => &mut self.blueprint.pieces[index].voxels,
        }
    }

    /// Adds an empty piece with the first free name: `A` to `Z`, and then `P27` and so on.
    pub fn add_piece(&mut self) -> ShapeId {
        let pieces = &mut self.blueprint.pieces;
        let mut names = ('A'..='Z').map(String::from).chain((27..).map(|number| format!("P{number}")));
        let name = names.find(|name| pieces.iter().all(|piece| piece.name != *name));

        pieces.push(Part {
            name: name.expect("the names never run out"),
            voxels: Vec::new(),
            min: 1,
            max: 1,
        });
        ShapeId::Piece(pieces.len() - 1)
    }

    /// Returns the shape that takes its place in the list.
    pub fn remove_piece(&mut self, index: usize) -> ShapeId {
        self.blueprint.pieces.remove(index);
        match self.blueprint.pieces.len() {
            0 => ShapeId::Target,
            left => ShapeId::Piece(index.min(left - 1)),
        }
    }
}

/// A cell that stays in the shape keeps its colour.
pub(super) fn set_cell(voxels: &mut Vec<Voxel>, cell: Cell, content: CellContent) {
    if content == CellContent::Empty {
        voxels.retain(|voxel| voxel.cell != cell);
        return;
    }

    let is_optional = content == CellContent::Optional;
    match voxels.iter_mut().find(|voxel| voxel.cell == cell) {
        Some(voxel) => voxel.is_optional = is_optional,
        None => voxels.push(Voxel { is_optional, ..Voxel::plain(cell) }),
    }
}
