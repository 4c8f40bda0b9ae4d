//! One pass of the beam: words are expanded length by length, the best few of each.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::expansion::{Bars, Expander};
use super::frontier::{Candidate, Frontier, Lineage, NO_PARENT, fingerprint};
use super::index::Lists;
use super::insertion::Draft;
use super::job::{Job, MAX_LENGTH};
use super::stock::Skeleton;
use super::vector::Kernel;
use super::{CUT_SCORE, CUT_SIGNATURE, LOOPS_COMPARED};
use crate::solver::{Halt, Probe};

/// The beam's worst score falls by at least this much a turn, from this margin, down to this floor.
const BAR_SLOPE: i32 = 33;
const BAR_MARGIN: i32 = 50;
const BAR_FLOOR: i32 = 400;
/// The score that one turn is worth.
const CREDIT: i32 = 40;
/// A word has next to no chance of beating the best solution unless its score is under this, and
/// so much more for each turn to spare.
const HOPE: i32 = 300;
const HOPE_PER_TURN: i32 = 45;

pub(super) struct Pass<'a> {
    pub job: &'a Job,
    pub skeletons: &'a [Skeleton],
    pub lists: Lists<'a>,
    pub kernel: Kernel,
    pub width: usize,
    /// Breaks ties between equal scores.
    pub seed: u64,
    /// The search time by which it should be over. It narrows if it must.
    pub deadline: Option<f64>,
}

/// What the threads share while they expand one bucket.
struct Round<'a> {
    bucket: usize,
    words: &'a [Candidate],
    /// Of every word taken so far, ending with `words`.
    lineages: &'a [Lineage],
    next: AtomicUsize,
    frontier: &'a Mutex<Frontier>,
    deadline: Option<f64>,
}

impl Pass<'_> {
    pub fn run(&self, probe: &mut Probe) -> Result<(), Halt> {
        probe.phase(&format!("Beam of {}", self.width));
        let mut frontier = Frontier::new(self.width);
        for (source, Skeleton { score, word }) in (0..).zip(self.skeletons) {
            let fingerprint = fingerprint(&self.job.left_by(word), self.seed);
            let lineage = Lineage { parent: NO_PARENT, source, cut: 0 };
            frontier.offer(
                word.len(),
                Candidate { score: *score, fingerprint, length: word.len() as u8, lineage },
            );
        }
        let (mut frontier, mut lineages) = (Mutex::new(frontier), Vec::new());
        for bucket in (0..MAX_LENGTH).take_while(|bucket| bucket + 1 < self.job.bound()) {
            let waiting = frontier.get_mut().unwrap_or_else(PoisonError::into_inner);
            let mut words = waiting.take(bucket);
            let is_full = words.len() >= self.width - self.width / 8;
            let worst = words.last().map_or(0, |word| word.score);
            words.retain(|word| word.score < self.hope(bucket));
            if words.is_empty() {
                continue;
            }
            // Longer words will have to beat the descendants of these, so their bars can fall now.
            if is_full {
                for (bar, turns) in waiting.bars[bucket..].iter_mut().zip(0..).take(15) {
                    *bar = (*bar).min((worst + BAR_MARGIN - BAR_SLOPE * turns).max(BAR_FLOOR));
                }
            }
            lineages.extend(words.iter().map(|word| word.lineage));
            let deadline = self.deadline.map(|end| {
                let buckets_left = self.job.bound().min(64).saturating_sub(bucket).max(4);
                probe.seconds() + (end - probe.seconds()) * 2.0 / buckets_left as f64
            });
            let round = Round {
                bucket,
                words: &words,
                lineages: &lineages,
                next: 0.into(),
                frontier: &frontier,
                deadline,
            };
            probe.parallel(|probe, _| self.expand(&round, probe))?;
        }
        Ok(())
    }

    /// The score that a word of this length must be under to be worth expanding.
    fn hope(&self, bucket: usize) -> i32 {
        HOPE + HOPE_PER_TURN * (self.job.bound() as i32 - 1 - bucket as i32)
    }

    fn expand(&self, round: &Round<'_>, probe: &mut Probe) -> Result<(), Halt> {
        let mut expander = Expander::new(self.lists, self.kernel);
        let (mut draft, mut spare) = (Draft::default(), Draft::default());
        let mut offers: Vec<(usize, Candidate)> = Vec::new();
        loop {
            let bars = {
                let mut frontier = round.frontier.lock().unwrap_or_else(PoisonError::into_inner);
                offers.drain(..).for_each(|(bucket, candidate)| frontier.offer(bucket, candidate));
                frontier.bars
            };
            let index = round.next.fetch_add(1, Relaxed);
            if index >= round.words.len()
                || index > 0 && round.deadline.is_some_and(|end| probe.seconds() > end)
            {
                return Ok(());
            }
            let parent = (round.lineages.len() - round.words.len() + index) as u32;
            self.rebuild(round.lineages, parent, &mut draft, &mut spare);
            let length = draft.word.len();
            probe.expand(length, || self.job.path(&draft.word))?;

            // A child that is no longer than this bucket waits in the next, with credit for the turns saved.
            let placed = |length: usize| {
                let bucket = length.max(round.bucket + 1);
                (bucket, CREDIT * (bucket - length).min(3) as i32)
            };
            let best = self.job.bound();
            let bars: Bars = std::array::from_fn(|cost| match placed(length + cost) {
                _ if length + cost >= best => 0,
                (bucket, _) if bucket + 1 >= best => 1,
                (bucket, credit) => bars[bucket].min(self.hope(bucket)) + credit,
            });
            let effort = expander.expand(&draft, &self.job.left_by(&draft.word), &bars);
            probe.count(LOOPS_COMPARED, effort.compared);
            probe.cut(length, CUT_SIGNATURE, effort.compared - effort.scored);
            probe.cut(length, CUT_SCORE, effort.scored - expander.children.len() as u64);
            for child in &expander.children {
                if child.score == 0 {
                    spare.undo_standard_loop(
                        &draft,
                        child.cut,
                        self.lists.variants[child.variant as usize].word(),
                    );
                    self.job.submit(&spare, probe)?;
                } else if child.length < best {
                    let (bucket, credit) = placed(child.length);
                    offers.push((
                        bucket,
                        Candidate {
                            score: child.score - credit,
                            fingerprint: fingerprint(&child.left, self.seed),
                            length: child.length as u8,
                            lineage: Lineage { parent, source: child.variant, cut: child.cut as u8 },
                        },
                    ));
                }
            }
        }
    }

    /// Makes a word again from its skeleton, which is cheaper than to keep every word.
    fn rebuild(&self, lineages: &[Lineage], node: u32, draft: &mut Draft, spare: &mut Draft) {
        let Lineage { parent, source, cut } = lineages[node as usize];
        if parent == NO_PARENT {
            draft.reset(&self.skeletons[source as usize].word);
        } else {
            self.rebuild(lineages, parent, spare, draft);
            draft.undo_standard_loop(spare, cut.into(), self.lists.variants[source as usize].word());
        }
    }
}
