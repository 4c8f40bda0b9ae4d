//! Sets of small numbers, as machine words.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// The positions of the ones in a sequence of words, in ascending order.
pub(super) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(index * 64 + bit as usize)
        })
    })
}

/// The words of the set `0..len`.
pub(super) fn full(len: usize) -> Vec<u64> {
    (0..len.div_ceil(64)).map(|word| u64::MAX >> (64 * (word + 1)).saturating_sub(len)).collect()
}

/// A set of numbers below `64 * WORDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn single(bit: usize) -> Self {
        Self(from_fn(|word| u64::from(WORDS == 1 || word == bit / 64) << (bit % 64)))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The least member of a set that is not empty.
    #[inline(always)]
    pub fn first(self) -> usize {
        let word = self.0[..WORDS - 1].iter().take_while(|word| **word == 0).count();
        word * 64 + self.0[word].trailing_zeros() as usize
    }

    /// The set itself if `condition` holds and else nothing, with no branch.
    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        self & Self([u64::from(condition).wrapping_neg(); WORDS])
    }

    /// The set itself, or `fallback` if it is empty.
    #[inline(always)]
    pub fn or_else(self, fallback: Self) -> Self {
        std::hint::select_unpredictable(self.is_empty(), fallback, self)
    }
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl<const WORDS: usize> $operator for Bits<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..WORDS {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl<const WORDS: usize> Not for Bits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; WORDS])
    }
}
