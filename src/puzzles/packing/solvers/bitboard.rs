//! `bitboard`: the tuned search, which picks its branching rule by sampling the tree.

use super::exhaustive::{Attempt, Exhaustive, card};
use super::remainder::Remainder;
use crate::puzzles::packing::Packing;
use crate::search::cover::{Case, Cover, Matrix, Rule, Tree, estimate_nodes};
use crate::settings::{Form, Settings};
use crate::solver::{Goal, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};

/// How long one solution is sought, by each rule, before symmetry is used.
const ATTEMPT_NODES: u64 = 500_000;
/// In a larger target the first empty cell is tried first, since its nodes cost so much less.
const SMALL_TARGET_CELLS: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bitboard {
    /// `None` leaves the choice to a sample.
    rule: Option<Rule>,
    exhaustive: Exhaustive,
    is_portable: bool,
}

impl Settings for Bitboard {
    fn describe(&mut self, form: &mut Form) {
        form.choice(
            "branch",
            "What to decide next: the cell or piece with the fewest placements, or the first empty cell. `auto` samples both trees.",
            &mut self.rule,
            &[("auto", None), ("fewest", Some(Rule::Fewest)), ("first-cell", Some(Rule::FirstCell))],
        );
        self.exhaustive.describe(form);
        form.flag(
            "portable",
            "Do without AVX2, BMI and POPCNT even where the CPU has them.",
            &mut self.is_portable,
        );
    }
}

impl Solver<Packing> for Bitboard {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        card("bitboard", "Exact-cover search on bit masks, by first empty cell or by fewest placements.")
    }

    fn prepare(&self, _: &Packing, _: &TableCache, _: &mut Probe) -> Result<(), Halt> {
        Ok(())
    }

    fn solve(&self, task: &Task<'_, Packing>, (): &(), probe: &mut Probe) -> Result<Proof, Halt> {
        Remainder::solve(task, probe, |remainder, probe| {
            let cover = &remainder.cover;
            let mut matrix = Matrix::new(cover, !self.is_portable, probe)?;
            if self.rule != Some(Rule::Fewest) && task.goal != Goal::Estimate {
                matrix = matrix.with_first_cell_tables(cover, probe);
            }
            let advantage = matrix.first_cell_advantage();
            let choose_rule = |tree: &mut Tree<Matrix>, cases: &[Case], probe: &mut Probe| {
                // For an estimate the smaller tree is always the better one.
                if self.rule.is_none() && task.goal != Goal::Estimate {
                    tree.rule = quicker_rule(tree, cases, advantage, probe)?;
                }
                Ok(())
            };
            let tree = Tree::new(cover, matrix, self.rule.unwrap_or(Rule::Fewest));
            self.exhaustive.run(remainder, tree, &self.attempts(cover), choose_rule, probe)
        })
    }
}

impl Bitboard {
    fn attempts(&self, cover: &Cover) -> Vec<Attempt> {
        let rules = match self.rule {
            Some(rule) => vec![rule],
            None if cover.cell_count() <= SMALL_TARGET_CELLS => vec![Rule::Fewest],
            None => vec![Rule::FirstCell, Rule::Fewest],
        };
        rules.into_iter().map(|rule| (rule, ATTEMPT_NODES)).collect()
    }
}

/// `advantage` is how much cheaper a node is under [`Rule::FirstCell`].
fn quicker_rule(
    tree: &mut Tree<Matrix>,
    cases: &[Case],
    advantage: f64,
    probe: &mut Probe,
) -> Result<Rule, Halt> {
    let mut cost = |rule: Rule| {
        tree.rule = rule;
        // A sample of a lopsided tree more often misses its bulk than overrates it.
        estimate_nodes(tree, cases, 1, probe).map(|nodes| nodes.mean + nodes.standard_error)
    };
    Ok(if cost(Rule::FirstCell)? / advantage < cost(Rule::Fewest)? { Rule::FirstCell } else { Rule::Fewest })
}
