//! One pass of the beam search over insertions.
//!
//! The base skeletons enter the frontier, each in the layer of its length. The layers are then taken
//! from the shortest up. To expand a skeleton is to find its good insertions, and to offer the longer
//! skeletons that they make to the later layers. One that scores 0 is a solution. The pass ends at
//! the layer that can no longer beat the best solution.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::counters::{CUT_BY_SCORE, CUT_BY_SIGNATURE, LOOPS_COMPARED};
use super::frontier::{BeamFrontier, Derivation, FrontierEntry, LayerThresholds, residue_hash};
use super::indexes::Indexes;
use super::insertion_finder::{CostThresholds, InsertionFinder};
use super::problem::{SKELETON_LENGTHS, SkeletonProblem};
use super::score::Score;
use super::skeleton::Skeleton;
use super::skeleton_search::BaseSkeleton;
use crate::search::vector::Avx2;
use crate::solver::{Halt, Probe};

/// A full layer sets thresholds for this many layers, its own included. They start this far above
/// its worst score, fall by so much for each turn, and never go under the floor.
const PREDICTED_LAYERS: usize = 15;
const PREDICTION_MARGIN: Score = 50;
const PREDICTED_FALL_PER_TURN: Score = 33;
const PREDICTION_FLOOR: Score = 400;

/// A skeleton that is shorter than its layer has its score lowered by this for each turn, up to so many.
const BONUS_PER_TURN: Score = 40;
const MAX_BONUS_TURNS: usize = 3;

/// A skeleton has next to no chance of beating the best solution unless its score is under this
/// base, and so much more for each turn that it has to spare.
const USEFUL_SCORE_BASE: Score = 300;
const USEFUL_SCORE_PER_TURN: Score = 45;

/// For sharing out the time: a pass is expected to end by this layer, and at least so many are left.
const EXPECTED_LAST_LAYER: usize = 64;
const MIN_LAYERS_LEFT: usize = 4;
/// A layer may take this many times an even share of the time that is left.
const LAYER_TIME_FACTOR: f64 = 2.0;

pub(super) struct BeamPass<'a> {
    pub problem: &'a SkeletonProblem,
    pub base_skeletons: &'a [BaseSkeleton],
    pub indexes: Indexes<'a>,
    pub avx2: Option<Avx2>,
    /// The most skeletons that a layer expands.
    pub width: usize,
    /// Breaks ties between equal scores.
    pub seed: u64,
    /// The search time by which the pass should be over. It expands fewer skeletons if it must.
    pub deadline: Option<f64>,
}

/// What the threads share while they expand one layer.
struct LayerWork<'a> {
    layer: usize,
    /// Of every skeleton that the pass has taken, in order. This layer's are at the end.
    derivations: &'a [Derivation],
    /// The position in `derivations` of this layer's first skeleton.
    first: usize,
    /// The position of the next one that no thread has begun.
    next: AtomicUsize,
    frontier: &'a Mutex<BeamFrontier>,
    deadline: Option<f64>,
}

/// Where a new skeleton waits, and what is taken off its score there.
struct LayerPlacement {
    layer: usize,
    bonus: Score,
}

impl LayerWork<'_> {
    /// The position of the next skeleton to expand. The layer's best is expanded however late it is.
    fn claim(&self, probe: &Probe) -> Option<usize> {
        let position = self.next.fetch_add(1, Relaxed);
        if position >= self.derivations.len() {
            return None;
        }
        if position > self.first && self.deadline.is_some_and(|deadline| probe.seconds() > deadline) {
            return None;
        }
        Some(position)
    }

    /// An insertion may cancel as many turns as it adds, or more. Its own layer is then past, so it
    /// waits in the next one, with a bonus for the turns that it saves.
    fn place(&self, length: usize) -> LayerPlacement {
        let layer = length.max(self.layer + 1);
        LayerPlacement { layer, bonus: BONUS_PER_TURN * (layer - length).min(MAX_BONUS_TURNS) as Score }
    }

    /// Offers a thread's new skeletons to the frontier, and returns the thresholds that then hold.
    fn hand_in(&self, offers: &mut Vec<(usize, FrontierEntry)>) -> LayerThresholds {
        let mut frontier = self.frontier.lock();
        for (layer, entry) in offers.drain(..) {
            frontier.offer(layer, entry);
        }
        *frontier.thresholds()
    }
}

impl BeamPass<'_> {
    pub fn run(&self, probe: &mut Probe) -> Result<(), Halt> {
        probe.phase(&format!("Beam of {}", self.width));
        let mut frontier = Mutex::new(self.first_frontier());
        let mut derivations = Vec::new();

        for layer in 0..SKELETON_LENGTHS {
            if layer + 1 >= self.problem.upper_bound() {
                break;
            }
            let entries = self.take_layer(frontier.get_mut(), layer);
            if entries.is_empty() {
                continue;
            }

            let first = derivations.len();
            derivations.extend(entries.iter().map(|entry| entry.derivation));
            let work = LayerWork {
                layer,
                derivations: &derivations,
                first,
                next: AtomicUsize::new(first),
                frontier: &frontier,
                deadline: self.layer_deadline(layer, probe),
            };
            probe.parallel(|probe, _| self.expand_layer(&work, probe))?;
        }
        Ok(())
    }

    fn first_frontier(&self) -> BeamFrontier {
        let mut frontier = BeamFrontier::new(self.width);
        for (number, skeleton) in self.base_skeletons.iter().enumerate() {
            let length = skeleton.turns.len();
            let entry = FrontierEntry {
                score: skeleton.score,
                residue_hash: residue_hash(&self.problem.residue(&skeleton.turns), self.seed),
                length: length as u8,
                derivation: Derivation::Base(number as u32),
            };
            frontier.offer(length, entry);
        }
        frontier
    }

    /// The skeletons of a layer that are worth expanding.
    fn take_layer(&self, frontier: &mut BeamFrontier, layer: usize) -> Vec<FrontierEntry> {
        let mut entries = frontier.take(layer);
        let Some(worst_score) = entries.last().map(|entry| entry.score) else { return entries };
        let is_nearly_full = entries.len() >= self.width - self.width / 8;

        entries.retain(|entry| entry.score < self.useful_score_limit(layer));

        // Later layers will fill with the descendants of these, so their thresholds can be predicted.
        // That spares the finder from scoring insertions that would only be pushed out again.
        if is_nearly_full && !entries.is_empty() {
            for later in layer..SKELETON_LENGTHS.min(layer + PREDICTED_LAYERS) {
                let fall = PREDICTED_FALL_PER_TURN * (later - layer) as Score;
                frontier
                    .lower_threshold(later, (worst_score + PREDICTION_MARGIN - fall).max(PREDICTION_FLOOR));
            }
        }
        entries
    }

    /// The score that a skeleton in this layer must be under to have a chance of a better solution.
    fn useful_score_limit(&self, layer: usize) -> Score {
        let turns_to_spare = self.problem.upper_bound() as Score - 1 - layer as Score;
        USEFUL_SCORE_BASE + USEFUL_SCORE_PER_TURN * turns_to_spare
    }

    fn layer_deadline(&self, layer: usize, probe: &Probe) -> Option<f64> {
        let pass_deadline = self.deadline?;
        let last_layer = self.problem.upper_bound().min(EXPECTED_LAST_LAYER);
        let layers_left = last_layer.saturating_sub(layer).max(MIN_LAYERS_LEFT);

        let now = probe.seconds();
        Some(now + (pass_deadline - now) * LAYER_TIME_FACTOR / layers_left as f64)
    }

    /// One thread's part in a layer: it expands skeletons until none is left.
    fn expand_layer(&self, work: &LayerWork<'_>, probe: &mut Probe) -> Result<(), Halt> {
        let mut finder = InsertionFinder::new(self.indexes, self.avx2);
        let mut skeleton = Skeleton::default();
        let mut scratch = Skeleton::default();
        let mut offers = Vec::new();

        loop {
            let layer_thresholds = work.hand_in(&mut offers);
            let Some(position) = work.claim(probe) else { return Ok(()) };

            self.rebuild(work.derivations, position, &mut skeleton, &mut scratch);
            let length = skeleton.turns.len();
            probe.expand(length, || self.problem.moves(&skeleton.turns))?;

            let upper_bound = self.problem.upper_bound();
            let thresholds = self.cost_thresholds(work, length, upper_bound, &layer_thresholds);
            let examined = finder.find(&skeleton, &self.problem.residue(&skeleton.turns), &thresholds);
            probe.count(LOOPS_COMPARED, examined.by_signature);
            probe.cut(length, CUT_BY_SIGNATURE, examined.by_signature - examined.in_full);
            probe.cut(length, CUT_BY_SCORE, examined.in_full - finder.insertions().len() as u64);

            for insertion in finder.insertions() {
                if insertion.score == 0 {
                    let placed_loop =
                        self.indexes.placed_loop(insertion.inserted, &skeleton.turns, insertion.point);
                    scratch.set_to_insertion(&skeleton, insertion.point, &placed_loop);
                    self.problem.submit(&scratch, || self.lineage(work.derivations, position), probe)?;
                } else if insertion.length < upper_bound {
                    let placement = work.place(insertion.length);
                    let entry = FrontierEntry {
                        score: insertion.score - placement.bonus,
                        residue_hash: residue_hash(&insertion.residue, self.seed),
                        length: insertion.length as u8,
                        derivation: Derivation::Insertion {
                            parent: position as u32,
                            inserted: insertion.inserted,
                            point: insertion.point as u8,
                        },
                    };
                    offers.push((placement.layer, entry));
                }
            }
        }
    }

    /// What an insertion of each cost into a skeleton of `length` turns must score under.
    fn cost_thresholds(
        &self,
        work: &LayerWork<'_>,
        length: usize,
        upper_bound: usize,
        layer_thresholds: &LayerThresholds,
    ) -> CostThresholds {
        const NOTHING: Score = 0;
        const ONLY_SOLUTIONS: Score = 1;

        std::array::from_fn(|cost| {
            let LayerPlacement { layer, bonus } = work.place(length + cost);
            if length + cost >= upper_bound {
                NOTHING
            } else if layer + 1 >= upper_bound {
                // That layer will never be expanded.
                ONLY_SOLUTIONS
            } else {
                layer_thresholds[layer].min(self.useful_score_limit(layer)) + bonus
            }
        })
    }

    /// The base of the skeleton at `position`, and what each of its insertions made, in order.
    fn lineage(&self, derivations: &[Derivation], position: usize) -> Vec<Skeleton> {
        let mut lineage = match derivations[position] {
            Derivation::Base(_) => Vec::new(),
            Derivation::Insertion { parent, .. } => self.lineage(derivations, parent as usize),
        };
        let mut skeleton = Skeleton::default();
        self.rebuild(derivations, position, &mut skeleton, &mut Skeleton::default());
        lineage.push(skeleton);
        lineage
    }

    /// Makes a skeleton again from its base and its insertions, which is cheaper than to keep the
    /// turns of every skeleton in the frontier.
    fn rebuild(
        &self,
        derivations: &[Derivation],
        position: usize,
        skeleton: &mut Skeleton,
        scratch: &mut Skeleton,
    ) {
        match derivations[position] {
            Derivation::Base(number) => skeleton.set_to_base(&self.base_skeletons[number as usize].turns),
            Derivation::Insertion { parent, inserted, point } => {
                // The two buffers change roles at each step back.
                self.rebuild(derivations, parent as usize, scratch, skeleton);
                let placed_loop = self.indexes.placed_loop(inserted, &scratch.turns, point.into());
                skeleton.set_to_insertion(scratch, point.into(), &placed_loop);
            }
        }
    }
}
