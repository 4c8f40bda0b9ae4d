//! Movements as permutations of corners, which makes a place and a twist one table look-up.
//!
//! The 12 pentagon places have 60 corners, numbered `5 * place + twist`. So have the 20 triangle
//! places, numbered `3 * place + twist` with the places counted from 0. Each piece has a mark on
//! one of its corners, and the corner at which the mark lies tells both its place and its twist.

use std::array::from_fn;
use std::ops::Range;

use crate::puzzles::pentultimate::geometry::{self, PENTAGONS, TRIANGLES};
use crate::puzzles::twisty::Transformation;

/// How many corners the pentagons have, and the triangles too.
pub(super) const CORNERS: usize = 60;
pub(super) const PENTAGON_SIDES: u8 = 5;

/// Where each corner goes. Numbers that are not corners stay as they are, so any byte is a valid
/// index and a look-up needs no bounds check.
pub(super) type CornerMap = [u8; 256];

/// What `first` and then `second` do.
pub(super) fn compose(first: &CornerMap, second: &CornerMap) -> CornerMap {
    first.map(|corner| second[usize::from(corner)])
}

pub(super) fn invert(map: &CornerMap) -> CornerMap {
    let mut inverse = *map;
    for (corner, image) in map.iter().enumerate() {
        inverse[usize::from(*image)] = corner as u8;
    }
    inverse
}

/// A turn, a symmetry or a state of the super puzzle.
#[derive(Clone)]
pub(super) struct CornerPermutation {
    pub pentagons: CornerMap,
    pub triangles: CornerMap,
}

impl CornerPermutation {
    pub fn of(movement: &Transformation) -> Self {
        Self::from_images(|place, twist| (movement.places[place].into(), twist + movement.twists[place]))
    }

    /// The reflection that takes z to -z. It keeps the marks, and reverses the sense of a twist.
    pub fn mirror() -> Self {
        Self::from_images(|place, twist| (geometry::mirrored_place(place), geometry::sides(place) - twist))
    }

    /// `image` takes a place and a twist to their images. It need not reduce the twist.
    fn from_images(image: impl Fn(usize, u8) -> (usize, u8)) -> Self {
        Self { pentagons: corner_map(PENTAGONS, &image), triangles: corner_map(TRIANGLES, &image) }
    }

    pub fn then(&self, next: &Self) -> Self {
        Self {
            pentagons: compose(&self.pentagons, &next.pentagons),
            triangles: compose(&self.triangles, &next.triangles),
        }
    }
}

fn corner_map(places: Range<usize>, image: impl Fn(usize, u8) -> (usize, u8)) -> CornerMap {
    let sides = geometry::sides(places.start);
    let number = |place: usize, twist: u8| (place - places.start) as u8 * sides + twist % sides;

    let mut map: CornerMap = from_fn(|corner| corner as u8);
    for place in places.clone() {
        for twist in 0..sides {
            let (new_place, new_twist) = image(place, twist);
            map[usize::from(number(place, twist))] = number(new_place, new_twist);
        }
    }
    map
}
