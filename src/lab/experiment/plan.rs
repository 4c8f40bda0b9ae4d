//! An experiment checked against its puzzle, with its sweep spelt out.

use std::collections::BTreeSet;

use super::instances::Source;
use super::manifest::{Competitor, SweptValue};
use super::{Contestant, Experiment};
use crate::lab::{AnyPuzzle, Catalog};
use crate::settings::SolverName;
use crate::store::text::grouped;
use crate::store::{InputError, excerpt, suggestion};

pub(super) const MAX_RUNS: u64 = 10_000_000;
pub(super) const MAX_COMPETITORS: usize = 64;
pub(super) const SECONDS: std::ops::RangeInclusive<f64> = 0.0..=1e9;
const MAX_THREADS: usize = 256;

pub(crate) struct Plan {
    pub(super) experiment: Experiment,
    pub(super) puzzle: AnyPuzzle,
    pub(super) is_built_in: bool,
    pub(super) source: Source,
    pub(super) competitors: Vec<Competitor>,
}

impl Plan {
    /// Reads the puzzle and the positions, and starts nothing.
    pub fn new(experiment: Experiment, catalog: &Catalog) -> Result<Self, InputError> {
        let refuse = |cause: &str| Err(InputError::new(cause));
        if experiment.limits.seconds.is_some_and(|seconds| !SECONDS.contains(&seconds)) {
            return refuse("the time limit must be a number of seconds from 0 to 1e9");
        }
        if experiment.limits.megabytes.is_some_and(|megabytes| !(1..=100_000_000).contains(&megabytes)) {
            return refuse("the memory limit must be from 1 to 100,000,000 megabytes");
        }
        if experiment.repeats == 0 {
            return refuse("there must be at least 1 repeat");
        }
        if !(1..=MAX_THREADS).contains(&experiment.threads_per_run) {
            return refuse(&format!("a run takes from 1 to {MAX_THREADS} threads"));
        }
        let puzzle = catalog.open(&experiment.puzzle, experiment.problem)?;
        let competitors = competitors(&experiment, &puzzle)?;
        let source = Source::new(&experiment.instances, &puzzle, catalog)?;
        let runs = u128::from(source.count()) * u128::from(experiment.repeats) * competitors.len() as u128;
        if runs > MAX_RUNS.into() {
            return refuse(&format!(
                "that is {} runs, over the limit of {}",
                grouped(runs),
                grouped(MAX_RUNS)
            ));
        }
        let is_built_in = catalog.ids().any(|id| id == experiment.puzzle);
        Ok(Self { experiment, puzzle, is_built_in, source, competitors })
    }

    pub fn seed(&self) -> Option<u64> {
        self.experiment.seed
    }

    /// The outside programs that it would start, fit to show. Ask before running someone else's.
    pub fn commands(&self) -> BTreeSet<String> {
        let commands = self.competitors.iter().filter_map(|competitor| {
            Some(competitor.solver.parse::<SolverName>().ok()?.command()?.to_owned())
        });
        let visible =
            |c: char| if "'\"\\".contains(c) { c.to_string() } else { c.escape_debug().to_string() };
        commands.map(|command| command.chars().map(visible).collect()).collect()
    }

    /// What reading the list of positions skipped.
    pub fn notes(&self) -> &[String] {
        match &self.source {
            Source::File(list) => &list.notes,
            Source::Random { .. } => &[],
        }
    }
}

fn competitors(experiment: &Experiment, puzzle: &AnyPuzzle) -> Result<Vec<Competitor>, InputError> {
    if experiment.solvers.is_empty() {
        let ids: Vec<&str> = puzzle.solvers().iter().map(|info| info.id).collect();
        return Err(InputError::new(format!("name at least one solver; choose from {}", ids.join(", "))));
    }
    let mut all: Vec<Competitor> = Vec::new();
    for contestant in &experiment.solvers {
        for mut competitor in variants(contestant, experiment, puzzle)? {
            // A solver may run against itself, yet its records must be told apart.
            competitor.name = unique(competitor.name, |name| all.iter().any(|other| other.name == name));
            competitor.label = unique(competitor.label, |label| all.iter().any(|other| other.label == label));
            all.push(competitor);
            if all.len() > MAX_COMPETITORS {
                return Err(too_many());
            }
        }
    }
    if let Some(sweep) = experiment.sweep.as_ref().filter(|_| all.iter().all(|one| one.swept.is_none())) {
        let keys: BTreeSet<&str> =
            all.iter().flat_map(|one| one.settings.keys()).map(String::as_str).collect();
        let (key, hint) = (excerpt(&sweep.setting), suggestion(&sweep.setting, keys));
        return Err(InputError::new(format!("none of the solvers has a setting `{key}` to sweep; {hint}")));
    }
    Ok(all)
}

fn too_many() -> InputError {
    InputError::new(format!("an experiment takes at most {MAX_COMPETITORS} solvers, swept values included"))
}

fn unique(name: String, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}#{number}"));
    std::iter::once(name.clone()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The solver itself, or one copy of it for each swept value.
fn variants(
    contestant: &Contestant,
    experiment: &Experiment,
    puzzle: &AnyPuzzle,
) -> Result<Vec<Competitor>, InputError> {
    let describe = |solver: String, label: Option<String>, swept: Option<SweptValue>| {
        let configured = puzzle.solver(&solver)?;
        let settings =
            configured.entries().into_iter().map(|entry| (entry.key, entry.value.into())).collect();
        let (name, label) = (solver.clone(), label.unwrap_or_else(|| solver.clone()));
        Ok(Competitor { name, solver, label, node: configured.info().node.to_owned(), settings, swept })
    };
    let plain: Competitor =
        describe(contestant.solver().to_owned(), contestant.label().map(str::to_owned), None)?;
    let Some(sweep) = experiment.sweep.as_ref().filter(|sweep| plain.settings.contains_key(&sweep.setting))
    else {
        return Ok(vec![plain]);
    };
    match sweep.values.len() {
        0 => return Err(InputError::new("the sweep has no values")),
        1..=MAX_COMPETITORS => {}
        _ => return Err(too_many()),
    }
    let variant = |value: String| {
        if value.contains(',') && sweep.setting != SolverName::COMMAND {
            return Err(InputError::new(format!("a swept value cannot hold a comma: `{}`", excerpt(&value))));
        }
        let mut name: SolverName = plain.solver.parse()?;
        name.set(&sweep.setting, &value);
        let label = contestant.label().map(|label| format!("{label} ({}={value})", sweep.setting));
        describe(name.to_string(), label, Some(SweptValue { family: plain.label.clone(), value }))
    };
    sweep.texts().into_iter().map(variant).collect()
}
