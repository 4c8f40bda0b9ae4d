//! Compares one residue with eight loops at a time, by short signatures.
//!
//! A signature gives each triangle three bits: zero if it is undisturbed, and otherwise a hash of
//! the corner that it goes to. Two signatures therefore mismatch at no more triangles than their
//! effects do, so a test of signatures never refuses a loop that the effects would pass.

use bytemuck::{Pod, Zeroable};

use crate::puzzles::pentultimate::solvers::short::mixing::fibonacci_hash;
use crate::puzzles::pentultimate::solvers::short::triangles::{TRIANGLE_COUNT, TriangleEffect, TriangleSet};
use crate::search::prefetch::prefetch;
use crate::search::set_bits::set_bits;
use crate::search::vector::Avx2;

/// The loops in one block.
pub(crate) const LANES: usize = 8;
/// Costs run from 0 to one less than this, so that they fit in four bits.
pub(crate) const COSTS: usize = 16;
/// The cost of a block's unused lanes. Its mismatch limit must be 0.
pub(crate) const UNUSED_COST: usize = COSTS - 1;

/// A signature's high word has 28 bits. In a block, the cost fills the other four.
const COST_SHIFT: i32 = 28;
const PLANE_BITS: i32 = TRIANGLE_COUNT as i32;
/// How far to shift the high word: left to join the rest of plane 1, and right to bring down plane 2.
const HIGH_TO_PLANE_1: i32 = 32 - PLANE_BITS;
const HIGH_TO_PLANE_2: i32 = 2 * PLANE_BITS - 32;

/// For each cost, a loop passes if it mismatches the residue at fewer triangles than this.
pub(crate) type MismatchLimits = [u8; COSTS];

/// Three *planes* of 20 bits, end to end. Plane `n` holds bit `n` of every triangle's hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signature {
    low: u32,
    high: u32,
}

impl Signature {
    /// `disturbed` must be the triangles that `effect` disturbs.
    #[inline]
    pub fn of(effect: &TriangleEffect, disturbed: TriangleSet) -> Self {
        // For each corner, a hash from 1 to 7 with its three bits at the starts of the three planes.
        const SPREAD_HASHES: [u64; 64] = {
            let mut spread = [0; 64];
            let mut corner = 0;
            while corner < spread.len() {
                let hash = corner as u64 % 7 + 1;
                spread[corner] = (hash & 1) | (hash >> 1 & 1) << PLANE_BITS | (hash >> 2) << (2 * PLANE_BITS);
                corner += 1;
            }
            spread
        };

        let mut planes = 0;
        for piece in set_bits(disturbed) {
            planes |= SPREAD_HASHES[usize::from(effect.0[piece]) % SPREAD_HASHES.len()] << piece;
        }
        Self { low: planes as u32, high: (planes >> 32) as u32 }
    }

    /// A hash of the signature that has `bits` bits.
    #[inline]
    pub(super) fn hash(self, bits: u32) -> usize {
        (fibonacci_hash(u64::from(self.low) << 32 | u64::from(self.high)) >> (u64::BITS - bits)) as usize
    }
}

/// The signatures and costs of eight loops, in one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct SignatureBlock {
    low: [u32; LANES],
    high_and_cost: [u32; LANES],
}

impl SignatureBlock {
    /// Every lane has [`UNUSED_COST`].
    pub(super) const EMPTY: Self = Self { low: [0; LANES], high_and_cost: [u32::MAX; LANES] };

    pub(super) fn set(&mut self, lane: usize, signature: Signature, cost: u8) {
        self.low[lane] = signature.low;
        self.high_and_cost[lane] = signature.high | u32::from(cost) << COST_SHIFT;
    }

    #[inline(always)]
    pub(super) fn cost(&self, lane: usize) -> u8 {
        (self.high_and_cost[lane] >> COST_SHIFT) as u8
    }

    /// At how many triangles a lane's signature differs from `residue`.
    #[inline(always)]
    fn mismatches(&self, lane: usize, residue: Signature) -> u32 {
        let low = self.low[lane] ^ residue.low;
        let high = self.high_and_cost[lane] ^ residue.high;

        // A triangle mismatches if it differs in any plane, so the planes are laid over each other.
        let overlaid = low | low >> PLANE_BITS | high << HIGH_TO_PLANE_1 | high >> HIGH_TO_PLANE_2;
        (overlaid & ((1 << PLANE_BITS) - 1)).count_ones()
    }
}

/// The criterion of one residue with some blocks.
#[derive(Clone, Copy)]
pub(crate) struct BlockScan<'a> {
    pub blocks: &'a [SignatureBlock],
    /// The numbers of the blocks to compare, and after them those that later scans will compare.
    pub queue: &'a [u32],
    /// How many of the queue belong to this scan.
    pub count: usize,
    pub residue: Signature,
    pub limits: &'a MismatchLimits,
}

impl<'a> BlockScan<'a> {
    /// Appends the number of each entry that passes. The answer is the same with AVX2 and without.
    #[inline]
    pub fn run(&self, avx2: Option<Avx2>, passed: &mut Vec<u32>) {
        match avx2 {
            // SAFETY: an `Avx2` proves that the processor has these instructions.
            #[cfg(target_arch = "x86_64")]
            Some(_) => unsafe { self.run_avx2(passed) },
            _ => self.run_portable(passed),
        }
    }

    #[inline]
    fn run_portable(&self, passed: &mut Vec<u32>) {
        for (number, block) in self.queued_blocks() {
            // Counting all the lanes first lets the compiler use whatever vectors the target has.
            let mismatches: [u32; LANES] = std::array::from_fn(|lane| block.mismatches(lane, self.residue));

            let mut passing_lanes = 0;
            for (lane, mismatches) in mismatches.into_iter().enumerate() {
                let limit = self.limits[usize::from(block.cost(lane))];
                passing_lanes |= u32::from(mismatches < u32::from(limit)) << lane;
            }
            push_entries(number, passing_lanes, passed);
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn run_avx2(&self, passed: &mut Vec<u32>) {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        // A byte shuffle is a look-up in a table of 16 bytes, which each half of a vector must hold.
        const ONES_IN_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let ones_in_nibble: __m256i = cast([ONES_IN_NIBBLE; 2]);
        let limit_by_cost: __m256i = cast([*self.limits; 2]);
        let residue_low = _mm256_set1_epi32(self.residue.low as i32);
        let residue_high = _mm256_set1_epi32(self.residue.high as i32);

        for (number, block) in self.queued_blocks() {
            // Lay the three planes over each other, as `SignatureBlock::mismatches` does.
            let high_and_cost: __m256i = cast(block.high_and_cost);
            let low = _mm256_xor_si256(cast(block.low), residue_low);
            let high = _mm256_xor_si256(high_and_cost, residue_high);
            let overlaid = _mm256_or_si256(
                _mm256_or_si256(low, _mm256_srli_epi32::<PLANE_BITS>(low)),
                _mm256_or_si256(
                    _mm256_slli_epi32::<HIGH_TO_PLANE_1>(high),
                    _mm256_srli_epi32::<HIGH_TO_PLANE_2>(high),
                ),
            );

            // Count the ones in the five nibbles of the plane, and add them up in each lane's lowest byte.
            let even_nibbles = _mm256_and_si256(overlaid, _mm256_set1_epi32(0x0f_0f0f));
            let odd_nibbles = _mm256_and_si256(_mm256_srli_epi32::<4>(overlaid), _mm256_set1_epi32(0x0f0f));
            let ones_by_byte = _mm256_add_epi8(
                _mm256_shuffle_epi8(ones_in_nibble, even_nibbles),
                _mm256_shuffle_epi8(ones_in_nibble, odd_nibbles),
            );
            let partial_sums = _mm256_add_epi8(ones_by_byte, _mm256_srli_epi32::<16>(ones_by_byte));
            let mismatches = _mm256_add_epi8(partial_sums, _mm256_srli_epi32::<8>(partial_sums));

            // Compare the lowest bytes, and move each answer to its lane's sign bit to gather them.
            let limits = _mm256_shuffle_epi8(limit_by_cost, _mm256_srli_epi32::<COST_SHIFT>(high_and_cost));
            let passes = _mm256_slli_epi32::<24>(_mm256_cmpgt_epi8(limits, mismatches));
            push_entries(number, _mm256_movemask_ps(_mm256_castsi256_ps(passes)) as u32, passed);
        }
    }

    /// This scan's blocks, with their numbers. Nearly every block misses the cache, so each is asked
    /// for while earlier ones are compared.
    #[inline(always)]
    fn queued_blocks(&self) -> impl Iterator<Item = (u32, &'a SignatureBlock)> {
        const PREFETCH_DISTANCE: usize = 64;

        let Self { blocks, queue, count, .. } = *self;
        queue[..count].iter().enumerate().map(move |(position, number)| {
            if let Some(later) = queue.get(position + PREFETCH_DISTANCE) {
                prefetch(&blocks[*later as usize]);
            }
            (*number, &blocks[*number as usize])
        })
    }
}

#[inline(always)]
fn push_entries(block: u32, lanes: u32, entries: &mut Vec<u32>) {
    for lane in set_bits(lanes) {
        entries.push(LANES as u32 * block + lane as u32);
    }
}
