//! `place-in-order` and `place-random`: lay every tile without looking, as a floor for comparisons.

use rand::seq::SliceRandom;

use super::ADDED;
use super::obstacles::{give_up_if_limit_is_short, mismatches_text};
use crate::model::{Move, Puzzle, Solution, seeded};
use crate::puzzles::pyramid::tile::random_turn;
use crate::puzzles::pyramid::{LaidTile, Pyramid, STEP_KINDS, TileMove};
use crate::settings::{Form, Settings};
use crate::solver::{Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Baseline {
    InOrder,
    Random,
}

impl Settings for Baseline {
    fn describe(&mut self, _form: &mut Form) {}
}

impl Solver<Pyramid> for Baseline {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        let (id, summary) = match self {
            Self::InOrder => (
                "place-in-order",
                "A baseline: lays the tiles in their listed order, unturned, without matching.",
            ),
            Self::Random => (
                "place-random",
                "A baseline: lays the tiles in a random order, turned at random, without matching.",
            ),
        };

        SolverInfo {
            id,
            summary,
            proves: "Nothing. It reports how many edges do not match.",
            node: "a board with one more tile",
            counters: &STEP_KINDS,
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _: &Pyramid, _: &TableCache, _: &mut Probe) -> Result<(), Halt> {
        Ok(())
    }

    fn solve(&self, task: &Task<'_, Pyramid>, (): &(), probe: &mut Probe) -> Result<Proof, Halt> {
        give_up_if_limit_is_short(task)?;

        let rng = &mut seeded(task.seed);
        let mut tiles = task.start.loose_tiles();
        if *self == Self::Random {
            tiles.shuffle(rng);
        }

        let mut board = task.start.clone();
        let mut moves: Vec<Move> = Vec::new();
        for (index, place) in task.start.empty_places().into_iter().enumerate() {
            let turn = if *self == Self::Random { random_turn(rng) } else { 0 };
            let laid = LaidTile { tile: tiles[index], turn };
            board.places[place] = Some(laid);
            moves.push(TileMove::Add { place, laid }.into());

            probe.expand(moves.len(), || moves.clone())?;
            probe.count(ADDED, 1);
        }

        if task.puzzle.is_solved(&board) {
            probe.found(Solution::new(moves))?;
            return Ok(Proof::Nothing);
        }
        probe.attempted(Solution::new(moves));
        Err(Halt::GaveUp(mismatches_text(task.puzzle.mismatches(&board))))
    }
}
