//! The two operations that all work on a cube is made of, in AVX2 and in portable code.

use super::cubies::Cubies;

pub(super) trait Lanes: Copy {
    /// The movement `first`, then the movement `then`.
    fn compose(self, first: &Cubies, then: &Cubies) -> Cubies;

    /// The `bit`-th bit of each of the cube's first 24 bytes. The higher bits are unspecified.
    fn plane(self, cube: &Cubies, bit: u32) -> u32;

    /// Runs `work`, which should be `#[inline(always)]`, compiled for these lanes.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn compose(self, first: &Cubies, then: &Cubies) -> Cubies {
        first.compose_bytes(then)
    }

    #[inline(always)]
    fn plane(self, cube: &Cubies, bit: u32) -> u32 {
        let (words, _) = cube.0.as_chunks();
        // The product gathers each byte's lowest bit in the top byte.
        let gather = |word: usize| {
            let lowest_bits = u64::from_le_bytes(words[word]) >> bit & 0x0101_0101_0101_0101;
            (lowest_bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
        };
        gather(0) | gather(1) << 8 | gather(2) << 16
    }

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) use avx2::Avx2 as Vector;

/// Where there is no vector path, its twin stands in.
#[cfg(not(target_arch = "x86_64"))]
pub(super) type Vector = Portable;

#[cfg(not(target_arch = "x86_64"))]
impl Portable {
    pub fn detect() -> Option<Self> {
        None
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Cubies, Lanes};

    /// Proof that this processor has AVX2 and the bit instructions that come with it.
    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        #[inline]
        pub fn detect() -> Option<Self> {
            let has_bits = is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("bmi1");
            (has_bits && is_x86_feature_detected!("avx2")).then_some(Self(()))
        }
    }

    impl Lanes for Avx2 {
        #[inline(always)]
        fn compose(self, first: &Cubies, then: &Cubies) -> Cubies {
            // SAFETY: `self` proves AVX2, and any 32 bytes are both a vector and a `Cubies`.
            unsafe {
                let (first, then) =
                    (transmute::<Cubies, __m256i>(*first), transmute::<Cubies, __m256i>(*then));
                let turned = _mm256_and_si256(then, _mm256_set1_epi8(0x30));
                let sum = _mm256_add_epi8(_mm256_shuffle_epi8(first, then), turned);
                let full_turn = _mm256_setr_m128i(_mm_set1_epi8(0x20), _mm_set1_epi8(0x30));
                transmute::<__m256i, Cubies>(_mm256_min_epu8(sum, _mm256_sub_epi8(sum, full_turn)))
            }
        }

        #[inline(always)]
        fn plane(self, cube: &Cubies, bit: u32) -> u32 {
            // SAFETY: as in `compose`.
            unsafe {
                let shift = _mm_cvtsi32_si128(7 - bit as i32);
                _mm256_movemask_epi8(_mm256_sll_epi64(transmute::<Cubies, __m256i>(*cube), shift)) as u32
            }
        }

        #[inline(always)]
        fn run<T>(self, work: impl FnOnce() -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,popcnt")]
            fn with_features<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: `self` proves these features.
            unsafe { with_features(work) }
        }
    }
}
