//! `annealing`: simulated annealing on the number of mismatched edges of a full board.

use super::full_board::{FreePlaces, FullBoard};
use crate::model::{Rng, seeded};
use crate::puzzles::pyramid::{Pyramid, STEP_KINDS};
use crate::settings::{Form, Settings};
use crate::solver::{Curve, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task, Traversal};

const MISMATCHES: Curve = Curve { name: "mismatches", x: "exchanges tried", y: "mismatches" };
const FEWEST: Curve = Curve { name: "fewest mismatches", ..MISMATCHES };
const ACCEPTANCE: Curve = Curve { name: "acceptance rate", y: "acceptance rate", ..MISMATCHES };
/// The temperature changes, and the curves get a point, after this many tries for each free place.
const TRIES_PER_PLACE: u64 = 16;

/// The default temperature to cool to, which is also that of `genetic`'s local improvement.
pub(super) const TEMPERATURE: f64 = 0.27;

#[derive(Clone, Debug)]
pub(crate) struct Annealing {
    start_temperature: f64,
    temperature: f64,
    cooling: u64,
    tries: u64,
}

impl Default for Annealing {
    fn default() -> Self {
        Self { start_temperature: 1.0, temperature: TEMPERATURE, cooling: 20_000, tries: 200_000_000 }
    }
}

impl Settings for Annealing {
    fn describe(&mut self, form: &mut Form) {
        let help = "The temperature that it cools to and stays at. An exchange that adds n mismatches is kept with \
                    the chance exp(-n / temperature). Much colder gets stuck; much hotter never settles.";
        form.number("temperature", help, &mut self.temperature, 0.01..=10.0);

        let help = "The temperature at the start.";
        form.number("start-temperature", help, &mut self.start_temperature, 0.01..=10.0);

        let help = "How long it takes to cool.";
        form.integer("cooling", help, &mut self.cooling, 0..=1_000_000_000).unit("tries");

        let help = "How many exchanges it tries before it gives up.";
        form.integer("tries", help, &mut self.tries, 1..=1_000_000_000_000);
    }
}

impl Solver<Pyramid> for Annealing {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "annealing",
            summary: "Exchanges pairs of tiles on a full board, and sometimes keeps an exchange that makes it worse.",
            proves: "Nothing. It never reports a puzzle as unsolvable.",
            node: "the full board after one exchange has been tried",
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

        let mut best = FullBoard::random(&free, rng, probe);
        let end = self.anneal(&mut best, TRIES_PER_PLACE * free.places.len() as u64, rng, probe);
        best.hand_in(end, probe)
    }
}

impl Annealing {
    /// It falls geometrically while it cools, and then stays.
    fn temperature_after(&self, tries: u64) -> f64 {
        let share_to_cool = self.cooling.saturating_sub(tries) as f64 / self.cooling.max(1) as f64;
        self.temperature * libm::pow(self.start_temperature / self.temperature, share_to_cool)
    }

    /// Starts from `best`, and keeps there the best board that it meets.
    fn anneal(
        &self,
        best: &mut FullBoard,
        tries_per_temperature: u64,
        rng: &mut Rng,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        let mut board = best.clone();
        board.count_as_node(best, probe)?;

        let mut tries = 0;
        loop {
            probe.plot(MISMATCHES, tries as f64, board.mismatches as f64);
            probe.plot(FEWEST, tries as f64, best.mismatches as f64);
            if board.mismatches == 0 || tries == self.tries {
                return Ok(());
            }

            let temperature = self.temperature_after(tries);
            let first_try = tries;
            let last_try = self.tries.min(first_try + tries_per_temperature);
            let mut kept = 0_u32;
            while board.mismatches > 0 && tries < last_try {
                kept += u32::from(board.try_exchange(temperature, rng, probe));
                tries += 1;
                board.count_as_node(best, probe)?;
            }
            probe.plot(ACCEPTANCE, tries as f64, f64::from(kept) / (tries - first_try) as f64);
        }
    }
}
