//! A full board for local search, which keeps count of its mismatches as tiles change places.

use rand::Rng as _;
use rand::seq::SliceRandom;

use super::exhaustive::laid_mismatch;
use super::{ADDED, REMOVED, TURNED, give_up_if_limit_is_short, mismatches_text};
use crate::model::{Move, Rng, Solution};
use crate::puzzles::pyramid::{Laid, Pattern, Pyramid, Step};
use crate::solver::{Halt, Probe, Proof, Task};

/// How many places are drawn in search of a mismatched one, before the last is taken anyway.
const MISMATCH_DRAWS: usize = 12;

/// A number below `bound`, the same on every platform.
pub(super) fn below(bound: usize, rng: &mut Rng) -> usize {
    rng.random_range(0..bound as u32) as usize
}

/// What the boards of one run share.
pub(super) struct Ground<'a> {
    pub task: &'a Task<'a, Pyramid>,
    /// The places that the start leaves empty, whose tiles may move.
    pub free: Vec<usize>,
}

impl<'a> Ground<'a> {
    pub fn new(task: &'a Task<'a, Pyramid>) -> Result<Self, Halt> {
        give_up_if_limit_is_short(task)?;
        match laid_mismatch(task.puzzle, task.start) {
            Some(cause) => Err(Halt::GaveUp(cause)),
            None => Ok(Self { task, free: task.start.empty_places() }),
        }
    }

    pub fn random_place(&self, rng: &mut Rng) -> usize {
        self.free[below(self.free.len(), rng)]
    }
}

#[derive(Clone)]
pub(super) struct Arrangement<'a> {
    ground: &'a Ground<'a>,
    pub laid: Vec<Laid>,
    /// By place and side: the pattern that the neighbour there asks for.
    wanted: Vec<[Pattern; 3]>,
    pub mismatches: usize,
    /// The place that was last worked on, if any was.
    latest: Option<usize>,
}

impl<'a> Arrangement<'a> {
    pub fn new(ground: &'a Ground<'a>, laid: Vec<Laid>, probe: &mut Probe) -> Self {
        let mut board = Self { ground, wanted: vec![[0; 3]; laid.len()], laid, mismatches: 0, latest: None };
        let places = 0..board.laid.len();
        places.clone().for_each(|place| board.write(place, board.laid[place]));
        board.mismatches = places.map(|place| board.clashes(place, board.laid[place])).sum::<usize>() / 2;
        probe.count(ADDED, ground.free.len() as u64);
        board
    }

    pub fn random(ground: &'a Ground<'a>, rng: &mut Rng, probe: &mut Probe) -> Self {
        let start = ground.task.start;
        let mut laid: Vec<Laid> = start.0.iter().map(|laid| laid.unwrap_or_default()).collect();
        let mut tiles = start.loose_tiles();
        tiles.shuffle(rng);
        for (place, tile) in ground.free.iter().zip(tiles) {
            laid[*place] = Laid { tile, turn: below(3, rng) };
        }
        Self::new(ground, laid, probe)
    }

    fn write(&mut self, place: usize, laid: Laid) {
        let puzzle = self.ground.task.puzzle;
        self.laid[place] = laid;
        for (side, shown) in puzzle.sides(laid).into_iter().enumerate() {
            self.wanted.as_flattened_mut()[puzzle.layout.facing[3 * place + side]] = puzzle.mate(shown);
        }
    }

    fn clashes(&self, place: usize, laid: Laid) -> usize {
        let (shown, wanted) = (self.ground.task.puzzle.sides(laid), self.wanted[place]);
        (0..3).map(|side| usize::from(shown[side] != wanted[side])).sum()
    }

    /// Overwrites one place, which leaves its tile doubled until another place is overwritten.
    fn put(&mut self, place: usize, laid: Laid) {
        self.mismatches = self.mismatches + self.clashes(place, laid) - self.clashes(place, self.laid[place]);
        self.write(place, laid);
    }

    /// Puts a tile down in the turn that matches best, and of equals a random one.
    fn put_best(&mut self, place: usize, tile: usize, rng: &mut Rng) {
        let first = below(3, rng);
        let ways = [0, 1, 2].map(|more| Laid { tile, turn: (first + more) % 3 });
        let best = ways.into_iter().min_by_key(|laid| self.clashes(place, *laid));
        self.put(place, best.unwrap_or(ways[0]));
    }

    /// Exchanges two random tiles and turns them at random, whatever comes of it.
    pub fn mutate(&mut self, rng: &mut Rng, probe: &mut Probe) {
        let places = [(); 2].map(|()| self.ground.random_place(rng));
        let before = places.map(|place| self.laid[place]);
        for (place, other) in places.into_iter().zip(before.into_iter().rev()) {
            self.put(place, Laid { turn: below(3, rng), ..other });
        }
        self.count_steps(places, before, probe);
    }

    /// Tries one exchange, mostly of a mismatched tile, and keeps it by the Metropolis rule.
    pub fn try_exchange(&mut self, temperature: f64, rng: &mut Rng, probe: &mut Probe) -> bool {
        let mut first = self.ground.random_place(rng);
        for _ in 1..MISMATCH_DRAWS {
            if self.clashes(first, self.laid[first]) > 0 {
                break;
            }
            first = self.ground.random_place(rng);
        }
        self.latest = Some(first);
        let second = self.ground.random_place(rng);
        let (before, mismatches) = ([self.laid[first], self.laid[second]], self.mismatches);
        if first == second {
            self.put(first, Laid { turn: (before[0].turn + 1 + below(2, rng)) % 3, ..before[0] });
        } else {
            self.put_best(first, before[1].tile, rng);
            self.put_best(second, before[0].tile, rng);
        }
        let rise = self.mismatches as f64 - mismatches as f64;
        let is_kept = rise <= 0.0 || rng.random::<f64>() < libm::exp(-rise / temperature);
        if is_kept {
            self.count_steps([first, second], before, probe);
        } else {
            self.write(first, before[0]);
            self.write(second, before[1]);
            self.mismatches = mismatches;
        }
        is_kept
    }

    fn count_steps(&self, [first, second]: [usize; 2], before: [Laid; 2], probe: &mut Probe) {
        let has_turned = |place: usize, was: Laid| u64::from(self.laid[place].turn != was.turn);
        if first == second {
            probe.count(TURNED, has_turned(first, before[0]));
        } else {
            probe.count(REMOVED, 2);
            probe.count(ADDED, 2);
            probe.count(TURNED, has_turned(first, before[1]) + has_turned(second, before[0]));
        }
    }

    /// The moves that lay this board, with the tile of `last` laid last.
    fn moves(&self, last: Option<usize>) -> Vec<Move> {
        let places = self.ground.free.iter().copied().filter(|place| Some(*place) != last).chain(last);
        places.map(|place| Step::Add { place, laid: self.laid[place] }.into()).collect()
    }

    /// Counts this board as a node, and keeps it if it is the `best` so far.
    pub fn visit(&self, best: &mut Self, probe: &mut Probe) -> Result<(), Halt> {
        // A path's last move is where the heat map counts the node.
        probe.expand(self.ground.free.len(), || self.moves(self.latest))?;
        if self.mismatches < best.mismatches {
            best.clone_from(self);
        }
        Ok(())
    }

    /// Hands in the best board of a search that has ended, or been halted. Failure proves nothing.
    pub fn conclude(&self, end: Result<(), Halt>, probe: &mut Probe) -> Result<Proof, Halt> {
        if self.mismatches == 0 {
            probe.found(Solution::new(self.moves(None)))?;
            return Ok(Proof::Nothing);
        }
        probe.attempted(Solution::new(self.moves(None)));
        end?;
        Err(Halt::GaveUp(format!("on the best board that it reached, {}", mismatches_text(self.mismatches))))
    }
}
