//! Which tile lies where, and the four things that can be done about it.

use super::tile::TURNS;
use crate::model::Move;

/// A tile on a place. Its corner 0 lies on the place's corner `turn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LaidTile {
    pub tile: usize,
    pub turn: usize,
}

impl LaidTile {
    /// The same tile after `thirds` more thirds of a turn, clockwise.
    pub fn turned(self, thirds: usize) -> Self {
        Self { turn: (self.turn + thirds) % TURNS, ..self }
    }

    /// The tile as it lies, and then in its other two turns.
    pub fn each_turn(self) -> impl Iterator<Item = Self> {
        (0..TURNS).map(move |thirds| self.turned(thirds))
    }
}

/// The pyramid's state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TileBoard {
    /// What lies on each place. There are as many tiles as places.
    pub(super) places: Vec<Option<LaidTile>>,
}

impl TileBoard {
    /// Each filled place with its tile.
    pub(super) fn laid(&self) -> impl Iterator<Item = (usize, LaidTile)> {
        self.places.iter().enumerate().filter_map(|(place, laid)| laid.map(|laid| (place, laid)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.places.iter().all(Option::is_none)
    }

    pub(super) fn is_full(&self) -> bool {
        self.places.iter().all(Option::is_some)
    }

    pub(super) fn empty_places(&self) -> Vec<usize> {
        (0..self.places.len()).filter(|place| self.places[*place].is_none()).collect()
    }

    pub(super) fn place_of(&self, tile: usize) -> Option<usize> {
        self.places.iter().position(|laid| laid.is_some_and(|laid| laid.tile == tile))
    }

    /// The tiles that are not on the board, in the puzzle's order.
    pub(super) fn loose_tiles(&self) -> Vec<usize> {
        let mut is_loose = vec![true; self.places.len()];
        for (_, laid) in self.laid() {
            is_loose[laid.tile] = false;
        }
        (0..is_loose.len()).filter(|tile| is_loose[*tile]).collect()
    }
}

/// A [`Move`], unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TileMove {
    Add {
        place: usize,
        laid: LaidTile,
    },
    Remove {
        place: usize,
    },
    Turn {
        place: usize,
        clockwise: bool,
    },
    /// Exchanges what lies on two places, of which one may be empty.
    Swap {
        place: usize,
        other: usize,
    },
}

// A move's bits are, from the lowest: the place, a tile or a second place, a turn, and its kind.
const INDEX_BITS: usize = 12;
const SECOND_SHIFT: usize = INDEX_BITS;
const TURN_SHIFT: usize = 2 * INDEX_BITS;
const KIND_SHIFT: usize = TURN_SHIFT + 2;
pub(super) const MAX_PLACES: usize = 1 << INDEX_BITS;

const ADD: usize = 0;
const REMOVE: usize = 1;
const TURN: usize = 2;
const SWAP: usize = 3;

impl From<TileMove> for Move {
    fn from(mv: TileMove) -> Self {
        let bits = match mv {
            TileMove::Add { place, laid } => {
                ADD << KIND_SHIFT | laid.turn << TURN_SHIFT | laid.tile << SECOND_SHIFT | place
            }
            TileMove::Remove { place } => REMOVE << KIND_SHIFT | place,
            TileMove::Turn { place, clockwise } => {
                TURN << KIND_SHIFT | usize::from(clockwise) << TURN_SHIFT | place
            }
            TileMove::Swap { place, other } => SWAP << KIND_SHIFT | other << SECOND_SHIFT | place,
        };
        Self(bits as u32)
    }
}

impl From<Move> for TileMove {
    fn from(mv: Move) -> Self {
        let bits = mv.index();
        let place = bits % MAX_PLACES;
        let second = (bits >> SECOND_SHIFT) % MAX_PLACES;
        let turn = (bits >> TURN_SHIFT) & 0b11;

        match bits >> KIND_SHIFT {
            ADD => Self::Add { place, laid: LaidTile { tile: second, turn } },
            REMOVE => Self::Remove { place },
            TURN => Self::Turn { place, clockwise: turn == 1 },
            _ => Self::Swap { place, other: second },
        }
    }
}
