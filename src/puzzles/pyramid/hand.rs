//! The tray of loose tiles, and the moves that dragging and clicking stand for.

use glam::Vec3;

use super::net::{UPRIGHT, shrunk};
use super::{Board, Laid, Pyramid, Step};
use crate::capabilities::{Gesture, Patch, Tray, TrayContents, TrayPiece, TraySite};
use crate::model::{Move, Puzzle};
use crate::scene::Slot;
use crate::store::InputError;

impl Pyramid {
    /// The tile as it best matches round `place`, with its mismatches. A tie leaves it as it is.
    fn best_turned(&self, board: &Board, place: usize, laid: Laid) -> (Laid, usize) {
        let ways = (0..3).map(|more| Laid { turn: (laid.turn + more) % 3, ..laid });
        let scored = ways.map(|way| (way, self.clashes(board, place, way).count()));
        scored.min_by_key(|(_, clashes)| *clashes).unwrap_or((laid, 0))
    }

    fn steps_to_drop(&self, mut board: Board, tile: usize, place: usize) -> Vec<Step> {
        match board.place_of(tile) {
            None => {
                let (laid, _) = self.best_turned(&board, place, Laid { tile, turn: 0 });
                let cleared = board.0[place].map(|_| Step::Remove { place });
                cleared.into_iter().chain([Step::Add { place, laid }]).collect()
            }
            Some(from) if from == place => Vec::new(),
            Some(from) => {
                board.0.swap(from, place);
                let turned = board.0[place].and_then(|laid| {
                    let more = (3 + self.best_turned(&board, place, laid).0.turn - laid.turn) % 3;
                    (more > 0).then_some(Step::Turn { place, clockwise: more == 1 })
                });
                [Step::Swap { place: from, other: place }].into_iter().chain(turned).collect()
            }
        }
    }
}

impl Tray for Pyramid {
    fn piece(&self, piece: u32) -> TrayPiece {
        let tile = &self.tiles[piece as usize];
        let rim = Patch { corners: UPRIGHT, slot: Slot::BODY.0 };
        let wedges = self.wedges(tile.sides, shrunk(UPRIGHT, 0.93));
        let patches = wedges.map(|(corners, slot)| Patch { corners, slot: slot.0 });
        TrayPiece { name: tile.name.clone(), patches: [rim].into_iter().chain(patches).collect() }
    }

    fn contents(&self, state: &str) -> Result<TrayContents, InputError> {
        let board = self.state_of(state)?;
        let site = |(place, laid): (usize, &Option<Laid>)| TraySite {
            name: self.layout.place_name(place),
            outline: self.net_corners(place).to_vec(),
            piece: laid.map(|laid| laid.tile as u32),
        };
        Ok(TrayContents {
            loose: board.loose_tiles().into_iter().map(|tile| tile as u32).collect(),
            sites: board.0.iter().enumerate().map(site).collect(),
            mismatches: self.mismatches(&board),
        })
    }

    fn site_nearest(&self, point: Vec3) -> u32 {
        let distance = |place: &usize| point.distance(self.world_from_place(*place).translation.into());
        (0..self.layout.places()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0) as u32
    }

    fn fitting_sites(&self, state: &str, piece: u32) -> Result<Vec<u32>, InputError> {
        let (mut board, tile) = (self.state_of(state)?, piece as usize);
        if let Some(place) = board.place_of(tile) {
            board.0[place] = None;
        }
        let fits = |place: &usize| {
            let touches =
                self.layout.neighbours(*place).iter().any(|neighbour| board.0[*neighbour].is_some());
            touches && self.best_turned(&board, *place, Laid { tile, turn: 0 }).1 == 0
        };
        Ok(board.empty_places().into_iter().filter(fits).map(|place| place as u32).collect())
    }

    fn moves_for(&self, state: &str, gesture: Gesture) -> Result<Vec<Move>, InputError> {
        let board = self.state_of(state)?;
        let place_of = |piece: u32| board.place_of(piece as usize).into_iter();
        let steps: Vec<Step> = match gesture {
            Gesture::Return { piece } => place_of(piece).map(|place| Step::Remove { place }).collect(),
            Gesture::Turn { piece, clockwise } => {
                place_of(piece).map(|place| Step::Turn { place, clockwise }).collect()
            }
            Gesture::Drop { piece, site } => self.steps_to_drop(board, piece as usize, site as usize),
        };
        Ok(steps.into_iter().map(Move::from).collect())
    }
}
