//! A turn of one half of the puzzle.

use std::fmt;
use std::sync::LazyLock;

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

    /// The pentagon place on which its half is centred.
    pub fn face(self) -> usize {
        usize::from(self.0 / 4)
    }

    /// From 1 to 4, clockwise.
    pub fn fifths(self) -> u8 {
        self.0 % 4 + 1
    }

    /// The fifths by the shorter way round, from -2 to 2.
    pub fn signed_fifths(self) -> i8 {
        let fifths = self.fifths() as i8;
        if fifths <= 2 { fifths } else { fifths - 5 }
    }

    pub fn inverse(self) -> Self {
        Self::new(self.face(), 5 - self.fifths())
    }

    pub fn shares_axis(self, other: Self) -> bool {
        other.face() == self.face() || other.face() == geometry::opposite_face(self.face())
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
        static EFFECTS: LazyLock<Vec<Transformation>> =
            LazyLock::new(|| Turn::all().map(Turn::find_effect).collect());
        &EFFECTS[usize::from(self.0)]
    }

    fn find_effect(self) -> Transformation {
        geometry::movement(self.rotation(1.0), |place| geometry::in_half(self.face(), place))
    }

    /// How its half has moved in space when `progress` of the turn is made.
    pub fn rotation(self, progress: f32) -> Quat {
        let fraction_of_full_turn = progress * f32::from(self.signed_fifths()) / 5.0;
        geometry::clockwise(geometry::centre(self.face()), fraction_of_full_turn)
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = ["", "2", "2'", "'"][usize::from(self.fifths() - 1)];
        write!(out, "{}{suffix}", char::from(b'A' + self.face() as u8))
    }
}
