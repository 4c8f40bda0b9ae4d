//! `genetic`: a steady-state genetic algorithm whose children are improved by local search.
//!
//! A child replaces the member most like it, not the worst one, which keeps the population varied.

use rand::Rng as _;
use rand::seq::SliceRandom;

use super::annealing::TEMPERATURE;
use super::arrangement::{Arrangement, Ground, below};
use crate::model::{Rng, seeded};
use crate::puzzles::pyramid::{Laid, Pyramid, STEP_KINDS};
use crate::settings::{Form, Settings};
use crate::solver::{Curve, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task, Traversal};

const BEST_FITNESS: Curve = Curve { name: "best fitness", x: "generation", y: "fitness" };
const MEAN_FITNESS: Curve = Curve { name: "mean fitness", ..BEST_FITNESS };
const DIVERSITY: Curve = Curve { name: "diversity", x: "generation", y: "diversity" };

#[derive(Clone, Debug)]
pub(crate) struct Genetic {
    population: usize,
    tournament: usize,
    crossover: f64,
    mutation: f64,
    improves: bool,
    improvement_tries: u32,
    generations: u64,
}

impl Default for Genetic {
    fn default() -> Self {
        Self {
            population: 20,
            tournament: 2,
            crossover: 0.9,
            mutation: 0.3,
            improves: true,
            improvement_tries: 2_000,
            generations: 5_000,
        }
    }
}

impl Settings for Genetic {
    fn describe(&mut self, form: &mut Form) {
        form.integer(
            "population",
            "How many boards live at once. A generation has as many children.",
            &mut self.population,
            2..=1_000,
        );
        form.integer(
            "tournament",
            "Each parent is the fittest of this many random members.",
            &mut self.tournament,
            1..=100,
        );
        let help = "The chance that a child takes a patch from a second parent.";
        form.number("crossover", help, &mut self.crossover, 0.0..=1.0);
        form.number(
            "mutation",
            "The chance that two random tiles of a child change places.",
            &mut self.mutation,
            0.0..=1.0,
        );
        let help = "Improves each child by a short spell of annealing. Without it, the population stalls short of a solution.";
        form.flag("local-improvement", help, &mut self.improves);
        let help = "How many exchanges local improvement tries on each child.";
        form.integer("improvement-tries", help, &mut self.improvement_tries, 1..=10_000_000);
        form.integer(
            "generations",
            "How many generations pass before it gives up.",
            &mut self.generations,
            1..=1_000_000_000,
        );
    }
}

impl Solver<Pyramid> for Genetic {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "genetic",
            summary: "Breeds a population of full boards by selection, crossover, mutation and local improvement.",
            proves: "Nothing. It never reports a puzzle as unsolvable.",
            node: "a full board that is scored: a new member, or a child after one exchange has been tried on it",
            traversal: Traversal::Jumping,
            counters: &STEP_KINDS,
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _: &Pyramid, _: &TableCache, _: &mut Probe) -> Result<(), Halt> {
        Ok(())
    }

    fn solve(&self, task: &Task<'_, Pyramid>, (): &(), probe: &mut Probe) -> Result<Proof, Halt> {
        let (ground, mut rng) = (Ground::new(task)?, seeded(task.seed));
        probe.reserve(
            "the population",
            (self.population * task.puzzle.layout.places() * (size_of::<Laid>() + 3)) as u64,
        )?;
        let mut best = Arrangement::random(&ground, &mut rng, probe);
        let end = self.evolve(&ground, &mut best, &mut rng, probe);
        best.conclude(end, probe)
    }
}

impl Genetic {
    fn evolve<'a>(
        &self,
        ground: &'a Ground<'a>,
        best: &mut Arrangement<'a>,
        rng: &mut Rng,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        let mut members: Vec<Arrangement> = Vec::new();
        while members.len() < self.population {
            let member =
                if members.is_empty() { best.clone() } else { Arrangement::random(ground, rng, probe) };
            member.visit(best, probe)?;
            members.push(member);
        }
        plot(ground, &members, 0, probe);
        for generation in 1..=self.generations {
            if best.mismatches == 0 {
                break;
            }
            for _ in 0..self.population {
                let child = self.breed(ground, &members, best, rng, probe)?;
                let twin = members.iter_mut().min_by_key(|member| differences(member, &child));
                if let Some(twin) = twin.filter(|twin| child.mismatches <= twin.mismatches) {
                    *twin = child;
                }
                if best.mismatches == 0 {
                    break;
                }
            }
            plot(ground, &members, generation, probe);
        }
        Ok(())
    }

    fn breed<'a>(
        &self,
        ground: &'a Ground<'a>,
        members: &[Arrangement<'a>],
        best: &mut Arrangement<'a>,
        rng: &mut Rng,
        probe: &mut Probe,
    ) -> Result<Arrangement<'a>, Halt> {
        let [mother, father] = [(); 2].map(|()| {
            let entrants = (0..self.tournament).map(|_| &members[below(members.len(), rng)]);
            entrants.min_by_key(|member| member.mismatches).unwrap_or(&members[0])
        });
        let laid = if rng.random_bool(self.crossover) {
            cross(ground, &mother.laid, &father.laid, rng)
        } else {
            mother.laid.clone()
        };
        let mut child = Arrangement::new(ground, laid, probe);
        if rng.random_bool(self.mutation) {
            child.mutate(rng, probe);
        }
        child.visit(best, probe)?;
        for _ in 0..if self.improves { self.improvement_tries } else { 0 } {
            if child.mismatches == 0 {
                break;
            }
            child.try_exchange(TEMPERATURE, rng, probe);
            child.visit(best, probe)?;
        }
        Ok(child)
    }
}

/// The mother's board with a connected patch of the father's. Where that doubles a tile, one of
/// the tiles that the patch displaced takes its old place.
pub(super) fn cross(ground: &Ground, mother: &[Laid], father: &[Laid], rng: &mut Rng) -> Vec<Laid> {
    let layout = &ground.task.puzzle.layout;
    let patch = layout.spread_from(vec![ground.random_place(rng)], 1 + below(layout.places() / 2, rng));
    let mut is_from_father = vec![false; mother.len()];
    patch.iter().for_each(|place| is_from_father[father[*place].tile] = true);
    let mut displaced: Vec<Laid> =
        patch.iter().map(|place| mother[*place]).filter(|laid| !is_from_father[laid.tile]).collect();
    displaced.shuffle(rng);
    let mut child: Vec<Option<Laid>> =
        mother.iter().map(|laid| Some(*laid).filter(|laid| !is_from_father[laid.tile])).collect();
    patch.iter().for_each(|place| child[*place] = Some(father[*place]));
    child.into_iter().filter_map(|laid| laid.or_else(|| displaced.pop())).collect()
}

fn differences(first: &Arrangement, second: &Arrangement) -> usize {
    first.laid.iter().zip(&second.laid).filter(|(first, second)| first != second).count()
}

fn plot(ground: &Ground, members: &[Arrangement], generation: u64, probe: &mut Probe) {
    let (generation, count) = (generation as f64, members.len() as f64);
    let fitness = members.iter().map(|member| (ground.task.puzzle.layout.edges() - member.mismatches) as f64);
    probe.plot(BEST_FITNESS, generation, fitness.clone().fold(0.0, f64::max));
    probe.plot(MEAN_FITNESS, generation, fitness.sum::<f64>() / count);
    // Each member against the next, which estimates the mean over all pairs in linear time.
    let pairs = members.iter().zip(members.iter().cycle().skip(1));
    let differing: usize = pairs.map(|(first, second)| differences(first, second)).sum();
    probe.plot(DIVERSITY, generation, differing as f64 / count / ground.free.len().max(1) as f64);
}
