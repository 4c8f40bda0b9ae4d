//! Dancing links (Knuth, The Art of Computer Programming, section 7.2.2.1).

use super::{Candidates, Cover};
use crate::solver::{Halt, Probe};

/// A one in the matrix, in its item's circular list. The first few are the lists' heads.
#[derive(Clone, Copy)]
struct Link {
    up: u32,
    down: u32,
    item: u32,
    option: u32,
}

#[derive(Clone)]
pub(crate) struct Links {
    links: Vec<Link>,
    lengths: Vec<u32>,
    /// Where each option's links start, and where the last one's end.
    starts: Vec<u32>,
}

impl Links {
    pub fn new(cover: &Cover, probe: &mut Probe) -> Result<Self, Halt> {
        let total = cover.item_count() + cover.entry_count();
        let bytes = total * size_of::<Link>() + cover.options().len() * size_of::<u32>();
        probe.reserve("the dancing links", bytes as u64)?;
        let mut links = Vec::with_capacity(total);
        links.extend((0..cover.item_count() as u32).map(|item| Link {
            up: item,
            down: item,
            item,
            option: 0,
        }));
        let mut lengths = vec![0; cover.item_count()];
        let mut starts = vec![links.len() as u32];
        for option in cover.options() {
            if option.is_multiple_of(1024) {
                probe.poll()?;
            }
            for item in cover.items_of(option) {
                let (new, last) = (links.len() as u32, links[item].up);
                links.push(Link { up: last, down: item as u32, item: item as u32, option });
                links[last as usize].down = new;
                links[item].up = new;
                lengths[item] += 1;
            }
            starts.push(links.len() as u32);
        }
        Ok(Self { links, lengths, starts })
    }

    fn links_of(&self, option: u32) -> std::ops::Range<u32> {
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

impl Candidates for Links {
    fn count(&self, item: usize, _enough: u32) -> u32 {
        self.lengths[item]
    }

    fn next(&self, item: usize, cursor: &mut u32) -> Option<u32> {
        *cursor = self.links[if *cursor == 0 { item } else { *cursor as usize }].down;
        (*cursor as usize != item).then(|| self.links[*cursor as usize].option)
    }

    fn close(&mut self, item: usize) {
        let mut link = self.links[item].down;
        while link as usize != item {
            let Link { down, option, .. } = self.links[link as usize];
            self.links_of(option).filter(|other| *other != link).for_each(|other| self.unlink(other));
            link = down;
        }
    }

    fn reopen(&mut self, item: usize) {
        let mut link = self.links[item].up;
        while link as usize != item {
            let Link { up, option, .. } = self.links[link as usize];
            self.links_of(option).filter(|other| *other != link).for_each(|other| self.relink(other));
            link = up;
        }
    }

    fn hide(&mut self, option: u32) {
        self.links_of(option).for_each(|link| self.unlink(link));
    }

    fn unhide(&mut self, option: u32) {
        self.links_of(option).for_each(|link| self.relink(link));
    }
}
