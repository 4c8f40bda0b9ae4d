//! The 24 turns that leave pentagon 0 alone, and the 120 symmetries acting on words of them.
//!
//! Everything is a permutation of *corners*: `5 * place + twist` for the 60 of the pentagons and
//! `3 * place + twist` for the 60 of the triangles.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::puzzles::pentultimate::Turn;
use crate::puzzles::pentultimate::geometry::{self, Address, PENTAGONS, TRIANGLES};
use crate::puzzles::twisty::Transformation;

pub(super) const STEPS: usize = 24;
pub(super) const SYMMETRIES: usize = 120;
pub(super) const CORNERS: usize = 60;

/// One of the 24 turns, as `4 * axis + fifths - 1`.
pub(super) type Step = u8;
/// An index into [`Group::symmetries`]. 0 is the identity.
pub(super) type Symmetry = u8;
/// Where each corner goes. Numbers that are not corners stay, and any byte is a valid index.
pub(super) type CornerMap = [u8; 256];

pub(super) static GROUP: LazyLock<Group> = LazyLock::new(Group::new);

pub(super) fn axis(step: Step) -> u8 {
    step / 4
}

pub(super) fn inverse(step: Step) -> Step {
    step ^ 3
}

pub(super) fn inverted(word: &[Step]) -> impl Iterator<Item = Step> + '_ {
    word.iter().rev().copied().map(inverse)
}

/// Two turns about one axis as one turn, unless they cancel.
pub(super) fn merged(first: Step, second: Step) -> Option<Step> {
    let fifths = (first % 4 + second % 4 + 2) % 5;
    (fifths > 0).then(|| 4 * axis(first) + fifths - 1)
}

/// The turns that may follow `word` without merging.
pub(super) fn successors(word: &[Step]) -> impl Iterator<Item = Step> + use<> {
    let last_axis = word.last().copied().map(axis);
    (0..STEPS as Step).filter(move |step| Some(axis(*step)) != last_axis)
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Movement {
    pub pentagons: CornerMap,
    pub triangles: CornerMap,
}

impl Movement {
    pub fn of(state: &Transformation) -> Self {
        Self::from_fn(|piece, twist| (state.places[piece].into(), twist + usize::from(state.twists[piece])))
    }

    fn from_fn(image: impl Fn(usize, usize) -> (usize, usize)) -> Self {
        let map = |first: usize, sides: usize| {
            from_fn(|corner| match corner {
                0..CORNERS => {
                    let (place, twist) = image(first + corner / sides, corner % sides);
                    ((place - first) * sides + twist % sides) as u8
                }
                _ => corner as u8,
            })
        };
        Self { pentagons: map(PENTAGONS.start, 5), triangles: map(TRIANGLES.start, 3) }
    }

    fn then(&self, next: &Self) -> Self {
        Self {
            pentagons: self.pentagons.map(|corner| next.pentagons[usize::from(corner)]),
            triangles: self.triangles.map(|corner| next.triangles[usize::from(corner)]),
        }
    }
}

pub(super) struct Group {
    pub turns: Vec<Turn>,
    pub steps: Vec<Movement>,
    /// The five rotations about pentagon 0 come first, and the mirror images last.
    pub symmetries: Vec<Movement>,
    pub inverses: [Symmetry; SYMMETRIES],
    /// The image of a step, and the symmetry that applies to the steps after it. Where the image
    /// would move pentagon 0, the other half turns instead, which rotates the frame.
    images: Vec<[(Step, Symmetry); STEPS]>,
    /// For two steps in a row, the symmetries that give their least image.
    leading: Vec<[[Symmetry; 2]; STEPS]>,
}

impl Group {
    fn new() -> Self {
        let turns: Vec<Turn> = Turn::all().filter(|turn| !geometry::in_half(turn.face(), 0)).collect();
        let steps: Vec<Movement> = turns.iter().map(|turn| Movement::of(turn.effect())).collect();
        let mirror = Movement::from_fn(|place, twist| (geometry::mirrored_place(place), 15 - twist));
        let rotations: Vec<Movement> = Address::all().map(|held| Movement::of(held.effect())).collect();
        let reflections = rotations.iter().map(|rotation| mirror.then(rotation));
        let symmetries: Vec<Movement> = rotations.iter().cloned().chain(reflections).collect();

        // Two corners of one pentagon tell symmetries apart.
        let find = |map: &dyn Fn(usize) -> usize| {
            let agrees = |other: &Movement| (0..2).all(|at| usize::from(other.pentagons[at]) == map(at));
            symmetries.iter().position(agrees).unwrap_or_default()
        };
        let send = |movement: &Movement, corner: usize| usize::from(movement.pentagons[corner]);
        let inverses: [Symmetry; SYMMETRIES] = from_fn(|index| {
            let source = |at| (0..CORNERS).find(|corner| send(&symmetries[index], *corner) == at);
            find(&|at| source(at).unwrap_or_default()) as Symmetry
        });
        let image = |symmetry: usize, step: usize| {
            let back = &symmetries[usize::from(inverses[symmetry])];
            let moved_back = |corner| send(&steps[step], send(back, corner));
            let next = inverses[find(&moved_back)];
            let image = |corner| send(&symmetries[usize::from(next)], moved_back(corner));
            let agrees = |other: &Movement| (0..CORNERS).all(|corner| send(other, corner) == image(corner));
            (steps.iter().position(agrees).unwrap_or_default() as Step, next)
        };
        let images = (0..SYMMETRIES).map(|symmetry| from_fn(|step| image(symmetry, step))).collect();
        let mut group = Self { turns, steps, symmetries, inverses, images, leading: Vec::new() };
        group.leading = (0..STEPS as Step)
            .map(|first| from_fn(|second| group.least_images([first, second as Step])))
            .collect();
        group
    }

    fn least_images(&self, pair: [Step; 2]) -> [Symmetry; 2] {
        let mut all: [Symmetry; SYMMETRIES] = from_fn(|symmetry| symmetry as Symmetry);
        all.sort_by_key(|symmetry| {
            self.image(*symmetry, pair).fold(0, |key, step| key << 8 | u16::from(step))
        });
        [all[0], all[1]]
    }

    /// The word that does to the puzzle's image under `symmetry` what `word` does to the puzzle.
    pub fn image(
        &self,
        mut symmetry: Symmetry,
        word: impl IntoIterator<Item = Step>,
    ) -> impl Iterator<Item = Step> {
        word.into_iter().map(move |step| {
            let image;
            (image, symmetry) = self.images[usize::from(symmetry)][usize::from(step)];
            image
        })
    }

    /// The two symmetries that turn these steps into one of the [`Self::openings`].
    pub fn to_opening(&self, first: Step, second: Step) -> [Symmetry; 2] {
        self.leading[usize::from(first)][usize::from(second)]
    }

    /// The eight words of two turns that differ by more than symmetry, in order.
    pub fn openings(&self) -> Vec<[Step; 2]> {
        let is_least = |pair: &[Step; 2]| self.image(self.to_opening(pair[0], pair[1])[0], *pair).eq(*pair);
        let pairs = successors(&[]).flat_map(|first| successors(&[first]).map(move |second| [first, second]));
        pairs.filter(is_least).collect()
    }

    /// The first three turns of every word, up to symmetry.
    pub fn stems(&self) -> Vec<[Step; 3]> {
        let extend =
            |[first, second]: [Step; 2]| successors(&[second]).map(move |third| [first, second, third]);
        let is_least = |stem: &[Step; 3]| {
            self.to_opening(stem[0], stem[1]).iter().all(|symmetry| self.image(*symmetry, *stem).ge(*stem))
        };
        self.openings().into_iter().flat_map(extend).filter(is_least).collect()
    }

    /// The rotation about pentagon 0 that takes pentagon 1 home after `word`, if it starts at
    /// `corner`. On the plain puzzle the pentagons may be solved in any of these five ways.
    pub fn closing_rotation(&self, corner: u8, word: impl IntoIterator<Item = Step>) -> Symmetry {
        let end = word
            .into_iter()
            .fold(corner, |at, step| self.steps[usize::from(step)].pentagons[usize::from(at)]);
        let is_home = |rotation: &Movement| rotation.pentagons[usize::from(end)] / 5 == 1;
        self.symmetries[..5].iter().position(is_home).unwrap_or_default() as Symmetry
    }
}

/// The home corner of pentagon 1.
pub(super) const SECOND_PENTAGON: u8 = 5;
