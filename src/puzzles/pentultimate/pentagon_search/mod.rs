//! Lists every sequence of a given length that solves the pentagons, by meeting in the middle.
//!
//! The half of the search that starts from solved is done once, and kept as one Bloom filter for
//! each distance: filter `d` holds the states that `d` turns can solve. The other half is a
//! depth-first search from the start. It tries every turn until a filter is in reach, and from
//! there follows only the children that the filter of their distance may hold.
//!
//! A filter's false positive costs one node, since the next filter refuses its children. No
//! solution is missed, and each is checked exactly before it is reported.
//!
//! `short`, `staged` and the searches for loops and macros all use this search. They differ in
//! their [`PentagonHash`] and in the depth of their filters.

mod bloom;
mod hash;
mod piece_hash;
#[cfg(test)]
mod tests;

pub(super) use self::bloom::{BloomFilter, BloomKey};
pub(super) use self::hash::PentagonHash;
pub(super) use self::piece_hash::PieceHash;
use super::packed::{Criterion, PackedState};
#[cfg(any(test, feature = "internals"))]
use super::sequence::Sequence;
use super::turn_code::{SUCCESSORS, TURN_CODES, TurnCode, successors};
use crate::search::set_bits::set_bits;
use crate::solver::{Halt, Table};

/// Is told what a [`PentagonSearch`] meets. `path` holds the turns from the start.
pub(super) trait PentagonVisitor {
    /// A node is expanded. Of its children, `looked_up` were put to a filter and `refused` failed.
    fn expand(&mut self, path: &[TurnCode], looked_up: u32, refused: u32) -> Result<(), Halt>;

    /// `path` solves the pentagons.
    fn found(&mut self, path: &[TurnCode]) -> Result<(), Halt>;

    /// Whether the search should go on from `path` by the turn `next`.
    fn allows(&self, _path: &[TurnCode], _next: TurnCode) -> bool {
        true
    }
}

pub(super) struct PentagonSearch<H> {
    pub hash: H,
    /// By distance from solved.
    filters: Vec<BloomFilter>,
    table: Table,
}

impl<H: PentagonHash> PentagonSearch<H> {
    /// `table` holds the words of `filters`, filled by the same `hash`.
    pub fn new(hash: H, filters: Vec<BloomFilter>, table: Table) -> Self {
        Self { hash, filters, table }
    }

    /// The distance of the deepest filter.
    pub fn filter_depth(&self) -> usize {
        self.filters.len() - 1
    }

    /// Shows `visitor` every sequence of `length` turns that begins with `prefix` and solves `start`.
    pub fn list(
        &self,
        start: &H::State,
        prefix: &[TurnCode],
        length: usize,
        visitor: &mut impl PentagonVisitor,
    ) -> Result<(), Halt> {
        let state = self.hash.after_all(start, prefix);
        self.search(&state, &mut prefix.to_vec(), length - prefix.len(), visitor)
    }

    fn search(
        &self,
        state: &H::State,
        path: &mut Vec<TurnCode>,
        turns_left: usize,
        visitor: &mut impl PentagonVisitor,
    ) -> Result<(), Halt> {
        if turns_left == 0 {
            return if self.hash.is_solved(state) { visitor.found(path) } else { Ok(()) };
        }

        let child_distance = turns_left - 1;
        if child_distance <= self.filter_depth() {
            let child_keys = self.hash.child_keys(state, path);
            return self.search_filtered(state, &child_keys, path, turns_left, visitor);
        }

        visitor.expand(path, 0, 0)?;
        if child_distance == self.filter_depth() + 1 {
            return self.search_children_together(state, path, turns_left, visitor);
        }
        for turn in successors(path) {
            if visitor.allows(path, turn) {
                path.push(turn);
                self.search(&self.hash.after(state, turn), path, child_distance, visitor)?;
                path.pop();
            }
        }
        Ok(())
    }

    /// Searches the children of a node whose grandchildren go to the deepest filter. Nearly all the
    /// time is spent here, and nearly every look-up misses the cache. So the words of all the
    /// grandchildren are asked for first, and arrive together.
    fn search_children_together(
        &self,
        state: &H::State,
        path: &mut Vec<TurnCode>,
        turns_left: usize,
        visitor: &mut impl PentagonVisitor,
    ) -> Result<(), Halt> {
        let deepest_filter = self.filters[self.filter_depth()];
        let words = self.table.words::<u64>();

        let mut children = Vec::with_capacity(TURN_CODES);
        for turn in successors(path).filter(|turn| visitor.allows(path, *turn)) {
            let child = self.hash.after(state, turn);
            let grandchild_keys = self.hash.child_keys(&child, &[turn]);
            for next in successors(&[turn]) {
                deepest_filter.prefetch(words, grandchild_keys[usize::from(next)]);
            }
            children.push((turn, child, grandchild_keys));
        }

        for (turn, child, grandchild_keys) in &children {
            path.push(*turn);
            self.search_filtered(child, grandchild_keys, path, turns_left - 1, visitor)?;
            path.pop();
        }
        Ok(())
    }

    /// Expands a node whose children have a filter, and searches those that pass it.
    fn search_filtered(
        &self,
        state: &H::State,
        child_keys: &[H::Key; TURN_CODES],
        path: &mut Vec<TurnCode>,
        turns_left: usize,
        visitor: &mut impl PentagonVisitor,
    ) -> Result<(), Halt> {
        let filter = self.filters[turns_left - 1];
        let words = self.table.words::<u64>();

        // The answers are gathered as bits, so that no look-up waits on a branch.
        let mut passed = 0_u32;
        let mut looked_up = 0;
        for turn in successors(path) {
            passed |= u32::from(filter.may_hold(words, child_keys[usize::from(turn)])) << turn;
            looked_up += 1;
        }
        visitor.expand(path, looked_up, looked_up - passed.count_ones())?;

        for turn in set_bits(passed) {
            let turn = turn as TurnCode;
            if visitor.allows(path, turn) {
                path.push(turn);
                self.search(&self.hash.after(state, turn), path, turns_left - 1, visitor)?;
                path.pop();
            }
        }
        Ok(())
    }
}

impl PentagonSearch<PieceHash> {
    /// Builds filters up to `depth` turns from solved, in memory. The deepest has about
    /// `20^depth` states, and takes two to four bytes for each.
    pub fn in_memory(criterion: Criterion, depth: u32) -> Result<Self, Halt> {
        const STATES_PER_WORD: usize = 4;

        let mut index_bits = Vec::new();
        for distance in 0..=depth {
            let states = SUCCESSORS.pow(distance);
            index_bits.push((states / STATES_PER_WORD).next_power_of_two().ilog2());
        }

        let hash = PieceHash::new(criterion);
        let filters = BloomFilter::lay_out(&index_bits);
        let mut table = Table::zeroed(BloomFilter::table_bytes(&index_bits))?;
        let goal = hash.pentagons_of(&PackedState::solved());
        hash.insert_goal(&goal, &filters, bytemuck::cast_slice_mut(&mut table));
        Ok(Self::new(hash, filters, table))
    }

    /// Every sequence of `length` turns that solves the pentagons of `start`, whose pentagon A is at home.
    #[cfg(any(test, feature = "internals"))]
    pub fn solutions(&self, start: &PackedState, length: usize) -> Vec<Sequence> {
        let mut solutions = Vec::new();
        self.list(&self.hash.pentagons_of(start), &[], length, &mut solutions)
            .expect("only a visitor halts the search, and a list never does");
        solutions
    }
}

/// A list collects the solutions.
#[cfg(any(test, feature = "internals"))]
impl PentagonVisitor for Vec<Sequence> {
    fn expand(&mut self, _path: &[TurnCode], _looked_up: u32, _refused: u32) -> Result<(), Halt> {
        Ok(())
    }

    fn found(&mut self, path: &[TurnCode]) -> Result<(), Halt> {
        self.push(Sequence::of_codes(path));
        Ok(())
    }
}
