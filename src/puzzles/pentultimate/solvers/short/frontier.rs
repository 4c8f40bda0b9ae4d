//! The beam's words that wait to be expanded: the best few of each length.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::job::MAX_LENGTH;
use super::triangles::Triangles;

/// How a word was made: a loop put into its parent or, with no parent, a skeleton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lineage {
    pub parent: u32,
    /// The number of the loop's variant, or of the skeleton.
    pub source: u32,
    pub cut: u8,
}

pub(super) const NO_PARENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub score: i32,
    /// A hash of the triangles that it leaves. It also breaks ties.
    pub fingerprint: u64,
    pub length: u8,
    pub lineage: Lineage,
}

pub(super) fn fingerprint(left: &Triangles, seed: u64) -> u64 {
    xxh3_64_with_seed(&left.0, seed)
}

pub(super) struct Frontier {
    width: usize,
    buckets: Vec<Vec<Candidate>>,
    /// For each length, the score that a newcomer must be under.
    pub bars: [i32; MAX_LENGTH],
    /// The length at which each fingerprint was expanded.
    expanded: HashMap<u64, u8>,
}

impl Frontier {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            buckets: vec![Vec::new(); MAX_LENGTH],
            bars: [i32::MAX; MAX_LENGTH],
            expanded: HashMap::new(),
        }
    }

    pub fn offer(&mut self, bucket: usize, candidate: Candidate) {
        if candidate.score < self.bars[bucket] && self.is_new(&candidate) {
            self.buckets[bucket].push(candidate);
            if self.buckets[bucket].len() > self.width + self.width / 2 {
                self.trim(bucket);
            }
        }
    }

    fn is_new(&self, candidate: &Candidate) -> bool {
        self.expanded.get(&candidate.fingerprint).is_none_or(|length| candidate.length < *length)
    }

    fn trim(&mut self, bucket: usize) {
        let candidates = &mut self.buckets[bucket];
        candidates.sort();
        candidates.dedup_by_key(|candidate| candidate.fingerprint);
        candidates.truncate(self.width);
        if let Some(worst) = candidates.get(self.width - 1) {
            self.bars[bucket] = self.bars[bucket].min(worst.score);
        }
    }

    /// Removes a bucket's words, the best first.
    pub fn take(&mut self, bucket: usize) -> Vec<Candidate> {
        let mut candidates = std::mem::take(&mut self.buckets[bucket]);
        candidates.retain(|candidate| self.is_new(candidate));
        self.buckets[bucket] = candidates;
        self.trim(bucket);
        let taken = std::mem::take(&mut self.buckets[bucket]);
        self.expanded.extend(taken.iter().map(|candidate| (candidate.fingerprint, candidate.length)));
        taken
    }
}
