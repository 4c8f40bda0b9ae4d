//! Estimates a tree's nodes and solutions by sampling it level by level.
//!
//! This is Knuth's estimator with a population (Rubinstein's stochastic enumeration): each level
//! keeps an even sample of the children of the level above, weighted by the share that was
//! dropped. One descent is unbiased, and the scatter between descents gives the error.

use rand::Rng as _;

use super::branching::CoverNode;
use super::tree::{Decision, options_of};
use super::{BranchRule, Cover, CoverTree, LiveOptions, SymmetryCase};
use crate::model::{Rng, derive_seed, seeded};
use crate::solver::{Estimate, Halt, Probe};

/// The most children of one node that enter the draw for the next level.
const MAX_CHILDREN: usize = 256;

/// A node that stands for `weight` nodes of its level.
struct Member {
    path: Vec<Decision>,
    weight: f64,
    /// The weight of its case, which counts for solutions but not for nodes.
    copies: f64,
}

#[derive(Default)]
struct Descent {
    nodes: f64,
    solutions: f64,
    /// The nodes that were looked at.
    samples: usize,
    /// If nothing was dropped, the figures are exact.
    has_dropped: bool,
}

impl Descent {
    /// `is_search` makes the sampled nodes count as the run's own.
    fn new<C: LiveOptions>(
        tree: &mut CoverTree<C>,
        cases: &[SymmetryCase],
        population: usize,
        is_search: bool,
        rng: &mut Rng,
        probe: &mut Probe,
    ) -> Result<Self, Halt> {
        let mut descent = Self::default();
        let (roots, weight) = descent.thin(cases.iter().collect(), population, rng);
        let root =
            |case: &&SymmetryCase| Member { path: case.path.clone(), weight, copies: case.weight as f64 };
        let mut level: Vec<Member> = roots.iter().map(root).collect();
        while !level.is_empty() {
            descent.samples += level.len();
            let mut children = Vec::new();
            for member in &level {
                probe.poll()?;
                tree.go_to(&member.path);
                match tree.node() {
                    CoverNode::Dead(_) => continue,
                    CoverNode::Solved => descent.solutions += member.weight * member.copies,
                    CoverNode::Inner(branch) => {
                        let (steps, weight) =
                            descent.thin(tree.decisions(branch).collect(), MAX_CHILDREN, rng);
                        children.extend(steps.into_iter().map(|step| (member, step, member.weight * weight)));
                    }
                }
                if !matches!(member.path.last(), Some(Decision::Gap(_))) {
                    descent.nodes += member.weight;
                    if is_search {
                        let options = options_of(&member.path);
                        probe.expand(options.len(), || tree.cover().moves(&options))?;
                    }
                }
            }
            let (kept, share) = descent.thin(children, population, rng);
            let child = |(parent, step, weight): (&Member, Decision, f64)| Member {
                path: [&parent.path[..], &[step]].concat(),
                weight: weight * share,
                copies: parent.copies,
            };
            level = kept.into_iter().map(child).collect();
        }
        Ok(descent)
    }

    /// One item from each of `count` equal stretches, and how many each stands for.
    fn thin<T: Copy>(&mut self, items: Vec<T>, count: usize, rng: &mut Rng) -> (Vec<T>, f64) {
        let len = items.len();
        if len <= count {
            return (items, 1.0);
        }
        self.has_dropped = true;
        let kept = (0..count).map(|stretch| items[(stretch * len + rng.random_range(0..len)) / count]);
        (kept.collect(), len as f64 / count as f64)
    }
}

/// The population that gives a descent about `effort` items to look at.
fn population(cover: &Cover, effort: usize) -> usize {
    let levels = (cover.lengths()[1] as usize + cover.max_gaps() as usize).min(cover.cell_count());
    (effort / (cover.item_count() * levels).max(1)).max(1)
}

/// The weighted mean of independent results, each with a weight inverse to its variance.
fn combine(results: &[(f64, f64)]) -> Estimate {
    // Scaled, since the squares of astronomical counts would overflow.
    let scale = results.iter().map(|(value, _)| *value).fold(1.0, f64::max);
    let total: f64 = results.iter().map(|(_, weight)| weight).sum();
    let mean = results.iter().map(|(value, weight)| value / scale * weight).sum::<f64>() / total;
    let squares: f64 =
        results.iter().map(|(value, weight)| ((value / scale - mean) * weight / total).powi(2)).sum();
    let count = results.len() as f64;
    let error = if results.len() > 1 { (squares * count / (count - 1.0)).sqrt() } else { mean };
    Estimate { mean: mean * scale, standard_error: error * scale }
}

/// The nodes that a search of `cases` would expand. The sample grows with the tree, so that it
/// costs a few hundredths of that search, but not once the figure is over `of_interest`.
pub(crate) fn estimate_nodes<C: LiveOptions>(
    tree: &mut CoverTree<C>,
    cases: &[SymmetryCase],
    of_interest: f64,
    probe: &mut Probe,
) -> Result<Estimate, Halt> {
    const DESCENTS: usize = 3;
    const NODES_PER_SAMPLE: f64 = 800.0;
    // The other rules have cheaper nodes, and more lopsided trees.
    let effort = if tree.rule == BranchRule::Fewest { 16_000 } else { 64_000 };
    // The same sample whatever the run's seed, so that the choices made from it are too.
    let rng = &mut seeded(0);
    let mut results = Vec::new();
    for growth in [1, 4, 16] {
        let population = population(tree.cover(), effort * growth).min(128 * growth);
        let mut samples = 0;
        for _ in 0..DESCENTS {
            let descent = Descent::new(tree, cases, population, false, rng, probe)?;
            samples += descent.samples;
            results.push((descent.nodes.min(f64::MAX), population as f64));
            if !descent.has_dropped {
                return Ok(Estimate { mean: descent.nodes, standard_error: 0.0 });
            }
        }
        let deserves_more = samples as f64 * NODES_PER_SAMPLE..of_interest.min(1e15);
        if population == 1 || !deserves_more.contains(&combine(&results).mean) {
            break;
        }
    }
    Ok(combine(&results))
}

/// Refines an estimate of the number of solutions until it is halted, or the figure is exact.
pub(crate) fn estimate_solutions<C: LiveOptions>(
    tree: &CoverTree<C>,
    cases: &[SymmetryCase],
    seed: u64,
    probe: &mut Probe,
) -> Result<(), Halt> {
    /// Small descents give a first figure soon, and large ones meet rare solutions.
    const DESCENTS_PER_DOUBLING: usize = 8;
    const MAX_DOUBLINGS: usize = 9;
    let results = std::sync::Mutex::new(Vec::new());
    let results = || results.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    let end = probe.parallel(|probe, thread| -> Result<(), Halt> {
        let (tree, rng) = (&mut tree.clone(), &mut seeded(derive_seed(seed, &[thread as u64])));
        loop {
            let doublings = (results().len() / DESCENTS_PER_DOUBLING).min(MAX_DOUBLINGS);
            let population = population(tree.cover(), 16_000 << doublings).min(16 << doublings);
            let descent = Descent::new(tree, cases, population, true, rng, probe)?;
            if !descent.solutions.is_finite() {
                return Err(Halt::GaveUp("there seem to be more than 1e308 solutions".to_owned()));
            }
            let mut results = results();
            if !descent.has_dropped {
                probe.estimated(Estimate { mean: descent.solutions, standard_error: 0.0 });
                // An infinite weight tells the other threads that there is nothing to add.
                results.push((descent.solutions, f64::INFINITY));
            }
            if results.last().is_some_and(|(_, weight)| weight.is_infinite()) {
                return Err(Halt::Enough);
            }
            results.push((descent.solutions, population as f64));
            probe.estimated(combine(&results));
        }
    });
    let results = results();
    if !results.is_empty()
        && results.iter().all(|(solutions, weight)| *solutions == 0.0 && weight.is_finite())
    {
        probe.note(
            "No sample met a solution, so the estimate of 0 has no true error bar: there may be a few.",
        );
    }
    match end {
        Err(Halt::Enough) | Ok(_) => Ok(()),
        Err(halt) => Err(halt),
    }
}
