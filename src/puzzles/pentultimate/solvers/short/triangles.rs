//! What a word does to the 20 triangles.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::group::{CORNERS, CornerMap, GROUP, Step};
use super::vector::Signature;

pub(super) const PLACES: usize = 20;

/// For each triangle, the corner that its mark goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Triangles(pub [u8; PLACES]);

/// For each corner: its place, its twist, and that twist undone.
static SPLIT: [[u8; 4]; 256] = {
    let (mut split, mut corner) = ([[0; 4]; 256], 0);
    while corner < CORNERS as u8 {
        split[corner as usize] = [corner / 3, corner % 3, (3 - corner % 3) % 3, 0];
        corner += 1;
    }
    split
};

/// For each corner, the corners 0, 1 and 2 steps on in the same place.
static TWISTED: [[u8; 4]; 256] = {
    let (mut twisted, mut corner) = ([[0; 4]; 256], 0);
    while corner < CORNERS as u8 {
        let mark = corner / 3 * 3;
        twisted[corner as usize] = [corner, mark + (corner + 1) % 3, mark + (corner + 2) % 3, 0];
        corner += 1;
    }
    twisted
};

#[inline(always)]
fn twisted(corner: u8, steps: u8) -> u8 {
    TWISTED[usize::from(corner)][usize::from(steps & 3)]
}

/// The numbers of the bits that are set, rising.
#[inline(always)]
pub(super) fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

impl Triangles {
    pub const SOLVED: Self =
        Self([0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45, 48, 51, 54, 57]);

    #[inline]
    pub fn moved(&self, map: &CornerMap) -> Self {
        Self(from_fn(|piece| map[usize::from(self.0[piece])]))
    }

    pub fn after(self, word: impl IntoIterator<Item = Step>) -> Self {
        let steps = &GROUP.steps;
        word.into_iter().fold(self, |state, step| state.moved(&steps[usize::from(step)].triangles))
    }

    /// Where any corner goes.
    #[inline(always)]
    pub fn send(&self, corner: u8) -> u8 {
        let [place, twist, ..] = SPLIT[usize::from(corner)];
        twisted(self.0[usize::from(place)], twist)
    }

    #[inline]
    pub fn then(&self, next: &Self) -> Self {
        Self(from_fn(|piece| next.send(self.0[piece])))
    }

    #[inline]
    pub fn inverse(&self) -> Self {
        let mut inverse = Self::SOLVED;
        for (piece, corner) in self.0.iter().enumerate() {
            let [place, _, undone, _] = SPLIT[usize::from(*corner)];
            inverse.0[usize::from(place)] = 3 * piece as u8 + undone;
        }
        inverse
    }

    /// The same effect with every corner renamed, and the triangles that it then disturbs.
    /// `disturbed` must be [`Self::disturbed`].
    #[inline(always)]
    pub fn renamed(&self, disturbed: u32, name: impl Fn(u8) -> u8) -> (Self, u32) {
        let (mut renamed, mut places) = (Self::SOLVED, 0);
        for piece in members(disturbed) {
            let [place, _, undone, _] = SPLIT[usize::from(name(3 * piece as u8))];
            renamed.0[usize::from(place)] = twisted(name(self.0[piece]), undone);
            places |= 1 << place;
        }
        (renamed, places)
    }

    /// One bit for each triangle that is moved or twisted.
    #[inline]
    pub fn disturbed(&self) -> u32 {
        (0..PLACES).map(|piece| u32::from(self.0[piece] != Self::SOLVED.0[piece]) << piece).sum()
    }

    /// How many triangles the two effects treat differently.
    #[inline]
    pub fn differences(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(own, other)| u8::from(own != other)).sum::<u8>().into()
    }

    pub fn wrong(&self) -> usize {
        self.differences(&Self::SOLVED)
    }

    #[inline]
    pub fn signature(&self, disturbed: u32) -> Signature {
        let mut signature = Signature::default();
        members(disturbed).for_each(|piece| signature.add(piece, self.0[piece]));
        signature
    }

    /// The length of each cycle of wrong triangles, and whether it comes back twisted.
    #[inline]
    pub fn cycles(&self) -> impl Iterator<Item = (usize, bool)> {
        let mut left = self.disturbed();
        std::iter::from_fn(move || {
            let mut piece = members(left).next()?;
            let (mut length, mut twists) = (0, 0);
            while left >> piece & 1 == 1 {
                left ^= 1 << piece;
                let [place, twist, ..] = SPLIT[usize::from(self.0[piece])];
                (piece, length, twists) = (place.into(), length + 1, twists + twist);
            }
            Some((length, twists % 3 != 0))
        })
    }
}
