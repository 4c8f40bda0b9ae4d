//! The blueprint being edited, with its history.

use crate::capabilities::{Blueprint, Cell, Part, Voxel, box_cells};

const MAX_UNDO_STEPS: usize = 200;

/// The target, or a piece by its index.
pub(super) type ShapeId = Option<usize>;

#[derive(Default)]
pub(super) struct Draft {
    pub blueprint: Blueprint,
    /// The blueprint at the end of the last finished gesture.
    settled: Blueprint,
    undo: Vec<Blueprint>,
    redo: Vec<Blueprint>,
}

impl Draft {
    /// A box and one empty piece.
    pub fn blank() -> Blueprint {
        let mut blueprint = Blueprint { name: "my-puzzle".to_owned(), ..Blueprint::default() };
        blueprint.target = box_cells([3, 3, 1]).map(Voxel::plain).collect();
        add_piece(&mut blueprint);
        blueprint
    }

    /// Starts on another puzzle. If there were edits, Undo still leads back to them.
    pub fn load(&mut self, blueprint: Blueprint) {
        let has_history = !self.undo.is_empty();
        self.blueprint = blueprint;
        self.settle();
        if !has_history {
            self.undo.clear();
        }
    }

    /// Makes one step of history of whatever has changed since the last call.
    pub fn settle(&mut self) {
        if self.blueprint != self.settled {
            self.undo.push(std::mem::replace(&mut self.settled, self.blueprint.clone()));
            self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO_STEPS));
            self.redo.clear();
        }
    }

    pub fn can_step(&self, is_back: bool) -> bool {
        if is_back { !self.undo.is_empty() || self.blueprint != self.settled } else { !self.redo.is_empty() }
    }

    /// Undoes or redoes one step.
    pub fn step(&mut self, is_back: bool) {
        self.settle();
        let (from, to) =
            if is_back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        if let Some(blueprint) = from.pop() {
            self.settled = blueprint.clone();
            to.push(std::mem::replace(&mut self.blueprint, blueprint));
        }
    }

    pub fn voxels(&mut self, shape: ShapeId) -> &mut Vec<Voxel> {
        match shape.and_then(|piece| self.blueprint.pieces.get_mut(piece)) {
            Some(piece) => &mut piece.voxels,
            None => &mut self.blueprint.target,
        }
    }
}

/// Adds an empty piece with the first free name, and returns its index.
pub(super) fn add_piece(blueprint: &mut Blueprint) -> usize {
    let mut names = ('A'..='Z').map(String::from).chain((27..).map(|number| format!("P{number}")));
    let name =
        names.find(|name| blueprint.pieces.iter().all(|piece| piece.name != *name)).unwrap_or_default();
    blueprint.pieces.push(Part { name, voxels: Vec::new(), min: 1, max: 1 });
    blueprint.pieces.len() - 1
}

/// Empties a cell, or fills it as optional or not. A filled cell keeps its colour.
pub(super) fn set_cell(voxels: &mut Vec<Voxel>, cell: Cell, is_optional: Option<bool>) {
    match (voxels.iter().position(|voxel| voxel.cell == cell), is_optional) {
        (Some(index), Some(is_optional)) => voxels[index].is_optional = is_optional,
        (Some(index), None) => _ = voxels.remove(index),
        (None, Some(is_optional)) => voxels.push(Voxel { is_optional, ..Voxel::plain(cell) }),
        (None, None) => {}
    }
}
