//! The two operations that all work on a cube is made of, in AVX2 and in portable code.

use super::cubies::Cubies;
use crate::search::vector::InstructionSet;

pub(super) trait Lanes: InstructionSet {
    /// The movement `first`, then the movement `then`.
    #[inline(always)]
    fn compose(self, first: &Cubies, then: &Cubies) -> Cubies {
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = self.avx2() {
            return avx2::compose(proof, first, then);
        }
        first.compose_bytes(then)
    }

    /// The `bit`-th bit of each of the cube's first 24 bytes. The higher bits are unspecified.
    #[inline(always)]
    fn plane(self, cube: &Cubies, bit: u32) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = self.avx2() {
            return avx2::plane(proof, cube, bit);
        }
        let (words, _) = cube.0.as_chunks();
        // The product gathers each byte's lowest bit in the top byte.
        let gather = |word: usize| {
            let lowest_bits = u64::from_le_bytes(words[word]) >> bit & 0x0101_0101_0101_0101;
            (lowest_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
        };
        gather(0) | gather(1) << 8 | gather(2) << 16
    }
}

impl<I: InstructionSet> Lanes for I {}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::Cubies;
    use crate::search::vector::Avx2;

    #[inline(always)]
    pub fn compose(_proof: Avx2, first: &Cubies, then: &Cubies) -> Cubies {
        // SAFETY: the caller has proved AVX2, and any 32 bytes are both a vector and a `Cubies`.
        unsafe {
            let (first, then) = (transmute::<Cubies, __m256i>(*first), transmute::<Cubies, __m256i>(*then));
            let turned = _mm256_and_si256(then, _mm256_set1_epi8(0x30));
            let sum = _mm256_add_epi8(_mm256_shuffle_epi8(first, then), turned);
            let full_turn = _mm256_setr_m128i(_mm_set1_epi8(0x20), _mm_set1_epi8(0x30));
            transmute::<__m256i, Cubies>(_mm256_min_epu8(sum, _mm256_sub_epi8(sum, full_turn)))
        }
    }

    #[inline(always)]
    pub fn plane(_proof: Avx2, cube: &Cubies, bit: u32) -> u32 {
        // SAFETY: as in `compose`.
        unsafe {
            let shift = _mm_cvtsi32_si128(7 - bit as i32);
            _mm256_movemask_epi8(_mm256_sll_epi64(transmute::<Cubies, __m256i>(*cube), shift)) as u32
        }
    }
}
