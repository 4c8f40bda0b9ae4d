//! The capability of being solved by hand, with loose pieces that are dragged onto the sites of the net.

use glam::{Vec2, Vec3};

use crate::model::{AnyState, Move};

/// One coloured part of a piece's picture: a triangle inside the unit circle, y down.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Patch {
    pub corners: [Vec2; 3],
    /// Its colour, as an index into the design's palette.
    pub slot: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TrayPiece {
    pub name: String,
    pub patches: Vec<Patch>,
}

/// A place for one piece.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TraySite {
    pub name: String,
    /// A convex polygon, in the net's coordinates.
    pub outline: Vec<Vec2>,
    pub piece: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TrayContents {
    /// The pieces that are not placed.
    pub loose: Vec<u32>,
    /// Indexed as the net's sites are.
    pub sites: Vec<TraySite>,
    /// How many pairs of touching sides do not match.
    pub mismatches: usize,
}

/// What a hand does to a piece, wherever that piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    /// Puts it on a site, turned to match best. What lay there goes to where this piece came from.
    Drop {
        piece: u32,
        site: u32,
    },
    Return {
        piece: u32,
    },
    Turn {
        piece: u32,
        clockwise: bool,
    },
}

pub(crate) trait Tray: Send + Sync {
    fn piece(&self, piece: u32) -> TrayPiece;

    fn contents(&self, state: &AnyState) -> TrayContents;

    /// The site at a point of the puzzle's surface, in world space.
    fn site_nearest(&self, point: Vec3) -> u32;

    /// The empty sites where the piece would touch others and match them all.
    fn fitting_sites(&self, state: &AnyState, piece: u32) -> Vec<u32>;

    /// No moves if the gesture changes nothing.
    fn moves_for(&self, state: &AnyState, gesture: Gesture) -> Vec<Move>;
}
