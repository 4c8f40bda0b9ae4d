//! Estimates the nodes and the solutions of a search tree without searching it.
//!
//! This is Knuth's estimator with a population (Rubinstein's stochastic enumeration). A [`Descent`]
//! walks down the tree level by level. Of each level it keeps only a random sample, the *population*,
//! whose members carry a weight: the number of nodes that each one stands for. Summing the weights
//! gives figures that are right on average. Descents are independent, so [`DescentMean`] takes the
//! standard error from their scatter.

use rand::Rng as _;

use crate::model::Rng;
use crate::solver::{Estimate, Halt, Probe};

/// A tree whose nodes can be looked at in any order.
pub(crate) trait SampledTree {
    type Edge: Copy;

    /// Looks at the node that `path` leads to, and adds the edges out of it to `children`.
    fn look_at(
        &mut self,
        path: &[Self::Edge],
        children: &mut Vec<Self::Edge>,
        probe: &mut Probe,
    ) -> Result<NodeFindings, Halt>;
}

#[derive(Clone, Copy, Default)]
pub(crate) struct NodeFindings {
    /// What it adds to the count of nodes of a real search.
    pub nodes: u64,
    pub is_solution: bool,
}

/// How a descent thins each level.
#[derive(Clone, Copy)]
pub(crate) struct SamplingPlan {
    /// The most nodes that are kept of a level.
    pub population: usize,
    /// The most children of one node that enter the draw.
    pub max_children: usize,
    pub draw: Draw,
}

/// How some items are drawn from a list. Either way, every item has the same chance.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    /// Any set of that size is as likely as any other.
    Uniform,
    /// One item from each of that many equal stretches of the list.
    Stratified,
}

/// A node of the population.
pub(crate) struct Representative<E> {
    pub path: Vec<E>,
    /// How many nodes of its level it stands for.
    pub weight: f64,
    /// How many solutions each one under it counts as, where symmetry has left the others out.
    copies: f64,
}

/// Where a descent begins: a path, and how many solutions each one under it counts as.
pub(crate) struct DescentRoot<'a, E> {
    pub path: &'a [E],
    pub copies: f64,
}

/// One walk down the tree, with its estimates for the levels that it has passed.
pub(crate) struct Descent<E> {
    plan: SamplingPlan,
    /// In the order of the search, so that neighbours share most of their path.
    pub level: Vec<Representative<E>>,
    pub nodes: f64,
    pub solutions: f64,
    /// The nodes that it has really looked at.
    pub looked_at: usize,
    /// True as long as no node has been dropped.
    pub is_exact: bool,
}

/// A child of the current level that may be drawn for the next.
#[derive(Clone, Copy)]
struct Offspring<E> {
    parent: usize,
    edge: E,
    weight: f64,
}

impl<E: Copy> Descent<E> {
    pub fn new(roots: &[DescentRoot<E>], plan: SamplingPlan, rng: &mut Rng) -> Self {
        let mut descent =
            Self { plan, level: Vec::new(), nodes: 0.0, solutions: 0.0, looked_at: 0, is_exact: true };

        let mut roots: Vec<&DescentRoot<E>> = roots.iter().collect();
        let weight = descent.thin(&mut roots, plan.population, rng);
        for root in roots {
            descent.level.push(Representative { path: root.path.to_vec(), weight, copies: root.copies });
        }
        descent
    }

    /// Goes down until no node is left.
    pub fn finish(
        &mut self,
        tree: &mut impl SampledTree<Edge = E>,
        rng: &mut Rng,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        while !self.level.is_empty() {
            self.step(tree, rng, probe)?;
        }
        Ok(())
    }

    /// Looks at the current level, and draws the next from its children. Gives the nodes that it adds.
    pub fn step(
        &mut self,
        tree: &mut impl SampledTree<Edge = E>,
        rng: &mut Rng,
        probe: &mut Probe,
    ) -> Result<f64, Halt> {
        let level = std::mem::take(&mut self.level);
        let mut level_nodes = 0.0;
        let mut offspring = Vec::new();
        let mut edges = Vec::new();

        for (parent, member) in level.iter().enumerate() {
            edges.clear();
            let findings = tree.look_at(&member.path, &mut edges, probe)?;
            // A weight may have overflowed, and infinity times zero is not a number.
            if findings.nodes > 0 {
                level_nodes += member.weight * findings.nodes as f64;
            }
            if findings.is_solution {
                self.solutions += member.weight * member.copies;
            }

            let weight = member.weight * self.thin(&mut edges, self.plan.max_children, rng);
            offspring.extend(edges.iter().map(|&edge| Offspring { parent, edge, weight }));
        }
        self.nodes += level_nodes;
        self.looked_at += level.len();
        probe.poll()?;

        let share = self.thin(&mut offspring, self.plan.population, rng);
        for child in offspring {
            let parent = &level[child.parent];
            let path = [&parent.path[..], &[child.edge]].concat();
            self.level.push(Representative { path, weight: child.weight * share, copies: parent.copies });
        }
        Ok(level_nodes)
    }

    /// Keeps at most `count` of the items, in their order. Gives how many each kept one stands for.
    fn thin<T: Copy>(&mut self, items: &mut Vec<T>, count: usize, rng: &mut Rng) -> f64 {
        let len = items.len();
        if len <= count {
            return 1.0;
        }

        self.is_exact = false;
        *items = self.plan.draw.indexes(len, count, rng).into_iter().map(|index| items[index]).collect();
        len as f64 / count as f64
    }
}

impl Draw {
    /// `count` ascending indexes into a list of `len` items, which is longer.
    fn indexes(self, len: usize, count: usize, rng: &mut Rng) -> Vec<usize> {
        match self {
            Self::Stratified => {
                (0..count).map(|stretch| (stretch * len + rng.random_range(0..len)) / count).collect()
            }
            // Reservoir sampling: each later item takes a random slot, if it draws one that exists.
            Self::Uniform => {
                let mut kept: Vec<usize> = (0..count).collect();
                for index in count..len {
                    let slot = rng.random_range(0..index as u64 + 1) as usize;
                    if slot < count {
                        kept[slot] = index;
                    }
                }
                kept.sort_unstable();
                kept
            }
        }
    }
}

/// The weighted mean of independent descents, and its standard error.
///
/// The mean is `Σ w·x / Σ w`, and its variance is estimated from `Σ w²·(x − mean)²`. Both are kept
/// up to date by Welford's method, so nothing is stored for each descent.
#[derive(Default)]
pub(crate) struct DescentMean {
    count: u32,
    by_weight: RunningMean,
    by_squared_weight: RunningMean,
}

#[derive(Default)]
struct RunningMean {
    total_weight: f64,
    mean: f64,
    /// The root of the weighted sum of squared deviations, as the squares themselves could overflow.
    deviation: f64,
}

impl RunningMean {
    fn add(&mut self, value: f64, weight: f64) {
        let earlier_weight = self.total_weight;
        self.total_weight += weight;

        let offset = value - self.mean;
        self.mean += offset / (self.total_weight / weight);
        self.deviation = self.deviation.hypot(offset * (weight * earlier_weight / self.total_weight).sqrt());
    }
}

impl DescentMean {
    /// `weight` should be inverse to the value's variance, as the descent's population is.
    pub fn add(&mut self, value: f64, weight: f64) {
        self.count += 1;
        self.by_weight.add(value, weight);
        self.by_squared_weight.add(value, weight * weight);
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn estimate(&self) -> Estimate {
        let RunningMean { total_weight, mean, .. } = self.by_weight;
        if self.count < 2 {
            // One descent shows no scatter, so its error is put at its own size.
            return Estimate { mean, standard_error: mean };
        }

        // The squared weights' deviations are from their own mean, and are moved to the true one.
        let squared = &self.by_squared_weight;
        let deviation = squared.deviation.hypot((squared.mean - mean) * squared.total_weight.sqrt());

        let count = f64::from(self.count);
        let divisor = (total_weight * total_weight * (count - 1.0) / count).sqrt();
        Estimate { mean, standard_error: deviation / divisor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::seeded;
    use crate::solver::trial::Trial;

    /// The ways to write a number as an ordered sum of ones, twos and threes: a lopsided tree.
    struct Compositions(u32);

    impl SampledTree for Compositions {
        type Edge = u32;

        fn look_at(
            &mut self,
            path: &[u32],
            children: &mut Vec<u32>,
            _: &mut Probe,
        ) -> Result<NodeFindings, Halt> {
            let left = self.0 - path.iter().sum::<u32>();
            children.extend(1..=left.min(3));
            Ok(NodeFindings { nodes: 1, is_solution: left == 0 })
        }
    }

    fn descend(population: usize, draw: Draw, rng: &mut Rng) -> Descent<u32> {
        let plan = SamplingPlan { population, max_children: if population < 100 { 2 } else { 3 }, draw };
        let mut descent = Descent::new(&[DescentRoot { path: &[], copies: 1.0 }], plan, rng);
        Trial::default().with_probe(|probe| descent.finish(&mut Compositions(12), rng, probe)).unwrap();
        descent
    }

    #[test]
    fn a_population_that_holds_every_level_is_exact_and_a_small_one_is_unbiased() {
        let rng = &mut seeded(1);
        for draw in [Draw::Uniform, Draw::Stratified] {
            // The twelfth tribonacci number, and the sum of those up to it.
            let whole = descend(10_000, draw, rng);
            assert_eq!((whole.is_exact, whole.solutions, whole.nodes), (true, 927.0, 2031.0));

            let mut solutions = DescentMean::default();
            for _ in 0..400 {
                solutions.add(descend(10, draw, rng).solutions, 1.0);
            }
            let Estimate { mean, standard_error } = solutions.estimate();
            assert!((mean - 927.0).abs() < 3.0 * standard_error && standard_error < 40.0, "{mean}");
        }
    }

    #[test]
    fn the_running_mean_follows_its_formula_even_for_astronomical_values() {
        for scale in [1.0, 1e300] {
            let mut mean = DescentMean::default();
            for (value, weight) in [(2.0, 1.0), (8.0, 1.0), (3.0, 2.0)] {
                mean.add(value * scale, weight);
            }

            // The mean is 4, and Σ w²·(x − mean)² is 24, so the variance is 24 / 4² · 3 / 2.
            let estimate = mean.estimate();
            assert!((estimate.mean / scale - 4.0).abs() < 1e-12);
            assert!((estimate.standard_error / scale - 1.5).abs() < 1e-12);
        }
    }
}
