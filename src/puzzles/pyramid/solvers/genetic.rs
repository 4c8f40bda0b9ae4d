//! `genetic`: a steady-state genetic algorithm whose children are improved by local search.
//!
//! A child replaces the member most like it, not the worst one, which keeps the population varied.

use rand::Rng as _;
use rand::seq::SliceRandom;

use super::annealing::TEMPERATURE;
use super::full_board::{FreePlaces, FullBoard};
use crate::model::{Rng, seeded};
use crate::puzzles::pyramid::tile::random_below;
use crate::puzzles::pyramid::{LaidTile, Pyramid, STEP_KINDS};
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
        let help = "How many boards live at once. A generation has as many children.";
        form.integer("population", help, &mut self.population, 2..=1_000);

        let help = "Each parent is the fittest of this many random members.";
        form.integer("tournament", help, &mut self.tournament, 1..=100);

        let help = "The chance that a child takes a patch from a second parent.";
        form.number("crossover", help, &mut self.crossover, 0.0..=1.0);

        let help = "The chance that two random tiles of a child change places.";
        form.number("mutation", help, &mut self.mutation, 0.0..=1.0);

        let help = "Improves each child by a short spell of annealing. Without it, the population stalls short of a solution.";
        form.flag("local-improvement", help, &mut self.improves);

        let help = "How many exchanges local improvement tries on each child.";
        form.integer("improvement-tries", help, &mut self.improvement_tries, 1..=10_000_000);

        let help = "How many generations pass before it gives up.";
        form.integer("generations", help, &mut self.generations, 1..=1_000_000_000);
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
        let free = FreePlaces::new(task)?;
        let rng = &mut seeded(task.seed);
        probe.reserve("the population", (self.population * FullBoard::bytes(task.puzzle)) as u64)?;

        let best = FullBoard::random(&free, rng, probe);
        let mut evolution = Evolution { settings: self, free: &free, members: Vec::new(), best, rng };
        let end = evolution.run(probe);
        evolution.best.hand_in(end, probe)
    }
}

/// One run's population.
struct Evolution<'a> {
    settings: &'a Genetic,
    free: &'a FreePlaces<'a>,
    members: Vec<FullBoard<'a>>,
    /// The best board so far, which need not be a member.
    best: FullBoard<'a>,
    rng: &'a mut Rng,
}

impl<'a> Evolution<'a> {
    fn run(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        self.add_member(self.best.clone(), probe)?;
        while self.members.len() < self.settings.population {
            let member = FullBoard::random(self.free, self.rng, probe);
            self.add_member(member, probe)?;
        }
        self.plot(0, probe);

        let mut generation = 0;
        while generation < self.settings.generations && !self.is_solved() {
            for _ in 0..self.settings.population {
                let child = self.breed(probe)?;
                self.admit(child);
                if self.is_solved() {
                    break;
                }
            }
            generation += 1;
            self.plot(generation, probe);
        }
        Ok(())
    }

    fn is_solved(&self) -> bool {
        self.best.mismatches == 0
    }

    fn add_member(&mut self, member: FullBoard<'a>, probe: &mut Probe) -> Result<(), Halt> {
        member.count_as_node(&mut self.best, probe)?;
        self.members.push(member);
        Ok(())
    }

    fn breed(&mut self, probe: &mut Probe) -> Result<FullBoard<'a>, Halt> {
        let settings = self.settings;
        let mother = tournament_winner(&self.members, settings.tournament, self.rng);
        let father = tournament_winner(&self.members, settings.tournament, self.rng);

        let laid = if self.rng.random_bool(settings.crossover) {
            cross(self.free, &mother.laid, &father.laid, self.rng)
        } else {
            mother.laid.clone()
        };
        let mut child = FullBoard::new(self.free, laid, probe);
        if self.rng.random_bool(settings.mutation) {
            child.mutate(self.rng, probe);
        }
        child.count_as_node(&mut self.best, probe)?;

        if settings.improves {
            self.improve(&mut child, probe)?;
        }
        Ok(child)
    }

    fn improve(&mut self, child: &mut FullBoard<'a>, probe: &mut Probe) -> Result<(), Halt> {
        for _ in 0..self.settings.improvement_tries {
            if child.mismatches == 0 {
                break;
            }
            child.try_exchange(TEMPERATURE, self.rng, probe);
            child.count_as_node(&mut self.best, probe)?;
        }
        Ok(())
    }

    /// The child replaces the member most like it, unless that one is fitter.
    fn admit(&mut self, child: FullBoard<'a>) {
        let nearest = self.members.iter_mut().min_by_key(|member| differences(member, &child));
        let nearest = nearest.expect("a population has members");
        if child.mismatches <= nearest.mismatches {
            *nearest = child;
        }
    }

    fn plot(&self, generation: u64, probe: &mut Probe) {
        let edges = self.free.task.puzzle.tetrahedron.edge_count();
        let (mut best_fitness, mut total_fitness, mut differing_places) = (0, 0, 0);
        for (index, member) in self.members.iter().enumerate() {
            let fitness = edges - member.mismatches;
            best_fitness = fitness.max(best_fitness);
            total_fitness += fitness;

            // Each member against the next, which estimates the mean over all pairs in linear time.
            differing_places += differences(member, &self.members[(index + 1) % self.members.len()]);
        }

        let generation = generation as f64;
        let members = self.members.len() as f64;
        let places = self.free.places.len().max(1) as f64;
        probe.plot(BEST_FITNESS, generation, best_fitness as f64);
        probe.plot(MEAN_FITNESS, generation, total_fitness as f64 / members);
        probe.plot(DIVERSITY, generation, differing_places as f64 / members / places);
    }
}

/// The fittest of `size` members drawn at random, and of equals the first drawn.
fn tournament_winner<'m, 'a>(members: &'m [FullBoard<'a>], size: usize, rng: &mut Rng) -> &'m FullBoard<'a> {
    let mut winner = &members[random_below(members.len(), rng)];
    for _ in 1..size {
        let rival = &members[random_below(members.len(), rng)];
        if rival.mismatches < winner.mismatches {
            winner = rival;
        }
    }
    winner
}

/// The mother's board with a connected patch of the father's. Where that doubles a tile, one of
/// the tiles that the patch displaced takes its old place.
fn cross(free: &FreePlaces, mother: &[LaidTile], father: &[LaidTile], rng: &mut Rng) -> Vec<LaidTile> {
    let tetrahedron = &free.task.puzzle.tetrahedron;
    let centre = free.random_place(rng);
    let patch_size = 1 + random_below(tetrahedron.place_count() / 2, rng);
    let patch = tetrahedron.spread_from(vec![centre], patch_size);

    let mut is_place_in_patch = vec![false; mother.len()];
    let mut is_tile_in_patch = vec![false; mother.len()];
    for place in &patch {
        is_place_in_patch[*place] = true;
        is_tile_in_patch[father[*place].tile] = true;
    }

    let mut displaced: Vec<LaidTile> =
        patch.iter().map(|place| mother[*place]).filter(|laid| !is_tile_in_patch[laid.tile]).collect();
    displaced.shuffle(rng);

    let mut child = mother.to_vec();
    for (place, laid) in child.iter_mut().enumerate() {
        if is_place_in_patch[place] {
            *laid = father[place];
        } else if is_tile_in_patch[laid.tile] {
            *laid = displaced.pop().expect("the patch displaces as many tiles as it doubles");
        }
    }
    child
}

/// The number of places on which two boards differ.
fn differences(first: &FullBoard, second: &FullBoard) -> usize {
    first.laid.iter().zip(&second.laid).filter(|(first, second)| first != second).count()
}
