//! Numbers the arrangements of a pattern's pieces, for all of a state's children at once.
//!
//! An entry's index is `place_rank * twist_count + twist_rank`. The loops over lanes have a fixed
//! length and no branch, so the compiler turns them into vector code on any processor.

use super::super::space::Space;
use super::Pattern;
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
    pub places: [u32; LANES],
    pub twists: [u32; LANES],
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
    pub fn new(space: &Space, pattern: &Pattern) -> Option<Self> {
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
        ranks.places[lane] as usize * self.twist_count + ranks.twists[lane] as usize
    }

    /// The ranks of the state that each move makes from `state`.
    #[inline(always)]
    pub fn children(&self, state: &[u8]) -> Ranks {
        let mut ranks = Ranks { places: [0; LANES], twists: [0; LANES] };
        let mut taken = [[0; LANES]; MAX_PLACE_DIGITS];
        for part in &self.parts {
            let of = |slot: &usize| &self.successors[usize::from(state[*slot])];
            // A place's digit counts the free places below it.
            let place_digits =
                part.slots.iter().zip(&part.place_radices).enumerate().map(|(count, (slot, radix))| {
                    let places = of(slot).places;
                    let mut digits = places;
                    for earlier in &taken[..count] {
                        digits = std::array::from_fn(|lane| {
                            digits[lane].wrapping_sub((earlier[lane] < places[lane]).into())
                        });
                    }
                    taken[count] = places;
                    (digits.map(i8::cast_unsigned), *radix)
                });
            append_digits(&mut ranks.places, place_digits);
            let twist_digits =
                part.slots.iter().zip(&part.twist_radices).map(|(slot, radix)| (of(slot).twists, *radix));
            append_digits(&mut ranks.twists, twist_digits);
        }
        ranks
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

/// Works in 16 bits for as long as the digits fit, since narrow products are much cheaper.
#[inline(always)]
fn append_digits(ranks: &mut [u32; LANES], digits: impl Iterator<Item = ([u8; LANES], usize)>) {
    let mut flush = |run: &[u16; LANES], scale: usize| {
        *ranks =
            std::array::from_fn(|lane| ranks[lane].wrapping_mul(scale as u32).wrapping_add(run[lane].into()));
    };
    let (mut run, mut scale) = ([0_u16; LANES], 1);
    for (digit, radix) in digits {
        if scale * radix > 1 << 16 {
            flush(&run, scale);
            (run, scale) = ([0; LANES], 1);
        }
        run =
            std::array::from_fn(|lane| run[lane].wrapping_mul(radix as u16).wrapping_add(digit[lane].into()));
        scale *= radix;
    }
    flush(&run, scale);
}
