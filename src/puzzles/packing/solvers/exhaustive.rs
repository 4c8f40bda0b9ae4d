//! What `bitboard` and `dlx` share: turning each goal into a sweep or a sample of the tree.

use super::remainder::Remainder;
use crate::search::cover::{Candidates, Case, Census, Rule, Sweep, Symmetries, Tree, estimate_solutions};
use crate::settings::Form;
use crate::solver::{Estimate, Goal, Halt, Probe, SolverInfo, Traversal};

/// The card of a solver that searches the tree. The cuts are in the order of `DeadEnd`.
pub(super) fn card(id: &'static str, summary: &'static str) -> SolverInfo {
    SolverInfo {
        id,
        summary,
        proves: "That there is no packing, or that a list or a count is complete.",
        node: "a partial packing that is not at once seen to be a dead end",
        goals: &[Goal::All, Goal::Count, Goal::Estimate],
        parallel: true,
        traversal: Traversal::DepthFirst,
        cuts: ["uncoverable cell", "unplaceable piece", "too many holes"].map(str::to_owned).into(),
        ..SolverInfo::default()
    }
}

/// The settings about symmetry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exhaustive {
    breaks_symmetry: bool,
    lists_classes: bool,
}

impl Default for Exhaustive {
    fn default() -> Self {
        Self { breaks_symmetry: true, lists_classes: false }
    }
}

/// A rule to try on the whole problem, and for how many nodes, when one solution is wanted.
pub(super) type Attempt = (Rule, u64);

impl Exhaustive {
    pub fn describe(&mut self, form: &mut Form) {
        form.flag(
            "symmetry",
            "Search only one of the placements that the target's symmetries map to each other. Counts stay the same.",
            &mut self.breaks_symmetry,
        );
        form.choice(
            "list",
            "Which solutions to list: every one, or one of each set that rotate or mirror into each other.",
            &mut self.lists_classes,
            &[("raw", false), ("distinct", true)],
        );
    }

    /// `plan` may change the tree's rule once the cases are known. It returns the nodes to expect.
    pub fn run<C: Candidates>(
        self,
        remainder: &Remainder,
        mut tree: Tree<C>,
        attempts: &[Attempt],
        plan: impl FnOnce(&mut Tree<C>, &[Case], &mut Probe) -> Result<Estimate, Halt>,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        let task = remainder.task;
        if task.goal == Goal::One {
            if try_briefly(remainder, &mut tree, attempts, probe)? {
                return Ok(());
            }
            probe.phase("full search");
        }
        let symmetries = task.puzzle.symmetries(task.start);
        let cases = if self.breaks_symmetry && (task.goal != Goal::All || self.lists_classes) {
            Case::split(&mut tree, &symmetries, probe)?
        } else {
            vec![Case::whole(&symmetries)]
        };
        if task.goal == Goal::Estimate {
            if remainder.is_length_limited() {
                return Err(Halt::GaveUp("an estimate cannot keep to a limit on length".to_owned()));
            }
            // This returns only if a sample took in the whole tree, which is then quick to count.
            estimate_solutions(&tree, &cases, task.seed, probe)?;
            probe.phase("count");
        } else {
            let nodes = plan(&mut tree, &cases, probe)?;
            // A search for some of the solutions may end at any moment.
            if task.goal == Goal::Count || task.goal == Goal::All && task.limits.solutions.is_none() {
                probe.expect_nodes(nodes);
            }
        }
        let census = Census::new(&remainder.cover, &symmetries);
        let sweep = Sweep { tree: &mut tree, cases: &cases };
        match task.goal {
            Goal::Count | Goal::Estimate => sweep.count(&census, remainder.max_options(), probe),
            Goal::One | Goal::All => sweep.list(probe, |probe, options| {
                let is_wanted = !self.lists_classes || census.is_new_class(options);
                if is_wanted { remainder.hand_in(options, probe) } else { Ok(()) }
            }),
        }
    }
}

/// Pinned pieces shorten a whole search but can delay its first solution, so that is first sought
/// without them. Returns whether an attempt ran to its end.
fn try_briefly<C: Candidates>(
    remainder: &Remainder,
    tree: &mut Tree<C>,
    attempts: &[Attempt],
    probe: &mut Probe,
) -> Result<bool, Halt> {
    let no_symmetries = Symmetries::new();
    let cases = &[Case::whole(&no_symmetries)];
    let own_rule = tree.rule;
    for (&(rule, nodes), number) in attempts.iter().zip(1..) {
        if number > 1 {
            probe.phase(&format!("attempt {number}"));
        }
        tree.rule = rule;
        if (Sweep { tree, cases })
            .list_briefly(nodes, probe, |probe, options| remainder.hand_in(options, probe))?
        {
            return Ok(true);
        }
    }
    tree.rule = own_rule;
    Ok(false)
}
