//! The built-in back end: microlp's branch and bound, run one node at a time.
//!
//! microlp cannot be stopped within a node. On a small model a node takes milliseconds, so the run's
//! own thread does the work and looks for a halt between nodes. On a large model a node can take
//! many seconds, so the same search runs in a [`process`] of its own, which a halt kills.

mod process;

use microlp::{
    ComparisonOp, Error, OptimizationDirection, Problem, ResumeOptions, SolveOptions, SolveOutcome, Variable,
};
use rand::Rng as _;
use serde::{Deserialize, Serialize};

use super::Feasibility;
use super::effort::{EffortCounter, MilpEffort};
use super::model::{Model, Relation};
use crate::model::seeded;
use crate::solver::{Halt, Probe};
use crate::store::text::grouped;
use process::MicrolpProcess;
pub(crate) use process::serve_if_asked;

/// A larger model is refused at once, with advice, since microlp is far too slow for it.
const MAX_NONZEROS: usize = 2_000_000;
/// The time of a node grows with the constraints times the nonzeros. Up to this product it is
/// short enough to wait for.
const MAX_WORK_ON_THREAD: usize = 500_000;

pub(super) fn solve(model: &Model, seed: u64, probe: &mut Probe) -> Result<Feasibility, Halt> {
    let nonzeros = model.nonzeros();
    if nonzeros > MAX_NONZEROS {
        return Err(Halt::GaveUp(format!(
            "the model has {} nonzeros, over the {} that microlp is given; try `milp:backend=highs` or `bitboard`",
            grouped(nonzeros),
            grouped(MAX_NONZEROS)
        )));
    }

    let is_large = nonzeros.saturating_mul(model.constraints.len()) > MAX_WORK_ON_THREAD;
    if is_large && let Some(mut process) = MicrolpProcess::start(model, seed, probe)? {
        let answer = follow_nodes(probe, |probe| process.next_node(probe));
        probe.child_cpu_time(process.take_cpu_seconds());
        return answer;
    }

    let mut search = BranchAndBound::new(model, seed);
    follow_nodes(probe, |_| search.next_node().map_err(Halt::Failed))
}

/// Counts node after node until one of them decides the model.
fn follow_nodes(
    probe: &mut Probe,
    mut next_node: impl FnMut(&mut Probe) -> Result<NodeReport, Halt>,
) -> Result<Feasibility, Halt> {
    // The root relaxation is a node too.
    let mut counter = EffortCounter::default();
    counter.advance_to(MilpEffort { nodes: Some(1), iterations: None }, probe)?;

    loop {
        let report = next_node(probe)?;
        let counted = counter.advance_to(report.effort, probe);
        // An answer that is in hand is kept, even if its node has reached a limit.
        if let Some(answer) = report.answer {
            return Ok(answer);
        }
        counted?;
        probe.poll()?;
    }
}

/// Where the search stands after a node.
#[derive(Debug, Serialize, Deserialize)]
struct NodeReport {
    effort: MilpEffort,
    /// `None` while the model is undecided.
    answer: Option<Feasibility>,
}

struct BranchAndBound {
    problem: Problem,
    binaries: Vec<Variable>,
    /// `None` before the root.
    paused: Option<SolveOutcome>,
}

impl BranchAndBound {
    fn new(model: &Model, seed: u64) -> Self {
        // With no objective every branch looks alike to microlp, and it wanders. Random costs give
        // its branching something to learn from. The first packing is taken, whatever it costs.
        let mut rng = seeded(seed);
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let binaries: Vec<Variable> =
            (0..model.binaries).map(|_| problem.add_binary_var(rng.random())).collect();

        for constraint in &model.constraints {
            let terms = constraint.terms.iter();
            let terms =
                terms.map(|(binary, coefficient)| (binaries[*binary as usize], f64::from(*coefficient)));
            let relation = match constraint.relation {
                Relation::AtMost => ComparisonOp::Le,
                Relation::Exactly => ComparisonOp::Eq,
                Relation::AtLeast => ComparisonOp::Ge,
            };
            problem.add_constraint(terms, relation, constraint.bound as f64);
        }
        Self { problem, binaries, paused: None }
    }

    fn next_node(&mut self) -> Result<NodeReport, String> {
        let outcome = match self.resume() {
            Ok(outcome) => outcome,
            Err(Error::Infeasible) => {
                return Ok(NodeReport {
                    effort: MilpEffort::default(),
                    answer: Some(Feasibility::Infeasible),
                });
            }
            Err(cause) => return Err(format!("microlp failed: {cause}")),
        };

        let totals = outcome.stats();
        let effort =
            MilpEffort { nodes: Some(1 + totals.nodes_solved), iterations: Some(totals.lp_iterations) };
        let answer = outcome.solution().map(|solution| {
            let all = 0..self.binaries.len() as u32;
            let chosen = all.filter(|binary| solution.var_value(self.binaries[*binary as usize]) > 0.5);
            Feasibility::Feasible(chosen.collect())
        });
        self.paused = Some(outcome);
        Ok(NodeReport { effort, answer })
    }

    /// Solves the root, which microlp does not count as a node, or else one more node.
    fn resume(&mut self) -> Result<SolveOutcome, Error> {
        match self.paused.take() {
            None => {
                let mut options = SolveOptions::default();
                options.node_limit = Some(0);
                self.problem.solve_with(options)
            }
            Some(paused) => {
                let mut options = ResumeOptions::default();
                options.node_limit = Some(1);
                paused.resume_with(options)
            }
        }
    }
}
