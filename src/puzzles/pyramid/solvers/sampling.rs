//! Unbiased estimates of a search tree's size and of its solutions, by stochastic enumeration.
//!
//! A round walks down the tree level by level. It keeps a uniform sample of each level's boards,
//! and a weight: how many boards each one stands for. Rounds are independent, so their spread
//! gives the standard error.

use rand::Rng as _;

use super::backtrack::{self, Chooser};
use super::exhaustive::proof_without_search;
use super::partial::Partial;
use crate::model::{Rng, seeded};
use crate::puzzles::pyramid::Pyramid;
use crate::solver::{Curve, Estimate, Halt, Probe, Proof, Task};

/// The boards that a round keeps at each level when it estimates solutions.
const WIDTH: usize = 500;
/// Below the level where subtrees average this many nodes, a round searches them whole.
const SUBTREE_NODES: f64 = 300.0;
/// Fewer rounds than this say too little about their own spread to stop on.
const MIN_ROUNDS: u32 = 40;
const ESTIMATE: Curve = Curve { name: "estimate", x: "round", y: "solutions" };

/// A sample of the boards at one depth.
struct Level {
    /// In the order of the search, so that neighbours share most of their path.
    paths: Vec<Vec<u16>>,
    weight: f64,
}

impl Level {
    fn root() -> Self {
        Self { paths: vec![Vec::new()], weight: 1.0 }
    }

    fn size(&self) -> f64 {
        self.paths.len() as f64 * self.weight
    }
}

struct Sampler<'a, 'b, C> {
    board: &'a mut Partial<'b>,
    chooser: &'a mut C,
    rng: Rng,
    /// Whether the boards that it visits count as the run's nodes.
    is_the_run: bool,
}

impl<C: Chooser> Sampler<'_, '_, C> {
    fn go_to(&mut self, path: &[u16]) {
        let shared = self.board.path.iter().zip(path).take_while(|(here, there)| here == there).count();
        while self.board.depth() > shared {
            self.board.pop();
        }
        for way in &path[shared..] {
            self.chooser.enter(self.board);
            self.board.push(usize::from(*way));
        }
    }

    /// The next level, and the estimated number of nodes that the search would visit on it.
    fn descend(&mut self, level: &Level, width: usize, probe: &mut Probe) -> Result<(Level, f64), Halt> {
        let mut kept: Vec<(usize, u16)> = Vec::new();
        let (mut tried, mut matching) = (0_u64, 0_u64);
        for (parent, path) in level.paths.iter().enumerate() {
            self.go_to(path);
            if self.is_the_run {
                probe.expand(path.len(), || self.board.moves())?;
            }
            self.chooser.enter(self.board);
            while let Some(way) = self.chooser.next(self.board) {
                tried += 1;
                if C::IS_BLIND && !self.board.fits(path.len(), way) {
                    continue;
                }
                matching += 1;
                if kept.len() < width {
                    kept.push((parent, way as u16));
                } else if let Some(slot) = kept.get_mut(self.rng.random_range(0..matching) as usize) {
                    *slot = (parent, way as u16);
                }
            }
        }
        probe.poll()?;
        kept.sort_unstable();
        let paths = kept.iter().map(|(parent, way)| [&level.paths[*parent][..], &[*way]].concat()).collect();
        let weight = level.weight * (matching as f64 / kept.len().max(1) as f64);
        Ok((Level { paths, weight }, level.weight * tried as f64))
    }

    /// One round's estimate of the nodes at each depth.
    fn profile(&mut self, width: usize, probe: &mut Probe) -> Result<Vec<f64>, Halt> {
        let (mut level, mut nodes) = (Level::root(), vec![1.0]);
        while nodes.len() <= self.board.places.len() && level.size() > 0.0 {
            let (next, visited) = self.descend(&level, width, probe)?;
            nodes.push(visited);
            level = next;
        }
        self.go_to(&[]);
        Ok(nodes)
    }
}

/// The running mean and spread of the rounds, by Welford's method.
#[derive(Default)]
struct Rounds {
    count: u32,
    mean: f64,
    /// The root of the summed squared deviations, as the squares themselves could overflow.
    deviation: f64,
}

impl Rounds {
    fn add(&mut self, value: f64) {
        self.count += 1;
        let (step, count) = (value - self.mean, f64::from(self.count));
        self.mean += step / count;
        self.deviation = self.deviation.hypot(step * ((count - 1.0) / count).sqrt());
    }

    fn estimate(&self) -> Estimate {
        let count = f64::from(self.count);
        // One round shows no spread, so its error is put at its own size.
        let standard_error =
            if self.count > 1 { self.deviation / (count * (count - 1.0)).sqrt() } else { self.mean };
        Estimate { mean: self.mean, standard_error }
    }
}

/// A brief estimate of the nodes in the whole search, which leaves the board empty. It is capped at the largest number.
pub(super) fn estimate_nodes(
    board: &mut Partial,
    chooser: &mut impl Chooser,
    seed: u64,
    probe: &mut Probe,
) -> Result<Estimate, Halt> {
    let width = (2_000 / board.places.len().max(1)).max(1);
    let mut sampler = Sampler { board, chooser, rng: seeded(seed), is_the_run: false };
    let mut rounds = Rounds::default();
    for _ in 0..6 {
        rounds.add(sampler.profile(width, probe)?.iter().sum::<f64>().min(f64::MAX / 4.0));
    }
    Ok(rounds.estimate())
}

/// Refines the estimate until its relative standard error is `precision`, or the run is halted.
pub(super) fn estimate_solutions(
    task: &Task<'_, Pyramid>,
    mut board: Partial,
    mut chooser: impl Chooser,
    precision: f64,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    if let Some(proof) = proof_without_search(task) {
        probe.estimated(Estimate::default());
        return Ok(proof);
    }
    probe.reserve("the sample", (2 * WIDTH * 2 * board.places.len()) as u64)?;
    let mut sampler =
        Sampler { board: &mut board, chooser: &mut chooser, rng: seeded(task.seed), is_the_run: true };
    // The depth is fixed by a round of its own, which keeps the others unbiased.
    let profile = sampler.profile(WIDTH, probe)?;
    if !profile.iter().sum::<f64>().is_finite() {
        return Err(Halt::GaveUp(
            "the search tree is too large to estimate: it has over 1e308 nodes".to_owned(),
        ));
    }
    let is_small = |depth: &usize| profile[*depth..].iter().sum::<f64>() <= SUBTREE_NODES * profile[*depth];
    let sampled_depth = (0..profile.len()).find(is_small).unwrap_or(0);
    let mut rounds = Rounds::default();
    loop {
        let mut level = Level::root();
        let mut is_whole = true;
        for _ in 0..sampled_depth {
            level = sampler.descend(&level, WIDTH, probe)?.0;
            is_whole &= level.weight == 1.0;
        }
        let mut solutions = 0_u64;
        for path in &level.paths {
            sampler.go_to(path);
            backtrack::search(sampler.board, sampler.chooser, probe, |_, _| {
                solutions += 1;
                Ok(())
            })?;
        }
        if is_whole {
            probe.estimated(Estimate { mean: solutions as f64, standard_error: 0.0 });
            return Ok(Proof::Nothing);
        }
        rounds.add(solutions as f64 * level.weight);
        let estimate = rounds.estimate();
        // Until a round meets a solution, zero with no error would be a false claim.
        if estimate.mean > 0.0 {
            probe.estimated(estimate);
            probe.plot(ESTIMATE, rounds.count.into(), estimate.mean);
            if rounds.count >= MIN_ROUNDS && estimate.standard_error < precision * estimate.mean {
                return Ok(Proof::Nothing);
            }
        }
    }
}
