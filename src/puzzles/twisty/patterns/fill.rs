//! Fills a pattern database by breadth-first search, with the table itself as the queue.
//!
//! A move does the same to every entry that has the pieces in the same places: it sends them to one
//! other block of entries, and adds one fixed twist to each piece. So ranking is done once a block.

use super::ranking::{LANES, OWN_LANE, Ranking};
use crate::puzzles::twisty::space::Space;
use crate::search::move_space::MoveSpace;
use crate::search::set_bits::set_bits;
use crate::solver::{Halt, Probe};

/// An entry holds this minus its distance, so a fresh table of zeroes is all "this far or further".
pub(super) const FAR: usize = 15;
const ENTRIES_PER_WORD: usize = 16;
const WORDS_PER_POLL: usize = 256;

#[inline(always)]
pub(super) fn distance(table: &[u8], index: usize) -> usize {
    FAR - usize::from(table[index / 2] >> (index % 2 * 4) & 15)
}

/// Sets the entry's distance if it has none, and says whether it had none.
#[inline(always)]
fn reach(table: &mut [u8], index: usize, at: usize) -> bool {
    let is_new = distance(table, index) == FAR;
    table[index / 2] |= (u8::from(is_new) * (FAR - at) as u8) << (index % 2 * 4);
    is_new
}

/// Returns how many entries lie at each distance.
pub(super) fn fill(
    space: &Space,
    ranking: &Ranking,
    table: &mut [u8],
    label: &str,
    probe: &mut Probe,
) -> Result<[u64; FAR], Halt> {
    let entries = ranking.place_count * ranking.twist_count;
    let mut block = Block::new(space, ranking);
    let mut histogram = [0; FAR];
    reach(table, ranking.index(&ranking.children(space.goal()), OWN_LANE), 0);
    histogram[0] = 1;
    let mut reached = 1;
    for depth in 1..FAR {
        let (rim, left) = (histogram[depth - 1], entries as u64 - reached);
        if rim == 0 || left == 0 {
            break;
        }
        // Late on it is cheaper to ask each entry that is left for one neighbour on the rim.
        let looks_back = left < rim * 4;
        for word in 0..entries.div_ceil(ENTRIES_PER_WORD) {
            if word % WORDS_PER_POLL == 0 {
                probe.progress(label, (reached + histogram[depth]) as f64 / entries as f64)?;
            }
            for index in entries_at(table, word, if looks_back { FAR } else { depth - 1 }) {
                if index >= entries {
                    break;
                }
                let mut neighbours = block.neighbours(index);
                histogram[depth] += if looks_back {
                    u64::from(
                        neighbours.any(|next| distance(table, next) == depth - 1)
                            && reach(table, index, depth),
                    )
                } else {
                    neighbours.map(|next| u64::from(reach(table, next, depth))).sum()
                };
            }
        }
        reached += histogram[depth];
    }
    Ok(histogram)
}

/// The indices in one word whose entries have the `wanted` distance.
#[inline(always)]
fn entries_at(table: &[u8], word: usize, wanted: usize) -> impl Iterator<Item = usize> + use<> {
    const LOW_BITS: u64 = u64::MAX / 15;
    let differences = u64::from_le_bytes(table.as_chunks().0[word]) ^ (LOW_BITS * (FAR - wanted) as u64);
    let matches = !(differences | differences >> 1 | differences >> 2 | differences >> 3) & LOW_BITS;
    set_bits(matches).map(move |bit| word * ENTRIES_PER_WORD + bit / 4)
}

/// Adds twist ranks digit by digit. Half of a rank's digits keep the table of sums small.
struct HalfSums {
    count: usize,
    /// By first and second summand, already scaled to the half's position in the rank.
    sums: Vec<u32>,
}

impl HalfSums {
    fn new(radices: &[usize], scale: usize) -> Self {
        let count: usize = radices.iter().product();
        let sum = |pair: usize| {
            let (first, second) = (pair / count, pair % count);
            let add_digit = |(sum, unit): (usize, usize), radix: &usize| {
                (sum + (first / unit + second / unit) % radix * unit, unit * radix)
            };
            (radices.iter().rev().fold((0, 1), add_digit).0 * scale) as u32
        };
        Self { count, sums: (0..count * count).map(sum).collect() }
    }
}

/// What each move does to the entries of the block last asked about.
struct Block<'a> {
    ranking: &'a Ranking,
    move_count: usize,
    halves: [HalfSums; 2],
    /// Each twist rank's two halves.
    split: Vec<[u16; 2]>,
    state: Vec<u8>,
    entries: std::ops::Range<usize>,
    /// For each move, the first entry of the block that it leads to, and the twist that it adds.
    targets: [(usize, [u16; 2]); LANES],
}

impl<'a> Block<'a> {
    fn new(space: &Space, ranking: &'a Ranking) -> Self {
        let radices = ranking.twist_radices();
        let (high, low) = radices.split_at(radices.len() / 2);
        let low = HalfSums::new(low, 1);
        Self {
            ranking,
            move_count: space.steps.len(),
            split: (0..ranking.twist_count)
                .map(|rank| [(rank / low.count) as u16, (rank % low.count) as u16])
                .collect(),
            halves: [HalfSums::new(high, low.count), low],
            state: space.goal().to_vec(),
            entries: 0..0,
            targets: [(0, [0; 2]); LANES],
        }
    }

    #[inline(always)]
    fn neighbours(&mut self, index: usize) -> impl Iterator<Item = usize> {
        if !self.entries.contains(&index) {
            self.enter(index / self.ranking.twist_count);
        }
        let own = self.split[index - self.entries.start];
        let row = |half: usize| &self.halves[half].sums[usize::from(own[half]) * self.halves[half].count..];
        let (high, low) = (row(0), row(1));
        let targets = self.targets[..self.move_count].iter();
        targets.map(move |(first, added)| {
            first + (high[usize::from(added[0])] + low[usize::from(added[1])]) as usize
        })
    }

    #[inline(never)]
    fn enter(&mut self, place_rank: usize) {
        let size = self.ranking.twist_count;
        self.entries = place_rank * size..(place_rank + 1) * size;
        self.ranking.place(place_rank, &mut self.state);
        let ranks = self.ranking.children(&self.state);
        for (lane, target) in self.targets[..self.move_count].iter_mut().enumerate() {
            *target = (ranks.places.get(lane) * size, self.split[ranks.twists.get(lane)]);
        }
    }
}
