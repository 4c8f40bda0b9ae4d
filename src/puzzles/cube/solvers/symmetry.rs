//! The cube's symmetries: the 16 that keep the U-D axis, and the 3 that bring each axis there.

use std::array::from_fn;
use std::sync::LazyLock;

use super::cubies::{Cubies, TURNS};
use super::lanes::Lanes;
use super::turns::{self, TURN_COUNT, Turn, TurnSet};

/// How many symmetries keep the U-D axis.
pub(super) const UPRIGHT: usize = 16;
/// How many of those, listed first, keep the other two axes too.
pub(super) const AXIS_KEEPING: usize = 8;

const MIRROR: Cubies = Cubies::from_digits(b"2103654798ba", 0, b"10325476", b"00000000");
const HALF_ABOUT_F: Cubies = Cubies::from_digits(b"6547210398ba", 0, b"54761032", b"00000000");
const QUARTER_ABOUT_U: Cubies = Cubies::from_digits(b"30127456b89a", 0xf00, b"30127456", b"00000000");
const THIRD_ABOUT_URF: Cubies = Cubies::from_digits(b"18593b7a0462", 0xf55, b"04513762", b"12122121");

/// A way of looking at the cube.
#[derive(Clone, Copy)]
pub(super) struct Symmetry {
    movement: Cubies,
    undoing: Cubies,
    mirrors: bool,
    /// What each turn looks like.
    pub seen: [Turn; TURN_COUNT],
    /// Which turn looks like each.
    pub actual: [Turn; TURN_COUNT],
}

pub(super) struct Symmetries {
    pub upright: [Symmetry; UPRIGHT],
    /// For each of [`turns::AXES`], a rotation that makes it look like U-D.
    pub axes: [Symmetry; 3],
    /// `then[a][b]` looks through `a` and then through `b`.
    pub then: [[u8; UPRIGHT]; UPRIGHT],
    /// [`Symmetry::actual`] for sets of turns, six bits at a time.
    actual_sets: [[[TurnSet; 64]; 3]; UPRIGHT],
}

pub(super) static SYMMETRIES: LazyLock<Symmetries> = LazyLock::new(Symmetries::new);

impl Symmetry {
    fn new(movement: Cubies, mirrors: bool) -> Self {
        let (seen, actual) = ([0; TURN_COUNT], [0; TURN_COUNT]);
        let mut symmetry = Self { movement, undoing: movement.inverse(), mirrors, seen, actual };
        for (turn, effect) in TURNS.iter().enumerate() {
            let image = symmetry.view(effect);
            let seen = TURNS.iter().position(|other| *other == image).expect("a turn looks like a turn");
            (symmetry.seen[turn], symmetry.actual[seen]) = (seen as Turn, turn as Turn);
        }
        symmetry
    }

    /// What `cube` looks like. It is as far from solved as `cube` is.
    pub fn view(&self, cube: &Cubies) -> Cubies {
        let cube = if self.mirrors { cube.with_twists_reversed() } else { *cube };
        self.undoing.then(&cube).then(&self.movement)
    }

    /// [`Symmetry::view`], except that a mirror leaves the corners' twists wrong.
    #[inline(always)]
    pub fn quick_view(&self, lanes: impl Lanes, cube: &Cubies) -> Cubies {
        lanes.compose(&lanes.compose(&self.undoing, cube), &self.movement)
    }
}

impl Symmetries {
    fn new() -> Self {
        let factors = [MIRROR, HALF_ABOUT_F, QUARTER_ABOUT_U.then(&QUARTER_ABOUT_U), QUARTER_ABOUT_U];
        let upright: [Symmetry; UPRIGHT] = from_fn(|index| {
            let chosen = (0..factors.len()).filter(|bit| index >> bit & 1 == 1);
            Symmetry::new(chosen.fold(Cubies::SOLVED, |all, bit| all.then(&factors[bit])), index & 1 == 1)
        });
        let mut axes = [Cubies::SOLVED, THIRD_ABOUT_URF, THIRD_ABOUT_URF.inverse()]
            .map(|rotation| Symmetry::new(rotation, false));
        axes.sort_by_key(|rotation| turns::axis(rotation.actual[0]));
        let product = |a: usize, b: usize| {
            let seen = upright[a].seen.map(|turn| upright[b].seen[usize::from(turn)]);
            upright.iter().position(|both| both.seen == seen).expect("the symmetries form a group") as u8
        };
        let actual_set = |symmetry: &Symmetry, seen: usize| {
            turns::each(seen as TurnSet).fold(0, |set, turn| set | 1 << symmetry.actual[usize::from(turn)])
        };
        Self {
            then: from_fn(|a| from_fn(|b| product(a, b))),
            actual_sets: upright
                .map(|symmetry| from_fn(|part| from_fn(|bits| actual_set(&symmetry, bits << (6 * part))))),
            upright,
            axes,
        }
    }

    pub fn inverse(&self, symmetry: usize) -> usize {
        self.then[symmetry].iter().position(|both| *both == 0).unwrap_or(0)
    }

    /// The turns that look like `seen` through an upright symmetry.
    #[inline(always)]
    pub fn actual_set(&self, symmetry: u8, seen: TurnSet) -> TurnSet {
        let ([low, middle, high], seen) = (&self.actual_sets[usize::from(symmetry) % UPRIGHT], seen as usize);
        low[seen & 63] | middle[seen >> 6 & 63] | high[seen >> 12 & 63]
    }
}
