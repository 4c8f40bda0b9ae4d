//! A twisty puzzle boiled down for search: a byte for each piece that the generators move.

use std::ops::Range;

use super::{Pattern, Transformation, Twisty};
use crate::search::move_space::{MoveSet, MoveSpace, Problem};
use crate::solver::Task;

/// An orbit without the pieces that stay still. Its places are numbered from 0.
pub(super) struct MovingOrbit {
    pub name: &'static str,
    /// Its pieces' positions in a state.
    pub slots: Range<usize>,
    pub twists: usize,
    first_code: usize,
    /// Whether every generator permutes it evenly.
    pub is_even: bool,
    /// Whether every generator keeps the sum of its twists.
    pub is_balanced: bool,
}

/// A state holds one code for each moving piece, which stands for its place and twist.
pub(crate) struct Space {
    pub(super) puzzle_id: String,
    pub(super) orbits: Vec<MovingOrbit>,
    /// By slot.
    pub(super) piece_names: Vec<String>,
    /// For each generator, the code that each code becomes.
    pub(super) steps: Vec<[u8; 256]>,
    /// The puzzle's number for the piece, or the place, of each slot.
    pieces: Vec<usize>,
    goal: Vec<u8>,
    followers: Vec<MoveSet>,
}

impl MovingOrbit {
    pub fn code(&self, place: usize, twist: usize) -> u8 {
        (self.first_code + place * self.twists + twist % self.twists) as u8
    }

    /// Each of its codes, with the place and the twist that it stands for.
    pub fn codes(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let count = self.slots.len() * self.twists;
        (0..count).map(|offset| (self.first_code + offset, offset / self.twists, offset % self.twists))
    }

    /// How many values each digit can take that tells the places, and the twists, of `tracked` pieces.
    /// Of a whole orbit, the digits that the others decide are left out.
    pub fn radices(&self, tracked: usize) -> (Vec<usize>, Vec<usize>) {
        let (count, is_whole) = (self.slots.len(), tracked == self.slots.len());
        let free_places = if is_whole { count - 1 - usize::from(self.is_even) } else { tracked };
        let free_twists =
            if self.twists == 1 { 0 } else { tracked - usize::from(is_whole && self.is_balanced) };
        ((0..free_places).map(|used| count - used).collect(), vec![self.twists; free_twists])
    }
}

impl Space {
    /// # Panics
    /// If the puzzle has over 31 generators, or over 256 pairs of a moving place and a twist.
    pub fn new(puzzle: &impl Twisty) -> Self {
        let effects: Vec<&Transformation> = puzzle.generators().iter().map(|mv| puzzle.effect(*mv)).collect();
        let is_moved = |piece: &usize| {
            effects
                .iter()
                .any(|effect| usize::from(effect.places[*piece]) != *piece || effect.twists[*piece] != 0)
        };
        let (mut pieces, mut orbits, mut code_count) = (Vec::new(), Vec::new(), 0);
        for orbit in &puzzle.orbits().0 {
            let first_slot = pieces.len();
            pieces.extend(orbit.pieces.clone().filter(is_moved));
            orbits.push(MovingOrbit {
                name: orbit.name,
                slots: first_slot..pieces.len(),
                twists: orbit.twists.into(),
                first_code: code_count,
                is_even: effects.iter().all(|effect| orbit.is_even(&effect.places)),
                is_balanced: effects.iter().all(|effect| orbit.twist_sum(&effect.twists) == 0),
            });
            code_count += (pieces.len() - first_slot) * usize::from(orbit.twists);
        }
        orbits.retain(|orbit| !orbit.slots.is_empty());
        assert!(
            effects.len() < MoveSet::BITS as usize && code_count <= 256,
            "the puzzle is too large to search"
        );
        let mut space = Self {
            puzzle_id: puzzle.info().id,
            orbits,
            piece_names: pieces.iter().map(|piece| puzzle.piece_name(*piece)).collect(),
            steps: Vec::new(),
            pieces,
            goal: Vec::new(),
            followers: Vec::new(),
        };
        space.goal = space.encode(&puzzle.orbits().solved());
        space.steps = effects.iter().map(|effect| space.step_of(effect)).collect();
        space.followers = space.find_followers();
        space
    }

    pub(super) fn problem<P: Twisty>(&self, task: &Task<'_, P>) -> Problem {
        let reduced = task.puzzle.reduce(task.start);
        let start = self.encode(&reduced.state);
        Problem { start, names: reduced.moves, goal: task.goal, max_length: task.limits.length }
    }

    pub(super) fn after(&self, state: &[u8], mv: usize) -> Vec<u8> {
        let mut result = state.to_vec();
        self.apply(state, mv, &mut result);
        result
    }

    /// The code of the piece at `slot`, given `more_twist`.
    fn code_in(&self, state: &Pattern, orbit: &MovingOrbit, slot: usize, more_twist: usize) -> u8 {
        let piece = self.pieces[slot];
        let place = self.pieces.partition_point(|place| *place < usize::from(state.places[piece]));
        orbit.code(place - orbit.slots.start, usize::from(state.twists[piece]) + more_twist)
    }

    fn encode(&self, state: &Pattern) -> Vec<u8> {
        let codes = self
            .orbits
            .iter()
            .map(|orbit| orbit.slots.clone().map(|slot| self.code_in(state, orbit, slot, 0)));
        codes.flatten().collect()
    }

    fn step_of(&self, effect: &Transformation) -> [u8; 256] {
        let effect = &Pattern { places: effect.places.clone(), twists: effect.twists.clone() };
        let mut step = [0; 256];
        for orbit in &self.orbits {
            for (code, place, twist) in orbit.codes() {
                step[code] = self.code_in(effect, orbit, orbit.slots.start + place, twist);
            }
        }
        step
    }

    /// Allows a pair of moves only if it is the first way found to its state. That drops a second
    /// turn of one face, and one order of each two turns that commute.
    fn find_followers(&self) -> Vec<MoveSet> {
        let singles: Vec<Vec<u8>> = (0..self.steps.len()).map(|mv| self.after(&self.goal, mv)).collect();
        let mut seen: std::collections::HashSet<Vec<u8>> =
            singles.iter().chain([&self.goal]).cloned().collect();
        let followers = |single: &Vec<u8>| {
            let new = (0..self.steps.len()).filter(|mv| seen.insert(self.after(single, *mv)));
            new.fold(0, |set, mv| set | 1 << mv)
        };
        singles.iter().map(followers).collect()
    }
}

impl MoveSpace for Space {
    #[inline(always)]
    fn goal(&self) -> &[u8] {
        &self.goal
    }

    fn most_states(&self) -> f64 {
        let radices = self.orbits.iter().map(|orbit| orbit.radices(orbit.slots.len()));
        radices.flat_map(|(places, twists)| [places, twists].concat()).map(|radix| radix as f64).product()
    }

    #[inline(always)]
    fn moves_after(&self, last: Option<usize>) -> MoveSet {
        last.map_or((1 << self.steps.len()) - 1, |last| self.followers[last])
    }

    #[inline(always)]
    fn apply(&self, state: &[u8], mv: usize, result: &mut [u8]) {
        let step = &self.steps[mv];
        result.iter_mut().zip(state).for_each(|(after, before)| *after = step[usize::from(*before)]);
    }
}
