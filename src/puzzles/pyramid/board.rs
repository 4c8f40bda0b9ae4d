//! Which tile lies where, and the four things that can be done about it.

use crate::model::Move;

/// A tile on a place. Its corner 0 lies on the place's corner `turn`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Laid {
    pub tile: usize,
    pub turn: usize,
}

/// What lies on each place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board(pub(super) Vec<Option<Laid>>);

impl Board {
    /// Each filled place with its tile.
    pub(super) fn laid(&self) -> impl Iterator<Item = (usize, Laid)> {
        self.0.iter().enumerate().filter_map(|(place, laid)| Some((place, (*laid)?)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub(super) fn empty_places(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|place| self.0[*place].is_none()).collect()
    }

    pub(super) fn place_of(&self, tile: usize) -> Option<usize> {
        self.laid().find(|(_, laid)| laid.tile == tile).map(|(place, _)| place)
    }

    /// The tiles that are not on the board, in the puzzle's order.
    pub(super) fn loose_tiles(&self) -> Vec<usize> {
        let mut is_loose = vec![true; self.0.len()];
        self.laid().for_each(|(_, laid)| is_loose[laid.tile] = false);
        (0..is_loose.len()).filter(|tile| is_loose[*tile]).collect()
    }
}

/// A [`Move`], unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Add {
        place: usize,
        laid: Laid,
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

/// A move's bits are, from the lowest: the place, a tile or second place, a turn, and the kind of step.
const INDEX_BITS: usize = 12;
pub(super) const MAX_PLACES: usize = 1 << INDEX_BITS;

impl From<Step> for Move {
    fn from(step: Step) -> Self {
        let (kind, turn, second, place) = match step {
            Step::Add { place, laid } => (0, laid.turn, laid.tile, place),
            Step::Remove { place } => (1, 0, 0, place),
            Step::Turn { place, clockwise } => (2, usize::from(clockwise), 0, place),
            Step::Swap { place, other } => (3, 0, other, place),
        };
        Self((((kind * 4 + turn) * MAX_PLACES + second) * MAX_PLACES + place) as u32)
    }
}

impl From<Move> for Step {
    fn from(mv: Move) -> Self {
        let (place, second) = (mv.index() % MAX_PLACES, (mv.index() >> INDEX_BITS) % MAX_PLACES);
        let rest = mv.index() >> (2 * INDEX_BITS);
        match (rest / 4, rest % 4) {
            (0, turn) => Self::Add { place, laid: Laid { tile: second, turn } },
            (1, _) => Self::Remove { place },
            (2, turn) => Self::Turn { place, clockwise: turn == 1 },
            _ => Self::Swap { place, other: second },
        }
    }
}
