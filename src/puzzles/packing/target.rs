//! The cells to be filled, numbered.

use super::geometry::{cells_of, subtract};
use super::validate::volume;
use crate::capabilities::{Blueprint, Cell, Voxel, bounding_box};

pub(super) struct Target {
    /// The shortest axis varies fastest, which keeps a first-empty-cell search narrow. Here every
    /// cell that may stay empty is optional.
    pub voxels: Vec<Voxel>,
    pub least: Cell,
    pub size: Cell,
    /// For each cell of the box round the target: its number plus one, or 0.
    numbers: Vec<u16>,
}

impl Target {
    pub fn new(blueprint: &Blueprint) -> Self {
        let (least, size) = bounding_box(cells_of(&blueprint.target));
        let mut longest_first = [2, 1, 0];
        longest_first.sort_by_key(|axis| -size[*axis]);
        let mut voxels = blueprint.target.clone();
        voxels.sort_unstable_by_key(|voxel| longest_first.map(|axis| voxel.cell[axis]));
        let mut numbers = vec![0; volume(size) as usize];
        for (number, voxel) in voxels.iter_mut().enumerate() {
            voxel.is_optional |= !blueprint.is_filled;
            numbers[slot(subtract(voxel.cell, least), size)] = number as u16 + 1;
        }
        Self { voxels, least, size, numbers }
    }

    pub fn len(&self) -> usize {
        self.voxels.len()
    }

    pub fn is_box(&self) -> bool {
        self.numbers.len() == self.len()
    }

    pub fn number(&self, cell: Cell) -> Option<usize> {
        let offset = [0, 1, 2].map(|axis| cell[axis].wrapping_sub(self.least[axis]));
        let is_inside = (0..3).all(|axis| (0..self.size[axis]).contains(&offset[axis]));
        is_inside.then(|| usize::from(self.numbers[slot(offset, self.size)]).checked_sub(1))?
    }

    /// In how many places a box of this size fits the box round the target.
    pub fn offsets(&self, size: Cell) -> u64 {
        (0..3).map(|axis| (self.size[axis] - size[axis] + 1).max(0) as u64).product()
    }
}

fn slot([x, y, z]: Cell, size: Cell) -> usize {
    (x + size[0] * (y + size[1] * z)) as usize
}
