//! A state of the super puzzle in one byte a piece, which compares and composes quickly.

use std::ops::Range;
use std::sync::LazyLock;

use crate::puzzles::pentultimate::geometry::{PENTAGONS, SUPER, sides};
use crate::puzzles::pentultimate::sequence::Sequence;
use crate::puzzles::pentultimate::{Address, PIECES};
use crate::puzzles::twisty::Transformation;

/// For each piece, 8 times its place plus its twist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Packed(pub [u8; PIECES]);

/// What counts when a piece is compared with its home, as a mask on its byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Regard {
    Place = 0xf8,
    PlaceAndTwist = 0xff,
}

/// Each rotation's inverse, and itself.
static ROTATIONS: LazyLock<Vec<[Packed; 2]>> = LazyLock::new(|| {
    Address::all()
        .map(|rotation| [rotation.inverse(), rotation].map(|way| Packed::new(way.effect())))
        .collect()
});

impl Packed {
    pub fn new(state: &Transformation) -> Self {
        Self(std::array::from_fn(|piece| state.places[piece] << 3 | state.twists[piece]))
    }

    pub fn solved() -> Self {
        static SOLVED: LazyLock<Packed> = LazyLock::new(|| Packed::new(&SUPER.identity()));
        *SOLVED
    }

    /// Where this movement takes a piece whose byte is `code`.
    pub fn carry(&self, code: u8) -> u8 {
        let place = usize::from(code >> 3);
        let moved = self.0[place] + (code & 7);
        // Two pentagon twists may sum to 8, which carries into the place until it is reduced.
        if (self.0[place] & 7) + (code & 7) >= sides(place) { moved - sides(place) } else { moved }
    }

    pub fn then(&self, movement: &Self) -> Self {
        Self(self.0.map(|code| movement.carry(code)))
    }

    /// The effect of each [`Sequence::image`], in order.
    pub fn images(sequence: &Sequence) -> impl Iterator<Item = Self> + use<> {
        let at_every_address = |genus: Sequence| {
            let effect = Self::new(&genus.effect());
            ROTATIONS.iter().map(move |[back, there]| back.then(&effect).then(there))
        };
        sequence.genera().into_iter().flat_map(at_every_address)
    }

    /// How many of `pieces` differ between two states.
    #[inline]
    pub fn differences(&self, other: &Self, pieces: Range<usize>, regard: Regard) -> u8 {
        let pairs = self.0[pieces.clone()].iter().zip(&other.0[pieces]);
        pairs.map(|(a, b)| u8::from((a ^ b) & regard as u8 != 0)).sum()
    }

    pub fn pentagons(&self) -> [u8; PENTAGONS.end] {
        std::array::from_fn(|piece| self.0[piece])
    }
}
