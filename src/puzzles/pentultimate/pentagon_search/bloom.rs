//! Bloom filters, several of which lie end to end in one table.
//!
//! A Bloom filter is a set that may wrongly say that it holds a key, but never wrongly says that it
//! does not. These are *blocked* filters: a key's three bits are all in one 64-bit word, so a
//! look-up reads memory once.

use crate::search::prefetch::prefetch;

/// A hash that says where in a filter its bits are.
pub(crate) trait BloomKey: Copy {
    /// Its word in a filter of `2^index_bits` words.
    fn word_index(self, index_bits: u32) -> usize;

    /// The bits that it sets in that word.
    fn bits(self) -> u64;
}

/// Where one filter lies among the words of the table.
#[derive(Clone, Copy)]
pub(crate) struct BloomFilter {
    first_word: usize,
    index_bits: u32,
}

impl BloomFilter {
    /// Lays filters end to end. Each has `2^index_bits` words.
    pub fn lay_out(index_bits: &[u32]) -> Vec<Self> {
        let mut filters = Vec::new();
        let mut first_word = 0;
        for &index_bits in index_bits {
            filters.push(Self { first_word, index_bits });
            first_word += 1 << index_bits;
        }
        filters
    }

    /// The size of the table that holds such filters.
    pub fn table_bytes(index_bits: &[u32]) -> usize {
        index_bits.iter().map(|bits| size_of::<u64>() << bits).sum()
    }

    #[inline]
    pub fn insert(self, words: &mut [u64], key: impl BloomKey) {
        words[self.word_of(key)] |= key.bits();
    }

    #[inline]
    pub fn may_hold(self, words: &[u64], key: impl BloomKey) -> bool {
        words[self.word_of(key)] & key.bits() == key.bits()
    }

    /// Starts to bring the key's word into the cache.
    #[inline]
    pub fn prefetch(self, words: &[u64], key: impl BloomKey) {
        prefetch(&words[self.word_of(key)]);
    }

    #[inline]
    fn word_of(self, key: impl BloomKey) -> usize {
        self.first_word + key.word_index(self.index_bits)
    }
}
