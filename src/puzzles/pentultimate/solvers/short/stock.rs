//! Collects skeletons for one position, shortest first, in instalments.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::group::{STEPS, Step, successors};
use super::insertion::Draft;
use super::job::Job;
use super::score::score;
use super::skeletons::{Skeletons, Visitor};
use super::{CUT_FILTER, FILTER_PROBES, SKELETONS};
use crate::solver::{Halt, Probe};

/// The most skeletons of one length that are kept.
const KEPT: usize = 20_000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Skeleton {
    pub score: i32,
    pub word: Vec<Step>,
}

pub(super) struct Stock<'a> {
    job: &'a Job,
    tables: &'a Skeletons,
    pub skeletons: Vec<Skeleton>,
    /// Every skeleton that is shorter than this has been seen.
    pub length: usize,
    /// The stems of that length that are done.
    stems_done: u64,
}

impl<'a> Stock<'a> {
    pub fn new(job: &'a Job, tables: &'a Skeletons) -> Self {
        Self { job, tables, skeletons: Vec::new(), length: 0, stems_done: 0 }
    }

    /// Whether the best solution is known to be a shortest one: every solution is a skeleton.
    pub fn proves_best(&self) -> bool {
        self.job.bound() <= self.length
    }

    /// Goes on until about `nodes` are spent or all skeletons up to `longest` are seen.
    pub fn extend(&mut self, longest: usize, mut nodes: u64, probe: &mut Probe) -> Result<(), Halt> {
        probe.phase("Skeletons");
        while nodes > 0 && self.length <= longest && !self.proves_best() {
            nodes = nodes.saturating_sub(self.work(nodes, probe)?);
            if self.stems_done >= self.stem_count() && !self.proves_best() {
                (self.length, self.stems_done) = (self.length + 1, 0);
                probe.lower_bound(self.length as u32);
            }
        }
        Ok(())
    }

    /// Stems leave three turns above the deepest filter, which makes each a small piece of work.
    fn stem_length(&self) -> usize {
        self.length.saturating_sub(self.tables.depth() + 3)
    }

    fn stem_count(&self) -> u64 {
        (0..self.stem_length()).map(|at| if at == 0 { STEPS } else { STEPS - 4 } as u64).product()
    }

    fn stem(&self, mut number: u64) -> Vec<Step> {
        let mut stem = Vec::new();
        for _ in 0..self.stem_length() {
            let choices = successors(&stem).count() as u64;
            stem.extend(successors(&stem).nth((number % choices) as usize));
            number /= choices;
        }
        stem
    }

    /// Lists stems of the present length until they or `nodes` run out, and gives the nodes spent.
    fn work(&mut self, nodes: u64, probe: &mut Probe) -> Result<u64, Halt> {
        let (next, spent) = (AtomicU64::new(self.stems_done), AtomicU64::new(0));
        let (start, count) = (self.tables.pentagons_of(&self.job.start), self.stem_count());
        let found = probe.parallel(|probe, _| {
            let mut collector =
                Collector { job: self.job, probe, nodes: 0, found: Vec::new(), bar: i32::MAX };
            while spent.load(Relaxed) < nodes && self.job.bound() > self.length {
                let number = next.fetch_add(1, Relaxed);
                if number >= count {
                    break;
                }
                self.tables.list(start, &self.stem(number), self.length, &mut collector)?;
                spent.fetch_add(std::mem::take(&mut collector.nodes), Relaxed);
            }
            Ok(collector.found)
        })?;
        self.stems_done = next.into_inner();
        let (mut same, others): (Vec<_>, _) =
            self.skeletons.drain(..).partition(|skeleton| skeleton.word.len() == self.length);
        same.extend(found.into_iter().flatten());
        keep_best(&mut same);
        self.skeletons = [others, same].into_iter().flatten().collect();
        Ok(spent.into_inner())
    }
}

fn keep_best(skeletons: &mut Vec<Skeleton>) {
    skeletons.sort_unstable();
    skeletons.truncate(KEPT);
}

struct Collector<'a, 'run> {
    job: &'a Job,
    probe: &'a mut Probe<'run>,
    nodes: u64,
    found: Vec<Skeleton>,
    /// The score that a skeleton must be under to be kept.
    bar: i32,
}

impl Visitor for Collector<'_, '_> {
    #[inline]
    fn expand(&mut self, word: &[Step], probed: u32, refused: u32) -> Result<(), Halt> {
        self.probe.expand(word.len(), || self.job.path(word))?;
        self.nodes += 1;
        self.probe.cut(word.len(), CUT_FILTER, refused.into());
        self.probe.count(FILTER_PROBES, probed.into());
        Ok(())
    }

    fn found(&mut self, word: &[Step]) -> Result<(), Halt> {
        self.probe.count(SKELETONS, 1);
        let score = score(&self.job.left_by(word));
        if score == 0 {
            self.job.submit(&Draft::of(word), self.probe)?;
        }
        if score < self.bar {
            self.found.push(Skeleton { score, word: word.to_vec() });
        }
        if self.found.len() >= 2 * KEPT {
            keep_best(&mut self.found);
            self.bar = self.found[KEPT - 1].score;
        }
        Ok(())
    }
}
