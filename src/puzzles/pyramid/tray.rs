//! The tray of loose tiles, and the moves that dragging and clicking stand for.

use glam::Vec3;

use super::net::{UPRIGHT, shrunk};
use super::tile::TURNS;
use super::{LaidTile, Pyramid, TileBoard, TileMove};
use crate::capabilities::{Gesture, Patch, Tray, TrayContents, TrayPiece, TraySite};
use crate::model::{AnyState, Move};
use crate::scene::Slot;

/// How much of a loose tile's size its dark rim leaves clear.
const INSIDE_RIM: f32 = 0.93;

impl Pyramid {
    /// The tile as it best matches round `place`. A tie leaves it as it is.
    fn in_best_turn(&self, board: &TileBoard, place: usize, laid: LaidTile) -> LaidTile {
        let best = laid.each_turn().min_by_key(|laid| self.clashes(board, place, *laid).count());
        best.expect("a tile has turns")
    }

    /// Whether the tile would touch another on `place`, and could match all that it touches.
    fn would_join(&self, board: &TileBoard, place: usize, tile: usize) -> bool {
        let neighbours = self.tetrahedron.neighbours(place);
        let touches = neighbours.iter().any(|neighbour| board.places[*neighbour].is_some());
        let laid = self.in_best_turn(board, place, LaidTile { tile, turn: 0 });
        touches && self.clashes(board, place, laid).next().is_none()
    }

    /// A loose tile replaces whatever lies on the place.
    fn drop_from_tray(&self, board: &TileBoard, tile: usize, place: usize) -> Vec<TileMove> {
        let mut moves = Vec::new();
        if board.places[place].is_some() {
            moves.push(TileMove::Remove { place });
        }
        let laid = self.in_best_turn(board, place, LaidTile { tile, turn: 0 });
        moves.push(TileMove::Add { place, laid });
        moves
    }

    /// A tile from another place is exchanged with whatever lies on this one.
    fn drop_from_place(&self, mut board: TileBoard, from: usize, place: usize) -> Vec<TileMove> {
        let mut moves = vec![TileMove::Swap { place: from, other: place }];
        board.places.swap(from, place);

        let arrived = board.places[place].expect("the tile has just been moved here");
        let best = self.in_best_turn(&board, place, arrived);
        let thirds = (TURNS + best.turn - arrived.turn) % TURNS;
        if thirds > 0 {
            moves.push(TileMove::Turn { place, clockwise: thirds == 1 });
        }
        moves
    }

    fn gesture_moves(&self, board: TileBoard, gesture: Gesture) -> Vec<TileMove> {
        let (Gesture::Return { piece } | Gesture::Turn { piece, .. } | Gesture::Drop { piece, .. }) = gesture;
        let tile = piece as usize;

        match (gesture, board.place_of(tile)) {
            (Gesture::Return { .. }, Some(place)) => vec![TileMove::Remove { place }],
            (Gesture::Turn { clockwise, .. }, Some(place)) => vec![TileMove::Turn { place, clockwise }],
            (Gesture::Drop { site, .. }, None) => self.drop_from_tray(&board, tile, site as usize),
            (Gesture::Drop { site, .. }, Some(from)) if from != site as usize => {
                self.drop_from_place(board, from, site as usize)
            }
            _ => Vec::new(),
        }
    }
}

impl Tray for Pyramid {
    fn piece(&self, piece: u32) -> TrayPiece {
        let tile = &self.tiles[piece as usize];
        let mut patches = vec![Patch { corners: UPRIGHT, slot: Slot::BODY.0 }];
        for wedge in self.wedges(tile.sides, shrunk(UPRIGHT, INSIDE_RIM)) {
            patches.push(Patch { corners: wedge.corners, slot: wedge.slot.0 });
        }
        TrayPiece { name: tile.name.clone(), patches }
    }

    fn contents(&self, state: &AnyState) -> TrayContents {
        let board: &TileBoard = state.downcast();

        let mut sites = Vec::new();
        for (place, laid) in board.places.iter().enumerate() {
            sites.push(TraySite {
                name: self.tetrahedron.place_name(place),
                outline: self.net_corners(place).to_vec(),
                piece: laid.map(|laid| laid.tile as u32),
            });
        }
        let loose = board.loose_tiles().into_iter().map(|tile| tile as u32).collect();
        TrayContents { loose, sites, mismatches: self.mismatches(board) }
    }

    fn site_nearest(&self, point: Vec3) -> u32 {
        let distance = |place: usize| point.distance(self.world_from_place(place).translation.into());
        let nearest =
            (0..self.tetrahedron.place_count()).min_by(|a, b| distance(*a).total_cmp(&distance(*b)));
        nearest.expect("a pyramid has places") as u32
    }

    fn fitting_sites(&self, state: &AnyState, piece: u32) -> Vec<u32> {
        let mut board = state.downcast::<TileBoard>().clone();
        let tile = piece as usize;
        if let Some(place) = board.place_of(tile) {
            board.places[place] = None;
        }

        let places = board.empty_places().into_iter().filter(|place| self.would_join(&board, *place, tile));
        places.map(|place| place as u32).collect()
    }

    fn moves_for(&self, state: &AnyState, gesture: Gesture) -> Vec<Move> {
        let board = state.downcast::<TileBoard>().clone();
        self.gesture_moves(board, gesture).into_iter().map(Move::from).collect()
    }
}
