//! Dancing links (Knuth, The Art of Computer Programming, section 7.2.2.1).
//!
//! Each item has a circular, doubly linked list of its live options. A link that is taken out of its
//! list keeps its own pointers, and so can put itself back, provided that changes are undone in
//! reverse order.

use std::ops::Range;

use super::live_options::LiveOptions;
use super::problem::Cover;
use crate::solver::{Halt, Probe};

const OPTIONS_BETWEEN_POLLS: u32 = 1024;
/// What the head of a list has for its option.
const NO_OPTION: u32 = u32::MAX;

/// One item of one option, or the head of an item's list.
#[derive(Clone, Copy)]
struct Link {
    up: u32,
    down: u32,
    item: u32,
    option: u32,
}

#[derive(Clone)]
pub(crate) struct DancingLinks {
    /// The heads come first, so that link `n` is the head of item `n`. Then come the options' links.
    links: Vec<Link>,
    /// By item, the length of its list.
    lengths: Vec<u32>,
    /// Where each option's links start, and where the last one's end.
    starts: Vec<u32>,
}

impl DancingLinks {
    pub fn new(cover: &Cover, probe: &mut Probe) -> Result<Self, Halt> {
        let link_count = cover.item_count() + cover.entry_count();
        let bytes = link_count * size_of::<Link>() + cover.options().len() * size_of::<u32>();
        probe.reserve("the dancing links", bytes as u64)?;

        let mut matrix = Self {
            links: Vec::with_capacity(link_count),
            lengths: vec![0; cover.item_count()],
            starts: vec![cover.item_count() as u32],
        };
        for item in 0..cover.item_count() as u32 {
            matrix.links.push(Link { up: item, down: item, item, option: NO_OPTION });
        }

        for option in cover.options() {
            if option.is_multiple_of(OPTIONS_BETWEEN_POLLS) {
                probe.poll()?;
            }
            for item in cover.items_of(option) {
                matrix.append(item as u32, option);
            }
            matrix.starts.push(matrix.links.len() as u32);
        }
        Ok(matrix)
    }

    /// Adds a link at the end of an item's list.
    fn append(&mut self, item: u32, option: u32) {
        let last = self.links[item as usize].up;
        self.links.push(Link { up: last, down: item, item, option });
        self.relink(self.links.len() as u32 - 1);
    }

    fn links_of(&self, option: u32) -> Range<u32> {
        self.starts[option as usize]..self.starts[option as usize + 1]
    }

    fn unlink(&mut self, link: u32) {
        let Link { up, down, item, .. } = self.links[link as usize];
        self.links[up as usize].down = down;
        self.links[down as usize].up = up;
        self.lengths[item as usize] -= 1;
    }

    fn relink(&mut self, link: u32) {
        let Link { up, down, item, .. } = self.links[link as usize];
        self.links[up as usize].down = link;
        self.links[down as usize].up = link;
        self.lengths[item as usize] += 1;
    }
}

impl LiveOptions for DancingLinks {
    fn count(&self, item: usize, _enough: u32) -> u32 {
        self.lengths[item]
    }

    /// The cursor is the link that was returned last. Link 0 is a head, so it can mean the start.
    fn next(&self, item: usize, cursor: &mut u32) -> Option<u32> {
        let previous = if *cursor == 0 { item } else { *cursor as usize };
        *cursor = self.links[previous].down;

        let is_back_at_head = *cursor as usize == item;
        if is_back_at_head { None } else { Some(self.links[*cursor as usize].option) }
    }

    /// The options leave the lists of their other items. The item's own list stays whole, as the
    /// record of what to put back.
    fn close(&mut self, item: usize) {
        let mut link = self.links[item].down;
        while link as usize != item {
            let Link { down, option, .. } = self.links[link as usize];
            for other in self.links_of(option) {
                if other != link {
                    self.unlink(other);
                }
            }
            link = down;
        }
    }

    fn reopen(&mut self, item: usize) {
        let mut link = self.links[item].up;
        while link as usize != item {
            let Link { up, option, .. } = self.links[link as usize];
            for other in self.links_of(option) {
                if other != link {
                    self.relink(other);
                }
            }
            link = up;
        }
    }

    fn hide(&mut self, option: u32) {
        for link in self.links_of(option) {
            self.unlink(link);
        }
    }

    fn unhide(&mut self, option: u32) {
        for link in self.links_of(option) {
            self.relink(link);
        }
    }
}
