//! Numbers the arrangements of a pattern's pieces, for all of a state's children at once.
//!
//! An entry's index is `place_rank * twist_count + twist_rank`. The loops over lanes have a fixed
//! length and no branch, so the compiler turns them into vector code on any processor.

use super::PieceSet;
use crate::puzzles::twisty::space::Space;
use crate::search::move_space::MoveSet;

/// One lane for each move.
pub(super) const LANES: usize = MoveSet::BITS as usize;
/// No generator has the last lane, so it holds the state itself.
pub(super) const OWN_LANE: usize = LANES - 1;
/// More place digits than this would overflow a 32-bit rank.
const MAX_PLACE_DIGITS: usize = 12;

/// Where each move takes a piece with one code.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Successors {
    places: [i8; LANES],
    twists: [u8; LANES],
}

pub(super) struct Ranks {
    pub places: Numerals,
    pub twists: Numerals,
}

/// The tracked pieces of one orbit.
struct Part {
    slots: Vec<usize>,
    place_radices: Vec<usize>,
    twist_radices: Vec<usize>,
    /// The code of an untwisted piece at each place.
    untwisted: Vec<u8>,
}

pub(super) struct Ranking {
    parts: Vec<Part>,
    successors: Box<[Successors; 256]>,
    pub place_count: usize,
    pub twist_count: usize,
}

impl Ranking {
    /// `None` if the ranks would not fit in 32 bits.
    pub fn new(space: &Space, pattern: &PieceSet) -> Option<Self> {
        let mut successors = Box::new([Successors { places: [0; LANES], twists: [0; LANES] }; 256]);
        let mut parts = Vec::new();
        for (orbit, slots) in pattern.parts(space) {
            let mut meanings = [(0, 0); 256];
            orbit.codes().for_each(|(code, place, twist)| meanings[code] = (place as i8, twist as u8));
            for (code, ..) in orbit.codes() {
                let after =
                    |lane: usize| meanings[space.steps.get(lane).map_or(code, |step| step[code].into())];
                successors[code].places = std::array::from_fn(|lane| after(lane).0);
                successors[code].twists = std::array::from_fn(|lane| after(lane).1);
            }
            let (place_radices, twist_radices) = orbit.radices(slots.len());
            let untwisted = (0..orbit.slots.len()).map(|place| orbit.code(place, 0)).collect();
            parts.push(Part { slots, place_radices, twist_radices, untwisted });
        }
        let count = |radices: fn(&Part) -> &Vec<usize>| {
            parts.iter().flat_map(radices).try_fold(1_u32, |count, radix| count.checked_mul(*radix as u32))
        };
        let place_count = count(|part| &part.place_radices)? as usize;
        let twist_count = count(|part| &part.twist_radices)? as usize;
        Some(Self { parts, successors, place_count, twist_count })
    }

    /// The radix of each digit of a twist rank, the most significant first.
    pub fn twist_radices(&self) -> Vec<usize> {
        self.parts.iter().flat_map(|part| part.twist_radices.iter().copied()).collect()
    }

    #[inline(always)]
    pub fn index(&self, ranks: &Ranks, lane: usize) -> usize {
        ranks.places.get(lane) * self.twist_count + ranks.twists.get(lane)
    }

    /// The ranks of the state that each move makes from `state`.
    #[inline(always)]
    pub fn children(&self, state: &[u8]) -> Ranks {
        let (mut place_ranks, mut twist_ranks) = (Numerals::EMPTY, Numerals::EMPTY);
        for part in &self.parts {
            let of = |slot: usize| &self.successors[usize::from(state[slot])];
            for (count, radix) in part.place_radices.iter().enumerate() {
                // A place's digit counts the free places below it.
                let places = &of(part.slots[count]).places;
                let mut digits = *places;
                for earlier in &part.slots[..count] {
                    let taken = &of(*earlier).places;
                    for lane in 0..LANES {
                        digits[lane] = digits[lane].wrapping_sub((taken[lane] < places[lane]).into());
                    }
                }
                place_ranks.append(bytemuck::cast(digits), *radix);
            }
            for (count, radix) in part.twist_radices.iter().enumerate() {
                twist_ranks.append(of(part.slots[count]).twists, *radix);
            }
        }
        Ranks { places: place_ranks, twists: twist_ranks }
    }

    /// Puts the tracked pieces, untwisted, at the places that `rank` stands for.
    pub fn place(&self, rank: usize, state: &mut [u8]) {
        let mut rank = rank as u32;
        for part in self.parts.iter().rev() {
            let mut places = [0; MAX_PLACE_DIGITS + 2];
            for (digit, radix) in places.iter_mut().zip(&part.place_radices).rev() {
                (*digit, rank) = (rank % *radix as u32, rank / *radix as u32);
            }
            // Each digit counts inversions, so the one that an even orbit leaves out evens their sum.
            if part.slots.len() == part.place_radices.len() + 2 {
                places[part.place_radices.len()] = places.iter().sum::<u32>() % 2;
            }
            for index in (0..part.slots.len()).rev() {
                let place = places[index];
                places[index + 1..].iter_mut().for_each(|later| *later += u32::from(*later >= place));
            }
            for (slot, place) in part.slots.iter().zip(places) {
                state[*slot] = part.untwisted[place as usize];
            }
        }
    }
}

/// A number in each lane, built digit by digit. Narrow products are much cheaper, so the digits
/// gather in 16 bits for as long as they fit.
pub(super) struct Numerals {
    high: [u32; LANES],
    low: [u16; LANES],
    /// The product of the radices of the digits in `low`.
    scale: usize,
}

impl Numerals {
    const EMPTY: Self = Self { high: [0; LANES], low: [0; LANES], scale: 1 };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> usize {
        (self.high[lane] as usize).wrapping_mul(self.scale).wrapping_add(self.low[lane].into())
    }

    #[inline(always)]
    fn append(&mut self, digits: [u8; LANES], radix: usize) {
        if self.scale * radix > 1 << 16 {
            for lane in 0..LANES {
                self.high[lane] = self.get(lane) as u32;
            }
            (self.low, self.scale) = ([0; LANES], 1);
        }
        for (low, digit) in self.low.iter_mut().zip(&digits) {
            *low = low.wrapping_mul(radix as u16).wrapping_add((*digit).into());
        }
        self.scale *= radix;
    }
}
