//! Finds the insertions into one word that are good enough for the beam.

use super::context::{LEVELS, deeper, standardize};
use super::group::{GROUP, Step, Symmetry};
use super::index::{Lists, exact_list, pair_lists};
use super::insertion::Draft;
use super::score::{UNIT, score};
use super::triangles::Triangles;
use super::vector::{Allowance, COSTS, Kernel, LANES, Signature};
use crate::search::prefetch::prefetch;

/// Cycles lower a score, so a child may have this much more wrong than its bar suggests.
const CYCLE_SLACK: i32 = 25;
/// Loops that disturb more triangles than this beyond the wrong ones are passed over.
const MOST_BROKEN: usize = 2;
/// No loop that is listed by its whole effect disturbs more triangles than this.
const MOST_FINISHED: usize = 6;
/// How many lists ahead their starts are fetched into the cache.
const FETCH_AHEAD: usize = 32;

/// For each cost, the score that a child must be under.
pub(super) type Bars = [i32; COSTS];

pub(super) struct Child {
    pub cut: usize,
    pub variant: u32,
    pub score: i32,
    pub length: usize,
    /// The triangles that it leaves wrong, as seen from the start of the word.
    pub left: Triangles,
}

/// A place between two turns, seen in its standard form.
struct Cut {
    /// The turns before it.
    prefix: Triangles,
    symmetry: Symmetry,
    /// The effect that an insertion here would have to undo.
    residue: Triangles,
    signature: Signature,
    contexts: [u32; LEVELS],
    context_count: usize,
    /// Where its pairs' lists end among those of all cuts.
    pairs_end: usize,
    /// The same for its lines.
    lines_end: usize,
}

/// One thread's working space.
pub(super) struct Expander<'a> {
    lists: Lists<'a>,
    kernel: Kernel,
    cuts: Vec<Cut>,
    pairs: Vec<u32>,
    /// The lines that the cuts are compared with, cut after cut.
    lines: Vec<u32>,
    passed: Vec<u32>,
    /// The cut, variant and cost of each loop whose signature passed.
    hits: Vec<(u8, u32, u8)>,
    spliced: Draft,
    pub children: Vec<Child>,
}

/// How many loops one expansion compared by signature, and how many of them in full.
pub(super) struct Effort {
    pub compared: u64,
    pub scored: u64,
}

impl<'a> Expander<'a> {
    pub fn new(lists: Lists<'a>, kernel: Kernel) -> Self {
        Self {
            lists,
            kernel,
            cuts: Vec::new(),
            pairs: Vec::new(),
            lines: Vec::new(),
            passed: Vec::new(),
            hits: Vec::new(),
            spliced: Draft::default(),
            children: Vec::new(),
        }
    }

    /// Fills `children` for a word that leaves the triangles `left`.
    pub fn expand(&mut self, draft: &Draft, left: &Triangles, bars: &Bars) -> Effort {
        let mut allowance: Allowance = bars
            .map(|bar| if bar > 0 { (bar.saturating_add(CYCLE_SLACK) / UNIT + 1).min(21) as u8 } else { 0 });
        allowance[COSTS - 1] = 0;
        self.survey(&draft.word, left);
        let widest = (left.wrong() + MOST_BROKEN) as u8;
        self.lines.clear();
        (0..self.cuts.len()).for_each(|cut| self.gather(cut, widest));
        self.hits.clear();
        let mut start = 0;
        for (cut, Cut { signature, lines_end, .. }) in self.cuts.iter().enumerate() {
            self.kernel.sift(
                self.lists.lines,
                &self.lines[start..],
                lines_end - start,
                *signature,
                &allowance,
                &mut self.passed,
            );
            start = *lines_end;
            for lane in self.passed.drain(..) {
                prefetch(&self.lists.lanes[lane as usize]);
                self.hits.push((
                    cut as u8,
                    lane,
                    self.lists.lines[lane as usize / LANES].cost(lane as usize % LANES) as u8,
                ));
            }
        }
        for (_, lane, _) in &mut self.hits {
            *lane = self.lists.lanes[*lane as usize];
            prefetch(&self.lists.variants[*lane as usize]);
        }
        self.judge(draft, bars, &allowance);
        Effort { compared: (self.lines.len() * LANES) as u64, scored: self.hits.len() as u64 }
    }

    /// Works out every cut's residue and lists.
    fn survey(&mut self, word: &[Step], left: &Triangles) {
        let (group, disturbed) = (&*GROUP, left.disturbed());
        let may_finish = left.wrong() <= MOST_FINISHED;
        self.cuts.clear();
        self.pairs.clear();
        let mut prefix = Triangles::SOLVED;
        for cut in 0..=word.len() {
            let (symmetry, form) = standardize(word, cut);
            let names = &group.symmetries[usize::from(symmetry)].triangles;
            let (residue, places) = left.renamed(disturbed, |corner| names[usize::from(prefix.send(corner))]);
            let signature = residue.signature(places);
            let mut look_up = |list: usize| self.pairs.push(list as u32);
            pair_lists(form, &residue, places, false, &mut look_up);
            if may_finish {
                look_up(exact_list(form, signature));
            }
            let (mut contexts, mut context_count) = ([form as u32; LEVELS], 1);
            let mut ahead = group.image(symmetry, word[cut..].iter().copied().take(LEVELS));
            let mut last = ahead.next().unwrap_or(0);
            for step in ahead {
                contexts[context_count] = deeper(contexts[context_count - 1] as usize, last, step) as u32;
                (context_count, last) = (context_count + 1, step);
            }
            self.cuts.push(Cut {
                prefix,
                symmetry,
                residue,
                signature,
                contexts,
                context_count,
                pairs_end: self.pairs.len(),
                lines_end: 0,
            });
            if let Some(step) = word.get(cut) {
                prefix = prefix.moved(&group.steps[usize::from(*step)].triangles);
            }
        }
    }

    /// Lists a cut's lines, leaving out those whose loops disturb more than `widest` triangles.
    fn gather(&mut self, index: usize, widest: u8) {
        let (cut, lists, lines) = (&self.cuts[index], &self.lists, &mut self.lines);
        for context in &cut.contexts[..cut.context_count] {
            lines.extend(
                lists
                    .lines_of(*context as usize)
                    .take_while(|line| lists.least_wrong[*line as usize] <= widest),
            );
        }
        let pairs_start = index.checked_sub(1).map_or(0, |before| self.cuts[before].pairs_end);
        for (at, list) in self.pairs[..cut.pairs_end].iter().enumerate().skip(pairs_start) {
            if let Some(later) = self.pairs.get(at + FETCH_AHEAD) {
                prefetch(&lists.starts[*later as usize]);
            }
            // Most lists are short. Writing four and dropping the excess spares a mispredicted branch.
            let (range, known) = (lists.lines_of(*list as usize), lines.len());
            lines.extend_from_slice(&[range.start, range.start + 1, range.start + 2, range.start + 3]);
            if range.len() > 4 {
                lines.extend(range.start + 4..range.end);
            }
            lines.truncate(known + range.len());
        }
        self.cuts[index].lines_end = lines.len();
    }

    /// Keeps the hits that are as good as their signatures promised.
    fn judge(&mut self, draft: &Draft, bars: &Bars, allowance: &Allowance) {
        self.children.clear();
        for (index, variant, cost) in self.hits.iter().copied() {
            let (index, cost) = (usize::from(index), usize::from(cost));
            let (cut, found) = (&self.cuts[index], &self.lists.variants[variant as usize]);
            let is_repeat = || {
                self.children
                    .iter()
                    .rev()
                    .take_while(|child| child.cut == index)
                    .take(8)
                    .any(|child| child.variant == variant)
            };
            if found.effect.differences(&cut.residue) >= usize::from(allowance[cost]) || is_repeat() {
                continue;
            }
            let residue = found.effect.inverse().then(&cut.residue);
            let score = score(&residue);
            if score < bars[cost] {
                self.spliced.undo_standard_loop(draft, index, found.word());
                let names =
                    &GROUP.symmetries[usize::from(GROUP.inverses[usize::from(cut.symmetry)])].triangles;
                let back = cut.prefix.inverse();
                let left =
                    residue.renamed(residue.disturbed(), |corner| back.send(names[usize::from(corner)])).0;
                self.children.push(Child {
                    cut: index,
                    variant,
                    score,
                    length: self.spliced.word.len(),
                    left,
                });
            }
        }
    }
}
