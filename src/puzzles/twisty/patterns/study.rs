//! Studies a choice of pattern databases: what they hold, and what they save IDA*.

use std::time::Instant;

use super::choice::PRESETS;
use super::database::Database;
use super::{PatternHeuristic, PieceSet, Walk, joint_shares, patterns_within_budget};
use crate::model::Move;
use crate::puzzles::twisty::Ida;
use crate::puzzles::twisty::space::Space;
use crate::search::ida::{measured_nodes, predicted_nodes};
use crate::search::move_space::{MoveSpace, Problem};
use crate::settings::SolverName;
use crate::solver::{
    Goal, Halt, HeuristicStudy, Heuristics, IterationCost, PatternPlan, PatternStudy, Probe, TableCache,
};
use crate::store::InputError;

/// Fewer starts make too rough a mean. More are not needed.
const STARTS: std::ops::RangeInclusive<u64> = 20..=5_000;

impl Heuristics for Space {
    fn pieces(&self) -> Vec<(&'static str, Vec<String>)> {
        self.orbits.iter().map(|orbit| (orbit.name, self.piece_names[orbit.slots.clone()].to_vec())).collect()
    }

    fn presets(&self) -> Vec<&'static str> {
        let fits = |name: &&str| self.plan(name).is_ok_and(|plans| plans[0].entries <= PRESETS[3].1);
        PRESETS
            .iter()
            .map(|(name, _)| *name)
            .chain(self.orbits.iter().map(|orbit| orbit.name).filter(fits))
            .collect()
    }

    fn plan(&self, choice: &str) -> Result<Vec<PatternPlan>, InputError> {
        let patterns = PieceSet::parse_all(self, choice).map_err(InputError::new)?;
        Ok(patterns.iter().map(|pattern| pattern.plan(self)).collect())
    }

    fn choice_of(&self, tables: &[Vec<String>]) -> String {
        let name = |pieces: &Vec<String>| {
            let slots = (0..self.piece_names.len()).filter(|slot| pieces.contains(&self.piece_names[*slot]));
            PieceSet { slots: slots.collect() }.name(self)
        };
        let names: Vec<String> = tables.iter().map(name).filter(|name| !name.is_empty()).collect();
        if names.is_empty() { PRESETS[0].0.to_owned() } else { names.join("/") }
    }

    fn solver(&self, choice: &str) -> SolverName {
        Ida::named(choice)
    }

    fn study(&self, choice: &str, nodes_per_bound: u64, probe: &mut Probe) -> Result<HeuristicStudy, Halt> {
        let cache = TableCache::new(None);
        let (mut databases, mut tables) = (Vec::new(), Vec::new());
        for pattern in patterns_within_budget(self, choice, probe)? {
            let started = Instant::now();
            let database = Database::fetch(self, &pattern, &cache, probe)?;
            let build_seconds = started.elapsed().as_secs_f64();
            tables.push(PatternStudy {
                plan: pattern.plan(self),
                histogram: database.histogram(),
                build_seconds,
            });
            databases.push(database);
        }
        let heuristic = PatternHeuristic { shares: joint_shares(self, &databases, probe)?.into(), databases };
        // Somewhat past the depth at which there are as many sequences as states.
        let counts = self.sequence_counts(64);
        let deepest = counts.iter().take_while(|count| **count < self.most_states()).count() + 2;
        let costs = (1..=deepest).map(|bound| (bound, predicted_nodes(self, &heuristic, bound)));
        let iterations = costs.filter(|(_, predicted)| *predicted >= 1.0);
        let iterations = iterations
            .map(|(bound, predicted)| self.measure(&heuristic, bound, predicted, nodes_per_bound, probe));
        Ok(HeuristicStudy {
            choice: choice.to_owned(),
            tables,
            iterations: iterations.collect::<Result<_, _>>()?,
        })
    }
}

impl Space {
    fn measure(
        &self,
        heuristic: &PatternHeuristic,
        bound: usize,
        predicted: f64,
        node_budget: u64,
        probe: &mut Probe,
    ) -> Result<IterationCost, Halt> {
        let starts = ((node_budget as f64 / predicted) as u64).min(*STARTS.end());
        if !STARTS.contains(&starts) {
            return Ok(IterationCost { bound, predicted, measured: None, starts: 0 });
        }
        let names = (0..self.steps.len() as u32).map(Move).collect();
        let mut problem = Problem { start: Vec::new(), names, goal: Goal::All, max_length: None };
        let (mut walk, mut nodes) = (Walk::new(self), 0);
        let label = format!("Measuring IDA* at bound {bound}");
        for done in 0..starts {
            probe.progress(&label, done as f64 / starts as f64)?;
            // Several strides, so that one start says nothing about the next.
            (0..3).for_each(|_| _ = walk.next_state());
            walk.next_state().clone_into(&mut problem.start);
            nodes += measured_nodes(self, heuristic, &problem, bound, probe)?;
        }
        Ok(IterationCost { bound, predicted, measured: Some(nodes as f64 / starts as f64), starts })
    }
}
