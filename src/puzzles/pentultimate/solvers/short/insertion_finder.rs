//! Finds the insertions into one skeleton that are good enough for the beam.
//!
//! If the inverse of a loop is inserted at some point, the triangles that stay unsolved are exactly
//! those on which the loop's effect and the residue at that point disagree. So the work is to find
//! loops that nearly match a residue. It goes in four steps:
//!
//! 1. Work out the residue at every insertion point, and the lists of the index that apply there.
//! 2. Queue the blocks of those lists.
//! 3. Compare the blocks' signatures with the residues.
//! 4. Score the few loops that pass.
//!
//! The window index needs no step 2, and `window_finder` does its step 3.
//!
//! The index is far larger than the cache. Each step therefore runs over all the points before the
//! next begins, so that it can ask for memory well before that is read.

use super::group::{GROUP, SymmetryNumber};
use super::index::lists::{
    CONTEXT_TURNS, Pairing, for_each_pair_list, junction_list, longer_context_list, whole_effect_list,
};
use super::index::signature::{BlockScan, COSTS, LANES, MismatchLimits, Signature, UNUSED_COST};
use super::indexes::{Indexes, LoopNumber};
use super::junction::Junction;
use super::loops::{self, PlacedLoop};
use super::score::{SCORE_PER_TRIANGLE, Score, score};
use super::skeleton::Skeleton;
use super::triangles::{TRIANGLE_COUNT, TriangleEffect};
use super::window_finder::WindowFinder;
use crate::puzzles::pentultimate::turn_code::TurnCode;
use crate::search::prefetch::{prefetch, prefetch_at};
use crate::search::vector::{Avx2, InstructionSet};

/// Cycles can lower a score, so the limit on mismatches is more generous than the threshold by this.
const CYCLE_MARGIN: Score = 25;
/// No loop that is listed under its whole effect disturbs more triangles than this.
const MAX_DISTURBED_BY_WHOLE_EFFECT: usize = 6;
/// A loop that is found under several pairs comes up again soon, so only so many are checked for it.
const RECENT_INSERTIONS: usize = 8;

/// For each cost, the score that the skeleton must be under after the insertion.
pub(super) type CostThresholds = [Score; COSTS];

/// An insertion, and the skeleton that it makes.
pub(super) struct Insertion {
    /// How many of the skeleton's turns come before it.
    pub point: usize,
    pub inserted: LoopNumber,
    pub score: Score,
    pub length: usize,
    /// As seen from before the new skeleton's first turn.
    pub residue: TriangleEffect,
}

/// How much work one skeleton took.
pub(super) struct LoopsExamined {
    pub by_signature: u64,
    pub in_full: u64,
}

/// A place between two turns of the skeleton, or at one of its ends.
struct InsertionPoint {
    /// The effect of the turns before it.
    prefix: TriangleEffect,
    /// The symmetry that gives its junction a standard form. The fields below are seen through it.
    to_standard: SymmetryNumber,
    /// The effect that an insertion here would have to undo.
    residue: TriangleEffect,
    signature: Signature,
    context_lists: ContextLists,
    /// Where its lists end in [`InsertionFinder::effect_lists`].
    effect_lists_end: usize,
    /// Where its blocks end in [`InsertionFinder::block_queue`].
    blocks_end: usize,
}

/// The lists of the contexts at one point, from the junction alone to the longest.
struct ContextLists {
    lists: [u32; CONTEXT_TURNS],
    count: usize,
}

impl ContextLists {
    /// `turns_after` are the turns after the point, in its standard form.
    #[inline(always)]
    fn new(form: usize, mut turns_after: impl Iterator<Item = TurnCode>) -> Self {
        let mut list = junction_list(form);
        let mut contexts = Self { lists: [list as u32; CONTEXT_TURNS], count: 1 };

        let Some(mut last) = turns_after.next() else { return contexts };
        for next in turns_after.take(CONTEXT_TURNS - 1) {
            list = longer_context_list(list, last, next);
            contexts.lists[contexts.count] = list as u32;
            contexts.count += 1;
            last = next;
        }
        contexts
    }
}

/// A loop whose signature passed at some point.
#[derive(Clone, Copy)]
struct SignatureMatch {
    point: u8,
    cost: u8,
    entry: u32,
}

/// One thread's finder. Its vectors are kept from skeleton to skeleton, so that it seldom allocates.
pub(super) struct InsertionFinder<'a> {
    indexes: Indexes<'a>,
    windows: WindowFinder<'a>,
    avx2: Option<Avx2>,
    points: Vec<InsertionPoint>,
    /// The pair lists and whole-effect lists to look in, point after point.
    effect_lists: Vec<u32>,
    /// The blocks to compare, point after point.
    block_queue: Vec<u32>,
    /// The entries that passed at the point in hand.
    passed_entries: Vec<u32>,
    matches: Vec<SignatureMatch>,
    /// Where an insertion is made to learn its true length.
    trial_skeleton: Skeleton,
    insertions: Vec<Insertion>,
}

impl<'a> InsertionFinder<'a> {
    pub fn new(indexes: Indexes<'a>, avx2: Option<Avx2>) -> Self {
        Self {
            indexes,
            windows: WindowFinder::new(indexes.windows),
            avx2,
            points: Vec::new(),
            effect_lists: Vec::new(),
            block_queue: Vec::new(),
            passed_entries: Vec::new(),
            matches: Vec::new(),
            trial_skeleton: Skeleton::default(),
            insertions: Vec::new(),
        }
    }

    /// What the last call of [`Self::find`] found.
    pub fn insertions(&self) -> &[Insertion] {
        &self.insertions
    }

    /// Finds insertions that take the skeleton, whose residue is given, under `thresholds`.
    pub fn find(
        &mut self,
        skeleton: &Skeleton,
        residue: &TriangleEffect,
        thresholds: &CostThresholds,
    ) -> LoopsExamined {
        let limits = mismatch_limits(thresholds);

        self.windows.begin(&skeleton.turns);
        self.describe_points(&skeleton.turns, residue);
        self.queue_blocks(residue.disturbed_count() as u8);
        self.match_signatures(&limits);
        let records_compared = self.match_windows(&skeleton.turns, residue, &limits);
        self.score_matches(skeleton, thresholds, &limits);
        self.score_window_matches(skeleton, residue, thresholds);

        LoopsExamined {
            by_signature: (self.block_queue.len() * LANES) as u64 + records_compared,
            in_full: (self.matches.len() + self.windows.matches.len()) as u64,
        }
    }

    /// Step 1: fills `points` and `effect_lists`.
    fn describe_points(&mut self, turns: &[TurnCode], residue_at_start: &TriangleEffect) {
        let group = &*GROUP;
        let list_starts = self.indexes.loops.list_starts;
        let unsolved = residue_at_start.disturbed();
        let one_loop_may_finish = residue_at_start.disturbed_count() <= MAX_DISTURBED_BY_WHOLE_EFFECT;
        self.points.clear();
        self.effect_lists.clear();

        let mut prefix = TriangleEffect::SOLVED;
        for point in 0..=turns.len() {
            let Junction { form, to_standard } = Junction::at(turns, point);
            let form = usize::from(form);

            // The same triangles are unsolved at every point, but the turns before it have moved them.
            let standard_corner = &group.symmetry(to_standard).triangles;
            let (residue, disturbed) = residue_at_start
                .conjugated(unsolved, |corner| standard_corner[usize::from(prefix.image_of(corner))]);
            let signature = Signature::of(&residue, disturbed);

            for_each_pair_list(form, &residue, disturbed, Pairing::Every, |list| {
                prefetch_at(list_starts, list);
                self.effect_lists.push(list as u32);
            });
            if one_loop_may_finish {
                self.effect_lists.push(whole_effect_list(form, signature) as u32);
            }

            let turns_after = group.image(to_standard, turns[point..].iter().copied());
            self.points.push(InsertionPoint {
                prefix,
                to_standard,
                residue,
                signature,
                context_lists: ContextLists::new(form, turns_after),
                effect_lists_end: self.effect_lists.len(),
                blocks_end: 0,
            });

            if let Some(turn) = turns.get(point) {
                prefix = prefix.moved(&group.turn(*turn).triangles);
            }
        }
    }

    /// Step 2: fills `block_queue`. Context lists are long, so each is read only as far as its loops
    /// disturb at most `max_disturbed` triangles.
    fn queue_blocks(&mut self, max_disturbed: u8) {
        let index = &self.indexes.loops;
        let queue = &mut self.block_queue;
        queue.clear();

        let mut effect_lists_start = 0;
        for point in &mut self.points {
            for list in &point.context_lists.lists[..point.context_lists.count] {
                let blocks = index.blocks_of(*list as usize);
                let fewest_disturbed = &index.fewest_disturbed[blocks.start as usize..blocks.end as usize];
                let count = fewest_disturbed.partition_point(|fewest| *fewest <= max_disturbed);
                queue.extend(blocks.start..blocks.start + count as u32);
            }

            for list in &self.effect_lists[effect_lists_start..point.effect_lists_end] {
                append_short_range(queue, index.blocks_of(*list as usize));
            }

            effect_lists_start = point.effect_lists_end;
            point.blocks_end = queue.len();
        }
    }

    /// Step 3: fills `matches`.
    fn match_signatures(&mut self, limits: &MismatchLimits) {
        let index = &self.indexes.loops;
        self.matches.clear();

        let mut blocks_start = 0;
        for (number, point) in self.points.iter().enumerate() {
            let scan = BlockScan {
                blocks: index.blocks,
                queue: &self.block_queue[blocks_start..],
                count: point.blocks_end - blocks_start,
                residue: point.signature,
                limits,
            };
            scan.run(self.avx2, &mut self.passed_entries);
            blocks_start = point.blocks_end;

            for entry in self.passed_entries.drain(..) {
                prefetch(&index.variant_of_entry[entry as usize]);
                self.matches.push(SignatureMatch { point: number as u8, cost: index.cost_of(entry), entry });
            }
        }

        // By now the variants' numbers have arrived, and the variants themselves can be asked for.
        for found in &self.matches {
            // An effect may lie in two cache lines.
            let effect = &index.variants[index.variant_of_entry[found.entry as usize] as usize].effect.0;
            prefetch(&effect[0]);
            prefetch(&effect[TRIANGLE_COUNT - 1]);
        }
    }

    /// Step 3 for the window index. It gives how many loops it has compared.
    fn match_windows(
        &mut self,
        turns: &[TurnCode],
        residue: &TriangleEffect,
        limits: &MismatchLimits,
    ) -> u64 {
        let prefixes = self.points.iter().map(|point| point.prefix);
        match self.avx2 {
            // It is the instruction that counts bits that matters here.
            Some(avx2) => avx2.run(
                #[inline(always)]
                || self.windows.compare(turns, prefixes, residue, limits),
            ),
            None => self.windows.compare(turns, prefixes, residue, limits),
        }
    }

    /// Step 4: fills `insertions` with the matches that are as good as their signatures promised.
    fn score_matches(&mut self, skeleton: &Skeleton, thresholds: &CostThresholds, limits: &MismatchLimits) {
        self.insertions.clear();

        for found in &self.matches {
            let cost = usize::from(found.cost);
            let point_number = usize::from(found.point);
            let point = &self.points[point_number];
            let variant_number = self.indexes.loops.variant_of_entry[found.entry as usize];
            let variant = &self.indexes.loops.variants[variant_number as usize];

            if variant.effect.mismatches(&point.residue) >= usize::from(limits[cost])
                || is_recent(&self.insertions, point_number, variant_number)
            {
                continue;
            }

            let new_residue = variant.effect.inverse().then(&point.residue);
            let score = score(&new_residue);
            if score >= thresholds[cost] {
                continue;
            }

            // More turns may cancel than the list's context shows, so the cost does not give the length.
            self.trial_skeleton.set_to_insertion(
                skeleton,
                point_number,
                &PlacedLoop::new(point.to_standard, variant.turns().iter().copied()),
            );
            self.insertions.push(Insertion {
                point: point_number,
                inserted: LoopNumber::Variant(variant_number),
                score,
                length: self.trial_skeleton.turns.len(),
                residue: point.seen_from_start(&new_residue),
            });
        }
    }

    /// Step 4 for the window index.
    fn score_window_matches(
        &mut self,
        skeleton: &Skeleton,
        residue: &TriangleEffect,
        thresholds: &CostThresholds,
    ) {
        for found in &self.windows.matches {
            let placed_loop = self.indexes.windows.placed_loop(&found.window, found.record);

            // The loop acts on the triangles where the turns before it have put them.
            let prefix = &self.points[found.point].prefix;
            let effect_at_start = prefix.then(&loops::effect(placed_loop.turns())).then(&prefix.inverse());
            let new_residue = effect_at_start.inverse().then(residue);
            let score = score(&new_residue);
            if score >= thresholds[found.cost] {
                continue;
            }

            self.trial_skeleton.set_to_insertion(skeleton, found.point, &placed_loop);
            self.insertions.push(Insertion {
                point: found.point,
                inserted: LoopNumber::Record(found.record),
                score,
                length: self.trial_skeleton.turns.len(),
                residue: new_residue,
            });
        }
    }
}

impl InsertionPoint {
    /// Takes a residue at this point, in its standard form, back to before the skeleton's first turn.
    #[inline]
    fn seen_from_start(&self, residue: &TriangleEffect) -> TriangleEffect {
        let actual_corner = &GROUP.symmetry(GROUP.inverse_of(self.to_standard)).triangles;
        let undo_prefix = self.prefix.inverse();
        let (at_start, _) = residue.conjugated(residue.disturbed(), |corner| {
            undo_prefix.image_of(actual_corner[usize::from(corner)])
        });
        at_start
    }
}

/// Each mismatch is a triangle that stays unsolved, so a threshold on the score limits their number.
fn mismatch_limits(thresholds: &CostThresholds) -> MismatchLimits {
    let mut limits = [0; COSTS];
    for cost in 0..UNUSED_COST {
        if thresholds[cost] > 0 {
            let most_mismatches = thresholds[cost].saturating_add(CYCLE_MARGIN) / SCORE_PER_TRIANGLE;
            limits[cost] = most_mismatches.min(TRIANGLE_COUNT as Score) as u8 + 1;
        }
    }
    limits
}

/// Appends `range` to `queue`. Most ranges have at most four numbers, and to write four and drop
/// the excess spares a mispredicted branch.
#[inline(always)]
fn append_short_range(queue: &mut Vec<u32>, range: std::ops::Range<u32>) {
    let new_len = queue.len() + range.len();
    queue.extend_from_slice(&[range.start, range.start + 1, range.start + 2, range.start + 3]);
    if range.len() > 4 {
        queue.extend(range.start + 4..range.end);
    }
    queue.truncate(new_len);
}

/// Whether one of the latest insertions is this variant at this point.
#[inline]
fn is_recent(insertions: &[Insertion], point: usize, variant: u32) -> bool {
    let at_this_point = insertions.iter().rev().take_while(|insertion| insertion.point == point);
    at_this_point.take(RECENT_INSERTIONS).any(|insertion| insertion.inserted == LoopNumber::Variant(variant))
}
