//! The built-in back end: microlp's branch and bound, run one node at a time.

use std::time::Duration;

use microlp::{
    ComparisonOp, Error, OptimizationDirection, Problem, ResumeOptions, SolveOptions, TerminationReason,
};
use rand::Rng as _;

use super::model::{Model, Sense};
use super::{Answer, Effort};
use crate::model::seeded;
use crate::solver::{Halt, Probe};
use crate::store::text::grouped;

/// microlp cannot be cancelled, only given a deadline. A node that meets it is solved afresh,
/// which may change the rest of the search, so it is as long as a prompt cancel allows.
const DEADLINE: Duration = Duration::from_millis(600);
/// Its presolve and factorisations ignore the deadline, and past this size they take seconds.
const MAX_NONZEROS: usize = 2_000_000;

pub(super) fn solve(model: &Model, seed: u64, probe: &mut Probe) -> Result<Answer, Halt> {
    let nonzeros: usize = model.rows.iter().map(|row| row.terms.len()).sum();
    if nonzeros > MAX_NONZEROS {
        return Err(Halt::GaveUp(format!(
            "the model has {} nonzeros, over the {} that microlp is given; try `milp:backend=highs` or `bitboard`",
            grouped(nonzeros),
            grouped(MAX_NONZEROS)
        )));
    }
    // With no objective every branch looks alike to it, and it wanders. Random costs give its
    // branching something to learn from; the first packing is taken, whatever it costs.
    let mut rng = seeded(seed);
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let binaries: Vec<_> = (0..model.binaries).map(|_| problem.add_binary_var(rng.random())).collect();
    for row in &model.rows {
        let terms = row.terms.iter().map(|(binary, factor)| (binaries[*binary as usize], f64::from(*factor)));
        let sense = match row.sense {
            Sense::AtMost => ComparisonOp::Le,
            Sense::Exactly => ComparisonOp::Eq,
            Sense::AtLeast => ComparisonOp::Ge,
        };
        problem.add_constraint(terms, sense, row.bound as f64);
    }

    let mut effort = Effort::default();
    // The root relaxation is a node too.
    effort.reach(Some(1), None, probe)?;
    let mut options = SolveOptions::default();
    (options.time_limit, options.node_limit) = (Some(DEADLINE), Some(0));
    let mut slice = problem.solve_with(options);
    let (mut deadline, mut had_root) = (DEADLINE, false);
    loop {
        let outcome = match slice {
            Ok(outcome) => outcome,
            Err(Error::Infeasible) => return Ok(None),
            Err(cause) => return Err(Halt::Failed(format!("microlp failed: {cause}"))),
        };
        let stats = outcome.stats();
        let booked = effort.reach(Some(1 + stats.nodes_solved), Some(stats.lp_iterations), probe);
        if let Some(solution) = outcome.solution() {
            let is_set = |binary: &u32| solution.var_value(binaries[*binary as usize]) > 0.5;
            return Ok(Some((0..model.binaries as u32).filter(is_set).collect()));
        }
        booked?;
        probe.poll()?;
        // The root carries on where it stopped, but a node that outlasts its deadline would start over for ever.
        if had_root && outcome.termination_reason() == TerminationReason::TimeLimit {
            deadline *= 2;
        }
        had_root = stats.best_bound.is_some();
        let mut options = ResumeOptions::default();
        (options.time_limit, options.node_limit) = (Some(deadline), Some(1));
        slice = outcome.resume_with(options);
    }
}
