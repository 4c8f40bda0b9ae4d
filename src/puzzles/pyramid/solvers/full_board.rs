//! A full board for local search, which keeps count of its mismatches as tiles change places.

use rand::Rng as _;
use rand::seq::SliceRandom;

use super::obstacles::{give_up_if_limit_is_short, laid_mismatch, mismatches_text};
use super::{ADDED, REMOVED, TURNED};
use crate::model::{Move, Rng, Solution};
use crate::puzzles::pyramid::tetrahedron::half_edge;
use crate::puzzles::pyramid::tile::{TURNS, random_below, random_turn};
use crate::puzzles::pyramid::{LaidTile, Pyramid, SidePattern, TileMove};
use crate::solver::{Halt, Probe, Proof, Task};

/// How many places are drawn in search of a mismatched one, before the last is taken anyway.
const MISMATCH_DRAWS: usize = 12;

/// The places that a task's start leaves empty, whose tiles may move. All boards of a run share it.
pub(super) struct FreePlaces<'a> {
    pub task: &'a Task<'a, Pyramid>,
    pub places: Vec<usize>,
}

impl<'a> FreePlaces<'a> {
    /// Gives up at once where no board could be a solution.
    pub fn new(task: &'a Task<'a, Pyramid>) -> Result<Self, Halt> {
        give_up_if_limit_is_short(task)?;
        match laid_mismatch(task.puzzle, task.start) {
            Some(cause) => Err(Halt::GaveUp(cause)),
            None => Ok(Self { task, places: task.start.empty_places() }),
        }
    }

    pub fn random_place(&self, rng: &mut Rng) -> usize {
        self.places[random_below(self.places.len(), rng)]
    }
}

#[derive(Clone)]
pub(super) struct FullBoard<'a> {
    free: &'a FreePlaces<'a>,
    /// The tile on each place.
    pub laid: Vec<LaidTile>,
    /// By place and side: the pattern that the neighbour there asks for.
    wanted: Vec<[SidePattern; 3]>,
    pub mismatches: usize,
    /// The place that was last worked on, if any was.
    latest_place: Option<usize>,
}

/// Two places, which may be the same, and what lay on them before they were changed.
struct Exchange {
    first: usize,
    second: usize,
    was_on_first: LaidTile,
    was_on_second: LaidTile,
}

impl<'a> FullBoard<'a> {
    pub fn new(free: &'a FreePlaces<'a>, laid: Vec<LaidTile>, probe: &mut Probe) -> Self {
        let place_count = laid.len();
        let mut board =
            Self { free, laid, wanted: vec![[0; 3]; place_count], mismatches: 0, latest_place: None };
        for place in 0..place_count {
            board.write(place, board.laid[place]);
        }

        // Each mismatch is seen from both of its sides.
        let clashes: usize = (0..place_count).map(|place| board.clashes(place, board.laid[place])).sum();
        board.mismatches = clashes / 2;

        probe.count(ADDED, free.places.len() as u64);
        board
    }

    pub fn random(free: &'a FreePlaces<'a>, rng: &mut Rng, probe: &mut Probe) -> Self {
        let start = free.task.start;
        let mut tiles = start.loose_tiles();
        tiles.shuffle(rng);

        let mut tiles = tiles.into_iter();
        let mut laid = Vec::with_capacity(start.places.len());
        for fixed in &start.places {
            laid.push(match fixed {
                Some(fixed) => *fixed,
                None => {
                    let tile = tiles.next().expect("there is a loose tile for each empty place");
                    LaidTile { tile, turn: random_turn(rng) }
                }
            });
        }
        Self::new(free, laid, probe)
    }

    /// The memory that one board takes.
    pub fn bytes(puzzle: &Pyramid) -> usize {
        puzzle.tetrahedron.place_count() * (size_of::<LaidTile>() + size_of::<[SidePattern; 3]>())
    }

    /// Exchanges two random tiles and turns them at random, whatever comes of it.
    pub fn mutate(&mut self, rng: &mut Rng, probe: &mut Probe) {
        let first = self.free.random_place(rng);
        let exchange = self.begin_exchange(first, rng);

        self.put(exchange.first, LaidTile { turn: random_turn(rng), ..exchange.was_on_second });
        self.put(exchange.second, LaidTile { turn: random_turn(rng), ..exchange.was_on_first });
        self.count_steps(&exchange, probe);
    }

    /// Tries one exchange, mostly of a mismatched tile. True if the Metropolis rule keeps it.
    pub fn try_exchange(&mut self, temperature: f64, rng: &mut Rng, probe: &mut Probe) -> bool {
        let first = self.draw_mismatched_place(rng);
        self.latest_place = Some(first);
        let exchange = self.begin_exchange(first, rng);
        let mismatches_before = self.mismatches;

        if exchange.first == exchange.second {
            // A tile that is exchanged with itself is turned instead.
            self.put(first, exchange.was_on_first.turned(1 + random_below(TURNS - 1, rng)));
        } else {
            self.put_in_best_turn(exchange.first, exchange.was_on_second.tile, rng);
            self.put_in_best_turn(exchange.second, exchange.was_on_first.tile, rng);
        }

        let rise = self.mismatches as f64 - mismatches_before as f64;
        let is_kept = rise <= 0.0 || rng.random::<f64>() < libm::exp(-rise / temperature);
        if is_kept {
            self.count_steps(&exchange, probe);
        } else {
            self.write(exchange.first, exchange.was_on_first);
            self.write(exchange.second, exchange.was_on_second);
            self.mismatches = mismatches_before;
        }
        is_kept
    }

    /// Counts this board as a node, and keeps it if it is the `best` so far.
    pub fn count_as_node(&self, best: &mut Self, probe: &mut Probe) -> Result<(), Halt> {
        // A path's last move is where the heat map counts the node.
        probe.expand(self.free.places.len(), || self.moves(self.latest_place))?;
        if self.mismatches < best.mismatches {
            best.clone_from(self);
        }
        Ok(())
    }

    /// Hands in the best board of a search that has ended, or been halted. Failure proves nothing.
    pub fn hand_in(&self, end: Result<(), Halt>, probe: &mut Probe) -> Result<Proof, Halt> {
        let moves = Solution::new(self.moves(None));
        if self.mismatches == 0 {
            probe.found(moves)?;
            return Ok(Proof::Nothing);
        }

        probe.attempted(moves);
        end?;
        Err(Halt::GaveUp(format!("on the best board that it reached, {}", mismatches_text(self.mismatches))))
    }

    fn draw_mismatched_place(&self, rng: &mut Rng) -> usize {
        let mut place = self.free.random_place(rng);
        for _ in 1..MISMATCH_DRAWS {
            if self.clashes(place, self.laid[place]) > 0 {
                break;
            }
            place = self.free.random_place(rng);
        }
        place
    }

    /// Draws the second place.
    fn begin_exchange(&self, first: usize, rng: &mut Rng) -> Exchange {
        let second = self.free.random_place(rng);
        Exchange { first, second, was_on_first: self.laid[first], was_on_second: self.laid[second] }
    }

    /// How many sides of `laid` would not match on `place`.
    fn clashes(&self, place: usize, laid: LaidTile) -> usize {
        let shown = self.free.task.puzzle.sides(laid);
        let wanted = self.wanted[place];
        (0..3).map(|side| usize::from(shown[side] != wanted[side])).sum()
    }

    /// Puts a tile down in the turn that matches best, and of equals a random one.
    fn put_in_best_turn(&mut self, place: usize, tile: usize, rng: &mut Rng) {
        let first = LaidTile { tile, turn: random_turn(rng) };
        let best = first.each_turn().min_by_key(|laid| self.clashes(place, *laid));
        self.put(place, best.expect("a tile has turns"));
    }

    /// Overwrites one place, which leaves its tile doubled until another place is overwritten.
    fn put(&mut self, place: usize, laid: LaidTile) {
        self.mismatches = self.mismatches + self.clashes(place, laid) - self.clashes(place, self.laid[place]);
        self.write(place, laid);
    }

    /// The same, without keeping the count of mismatches.
    fn write(&mut self, place: usize, laid: LaidTile) {
        let puzzle = self.free.task.puzzle;
        self.laid[place] = laid;
        for (side, shown) in puzzle.sides(laid).into_iter().enumerate() {
            let facing = puzzle.tetrahedron.facing[half_edge(place, side)];
            self.wanted.as_flattened_mut()[facing] = puzzle.mate(shown);
        }
    }

    /// Counts what a hand would have done to make an exchange.
    fn count_steps(&self, exchange: &Exchange, probe: &mut Probe) {
        let has_turned_on_first = self.laid[exchange.first].turn != exchange.was_on_second.turn;
        probe.count(TURNED, u64::from(has_turned_on_first));

        if exchange.first != exchange.second {
            let has_turned_on_second = self.laid[exchange.second].turn != exchange.was_on_first.turn;
            probe.count(TURNED, u64::from(has_turned_on_second));
            probe.count(REMOVED, 2);
            probe.count(ADDED, 2);
        }
    }

    /// The moves that lay this board, with the place `last` filled last.
    fn moves(&self, last: Option<usize>) -> Vec<Move> {
        let others = self.free.places.iter().copied().filter(|place| Some(*place) != last);
        others.chain(last).map(|place| TileMove::Add { place, laid: self.laid[place] }.into()).collect()
    }
}
