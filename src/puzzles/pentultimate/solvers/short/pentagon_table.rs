//! The Bloom filters with which `short` searches the pentagons, and the hash that keeps them small.
//!
//! A state is held as pairs of corners, and its key is the sum of one random value for each pair.
//!
//! - On the super puzzle the pairs are the 30 points at which two solved pentagons touch. A pair's
//!   value depends only on how its two corners now stand to each other, and not on where they are.
//!   All 120 symmetric images of a state therefore share its key. The filters are 120 times smaller
//!   for it, and a look-up costs no more.
//! - The plain puzzle has few enough states to do without symmetry. Each of its 12 pairs is a
//!   pentagon's name and the corner of its mark, and the value ignores the twist.

use std::array::from_fn;
use std::sync::Arc;

use rand::Rng as _;

use super::corners::{CORNERS, CornerMap, CornerPermutation, PENTAGON_SIDES};
use super::group::{GROUP, all_symmetries};
use crate::model::{Puzzle, seeded};
use crate::puzzles::pentultimate::Pentultimate;
use crate::puzzles::pentultimate::geometry::{self, PENTAGONS};
use crate::puzzles::pentultimate::pentagon_search::{BloomFilter, BloomKey, PentagonHash, PentagonSearch};
use crate::puzzles::pentultimate::turn_code::{TURN_CODES, TurnCode};
use crate::search::vector::{Avx2, InstructionSet};
use crate::solver::{Halt, Probe, TableCache, TableKey};

pub(super) type PentagonTable = PentagonSearch<PairSumHash>;

const TABLE_VERSION: u32 = 2;

/// By distance from solved, the size of each filter as a power of two of 64-bit words.
const SUPER_INDEX_BITS: &[u32] = &[6, 6, 6, 8, 12, 15, 19, 22];
const DEEP_SUPER_INDEX_BITS: &[u32] = &[6, 6, 6, 8, 12, 15, 19, 22, 25];
const PLAIN_INDEX_BITS: &[u32] = &[6, 8, 12, 15, 19];

const SUPER_PAIRS: usize = 30;
const PLAIN_PAIRS: usize = PENTAGONS.end;
/// The plain puzzle's pentagons are named by the numbers after the corners, which no turn moves.
const FIRST_NAME: usize = CORNERS;
/// How many pairs can occur: a corner or a name, and then a corner.
const POSSIBLE_PAIRS: usize = (CORNERS + PLAIN_PAIRS) * CORNERS;

fn name_and_index_bits(puzzle: &Pentultimate, is_deep: bool) -> (&'static str, &'static [u32]) {
    match (puzzle.is_plain(), is_deep) {
        (true, _) => ("short-pentagons", PLAIN_INDEX_BITS),
        (false, false) => ("short-pentagons", SUPER_INDEX_BITS),
        (false, true) => ("short-pentagons-deep", DEEP_SUPER_INDEX_BITS),
    }
}

pub(super) fn bytes(puzzle: &Pentultimate, is_deep: bool) -> usize {
    BloomFilter::table_bytes(name_and_index_bits(puzzle, is_deep).1)
}

/// Opens the puzzle's filters, and builds them if they are not stored. If `is_deep`, the super puzzle has one more.
pub(super) fn open(
    puzzle: &Pentultimate,
    is_deep: bool,
    cache: &TableCache,
    probe: &mut Probe,
) -> Result<Arc<PentagonTable>, Halt> {
    let id = puzzle.info().id;
    let (name, index_bits) = name_and_index_bits(puzzle, is_deep);
    let table_bytes = BloomFilter::table_bytes(index_bits);

    cache.shared(&format!("{id} {name}"), table_bytes as u64, probe, |probe| {
        let hash = PairSumHash::new(puzzle.is_plain());
        let filters = BloomFilter::lay_out(index_bits);
        let key = TableKey::new(&id, name, TABLE_VERSION);
        let table = cache.stored(&key, table_bytes, probe, |bytes, probe| {
            fill(&hash, &filters, bytemuck::cast_slice_mut(bytes), probe)
        })?;
        Ok(PentagonSearch::new(hash, filters, table))
    })
}

fn fill(
    hash: &PairSumHash,
    filters: &[BloomFilter],
    words: &mut [u64],
    probe: &mut Probe,
) -> Result<(), Halt> {
    if hash.is_plain {
        for goal in hash.plain_goals() {
            hash.insert_goal(&goal, filters, words);
        }
        return Ok(());
    }

    // Symmetric states share a key, so the deep filters need only what follows a canonical prefix.
    let prefixes = GROUP.canonical_prefixes();
    let (shallow_filters, deep_filters) = filters.split_at(prefixes[0].len() + 1);
    hash.insert_goal(&hash.solved, shallow_filters, words);
    for (done, prefix) in prefixes.iter().enumerate() {
        probe.progress("Building table short-pentagons", done as f64 / prefixes.len() as f64)?;
        hash.insert_descendants(&hash.after_all(&hash.solved, prefix), prefix, deep_filters, words);
    }
    Ok(())
}

/// The pentagons, as the pairs that a key sums over. The plain puzzle uses only the first 12.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PentagonPairs([[u8; 2]; SUPER_PAIRS]);

impl PentagonPairs {
    fn solved_super() -> Self {
        let sides = usize::from(PENTAGON_SIDES);
        let directions: [_; CORNERS] =
            from_fn(|corner| geometry::corner(corner / sides, (corner % sides) as u8));

        let mut touching = Vec::new();
        for first in 0..CORNERS {
            for second in 0..first {
                if geometry::is_same_direction(directions[first], directions[second]) {
                    touching.push([first as u8, second as u8]);
                }
            }
        }
        Self(touching.try_into().expect("the pentagons touch at 30 points"))
    }

    fn solved_plain() -> Self {
        let mut pairs = [[0; 2]; SUPER_PAIRS];
        for piece in PENTAGONS {
            pairs[piece] = [(FIRST_NAME + piece) as u8, piece as u8 * PENTAGON_SIDES];
        }
        Self(pairs)
    }

    #[inline]
    fn moved(&self, map: &CornerMap) -> Self {
        let mut moved = *self;
        for corner in moved.0.as_flattened_mut() {
            *corner = map[usize::from(*corner)];
        }
        moved
    }

    /// On the plain puzzle, each pentagon's place.
    fn plain_places(&self) -> [u8; PLAIN_PAIRS] {
        from_fn(|piece| self.0[piece][1] / PENTAGON_SIDES)
    }
}

#[inline]
fn pair_number(first: u8, second: u8) -> usize {
    usize::from(first) * CORNERS + usize::from(second)
}

pub(super) struct PairSumHash {
    pub is_plain: bool,
    solved: PentagonPairs,
    /// By pair, then turn: the pair's value after that turn. Adding up whole rows gives the keys of
    /// all 24 children at once, without making the children.
    values_after: Vec<[u64; TURN_CODES]>,
}

impl PairSumHash {
    fn new(is_plain: bool) -> Self {
        let solved = if is_plain { PentagonPairs::solved_plain() } else { PentagonPairs::solved_super() };
        let values = if is_plain { values_that_ignore_twist() } else { values_that_ignore_symmetry() };

        let mut values_after = Vec::with_capacity(POSSIBLE_PAIRS);
        for pair in 0..POSSIBLE_PAIRS {
            values_after.push(from_fn(|turn| {
                let map = &GROUP.turn(turn as TurnCode).pentagons;
                values[pair_number(map[pair / CORNERS], map[pair % CORNERS])]
            }));
        }
        Self { is_plain, solved, values_after }
    }

    pub fn pentagons_of(&self, state: &CornerPermutation) -> PentagonPairs {
        self.solved.moved(&state.pentagons)
    }

    #[inline(always)]
    fn sum_rows(&self, state: &PentagonPairs) -> [PairSum; TURN_CODES] {
        let pair_count = if self.is_plain { PLAIN_PAIRS } else { SUPER_PAIRS };
        let mut sums = [PairSum(0); TURN_CODES];
        for [first, second] in &state.0[..pair_count] {
            let values = &self.values_after[pair_number(*first, *second)];
            for (sum, value) in sums.iter_mut().zip(values) {
                sum.0 = sum.0.wrapping_add(*value);
            }
        }
        sums
    }

    /// The plain puzzle's pentagons are solved in any of five ways round pentagon A.
    fn plain_goals(&self) -> impl Iterator<Item = PentagonPairs> {
        GROUP.rotations_about_a().iter().map(|rotation| self.pentagons_of(rotation))
    }
}

/// By pair: a random value that the five corners of a place share.
fn values_that_ignore_twist() -> Vec<u64> {
    let mut rng = seeded(0);
    let mut values = vec![0; POSSIBLE_PAIRS];
    for corners_of_place in values.chunks_mut(PENTAGON_SIDES.into()) {
        corners_of_place.fill(rng.random());
    }
    values
}

/// By pair: a random value that all its symmetric images share, in either order.
fn values_that_ignore_symmetry() -> Vec<u64> {
    let mut rng = seeded(0);
    let mut values = vec![0; POSSIBLE_PAIRS];

    // Every pair is an image of one that begins with corner 0.
    for partner in 0..CORNERS {
        let value = rng.random();
        for symmetry in all_symmetries() {
            let map = &GROUP.symmetry(symmetry).pentagons;
            values[pair_number(map[0], map[partner])] = value;
            values[pair_number(map[partner], map[0])] = value;
        }
    }
    values
}

impl PentagonHash for PairSumHash {
    type State = PentagonPairs;
    type Key = PairSum;

    #[inline]
    fn after(&self, state: &PentagonPairs, turn: TurnCode) -> PentagonPairs {
        state.moved(&GROUP.turn(turn).pentagons)
    }

    fn is_solved(&self, state: &PentagonPairs) -> bool {
        if self.is_plain {
            self.plain_goals().any(|goal| goal.plain_places() == state.plain_places())
        } else {
            *state == self.solved
        }
    }

    #[inline]
    fn child_keys(&self, state: &PentagonPairs, _path: &[TurnCode]) -> [PairSum; TURN_CODES] {
        match Avx2::detect() {
            Some(avx2) => avx2.run(
                #[inline(always)]
                || self.sum_rows(state),
            ),
            None => self.sum_rows(state),
        }
    }
}

/// Its top bits choose the word. Eighteen of its lower half choose the three bits. With only 32 bits, one
/// state in 17 would share its key with a member of the deepest filter.
#[derive(Clone, Copy)]
pub(super) struct PairSum(u64);

impl BloomKey for PairSum {
    #[inline]
    fn word_index(self, index_bits: u32) -> usize {
        (self.0 >> (u64::BITS - index_bits)) as usize
    }

    #[inline]
    fn bits(self) -> u64 {
        1 << (self.0 >> 26 & 63) | 1 << (self.0 >> 20 & 63) | 1 << (self.0 >> 14 & 63)
    }
}
