//! Random tile sets that are sure to have a solution.

use std::ops::RangeInclusive;

use rand::Rng as _;
use rand::seq::SliceRandom;

use super::file::{MAX_SIZE, check_size};
use super::{Bundled, Layout, Pattern, Pyramid, Tile, tile};
use crate::capabilities::Generator;
use crate::model::seeded;
use crate::store::InputError;

impl Pyramid {
    /// Paints every edge with one of `patterns`, cuts the tiles apart, and turns and shuffles them.
    pub(super) fn painted(size: usize, segments: usize, patterns: &[Pattern], seed: u64) -> Self {
        let (layout, mut rng) = (Layout::new(size), seeded(seed));
        let mut shown: Vec<Pattern> = vec![0; layout.facing.len()];
        for (half_edge, facing) in layout.facing.iter().enumerate().filter(|(own, facing)| own < *facing) {
            shown[half_edge] = patterns[rng.random_range(0..patterns.len() as u32) as usize];
            shown[*facing] = tile::reversed(shown[half_edge], segments);
        }
        let cut =
            shown.as_chunks().0.iter().map(|sides| tile::turned(*sides, rng.random_range(0..3_u32) as usize));
        let mut cut: Vec<[Pattern; 3]> = cut.collect();
        cut.shuffle(&mut rng);
        let tiles = (1..)
            .zip(cut)
            .map(|(number, sides): (u32, _)| Tile { name: number.to_string(), sides })
            .collect();
        Self::new(format!("pyramid-size-{size}-seed-{seed}"), layout, segments, tiles)
    }
}

impl Generator for Pyramid {
    fn sizes(&self) -> RangeInclusive<u32> {
        1..=MAX_SIZE as u32
    }

    fn own_size(&self) -> u32 {
        self.layout.size as u32
    }

    fn generate(&self, size: u32, seed: u64) -> Result<String, InputError> {
        // Patterns are as common as on the Great Pyramid, so that only the size differs from it.
        let [.., great] = Bundled::ALL;
        let great = great.load()?;
        let patterns: Vec<Pattern> = great.tiles.iter().flat_map(|tile| tile.sides).collect();
        Ok(Self::painted(check_size(size.into())?, great.segments, &patterns, seed).file_text())
    }
}
