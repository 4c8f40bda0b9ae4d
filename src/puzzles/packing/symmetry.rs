//! The rotations and reflections that map a state, and its set of pieces, to themselves.

use std::collections::HashMap;
use std::convert::Infallible;

use super::geometry::{Isometry, add, canonical, cells_of, subtract};
use super::{Board, Packing};
use crate::capabilities::{Voxel, bounding_box};
use crate::model::Move;
use crate::search::cover::{ItemSymmetries, ItemSymmetry};

/// Where an isometry takes each cell of the target, and what it makes of each piece.
struct Mapping<'a> {
    cells: &'a [usize],
    pieces: &'a [usize],
}

/// What two pieces must share to take each other's place.
#[derive(PartialEq, Eq, Hash)]
struct PieceKind {
    shape: Vec<Voxel>,
    min: u32,
    max: u32,
}

impl Packing {
    /// All but the identity, as permutations of the empty cells, in order, and then the pieces.
    ///
    /// Isometries that move the target's cells alike, as some do for a flat one, count once. The
    /// rotations come first, so such a symmetry counts as a rotation if it can.
    pub(super) fn symmetries(&self, board: &Board) -> ItemSymmetries {
        let Ok(symmetries) = self.symmetries_polling::<Infallible>(board, || Ok(()));
        symmetries
    }

    /// The same for a solver. A large target takes a while, so `poll` is called often, and may stop the work.
    pub(super) fn symmetries_polling<E>(
        &self,
        board: &Board,
        mut poll: impl FnMut() -> Result<(), E>,
    ) -> Result<ItemSymmetries, E> {
        let same_pieces: Vec<usize> = (0..self.blueprint.pieces.len()).collect();
        let mirror_twins = self.mirror_twins();
        let identity: Vec<usize> = (0..self.target.len()).collect();

        let mut seen = vec![identity];
        let mut symmetries = Vec::new();
        for isometry in Isometry::all(mirror_twins.is_some()) {
            poll()?;
            let Some(cells) = self.permutation_of_cells(isometry) else { continue };
            if seen.contains(&cells) {
                continue;
            }

            let pieces = match &mirror_twins {
                Some(twins) if !isometry.is_rotation() => twins,
                _ => &same_pieces,
            };
            let mapping = Mapping { cells: &cells, pieces };
            if board.placed.iter().all(|mv| self.holds_image(board, *mv, &mapping)) {
                let items = permutation_of_items(board, &mapping);
                symmetries.push(ItemSymmetry { items, is_rotation: isometry.is_rotation() });
            }
            seen.push(cells);
        }
        Ok(symmetries)
    }

    /// Where an isometry takes each cell, if it maps the target to itself, colours included.
    fn permutation_of_cells(&self, isometry: Isometry) -> Option<Vec<usize>> {
        let target = &self.target;
        let (least, _) = bounding_box(cells_of(&target.voxels).map(|cell| isometry.apply(cell)));
        let shift = subtract(target.least, least);

        let mut images = Vec::with_capacity(target.len());
        for voxel in &target.voxels {
            let cell = add(isometry.apply(voxel.cell), shift);
            let image = target.number(cell)?;
            if target.voxels[image] != (Voxel { cell, ..*voxel }) {
                return None;
            }
            images.push(image);
        }
        Some(images)
    }

    /// Whether the board has the right piece on the image of a placement's cells.
    fn holds_image(&self, board: &Board, mv: Move, mapping: &Mapping) -> bool {
        let mut owners = self.covered_by(mv).map(|cell| board.owner(mapping.cells[cell]));
        let Some(Some(owner)) = owners.next() else { return false };

        let wanted_piece = mapping.pieces[self.placements[mv].piece()];
        self.placements[board.placed[owner]].piece() == wanted_piece
            && owners.all(|other| other == Some(owner))
    }

    /// The piece that each becomes in a mirror, if every one has such a twin with as many copies.
    fn mirror_twins(&self) -> Option<Vec<usize>> {
        let pieces = &self.blueprint.pieces;
        let mut twins: Vec<usize> = (0..pieces.len()).collect();
        if self.blueprint.mirrors {
            return Some(twins);
        }

        let mut unmatched: HashMap<PieceKind, Vec<usize>> = HashMap::new();
        for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.max > 0) {
            let own = PieceKind { shape: canonical(&piece.voxels, false), min: piece.min, max: piece.max };
            let mirrored =
                PieceKind { shape: canonical(&Isometry::MIRROR.shape(&piece.voxels), false), ..own };
            if own == mirrored {
                continue;
            }
            match unmatched.get_mut(&mirrored).and_then(Vec::pop) {
                Some(twin) => twins.swap(index, twin),
                None => unmatched.entry(own).or_default().push(index),
            }
        }

        if unmatched.values().all(Vec::is_empty) { Some(twins) } else { None }
    }
}

/// The mapping in the numbering of an exact cover: the empty cells, and then the pieces.
fn permutation_of_items(board: &Board, mapping: &Mapping) -> Vec<u16> {
    let mut item_of_cell = vec![None; mapping.cells.len()];
    for (item, cell) in board.empty_cells().enumerate() {
        item_of_cell[cell] = Some(item as u16);
    }

    let mut items: Vec<u16> = board
        .empty_cells()
        .map(|cell| item_of_cell[mapping.cells[cell]].expect("a symmetry takes empty cells to empty ones"))
        .collect();
    let first_piece = items.len();
    items.extend(mapping.pieces.iter().map(|piece| (first_piece + piece) as u16));
    items
}
