//! Iterative-deepening A* (Korf 1985), and the forecast of its cost (Korf, Reid and Edelkamp 2001).
//!
//! Each *iteration* is a depth-first search that cuts every node whose depth plus the heuristic's
//! estimate is over a *bound*. The bound rises by one until an iteration finds a solution.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::move_space::{MoveSet, MoveSpace, SearchPath, SearchProblem};
use super::set_bits::set_bits;
use crate::solver::{Estimate, Halt, Probe, Proof};

/// The cause for a child that used the last move allowed and is not the goal.
const CUT_BY_BOUND: usize = 0;
/// A heuristic's own causes of cuts are numbered from here.
pub(crate) const FIRST_HEURISTIC_CUT: usize = 1;

/// Threads share out the subtrees at this depth.
const SPLIT_DEPTH: usize = 3;
/// An iteration that is expected to have fewer nodes is not worth starting threads for.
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

/// Finds a shortest solution, or all of them.
pub(crate) fn search(
    space: &impl MoveSpace,
    heuristic: &impl Heuristic,
    problem: &SearchProblem,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    let mut forecast = NodeForecast::new();
    problem.deepen(heuristic.estimate(&problem.start), probe, |bound, probe| {
        probe.phase(&format!("bound {bound}"));
        let expected_nodes = forecast.begin_iteration(predicted_nodes(space, heuristic, bound), probe);

        let mut iteration = IdaIteration::new(space, heuristic, problem, bound);
        let is_worth_threads = probe.threads() > 1 && bound > SPLIT_DEPTH && expected_nodes > PARALLEL_NODES;
        let is_solved =
            if is_worth_threads { iteration.run_in_parallel(probe)? } else { iteration.run(probe)? };

        forecast.end_iteration(iteration.nodes as f64);
        Ok(is_solved)
    })
}

/// The nodes that a whole iteration expands, on average over all starts: at each depth, the
/// sequences of that length times the share of states that the heuristic lets through there.
pub(crate) fn predicted_nodes(space: &impl MoveSpace, heuristic: &impl Heuristic, bound: usize) -> f64 {
    let counts = space.sequence_counts(bound);
    (0..bound).map(|depth| counts[depth] * heuristic.share_within(bound - depth)).sum()
}

/// The nodes that a whole iteration from the problem's start expands, passing over any solutions.
pub(crate) fn measured_nodes(
    space: &impl MoveSpace,
    heuristic: &impl Heuristic,
    problem: &SearchProblem,
    bound: usize,
    probe: &mut Probe,
) -> Result<u64, Halt> {
    if heuristic.estimate(&problem.start) > bound {
        return Ok(0);
    }
    let mut iteration = IdaIteration::new(space, heuristic, problem, bound);
    iteration.descend(bound, probe, &mut |_, _| Ok(()))?;
    Ok(iteration.nodes)
}

/// One depth-first pass over the nodes whose depth plus estimate is within the bound.
struct IdaIteration<'a, S, H> {
    space: &'a S,
    heuristic: &'a H,
    problem: &'a SearchProblem,
    bound: usize,
    path: SearchPath,
    nodes: u64,
}

/// What one thread did in an iteration.
struct ThreadShare {
    is_solved: bool,
    nodes: u64,
}

impl<'a, S: MoveSpace, H: Heuristic> IdaIteration<'a, S, H> {
    fn new(space: &'a S, heuristic: &'a H, problem: &'a SearchProblem, bound: usize) -> Self {
        Self { space, heuristic, problem, bound, path: SearchPath::new(&problem.start, bound), nodes: 0 }
    }

    /// Searches below the path's end, and says whether there was a solution.
    fn run(&mut self, probe: &mut Probe) -> Result<bool, Halt> {
        let goal = self.space.goal();
        let problem = self.problem;
        let mut is_solved = false;
        self.descend(self.bound, probe, &mut |leaf, probe| {
            if leaf.state() == goal {
                is_solved = true;
                return problem.found(leaf.moves(), probe);
            }
            if leaf.depth() > 0 {
                probe.cut(leaf.depth() - 1, CUT_BY_BOUND, 1);
            }
            Ok(())
        })?;
        Ok(is_solved)
    }

    /// Lists the subtrees at [`SPLIT_DEPTH`]. Each thread takes the next whenever it has finished one.
    fn run_in_parallel(&mut self, probe: &mut Probe) -> Result<bool, Halt> {
        let mut subtrees = Vec::new();
        self.descend(SPLIT_DEPTH, probe, &mut |leaf, _| {
            subtrees.push(leaf.moves().to_vec());
            Ok(())
        })?;

        let taken = AtomicUsize::new(0);
        let shares = probe.parallel(|probe, _| {
            let mut part = Self::new(self.space, self.heuristic, self.problem, self.bound);
            let mut is_solved = false;
            while let Some(moves) = subtrees.get(taken.fetch_add(1, Relaxed)) {
                part.path.replace(self.space, moves);
                is_solved |= part.run(probe)?;
            }
            Ok(ThreadShare { is_solved, nodes: part.nodes })
        })?;

        self.nodes += shares.iter().map(|share| share.nodes).sum::<u64>();
        Ok(shares.iter().any(|share| share.is_solved))
    }

    /// Expands nodes down to `leaf_depth`, and shows each node there to `at_leaf`.
    fn descend(
        &mut self,
        leaf_depth: usize,
        probe: &mut Probe,
        at_leaf: &mut impl FnMut(&SearchPath, &mut Probe) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let depth = self.path.depth();
        if depth == leaf_depth {
            return at_leaf(&self.path, probe);
        }
        probe.expand(depth, || self.problem.moves_of(self.path.moves()))?;
        self.nodes += 1;

        let candidates = self.path.next_moves(self.space);
        let moves_left_after = self.bound - depth - 1;
        let kept = self.heuristic.prune(self.path.state(), candidates, moves_left_after, depth, probe);
        for mv in set_bits(kept) {
            self.path.push(self.space, mv);
            self.descend(leaf_depth, probe, at_leaf)?;
            self.path.pop();
        }
        Ok(())
    }
}

/// Forecasts the nodes of the running iteration. [`predicted_nodes`] is an average over all starts,
/// so this scales it by how this start's last iteration compared with its own prediction.
struct NodeForecast {
    /// The nodes of the iterations that have ended.
    nodes_so_far: f64,
    /// The running iteration's nodes by the formula, and after scaling.
    predicted: f64,
    expected: f64,
    scale: f64,
    /// How far the last forecast missed, as a share of it.
    relative_error: f64,
}

impl NodeForecast {
    /// An iteration with fewer nodes says too little about the next.
    const FEWEST_NODES_TO_LEARN_FROM: f64 = 100.0;
    const LEAST_ERROR: f64 = 0.05;

    fn new() -> Self {
        Self { nodes_so_far: 0.0, predicted: 0.0, expected: 0.0, scale: 1.0, relative_error: 1.0 }
    }

    /// Tells the probe what to expect, and returns the iteration's own part of that.
    fn begin_iteration(&mut self, predicted: f64, probe: &mut Probe) -> f64 {
        self.predicted = predicted;
        self.expected = (predicted * self.scale).max(1.0);
        probe.expect_nodes(Estimate {
            mean: self.nodes_so_far + self.expected,
            standard_error: self.expected * self.relative_error,
        });
        self.expected
    }

    fn end_iteration(&mut self, nodes: f64) {
        self.nodes_so_far += nodes;
        if nodes >= Self::FEWEST_NODES_TO_LEARN_FROM && self.predicted > 0.0 {
            self.scale = nodes / self.predicted;
            self.relative_error = (nodes / self.expected - 1.0).abs().clamp(Self::LEAST_ERROR, 1.0);
        }
    }
}
