//! Fills a pattern database by breadth-first search, with the table itself as the queue.
//!
//! A *block* is the entries that have the pieces in the same places. A move does the same to all of
//! them: it sends them to one other block, and adds one fixed twist to each piece. So ranking is
//! done once a block, and an entry's neighbours come from a table of sums of twists.

use std::ops::Range;

use super::choice::ENTRIES_PER_WORD;
use super::ranking::{LANES, Ranking};
use crate::puzzles::twisty::space::TwistySpace;
use crate::search::move_space::MoveSpace;
use crate::search::set_bits::set_bits;
use crate::solver::{Halt, Probe};

/// An entry holds this minus its distance, so a fresh table of zeroes is all "this far or further".
pub(super) const FAR: usize = 15;
const ENTRY_BITS: usize = 4;
const WORDS_PER_REPORT: usize = 256;

#[inline(always)]
pub(super) fn distance_at(table: &[u8], index: usize) -> usize {
    FAR - usize::from(table[index / 2] >> (index % 2 * ENTRY_BITS) & 0xf)
}

/// Sets the entry's distance if it has none, and says whether it had none.
#[inline(always)]
fn reach(table: &mut [u8], index: usize, distance: usize) -> bool {
    let is_new = distance_at(table, index) == FAR;
    table[index / 2] |= (u8::from(is_new) * (FAR - distance) as u8) << (index % 2 * ENTRY_BITS);
    is_new
}

/// Fills the zeroed `table`, and returns how many entries lie at each distance.
pub(super) fn fill(
    space: &TwistySpace,
    ranking: &Ranking,
    table: &mut [u8],
    label: &str,
    probe: &mut Probe,
) -> Result<[u64; FAR], Halt> {
    let entry_count = ranking.place_count * ranking.twist_count;
    let mut neighbours = EntryNeighbours::new(space, ranking);
    let mut histogram = [0; FAR];
    reach(table, ranking.own_index(space.goal()), 0);
    histogram[0] = 1;

    let mut reached = 1;
    for distance in 1..FAR {
        let frontier_size = histogram[distance - 1];
        let unreached = entry_count as u64 - reached;
        if frontier_size == 0 || unreached == 0 {
            break;
        }

        // Late on, it is cheaper to ask each unreached entry for one neighbour in the frontier.
        let goes_backward = unreached < frontier_size * 4;
        let wanted = if goes_backward { FAR } else { distance - 1 };
        for word in 0..entry_count.div_ceil(ENTRIES_PER_WORD) {
            if word.is_multiple_of(WORDS_PER_REPORT) {
                probe.progress(label, (reached + histogram[distance]) as f64 / entry_count as f64)?;
            }
            for index in entries_at_distance(table, word, wanted) {
                // The last word may end in padding.
                if index >= entry_count {
                    break;
                }
                histogram[distance] += if goes_backward {
                    reach_from_neighbour(table, index, neighbours.of(index), distance)
                } else {
                    reach_all(table, neighbours.of(index), distance)
                };
            }
        }
        reached += histogram[distance];
    }
    Ok(histogram)
}

/// Gives `distance` to those of `indices` that have none, and counts them.
#[inline(always)]
fn reach_all(table: &mut [u8], indices: impl Iterator<Item = usize>, distance: usize) -> u64 {
    let mut count = 0;
    for index in indices {
        count += u64::from(reach(table, index, distance));
    }
    count
}

/// Gives `distance` to an unreached entry if it has a neighbour one closer, and returns 1 if so.
#[inline(always)]
fn reach_from_neighbour(
    table: &mut [u8],
    index: usize,
    neighbours: impl Iterator<Item = usize>,
    distance: usize,
) -> u64 {
    for neighbour in neighbours {
        if distance_at(table, neighbour) == distance - 1 {
            return reach(table, index, distance).into();
        }
    }
    0
}

/// The indices of the entries in one word that have the `wanted` distance.
#[inline(always)]
fn entries_at_distance(table: &[u8], word: usize, wanted: usize) -> impl Iterator<Item = usize> + use<> {
    /// The lowest bit of every entry.
    const LOW_BITS: u64 = 0x1111_1111_1111_1111;

    // The whole word is compared at once. An entry matches if none of its four bits differs.
    let entries = u64::from_le_bytes(table.as_chunks().0[word]);
    let differences = entries ^ (LOW_BITS * (FAR - wanted) as u64);
    let matches = !(differences | differences >> 1 | differences >> 2 | differences >> 3) & LOW_BITS;
    set_bits(matches).map(move |bit| word * ENTRIES_PER_WORD + bit / ENTRY_BITS)
}

/// A twist rank as the number that its upper digits make, and the one that its lower digits make.
/// Adding the halves apart keeps the tables of sums small.
#[derive(Clone, Copy, Default)]
struct TwistHalves {
    high: u16,
    low: u16,
}

/// The digit-by-digit sums of any two values of one half of a twist rank.
struct TwistSums {
    /// How many values the half has.
    count: usize,
    /// By first and second summand, already scaled to the half's position in the rank.
    sums: Vec<u32>,
}

impl TwistSums {
    fn new(radices: &[usize], scale: usize) -> Self {
        let count: usize = radices.iter().product();
        let mut sums = Vec::with_capacity(count * count);
        for first in 0..count {
            for second in 0..count {
                sums.push((add_digitwise(first, second, radices) * scale) as u32);
            }
        }
        Self { count, sums }
    }

    /// The sums with `first`, by second summand.
    #[inline(always)]
    fn with(&self, first: u16) -> &[u32] {
        &self.sums[usize::from(first) * self.count..]
    }
}

/// Adds each digit modulo its radix, with no carry.
fn add_digitwise(first: usize, second: usize, radices: &[usize]) -> usize {
    let mut sum = 0;
    let mut unit = 1;
    for radix in radices.iter().rev() {
        sum += (first / unit + second / unit) % radix * unit;
        unit *= radix;
    }
    sum
}

/// What one move does to the entries of a block.
#[derive(Clone, Copy, Default)]
struct BlockMove {
    /// Of the block that it leads to.
    first_entry: usize,
    added_twist: TwistHalves,
}

/// Finds the entries one move from another. It is quickest when asked about them in order.
struct EntryNeighbours<'a> {
    ranking: &'a Ranking,
    move_count: usize,
    high_sums: TwistSums,
    low_sums: TwistSums,
    /// By twist rank.
    halves: Vec<TwistHalves>,
    /// The entries of the block last asked about, and what each move does to them.
    block: Range<usize>,
    block_moves: [BlockMove; LANES],
    scratch_state: Vec<u8>,
}

impl<'a> EntryNeighbours<'a> {
    fn new(space: &TwistySpace, ranking: &'a Ranking) -> Self {
        let radices = ranking.twist_radices();
        let (high_radices, low_radices) = radices.split_at(radices.len() / 2);
        let low_sums = TwistSums::new(low_radices, 1);
        let high_sums = TwistSums::new(high_radices, low_sums.count);
        let halves = (0..ranking.twist_count)
            .map(|rank| TwistHalves {
                high: (rank / low_sums.count) as u16,
                low: (rank % low_sums.count) as u16,
            })
            .collect();

        Self {
            ranking,
            move_count: space.move_count(),
            high_sums,
            low_sums,
            halves,
            block: 0..0,
            block_moves: [BlockMove::default(); LANES],
            scratch_state: space.goal().to_vec(),
        }
    }

    #[inline(always)]
    fn of(&mut self, index: usize) -> impl Iterator<Item = usize> {
        if !self.block.contains(&index) {
            self.enter_block(index / self.ranking.twist_count);
        }

        let own_twist = self.halves[index - self.block.start];
        let high_sums = self.high_sums.with(own_twist.high);
        let low_sums = self.low_sums.with(own_twist.low);
        self.block_moves[..self.move_count].iter().map(move |mv| {
            let twist_rank =
                high_sums[usize::from(mv.added_twist.high)] + low_sums[usize::from(mv.added_twist.low)];
            mv.first_entry + twist_rank as usize
        })
    }

    #[inline(never)]
    fn enter_block(&mut self, place_rank: usize) {
        let block_size = self.ranking.twist_count;
        self.block = place_rank * block_size..(place_rank + 1) * block_size;

        // The pieces start untwisted, so the twist of each child is what its move adds.
        self.ranking.unrank_places(place_rank, &mut self.scratch_state);
        let ranks = self.ranking.children(&self.scratch_state);
        for (lane, mv) in self.block_moves[..self.move_count].iter_mut().enumerate() {
            mv.first_entry = ranks.places.get(lane) * block_size;
            mv.added_twist = self.halves[ranks.twists.get(lane)];
        }
    }
}
