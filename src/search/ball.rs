//! Breadth-first search: every state within some distance of the goal, stored layer by layer.

use xxhash_rust::xxh3::xxh3_64;

use super::move_space::{MoveSet, MoveSpace};
use super::set_bits::set_bits;
use crate::solver::{Halt, Probe, Table};

/// The cause for a child that is in the ball already.
pub(crate) const DUPLICATE_CUT: usize = 0;
/// Index slots for each state, which keeps a search for a slot short.
const SLOTS_PER_STATE: f64 = 1.5;
/// States are numbered in 32 bits, and so are the slots.
const MOST_STATES: f64 = u32::MAX as f64 / 2.0;
/// After each state's bytes: the move that first reached it, and its parent's place in its layer.
const LINK_BYTES: usize = 5;

pub(crate) struct Ball<'a, S> {
    space: &'a S,
    layers: Vec<Layer>,
    /// Open addressing. A slot is 0, or a state's hash in the upper half and its number plus 1 in the lower.
    slots: Table,
}

/// The states at one distance, in the dictionary order of their first shortest paths. That order
/// is what makes it safe to prune by one stored last move.
struct Layer {
    records: Table,
    first_number: usize,
    len: usize,
}

impl<'a, S: MoveSpace> Ball<'a, S> {
    pub fn new(space: &'a S, probe: &mut Probe) -> Result<Self, Halt> {
        probe.reserve("the goal", Self::bytes_needed(space, 0))?;
        let mut ball = Self { space, layers: Vec::new(), slots: Table::zeroed(2 * size_of::<u64>())? };
        ball.add_layer(1)?;
        ball.insert(space.goal(), hash(space.goal()), 0, 0);
        Ok(ball)
    }

    /// The most memory that a ball of this radius takes.
    pub fn bytes_needed(space: &S, radius: usize) -> u64 {
        let bytes_per_state =
            (space.goal().len() + LINK_BYTES) as f64 + SLOTS_PER_STATE * size_of::<u64>() as f64;
        (most_states(space, radius) * bytes_per_state) as u64
    }

    pub fn radius(&self) -> usize {
        self.layers.len() - 1
    }

    /// How many states lie at the radius.
    pub fn rim_len(&self) -> usize {
        self.layers[self.radius()].len
    }

    fn len(&self) -> usize {
        self.layers.last().map_or(0, |rim| rim.first_number + rim.len)
    }

    /// Adds the next layer, unless it might not fit the memory budget. `expand` is shown each
    /// state's depth before its children are made, with a way to get its path from the goal.
    pub fn grow(
        &mut self,
        probe: &mut Probe,
        mut expand: impl FnMut(&mut Probe, usize, &dyn Fn() -> Vec<usize>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (depth, width) = (self.radius(), self.space.goal().len());
        self.make_room(probe)?;
        let mut children = vec![0; MoveSet::BITS as usize * width];
        let mut hashes = [0; MoveSet::BITS as usize];
        for parent in 0..self.layers[depth].len {
            expand(probe, depth, &|| self.path_to(depth, parent))?;
            let (state, link) = self.record(depth, parent).split_at(width);
            let moves = self.space.moves_after((depth > 0).then(|| link[0].into()));
            self.make_children(state, moves, &mut children, &mut hashes);
            let is_old =
                |mv: &usize| !self.insert(&children[mv * width..][..width], hashes[*mv], *mv, parent);
            probe.cut(depth, DUPLICATE_CUT, set_bits(moves).filter(is_old).count() as u64);
        }
        Ok(())
    }

    /// Those of `moves` that lead from `state` into the ball. `scratch` has room for a state per move.
    pub fn moves_into(&self, state: &[u8], moves: MoveSet, scratch: &mut [u8]) -> MoveSet {
        let mut hashes = [0; MoveSet::BITS as usize];
        self.make_children(state, moves, scratch, &mut hashes);
        let is_inside =
            |mv: &usize| self.find(&scratch[mv * state.len()..][..state.len()], hashes[*mv]).is_ok();
        set_bits(moves).filter(is_inside).fold(0, |set, mv| set | 1 << mv)
    }

    pub fn distance(&self, state: &[u8]) -> Option<usize> {
        self.find(state, hash(state)).ok()
    }

    /// Also reads each child's slot, so that the cache misses overlap instead of queueing.
    fn make_children(&self, state: &[u8], moves: MoveSet, children: &mut [u8], hashes: &mut [u32]) {
        for mv in set_bits(moves) {
            self.space.apply(state, mv, &mut children[mv * state.len()..][..state.len()]);
        }
        set_bits(moves).for_each(|mv| hashes[mv] = hash(&children[mv * state.len()..][..state.len()]));
        let slots = self.slots.words::<u64>();
        std::hint::black_box(set_bits(moves).fold(0, |sum, mv| sum ^ slots[home(hashes[mv], slots.len())]));
    }

    fn record(&self, depth: usize, index: usize) -> &[u8] {
        let stride = self.space.goal().len() + LINK_BYTES;
        &self.layers[depth].records[index * stride..][..stride]
    }

    fn path_to(&self, depth: usize, mut index: usize) -> Vec<usize> {
        let mut path = vec![0; depth];
        for depth in (1..=depth).rev() {
            let link = &self.record(depth, index)[self.space.goal().len()..];
            path[depth - 1] = link[0].into();
            index = u32::from_le_bytes([link[1], link[2], link[3], link[4]]) as usize;
        }
        path
    }

    /// The state's distance, or else the free slot where it belongs.
    #[inline]
    fn find(&self, state: &[u8], hash: u32) -> Result<usize, usize> {
        let slots = self.slots.words::<u64>();
        let mut slot = home(hash, slots.len());
        while slots[slot] != 0 {
            if (slots[slot] >> 32) as u32 == hash {
                let number = slots[slot] as u32 as usize - 1;
                let depth = self.layers.iter().rposition(|layer| layer.first_number <= number).unwrap_or(0);
                if self.record(depth, number - self.layers[depth].first_number).starts_with(state) {
                    return Ok(depth);
                }
            }
            slot = if slot + 1 == slots.len() { 0 } else { slot + 1 };
        }
        Err(slot)
    }

    /// Adds `state` to the rim, and says whether it is new.
    fn insert(&mut self, state: &[u8], hash: u32, mv: usize, parent: usize) -> bool {
        let Err(slot) = self.find(state, hash) else { return false };
        let (number, radius, stride) = (self.len(), self.radius(), state.len() + LINK_BYTES);
        bytemuck::cast_slice_mut(&mut self.slots)[slot] = u64::from(hash) << 32 | (number as u64 + 1);
        let rim = &mut self.layers[radius];
        let (bytes, link) = rim.records[rim.len * stride..][..stride].split_at_mut(state.len());
        bytes.copy_from_slice(state);
        link[0] = mv as u8;
        link[1..].copy_from_slice(&(parent as u32).to_le_bytes());
        rim.len += 1;
        true
    }

    fn add_layer(&mut self, capacity: usize) -> Result<(), Halt> {
        let records = Table::zeroed(capacity * (self.space.goal().len() + LINK_BYTES))?;
        self.layers.push(Layer { records, first_number: self.len(), len: 0 });
        Ok(())
    }

    /// Sizes the next layer and the index for the worst case, so that neither grows in mid-layer.
    fn make_room(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        let radius = self.radius() + 1;
        let more_bytes = Self::bytes_needed(self.space, radius) - Self::bytes_needed(self.space, radius - 1);
        let what = format!("storing the positions within {radius} turns");
        probe.reserve(&what, more_bytes)?;
        let states = most_states(self.space, radius);
        if states > MOST_STATES {
            return Err(Halt::GaveUp(format!("{what} would pass the limit of 2 billion positions")));
        }
        let slot_count = (states * SLOTS_PER_STATE) as usize + 1;
        if slot_count > self.slots.words::<u64>().len() {
            self.reindex(slot_count, probe)?;
        }
        self.add_layer(states as usize - self.len())
    }

    fn reindex(&mut self, slot_count: usize, probe: &mut Probe) -> Result<(), Halt> {
        let old = std::mem::replace(&mut self.slots, Table::zeroed(slot_count * size_of::<u64>())?);
        let slots: &mut [u64] = bytemuck::cast_slice_mut(&mut self.slots);
        for chunk in old.words::<u64>().chunks(1 << 14) {
            probe.poll()?;
            for entry in chunk.iter().filter(|entry| **entry != 0) {
                let mut slot = home((entry >> 32) as u32, slot_count);
                while slots[slot] != 0 {
                    slot = (slot + 1) % slot_count;
                }
                slots[slot] = *entry;
            }
        }
        Ok(())
    }
}

fn most_states(space: &impl MoveSpace, radius: usize) -> f64 {
    space.sequence_counts(radius).iter().sum::<f64>().min(space.most_states())
}

fn hash(state: &[u8]) -> u32 {
    xxh3_64(state) as u32
}

/// Keeps the order of hashes, so that reindexing writes almost in sequence.
fn home(hash: u32, slot_count: usize) -> usize {
    ((u64::from(hash) * slot_count as u64) >> 32) as usize
}
