//! The search tree: Knuth's Algorithm X, with the multiplicities of his Algorithm M.
//!
//! It keeps its own stack, since a solution may take tens of thousands of options.

use super::tally::Tally;
use super::walk::Walk;
use super::{Cover, DeadEnd};
use crate::solver::Halt;

/// The options that are still live, by item. Changes are undone in reverse order.
pub(crate) trait Candidates: Clone + Send + Sync {
    /// The number of an open item's options. Counting may stop at `enough`.
    fn count(&self, item: usize, enough: u32) -> u32;

    /// An open item's next option, in ascending order. `cursor` starts at 0.
    fn next(&self, item: usize, cursor: &mut u32) -> Option<u32>;

    /// Removes every option with this item.
    fn close(&mut self, item: usize);

    fn reopen(&mut self, item: usize);

    /// Removes one live option.
    fn hide(&mut self, option: u32);

    fn unhide(&mut self, option: u32);

    /// Searches everything below the current node by some faster means, if there is one.
    fn finish(&mut self, _tally: &Tally, _rule: Rule, _walk: &mut Walk) -> Option<Result<(), Halt>> {
        None
    }
}

/// Which item a node branches on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// The cell or group with the fewest options.
    Fewest,
    FirstCell,
    /// The first group that must give another option.
    FirstGroup,
}

/// An edge of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Take(u32),
    /// Takes an option and rules out the earlier ones of its group, so that each set of a
    /// group's options comes up in one order only.
    TakeFirst(u32),
    Gap(u32),
}

impl Step {
    pub fn option(self) -> Option<u32> {
        match self {
            Self::Take(option) | Self::TakeFirst(option) => Some(option),
            Self::Gap(_) => None,
        }
    }
}

pub(super) fn options_of(path: &[Step]) -> Vec<u32> {
    path.iter().filter_map(|step| step.option()).collect()
}

/// The children of a node that have not been visited yet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    item: usize,
    cursor: u32,
    ends_with_gap: bool,
}

pub(super) enum Node {
    Solved,
    Dead(DeadEnd),
    Inner(Branch),
}

/// A cursor in the tree.
#[derive(Clone)]
pub(crate) struct Tree<'a, C> {
    pub(super) tally: Tally<'a>,
    pub(super) candidates: C,
    pub rule: Rule,
    /// Each step, with how many options were hidden before it.
    path: Vec<(Step, usize)>,
    hidden: Vec<u32>,
}

impl<'a, C: Candidates> Tree<'a, C> {
    pub fn new(cover: &'a Cover, candidates: C, rule: Rule) -> Self {
        Self { tally: Tally::new(cover), candidates, rule, path: Vec::new(), hidden: Vec::new() }
    }

    pub fn cover(&self) -> &'a Cover {
        self.tally.cover
    }

    pub(super) fn go_to(&mut self, path: &[Step]) {
        let shared = self.path.iter().zip(path).take_while(|((mine, _), step)| mine == *step).count();
        while self.path.len() > shared {
            self.pop();
        }
        path[shared..].iter().for_each(|step| self.push(*step));
    }

    pub(super) fn node(&self) -> Node {
        let chosen = match (self.tally.verdict(), self.rule) {
            (Some(verdict), _) => verdict.map(|()| None),
            (None, Rule::Fewest) => self.fewest(),
            (None, Rule::FirstCell) => self.first_cell(),
            (None, Rule::FirstGroup) => self.first_group(),
        };
        match chosen {
            Ok(Some((item, ends_with_gap))) => Node::Inner(Branch { item, cursor: 0, ends_with_gap }),
            Ok(None) => Node::Solved,
            Err(cause) => Node::Dead(cause),
        }
    }

    /// The next child of the current node, whose branch this is.
    pub(super) fn next_step(&self, branch: &mut Branch) -> Option<Step> {
        if branch.cursor == u32::MAX {
            return None;
        }
        let Some(option) = self.candidates.next(branch.item, &mut branch.cursor) else {
            branch.cursor = u32::MAX;
            return branch.ends_with_gap.then_some(Step::Gap(branch.item as u32));
        };
        let has_more_copies = self.tally.group(branch.item).is_some_and(|group| self.tally.left[group] > 1);
        Some(if has_more_copies { Step::TakeFirst(option) } else { Step::Take(option) })
    }

    pub(super) fn steps(&self, mut branch: Branch) -> impl Iterator<Item = Step> {
        std::iter::from_fn(move || self.next_step(&mut branch))
    }

    /// Visits every solution at or below the current node, which `walk.taken` leads to.
    /// `is_new` says that the node itself has not been counted yet.
    pub(super) fn search(&mut self, walk: &mut Walk, is_new: bool) -> Result<(), Halt> {
        // Dead ends and gaps are not nodes, yet in a large problem a run of them takes long.
        const STEPS_BETWEEN_POLLS: u32 = 16;
        let mut steps_taken = 0_u32;
        let mut branches = Vec::from_iter(self.arrive(walk, is_new)?);
        while let Some(branch) = branches.last_mut() {
            if let Some(step) = self.next_step(branch) {
                steps_taken = steps_taken.wrapping_add(1);
                if steps_taken.is_multiple_of(STEPS_BETWEEN_POLLS) {
                    walk.probe.poll()?;
                }
                self.push(step);
                walk.taken.extend(step.option());
                if let Some(below) = self.arrive(walk, step.option().is_some())? {
                    branches.push(below);
                    continue;
                }
            } else {
                branches.pop();
                if branches.is_empty() {
                    break;
                }
            }
            if self.pop().is_some() {
                walk.taken.pop();
            }
        }
        Ok(())
    }

    /// Deals with the current node, and returns its branch if its children are still to do.
    fn arrive(&mut self, walk: &mut Walk, is_new: bool) -> Result<Option<Branch>, Halt> {
        let node = self.node();
        match node {
            Node::Dead(cause) if is_new => walk.cut(0, cause),
            _ if is_new => walk.expand(0, Vec::new)?,
            _ => {}
        }
        match node {
            Node::Dead(_) => Ok(None),
            Node::Solved => walk.solved(&[]).map(|()| None),
            Node::Inner(branch) => match self.candidates.finish(&self.tally, self.rule, walk) {
                Some(result) => result.map(|()| None),
                None => Ok(Some(branch)),
            },
        }
    }

    fn push(&mut self, step: Step) {
        let cover = self.cover();
        self.path.push((step, self.hidden.len()));
        if let Step::TakeFirst(option) = step {
            let (group, mut cursor) = (cover.cell_count() + cover.group_of(option), 0);
            while let Some(earlier) = self.candidates.next(group, &mut cursor).filter(|next| *next < option) {
                self.candidates.hide(earlier);
                self.hidden.push(earlier);
            }
        }
        let mut spend = |item: usize| {
            if self.tally.spend(item) {
                self.candidates.close(item);
            }
        };
        match step {
            Step::Take(option) | Step::TakeFirst(option) => cover.items_of(option).for_each(spend),
            Step::Gap(cell) => {
                spend(cell as usize);
                self.tally.gaps_left -= 1;
            }
        }
    }

    /// Goes up one step, and returns the option that it had taken.
    fn pop(&mut self) -> Option<u32> {
        let cover = self.cover();
        let (step, hidden_before) = self.path.pop()?;
        let mut refund = |item: usize| {
            if self.tally.refund(item) {
                self.candidates.reopen(item);
            }
        };
        match step {
            Step::Take(option) | Step::TakeFirst(option) => cover.items_of(option).rev().for_each(refund),
            Step::Gap(cell) => {
                refund(cell as usize);
                self.tally.gaps_left += 1;
            }
        }
        self.hidden.drain(hidden_before..).rev().for_each(|option| self.candidates.unhide(option));
        step.option()
    }
}

/// The item to branch on and whether it may be a gap, or `None` at a solution.
type Chosen = Result<Option<(usize, bool)>, DeadEnd>;

impl<C: Candidates> Tree<'_, C> {
    fn first_cell(&self) -> Chosen {
        let Some(cell) = self.tally.open_items().next() else { return Ok(None) };
        let may_stay_empty = self.tally.may_stay_empty(cell);
        let is_dead = !may_stay_empty && self.candidates.count(cell, 1) == 0;
        if is_dead { Err(DeadEnd::Cell) } else { Ok(Some((cell, may_stay_empty))) }
    }

    fn first_group(&self) -> Chosen {
        let cover = self.cover();
        let Some(group) = (0..cover.groups.len()).find(|group| self.tally.need(*group) > 0) else {
            return self.first_cell();
        };
        let (item, need) = (cover.cell_count() + group, self.tally.need(group));
        if self.candidates.count(item, need) < need { Err(DeadEnd::Group) } else { Ok(Some((item, false))) }
    }

    fn fewest(&self) -> Chosen {
        const MANY: u32 = u32::MAX / 2;
        let tally = &self.tally;
        let skips_optional_cells = tally.is_sparse();
        let (mut fewest, mut best) = (MANY, None);
        let mut gaps_left = tally.gaps_left;
        for item in tally.open_items() {
            let children = match tally.group(item).map(|group| tally.need(group)) {
                Some(0) => continue,
                Some(need) => {
                    let spare = self.candidates.count(item, fewest + need).checked_sub(need);
                    spare.ok_or(DeadEnd::Group)? + 1
                }
                None if !tally.may_stay_empty(item) => match self.candidates.count(item, fewest) {
                    0 => return Err(DeadEnd::Cell),
                    options => options,
                },
                None if skips_optional_cells => continue,
                None => match self.candidates.count(item, fewest) {
                    0 => {
                        gaps_left = gaps_left.checked_sub(1).ok_or(DeadEnd::Gaps)?;
                        continue;
                    }
                    options => options + 1,
                },
            };
            if children < fewest {
                (fewest, best) = (children, Some(item));
            }
        }
        let may_be_gap = |item| gaps_left > 0 && tally.group(item).is_none() && tally.may_stay_empty(item);
        Ok(best.map(|item| (item, may_be_gap(item))))
    }
}
