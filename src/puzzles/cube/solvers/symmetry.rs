//! The cube's symmetries: the 16 that keep the U-D axis, and 3 rotations that bring each axis there.
//!
//! The *conjugate* of a cube by a symmetry is that cube rotated or reflected as a whole, and then
//! recoloured to match its centres. It is exactly as far from solved, so one entry of a table can
//! serve a cube and all its conjugates.

use std::array::from_fn;
use std::sync::LazyLock;

use super::cubies::Cubies;
use super::turns::{self, ALL_TURNS, AXIS_COUNT, FaceTurn, TURN_COUNT, TurnSet, turns_in};
use crate::search::vector::InstructionSet;

/// How many symmetries keep the U-D axis. The first is the identity.
pub(super) const UD_SYMMETRIES: usize = 16;
/// How many of those, listed first, keep the other two axes too.
pub(super) const ALL_AXES_SYMMETRIES: usize = 8;

const MIRROR: Cubies = Cubies::from_digits(b"2103654798ba", 0, b"10325476", b"00000000");
const HALF_ABOUT_F: Cubies = Cubies::from_digits(b"6547210398ba", 0, b"54761032", b"00000000");
const QUARTER_ABOUT_U: Cubies = Cubies::from_digits(b"30127456b89a", 0xf00, b"30127456", b"00000000");
const THIRD_ABOUT_URF: Cubies = Cubies::from_digits(b"18593b7a0462", 0xf55, b"04513762", b"12122121");

/// A set of turns is looked up in three parts of this many bits.
const PART_BITS: usize = TURN_COUNT / 3;
const PART_VALUES: usize = 1 << PART_BITS;

/// A rotation or a reflection of the whole cube.
#[derive(Clone, Copy)]
pub(super) struct CubeSymmetry {
    pub forward: Cubies,
    backward: Cubies,
    pub is_reflection: bool,
    images: [FaceTurn; TURN_COUNT],
    preimages: [FaceTurn; TURN_COUNT],
}

pub(super) struct SymmetryTables {
    /// The symmetries that keep the U-D axis. A symmetry's number is its index here.
    pub ud: [CubeSymmetry; UD_SYMMETRIES],
    /// For each axis, a rotation that brings it to U-D.
    pub axis_rotations: [CubeSymmetry; AXIS_COUNT],
    /// Conjugating by `a` and then by `b` is conjugating by `products[a][b]`.
    pub products: [[u8; UD_SYMMETRIES]; UD_SYMMETRIES],
    /// For each symmetry, the preimages of each part of a set of turns.
    preimage_sets: [[[TurnSet; PART_VALUES]; 3]; UD_SYMMETRIES],
}

pub(super) static SYMMETRIES: LazyLock<SymmetryTables> = LazyLock::new(SymmetryTables::new);

impl CubeSymmetry {
    fn new(forward: Cubies, is_reflection: bool) -> Self {
        let mut symmetry = Self {
            forward,
            backward: forward.inverse(),
            is_reflection,
            images: [0; TURN_COUNT],
            preimages: [0; TURN_COUNT],
        };

        for turn in turns_in(ALL_TURNS) {
            let conjugate = symmetry.conjugate(Cubies::of_turn(turn));
            let image = turns_in(ALL_TURNS).find(|other| *Cubies::of_turn(*other) == conjugate);
            let image = image.expect("the conjugate of a turn is a turn");
            symmetry.images[usize::from(turn)] = image;
            symmetry.preimages[usize::from(image)] = turn;
        }
        symmetry
    }

    pub fn conjugate(&self, cube: &Cubies) -> Cubies {
        let cube = if self.is_reflection { cube.with_twists_reversed() } else { *cube };
        self.backward.then(&cube).then(&self.forward)
    }

    /// [`CubeSymmetry::conjugate`] for hot loops. A reflection leaves the corners' twists wrong, so
    /// it suits only rotations, and callers that read only the edges.
    #[inline(always)]
    pub fn quick_conjugate(&self, cube: &Cubies, instructions: impl InstructionSet) -> Cubies {
        self.backward.compose(cube, instructions).compose(&self.forward, instructions)
    }

    /// The turn that does to a conjugate what `turn` does to the cube itself.
    #[inline(always)]
    pub fn image(&self, turn: FaceTurn) -> FaceTurn {
        self.images[usize::from(turn)]
    }

    /// The turn that does to the cube itself what `turn` does to its conjugate.
    #[inline(always)]
    pub fn preimage(&self, turn: FaceTurn) -> FaceTurn {
        self.preimages[usize::from(turn)]
    }

    fn preimage_set(&self, set: TurnSet) -> TurnSet {
        let mut preimages = 0;
        for turn in turns_in(set) {
            preimages |= 1 << self.preimage(turn);
        }
        preimages
    }
}

impl SymmetryTables {
    fn new() -> Self {
        let ud: [CubeSymmetry; UD_SYMMETRIES] = from_fn(ud_symmetry);

        let mut axis_rotations = [
            CubeSymmetry::new(Cubies::SOLVED, false),
            CubeSymmetry::new(THIRD_ABOUT_URF, false),
            CubeSymmetry::new(THIRD_ABOUT_URF.inverse(), false),
        ];
        const U: FaceTurn = 0;
        axis_rotations.sort_by_key(|rotation| turns::axis(rotation.preimage(U)));

        let mut products = [[0; UD_SYMMETRIES]; UD_SYMMETRIES];
        let mut preimage_sets = [[[0; PART_VALUES]; 3]; UD_SYMMETRIES];
        for (number, symmetry) in ud.iter().enumerate() {
            products[number] = from_fn(|then| product(&ud, symmetry, &ud[then]));
            for (part, sets) in preimage_sets[number].iter_mut().enumerate() {
                *sets = from_fn(|bits| symmetry.preimage_set((bits << (PART_BITS * part)) as TurnSet));
            }
        }
        Self { ud, axis_rotations, products, preimage_sets }
    }

    /// The number of the symmetry that undoes number `symmetry`.
    pub fn inverse(&self, symmetry: usize) -> usize {
        self.products[symmetry].iter().position(|product| *product == 0).expect("a symmetry has an inverse")
    }

    /// The [`CubeSymmetry::preimage`] of each turn of `set`, under number `symmetry`.
    #[inline(always)]
    pub fn preimage_set(&self, symmetry: u8, set: TurnSet) -> TurnSet {
        // The remainders spare the bounds checks.
        let [low, middle, high] = &self.preimage_sets[usize::from(symmetry) % UD_SYMMETRIES];
        let set = set as usize;
        low[set % PART_VALUES]
            | middle[(set >> PART_BITS) % PART_VALUES]
            | high[(set >> (2 * PART_BITS)) % PART_VALUES]
    }
}

/// Each bit of `number` says whether one of four basic symmetries is a factor. Only the last of
/// them exchanges two axes.
fn ud_symmetry(number: usize) -> CubeSymmetry {
    let half_about_u = QUARTER_ABOUT_U.then(&QUARTER_ABOUT_U);
    let mut product = Cubies::SOLVED;
    for (bit, factor) in [MIRROR, HALF_ABOUT_F, half_about_u, QUARTER_ABOUT_U].iter().enumerate() {
        if number >> bit & 1 == 1 {
            product = product.then(factor);
        }
    }

    let has_mirror = number & 1 == 1;
    CubeSymmetry::new(product, has_mirror)
}

/// The number of the symmetry that is `first` and then `then`. It is known by what it does to the turns.
fn product(symmetries: &[CubeSymmetry], first: &CubeSymmetry, then: &CubeSymmetry) -> u8 {
    let images = first.images.map(|turn| then.image(turn));
    let number = symmetries.iter().position(|symmetry| symmetry.images == images);
    number.expect("the symmetries form a group") as u8
}
