//! Builds the index: writes each loop in every way, and decides in which lists each way belongs.
//!
//! The limits here trade the index's size against the length of solutions, and were set by trial.
//! A change to any of them changes the table, which then needs a new version.

use super::layout::{IndexArrays, LoopVariant};
use super::lists::{
    CONTEXT_TURNS, LIST_COUNT, Pairing, for_each_pair_list, junction_list, longer_context_list,
    whole_effect_list,
};
use super::signature::{LANES, Signature, SignatureBlock};
use super::variants::canonical_variants;
use crate::puzzles::pentultimate::solvers::short::group::{GROUP, all_symmetries};
use crate::puzzles::pentultimate::solvers::short::junction::standard_forms;
use crate::puzzles::pentultimate::solvers::short::loops;
use crate::puzzles::pentultimate::solvers::short::triangles::TRIANGLE_COUNT;
use crate::puzzles::pentultimate::turn_code::{self, TurnCode, axis};
use crate::solver::{Halt, Probe};

/// By how many triangles a loop disturbs, the highest cost at which it is listed for a junction.
/// The more it disturbs, the less likely it is to match a residue, and the cheaper it must be.
const MAX_COST_AT_JUNCTION: [usize; TRIANGLE_COUNT + 1] =
    [0, 13, 13, 13, 13, 13, 13, 11, 11, 10, 10, 6, 8, 6, 6, 6, 6, 6, 6, 6, 6];
/// The same for a longer context, in which more of its turns cancel.
const MAX_COST_IN_CONTEXT: [usize; TRIANGLE_COUNT + 1] =
    [0, 9, 9, 9, 8, 8, 7, 5, 5, 5, 5, 4, 4, 4, 4, 3, 3, 3, 3, 3, 3];

/// From this cost a loop must solve several triangles to pay, so it is listed under every pair.
const MIN_COST_FOR_EVERY_PAIR: u8 = 6;
/// From this cost it must solve most of its triangles, so a few of the pairs will find it.
const MIN_COST_FOR_NEIGHBOUR_PAIRS: u8 = 9;
/// From this cost it pays only if it finishes the solution.
const MIN_COST_FOR_WHOLE_EFFECT: u8 = 13;

/// Entries are sorted in bins of this many lists, so that a cancel never waits on a long sort.
const LISTS_PER_BIN: usize = 1024;

const PROGRESS_LABEL: &str = "Building table short-loops";
/// The share of the time that goes on making the entries. The rest goes on sorting them.
const SHARE_OF_LISTING: f64 = 0.6;

/// A variant in one list. The order groups the lists, and puts the least disturbing loops first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ListEntry {
    list: u32,
    disturbed_count: u8,
    signature: Signature,
    cost: u8,
    variant: u32,
}

/// A kind of insertion point at which a variant is cheap enough to list, and what it costs there.
#[derive(Clone, Copy)]
enum InsertionSite {
    /// Any point whose junction has this standard form.
    Junction { form: usize, cost: u8 },
    /// A point that is followed by the two to four turns of this context list.
    Context { list: usize, cost: u8 },
}

/// The index before it is copied into its table. [`IndexArrays`] describes the fields.
#[derive(Default)]
pub(super) struct BuiltIndex {
    blocks: Vec<SignatureBlock>,
    variant_of_entry: Vec<u32>,
    list_starts: Vec<u32>,
    fewest_disturbed: Vec<u8>,
    variants: Vec<LoopVariant>,
}

impl BuiltIndex {
    /// Indexes those of `loops` that have up to `max_turns` turns, with all their variants.
    pub fn new(loops: &[Vec<TurnCode>], max_turns: usize, probe: &mut Probe) -> Result<Self, Halt> {
        let mut index = Self::default();
        let mut bins = vec![Vec::new(); LIST_COUNT.div_ceil(LISTS_PER_BIN)];

        for (done, turns) in loops.iter().enumerate() {
            if turns.len() > max_turns {
                continue;
            }
            // The short loops come first, and have far more conjugates than the long ones.
            let share_done = (done as f64 / loops.len() as f64).powf(0.2);
            probe.progress(PROGRESS_LABEL, SHARE_OF_LISTING * share_done)?;

            // Conjugates stop at one turn over the highest cost, since one turn may merge.
            let max_cost = MAX_COST_AT_JUNCTION[loops::effect(turns).disturbed_count()];
            for variant in canonical_variants(turns, max_turns.min(max_cost + 1)) {
                probe.poll()?;
                index.list_images(&variant, &mut bins);
            }
        }

        let bin_count = bins.len();
        for (done, entries) in bins.into_iter().enumerate() {
            let share_done = done as f64 / bin_count as f64;
            probe.progress(PROGRESS_LABEL, SHARE_OF_LISTING + (1.0 - SHARE_OF_LISTING) * share_done)?;
            index.pack_bin(entries);
        }
        index.start_lists_up_to(LIST_COUNT);
        Ok(index)
    }

    pub fn arrays(&self) -> IndexArrays<'_> {
        IndexArrays {
            blocks: &self.blocks,
            variant_of_entry: &self.variant_of_entry,
            list_starts: &self.list_starts,
            fewest_disturbed: &self.fewest_disturbed,
            variants: &self.variants,
        }
    }

    /// Stores each symmetric image of a loop that is cheap enough somewhere, and makes its entries.
    fn list_images(&mut self, turns: &[TurnCode], bins: &mut [Vec<ListEntry>]) {
        let effect = loops::effect(turns);
        let disturbed = effect.disturbed();
        let disturbed_count = effect.disturbed_count();
        let last_turn = loops::turn_before_first(turns);

        let mut sites = Vec::new();
        for symmetry in all_symmetries() {
            let mut ends = LoopEnds {
                length: turns.len(),
                first_turns: [0; CONTEXT_TURNS],
                last_axis: axis(GROUP.image_of_turn(symmetry, last_turn)),
            };
            for (slot, turn) in ends.first_turns.iter_mut().zip(GROUP.image(symmetry, turns.iter().copied()))
            {
                *slot = turn;
            }
            ends.find_sites(disturbed_count, &mut sites);
            if sites.is_empty() {
                continue;
            }

            let map = &GROUP.symmetry(symmetry).triangles;
            let (effect, disturbed) = effect.conjugated(disturbed, |corner| map[usize::from(corner)]);
            let signature = Signature::of(&effect, disturbed);
            let variant = self.variants.len() as u32;
            self.variants.push(LoopVariant::new(effect, GROUP.image(symmetry, turns.iter().copied())));

            let mut add_entry = |list: usize, cost: u8| {
                let disturbed_count = disturbed_count as u8;
                let entry = ListEntry { list: list as u32, disturbed_count, signature, cost, variant };
                bins[list / LISTS_PER_BIN].push(entry);
            };
            for site in sites.drain(..) {
                match site {
                    InsertionSite::Context { list, cost } => add_entry(list, cost),
                    InsertionSite::Junction { form, cost } if cost < MIN_COST_FOR_EVERY_PAIR => {
                        add_entry(junction_list(form), cost);
                    }
                    InsertionSite::Junction { form, cost } if cost < MIN_COST_FOR_WHOLE_EFFECT => {
                        let pairing = if cost < MIN_COST_FOR_NEIGHBOUR_PAIRS {
                            Pairing::Every
                        } else {
                            Pairing::Neighbours
                        };
                        for_each_pair_list(form, &effect, disturbed, pairing, |list| add_entry(list, cost));
                    }
                    InsertionSite::Junction { form, cost } => {
                        add_entry(whole_effect_list(form, signature), cost)
                    }
                }
            }
        }
    }

    /// Sorts a bin's entries into their lists, and appends those as blocks.
    fn pack_bin(&mut self, mut entries: Vec<ListEntry>) {
        // Of the loops in one list that look alike, the sort puts the cheapest first, and it alone stays.
        entries.sort_unstable();
        entries.dedup_by_key(|entry| (entry.list, entry.signature));

        for list_entries in entries.chunk_by(|a, b| a.list == b.list) {
            self.start_lists_up_to(list_entries[0].list as usize);
            for block_entries in list_entries.chunks(LANES) {
                self.push_block(block_entries);
            }
        }
    }

    /// Starts `list` at the next block. Any lists before it that have not been started stay empty.
    fn start_lists_up_to(&mut self, list: usize) {
        self.list_starts.resize(list + 1, self.blocks.len() as u32);
    }

    fn push_block(&mut self, entries: &[ListEntry]) {
        let mut block = SignatureBlock::EMPTY;
        let mut variants = [0; LANES];
        for (lane, entry) in entries.iter().enumerate() {
            block.set(lane, entry.signature, entry.cost);
            variants[lane] = entry.variant;
        }

        self.blocks.push(block);
        self.variant_of_entry.extend(variants);
        self.fewest_disturbed.push(entries[0].disturbed_count);
    }
}

/// The parts of a loop that decide what it costs.
///
/// What is inserted is the loop's inverse, which ends by undoing the loop's first turns. So those
/// cancel where they equal the turns after the insertion point. At the other end, the loop's last
/// turn merges with the turn before the point if the two share an axis.
struct LoopEnds {
    length: usize,
    first_turns: [TurnCode; CONTEXT_TURNS],
    last_axis: u8,
}

impl LoopEnds {
    /// Appends each site at which the loop is cheap enough to list.
    fn find_sites(&self, disturbed_count: usize, sites: &mut Vec<InsertionSite>) {
        let is_conjugate = self.last_axis == axis(self.first_turns[0]);

        for (form, junction) in standard_forms().iter().enumerate() {
            let merges_before = self.last_axis == junction.axis_before;
            let cancels_after = self.first_turns[0] == junction.turn_after;

            // This would repeat an insertion of the conjugate's inner loop at a neighbouring point.
            if is_conjugate && (merges_before || cancels_after) {
                continue;
            }

            let saved_after = turns_saved(self.first_turns[0], junction.turn_after);
            let cost = self.length - usize::from(merges_before) - saved_after;
            if cost <= MAX_COST_AT_JUNCTION[disturbed_count] {
                sites.push(InsertionSite::Junction { form, cost: cost as u8 });
            }
            if cancels_after {
                self.find_context_sites(form, cost, MAX_COST_IN_CONTEXT[disturbed_count], sites);
            }
        }
    }

    /// Once the loop's first turn has cancelled, its second meets the skeleton's next, and so on.
    /// `cost` is the cost with the first turn cancelled.
    fn find_context_sites(
        &self,
        form: usize,
        mut cost: usize,
        max_cost: usize,
        sites: &mut Vec<InsertionSite>,
    ) {
        let mut list = junction_list(form);
        for position in 1..CONTEXT_TURNS {
            let cancelled = self.first_turns[position - 1];
            let exposed = self.first_turns[position];

            for met in turn_code::about(axis(exposed)) {
                let cost = cost.saturating_sub(turns_saved(exposed, met));
                if cost <= max_cost {
                    let list = longer_context_list(list, cancelled, met);
                    sites.push(InsertionSite::Context { list, cost: cost as u8 });
                }
            }

            // Go on with the context in which this turn cancels too.
            list = longer_context_list(list, cancelled, exposed);
            cost = cost.saturating_sub(turns_saved(exposed, exposed));
        }
    }
}

/// How many turns vanish where the inverse of `loop_turn` meets `skeleton_turn`.
fn turns_saved(loop_turn: TurnCode, skeleton_turn: TurnCode) -> usize {
    if loop_turn == skeleton_turn {
        2
    } else if axis(loop_turn) == axis(skeleton_turn) {
        1
    } else {
        0
    }
}
