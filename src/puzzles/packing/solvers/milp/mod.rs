//! `milp`: the packing as an integer programme, for microlp or an installed solver.

mod embedded;
mod formats;
mod model;
mod outside;

use super::remainder::Remainder;
use crate::model::ModelFormat;
use crate::puzzles::packing::Packing;
use crate::search::cover::{Case, Census, Matrix, Rule, Tree, redundant_options};
use crate::settings::{Form, Kind, Settings};
use crate::solver::{Goal, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};
use model::Model;
use outside::Program;

/// What a nonzero of the model costs in memory, roughly, with the back end's copies.
const BYTES_PER_NONZERO: u64 = 48;

/// The binaries that are 1, in ascending order; or `None` if the model is infeasible.
type Answer = Option<Vec<u32>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Microlp,
    Cbc,
    Highs,
    Command,
}

#[derive(Clone, Debug)]
pub(crate) struct Milp {
    backend: Backend,
    breaks_symmetry: bool,
    format: ModelFormat,
    command: String,
}

impl Default for Milp {
    fn default() -> Self {
        Self {
            backend: Backend::Microlp,
            breaks_symmetry: true,
            format: ModelFormat::Lp,
            command: String::new(),
        }
    }
}

impl Settings for Milp {
    fn describe(&mut self, form: &mut Form) {
        form.choice(
            "backend",
            "The MILP solver: microlp is built in, cbc and highs must be installed, and command runs the setting below.",
            &mut self.backend,
            &[("microlp", Backend::Microlp), ("cbc", Backend::Cbc), ("highs", Backend::Highs), ("command", Backend::Command)],
        );
        form.choice(
            "format",
            "The kind of model file that an installed solver is given.",
            &mut self.format,
            &ModelFormat::ALL,
        );
        form.flag(
            "symmetry",
            "When one solution is wanted, keep one piece to one of each set of placements that the target's symmetries map to each other.",
            &mut self.breaks_symmetry,
        );
        form.parsed(
            "command",
            "Runs any other installed solver, and overrides the back end when set: `gurobi_cl ResultFile={solution} {model}`.",
            &mut self.command,
            Kind::Text("a command with {model} and {solution}"),
        );
    }
}

impl Solver<Packing> for Milp {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "milp",
            summary: "An integer programme with one binary per placement, solved by branch and bound.",
            proves: "That there is no packing, as far as the back end's floating-point arithmetic can.",
            node: "a branch-and-bound node, whose linear relaxation is solved",
            goals: &[Goal::All, Goal::Count],
            opaque: Some("A MILP back end keeps its tree to itself; it reports its nodes and LP iterations."),
            counters: &["LP iterations"],
            ..SolverInfo::default()
        }
    }

    fn check_ready(&self) -> Result<(), String> {
        match self.program() {
            Some(program) => program.check_ready(),
            None => Ok(()),
        }
    }

    fn prepare(&self, _: &Packing, _: &TableCache, _: &mut Probe) -> Result<(), Halt> {
        Ok(())
    }

    fn solve(&self, task: &Task<'_, Packing>, (): &(), probe: &mut Probe) -> Result<Proof, Halt> {
        Remainder::solve(task, probe, |remainder, probe| self.enumerate(remainder, probe))
    }
}

impl Milp {
    /// Solves the model over and over, each time with a row that rules out the last answer.
    fn enumerate(&self, remainder: &Remainder, probe: &mut Probe) -> Result<(), Halt> {
        let Remainder { task, cover, .. } = remainder;
        probe.reserve("the integer programme", cover.entry_count() as u64 * BYTES_PER_NONZERO)?;
        let mut model = Model::new(cover);
        let [shortest, longest] = cover.lengths();
        if remainder.is_length_limited() {
            model.limit_length(remainder.max_options());
        }
        let symmetries = task.puzzle.symmetries(task.start);
        if self.breaks_symmetry && task.goal == Goal::One {
            let mut tree = Tree::new(cover, Matrix::new(cover, false, probe)?, Rule::Fewest);
            model.forbid(&redundant_options(&mut tree, &symmetries, probe)?);
        }
        let (census, case) = (Census::new(cover, &symmetries), Case::whole(&symmetries));
        let mut counter = census.counter();
        let mut seen = std::collections::HashSet::new();
        while let Some(solution) = self.answer(&model, task.seed, probe)? {
            if !seen.insert(solution.clone()) {
                return Err(Halt::Failed(
                    "the MILP solver repeated an answer that the model rules out".to_owned(),
                ));
            }
            // This replays it, so that a count trusts no back end either.
            remainder.hand_in(&solution, probe)?;
            if task.goal == Goal::Count {
                counter.add(&case, &solution, probe);
                counter.flush(probe);
            }
            model.exclude(&solution, shortest < longest);
        }
        Ok(())
    }

    fn answer(&self, model: &Model, seed: u64, probe: &mut Probe) -> Result<Answer, Halt> {
        match self.program() {
            _ if model.has_empty_row() => Ok(None),
            _ if model.binaries == 0 => Ok(Some(Vec::new())),
            Some(program) => program.solve(model, self.format, probe),
            None => embedded::solve(model, seed, probe),
        }
    }

    /// The installed program that the settings name, or `None` for the built-in back end.
    fn program(&self) -> Option<Program<'_>> {
        let own = Program { template: &self.command, advice: "Install it, or give its whole path" };
        match self.backend {
            _ if !self.command.is_empty() => Some(own),
            Backend::Command => Some(own),
            Backend::Microlp => None,
            Backend::Cbc => Some(outside::CBC),
            Backend::Highs => Some(outside::HIGHS),
        }
    }
}

/// The nodes and LP iterations of one solve that the probe has been told of.
#[derive(Default)]
struct Effort {
    nodes: u64,
    iterations: u64,
}

impl Effort {
    /// Books whatever of these totals is new.
    fn reach(&mut self, nodes: Option<u64>, iterations: Option<u64>, probe: &mut Probe) -> Result<(), Halt> {
        let more = iterations.unwrap_or(0).saturating_sub(self.iterations);
        self.iterations += more;
        probe.count(0, more);
        if nodes == Some(0) {
            // A model solved before any branching has 0 nodes, which differs from no report.
            probe.child_nodes(0);
        }
        while self.nodes < nodes.unwrap_or(0) {
            probe.expand(0, Vec::new)?;
            self.nodes += 1;
        }
        Ok(())
    }
}
