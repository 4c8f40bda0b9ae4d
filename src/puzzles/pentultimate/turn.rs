//! A turn of one half of the puzzle.

use std::fmt;

use glam::Quat;

use super::geometry::{self, Address};
use crate::model::Move;
use crate::puzzles::twisty::Transformation;

/// One of the 48 turns. As a [`Move`] it is `4 * face + fifths - 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Turn(u8);

impl Turn {
    /// The half centred on pentagon `face`, by 1 to 4 fifths clockwise.
    pub fn new(face: usize, fifths: u8) -> Self {
        debug_assert!(face < 12 && (1..5).contains(&fifths));
        Self(4 * face as u8 + fifths - 1)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..48).map(Self)
    }

    pub fn of_move(mv: Move) -> Self {
        Self(mv.0 as u8)
    }

    pub fn to_move(self) -> Move {
        Move(self.0.into())
    }

    pub fn face(self) -> usize {
        usize::from(self.0 / 4)
    }

    pub fn fifths(self) -> u8 {
        self.0 % 4 + 1
    }

    /// The fifths by the shorter way round, from -2 to 2.
    pub fn signed_fifths(self) -> i8 {
        (self.fifths() as i8 + 2) % 5 - 2
    }

    pub fn inverse(self) -> Self {
        Self::new(self.face(), 5 - self.fifths())
    }

    pub fn shares_axis(self, other: Self) -> bool {
        matches!(self.face() ^ other.face(), 0 | 3)
    }

    /// Its image in the mirror that takes z to -z.
    pub fn mirrored(self) -> Self {
        Self::new(geometry::mirrored_place(self.face()), 5 - self.fifths())
    }

    /// The same amount of the face that `rotation` takes this one to.
    pub fn rotated(self, rotation: Address) -> Self {
        Self::new(rotation.effect().places[self.face()].into(), self.fifths())
    }

    /// The state that it makes of the solved super puzzle.
    pub fn effect(self) -> &'static Transformation {
        geometry::turn_effect(self)
    }

    /// How its half has moved in space when `progress` of the turn is made.
    pub fn rotation(self, progress: f32) -> Quat {
        geometry::clockwise(geometry::centre(self.face()), progress * f32::from(self.signed_fifths()) / 5.0)
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = ["", "2", "2'", "'"][usize::from(self.fifths() - 1)];
        write!(out, "{}{suffix}", char::from(b'A' + self.face() as u8))
    }
}
