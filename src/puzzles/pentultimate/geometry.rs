//! The places of the pieces in space, and the movements of the super puzzle that follow from them.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use glam::{Mat3, Quat, Vec3};

use super::Turn;
use crate::puzzles::twisty::{Orbit, Orbits, Transformation};

pub(crate) const PIECES: usize = 32;
pub(crate) const PENTAGONS: Range<usize> = 0..12;
pub(crate) const TRIANGLES: Range<usize> = 12..PIECES;
pub(crate) const GOLDEN_RATIO: f32 = 1.618_034;

/// The orbits of the super puzzle, on which every movement here acts.
pub(crate) static SUPER: LazyLock<Orbits> = LazyLock::new(|| orbits(5));

/// For each place, its centre and its mark, as unit vectors.
static FRAMES: LazyLock<Vec<[Vec3; 2]>> = LazyLock::new(|| {
    let (p, q) = (GOLDEN_RATIO, 1.0 / GOLDEN_RATIO);
    let signs = [1.0, -1.0];
    let mut frames = Vec::new();
    for (y, z) in [(1.0, 0.0), (0.0, q)] {
        for shift in 0..3 {
            for (first, second) in signs.into_iter().flat_map(|first| signs.map(|second| (first, second))) {
                frames.push([[first * p, second * y, second * z], [first, 0.0, 0.0]].map(|mut vector| {
                    vector.rotate_right(shift);
                    Vec3::from(vector)
                }));
            }
        }
    }
    for octant in 0..8 {
        let centre = Vec3::from([4, 2, 1].map(|bit| signs[usize::from(octant & bit != 0)]));
        frames.push([centre, centre * Vec3::new(p * p, 1.0, p)]);
    }
    frames.into_iter().map(|frame| frame.map(Vec3::normalize)).collect()
});

pub(super) fn orbits(pentagon_twists: u8) -> Orbits {
    Orbits(vec![
        Orbit { name: "pentagons", pieces: PENTAGONS, twists: pentagon_twists },
        Orbit { name: "triangles", pieces: TRIANGLES, twists: 3 },
    ])
}

/// How many corners a place has.
pub(crate) fn sides(place: usize) -> u8 {
    if PENTAGONS.contains(&place) { 5 } else { 3 }
}

/// The direction of a place's centre.
pub(crate) fn centre(place: usize) -> Vec3 {
    FRAMES[place][0]
}

/// The direction of the corner that lies `steps` clockwise from a place's mark.
pub(crate) fn corner(place: usize, steps: u8) -> Vec3 {
    clockwise(centre(place), f32::from(steps) / f32::from(sides(place))) * FRAMES[place][1]
}

/// The rotation that takes +z to a place's centre, and +y towards one of its corners.
pub(super) fn frame(place: usize, steps: u8) -> Quat {
    let up = corner(place, steps).reject_from(centre(place)).normalize();
    Quat::from_mat3(&Mat3::from_cols(up.cross(centre(place)), up, centre(place)))
}

/// A fraction of a full turn, clockwise as seen from the tip of `axis`.
pub(crate) fn clockwise(axis: Vec3, fraction: f32) -> Quat {
    Quat::from_axis_angle(axis, -TAU * fraction)
}

/// The place among `places` whose centre lies nearest to a direction.
pub(crate) fn nearest(places: Range<usize>, direction: Vec3) -> usize {
    places.max_by(|a, b| centre(*a).dot(direction).total_cmp(&centre(*b).dot(direction))).unwrap_or(0)
}

/// Whether a place lies in the half that is centred on pentagon `face`.
pub(crate) fn in_half(face: usize, place: usize) -> bool {
    centre(face).dot(centre(place)) > 0.0
}

/// `A` to `L` for a pentagon; for a triangle, the three faces that it touches.
pub(crate) fn place_name(place: usize) -> String {
    letters_at(centre(place))
}

/// The letters of the dodecahedron's faces that meet at a face's centre, an edge or a vertex.
pub(super) fn letters_at(direction: Vec3) -> String {
    let touched = PENTAGONS.filter(|face| centre(*face).dot(direction) > 0.7);
    touched.map(|face| char::from(b'A' + face as u8)).collect()
}

/// The image of a place in the mirror that takes z to -z.
pub(crate) fn mirrored_place(place: usize) -> usize {
    nearest(0..PIECES, centre(place) * Vec3::new(1.0, 1.0, -1.0))
}

/// The mirror image of a movement of the super puzzle.
#[cfg(test)]
pub(crate) fn mirrored(movement: &Transformation) -> Transformation {
    let mut image = movement.clone();
    for piece in 0..PIECES {
        image.places[mirrored_place(piece)] = mirrored_place(movement.places[piece].into()) as u8;
        image.twists[mirrored_place(piece)] = (sides(piece) - movement.twists[piece]) % sides(piece);
    }
    image
}

/// What a symmetry of the solid does to the places that it `moves`.
fn movement(rotation: Quat, moves: impl Fn(usize) -> bool) -> Transformation {
    let mut movement = SUPER.identity();
    for piece in (0..PIECES).filter(|piece| moves(*piece)) {
        let place = nearest(0..PIECES, rotation * centre(piece));
        let mark = rotation * corner(piece, 0);
        movement.places[piece] = place as u8;
        movement.twists[piece] =
            (0..sides(place)).find(|steps| corner(place, *steps).dot(mark) > 0.99).unwrap_or(0);
    }
    movement
}

/// What a turn does to the super puzzle.
pub(super) fn turn_effect(turn: Turn) -> &'static Transformation {
    static EFFECTS: LazyLock<Vec<Transformation>> = LazyLock::new(|| {
        Turn::all().map(|turn| movement(turn.rotation(1.0), |place| in_half(turn.face(), place))).collect()
    });
    &EFFECTS[turn.to_move().index()]
}

/// A pentagon (the species) and one of its corners (the organism). It names the rotation of the
/// whole puzzle that takes the piece at `(0, 0)` there, and the view of that pentagon with that corner up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub species: u8,
    pub organism: u8,
}

impl Address {
    /// All 60, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..12).flat_map(|species| (0..5).map(move |organism| Self { species, organism }))
    }

    /// Where pentagon 0 is, which is how the puzzle is held.
    pub fn of_first_pentagon(state: &Transformation) -> Self {
        Self { species: state.places[0], organism: state.twists[0] }
    }

    /// Its position in [`Self::all`].
    pub fn index(self) -> usize {
        usize::from(self.species * 5 + self.organism)
    }

    pub fn world_from_view(self) -> Quat {
        frame(self.species.into(), self.organism)
    }

    pub fn rotation(self) -> Quat {
        self.world_from_view() * Self::default().world_from_view().inverse()
    }

    /// The rotation as a movement of the super puzzle.
    pub fn effect(self) -> &'static Transformation {
        static EFFECTS: LazyLock<Vec<Transformation>> =
            LazyLock::new(|| Address::all().map(|address| movement(address.rotation(), |_| true)).collect());
        &EFFECTS[self.index()]
    }

    /// This rotation, then `next`.
    pub fn then(self, next: Self) -> Self {
        self.after(next.effect())
    }

    /// Where a movement takes the pentagon that is at this address.
    pub fn after(self, movement: &Transformation) -> Self {
        let species = usize::from(self.species);
        Self { species: movement.places[species], organism: (self.organism + movement.twists[species]) % 5 }
    }

    pub fn inverse(self) -> Self {
        Self::of_first_pentagon(&SUPER.inverse(self.effect()))
    }
}
