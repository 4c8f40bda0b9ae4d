//! The way back from masks to the options that they stand for.
//!
//! The search itself handles only masks. Options are wanted only for a solution that is looked at,
//! or for someone who watches, so nothing is prepared here until the first request.

use crate::search::cover::bits::Mask;

pub(super) struct OptionLookup<const WORDS: usize> {
    /// Each mask with its option.
    entries: Vec<(Mask<WORDS>, u32)>,
    is_sorted: bool,
    /// The last path that was asked about, and its answer. The next mostly begins in the same way.
    last_path: Vec<Mask<WORDS>>,
    last_options: Vec<u32>,
}

impl<const WORDS: usize> OptionLookup<WORDS> {
    pub fn new(entries: Vec<(Mask<WORDS>, u32)>) -> Self {
        Self { entries, is_sorted: false, last_path: Vec::new(), last_options: Vec::new() }
    }

    pub fn options_of(&mut self, path: &[Mask<WORDS>]) -> &[u32] {
        if !self.is_sorted {
            self.entries.sort_unstable();
            self.is_sorted = true;
        }

        let shared = self.last_path.iter().zip(path).take_while(|(old, new)| old == new).count();
        self.last_path.truncate(shared);
        self.last_options.truncate(shared);

        for mask in &path[shared..] {
            let (_, option) = self.entries[self.entries.partition_point(|(other, _)| other < mask)];
            self.last_path.push(*mask);
            self.last_options.push(option);
        }
        &self.last_options
    }
}
