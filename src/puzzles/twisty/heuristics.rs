//! Studies a choice of pattern databases: what they hold, and what they save IDA*.

use std::time::Instant;

use super::patterns::{
    LARGE_ENTRIES, NO_TABLES, PRESETS, PatternDatabase, PatternHeuristic, PieceSet, parse_within_budget,
};
use super::random_walk::RandomWalk;
use super::solvers::Ida;
use super::space::TwistySpace;
use crate::capabilities::{HeuristicStudy, Heuristics, IterationCost, PatternPlan, PatternStudy};
use crate::model::Move;
use crate::search::ida::{measured_nodes, predicted_nodes};
use crate::search::move_space::{MoveSpace, SearchProblem};
use crate::settings::SolverName;
use crate::solver::{Goal, Halt, Probe, TableCache};
use crate::store::InputError;

/// Fewer starts make too rough a mean, and more are not needed.
const FEWEST_STARTS: u64 = 20;
const MOST_STARTS: u64 = 5_000;
/// The walk goes on for this many strides between starts, so that one says nothing about the next.
const STRIDES_BETWEEN_STARTS: usize = 3;

impl Heuristics for TwistySpace {
    fn pieces(&self) -> Vec<(String, Vec<String>)> {
        self.orbits
            .iter()
            .map(|orbit| (orbit.name.to_owned(), self.piece_names[orbit.slots.clone()].to_vec()))
            .collect()
    }

    fn presets(&self) -> Vec<String> {
        let mut names: Vec<String> = PRESETS.iter().map(|preset| preset.name.to_owned()).collect();
        for orbit in &self.orbits {
            let whole_orbit = PieceSet { slots: orbit.slots.clone().collect() };
            if whole_orbit.entries(self) <= LARGE_ENTRIES {
                names.push(orbit.name.to_owned());
            }
        }
        names
    }

    fn plan(&self, choice: &str) -> Result<Vec<PatternPlan>, InputError> {
        let sets = PieceSet::parse_choice(self, choice).map_err(InputError::new)?;
        Ok(sets.iter().map(|set| plan_of(self, set)).collect())
    }

    fn choice_of(&self, tables: &[Vec<String>]) -> String {
        let mut names = Vec::new();
        for pieces in tables {
            let slots: Vec<usize> = (0..self.piece_names.len())
                .filter(|slot| pieces.contains(&self.piece_names[*slot]))
                .collect();
            if !slots.is_empty() {
                names.push(PieceSet { slots }.name(self));
            }
        }
        if names.is_empty() { NO_TABLES.to_owned() } else { names.join("/") }
    }

    fn solver(&self, choice: &str) -> SolverName {
        Ida::named(choice)
    }

    fn study(&self, choice: &str, nodes_per_bound: u64, probe: &mut Probe) -> Result<HeuristicStudy, Halt> {
        // A cache of its own has every table built afresh, so that it can be timed.
        let cache = TableCache::new(None);
        let mut databases = Vec::new();
        let mut tables = Vec::new();
        for set in parse_within_budget(self, choice, probe)? {
            let started = Instant::now();
            let database = PatternDatabase::open(self, &set, &cache, probe)?;
            let build_seconds = started.elapsed().as_secs_f64();
            tables.push(PatternStudy {
                plan: plan_of(self, &set),
                histogram: database.histogram(),
                build_seconds,
            });
            databases.push(database);
        }

        let heuristic = PatternHeuristic::new(self, databases, probe)?;
        let mut iterations = Vec::new();
        for bound in 1..=deepest_bound(self) {
            let predicted = predicted_nodes(self, &heuristic, bound);
            if predicted < 1.0 {
                continue;
            }

            let mut cost = IterationCost { bound, predicted, measured: None, starts: 0 };
            let affordable_starts = (nodes_per_bound as f64 / predicted) as u64;
            if affordable_starts >= FEWEST_STARTS {
                cost.starts = affordable_starts.min(MOST_STARTS);
                cost.measured = Some(mean_nodes(self, &heuristic, bound, cost.starts, probe)?);
            }
            iterations.push(cost);
        }
        Ok(HeuristicStudy { choice: choice.to_owned(), tables, iterations })
    }
}

fn plan_of(space: &TwistySpace, set: &PieceSet) -> PatternPlan {
    PatternPlan {
        name: set.name(space),
        pieces: set.slots.iter().map(|slot| space.piece_names[*slot].clone()).collect(),
        entries: set.entries(space),
        bytes: set.bytes(space),
    }
}

/// The last bound worth studying: two past the length at which there are as many sequences as states.
fn deepest_bound(space: &TwistySpace) -> usize {
    const LONGEST_COUNTED: usize = 64;
    let counts = space.sequence_counts(LONGEST_COUNTED);
    counts.iter().take_while(|count| **count < space.most_states()).count() + 2
}

/// The nodes of a whole iteration, on average over seeded random starts.
fn mean_nodes(
    space: &TwistySpace,
    heuristic: &PatternHeuristic,
    bound: usize,
    starts: u64,
    probe: &mut Probe,
) -> Result<f64, Halt> {
    let label = format!("Measuring IDA* at bound {bound}");
    let puzzle_moves = (0..space.move_count() as u32).map(Move).collect();
    let mut problem = SearchProblem { start: Vec::new(), puzzle_moves, goal: Goal::All, max_length: None };
    let mut walk = RandomWalk::new(space);

    let mut nodes = 0;
    for done in 0..starts {
        probe.progress(&label, done as f64 / starts as f64)?;
        walk.skip(STRIDES_BETWEEN_STARTS);
        problem.start = walk.next_state().to_vec();
        nodes += measured_nodes(space, heuristic, &problem, bound, probe)?;
    }
    Ok(nodes as f64 / starts as f64)
}
