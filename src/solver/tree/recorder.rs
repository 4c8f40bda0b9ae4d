//! Feeds what one thread of a search does, live or from a trace, into a [`SearchTree`].

use super::{NextStep, SearchTree};
use crate::solver::{DepthRow, Visit};

/// Follows each sampled node as far as the next node, to learn of its cuts and of where the search
/// went from there.
#[derive(Default)]
pub(crate) struct TreeRecorder {
    followed: Option<FollowedNode>,
}

struct FollowedNode {
    number: u64,
    phase: usize,
    depth: usize,
    led_to_solution: bool,
}

impl TreeRecorder {
    /// The recorder must be shown a node again within this many. Those between may be skipped.
    pub fn nodes_to_next(&self, tree: &SearchTree) -> u64 {
        if self.followed.is_some() { 1 } else { tree.nodes_to_next_sample() }
    }

    pub fn node(&mut self, tree: &mut SearchTree, visit: &Visit) {
        if let Some(followed) = self.followed.take()
            && followed.phase == visit.phase
            && !followed.led_to_solution
        {
            let next_step =
                if visit.depth > followed.depth { NextStep::Descended } else { NextStep::Backtracked };
            tree.set_next_step(followed.number, next_step);
        }

        if let Some(number) = tree.add_node(visit) {
            let Visit { phase, depth, .. } = *visit;
            self.followed = Some(FollowedNode { number, phase, depth, led_to_solution: false });
        }
    }

    /// Children were cut at the node at `depth` on the path to the latest one.
    pub fn cut(&self, tree: &mut SearchTree, depth: usize, cause: usize, children: u64) {
        let Some(followed) = &self.followed else { return };

        // The last row of depths stands for all deeper ones too.
        let depth = if depth == DepthRow::MAX_DEPTH { depth.max(followed.depth) } else { depth };
        if depth <= followed.depth {
            tree.add_cut(followed.number, followed.depth - depth, cause, children);
        }
    }

    pub fn solution(&mut self, tree: &mut SearchTree, visit: &Visit) {
        if let Some(followed) = &mut self.followed {
            tree.set_next_step(followed.number, NextStep::Descended);
            followed.led_to_solution = true;
        }
        tree.add_solution(visit);
    }

    /// The search went on, but nothing more of it will be shown.
    pub fn break_off(&mut self, tree: &mut SearchTree) {
        if let Some(followed) = self.followed.take() {
            tree.set_next_step(followed.number, NextStep::Unseen);
        }
    }
}
