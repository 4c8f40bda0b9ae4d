//! A letter for every facelet, whether or not they make a cube, and the pieces that they show.

use super::layout::{PIECES, facelet, faces_of};

/// The letter of each face's colour.
pub(super) type ColourScheme = [char; 6];

#[derive(Clone, Copy)]
pub(super) struct Stickers<'a> {
    /// The pieces along an edge of the cube.
    pub size: usize,
    pub letters: &'a [char],
}

pub(super) struct TwistedPiece {
    pub piece: usize,
    pub twist: usize,
}

impl Stickers<'_> {
    /// The letters that a place shows, in the order of its faces.
    pub fn at(self, place: usize) -> Vec<char> {
        facelets_of(self.size, place).into_iter().map(|facelet| self.letters[facelet]).collect()
    }

    pub fn count(self, letter: char) -> usize {
        self.letters.iter().filter(|other| **other == letter).count()
    }

    /// The piece at `place`, if any piece has those colours in that order.
    pub fn identify(self, place: usize, scheme: &ColourScheme) -> Option<TwistedPiece> {
        piece_showing(self.at(place), scheme)
    }
}

/// The facelets of a place, in the order of its faces.
pub(super) fn facelets_of(size: usize, place: usize) -> Vec<usize> {
    faces_of(place).map(|face| facelet(size, place, face)).collect()
}

pub(super) fn piece_showing(mut shown: Vec<char>, scheme: &ColourScheme) -> Option<TwistedPiece> {
    for twist in 0..shown.len() {
        for piece in 0..PIECES.len() {
            if faces_of(piece).map(|face| scheme[face]).eq(shown.iter().copied()) {
                return Some(TwistedPiece { piece, twist });
            }
        }
        shown.rotate_left(1);
    }
    None
}
