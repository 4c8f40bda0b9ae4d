//! Seeded randomness that repeats on every platform.

use std::hash::{BuildHasher, RandomState};

use rand::SeedableRng;

pub(crate) type Rng = rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) fn seeded(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// An independent seed for one part of a job, whatever order the parts run in.
pub(crate) fn derive_seed(master: u64, part: &[u64]) -> u64 {
    let bytes: Vec<u8> = part.iter().flat_map(|number| number.to_le_bytes()).collect();
    // 53 bits, so that every JSON reader holds it exactly.
    xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, master) >> 11
}

/// An unpredictable seed that is short enough to retype.
pub(crate) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}
