//! Breadth-first search from the goal, which stores every state that it visits.
//!
//! The states at one distance are a *layer*, and the last layer is the *frontier*. A hash table
//! finds any state's layer, and so its distance.

use xxhash_rust::xxh3::xxh3_64;

use super::move_space::{MOVE_SET_BITS, MoveSet, MoveSpace};
use super::set_bits::set_bits;
use crate::solver::{Halt, Probe, Table};

/// The cause for a child that has been visited already.
pub(crate) const CUT_AS_DUPLICATE: usize = 0;

/// Slots of the hash table for each state. The spare ones keep the search for a slot short.
const SLOTS_PER_STATE: f64 = 1.5;
/// States are numbered in 32 bits, and so are the slots.
const MOST_STATES: f64 = u32::MAX as f64 / 2.0;
/// A state's record is its bytes and then a link: the move that first reached it in one byte, and
/// its parent's index in the layer before in four.
const LINK_BYTES: usize = 5;
const SLOTS_PER_POLL: usize = 1 << 14;

/// Every state within some distance of the goal.
pub(crate) struct VisitedStates<'a, S> {
    space: &'a S,
    /// By distance.
    layers: Vec<StateLayer>,
    /// The hash table, with open addressing. A slot is 0, or has a state's hash in its upper half
    /// and the state's number plus 1 in its lower half.
    slots: Table,
}

/// The states at one distance, in the dictionary order of their first shortest paths. That order
/// is what makes it safe to prune by one stored last move.
struct StateLayer {
    records: Table,
    /// States are numbered through all the layers.
    first_number: usize,
    len: usize,
}

/// The result of looking for a state in the hash table.
enum SlotSearch {
    Found { distance: usize },
    Absent { free_slot: usize },
}

impl<'a, S: MoveSpace> VisitedStates<'a, S> {
    /// The goal alone.
    pub fn new(space: &'a S, probe: &mut Probe) -> Result<Self, Halt> {
        probe.reserve("the goal", Self::bytes_needed(space, 0))?;
        let mut visited = Self { space, layers: Vec::new(), slots: Table::zeroed(2 * size_of::<u64>())? };
        visited.add_empty_layer(1)?;
        visited.insert(space.goal(), hash(space.goal()), 0, 0);
        Ok(visited)
    }

    /// The most memory that the states within `depth` take.
    pub fn bytes_needed(space: &S, depth: usize) -> u64 {
        let record_bytes = (space.goal().len() + LINK_BYTES) as f64;
        let slot_bytes = SLOTS_PER_STATE * size_of::<u64>() as f64;
        (most_states_within(space, depth) * (record_bytes + slot_bytes)) as u64
    }

    /// The frontier's distance from the goal.
    pub fn depth(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn frontier_len(&self) -> usize {
        self.layers[self.depth()].len
    }

    /// The state's distance from the goal, if it has been visited.
    pub fn distance(&self, state: &[u8]) -> Option<usize> {
        match self.find(state, hash(state)) {
            SlotSearch::Found { distance } => Some(distance),
            SlotSearch::Absent { .. } => None,
        }
    }

    /// Adds the next layer, unless it might not fit the memory budget. Before each state of the
    /// frontier is expanded, `on_expand` is given its depth, and a way to get its path from the goal.
    pub fn expand_frontier(
        &mut self,
        probe: &mut Probe,
        mut on_expand: impl FnMut(&mut Probe, usize, &dyn Fn() -> Vec<usize>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let depth = self.depth();
        let width = self.space.goal().len();
        self.make_room_for_layer(probe)?;

        let mut children = vec![0; MOVE_SET_BITS * width];
        let mut hashes = [0; MOVE_SET_BITS];
        for parent in 0..self.layers[depth].len {
            on_expand(probe, depth, &|| self.path_to(depth, parent))?;

            let (state, link) = self.record(depth, parent).split_at(width);
            let last_move = if depth == 0 { None } else { Some(link[0].into()) };
            let moves = self.space.moves_after(last_move);
            self.make_children(state, moves, &mut children, &mut hashes);

            let mut duplicates = 0;
            for mv in set_bits(moves) {
                let is_new = self.insert(&children[mv * width..][..width], hashes[mv], mv, parent);
                duplicates += u64::from(!is_new);
            }
            probe.cut(depth, CUT_AS_DUPLICATE, duplicates);
        }
        Ok(())
    }

    /// Those of `moves` that lead from `state` to a visited one. `children` is scratch space for a
    /// state for each move.
    pub fn moves_to_visited(&self, state: &[u8], moves: MoveSet, children: &mut [u8]) -> MoveSet {
        let width = state.len();
        let mut hashes = [0; MOVE_SET_BITS];
        self.make_children(state, moves, children, &mut hashes);

        let mut to_visited = 0;
        for mv in set_bits(moves) {
            if let SlotSearch::Found { .. } = self.find(&children[mv * width..][..width], hashes[mv]) {
                to_visited |= 1 << mv;
            }
        }
        to_visited
    }

    /// Writes each move's child and its hash at that move's index.
    fn make_children(&self, state: &[u8], moves: MoveSet, children: &mut [u8], hashes: &mut [u32]) {
        let width = state.len();
        for mv in set_bits(moves) {
            self.space.apply(state, mv, &mut children[mv * width..][..width]);
        }
        for mv in set_bits(moves) {
            hashes[mv] = hash(&children[mv * width..][..width]);
        }

        // Reading every child's slot here makes the cache misses overlap instead of queueing.
        let slots = self.slots.words::<u64>();
        let mut combined = 0;
        for mv in set_bits(moves) {
            combined ^= slots[first_slot(hashes[mv], slots.len())];
        }
        std::hint::black_box(combined);
    }

    fn len(&self) -> usize {
        match self.layers.last() {
            Some(frontier) => frontier.first_number + frontier.len,
            None => 0,
        }
    }

    fn record_bytes(&self) -> usize {
        self.space.goal().len() + LINK_BYTES
    }

    fn record(&self, depth: usize, index: usize) -> &[u8] {
        &self.layers[depth].records[index * self.record_bytes()..][..self.record_bytes()]
    }

    /// Follows the links back from a state to the goal.
    fn path_to(&self, depth: usize, mut index: usize) -> Vec<usize> {
        let mut path = vec![0; depth];
        for depth in (1..=depth).rev() {
            let link = &self.record(depth, index)[self.space.goal().len()..];
            path[depth - 1] = link[0].into();
            index = u32::from_le_bytes([link[1], link[2], link[3], link[4]]) as usize;
        }
        path
    }

    #[inline]
    fn find(&self, state: &[u8], hash: u32) -> SlotSearch {
        let slots = self.slots.words::<u64>();
        let mut slot = first_slot(hash, slots.len());
        while slots[slot] != 0 {
            // The record is another cache miss, so it is read only if the hash matches.
            if hash_in(slots[slot]) == hash {
                let number = number_in(slots[slot]);
                let layer = self.layers.iter().rposition(|layer| layer.first_number <= number);
                let distance = layer.expect("the first layer begins at number 0");
                if self.record(distance, number - self.layers[distance].first_number).starts_with(state) {
                    return SlotSearch::Found { distance };
                }
            }
            slot = next_slot(slot, slots.len());
        }
        SlotSearch::Absent { free_slot: slot }
    }

    /// Adds `state` to the last layer unless it has been visited, and says whether it is new.
    fn insert(&mut self, state: &[u8], hash: u32, mv: usize, parent: usize) -> bool {
        let SlotSearch::Absent { free_slot } = self.find(state, hash) else { return false };
        let number = self.len();
        bytemuck::cast_slice_mut(&mut self.slots)[free_slot] = slot_of(hash, number);

        let record_bytes = self.record_bytes();
        let depth = self.depth();
        let layer = &mut self.layers[depth];
        let (bytes, link) =
            layer.records[layer.len * record_bytes..][..record_bytes].split_at_mut(state.len());
        bytes.copy_from_slice(state);
        link[0] = mv as u8;
        link[1..].copy_from_slice(&(parent as u32).to_le_bytes());
        layer.len += 1;
        true
    }

    fn add_empty_layer(&mut self, capacity: usize) -> Result<(), Halt> {
        let records = Table::zeroed(capacity * self.record_bytes())?;
        self.layers.push(StateLayer { records, first_number: self.len(), len: 0 });
        Ok(())
    }

    /// Sizes the next layer and the hash table for the worst case, so that neither grows in mid-layer.
    fn make_room_for_layer(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        let depth = self.depth() + 1;
        let what = format!("storing the positions within {depth} turns");
        let more_bytes = Self::bytes_needed(self.space, depth) - Self::bytes_needed(self.space, depth - 1);
        probe.reserve(&what, more_bytes)?;

        let most_states = most_states_within(self.space, depth);
        if most_states > MOST_STATES {
            return Err(Halt::GaveUp(format!("{what} would pass the limit of 2 billion positions")));
        }

        let slot_count = (most_states * SLOTS_PER_STATE) as usize + 1;
        if slot_count > self.slots.words::<u64>().len() {
            self.resize_hash_table(slot_count, probe)?;
        }
        self.add_empty_layer(most_states as usize - self.len())
    }

    fn resize_hash_table(&mut self, slot_count: usize, probe: &mut Probe) -> Result<(), Halt> {
        let old = std::mem::replace(&mut self.slots, Table::zeroed(slot_count * size_of::<u64>())?);
        let slots: &mut [u64] = bytemuck::cast_slice_mut(&mut self.slots);
        for chunk in old.words::<u64>().chunks(SLOTS_PER_POLL) {
            probe.poll()?;
            for &contents in chunk.iter().filter(|contents| **contents != 0) {
                let mut slot = first_slot(hash_in(contents), slot_count);
                while slots[slot] != 0 {
                    slot = next_slot(slot, slot_count);
                }
                slots[slot] = contents;
            }
        }
        Ok(())
    }
}

fn most_states_within(space: &impl MoveSpace, depth: usize) -> f64 {
    let sequences: f64 = space.sequence_counts(depth).iter().sum();
    sequences.min(space.most_states())
}

#[inline]
fn hash(state: &[u8]) -> u32 {
    xxh3_64(state) as u32
}

/// Where the search for a hash begins. It keeps the order of hashes, so that resizing the table
/// writes almost in sequence.
#[inline]
fn first_slot(hash: u32, slot_count: usize) -> usize {
    ((u64::from(hash) * slot_count as u64) >> 32) as usize
}

#[inline]
fn next_slot(slot: usize, slot_count: usize) -> usize {
    if slot + 1 == slot_count { 0 } else { slot + 1 }
}

#[inline]
fn slot_of(hash: u32, number: usize) -> u64 {
    u64::from(hash) << 32 | (number as u64 + 1)
}

#[inline]
fn hash_in(slot: u64) -> u32 {
    (slot >> 32) as u32
}

#[inline]
fn number_in(slot: u64) -> usize {
    slot as u32 as usize - 1
}
