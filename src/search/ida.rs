//! Iterative-deepening A* (Korf 1985), and the forecast of its cost (Korf, Reid and Edelkamp 2001).

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::move_space::{MoveSet, MoveSpace, Problem, Trail};
use super::set_bits::set_bits;
use crate::solver::{Estimate, Halt, Probe, Proof};

/// The cause for a child that used the last move allowed and is not the goal. A heuristic's own
/// causes follow it.
pub(crate) const BOUND_CUT: usize = 0;
/// Threads share out the subtrees at this depth.
const SPLIT_DEPTH: usize = 3;
/// An iteration expected to be smaller is not worth starting threads for.
const PARALLEL_NODES: f64 = 50_000.0;

/// A lower bound on the moves that a state needs. If it ever overestimates, solutions are missed
/// and longer ones are called optimal.
pub(crate) trait Heuristic: Sync {
    fn estimate(&self, state: &[u8]) -> usize;

    /// Those of `moves` that lead from `state` to an estimate of at most `allowed`. It reports the
    /// others to the probe, as cut at `depth`.
    fn prune(&self, state: &[u8], moves: MoveSet, allowed: usize, depth: usize, probe: &mut Probe)
    -> MoveSet;

    /// The share of all states whose estimate is at most `value`.
    fn share_within(&self, value: usize) -> f64;
}

/// The nodes that a whole iteration expands, on average over all starts: at each depth, the
/// sequences of that length times the share of states that the heuristic lets through there.
pub(crate) fn predicted_nodes(space: &impl MoveSpace, heuristic: &impl Heuristic, bound: usize) -> f64 {
    let counts = space.sequence_counts(bound);
    (0..bound).map(|depth| counts[depth] * heuristic.share_within(bound - depth)).sum()
}

/// The nodes that a whole iteration from `start` expands, passing over any solutions.
pub(crate) fn measured_nodes(
    space: &impl MoveSpace,
    heuristic: &impl Heuristic,
    problem: &Problem,
    bound: usize,
    probe: &mut Probe,
) -> Result<u64, Halt> {
    let mut iteration = Iteration::new(space, heuristic, problem, bound);
    if heuristic.estimate(&problem.start) <= bound {
        iteration.descend(bound, probe, &mut |_, _| Ok(()))?;
    }
    Ok(iteration.nodes)
}

pub(crate) fn search(
    space: &impl MoveSpace,
    heuristic: &impl Heuristic,
    problem: &Problem,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    let mut forecast = Forecast::default();
    problem.deepen(heuristic.estimate(&problem.start), probe, |bound, probe| {
        probe.phase(&format!("bound {bound}"));
        let expected = forecast.begin(predicted_nodes(space, heuristic, bound), probe);
        let mut whole = Iteration::new(space, heuristic, problem, bound);
        let is_solved = if probe.threads() > 1 && bound > SPLIT_DEPTH && expected > PARALLEL_NODES {
            whole.run_in_parallel(probe)?
        } else {
            whole.run(probe)?
        };
        forecast.end(whole.nodes as f64);
        Ok(is_solved)
    })
}

/// One depth-first pass over the nodes whose depth plus estimate is within the bound.
struct Iteration<'a, S, H> {
    space: &'a S,
    heuristic: &'a H,
    problem: &'a Problem,
    bound: usize,
    trail: Trail,
    nodes: u64,
}

impl<'a, S: MoveSpace, H: Heuristic> Iteration<'a, S, H> {
    fn new(space: &'a S, heuristic: &'a H, problem: &'a Problem, bound: usize) -> Self {
        Self { space, heuristic, problem, bound, trail: Trail::new(&problem.start, bound), nodes: 0 }
    }

    /// Searches below the trail's end. Says whether there was a solution.
    fn run(&mut self, probe: &mut Probe) -> Result<bool, Halt> {
        let (goal, problem, mut is_solved) = (self.space.goal(), self.problem, false);
        self.descend(self.bound, probe, &mut |trail, probe| {
            if trail.state() != goal {
                probe.cut(trail.path.len().saturating_sub(1), BOUND_CUT, trail.path.len().min(1) as u64);
                return Ok(());
            }
            is_solved = true;
            problem.found(&trail.path, probe)
        })?;
        Ok(is_solved)
    }

    fn run_in_parallel(&mut self, probe: &mut Probe) -> Result<bool, Halt> {
        let mut subtrees = Vec::new();
        self.descend(SPLIT_DEPTH, probe, &mut |trail, _| {
            subtrees.push(trail.path.clone());
            Ok(())
        })?;
        let next = AtomicUsize::new(0);
        let shares = probe.parallel(|probe, _| {
            let mut part = Self::new(self.space, self.heuristic, self.problem, self.bound);
            let mut is_solved = false;
            while let Some(path) = subtrees.get(next.fetch_add(1, Relaxed)) {
                part.trail.path.clear();
                path.iter().for_each(|mv| part.trail.push(self.space, *mv));
                is_solved |= part.run(probe)?;
            }
            Ok((is_solved, part.nodes))
        })?;
        self.nodes += shares.iter().map(|(_, nodes)| nodes).sum::<u64>();
        Ok(shares.iter().any(|(is_solved, _)| *is_solved))
    }

    /// Expands nodes down to `leaf_depth`, and shows each node there to `at_leaf`.
    fn descend(
        &mut self,
        leaf_depth: usize,
        probe: &mut Probe,
        at_leaf: &mut impl FnMut(&Trail, &mut Probe) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let depth = self.trail.path.len();
        if depth == leaf_depth {
            return at_leaf(&self.trail, probe);
        }
        probe.expand(depth, || self.problem.named(&self.trail.path))?;
        self.nodes += 1;
        let moves = self.trail.next_moves(self.space);
        for mv in
            set_bits(self.heuristic.prune(self.trail.state(), moves, self.bound - depth - 1, depth, probe))
        {
            self.trail.push(self.space, mv);
            self.descend(leaf_depth, probe, at_leaf)?;
            self.trail.pop();
        }
        Ok(())
    }
}

/// The formula's figure is an average over all starts. This scales it by how this start's last
/// iteration compared with it, and takes the last forecast's miss as the error.
#[derive(Default)]
struct Forecast {
    nodes_so_far: f64,
    predicted: f64,
    expected: f64,
    /// The scale and the relative error.
    calibration: Option<(f64, f64)>,
}

impl Forecast {
    /// Fewer nodes than this say too little about the next iteration.
    const TELLING_NODES: f64 = 100.0;
    const LEAST_ERROR: f64 = 0.05;

    fn begin(&mut self, predicted: f64, probe: &mut Probe) -> f64 {
        let (scale, error) = self.calibration.unwrap_or((1.0, 1.0));
        (self.predicted, self.expected) = (predicted, (predicted * scale).max(1.0));
        probe.expect_nodes(Estimate {
            mean: self.nodes_so_far + self.expected,
            standard_error: self.expected * error,
        });
        self.expected
    }

    fn end(&mut self, nodes: f64) {
        self.nodes_so_far += nodes;
        if nodes >= Self::TELLING_NODES && self.predicted > 0.0 {
            let miss = (nodes / self.expected - 1.0).abs().clamp(Self::LEAST_ERROR, 1.0);
            self.calibration = Some((nodes / self.predicted, miss));
        }
    }
}
