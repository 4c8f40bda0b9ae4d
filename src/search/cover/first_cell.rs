//! The first-empty-cell search by table look-up, for problems whose options span few cells.
//!
//! Every cell before the first empty one is decided, so a node is that cell and a one-word
//! *window* on the cells after it. The window and the used-up groups form a key. Each byte of the
//! key looks up the set of the cell's options that it allows, and their intersection is exactly
//! the node's children: no option is ever tested on its own.

use super::tally::Tally;
use super::walk::Walk;
use super::{Cover, DeadEnd};
use crate::solver::{Halt, Probe};

/// The search recurses once per option taken.
const MAX_CELLS: usize = 512;
/// Larger tables fall out of the caches, and lose their point.
const MAX_TABLE_BYTES: usize = 16_000_000;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The option's cells, with its first as bit 0.
    window: u64,
    option: u32,
    group: u8,
}

/// A *block* is up to 64 options with the same first cell. Block `n` is the first of cell `n`.
pub(super) struct FirstCellTables {
    /// The bits of a key that hold the window, less the first cell. The groups come above them.
    span: u32,
    key_bytes: usize,
    /// By block, then byte of the key, then its value.
    allowed: Vec<[u64; 256]>,
    entries: Vec<[Entry; 64]>,
    /// Each block's successor for the same cell, or 0.
    next_block: Vec<u32>,
}

impl FirstCellTables {
    pub fn new(cover: &Cover, probe: &mut Probe) -> Option<Self> {
        let span_of = |cells: &[u16]| u32::from(cells[cells.len() - 1] - cells[0]);
        let span = cover.options().map(|option| span_of(cover.cells_of(option))).max()?;
        let key_bits = span as usize + cover.groups.len();
        let key_bytes = key_bits.div_ceil(8);
        let most_blocks = cover.cell_count() + cover.options().len() / 64;
        let bytes = most_blocks * (key_bytes * size_of::<[u64; 256]>() + size_of::<[Entry; 64]>());
        if cover.cell_count() > MAX_CELLS || key_bits > 64 || bytes > MAX_TABLE_BYTES {
            return None;
        }
        probe.reserve("the first-cell tables", bytes as u64).ok()?;

        let mut blocks: Vec<Vec<Entry>> = vec![Vec::new(); cover.cell_count()];
        let mut next_block = vec![0; cover.cell_count()];
        for option in cover.options() {
            let cells = cover.cells_of(option);
            let mut block = usize::from(cells[0]);
            while blocks[block].len() == 64 {
                if next_block[block] == 0 {
                    next_block[block] = blocks.len() as u32;
                    next_block.push(0);
                    blocks.push(Vec::new());
                }
                block = next_block[block] as usize;
            }
            let window = cells.iter().fold(0, |window, cell| window | 1 << (cell - cells[0]));
            blocks[block].push(Entry { window, option, group: cover.group_of(option) as u8 });
        }
        let allowed =
            blocks.iter().flat_map(|block| (0..key_bytes).map(|byte| allowed_by(block, span, byte)));
        let padded =
            |block: &Vec<Entry>| std::array::from_fn(|slot| block.get(slot).copied().unwrap_or_default());
        let (allowed, entries) = (allowed.collect(), blocks.iter().map(padded).collect());
        Some(Self { span, key_bytes, allowed, entries, next_block })
    }

    /// Searches below the current node, which must have an open cell and no hidden options.
    pub fn search(&self, tally: &Tally, walk: &mut Walk) -> Result<(), Halt> {
        let cells = tally.cover.cell_count();
        let mut decided = vec![0; cells + 65];
        for cell in (0..cells).rev() {
            decided[cell] = decided[cell + 1] << 1 | u64::from(!tally.is_open(cell));
        }
        let mut left = [0; 64];
        left[..tally.left.len()].copy_from_slice(&tally.left);
        let used_up = (0..tally.left.len()).filter(|group| left[*group] == 0);
        let used_up = used_up.fold(0, |bits, group| bits | 1 << (self.span as usize + group));
        let gaps_left = tally.gaps_left;
        let mut search = Search { tables: self, walk, cells, decided, left, gaps_left, path: Vec::new() };
        let (cell, window) = search.advance(0, search.decided[0]);
        search.branch(cell, window, used_up, self.children(cell, self.key(window, used_up)))
    }

    #[inline(always)]
    fn key(&self, window: u64, used_up: u64) -> u64 {
        window >> 1 & ((1 << self.span) - 1) | used_up
    }

    #[inline(always)]
    fn children(&self, block: usize, mut key: u64) -> u64 {
        let mut children = u64::MAX;
        for allowed in &self.allowed[block * self.key_bytes..][..self.key_bytes] {
            children &= allowed[usize::from(key as u8)];
            key >>= 8;
        }
        children
    }
}

/// For each value of one byte of the key, the block's options that do not clash with it.
fn allowed_by(block: &[Entry], span: u32, byte: usize) -> [u64; 256] {
    let mut clashes = [0_u64; 8];
    let mut allowed = [0; 256];
    for (slot, entry) in block.iter().enumerate() {
        let key = (entry.window >> 1 | 1 << (span + u32::from(entry.group))) >> (8 * byte);
        (0..8).for_each(|bit| clashes[bit] |= (key >> bit & 1) << slot);
        allowed[0] |= 1 << slot;
    }
    for value in 1..256_usize {
        allowed[value] = allowed[value & (value - 1)] & !clashes[value.trailing_zeros() as usize];
    }
    allowed
}

struct Search<'s, 'a, 'p> {
    tables: &'s FirstCellTables,
    walk: &'s mut Walk<'a, 'p>,
    cells: usize,
    /// From each cell, the window of what was decided before this search began.
    decided: Vec<u64>,
    left: [u32; 64],
    gaps_left: u32,
    path: Vec<u32>,
}

impl Search<'_, '_, '_> {
    /// Slides a window on to the first empty cell, which is past the last if there is none.
    #[inline(always)]
    fn advance(&self, mut cell: usize, mut window: u64) -> (usize, u64) {
        loop {
            let filled = window.trailing_ones();
            cell += filled as usize;
            window = window.unbounded_shr(filled) | self.decided[cell];
            if window & 1 == 0 {
                return (cell, window);
            }
        }
    }

    #[inline(always)]
    fn may_stay_empty(&self, cell: usize) -> bool {
        self.gaps_left > 0 && self.walk.cover.optional[cell]
    }

    /// Visits the children of a node. `children` are those of its cell's first block.
    fn branch(&mut self, cell: usize, window: u64, used_up: u64, mut children: u64) -> Result<(), Halt> {
        let tables = self.tables;
        let mut block = cell;
        loop {
            let entries = &tables.entries[block];
            while children != 0 {
                let entry = entries[children.trailing_zeros() as usize % 64];
                children &= children - 1;
                let group = usize::from(entry.group) % 64;
                let used_up = used_up | u64::from(self.left[group] == 1) << (tables.span as usize + group);
                let (next, window) = self.advance(cell, window | entry.window);
                let mut grandchildren = 0;
                if next < self.cells {
                    grandchildren = tables.children(next, tables.key(window, used_up));
                    if grandchildren == 0 && tables.next_block[next] == 0 && !self.may_stay_empty(next) {
                        self.walk.cut(self.path.len() + 1, DeadEnd::Cell);
                        continue;
                    }
                }
                self.left[group] -= 1;
                self.path.push(entry.option);
                self.walk.expand(self.path.len(), || self.path.clone())?;
                if next < self.cells {
                    self.branch(next, window, used_up, grandchildren)
                } else {
                    self.full()
                }?;
                self.path.pop();
                self.left[group] += 1;
            }
            block = tables.next_block[block] as usize;
            if block == 0 {
                break;
            }
            children = tables.children(block, tables.key(window, used_up));
        }
        if self.may_stay_empty(cell) { self.leave_empty(cell, window, used_up) } else { Ok(()) }
    }

    #[inline(never)]
    fn leave_empty(&mut self, cell: usize, window: u64, used_up: u64) -> Result<(), Halt> {
        let (next, window) = self.advance(cell, window | 1);
        if next >= self.cells {
            return self.full();
        }
        self.gaps_left -= 1;
        self.branch(next, window, used_up, self.tables.children(next, self.tables.key(window, used_up)))?;
        self.gaps_left += 1;
        Ok(())
    }

    /// Every cell is decided: that is a solution unless some group has given too few.
    #[inline(never)]
    fn full(&mut self) -> Result<(), Halt> {
        let mut groups = self.walk.cover.groups.iter().zip(self.left);
        if groups.all(|(group, left)| left <= group.max - group.min) {
            self.walk.solved(&self.path)
        } else {
            Ok(())
        }
    }
}
