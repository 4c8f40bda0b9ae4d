//! The rotations and reflections that map a position, and its set of pieces, to themselves.

use std::collections::HashMap;

use super::geometry::{Turn, add, canonical, cells_of, subtract};
use super::{Board, Packing};
use crate::capabilities::{Voxel, bounding_box};
use crate::model::Move;
use crate::search::cover::{Symmetries, Symmetry};

impl Packing {
    /// As permutations of the empty cells, in order, and then the pieces. Turns that move the
    /// target's cells alike, as some do for a flat one, count once and as a rotation if they can.
    pub(super) fn symmetries(&self, board: &Board) -> Symmetries {
        let same_pieces: Vec<usize> = (0..self.blueprint.pieces.len()).collect();
        let twins = self.mirror_twins();
        let empty: Vec<usize> = board.empty_cells().collect();
        let mut seen = vec![(0..self.target.len()).collect::<Vec<_>>()];
        let mut symmetries = Vec::new();
        for turn in Turn::all(twins.is_some()) {
            let Some(cells) = self.permutation_of_cells(turn).filter(|cells| !seen.contains(cells)) else {
                continue;
            };
            let pieces = twins.as_ref().filter(|_| !turn.is_rotation()).unwrap_or(&same_pieces);
            if board.placed.iter().all(|mv| self.holds_image(board, *mv, &cells, pieces)) {
                let cell_items =
                    empty.iter().map(|cell| empty.partition_point(|other| *other < cells[*cell]));
                let items = cell_items.chain(pieces.iter().map(|piece| empty.len() + piece));
                let items = items.map(|item| item as u16).collect();
                symmetries.push(Symmetry { items, is_rotation: turn.is_rotation() });
            }
            seen.push(cells);
        }
        symmetries
    }

    /// Where a turn takes each cell, if it maps the target to itself.
    fn permutation_of_cells(&self, turn: Turn) -> Option<Vec<usize>> {
        let target = &self.target;
        let (least, _) = bounding_box(cells_of(&target.voxels).map(|cell| turn.apply(cell)));
        let shift = subtract(target.least, least);
        let image = |voxel: &Voxel| {
            let cell = add(turn.apply(voxel.cell), shift);
            target.number(cell).filter(|number| target.voxels[*number] == Voxel { cell, ..*voxel })
        };
        target.voxels.iter().map(image).collect()
    }

    fn holds_image(&self, board: &Board, mv: Move, cells: &[usize], pieces: &[usize]) -> bool {
        let mut owners = self.covered_by(mv).map(|cell| board.owner(cells[cell]));
        owners.next().flatten().is_some_and(|owner| {
            self.placements[board.placed[owner]].piece() == pieces[self.placements[mv].piece()]
                && owners.all(|other| other == Some(owner))
        })
    }

    /// The piece that each becomes in a mirror, if every one has such a twin with as many copies.
    fn mirror_twins(&self) -> Option<Vec<usize>> {
        let pieces = &self.blueprint.pieces;
        let mut twins: Vec<usize> = (0..pieces.len()).collect();
        let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
        let handed = pieces.iter().enumerate().filter(|(_, piece)| !self.blueprint.mirrors && piece.max > 0);
        for (index, piece) in handed {
            let [own, mirrored] = [Turn::IDENTITY, Turn::MIRROR]
                .map(|turn| (canonical(&turn.shape(&piece.voxels), false), piece.min, piece.max));
            if own != mirrored {
                match waiting.get_mut(&mirrored).and_then(Vec::pop) {
                    Some(twin) => twins.swap(index, twin),
                    None => waiting.entry(own).or_default().push(index),
                }
            }
        }
        waiting.values().all(Vec::is_empty).then_some(twins)
    }
}
