//! A bit matrix of any size: for each item, the set of its options.
//!
//! It serves the top of the tree. As soon as what is left fits a few machine words, the subtree
//! goes to [`masks`] or to [`FirstCellTables`].

use std::sync::Arc;

use super::first_cell::FirstCellTables;
use super::tally::Tally;
use super::walk::Walk;
use super::{Candidates, Cover, Rule, bits, masks};
use crate::solver::{Halt, Probe};

/// One word of a set of options. Words that are zero are not stored.
#[derive(Clone, Copy)]
struct Word {
    index: u32,
    bits: u64,
}

#[derive(Clone)]
pub(crate) struct Matrix {
    rows: Arc<Vec<Vec<Word>>>,
    first_cell: Option<Arc<FirstCellTables>>,
    uses_cpu_extensions: bool,
    live: Vec<u64>,
    /// What closing items has removed from `live`, and where each closing starts.
    removed: Vec<Word>,
    closings: Vec<usize>,
}

impl Matrix {
    pub fn new(cover: &Cover, uses_cpu_extensions: bool, probe: &mut Probe) -> Result<Self, Halt> {
        let mut rows: Vec<Vec<Word>> = vec![Vec::new(); cover.item_count()];
        let mut unreserved_words = 0;
        for option in cover.options() {
            let (index, bit) = (option / 64, 1 << (option % 64));
            for item in cover.items_of(option) {
                match rows[item].last_mut() {
                    Some(word) if word.index == index => word.bits |= bit,
                    _ => {
                        rows[item].push(Word { index, bits: bit });
                        unreserved_words += 1;
                    }
                }
            }
            if (option + 1).is_multiple_of(1024) || option + 1 == cover.options().end {
                let bytes = std::mem::take(&mut unreserved_words) * size_of::<Word>();
                probe.reserve("the bit matrix", bytes as u64)?;
                probe.poll()?;
            }
        }
        Ok(Self {
            rows: Arc::new(rows),
            first_cell: None,
            uses_cpu_extensions,
            live: bits::full(cover.options().len()),
            removed: Vec::new(),
            closings: Vec::new(),
        })
    }

    /// Speeds up [`Rule::FirstCell`] by look-up tables, if the problem suits them.
    pub fn with_first_cell_tables(self, cover: &Cover, probe: &mut Probe) -> Self {
        Self { first_cell: FirstCellTables::new(cover, probe).map(Arc::new), ..self }
    }

    pub fn has_first_cell_tables(&self) -> bool {
        self.first_cell.is_some()
    }

    fn live_part(&self, word: &Word) -> u64 {
        word.bits & self.live[word.index as usize]
    }
}

impl Candidates for Matrix {
    fn count(&self, item: usize, enough: u32) -> u32 {
        let mut count = 0;
        for word in &self.rows[item] {
            count += self.live_part(word).count_ones();
            if count >= enough {
                break;
            }
        }
        count
    }

    fn next(&self, item: usize, cursor: &mut u32) -> Option<u32> {
        let (row, from) = (&self.rows[item], *cursor);
        let option = row[row.partition_point(|word| word.index < from / 64)..].iter().find_map(|word| {
            let passed = if word.index == from / 64 { from % 64 } else { 0 };
            let rest = self.live_part(word) >> passed << passed;
            (rest != 0).then(|| word.index * 64 + rest.trailing_zeros())
        })?;
        *cursor = option + 1;
        Some(option)
    }

    fn close(&mut self, item: usize) {
        self.closings.push(self.removed.len());
        for word in &self.rows[item] {
            let live = &mut self.live[word.index as usize];
            let bits = *live & word.bits;
            if bits != 0 {
                *live ^= bits;
                self.removed.push(Word { index: word.index, bits });
            }
        }
    }

    fn reopen(&mut self, _item: usize) {
        for word in self.removed.drain(self.closings.pop().unwrap_or(0)..) {
            self.live[word.index as usize] |= word.bits;
        }
    }

    fn hide(&mut self, option: u32) {
        self.live[option as usize / 64] &= !(1 << (option % 64));
    }

    fn unhide(&mut self, option: u32) {
        self.live[option as usize / 64] |= 1 << (option % 64);
    }

    fn finish(&mut self, tally: &Tally, rule: Rule, walk: &mut Walk) -> Option<Result<(), Halt>> {
        match rule {
            Rule::Fewest => masks::search(tally, &self.live, self.uses_cpu_extensions, walk),
            Rule::FirstCell => Some(self.first_cell.as_ref()?.search(tally, walk)),
            Rule::FirstGroup => None,
        }
    }
}
