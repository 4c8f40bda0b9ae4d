//! Finds every sequence of a given length that solves the pentagons, by meeting in the middle.
//!
//! The half nearer to solved is kept as one Bloom filter for each distance, and walked back through them.

use super::{Packed, Regard};
use crate::puzzles::pentultimate::geometry::in_half;
use crate::puzzles::pentultimate::{PENTAGONS, Turn};

type Pentagons = [u8; PENTAGONS.end];

/// What the search tells its caller, with the turns that lead there.
pub(crate) enum Step<'a> {
    Expanding(&'a [Turn]),
    Solved(&'a [Turn]),
}

pub(crate) struct Meeting {
    /// The turns that leave pentagon 0 alone, each with what it makes of a piece's byte.
    turns: Vec<(Turn, [u8; 256])>,
    regard: Regard,
    /// By number of turns from solved.
    filters: Vec<Filter>,
}

struct Filter(Vec<u64>);

impl Filter {
    /// A word of the filter, and three bits of it.
    fn bits(&self, state: &Pentagons) -> (usize, u64) {
        let mut bytes = [0; 16];
        bytes[..state.len()].copy_from_slice(state);
        let hash = xxhash_rust::xxh3::xxh3_64(&bytes);
        let bit = |shift: u32| 1 << (hash >> shift & 63);
        ((hash >> 32) as usize & (self.0.len() - 1), bit(0) | bit(6) | bit(12))
    }

    fn may_hold(&self, state: &Pentagons) -> bool {
        let (word, bits) = self.bits(state);
        self.0[word] & bits == bits
    }
}

impl Meeting {
    /// Remembers the states up to `reach` turns from solved, in about 2 bytes each: 20^`reach` of them.
    pub fn new(regard: Regard, reach: u32) -> Self {
        let with_table = |turn: Turn| {
            let effect = Packed::new(turn.effect());
            let is_pentagon = |code: usize| PENTAGONS.contains(&(code >> 3)) && code & 7 < 5;
            let image =
                |code: usize| if is_pentagon(code) { effect.carry(code as u8) & regard as u8 } else { 0 };
            (turn, std::array::from_fn(image))
        };
        let turns = Turn::all().filter(|turn| !in_half(turn.face(), 0)).map(with_table).collect();
        let mut meeting = Self { turns, regard, filters: Vec::new() };
        for distance in 0..=reach {
            let mut filter = Filter(vec![0; (20_usize.pow(distance) / 4).next_power_of_two()]);
            meeting.fill(&mut filter, Packed::solved().pentagons(), None, distance);
            meeting.filters.push(filter);
        }
        meeting
    }

    fn fill(&self, filter: &mut Filter, state: Pentagons, last: Option<Turn>, remaining: u32) {
        if remaining == 0 {
            let (word, bits) = filter.bits(&state);
            filter.0[word] |= bits;
        } else {
            self.children(state, last)
                .for_each(|(turn, child)| self.fill(filter, child, Some(turn), remaining - 1));
        }
    }

    fn children(&self, state: Pentagons, last: Option<Turn>) -> impl Iterator<Item = (Turn, Pentagons)> {
        let allowed =
            self.turns.iter().filter(move |(turn, _)| last.is_none_or(|last| last.face() != turn.face()));
        allowed.map(move |(turn, table)| (*turn, state.map(|code| table[usize::from(code)])))
    }

    /// Shows `visit` each solution of exactly `length` turns, until it returns an error. Pentagon 0
    /// must be right in `start`.
    pub fn search<Stop>(
        &self,
        start: &Packed,
        length: usize,
        visit: &mut impl FnMut(Step<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.descend(start.pentagons().map(|code| code & self.regard as u8), length, &mut Vec::new(), visit)
    }

    fn descend<Stop>(
        &self,
        state: Pentagons,
        remaining: usize,
        path: &mut Vec<Turn>,
        visit: &mut impl FnMut(Step<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if remaining == 0 {
            return if state == Packed::solved().pentagons() { visit(Step::Solved(path)) } else { Ok(()) };
        }
        visit(Step::Expanding(path))?;
        let filter = self.filters.get(remaining - 1);
        for (turn, child) in self.children(state, path.last().copied()) {
            if filter.is_none_or(|filter| filter.may_hold(&child)) {
                path.push(turn);
                self.descend(child, remaining - 1, path, visit)?;
                path.pop();
            }
        }
        Ok(())
    }
}
