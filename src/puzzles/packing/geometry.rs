//! The 48 symmetries of the cubic grid, and shapes turned by them.

use std::collections::HashSet;
use std::fmt;

use crate::capabilities::{Cell, Voxel, bounding_box};

pub(super) const NEIGHBOURS: [Cell; 6] =
    [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

pub(super) fn add(a: Cell, b: Cell) -> Cell {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(super) fn subtract(a: Cell, b: Cell) -> Cell {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// A rotation or a reflection. It is written as the image of `(x, y, z)`: `-y+x+z` is a quarter turn about z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn(u8);

impl Turn {
    /// The even permutations come first.
    const AXES: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [1, 0, 2], [0, 2, 1], [2, 1, 0]];
    pub const IDENTITY: Self = Self(0);
    /// The reflection in x.
    pub const MIRROR: Self = Self(1);

    /// The 24 rotations, the identity first, and then the 24 reflections if they are wanted.
    pub fn all(with_reflections: bool) -> impl Iterator<Item = Self> {
        let every = || (0..48).map(Self);
        let reflections = every().filter(move |turn| with_reflections && !turn.is_rotation());
        every().filter(|turn| turn.is_rotation()).chain(reflections)
    }

    pub fn named(name: &str) -> Option<Self> {
        let name: [u8; 6] = name.to_ascii_lowercase().as_bytes().try_into().ok()?;
        let axes = [1, 3, 5].map(|at| usize::from(name[at].wrapping_sub(b'x')));
        let mut code = 8 * Self::AXES.iter().position(|known| *known == axes)?;
        for axis in 0..3 {
            code |= b"+-".iter().position(|sign| *sign == name[2 * axis])? << axis;
        }
        Some(Self(code as u8))
    }

    pub fn is_rotation(self) -> bool {
        (self.0 % 8).count_ones().is_multiple_of(2) == (self.0 / 8 < 3)
    }

    pub fn apply(self, cell: Cell) -> Cell {
        let axes = Self::AXES[usize::from(self.0 / 8)];
        [0, 1, 2].map(|axis| if self.0 >> axis & 1 == 1 { -cell[axes[axis]] } else { cell[axes[axis]] })
    }

    /// The turned shape, sorted and moved so that the box round it starts at the origin.
    pub fn shape(self, voxels: &[Voxel]) -> Vec<Voxel> {
        let mut turned: Vec<Voxel> =
            voxels.iter().map(|voxel| Voxel { cell: self.apply(voxel.cell), ..*voxel }).collect();
        let (least, _) = bounding_box(cells_of(&turned));
        turned.iter_mut().for_each(|voxel| voxel.cell = subtract(voxel.cell, least));
        turned.sort_unstable();
        turned
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.apply([1, 2, 3]).iter().try_for_each(|source| {
            let sign = if *source < 0 { '-' } else { '+' };
            write!(out, "{sign}{}", ['x', 'y', 'z'][source.unsigned_abs() as usize - 1])
        })
    }
}

pub(super) fn cells_of(voxels: &[Voxel]) -> impl Iterator<Item = Cell> {
    voxels.iter().map(|voxel| voxel.cell)
}

/// The same for two shapes exactly if a rotation, or an allowed reflection, maps one to the other.
pub(super) fn canonical(voxels: &[Voxel], with_reflections: bool) -> Vec<Voxel> {
    Turn::all(with_reflections).map(|turn| turn.shape(voxels)).min().unwrap_or_default()
}

/// Whether the cells hang together by their faces.
pub(super) fn is_connected(voxels: &[Voxel]) -> bool {
    let mut unreached: HashSet<Cell> = cells_of(voxels).skip(1).collect();
    let mut frontier: Vec<Cell> = cells_of(voxels).take(1).collect();
    while let Some(cell) = frontier.pop() {
        frontier
            .extend(NEIGHBOURS.map(|step| add(cell, step)).into_iter().filter(|next| unreached.remove(next)));
    }
    unreached.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotations_are_the_turns_that_keep_handedness() {
        let mut names = HashSet::new();
        for turn in Turn::all(true) {
            let [x, y, z] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|axis| glam::IVec3::from(turn.apply(axis)));
            assert_eq!(x.cross(y) == z, turn.is_rotation(), "{turn}");
            assert_eq!(Turn::named(&turn.to_string()), Some(turn));
            names.insert(turn.to_string());
        }
        assert_eq!((Turn::all(false).count(), names.len()), (24, 48));
        assert_eq!([Turn::IDENTITY, Turn::MIRROR].map(|turn| turn.to_string()), ["+x+y+z", "-x+y+z"]);
    }
}
