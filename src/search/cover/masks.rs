//! The fewest-options search once the open items fit one, two or four machine words.
//!
//! Each live option is a mask of its items, and each node holds the list of its live masks, so
//! the matrix shrinks at every step. One pass of ANDs and ORs over the list tells whether a child
//! is dead, which most are. Carry-save adders count the options of all items at once.

use super::DeadEnd;
use super::bits::{self, Bits};
use super::tally::Tally;
use super::walk::Walk;
use crate::solver::Halt;

const MAX_ITEMS: usize = 256;
/// Lists are padded with empty masks to a multiple of this.
const STRIDE: usize = 8;

/// Searches below the current node, or returns `None` if it has too many open items as yet.
pub(super) fn search(
    tally: &Tally,
    live: &[u64],
    uses_cpu_extensions: bool,
    walk: &mut Walk,
) -> Option<Result<(), Halt>> {
    // Just above a word boundary, a few more steps in the slow matrix halve the cost of the rest.
    match tally.open_item_count() {
        ..=64 => Some(Search::<1>::run(tally, live, uses_cpu_extensions, walk)),
        89..=128 => Some(Search::<2>::run(tally, live, uses_cpu_extensions, walk)),
        153..=MAX_ITEMS => Some(Search::<4>::run(tally, live, uses_cpu_extensions, walk)),
        _ => None,
    }
}

/// What a node still has to do.
#[derive(Clone, Copy)]
struct Demand<const WORDS: usize> {
    /// The items that must be in another option.
    needed: Bits<WORDS>,
    /// The cells that may be.
    optional: Bits<WORDS>,
    gaps_left: u32,
}

/// One level's memory, kept for the next node at that level.
#[derive(Default)]
struct Scratch<const WORDS: usize> {
    branches: Vec<Bits<WORDS>>,
    child: Vec<Bits<WORDS>>,
}

/// The way back from masks to options, which only solutions and onlookers need.
struct Names<const WORDS: usize> {
    entries: Vec<(Bits<WORDS>, u32)>,
    is_sorted: bool,
    /// The last path that was asked about. The next one mostly starts the same way.
    masks: Vec<Bits<WORDS>>,
    options: Vec<u32>,
}

impl<const WORDS: usize> Names<WORDS> {
    fn options(&mut self, path: &[Bits<WORDS>]) -> &[u32] {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.entries.sort_unstable();
        }
        let shared = self.masks.iter().zip(path).take_while(|(old, new)| old == new).count();
        self.masks.truncate(shared);
        self.options.truncate(shared);
        for mask in &path[shared..] {
            self.masks.push(*mask);
            self.options.push(self.entries[self.entries.partition_point(|(other, _)| other < mask)].1);
        }
        &self.options
    }
}

struct Search<'s, 'a, 'p, const WORDS: usize> {
    walk: &'s mut Walk<'a, 'p>,
    names: Names<WORDS>,
    cells: Bits<WORDS>,
    /// The groups that do not simply give one more option, as a cell does.
    counted: Bits<WORDS>,
    /// By item: how many more options a counted group may give, and how many of those it need not.
    left: [u32; MAX_ITEMS],
    spare: [u32; MAX_ITEMS],
    path: Vec<Bits<WORDS>>,
    scratch: Vec<Scratch<WORDS>>,
}

impl<const WORDS: usize> Search<'_, '_, '_, WORDS> {
    fn run(tally: &Tally, live: &[u64], uses_cpu_extensions: bool, walk: &mut Walk) -> Result<(), Halt> {
        let cover = tally.cover;
        let mut search = Search::<WORDS> {
            walk,
            names: Names { entries: Vec::new(), is_sorted: false, masks: Vec::new(), options: Vec::new() },
            cells: Bits::EMPTY,
            counted: Bits::EMPTY,
            left: [0; MAX_ITEMS],
            spare: [0; MAX_ITEMS],
            path: Vec::new(),
            scratch: Vec::new(),
        };
        let mut demand = Demand { needed: Bits::EMPTY, optional: Bits::EMPTY, gaps_left: tally.gaps_left };
        let mut bit_of = vec![0_u8; cover.item_count()];
        for (index, item) in tally.open_items().enumerate() {
            bit_of[item] = index as u8;
            let (bit, group) = (Bits::single(index), tally.group(item));
            let is_needed = group.map_or_else(|| tally.is_exact(item), |group| tally.need(group) > 0);
            demand.needed = demand.needed | bit.when(is_needed);
            demand.optional = demand.optional | bit.when(group.is_none() && !is_needed);
            search.cells = search.cells | bit.when(group.is_none());
            if let Some(group) = group.filter(|_| !tally.is_exact(item)) {
                search.counted = search.counted | bit;
                search.left[index] = tally.left[group];
                search.spare[index] = tally.left[group] - tally.need(group);
            }
        }
        search.names.entries.extend(bits::ones(live).map(|option| {
            let items = cover.items_of(option as u32).map(|item| Bits::single(bit_of[item].into()));
            (items.fold(Bits::EMPTY, |mask, bit| mask | bit), option as u32)
        }));
        let mut list: Vec<_> = search.names.entries.iter().map(|(mask, _)| *mask).collect();
        let len = list.len();
        list.resize(len.next_multiple_of(STRIDE), Bits::EMPTY);

        let child = &mut Vec::new();
        if uses_cpu_extensions && has_cpu_extensions() {
            search.enter::<true>(&list, len, Bits::EMPTY, demand, child, 0)
        } else {
            search.enter::<false>(&list, len, Bits::EMPTY, demand, child, 0)
        }
    }

    /// Visits the child whose list is the first `len` of `list` less the masks that meet `blocked`.
    /// `demand` is the child's. `EXTENDED` may be set only if [`has_cpu_extensions`].
    #[inline(always)]
    fn enter<const EXTENDED: bool>(
        &mut self,
        list: &[Bits<WORDS>],
        len: usize,
        blocked: Bits<WORDS>,
        mut demand: Demand<WORDS>,
        child: &mut Vec<Bits<WORDS>>,
        level: usize,
    ) -> Result<(), Halt> {
        // A gap blocks one cell, and the start none. An option blocks its cells, and is a node.
        let is_node = self.path.last().is_some_and(|mask| mask.meets(blocked));
        let reach = reach(list, blocked);
        let mut dead_end = None;
        let unreached = demand.needed & !reach;
        if !unreached.is_empty() {
            dead_end = Some(if unreached.meets(self.cells) { DeadEnd::Cell } else { DeadEnd::Group });
        } else if !demand.optional.is_empty() {
            match demand.gaps_left.checked_sub((demand.optional & !reach).len()) {
                None => dead_end = Some(DeadEnd::Gaps),
                Some(gaps_left) => {
                    let optional = demand.optional & reach;
                    let needed = demand.needed | optional.when(gaps_left == 0);
                    demand = Demand { needed, optional: optional.when(gaps_left > 0), gaps_left };
                }
            }
        }
        if let Some(cause) = dead_end {
            if is_node {
                self.walk.cut(self.path.len(), cause);
            }
            return Ok(());
        }
        if is_node {
            self.walk.expand(self.path.len(), || self.names.options(&self.path).to_vec())?;
        }
        if reach.is_empty() {
            return self.solved();
        }
        let len = select(&list[..len], child, |mask| !mask.meets(blocked));
        child[len..len + STRIDE].fill(Bits::EMPTY);
        let child = &mut child[..len.next_multiple_of(STRIDE)];
        #[cfg(target_arch = "x86_64")]
        if EXTENDED {
            // SAFETY: `EXTENDED` is set only once the features have been detected.
            return unsafe { self.branch_extended(child, len, demand, level) };
        }
        self.branch_portable(child, len, demand, level)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    #[inline(never)]
    fn branch_extended(
        &mut self,
        list: &mut [Bits<WORDS>],
        len: usize,
        demand: Demand<WORDS>,
        level: usize,
    ) -> Result<(), Halt> {
        self.branch::<true>(list, len, demand, level)
    }

    #[inline(never)]
    fn branch_portable(
        &mut self,
        list: &mut [Bits<WORDS>],
        len: usize,
        demand: Demand<WORDS>,
        level: usize,
    ) -> Result<(), Halt> {
        self.branch::<false>(list, len, demand, level)
    }

    /// Visits the children of a node whose every demanded item is in some mask of `list`.
    #[inline(always)]
    fn branch<const EXTENDED: bool>(
        &mut self,
        list: &mut [Bits<WORDS>],
        len: usize,
        demand: Demand<WORDS>,
        level: usize,
    ) -> Result<(), Halt> {
        let Demand { needed, optional, gaps_left } = demand;
        let is_sparse = || !needed.is_empty() && gaps_left * 2 > (needed & self.cells | optional).len();
        let choices = if optional.is_empty() || is_sparse() { needed } else { needed | optional };
        let rarest = rarest(list, choices);
        let item = Bits::single((rarest & needed).or_else(rarest).first());

        if self.scratch.len() == level {
            self.scratch.push(Scratch::default());
        }
        let Scratch { mut branches, mut child } = std::mem::take(&mut self.scratch[level]);
        let count = select(&list[..len], &mut branches, |mask| mask.meets(item));
        for &mask in &branches[..count] {
            let mut blocked = mask;
            let mut rest = Demand { needed: needed & !mask, optional: optional & !mask, gaps_left };
            let group = mask & self.counted;
            let counted = (!group.is_empty()).then(|| group.first());
            if let Some(index) = counted {
                self.left[index] -= 1;
                blocked = blocked ^ group.when(self.left[index] > 0);
                rest.needed = rest.needed | group.when(self.left[index] > self.spare[index]);
            }
            self.path.push(mask);
            self.enter::<EXTENDED>(list, len, blocked, rest, &mut child, level + 1)?;
            self.path.pop();
            if let Some(index) = counted {
                self.left[index] += 1;
                if group == item {
                    // Every solution with this option has now been seen.
                    list.iter_mut().for_each(|other| *other = other.when(*other != mask));
                }
            }
        }
        if item.meets(optional) {
            let rest = Demand { needed, optional: optional ^ item, gaps_left: gaps_left - 1 };
            self.enter::<EXTENDED>(list, len, item, rest, &mut child, level + 1)?;
        }
        self.scratch[level] = Scratch { branches, child };
        Ok(())
    }

    #[inline(never)]
    fn solved(&mut self) -> Result<(), Halt> {
        let rest = if self.walk.needs_options { self.names.options(&self.path) } else { &[] };
        self.walk.solved(rest)
    }
}

fn has_cpu_extensions() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// The union of the masks that avoid `blocked`.
#[inline(always)]
fn reach<const WORDS: usize>(list: &[Bits<WORDS>], blocked: Bits<WORDS>) -> Bits<WORDS> {
    let mut lanes = [Bits::EMPTY; STRIDE];
    for masks in list.as_chunks::<STRIDE>().0 {
        for (lane, mask) in lanes.iter_mut().zip(masks) {
            *lane = *lane | mask.when(!mask.meets(blocked));
        }
    }
    lanes.into_iter().fold(Bits::EMPTY, |all, lane| all | lane)
}

/// Copies the masks that pass to the start of `chosen`, with no branch, and returns their number.
/// Leaves room for padding after them.
#[inline(always)]
fn select<const WORDS: usize>(
    list: &[Bits<WORDS>],
    chosen: &mut Vec<Bits<WORDS>>,
    passes: impl Fn(Bits<WORDS>) -> bool,
) -> usize {
    if chosen.len() < list.len() + STRIDE {
        chosen.resize(list.len() + STRIDE, Bits::EMPTY);
    }
    let chosen = chosen.as_mut_slice();
    let mut count = 0;
    for &mask in list {
        // SAFETY: `count` is at most the number of masks before this one, and `chosen` is longer than `list`.
        *unsafe { chosen.get_unchecked_mut(count) } = mask;
        count += usize::from(passes(mask));
    }
    count
}

/// Those of `choices` that are in the fewest masks. Counts from 128 up are not told apart well.
#[inline(always)]
fn rarest<const WORDS: usize>(list: &[Bits<WORDS>], choices: Bits<WORDS>) -> Bits<WORDS> {
    /// Adds two one-bit numbers to each item's digit, and returns the carries.
    #[inline(always)]
    fn add<const WORDS: usize>(digit: &mut Bits<WORDS>, a: Bits<WORDS>, b: Bits<WORDS>) -> Bits<WORDS> {
        let odd = a ^ b;
        let carry = a & b | odd & *digit;
        *digit = *digit ^ odd;
        carry
    }

    let mut digits = [Bits::EMPTY; 8];
    let [ones, twos, fours, higher @ .., overflow] = &mut digits;
    for masks in list.as_chunks::<STRIDE>().0 {
        let low = (add(ones, masks[0], masks[1]), add(ones, masks[2], masks[3]));
        let high = (add(ones, masks[4], masks[5]), add(ones, masks[6], masks[7]));
        let mut carry = add(fours, add(twos, low.0, low.1), add(twos, high.0, high.1));
        for digit in higher.iter_mut() {
            carry = add(digit, carry, Bits::EMPTY);
        }
        *overflow = *overflow | carry;
    }
    digits.into_iter().rev().fold(choices, |rarest, digit| (rarest & !digit).or_else(rarest))
}
