//! Builds the index: writes each loop in every way, and decides where each is worth listing.

use super::context::{LEVELS, deeper, standard_forms};
use super::group::{GROUP, STEPS, SYMMETRIES, Step, Symmetry, axis};
use super::index::{LISTS, Variant, pair_lists};
use super::loops::{closing_rotation, conjugate, doubled, effect};
use super::triangles::PLACES;
use super::vector::{LANES, Line};
use crate::solver::{Halt, Probe};

/// By the triangles that a loop disturbs, the highest cost at which it is listed at level 0.
const DEAREST: [usize; PLACES + 1] = [0, 12, 12, 12, 11, 11, 10, 9, 9, 8, 8, 8, 8, 8, 8, 6, 6, 6, 6, 6, 6];
/// The same at the deeper levels.
const DEAREST_DEEP: [usize; PLACES + 1] = [0, 8, 8, 8, 7, 7, 6, 5, 5, 5, 5, 4, 4, 4, 4, 3, 3, 3, 3, 3, 3];
/// Up to this cost, a loop at level 0 is listed by context and not by pairs.
const CHEAP: u8 = 5;

/// A variant's place in a list. The order puts the least disturbing loops first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    wrong: u8,
    cost: u8,
    variant: u32,
}

#[derive(Default)]
pub(super) struct Filing {
    pub lines: Vec<Line>,
    lanes: Vec<u32>,
    starts: Vec<u32>,
    least_wrong: Vec<u8>,
    pub variants: Vec<Variant>,
}

impl Filing {
    pub fn new(loops: &[Vec<Step>], probe: &mut Probe) -> Result<Self, Halt> {
        const LABEL: &str = "Building table short-loops";
        let mut filing = Self::default();
        let mut by_context = vec![Vec::new(); super::context::CONTEXTS];
        for (done, word) in loops.iter().enumerate() {
            probe.progress(LABEL, 0.5 * done as f64 / loops.len() as f64)?;
            for variant in variants(word) {
                let (mut is_used, wrong) = (false, variant.effect.wrong());
                places(variant.word(), wrong, |context, cost| {
                    let variant = filing.variants.len() as u32;
                    by_context[context].push(Entry { wrong: wrong as u8, cost: cost as u8, variant });
                    is_used = true;
                });
                filing.variants.extend(is_used.then_some(variant));
            }
        }

        let mut lists: Vec<Vec<Entry>> = vec![Vec::new(); LISTS];
        for (context, entries) in by_context.into_iter().enumerate() {
            let mut entries: Vec<_> = entries
                .into_iter()
                .map(|entry| (filing.variants[entry.variant as usize].effect, entry))
                .collect();
            entries.sort_unstable();
            entries.dedup_by_key(|(effect, _)| *effect);
            for (done, (effect, entry)) in entries.into_iter().enumerate() {
                if done % 4096 == 0 {
                    probe.progress(LABEL, 0.6)?;
                }
                if context >= 2 || entry.cost <= CHEAP {
                    lists[context].push(entry);
                } else {
                    pair_lists(context, &effect, effect.disturbed(), |list| lists[list].push(entry));
                }
            }
        }
        for (done, mut entries) in lists.into_iter().enumerate() {
            if done % 1024 == 0 {
                probe.progress(LABEL, 0.7 + 0.3 * done as f64 / LISTS as f64)?;
            }
            entries.sort_unstable();
            filing.starts.push(filing.lines.len() as u32);
            entries.chunks(LANES).for_each(|entries| filing.push_line(entries));
        }
        filing.starts.push(filing.lines.len() as u32);
        Ok(filing)
    }

    fn push_line(&mut self, entries: &[Entry]) {
        let (mut line, mut lanes) = (Line::EMPTY, [0; LANES]);
        for (lane, entry) in entries.iter().enumerate() {
            let effect = self.variants[entry.variant as usize].effect;
            line.set(lane, effect.signature(effect.disturbed()), entry.cost);
            lanes[lane] = entry.variant;
        }
        self.lines.push(line);
        self.lanes.extend(lanes);
        self.least_wrong.push(entries[0].wrong);
    }

    /// The index's bytes, in order.
    pub fn parts(&self) -> [&[u8]; 5] {
        use bytemuck::cast_slice as bytes;
        [
            bytes(&self.lines),
            bytes(&self.lanes),
            bytes(&self.starts),
            &self.least_wrong,
            bytes(&self.variants),
        ]
    }
}

/// The loop's shifts, their inverses, conjugates and images, as far as any could be listed.
fn variants(word: &[Step]) -> Vec<Variant> {
    let wrong = effect(word).wrong();
    let mut words: Vec<Vec<Step>> =
        doubled(word).iter().flat_map(|twice| twice.windows(word.len())).map(<[Step]>::to_vec).collect();
    // Conjugates merge with at most one turn at the cut.
    let mut fresh = 0;
    while fresh < words.len() {
        let (known, longest) = (words.len(), DEAREST[wrong] + 1);
        for at in fresh..known {
            let (inner, length) = (words[at].clone(), words[at].len());
            let conjugates =
                (0..STEPS as Step).filter(|_| length < longest).map(|step| conjugate(&inner, step));
            words.extend(conjugates.filter(|outer| (length + 1..=longest).contains(&outer.len())));
        }
        fresh = known;
    }
    let least_image = |word: &Vec<Step>| {
        let images = GROUP
            .to_opening(word[0], word[1])
            .map(|symmetry| GROUP.image(symmetry, word.iter().copied()).collect::<Vec<_>>());
        images.into_iter().min().unwrap_or_default()
    };
    words = words.iter().map(least_image).collect();
    words.sort_unstable();
    words.dedup();

    let mut variants = Vec::new();
    for word in words {
        let (effect, needs_match) = (effect(&word), word.len() > DEAREST[wrong] + 2);
        for symmetry in 0..SYMMETRIES as Symmetry {
            let mut image = GROUP.image(symmetry, word.iter().copied()).peekable();
            if !needs_match || standard_forms().iter().any(|(_, next)| image.peek() == Some(next)) {
                let names = &GROUP.symmetries[usize::from(symmetry)].triangles;
                let effect = effect.renamed(effect.disturbed(), |corner| names[usize::from(corner)]).0;
                variants.push(Variant::new(effect, &image.collect::<Vec<_>>()));
            }
        }
    }
    variants
}

/// Gives `list` each context in which the loop is worth listing, and the turns that it costs there.
fn places(word: &[Step], wrong: usize, mut list: impl FnMut(usize, usize)) {
    let last_axis = GROUP.image(closing_rotation(word), word.last().copied()).map(axis).sum::<u8>();
    let is_conjugate = last_axis == axis(word[0]);
    // A turn that cancels saves two turns, and one that merges saves one.
    let saved = |own: Step, other: Step| usize::from(own == other) + usize::from(axis(own) == axis(other));
    for (form, (before, next)) in standard_forms().iter().copied().enumerate() {
        // The cut before or after this one has the same insertion.
        if is_conjugate && (last_axis == before || word[0] == next) {
            continue;
        }
        let mut cost = word.len() - usize::from(last_axis == before) - saved(word[0], next);
        if cost <= DEAREST[wrong] {
            list(form, cost);
        }
        let mut context = form;
        for level in (1..LEVELS).take_while(|_| word[0] == next) {
            for step in (0..4).map(|amount| 4 * axis(word[level]) + amount) {
                let cost = cost.saturating_sub(saved(word[level], step));
                if cost <= DEAREST_DEEP[wrong] {
                    list(deeper(context, word[level - 1], step), cost);
                }
            }
            (context, cost) = (deeper(context, word[level - 1], word[level]), cost.saturating_sub(2));
        }
    }
}
