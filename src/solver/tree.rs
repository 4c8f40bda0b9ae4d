//! The explored tree of a search, within a fixed memory: a trie of paths under each phase.

use std::collections::HashMap;

use super::{MAX_CUT_CAUSES, Visit};
use crate::model::Move;

/// Past this many branches, the smaller half are summed into their parents.
const MAX_BRANCHES: usize = 100_000;
/// The root is never a child or a sibling, so its index can stand for "none".
const ROOT: u32 = 0;

/// A position that the search reached, with totals for all that lies under it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Branch {
    /// The move into it or, just under the root, the phase's index.
    pub key: u32,
    pub nodes: u64,
    /// Those of `nodes` that were under children no longer kept.
    pub summed: u64,
    pub cuts: [u64; MAX_CUT_CAUSES],
    pub has_solution: bool,
    parent: u32,
    newest_child: u32,
    older_sibling: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct SearchTree {
    /// A parent comes before its children.
    branches: Vec<Branch>,
    /// The nodes that each move led straight into: where the search keeps retrying.
    pub arrivals: HashMap<Move, u64>,
    /// Whether some nodes were put down to a nearby one that was seen.
    pub is_sampled: bool,
    /// Subtrees of at most this many nodes have been summed, if any have.
    pub summed_up_to: Option<u64>,
}

impl Default for SearchTree {
    fn default() -> Self {
        Self {
            branches: vec![Branch::default()],
            arrivals: HashMap::new(),
            is_sampled: false,
            summed_up_to: None,
        }
    }
}

impl Branch {
    /// A stand-in for subtrees of `nodes` in all.
    pub fn of_size(nodes: u64) -> Self {
        Self { nodes, ..Self::default() }
    }

    /// The cause that cut most children under it.
    pub fn main_cause(&self) -> Option<usize> {
        (0..MAX_CUT_CAUSES).filter(|cause| self.cuts[*cause] > 0).max_by_key(|cause| self.cuts[*cause])
    }

    pub fn is_leaf(&self) -> bool {
        self.newest_child == ROOT
    }
}

impl SearchTree {
    /// The most that the branches take.
    pub const MAX_BYTES: u64 = (MAX_BRANCHES.next_power_of_two() * size_of::<Branch>()) as u64;

    pub fn root(&self) -> &Branch {
        &self.branches[ROOT as usize]
    }

    /// In the order that the search reached them.
    pub fn children(&self, parent: &Branch) -> Vec<&Branch> {
        let mut children: Vec<&Branch> =
            self.newest_first(parent).map(|index| &self.branches[index]).collect();
        children.reverse();
        children
    }

    /// The branch that `keys` lead to from the root.
    pub fn find(&self, keys: &[u32]) -> Option<&Branch> {
        keys.iter().try_fold(self.root(), |branch, key| Some(&self.branches[self.child(branch, *key)?]))
    }

    pub fn add_nodes(&mut self, phase: usize, path: &[Move], nodes: u64) {
        if let Some(last) = path.last() {
            *self.arrivals.entry(*last).or_default() += nodes;
        }
        self.along(phase, path, |branch| branch.nodes += nodes);
    }

    /// The cut belongs to the node at `depth` on the way to `latest`.
    pub fn add_cut(&mut self, latest: &Visit, depth: usize, cause: usize, children: u64) {
        let length = latest.path.len().saturating_sub(latest.depth.saturating_sub(depth));
        self.along(latest.phase, &latest.path[..length], |branch| branch.cuts[cause] += children);
    }

    pub fn add_solution(&mut self, phase: usize, path: &[Move]) {
        self.along(phase, path, |branch| branch.has_solution = true);
    }

    /// Updates every branch from the root to the path's end, making those that are new.
    fn along(&mut self, phase: usize, path: &[Move], update: impl Fn(&mut Branch)) {
        if self.branches.len() + path.len() >= MAX_BRANCHES {
            self.sum_small_subtrees();
        }
        let mut at = ROOT as usize;
        update(&mut self.branches[at]);
        for key in std::iter::once(phase as u32).chain(path.iter().map(|mv| mv.0)).take(MAX_BRANCHES / 4) {
            at = self
                .child(&self.branches[at], key)
                .unwrap_or_else(|| self.adopt(at, Branch { key, ..Branch::default() }));
            update(&mut self.branches[at]);
        }
    }

    fn newest_first(&self, parent: &Branch) -> impl Iterator<Item = usize> {
        let link = |index: u32| (index != ROOT).then_some(index as usize);
        std::iter::successors(link(parent.newest_child), move |index| {
            link(self.branches[*index].older_sibling)
        })
    }

    fn child(&self, parent: &Branch, key: u32) -> Option<usize> {
        self.newest_first(parent).find(|index| self.branches[*index].key == key)
    }

    fn adopt(&mut self, parent: usize, child: Branch) -> usize {
        let index = self.branches.len();
        let older_sibling = std::mem::replace(&mut self.branches[parent].newest_child, index as u32);
        self.branches.push(Branch { parent: parent as u32, newest_child: ROOT, older_sibling, ..child });
        index
    }

    fn sum_small_subtrees(&mut self) {
        let mut sizes: Vec<u64> = self.branches.iter().map(|branch| branch.nodes).collect();
        let middle = sizes.len() / 2;
        let threshold = *sizes.select_nth_unstable(middle).1;
        self.summed_up_to = self.summed_up_to.max(Some(threshold));
        let old = std::mem::take(&mut self.branches);
        let mut moved_to: Vec<Option<usize>> = vec![None; old.len()];
        moved_to[0] = Some(0);
        self.branches.push(Branch { newest_child: ROOT, ..old[0].clone() });
        // Small branches are spared for a solution's sake only while that leaves room.
        let mut solutions_spared = 0;
        for (index, branch) in old.into_iter().enumerate().skip(1) {
            let Some(parent) = moved_to[branch.parent as usize] else { continue };
            let is_spared = branch.has_solution && solutions_spared < MAX_BRANCHES / 100;
            if branch.nodes > threshold || is_spared {
                solutions_spared += usize::from(branch.nodes <= threshold);
                moved_to[index] = Some(self.adopt(parent, branch));
            } else {
                self.branches[parent].summed += branch.nodes;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng as _;

    use super::*;
    use crate::model::seeded;

    #[test]
    fn a_billion_nodes_stay_within_the_cap_and_none_is_lost() {
        let (mut tree, mut rng) = (SearchTree::default(), seeded(1));
        tree.add_solution(0, &[Move(7); 9]);
        for _ in 0..100_000 {
            let path: Vec<Move> = (0..9).map(|_| Move(rng.random_range(0..6))).collect();
            tree.add_nodes(0, &path, 10_000);
            assert!((tree.branches.capacity() * size_of::<Branch>()) as u64 <= SearchTree::MAX_BYTES);
        }
        assert!(tree.summed_up_to.is_some());
        let kept =
            tree.branches.iter().filter(|branch| branch.is_leaf()).map(|leaf| leaf.nodes - leaf.summed);
        let summed = tree.branches.iter().map(|branch| branch.summed);
        assert_eq!((tree.root().nodes, kept.chain(summed).sum()), (1_000_000_000, 1_000_000_000_u64));
        assert!(tree.find(&[0, 7, 7, 7, 7, 7, 7, 7, 7, 7]).unwrap().has_solution);
    }
}
