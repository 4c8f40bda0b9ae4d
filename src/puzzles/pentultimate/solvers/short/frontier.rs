//! The beam's frontier: the skeletons that wait to be expanded, the best few in each layer.
//!
//! Layer `n` holds skeletons of `n` turns, and any shorter ones that were made too late for their
//! own layer. A skeleton is held not as turns but as the way in which it was made.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::indexes::LoopNumber;
use super::problem::SKELETON_LENGTHS;
use super::score::Score;
use super::triangles::TriangleEffect;

/// For each layer, the score that a skeleton must be under to enter it.
pub(super) type LayerThresholds = [Score; SKELETON_LENGTHS];

/// How a skeleton was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Derivation {
    /// From the `parent`-th skeleton that the beam took, by inserting a loop.
    Insertion { parent: u32, inserted: LoopNumber, point: u8 },
    /// It is the base skeleton with this number.
    Base(u32),
}

/// A skeleton in the frontier. The order puts the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FrontierEntry {
    pub score: Score,
    /// Skeletons with the same residue count as duplicates. The hash also breaks ties in the score.
    pub residue_hash: u64,
    pub length: u8,
    pub derivation: Derivation,
}

pub(super) fn residue_hash(residue: &TriangleEffect, seed: u64) -> u64 {
    xxh3_64_with_seed(&residue.0, seed)
}

pub(super) struct BeamFrontier {
    width: usize,
    layers: Vec<Vec<FrontierEntry>>,
    thresholds: LayerThresholds,
    /// By the hash of a residue, the length of the skeleton with which it was last taken.
    taken: HashMap<u64, u8>,
}

impl BeamFrontier {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            layers: vec![Vec::new(); SKELETON_LENGTHS],
            thresholds: [Score::MAX; SKELETON_LENGTHS],
            taken: HashMap::new(),
        }
    }

    pub fn thresholds(&self) -> &LayerThresholds {
        &self.thresholds
    }

    /// From here on, only skeletons that score under `threshold` enter the layer.
    pub fn lower_threshold(&mut self, layer: usize, threshold: Score) {
        self.thresholds[layer] = self.thresholds[layer].min(threshold);
    }

    pub fn offer(&mut self, layer: usize, entry: FrontierEntry) {
        if entry.score >= self.thresholds[layer] || is_duplicate(&self.taken, &entry) {
            return;
        }
        self.layers[layer].push(entry);

        // A layer may grow to half as much again as the width, so that it is seldom sorted.
        if self.layers[layer].len() > self.width + self.width / 2 {
            self.keep_best(layer);
        }
    }

    /// Empties a layer, and returns its best skeletons in order.
    pub fn take(&mut self, layer: usize) -> Vec<FrontierEntry> {
        // Earlier layers may have taken the same residues since these were offered.
        self.layers[layer].retain(|entry| !is_duplicate(&self.taken, entry));
        self.keep_best(layer);

        let entries = std::mem::take(&mut self.layers[layer]);
        self.taken.extend(entries.iter().map(|entry| (entry.residue_hash, entry.length)));
        entries
    }

    /// Cuts a layer down to the width. Once it is full, a newcomer must beat its worst.
    fn keep_best(&mut self, layer: usize) {
        let entries = &mut self.layers[layer];
        entries.sort();
        entries.dedup_by_key(|entry| entry.residue_hash);
        entries.truncate(self.width);

        if entries.len() == self.width {
            let worst_score = entries[self.width - 1].score;
            self.lower_threshold(layer, worst_score);
        }
    }
}

/// Whether the same residue has been taken already, with a skeleton that was no longer.
fn is_duplicate(taken: &HashMap<u64, u8>, entry: &FrontierEntry) -> bool {
    taken.get(&entry.residue_hash).is_some_and(|length| *length <= entry.length)
}
