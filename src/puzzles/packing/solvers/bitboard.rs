//! `bitboard`: the tuned search, which picks its branching rule by sampling the tree.

use super::exhaustive::{Attempt, Exhaustive, card};
use super::remainder::Remainder;
use crate::puzzles::packing::Packing;
use crate::search::cover::{Case, Cover, Matrix, Rule, Tree, estimate_nodes};
use crate::settings::{Form, Settings};
use crate::solver::{Estimate, Goal, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};

/// How long one solution is sought, by each rule, before symmetry is used.
const ATTEMPT_NODES: u64 = 500_000;
/// How many nodes the first-cell tables expand in the time that the other rule takes for one.
const FIRST_CELL_ADVANTAGE: f64 = 6.0;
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
            let may_choose = self.rule.is_none() && matrix.has_first_cell_tables();
            let plan = |tree: &mut Tree<Matrix>, cases: &[Case], probe: &mut Probe| {
                let nodes = estimate_nodes(tree, cases, f64::MAX, probe)?;
                if may_choose { weigh_first_cell(tree, cases, nodes, probe) } else { Ok(nodes) }
            };
            let tree = Tree::new(cover, matrix, self.rule.unwrap_or(Rule::Fewest));
            self.exhaustive.run(remainder, tree, &self.attempts(cover), plan, probe)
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

/// Changes from [`Rule::Fewest`], whose tree has `nodes`, to [`Rule::FirstCell`] if that looks
/// quicker. Returns the nodes of the tree chosen.
fn weigh_first_cell(
    tree: &mut Tree<Matrix>,
    cases: &[Case],
    nodes: Estimate,
    probe: &mut Probe,
) -> Result<Estimate, Halt> {
    // A sample of a lopsided tree more often misses its bulk than overrates it.
    let cautious = |nodes: Estimate| nodes.mean + nodes.standard_error;
    let break_even = cautious(nodes) * FIRST_CELL_ADVANTAGE;
    tree.rule = Rule::FirstCell;
    let first_cell_nodes = estimate_nodes(tree, cases, break_even, probe)?;
    if cautious(first_cell_nodes) < break_even {
        return Ok(first_cell_nodes);
    }
    tree.rule = Rule::Fewest;
    Ok(nodes)
}
