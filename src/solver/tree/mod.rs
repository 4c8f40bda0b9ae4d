//! The tree that a search has explored, as an even sample of its nodes within a fixed memory.
//!
//! The search's nodes are cut, in the order that it expands them, into stretches of `interval`
//! nodes. One node is drawn at random from each stretch, and stands for all of it. The paths to the
//! sampled nodes and to the solutions are kept as a trie, with one subtree for each phase.
//!
//! The interval starts at 1, where the tree is exact. Whenever the tree grows too large, the interval
//! doubles and one of each pair of sampled nodes is dropped. The early part of a search is therefore
//! always shown in just the same detail as the late part.

mod recorder;
#[cfg(test)]
mod tests;
mod thinning;

use std::collections::HashMap;

use rand::Rng as _;

use super::{MAX_CUT_CAUSES, Visit};
use crate::model::{Move, Rng, seeded};
pub(crate) use recorder::TreeRecorder;

/// The tree is thinned when it holds this many subtrees, which take about 10 MB.
const MAX_SUBTREES: usize = 100_000;
/// A longer path is cut short, so that no single one can fill the tree.
const MAX_PATH_MOVES: usize = MAX_SUBTREES / 4;
/// The root is never a child or a sibling, so in those links its index stands for "none".
const ROOT: usize = 0;

/// A node on a kept path, with totals for itself and all that lies under it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Subtree {
    /// The move into it or, just under the root, the phase's index.
    pub key: u32,
    /// An estimate, unless the tree is exact. So are the cuts.
    pub nodes: u64,
    pub cuts: [u64; MAX_CUT_CAUSES],
    pub has_solution: bool,
    pub next_step: NextStep,
    parent: usize,
    newest_child: usize,
    older_sibling: usize,
}

/// What the search did straight after it had expanded a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum NextStep {
    /// The node was not sampled, or the trace ends there.
    #[default]
    Unseen,
    /// Nothing so far: this is the latest node of its phase.
    Pending,
    /// It went on to a deeper node or to a solution.
    Descended,
    /// It went on to a node that is no deeper.
    Backtracked,
}

#[derive(Clone, Debug)]
struct SampledNode {
    /// Its place among all the search's nodes, from 1.
    number: u64,
    subtree: usize,
    /// The cuts that the search made between this node and the next.
    cuts: Vec<SampledCut>,
}

#[derive(Clone, Copy, Debug)]
struct SampledCut {
    /// The node whose children were cut: the sampled one, or one on the path to it.
    subtree: usize,
    cause: usize,
    children: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct SearchTree {
    /// A parent comes before its children.
    subtrees: Vec<Subtree>,
    /// All the nodes that the search has expanded, sampled or not.
    nodes: u64,
    interval: u64,
    /// One node for each stretch so far, in order.
    sample: Vec<SampledNode>,
    /// The number of the node that is drawn from the next stretch.
    next_sampled: u64,
    rng: Rng,
    solutions_found: u64,
    /// One solution in this many is kept.
    solution_interval: u64,
    /// The subtree at the end of each kept solution.
    solutions: Vec<usize>,
    arrivals: HashMap<Move, u64>,
}

impl Default for SearchTree {
    fn default() -> Self {
        Self {
            subtrees: vec![Subtree::default()],
            nodes: 0,
            interval: 1,
            sample: Vec::new(),
            next_sampled: 1,
            rng: seeded(0),
            solutions_found: 0,
            solution_interval: 1,
            solutions: Vec::new(),
            arrivals: HashMap::new(),
        }
    }
}

impl Subtree {
    /// The cause that cut most children in it.
    pub fn main_cause(&self) -> Option<usize> {
        (0..MAX_CUT_CAUSES).filter(|cause| self.cuts[*cause] > 0).max_by_key(|cause| self.cuts[*cause])
    }

    /// Whether the tree holds nothing under it. Unless the tree is exact, the search may have.
    pub fn is_leaf(&self) -> bool {
        self.newest_child == ROOT
    }
}

/// Reading the tree.
impl SearchTree {
    /// The exact number of nodes that the search has expanded.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// How many nodes each sampled node stands for.
    pub fn interval(&self) -> u64 {
        self.interval
    }

    /// Whether every node is in the sample.
    pub fn is_exact(&self) -> bool {
        self.sample.len() as u64 == self.nodes
    }

    pub fn solutions_kept(&self) -> usize {
        self.solutions.len()
    }

    /// The tree keeps the path of one solution in this many.
    pub fn solution_interval(&self) -> u64 {
        self.solution_interval
    }

    /// For each move, the nodes that it led straight into: where the search keeps retrying.
    pub fn arrivals(&self) -> &HashMap<Move, u64> {
        &self.arrivals
    }

    pub fn root(&self) -> &Subtree {
        &self.subtrees[ROOT]
    }

    /// In the order that the search reached them.
    pub fn children(&self, parent: &Subtree) -> Vec<&Subtree> {
        let mut children = Vec::new();
        let mut child = parent.newest_child;
        while child != ROOT {
            children.push(&self.subtrees[child]);
            child = self.subtrees[child].older_sibling;
        }
        children.reverse();
        children
    }

    /// The keys that lead from the root to the end of `path`.
    pub fn keys_of(phase: usize, path: &[Move]) -> Vec<u32> {
        let mut keys = vec![phase as u32];
        keys.extend(path.iter().take(MAX_PATH_MOVES).map(|mv| mv.0));
        keys
    }

    /// The subtree that `keys` lead to from the root.
    pub fn find(&self, keys: &[u32]) -> Option<&Subtree> {
        let mut subtree = ROOT;
        for key in keys {
            subtree = self.child(subtree, *key)?;
        }
        Some(&self.subtrees[subtree])
    }

    fn child(&self, parent: usize, key: u32) -> Option<usize> {
        let mut child = self.subtrees[parent].newest_child;
        while child != ROOT {
            if self.subtrees[child].key == key {
                return Some(child);
            }
            child = self.subtrees[child].older_sibling;
        }
        None
    }
}

/// Growing the tree, which a [`TreeRecorder`] does.
impl SearchTree {
    /// Counts nodes that went by without being looked at.
    pub(super) fn skip(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    /// How many nodes from here the next sampled one is. With several threads it can be overdue.
    fn nodes_to_next_sample(&self) -> u64 {
        self.next_sampled.saturating_sub(self.nodes).max(1)
    }

    /// Counts a node. If it is the one drawn from its stretch, this keeps it and gives its number.
    fn add_node(&mut self, visit: &Visit) -> Option<u64> {
        self.nodes += 1;
        if self.nodes < self.next_sampled {
            return None;
        }

        let subtree = self.add_path(visit);
        self.subtrees[subtree].next_step = NextStep::Pending;
        self.sample.push(SampledNode { number: self.nodes, subtree, cuts: Vec::new() });

        let interval = self.interval;
        self.update_up_from(subtree, |ancestor| ancestor.nodes += interval);
        self.add_arrival(subtree);

        self.draw_next_sample();
        self.keep_within_memory();
        Some(self.nodes)
    }

    /// Takes in a cut that followed the sampled node `number`, at the node `moves_up` above it.
    fn add_cut(&mut self, number: u64, moves_up: usize, cause: usize, children: u64) {
        let Some(index) = self.place_in_sample(number) else { return };

        let mut subtree = self.sample[index].subtree;
        for _ in 0..moves_up {
            if self.is_phase(subtree) {
                break;
            }
            subtree = self.subtrees[subtree].parent;
        }

        let cuts = &mut self.sample[index].cuts;
        match cuts.last_mut() {
            Some(last) if last.subtree == subtree && last.cause == cause => last.children += children,
            _ => cuts.push(SampledCut { subtree, cause, children }),
        }

        let estimate = children.saturating_mul(self.interval);
        self.update_up_from(subtree, |ancestor| {
            ancestor.cuts[cause] = ancestor.cuts[cause].saturating_add(estimate);
        });
    }

    fn set_next_step(&mut self, number: u64, next_step: NextStep) {
        if let Some(index) = self.place_in_sample(number) {
            self.subtrees[self.sample[index].subtree].next_step = next_step;
        }
    }

    fn add_solution(&mut self, visit: &Visit) {
        let is_kept = self.solutions_found.is_multiple_of(self.solution_interval);
        self.solutions_found += 1;
        if !is_kept {
            return;
        }

        let subtree = self.add_path(visit);
        self.solutions.push(subtree);
        self.update_up_from(subtree, |ancestor| ancestor.has_solution = true);
        self.keep_within_memory();
    }

    /// `None` if thinning has dropped that node.
    fn place_in_sample(&self, number: u64) -> Option<usize> {
        self.sample.binary_search_by_key(&number, |node| node.number).ok()
    }

    /// The node is drawn at random, since a fixed step could fall in with a rhythm of the search.
    fn draw_next_sample(&mut self) {
        let stretch_start = self.sample.len() as u64 * self.interval;
        self.next_sampled = stretch_start + self.rng.random_range(1..=self.interval);
    }

    fn add_arrival(&mut self, subtree: usize) {
        if !self.is_phase(subtree) {
            *self.arrivals.entry(Move(self.subtrees[subtree].key)).or_default() += self.interval;
        }
    }

    fn is_phase(&self, subtree: usize) -> bool {
        self.subtrees[subtree].parent == ROOT
    }

    /// Makes whatever subtrees are missing along a path, and gives the last.
    fn add_path(&mut self, visit: &Visit) -> usize {
        let mut subtree = ROOT;
        for key in Self::keys_of(visit.phase, &visit.path) {
            subtree = match self.child(subtree, key) {
                Some(child) => child,
                None => self.add_child(subtree, key),
            };
        }
        subtree
    }

    fn add_child(&mut self, parent: usize, key: u32) -> usize {
        let child = self.subtrees.len();
        let older_sibling = std::mem::replace(&mut self.subtrees[parent].newest_child, child);
        self.subtrees.push(Subtree { key, parent, older_sibling, ..Subtree::default() });
        child
    }

    /// Updates a subtree and every one above it, the root included.
    fn update_up_from(&mut self, mut subtree: usize, update: impl Fn(&mut Subtree)) {
        while subtree != ROOT {
            update(&mut self.subtrees[subtree]);
            subtree = self.subtrees[subtree].parent;
        }
        update(&mut self.subtrees[ROOT]);
    }
}
