//! Which solvers Solve starts, with their settings, goal and limits.

use crate::lab::{AnyPuzzle, Run, RunSpec};
use crate::prefs::Preferences;
use crate::settings::{Form, Settings, SolverName};
use crate::solver::{Goal, Limits};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entrant {
    /// With the settings that differ from its defaults.
    pub name: SolverName,
    pub is_ticked: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    /// One for each of the puzzle's solvers, in their order.
    pub entrants: Vec<Entrant>,
    pub goal: Goal,
    pub limits: PlanLimits,
}

/// Zero stands for no limit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlanLimits {
    pub seconds: f64,
    nodes: u64,
    length: u32,
    solutions: u64,
    threads: usize,
    seed: u64,
}

impl Default for PlanLimits {
    fn default() -> Self {
        Self { seconds: 30.0, nodes: 0, length: 0, solutions: 1000, threads: 1, seed: 0 }
    }
}

impl Settings for PlanLimits {
    fn describe(&mut self, form: &mut Form) {
        let help = "How long each solver may search, without loading its tables. 0 is no limit.";
        form.number("time_limit", help, &mut self.seconds, 0.0..=1e7).unit("s");
        form.integer(
            "max_nodes",
            "How many nodes each may expand. 0 is no limit.",
            &mut self.nodes,
            0..=1 << 53,
        );
        form.integer(
            "max_length",
            "The longest solution to accept. 0 is no limit.",
            &mut self.length,
            0..=1_000_000,
        );
        let most = Run::MAX_SOLUTIONS as u64;
        form.integer("solutions", "How many solutions All lists.", &mut self.solutions, 1..=most);
        let help =
            "Threads for each solver that can use several, out of the pool. With one, runs repeat exactly.";
        form.integer("threads", help, &mut self.threads, 1..=256);
        form.integer("seed", "The seed of a solver's random choices.", &mut self.seed, 0..=1 << 53);
    }
}

impl Plan {
    /// The puzzle's default solver alone.
    pub(super) fn new(puzzle: &AnyPuzzle) -> Self {
        let entrant = |(index, info): (usize, crate::solver::SolverInfo)| Entrant {
            name: SolverName { id: info.id.to_owned(), settings: Vec::new() },
            is_ticked: index == 0,
        };
        let entrants = puzzle.solvers().into_iter().enumerate().map(entrant).collect();
        Self { entrants, goal: Goal::One, limits: PlanLimits::default() }
    }

    /// Keeps the choices if the new puzzle has the same solvers, and otherwise only the limits.
    pub(super) fn switch(&mut self, puzzle: &AnyPuzzle) {
        let fresh = Self::new(puzzle);
        let id = |entrant: &Entrant| entrant.name.id.clone();
        if !self.entrants.iter().map(id).eq(fresh.entrants.iter().map(id)) {
            *self = Self { limits: self.limits.clone(), ..fresh };
        }
        // A setting may name what only the old puzzle had.
        for entrant in
            self.entrants.iter_mut().filter(|entrant| puzzle.solver(&entrant.name.to_string()).is_err())
        {
            entrant.name.settings.clear();
        }
    }

    /// If no ticked solver can meet the goal, the first that can is ticked.
    pub fn set_goal(&mut self, goal: Goal, puzzle: &AnyPuzzle) {
        self.goal = goal;
        let first_able = puzzle.solvers().iter().position(|info| info.meets(goal));
        if let Some(index) = first_able.filter(|_| self.ticked(puzzle).is_empty()) {
            self.entrants[index].is_ticked = true;
        }
    }

    /// The ticked solvers that can meet the goal.
    pub fn ticked(&self, puzzle: &AnyPuzzle) -> Vec<&SolverName> {
        let pairs = self.entrants.iter().zip(puzzle.solvers());
        let able = pairs.filter(|(_, info)| info.meets(self.goal));
        able.filter(|(entrant, _)| entrant.is_ticked).map(|(entrant, _)| &entrant.name).collect()
    }

    pub(super) fn specs(&self, puzzle: &AnyPuzzle, input: &str, preferences: &Preferences) -> Vec<RunSpec> {
        let PlanLimits { seconds, nodes, length, solutions, threads, seed } = self.limits;
        let limits = Limits {
            seconds: (seconds > 0.0).then_some(seconds),
            nodes: (nodes > 0).then_some(nodes),
            length: (length > 0).then_some(length),
            solutions: (self.goal == Goal::All).then_some(solutions),
            memory_bytes: preferences.solving.memory_bytes(),
        };
        let spec = |name: &SolverName| RunSpec {
            goal: self.goal,
            limits,
            seed,
            threads,
            ..RunSpec::new(puzzle, input, name.to_string())
        };
        self.ticked(puzzle).into_iter().map(spec).collect()
    }
}
