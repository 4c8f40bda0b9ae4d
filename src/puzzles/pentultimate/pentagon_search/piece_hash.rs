//! The simple way to hash the pentagons: one byte for each, through a general hash function.
//! It needs no tables worth storing, and suits shallow filters.

use xxhash_rust::xxh3::xxh3_64;

use super::bloom::BloomKey;
use super::hash::PentagonHash;
use crate::puzzles::pentultimate::geometry::{PENTAGONS, sides};
use crate::puzzles::pentultimate::packed::{Criterion, PackedState};
use crate::puzzles::pentultimate::turn_code::{self, TURN_CODES, TurnCode, successors};

/// The pentagons' bytes of a [`PackedState`] state.
type PentagonBytes = [u8; PENTAGONS.end];

pub(crate) struct PieceHash {
    criterion: Criterion,
    /// For each turn, what it makes of a pentagon's byte.
    byte_after: Vec<[u8; 256]>,
}

impl PieceHash {
    pub fn new(criterion: Criterion) -> Self {
        let mut byte_after = vec![[0; 256]; TURN_CODES];
        for turn in turn_code::all() {
            let effect = PackedState::new(turn_code::decode(turn).effect());
            for place in PENTAGONS {
                for twist in 0..sides(place) {
                    let byte = PackedState::byte(place as u8, twist);
                    byte_after[usize::from(turn)][usize::from(byte)] = effect.carry(byte) & criterion.mask();
                }
            }
        }
        Self { criterion, byte_after }
    }

    pub fn pentagons_of(&self, state: &PackedState) -> PentagonBytes {
        std::array::from_fn(|piece| state.0[piece] & self.criterion.mask())
    }
}

impl PentagonHash for PieceHash {
    type State = PentagonBytes;
    type Key = PieceKey;

    #[inline]
    fn after(&self, state: &PentagonBytes, turn: TurnCode) -> PentagonBytes {
        let byte_after = &self.byte_after[usize::from(turn)];
        state.map(|byte| byte_after[usize::from(byte)])
    }

    fn is_solved(&self, state: &PentagonBytes) -> bool {
        state[..] == PackedState::solved().0[PENTAGONS]
    }

    #[inline]
    fn child_keys(&self, state: &PentagonBytes, path: &[TurnCode]) -> [PieceKey; TURN_CODES] {
        let mut keys = [PieceKey(0); TURN_CODES];
        for turn in successors(path) {
            let mut padded = [0; 16];
            padded[PENTAGONS].copy_from_slice(&self.after(state, turn));
            keys[usize::from(turn)] = PieceKey(xxh3_64(&padded));
        }
        keys
    }
}

/// Its high half chooses the word, and its lowest three groups of six bits choose the bits.
#[derive(Clone, Copy)]
pub(crate) struct PieceKey(u64);

impl BloomKey for PieceKey {
    #[inline]
    fn word_index(self, index_bits: u32) -> usize {
        (self.0 >> 32) as usize & ((1 << index_bits) - 1)
    }

    #[inline]
    fn bits(self) -> u64 {
        1 << (self.0 & 63) | 1 << (self.0 >> 6 & 63) | 1 << (self.0 >> 12 & 63)
    }
}
