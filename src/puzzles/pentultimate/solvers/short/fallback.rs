//! Finishes any skeleton at once, a triangle at a time, so that there is always an answer.

use std::collections::{HashMap, VecDeque};

use super::group::{GROUP, STEPS, Step, inverse};
use super::insertion::Draft;
use super::job::Job;
use super::loops::{conjugate, effect};
use super::triangles::Triangles;
use crate::solver::Halt;

/// A loop for each of the 20,520 ways to cycle three triangles.
pub(super) struct ThreeCycles(Vec<(Triangles, Vec<Step>)>);

impl ThreeCycles {
    /// Conjugates the first of `loops` that cycles three triangles.
    pub fn new(loops: &[Vec<Step>]) -> Self {
        let seed =
            loops.iter().map(|word| (effect(word), word.clone())).find(|(effect, _)| effect.wrong() == 3);
        let mut known: HashMap<Triangles, Vec<Step>> = seed.into_iter().collect();
        let mut queue: VecDeque<Triangles> = known.keys().copied().collect();
        while let Some(inner) = queue.pop_front() {
            for step in 0..STEPS as Step {
                let names = &GROUP.steps[usize::from(inverse(step))].triangles;
                let outer = inner.renamed(inner.disturbed(), |corner| names[usize::from(corner)]).0;
                if !known.contains_key(&outer) {
                    known.insert(outer, conjugate(&known[&inner], step));
                    queue.push_back(outer);
                }
            }
        }
        let mut cycles: Vec<_> = known.into_iter().collect();
        cycles.sort_unstable_by_key(|(effect, word)| (word.len(), *effect));
        Self(cycles)
    }

    pub fn finish(&self, job: &Job, skeleton: &[Step]) -> Result<Draft, Halt> {
        let (mut draft, mut spare) = (Draft::of(skeleton), Draft::default());
        // Twisted triangles that are at home take two cycles, of which the first gains nothing.
        for _ in 0..40 {
            let left = job.left_by(&draft.word);
            let gain = |(effect, _): &&(Triangles, _)| effect.differences(&left);
            match self.0.iter().min_by_key(gain) {
                Some((_, word)) if left != Triangles::SOLVED => spare.undo_loop(&draft, 0, word),
                _ => return Ok(draft),
            }
            std::mem::swap(&mut draft, &mut spare);
        }
        Err(Halt::Failed("the three-cycles did not finish the triangles".to_owned()))
    }
}
