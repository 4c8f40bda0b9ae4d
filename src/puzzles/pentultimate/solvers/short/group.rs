//! The 24 turns and the 120 symmetries as permutations of corners, and what the symmetries make of
//! sequences of turns.
//!
//! The *image* of a sequence under a symmetry does to the puzzle's image what the sequence does to
//! the puzzle. Taken turn by turn, the image could hold a turn that moves pentagon A, and such a
//! turn has no code. The other half turns in its stead. That gives the same state held differently,
//! so the turns after it need a different symmetry. [`TurnGroup::image`] keeps track of this.

use std::array::from_fn;
use std::sync::LazyLock;

use super::corners::{CornerMap, CornerPermutation, PENTAGON_SIDES, compose, invert};
use crate::puzzles::pentultimate::geometry::Address;
use crate::puzzles::pentultimate::turn_code::{self, TURN_CODES, TurnCode, successors};

/// The 60 rotations of the dodecahedron, and the 60 that also reflect it.
const SYMMETRIES: usize = 120;

/// One of the 120 symmetries. The five rotations about pentagon A come first, and the reflections last.
pub(super) type SymmetryNumber = u8;

#[cfg(any(test, feature = "internals"))]
pub(super) const IDENTITY: SymmetryNumber = 0;

/// The corner at which the mark of pentagon B is at home.
pub(super) const HOME_OF_B: u8 = PENTAGON_SIDES;

pub(super) static GROUP: LazyLock<TurnGroup> = LazyLock::new(TurnGroup::new);

pub(super) fn all_symmetries() -> std::ops::Range<SymmetryNumber> {
    0..SYMMETRIES as SymmetryNumber
}

/// What a symmetry makes of one turn.
#[derive(Clone, Copy)]
struct TurnImage {
    turn: TurnCode,
    /// The symmetry that applies to the turns after it.
    next_symmetry: SymmetryNumber,
}

pub(super) struct TurnGroup {
    turns: Vec<CornerPermutation>,
    symmetries: Vec<CornerPermutation>,
    inverses: [SymmetryNumber; SYMMETRIES],
    /// By symmetry, then turn.
    images: Vec<[TurnImage; TURN_CODES]>,
    /// By first turn, then second. See [`Self::canonical_symmetries`].
    canonical_symmetries: Vec<[[SymmetryNumber; 2]; TURN_CODES]>,
}

impl TurnGroup {
    fn new() -> Self {
        let turns: Vec<CornerPermutation> =
            turn_code::all().map(|turn| CornerPermutation::of(turn_code::decode(turn).effect())).collect();
        let symmetries = rotations_and_reflections();
        let inverses =
            from_fn(|symmetry| symmetry_like(&symmetries, &invert(&symmetries[symmetry].pentagons)));

        // Each of the two tables that are left is worked out from those before it.
        let mut group =
            Self { turns, symmetries, inverses, images: Vec::new(), canonical_symmetries: Vec::new() };
        for symmetry in all_symmetries() {
            let images = from_fn(|turn| group.find_image(symmetry, turn as TurnCode));
            group.images.push(images);
        }
        for first in turn_code::all() {
            let symmetries = from_fn(|second| group.find_canonical_symmetries([first, second as TurnCode]));
            group.canonical_symmetries.push(symmetries);
        }
        group
    }

    fn find_image(&self, symmetry: SymmetryNumber, turn: TurnCode) -> TurnImage {
        // From the puzzle's image, go back to the puzzle and make the turn there.
        let back = &self.symmetry(self.inverse_of(symmetry)).pentagons;
        let turned = compose(back, &self.turn(turn).pentagons);

        // Return by the one symmetry that brings pentagon A home. The round trip is then a turn.
        let next_symmetry = self.inverse_of(symmetry_like(&self.symmetries, &turned));
        let round_trip = compose(&turned, &self.symmetry(next_symmetry).pentagons);
        let turn = turn_code::all()
            .find(|turn| self.turn(*turn).pentagons == round_trip)
            .expect("the image of a turn that leaves pentagon A alone is one of the 24");
        TurnImage { turn, next_symmetry }
    }

    fn find_canonical_symmetries(&self, pair: [TurnCode; 2]) -> [SymmetryNumber; 2] {
        let mut symmetries: Vec<SymmetryNumber> = all_symmetries().collect();
        symmetries.sort_by_cached_key(|symmetry| self.image_of_pair(*symmetry, pair));
        [symmetries[0], symmetries[1]]
    }

    #[inline]
    pub fn turn(&self, turn: TurnCode) -> &CornerPermutation {
        &self.turns[usize::from(turn)]
    }

    #[inline]
    pub fn symmetry(&self, symmetry: SymmetryNumber) -> &CornerPermutation {
        &self.symmetries[usize::from(symmetry)]
    }

    #[inline]
    pub fn inverse_of(&self, symmetry: SymmetryNumber) -> SymmetryNumber {
        self.inverses[usize::from(symmetry)]
    }

    /// The five rotations about pentagon A, the identity first.
    pub fn rotations_about_a(&self) -> &[CornerPermutation] {
        &self.symmetries[..usize::from(PENTAGON_SIDES)]
    }

    /// The sequence that does to the puzzle's image under `symmetry` what `turns` do to the puzzle.
    pub fn image(
        &self,
        mut symmetry: SymmetryNumber,
        turns: impl IntoIterator<Item = TurnCode>,
    ) -> impl Iterator<Item = TurnCode> {
        turns.into_iter().map(move |turn| {
            let image = self.images[usize::from(symmetry)][usize::from(turn)];
            symmetry = image.next_symmetry;
            image.turn
        })
    }

    pub fn image_of_turn(&self, symmetry: SymmetryNumber, turn: TurnCode) -> TurnCode {
        self.images[usize::from(symmetry)][usize::from(turn)].turn
    }

    fn image_of_pair(&self, symmetry: SymmetryNumber, [first, second]: [TurnCode; 2]) -> [TurnCode; 2] {
        let first_image = self.images[usize::from(symmetry)][usize::from(first)];
        [first_image.turn, self.image_of_turn(first_image.next_symmetry, second)]
    }

    /// The *canonical* image of a sequence is the first of its images in dictionary order. Two
    /// symmetries make the first two turns canonical, so one of them does so for the whole sequence.
    pub fn canonical_symmetries(&self, first: TurnCode, second: TurnCode) -> [SymmetryNumber; 2] {
        self.canonical_symmetries[usize::from(first)][usize::from(second)]
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn canonical_pair(&self, first: TurnCode, second: TurnCode) -> [TurnCode; 2] {
        self.image_of_pair(self.canonical_symmetries(first, second)[0], [first, second])
    }

    /// The canonical image of two turns or more.
    pub fn canonical_image(&self, turns: &[TurnCode]) -> Vec<TurnCode> {
        let [one, other] = self.canonical_symmetries(turns[0], turns[1]);
        let one_image: Vec<TurnCode> = self.image(one, turns.iter().copied()).collect();
        let other_image: Vec<TurnCode> = self.image(other, turns.iter().copied()).collect();
        one_image.min(other_image)
    }

    /// The canonical sequences of three turns, in order. Up to symmetry, every longer sequence
    /// begins with one of them.
    pub fn canonical_prefixes(&self) -> Vec<[TurnCode; 3]> {
        let mut prefixes = Vec::new();
        for first in turn_code::all() {
            for second in successors(&[first]) {
                for third in successors(&[second]) {
                    let prefix = [first, second, third];
                    if self.canonical_image(&prefix) == prefix {
                        prefixes.push(prefix);
                    }
                }
            }
        }
        prefixes
    }

    /// The *closing rotation* of a sequence that solves the pentagons: the rotation about pentagon A
    /// that then brings the others home. `mark_of_b` is where pentagon B's mark lies before `turns`.
    ///
    /// On the super puzzle it is the identity. On the plain puzzle pentagon A has no twist to show
    /// how the puzzle is held, so the pentagons count as solved in any of five ways round it.
    pub fn closing_rotation(&self, mut mark_of_b: u8, turns: &[TurnCode]) -> SymmetryNumber {
        for turn in turns {
            mark_of_b = self.turn(*turn).pentagons[usize::from(mark_of_b)];
        }

        let place_of_b = HOME_OF_B / PENTAGON_SIDES;
        self.rotations_about_a()
            .iter()
            .position(|rotation| rotation.pentagons[usize::from(mark_of_b)] / PENTAGON_SIDES == place_of_b)
            .expect("where the pentagons are solved, B is next to A") as SymmetryNumber
    }
}

fn rotations_and_reflections() -> Vec<CornerPermutation> {
    let rotations: Vec<CornerPermutation> =
        Address::all().map(|rotation| CornerPermutation::of(rotation.effect())).collect();

    let mirror = CornerPermutation::mirror();
    let reflections = rotations.iter().map(|rotation| mirror.then(rotation)).collect();
    [rotations, reflections].concat()
}

/// The symmetry that does to pentagon A what `map` does. Two corners are enough to tell.
fn symmetry_like(symmetries: &[CornerPermutation], map: &CornerMap) -> SymmetryNumber {
    symmetries
        .iter()
        .position(|symmetry| symmetry.pentagons[..2] == map[..2])
        .expect("some symmetry takes pentagon A to any place, any way round") as SymmetryNumber
}
