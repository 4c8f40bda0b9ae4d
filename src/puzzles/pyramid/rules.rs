//! Which sides match, and what each move does to a board.

use super::tetrahedron::{half_edge, place_of_half_edge, side_of_half_edge};
use super::tile::{self, TURNS};
use super::{LaidTile, Pyramid, SidePattern, TileBoard, TileMove};

/// Matching.
impl Pyramid {
    /// The only pattern that matches this one.
    pub(super) fn mate(&self, pattern: SidePattern) -> SidePattern {
        tile::reversed(pattern, self.segments)
    }

    /// The patterns along the sides of a place, with this tile on it.
    pub(super) fn sides(&self, laid: LaidTile) -> [SidePattern; 3] {
        tile::turned(self.tiles[laid.tile].sides, laid.turn)
    }

    /// The pattern on a half-edge, unless its place is empty.
    pub(super) fn shown(&self, board: &TileBoard, half_edge: usize) -> Option<SidePattern> {
        let laid = board.places[place_of_half_edge(half_edge)]?;
        Some(self.sides(laid)[side_of_half_edge(half_edge)])
    }

    /// The sides of `place` on which `laid` would not match its neighbour.
    pub(super) fn clashes(
        &self,
        board: &TileBoard,
        place: usize,
        laid: LaidTile,
    ) -> impl Iterator<Item = usize> {
        let sides = self.sides(laid);
        (0..3).filter(move |side| {
            let facing = self.shown(board, self.tetrahedron.facing[half_edge(place, *side)]);
            facing.is_some_and(|facing| facing != self.mate(sides[*side]))
        })
    }

    /// Both half-edges of every mismatch.
    pub(super) fn mismatched(&self, board: &TileBoard) -> impl Iterator<Item = usize> {
        board.laid().flat_map(move |(place, laid)| {
            self.clashes(board, place, laid).map(move |side| half_edge(place, side))
        })
    }

    pub(super) fn mismatches(&self, board: &TileBoard) -> usize {
        self.mismatched(board).count() / 2
    }
}

/// Moving. A tile may be laid where it does not match.
impl Pyramid {
    /// Makes a move, or says why it cannot be made.
    pub(super) fn make_move(&self, board: &mut TileBoard, mv: TileMove) -> Result<(), String> {
        if !self.has_move(mv) {
            return Err("this is not a move of this pyramid".to_owned());
        }

        match mv {
            TileMove::Add { place, laid } => {
                self.check_can_add(board, place, laid.tile)?;
                board.places[place] = Some(laid);
            }
            TileMove::Remove { place } => {
                self.tile_on(board, place)?;
                board.places[place] = None;
            }
            TileMove::Turn { place, clockwise } => {
                let thirds = if clockwise { 1 } else { TURNS - 1 };
                board.places[place] = Some(self.tile_on(board, place)?.turned(thirds));
            }
            TileMove::Swap { place, other } => {
                if board.places[place].is_none() && board.places[other].is_none() {
                    let first = self.tetrahedron.place_name(place);
                    let second = self.tetrahedron.place_name(other);
                    return Err(format!("places {first} and {second} are both empty"));
                }
                board.places.swap(place, other);
            }
        }
        Ok(())
    }

    /// Whether the move's places, tile and turn exist.
    fn has_move(&self, mv: TileMove) -> bool {
        let places = self.tetrahedron.place_count();
        match mv {
            TileMove::Add { place, laid } => {
                place < places && laid.tile < self.tiles.len() && laid.turn < TURNS
            }
            TileMove::Remove { place } | TileMove::Turn { place, .. } => place < places,
            TileMove::Swap { place, other } => place < places && other < places,
        }
    }

    fn check_can_add(&self, board: &TileBoard, place: usize, tile: usize) -> Result<(), String> {
        if let Some(there) = board.places[place] {
            let place = self.tetrahedron.place_name(place);
            return Err(format!("place {place} already holds tile `{}`", self.tile_name(there.tile)));
        }
        if let Some(elsewhere) = board.place_of(tile) {
            let elsewhere = self.tetrahedron.place_name(elsewhere);
            return Err(format!("tile `{}` already lies on {elsewhere}", self.tile_name(tile)));
        }
        Ok(())
    }

    fn tile_on(&self, board: &TileBoard, place: usize) -> Result<LaidTile, String> {
        board.places[place].ok_or_else(|| format!("place {} is empty", self.tetrahedron.place_name(place)))
    }
}
