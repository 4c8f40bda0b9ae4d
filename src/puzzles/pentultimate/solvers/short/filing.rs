//! Builds the index: writes each loop in every way, and decides where each is worth listing.

use super::context::{LEVELS, deeper, standard_forms};
use super::group::{GROUP, STEPS, SYMMETRIES, Step, Symmetry, axis};
use super::index::{LISTS, Variant, exact_list, pair_lists};
use super::loops::{closing_rotation, conjugate, doubled, effect};
use super::triangles::PLACES;
use super::vector::{LANES, Line, Signature};
use crate::solver::{Halt, Probe};

/// By the triangles that a loop disturbs, the highest cost at which it is listed at level 0.
const DEAREST: [usize; PLACES + 1] = [0, 13, 13, 13, 13, 13, 13, 11, 10, 8, 8, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6];
/// The same at the deeper levels.
const DEAREST_DEEP: [usize; PLACES + 1] = [0, 9, 9, 9, 8, 8, 7, 5, 5, 5, 5, 4, 4, 4, 4, 3, 3, 3, 3, 3, 3];
/// From this cost a loop must put two triangles right, and is listed by pairs.
const PAIRED_FROM: u8 = 6;
/// From this cost it must put most of its triangles right, so that a few of the pairs will find it.
const SPARSE_FROM: u8 = 9;
/// From this cost it is worth having only if it finishes the solution.
const EXACT_FROM: u8 = 12;
/// Entries are sorted in bins of this many lists, so that no step is long.
const LISTS_PER_BIN: usize = 1024;
const LABEL: &str = "Building table short-loops";

/// A variant's place in a list. The order puts the least disturbing loops first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    list: u32,
    wrong: u8,
    signature: Signature,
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
    /// Files the loops of up to `longest` turns, their conjugates included.
    pub fn new(loops: &[Vec<Step>], longest: usize, probe: &mut Probe) -> Result<Self, Halt> {
        let mut filing = Self::default();
        let mut bins = vec![Vec::new(); LISTS.div_ceil(LISTS_PER_BIN)];
        for (done, word) in loops.iter().enumerate().filter(|(_, word)| word.len() <= longest) {
            // The short loops come first, and have far more conjugates.
            probe.progress(LABEL, 0.6 * (done as f64 / loops.len() as f64).powf(0.2))?;
            for spelling in spellings(word, longest.min(DEAREST[effect(word).wrong()] + 1)) {
                probe.poll()?;
                filing.file_images(&spelling, &mut bins);
            }
        }
        for (done, mut entries) in bins.into_iter().enumerate() {
            probe.progress(LABEL, 0.6 + 0.4 * (done * LISTS_PER_BIN) as f64 / LISTS as f64)?;
            entries.sort_unstable();
            entries.dedup_by_key(|entry| (entry.list, entry.signature));
            for list in entries.chunk_by(|a, b| a.list == b.list) {
                filing.starts.resize(list[0].list as usize + 1, filing.lines.len() as u32);
                list.chunks(LANES).for_each(|entries| filing.push_line(entries));
            }
        }
        filing.starts.resize(LISTS + 1, filing.lines.len() as u32);
        Ok(filing)
    }

    fn file_images(&mut self, word: &[Step], bins: &mut [Vec<Entry>]) {
        let effect = effect(word);
        let (disturbed, wrong) = (effect.disturbed(), effect.wrong());
        // The last turn, as it would stand before the first if the loop were run twice.
        let last: Step = GROUP.image(closing_rotation(word), word.last().copied()).sum();
        let (mut image, mut listings) = (Vec::new(), Vec::new());
        for symmetry in 0..SYMMETRIES as Symmetry {
            image.clear();
            image.extend(GROUP.image(symmetry, word.iter().copied().take(LEVELS)));
            let last_axis = axis(GROUP.image(symmetry, [last]).sum());
            contexts(&image, word.len(), last_axis, wrong, &mut listings);
            if listings.is_empty() {
                continue;
            }
            let names = &GROUP.symmetries[usize::from(symmetry)].triangles;
            let (effect, disturbed) = effect.renamed(disturbed, |corner| names[usize::from(corner)]);
            let (signature, variant) = (effect.signature(disturbed), self.variants.len() as u32);
            self.variants.push(Variant::new(effect, GROUP.image(symmetry, word.iter().copied())));
            for (context, cost) in listings.drain(..) {
                let mut enter = |list: usize| {
                    let entry = Entry { list: list as u32, wrong: wrong as u8, signature, cost, variant };
                    bins[list / LISTS_PER_BIN].push(entry);
                };
                if context >= standard_forms().len() || cost < PAIRED_FROM {
                    enter(context);
                } else if cost < EXACT_FROM {
                    pair_lists(context, &effect, disturbed, cost >= SPARSE_FROM, enter);
                } else {
                    enter(exact_list(context, signature));
                }
            }
        }
    }

    fn push_line(&mut self, entries: &[Entry]) {
        let (mut line, mut lanes) = (Line::EMPTY, [0; LANES]);
        for (lane, entry) in entries.iter().enumerate() {
            line.set(lane, entry.signature, entry.cost);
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

/// Up to symmetry: the loop's shifts, their inverses, and their conjugates of up to `longest` turns.
fn spellings(word: &[Step], longest: usize) -> Vec<Vec<Step>> {
    let mut by_length = vec![Vec::new(); longest.max(word.len()) + 1];
    let shifts = doubled(word);
    by_length[word.len()].extend(shifts.iter().flat_map(|twice| twice.windows(word.len())).map(least_image));
    for length in word.len()..by_length.len() {
        let mut words = std::mem::take(&mut by_length[length]);
        words.sort_unstable();
        words.dedup();
        for inner in words.iter().filter(|_| length < longest) {
            let conjugates = (0..STEPS as Step).map(|step| conjugate(inner, step));
            for outer in conjugates.filter(|outer| (length + 1..=longest).contains(&outer.len())) {
                by_length[outer.len()].push(least_image(&outer));
            }
        }
        by_length[length] = words;
    }
    by_length.into_iter().flatten().collect()
}

fn least_image(word: &[Step]) -> Vec<Step> {
    let image = |symmetry| GROUP.image(symmetry, word.iter().copied()).collect();
    let [first, second]: [Vec<Step>; 2] = GROUP.to_opening(word[0], word[1]).map(image);
    first.min(second)
}

/// Appends each context in which a loop is worth listing, with the turns that it costs there.
/// `head` is its first [`LEVELS`] turns.
fn contexts(head: &[Step], length: usize, last_axis: u8, wrong: usize, listings: &mut Vec<(usize, u8)>) {
    let is_conjugate = last_axis == axis(head[0]);
    // A turn that cancels saves two turns, and one that merges saves one.
    let saved = |own: Step, other: Step| usize::from(own == other) + usize::from(axis(own) == axis(other));
    for (form, (before, next)) in standard_forms().iter().copied().enumerate() {
        // The cut before or after this one has the same insertion.
        if is_conjugate && (last_axis == before || head[0] == next) {
            continue;
        }
        let mut cost = length - usize::from(last_axis == before) - saved(head[0], next);
        if cost <= DEAREST[wrong] {
            listings.push((form, cost as u8));
        }
        let mut context = form;
        for level in (1..LEVELS).take_while(|_| head[0] == next) {
            for step in (0..4).map(|amount| 4 * axis(head[level]) + amount) {
                let cost = cost.saturating_sub(saved(head[level], step));
                if cost <= DEAREST_DEEP[wrong] {
                    listings.push((deeper(context, head[level - 1], step), cost as u8));
                }
            }
            (context, cost) = (deeper(context, head[level - 1], head[level]), cost.saturating_sub(2));
        }
    }
}
