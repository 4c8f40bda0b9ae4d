//! Seeded randomness that repeats on every platform.

use std::hash::{BuildHasher, RandomState};

use rand::SeedableRng;

pub(crate) type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// A JSON number holds this many bits exactly, whichever program reads it.
const EXACT_BITS: u32 = f64::MANTISSA_DIGITS;
/// Seeds below this have at most nine digits.
const SHORT_SEEDS: u64 = 1_000_000_000;

pub(crate) fn seeded(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// An independent seed for one part of a job, whatever order the parts run in.
pub(crate) fn derive_seed(master: u64, part: &[u64]) -> u64 {
    let bytes: Vec<u8> = part.iter().flat_map(|number| number.to_le_bytes()).collect();
    xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, master) >> (u64::BITS - EXACT_BITS)
}

/// An unpredictable seed that is short enough to retype.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % SHORT_SEEDS
}
