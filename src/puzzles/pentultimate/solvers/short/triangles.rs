//! What a sequence of turns does to the 20 triangles.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::corners::{CORNERS, CornerMap};
use super::group::GROUP;
use crate::puzzles::pentultimate::turn_code::TurnCode;
use crate::search::set_bits::set_bits;

pub(super) const TRIANGLE_COUNT: usize = 20;

/// One bit for each triangle.
pub(super) type TriangleSet = u32;

/// For each triangle, the corner that its mark goes to. A state is the effect that makes it from solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct TriangleEffect(pub [u8; TRIANGLE_COUNT]);

/// A cycle of disturbed triangles. A triangle that is twisted in its place is a cycle of length 1.
pub(super) struct TriangleCycle {
    pub length: usize,
    /// Whether a triangle that goes all the way round comes back twisted.
    pub is_twisted: bool,
}

impl TriangleEffect {
    pub const SOLVED: Self =
        Self([0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45, 48, 51, 54, 57]);

    pub fn of_turns(turns: &[TurnCode]) -> Self {
        let group = &*GROUP;
        turns.iter().fold(Self::SOLVED, |effect, turn| effect.moved(&group.turn(*turn).triangles))
    }

    /// This effect, and then `map`.
    #[inline]
    pub fn moved(&self, map: &CornerMap) -> Self {
        Self(from_fn(|piece| map[usize::from(self.0[piece])]))
    }

    /// This effect, and then `next`.
    #[inline]
    pub fn then(&self, next: &Self) -> Self {
        Self(from_fn(|piece| next.image_of(self.0[piece])))
    }

    /// Where any corner goes, marked or not.
    #[inline(always)]
    pub fn image_of(&self, corner: u8) -> u8 {
        let parts = parts_of(corner);
        twisted(self.0[usize::from(parts.place)], parts.twist)
    }

    #[inline]
    pub fn inverse(&self) -> Self {
        let mut inverse = Self::SOLVED;
        for (piece, corner) in self.0.iter().enumerate() {
            let parts = parts_of(*corner);
            inverse.0[usize::from(parts.place)] = home_corner(piece) + parts.opposite_twist;
        }
        inverse
    }

    /// The conjugate of this effect by `rename`: the same effect with every corner renamed. Also
    /// gives the triangles that the conjugate disturbs.
    ///
    /// `disturbed` must be [`Self::disturbed`]. Only those triangles are looked at, and they are few.
    #[inline(always)]
    pub fn conjugated(&self, disturbed: TriangleSet, rename: impl Fn(u8) -> u8) -> (Self, TriangleSet) {
        let mut conjugate = Self::SOLVED;
        let mut now_disturbed = 0;
        for piece in set_bits(disturbed) {
            // The renamed mark may be any corner of its new place. That place's own mark lies a
            // twist before it, and so goes to the corner that lies the same twist before its image.
            let source = parts_of(rename(home_corner(piece)));
            conjugate.0[usize::from(source.place)] = twisted(rename(self.0[piece]), source.opposite_twist);
            now_disturbed |= 1 << source.place;
        }
        (conjugate, now_disturbed)
    }

    /// The triangles that are moved or twisted.
    #[inline]
    pub fn disturbed(&self) -> TriangleSet {
        (0..TRIANGLE_COUNT).map(|piece| u32::from(self.0[piece] != Self::SOLVED.0[piece]) << piece).sum()
    }

    pub fn disturbed_count(&self) -> usize {
        self.mismatches(&Self::SOLVED)
    }

    /// How many triangles the two effects treat differently.
    #[inline]
    pub fn mismatches(&self, other: &Self) -> usize {
        let count: u8 = (0..TRIANGLE_COUNT).map(|piece| u8::from(self.0[piece] != other.0[piece])).sum();
        count.into()
    }

    #[inline]
    pub fn cycles(&self) -> impl Iterator<Item = TriangleCycle> {
        let mut unvisited = self.disturbed();
        std::iter::from_fn(move || {
            let mut piece = set_bits(unvisited).next()?;
            let mut length = 0;
            let mut total_twist = 0;
            while unvisited >> piece & 1 == 1 {
                unvisited ^= 1 << piece;
                let target = parts_of(self.0[piece]);
                piece = target.place.into();
                length += 1;
                total_twist += target.twist;
            }
            Some(TriangleCycle { length, is_twisted: total_twist % 3 != 0 })
        })
    }
}

#[inline(always)]
fn home_corner(piece: usize) -> u8 {
    3 * piece as u8
}

/// A corner taken apart. Four bytes are quicker to index than three.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct CornerParts {
    place: u8,
    twist: u8,
    /// The twist that undoes `twist`.
    opposite_twist: u8,
}

/// By table, which is quicker than to divide.
#[inline(always)]
fn parts_of(corner: u8) -> CornerParts {
    static PARTS: [CornerParts; 256] = {
        let mut parts = [CornerParts { place: 0, twist: 0, opposite_twist: 0 }; 256];
        let mut corner = 0;
        while corner < CORNERS as u8 {
            let twist = corner % 3;
            parts[corner as usize] =
                CornerParts { place: corner / 3, twist, opposite_twist: (3 - twist) % 3 };
            corner += 1;
        }
        parts
    };
    PARTS[usize::from(corner)]
}

/// The corner that lies `twist` corners on in the same place.
#[inline(always)]
fn twisted(corner: u8, twist: u8) -> u8 {
    // Any byte and any two bits index this table, so a look-up needs no bounds check.
    static TWISTED: [[u8; 4]; 256] = {
        let mut twisted = [[0; 4]; 256];
        let mut corner = 0;
        while corner < CORNERS as u8 {
            let mark = corner / 3 * 3;
            twisted[corner as usize] = [corner, mark + (corner + 1) % 3, mark + (corner + 2) % 3, 0];
            corner += 1;
        }
        twisted
    };
    TWISTED[usize::from(corner)][usize::from(twist & 0b11)]
}
