//! Numbers the arrangements of a database's pieces, for all of a state's children at once.
//!
//! The *place rank* has a digit for each piece: how many places below its own the earlier pieces
//! have left free. The *twist rank* has each piece's twist as a digit. An entry's index is
//! `place_rank * twist_count + twist_rank`.
//!
//! Each child has a *lane*: one element of every array here. The loops over lanes have a fixed
//! length and no branch, so the compiler turns them into vector code on any processor.

use super::choice::PieceSet;
use crate::puzzles::twisty::space::{MAX_CODES, MovingOrbit, Radices, TwistySpace};
use crate::search::move_space::MOVE_SET_BITS;

/// One lane for each move.
pub(super) const LANES: usize = MOVE_SET_BITS;
/// No generator has the last lane, so it holds the state itself.
const OWN_LANE: usize = LANES - 1;
/// More than 12 place digits would overflow a 32-bit rank, and two pieces at most have no digit.
const MAX_PIECES_PER_ORBIT: usize = 14;

/// Where each move takes a piece with one code.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Successors {
    /// Signed, because that is how the oldest vector instructions compare bytes.
    places: [i8; LANES],
    twists: [u8; LANES],
}

/// The ranks of a state's children.
pub(super) struct ChildRanks {
    pub places: LaneNumbers,
    pub twists: LaneNumbers,
}

/// The tracked pieces of one orbit.
struct TrackedOrbit {
    slots: Vec<usize>,
    radices: Radices,
    /// The code of an untwisted piece at each place.
    untwisted_codes: Vec<u8>,
}

pub(super) struct Ranking {
    orbits: Vec<TrackedOrbit>,
    /// By code.
    successors: Box<[Successors; MAX_CODES]>,
    /// How many place ranks there are, and how many twist ranks.
    pub place_count: usize,
    pub twist_count: usize,
}

impl Successors {
    const EMPTY: Self = Self { places: [0; LANES], twists: [0; LANES] };

    fn new(space: &TwistySpace, orbit: &MovingOrbit, code: usize) -> Self {
        let mut successors = Self::EMPTY;
        for lane in 0..LANES {
            // In a lane that has no move, the piece stays as it is.
            let next_code =
                if lane < space.move_count() { space.move_tables[lane][code].into() } else { code };
            let next = orbit.decode(next_code);
            successors.places[lane] = next.place as i8;
            successors.twists[lane] = next.twist as u8;
        }
        successors
    }
}

impl Ranking {
    /// `None` if the ranks would not fit in 32 bits.
    pub fn new(space: &TwistySpace, pieces: &PieceSet) -> Option<Self> {
        let mut successors = Box::new([Successors::EMPTY; MAX_CODES]);
        let mut orbits = Vec::new();
        for orbit in &space.orbits {
            let slots = pieces.slots_in(orbit);
            if slots.is_empty() {
                continue;
            }

            for code in orbit.codes() {
                successors[code] = Successors::new(space, orbit, code);
            }
            orbits.push(TrackedOrbit {
                radices: orbit.radices(slots.len()),
                untwisted_codes: (0..orbit.slots.len()).map(|place| orbit.code(place, 0)).collect(),
                slots,
            });
        }

        let place_count = product_in_32_bits(orbits.iter().flat_map(|orbit| &orbit.radices.places))?;
        let twist_count = product_in_32_bits(orbits.iter().flat_map(|orbit| &orbit.radices.twists))?;
        Some(Self { orbits, successors, place_count, twist_count })
    }

    /// The radix of each digit of a twist rank, the most significant first.
    pub fn twist_radices(&self) -> Vec<usize> {
        self.orbits.iter().flat_map(|orbit| &orbit.radices.twists).copied().collect()
    }

    /// The index of the entry of the state itself.
    pub fn own_index(&self, state: &[u8]) -> usize {
        self.index(&self.children(state), OWN_LANE)
    }

    /// The index of one child's entry.
    #[inline(always)]
    pub fn index(&self, ranks: &ChildRanks, lane: usize) -> usize {
        ranks.places.get(lane) * self.twist_count + ranks.twists.get(lane)
    }

    /// The ranks of the state that each move makes from `state`.
    #[inline(always)]
    pub fn children(&self, state: &[u8]) -> ChildRanks {
        let mut place_ranks = LaneNumbers::EMPTY;
        let mut twist_ranks = LaneNumbers::EMPTY;
        for orbit in &self.orbits {
            for (piece, &radix) in orbit.radices.places.iter().enumerate() {
                let places = &self.successors_of(state, orbit.slots[piece]).places;
                let mut digits = *places;
                for &earlier in &orbit.slots[..piece] {
                    let taken = &self.successors_of(state, earlier).places;
                    for lane in 0..LANES {
                        digits[lane] = digits[lane].wrapping_sub((taken[lane] < places[lane]).into());
                    }
                }
                place_ranks.append(bytemuck::cast(digits), radix);
            }

            for (piece, &radix) in orbit.radices.twists.iter().enumerate() {
                twist_ranks.append(self.successors_of(state, orbit.slots[piece]).twists, radix);
            }
        }
        ChildRanks { places: place_ranks, twists: twist_ranks }
    }

    /// Puts the tracked pieces, untwisted, at the places that `place_rank` stands for.
    pub fn unrank_places(&self, place_rank: usize, state: &mut [u8]) {
        let mut rank = place_rank as u32;
        for orbit in self.orbits.iter().rev() {
            // The digits come off from the least significant.
            let radices = &orbit.radices.places;
            let mut digits = [0; MAX_PIECES_PER_ORBIT];
            for (digit, &radix) in digits.iter_mut().zip(radices).rev() {
                *digit = rank % radix as u32;
                rank /= radix as u32;
            }

            // The digits sum to the inversions, so the one that an even orbit leaves out evens their sum.
            if orbit.slots.len() == radices.len() + 2 {
                digits[radices.len()] = digits.iter().sum::<u32>() % 2;
            }

            // A digit counts only free places, so each later piece steps over this one's place.
            let mut places = digits;
            for piece in (0..orbit.slots.len()).rev() {
                let taken = places[piece];
                for later in &mut places[piece + 1..] {
                    *later += u32::from(*later >= taken);
                }
            }

            for (&slot, place) in orbit.slots.iter().zip(places) {
                state[slot] = orbit.untwisted_codes[place as usize];
            }
        }
    }

    #[inline(always)]
    fn successors_of(&self, state: &[u8], slot: usize) -> &Successors {
        &self.successors[usize::from(state[slot])]
    }
}

fn product_in_32_bits<'a>(radices: impl Iterator<Item = &'a usize>) -> Option<usize> {
    let mut product: u32 = 1;
    for &radix in radices {
        product = product.checked_mul(radix as u32)?;
    }
    Some(product as usize)
}

/// A number in each lane, built digit by digit: `high * scale + low`. Narrow products are much
/// cheaper, so the digits gather in `low` for as long as they fit.
pub(super) struct LaneNumbers {
    high: [u32; LANES],
    low: [u16; LANES],
    /// The product of the radices of the digits in `low`.
    scale: usize,
}

impl LaneNumbers {
    const EMPTY: Self = Self { high: [0; LANES], low: [0; LANES], scale: 1 };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> usize {
        (self.high[lane] as usize).wrapping_mul(self.scale).wrapping_add(self.low[lane].into())
    }

    /// Adds a least significant digit in each lane.
    #[inline(always)]
    fn append(&mut self, digits: [u8; LANES], radix: usize) {
        if self.scale * radix > 1 << u16::BITS {
            for lane in 0..LANES {
                self.high[lane] = self.get(lane) as u32;
            }
            self.low = [0; LANES];
            self.scale = 1;
        }

        for (low, digit) in self.low.iter_mut().zip(&digits) {
            *low = low.wrapping_mul(radix as u16).wrapping_add((*digit).into());
        }
        self.scale *= radix;
    }
}
