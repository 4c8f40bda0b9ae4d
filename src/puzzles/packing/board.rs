//! A position: the pieces placed so far, and the rules for adding one.

use super::Packing;
use super::validate::piece_called;
use crate::model::Move;
use crate::store::InputError;

#[derive(Clone, Debug)]
pub(crate) struct Board {
    /// In the order of placing, which numbers the copies of a piece but is no part of the position.
    pub(super) placed: Vec<Move>,
    /// By piece.
    pub(super) copies: Vec<u32>,
    /// By cell: an index into `placed`, or [`EMPTY`].
    owners: Vec<u16>,
}

const EMPTY: u16 = u16::MAX;

impl Board {
    /// The index into `placed` of what covers a cell.
    pub(super) fn owner(&self, cell: usize) -> Option<usize> {
        (self.owners[cell] != EMPTY).then(|| self.owners[cell].into())
    }

    pub(super) fn holds(&self, mv: Move, packing: &Packing) -> bool {
        let first = packing.covered_by(mv).next();
        first.and_then(|cell| self.owner(cell)).is_some_and(|owner| self.placed[owner] == mv)
    }

    pub(super) fn empty_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.owners.len()).filter(|cell| self.owners[*cell] == EMPTY)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        let covering = |board: &Self, cell| board.owner(cell).map(|owner| board.placed[owner]);
        self.owners.len() == other.owners.len()
            && (0..self.owners.len()).all(|cell| covering(self, cell) == covering(other, cell))
    }
}

impl Eq for Board {}

impl Packing {
    pub(super) fn empty_board(&self) -> Board {
        let (copies, owners) = (vec![0; self.blueprint.pieces.len()], vec![EMPTY; self.target.len()]);
        Board { placed: Vec::new(), copies, owners }
    }

    pub(super) fn copies_left(&self, board: &Board, piece: usize) -> u32 {
        self.blueprint.pieces[piece].max - board.copies[piece]
    }

    pub(super) fn has_room(&self, board: &Board, mv: Move) -> bool {
        self.covered_by(mv).all(|cell| board.owner(cell).is_none())
    }

    pub(super) fn place(&self, board: &mut Board, mv: Move) -> Result<(), InputError> {
        let placement =
            self.placements.get(mv).ok_or_else(|| InputError::new("there is no such placement"))?;
        let refusal = |cause: String| InputError::new(format!("{} {cause}", piece_called(self.name_of(mv))));
        if self.copies_left(board, placement.piece()) == 0 {
            return Err(refusal("has no copy left to place".to_owned()));
        }
        if let Some((cell, owner)) = self.covered_by(mv).find_map(|cell| Some((cell, board.owner(cell)?))) {
            let other = piece_called(self.name_of(board.placed[owner]));
            return Err(refusal(format!("would overlap {other} at {:?}", self.target.voxels[cell].cell)));
        }
        self.covered_by(mv).for_each(|cell| board.owners[cell] = board.placed.len() as u16);
        board.placed.push(mv);
        board.copies[placement.piece()] += 1;
        Ok(())
    }

    pub(super) fn is_packed(&self, board: &Board) -> bool {
        self.blueprint.pieces.iter().zip(&board.copies).all(|(piece, copies)| *copies >= piece.min)
            && board.empty_cells().all(|cell| self.target.voxels[cell].is_optional)
            && self.blueprint.max_holes.is_none_or(|holes| board.empty_cells().count() <= holes as usize)
    }
}
