//! The filters of the axis-pair table: for each length of middle, the entries that have one so short.
//!
//! A filter may wrongly say that it holds an entry, but never wrongly says that it does not. A quarter of
//! all entries are in the deepest, which simply has a bit for each. The others hold far fewer, and are
//! Bloom filters: an entry sets three bits in one word.

/// By the length of the middle, from 1. The last has 2 billion bits for 2.5 billion entries, so the last
/// rows share theirs. The one before it has nearly 6 bits for each of its members, and the others have 8 or more.
const WORD_COUNTS: [usize; 9] = [16, 64, 512, 4_096, 32_768, 200_000, 800_000, 6_500_000, 31_000_000];

/// The longest middle that has a filter. Nearly every entry has a middle of one more turn.
pub(crate) const FULL_DEPTH: u8 = WORD_COUNTS.len() as u8;

const WORD_BITS: usize = u64::BITS as usize;

/// Where one filter lies among the words of the table.
#[derive(Clone, Copy)]
pub(super) struct Filter {
    first_word: usize,
    word_count: usize,
    is_hashed: bool,
}

/// The bits that stand for an entry.
#[derive(Clone, Copy, Default)]
pub(super) struct EntryBits {
    pub word: usize,
    pub mask: u64,
}

impl Filter {
    /// The filters of middles from 1 to `depth` turns, end to end, and how many words they take.
    pub fn lay_out(depth: u8) -> (Vec<Self>, usize) {
        let mut filters = Vec::new();
        let mut first_word = 0;
        for (middle, word_count) in (1..=depth).zip(WORD_COUNTS) {
            filters.push(Self { first_word, word_count, is_hashed: middle < FULL_DEPTH });
            first_word += word_count;
        }
        (filters, first_word)
    }

    #[inline(always)]
    pub fn bits_of(self, entry: usize) -> EntryBits {
        if !self.is_hashed {
            // Past its end the filter folds back on itself.
            let word = entry / WORD_BITS;
            let word = word.min(2 * self.word_count - 1 - word);
            return EntryBits { word: self.first_word + word, mask: 1 << (entry % WORD_BITS) };
        }

        // The hash's upper half, taken as a fraction, chooses the word.
        let hash = (entry as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let word = ((hash >> 32) * self.word_count as u64) >> 32;
        let mask = 1 << (hash >> 26 & 63) | 1 << (hash >> 20 & 63) | 1 << (hash >> 14 & 63);
        EntryBits { word: self.first_word + word as usize, mask }
    }
}

#[test]
fn the_deepest_filter_folds_back_at_its_end() {
    let (filters, word_count) = Filter::lay_out(FULL_DEPTH);
    let deepest = filters[filters.len() - 1];
    let end = deepest.word_count * WORD_BITS;

    let words = [65, end - 1, end, end + WORD_BITS].map(|entry| deepest.bits_of(entry).word);
    assert_eq!(words, [deepest.first_word + 1, word_count - 1, word_count - 1, word_count - 2]);
    assert_eq!(deepest.bits_of(65).mask, 0b10);
}
