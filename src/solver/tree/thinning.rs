//! Keeps the tree small, by halving its sample or its solutions evenly over the whole search.

use rand::Rng as _;

use super::{MAX_SUBTREES, ROOT, SearchTree, Subtree};

impl SearchTree {
    /// Halves the sample if it holds more than `max_size` nodes.
    pub(in crate::solver) fn limit_sample(&mut self, max_size: usize) {
        if self.sample.len() > max_size {
            self.halve_sample();
        }
    }

    pub(super) fn keep_within_memory(&mut self) {
        // A search that keeps coming back to the same paths makes these grow, but not the trie.
        self.limit_sample(MAX_SUBTREES);
        if self.solutions.len() > MAX_SUBTREES {
            self.halve_solutions();
        }
        if self.subtrees.len() < MAX_SUBTREES {
            return;
        }

        // A listing's solutions may take half of the room. A search for one never comes near that.
        let on_solution_paths = self.subtrees.iter().filter(|subtree| subtree.has_solution).count();
        if on_solution_paths > MAX_SUBTREES / 2 {
            self.halve_solutions();
        } else {
            self.halve_sample();
        }
    }

    /// Joins the stretches in pairs. An odd number of them has to wait for the next.
    fn halve_sample(&mut self) {
        if !self.sample.len().is_multiple_of(2) {
            return;
        }

        let mut nodes = std::mem::take(&mut self.sample).into_iter();
        while let (Some(first), Some(second)) = (nodes.next(), nodes.next()) {
            self.sample.push(if self.rng.random() { first } else { second });
        }
        self.interval *= 2;

        self.draw_next_sample();
        self.rebuild();
    }

    fn halve_solutions(&mut self) {
        self.solutions = self.solutions.iter().copied().step_by(2).collect();
        self.solution_interval *= 2;
        self.rebuild();
    }

    fn rebuild(&mut self) {
        self.drop_unused_subtrees();
        self.recount();
    }

    /// Leaves only the paths to the sample and the solutions, with all their totals at zero.
    fn drop_unused_subtrees(&mut self) {
        let old = std::mem::replace(&mut self.subtrees, vec![Subtree::default()]);

        let mut is_used = vec![false; old.len()];
        for node in &self.sample {
            is_used[node.subtree] = true;
        }
        for solution in &self.solutions {
            is_used[*solution] = true;
        }
        // Children come after their parents, so one pass backwards reaches every ancestor.
        for index in (1..old.len()).rev() {
            is_used[old[index].parent] |= is_used[index];
        }

        let mut new_index = vec![ROOT; old.len()];
        for index in (1..old.len()).filter(|index| is_used[*index]) {
            let Subtree { key, parent, next_step, .. } = old[index];
            new_index[index] = self.add_child(new_index[parent], key);
            self.subtrees[new_index[index]].next_step = next_step;
        }

        for node in &mut self.sample {
            node.subtree = new_index[node.subtree];
            for cut in &mut node.cuts {
                cut.subtree = new_index[cut.subtree];
            }
        }
        for solution in &mut self.solutions {
            *solution = new_index[*solution];
        }
    }

    /// Works out every total from the sample and the solutions.
    fn recount(&mut self) {
        for node in &self.sample {
            self.subtrees[node.subtree].nodes += self.interval;
            for cut in &node.cuts {
                let total = &mut self.subtrees[cut.subtree].cuts[cut.cause];
                *total = total.saturating_add(cut.children.saturating_mul(self.interval));
            }
        }
        for solution in &self.solutions {
            self.subtrees[*solution].has_solution = true;
        }

        for index in (1..self.subtrees.len()).rev() {
            let Subtree { parent, nodes, cuts, has_solution, .. } = self.subtrees[index];
            let parent = &mut self.subtrees[parent];
            parent.nodes += nodes;
            parent.has_solution |= has_solution;
            for (total, more) in parent.cuts.iter_mut().zip(cuts) {
                *total = total.saturating_add(more);
            }
        }

        self.arrivals.clear();
        for index in 0..self.sample.len() {
            self.add_arrival(self.sample[index].subtree);
        }
    }
}
