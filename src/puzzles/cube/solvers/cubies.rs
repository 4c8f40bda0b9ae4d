//! A whole cube in 32 bytes, so that a turn is one byte shuffle.

use super::lanes::Lanes;
use super::turns::{TURN_COUNT, Turn};
use crate::puzzles::twisty::Pattern;
use crate::search::vector::{Avx2, InstructionSet, Portable};

/// Which piece is in each place: the edges in bytes 0-11 and the corners in bytes 16-23, in
/// Kociemba's order. A byte's low half is the piece and its high half the flip or twist. The
/// other bytes never change. A movement is the state that it makes from solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub(super) struct Cubies(pub [u8; 32]);

pub(super) const FIRST_CORNER: usize = 16;

const QUARTER_TURNS: [Cubies; 6] = [
    Cubies::from_digits(b"3012456789ab", 0, b"30124567", b"00000000"),
    Cubies::from_digits(b"8123b56749a0", 0, b"41207563", b"20011002"),
    Cubies::from_digits(b"0923486715ab", 0b0011_0010_0010, b"15230467", b"12002100"),
    Cubies::from_digits(b"0123567489ab", 0, b"01235674", b"00000000"),
    Cubies::from_digits(b"01a34597826b", 0, b"02634157", b"01200210"),
    Cubies::from_digits(b"012b456a8937", 0b1100_1000_1000, b"01374526", b"00120021"),
];

pub(super) static TURNS: [Cubies; TURN_COUNT] = {
    let mut turns = [Cubies::SOLVED; TURN_COUNT];
    let mut turn = 0;
    while turn < TURN_COUNT {
        let before = if turn % 3 == 0 { Cubies::SOLVED } else { turns[turn - 1] };
        turns[turn] = before.compose_bytes(&QUARTER_TURNS[turn / 3]);
        turn += 1;
    }
    turns
};

impl Cubies {
    pub const SOLVED: Self = Self(
        *b"\0\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f\
                                     \0\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f",
    );

    /// From a hexadecimal digit for each place, and a bit for each flipped edge place.
    pub const fn from_digits(edges: &[u8; 12], flips: u16, corners: &[u8; 8], twists: &[u8; 8]) -> Self {
        let mut cube = Self::SOLVED;
        let mut place = 0;
        while place < 12 {
            let edge = if edges[place] >= b'a' { edges[place] - b'a' + 10 } else { edges[place] - b'0' };
            cube.0[place] = edge | ((flips >> place & 1) as u8) << 4;
            if place < 8 {
                cube.0[FIRST_CORNER + place] = (corners[place] - b'0') | (twists[place] - b'0') << 4;
            }
            place += 1;
        }
        cube
    }

    /// From a state whose centres are at home.
    pub fn from_pattern(state: &Pattern) -> Self {
        let mut cube = Self::SOLVED;
        for piece in 0..20 {
            let (place, turned) = (usize::from(state.places[piece]), state.twists[piece] << 4);
            match piece {
                ..8 => cube.0[FIRST_CORNER + place] = piece as u8 | turned,
                _ => cube.0[place - 8] = (piece as u8 - 8) | turned,
            }
        }
        cube
    }

    /// Composition byte by byte, for constants and for [`Portable`].
    #[inline(always)]
    pub const fn compose_bytes(&self, then: &Self) -> Self {
        let mut result = Self::SOLVED;
        let mut piece = 0;
        while piece < 20 {
            let (offset, place, full_turn) =
                if piece < 12 { (0, piece, 0x20) } else { (FIRST_CORNER, piece + 4, 0x30) };
            let sum = self.0[offset + (then.0[place] & 15) as usize] + (then.0[place] & 0x30);
            result.0[place] = if sum >= full_turn { sum - full_turn } else { sum };
            piece += 1;
        }
        result
    }

    /// This movement and then `other`, by the quickest means at hand.
    pub fn then(&self, other: &Self) -> Self {
        match Avx2::detect() {
            Some(lanes) => lanes.run(
                #[inline(always)]
                || lanes.compose(self, other),
            ),
            None => Portable.compose(self, other),
        }
    }

    pub fn turned(&self, turn: Turn) -> Self {
        self.then(&TURNS[usize::from(turn)])
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = Self::SOLVED;
        for (offset, count, twists) in [(0, 12, 2), (FIRST_CORNER, 8, 3)] {
            for place in 0..count {
                let (piece, twist) = (self.0[offset + place] & 15, self.0[offset + place] >> 4);
                inverse.0[offset + usize::from(piece)] = place as u8 | ((twists - twist) % twists) << 4;
            }
        }
        inverse
    }

    /// With every corner twisted the other way, as it looks in a mirror.
    pub fn with_twists_reversed(mut self) -> Self {
        for corner in &mut self.0[FIRST_CORNER..] {
            *corner = *corner & 15 | (*corner & 0x10) << 1 | (*corner & 0x20) >> 1;
        }
        self
    }

    /// A weak lower bound that needs no table: a turn moves four edges.
    pub fn turns_for_edges(&self) -> u8 {
        let is_wrong = |(edge, home): &(&u8, &u8)| edge != home;
        self.0[..FIRST_CORNER].iter().zip(&Self::SOLVED.0).filter(is_wrong).count().div_ceil(4) as u8
    }
}
