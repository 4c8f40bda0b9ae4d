//! Compares one triangle state with eight loops at a time, by short signatures.
//!
//! A signature gives each triangle three bits: zero if it is right, else a hash of where it goes.
//! Two signatures therefore differ at no more triangles than the effects do.

use crate::search::prefetch::prefetch;
use bytemuck::{Pod, Zeroable};

pub(super) const LANES: usize = 8;
/// Costs run from 0 to one less than this.
pub(super) const COSTS: usize = 16;
const PLANE: u32 = (1 << 20) - 1;

/// For each cost, a loop passes if it differs from the state at fewer triangles than this.
pub(super) type Allowance = [u8; COSTS];

/// Three planes of 20 bits, end to end.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Signature([u32; 2]);

impl Signature {
    /// Its top `bits` after mixing.
    #[inline]
    pub fn hash(self, bits: u32) -> usize {
        ((u64::from(self.0[0]) << 32 | u64::from(self.0[1])).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - bits)) as usize
    }

    /// Records that `piece`, which is wrong, goes to `corner`.
    #[inline]
    pub fn add(&mut self, piece: usize, corner: u8) {
        const HASHES: [u64; 64] = {
            let (mut hashes, mut corner) = ([0; 64], 0);
            while corner < 64 {
                let hash = corner as u64 % 7 + 1;
                hashes[corner] = (hash & 1) | (hash & 2) << 19 | (hash & 4) << 38;
                corner += 1;
            }
            hashes
        };
        let planes = HASHES[usize::from(corner & 63)] << piece;
        self.0[0] |= planes as u32;
        self.0[1] |= (planes >> 32) as u32;
    }
}

/// Eight signatures with their costs, in one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line([[u32; LANES]; 2]);

impl Line {
    /// Its lanes have the highest cost, which no allowance lets pass.
    pub const EMPTY: Self = Self([[0; LANES], [u32::MAX; LANES]]);

    pub fn set(&mut self, lane: usize, signature: Signature, cost: u8) {
        self.0[0][lane] = signature.0[0];
        self.0[1][lane] = signature.0[1] | u32::from(cost) << 28;
    }

    pub fn cost(&self, lane: usize) -> usize {
        (self.0[1][lane] >> 28) as usize
    }
}

/// How lines are compared. Both ways give the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kernel {
    has_avx2: bool,
}

impl Kernel {
    pub const PORTABLE: Self = Self { has_avx2: false };

    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Self { has_avx2: true };
        }
        Self::PORTABLE
    }

    /// Appends `LANES * line + lane` for each loop of the first `count` of the `chosen` lines that
    /// passes. The lines after them are fetched ahead.
    #[inline]
    pub fn sift(
        self,
        lines: &[Line],
        chosen: &[u32],
        count: usize,
        state: Signature,
        allowance: &Allowance,
        passed: &mut Vec<u32>,
    ) {
        if self.has_avx2 {
            // SAFETY: `has_avx2` is set only where the processor was seen to have it.
            #[cfg(target_arch = "x86_64")]
            return unsafe { sift_avx2(lines, chosen, count, state, allowance, passed) };
        }
        for (index, line) in fetching(lines, chosen, count) {
            let differences: [u32; LANES] = std::array::from_fn(|lane| {
                let (low, high) = (line.0[0][lane] ^ state.0[0], line.0[1][lane] ^ state.0[1]);
                ((low | low >> 20 | high << 12 | high >> 8) & PLANE).count_ones()
            });
            let passes = |lane: usize| differences[lane] < u32::from(allowance[line.cost(lane)]);
            push_lanes(index, (0..LANES).map(|lane| u32::from(passes(lane)) << lane).sum(), passed);
        }
    }
}

/// Nearly every line misses the cache, so each is asked for while earlier ones are compared.
#[inline(always)]
fn fetching<'a>(lines: &'a [Line], chosen: &'a [u32], count: usize) -> impl Iterator<Item = (u32, &'a Line)> {
    const AHEAD: usize = 24;
    chosen[..count].iter().enumerate().map(move |(at, index)| {
        if let Some(later) = chosen.get(at + AHEAD) {
            prefetch(&lines[*later as usize]);
        }
        (*index, &lines[*index as usize])
    })
}

#[inline(always)]
fn push_lanes(line: u32, mut lanes: u32, passed: &mut Vec<u32>) {
    while lanes != 0 {
        passed.push(LANES as u32 * line + lanes.trailing_zeros());
        lanes &= lanes - 1;
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn sift_avx2(
    lines: &[Line],
    chosen: &[u32],
    count: usize,
    state: Signature,
    allowance: &Allowance,
    passed: &mut Vec<u32>,
) {
    use std::arch::x86_64::*;

    let twice = |bytes: [u8; 16]| bytemuck::cast::<_, __m256i>([bytes; 2]);
    let (allowance, bit_counts) =
        (twice(*allowance), twice([0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]));
    let state = state.0.map(|word| _mm256_set1_epi32(word as i32));
    for (index, line) in fetching(lines, chosen, count) {
        let [low, high] = line.0.map(bytemuck::cast::<_, __m256i>);
        // Only the lowest byte of each lane matters from here on.
        let allowed = _mm256_shuffle_epi8(allowance, _mm256_srli_epi32::<28>(high));
        let (low, high) = (_mm256_xor_si256(low, state[0]), _mm256_xor_si256(high, state[1]));
        let differing = _mm256_or_si256(
            _mm256_or_si256(low, _mm256_srli_epi32::<20>(low)),
            _mm256_or_si256(_mm256_slli_epi32::<12>(high), _mm256_srli_epi32::<8>(high)),
        );
        let count = |nibbles, mask| {
            _mm256_shuffle_epi8(bit_counts, _mm256_and_si256(nibbles, _mm256_set1_epi32(mask)))
        };
        let bytes =
            _mm256_add_epi8(count(differing, 0x0f_0f0f), count(_mm256_srli_epi32::<4>(differing), 0x0f0f));
        let bytes = _mm256_add_epi8(bytes, _mm256_srli_epi32::<16>(bytes));
        let differences = _mm256_add_epi8(bytes, _mm256_srli_epi32::<8>(bytes));
        let passes = _mm256_slli_epi32::<24>(_mm256_cmpgt_epi8(allowed, differences));
        push_lanes(index, _mm256_movemask_ps(_mm256_castsi256_ps(passes)) as u32, passed);
    }
}
