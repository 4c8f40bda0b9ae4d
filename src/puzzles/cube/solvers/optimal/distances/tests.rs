//! The distance table, with a lower base than the real ones, which leaves its coordinates, packing and code as they are.

use std::collections::HashSet;

use super::size::{DistanceCodeSize, pack};
use super::table::DistanceCodeTable;
use crate::model::Recipe;
use crate::puzzles::cube::solvers::coordinates::{CORNER_LAYERS_AND_TWIST, SLICE};
use crate::puzzles::cube::solvers::cubies::{Cubies, EDGE_COUNT, FIRST_SLICE_EDGE, TWIST_BIT};
use crate::puzzles::cube::solvers::tests::states;
use crate::puzzles::cube::solvers::turns::{ALL_TURNS, turns_in};
use crate::search::vector::{Avx2, Portable};
use crate::solver::trial::{CACHE, Trial};

const LOW_BASE: u8 = 4;

/// A cube's column, read place by place as the solver's card describes each size.
fn plain_column(size: DistanceCodeSize, cube: &Cubies) -> usize {
    let mut flips = 0;
    let mut count = 0;
    for place in 0..EDGE_COUNT {
        let is_slice_edge = usize::from(cube.0[place] & 15) >= FIRST_SLICE_EDGE;
        let is_known = match size.flip_bits {
            0 => false,
            4 => is_slice_edge,
            _ => place < 11,
        };
        if is_known {
            flips |= usize::from(cube.0[place] >> TWIST_BIT) << count;
            count += 1;
        }
    }
    assert_eq!(count, size.flip_bits);
    (SLICE.read)(cube) << count | flips
}

fn lower_bound(table: &DistanceCodeTable, cube: &Cubies, turns_left: u8) -> u8 {
    let corners = table.corner_coordinate(cube, Portable);
    table.lower_bound(table.entry_index(cube, corners, Portable), turns_left)
}

#[test]
fn packing_keeps_the_chosen_bits_in_order() {
    for chosen in 0..1 << EDGE_COUNT {
        let mut next_bit = 1;
        for place in 0..EDGE_COUNT {
            let is_chosen = chosen >> place & 1 == 1;
            assert_eq!(pack(1 << place, chosen), if is_chosen { next_bit } else { 0 });
            next_bit <<= usize::from(is_chosen);
        }
        assert_eq!(pack(0xfff, chosen), next_bit - 1);
    }
}

#[test]
fn every_size_reads_the_flips_that_it_claims() {
    for cube in states(Recipe::Uniform, 2_000).iter().map(Cubies::from_pattern) {
        for size in [DistanceCodeSize::TINY, DistanceCodeSize::SMALL, DistanceCodeSize::LARGE] {
            let expected = plain_column(size, &cube);
            assert_eq!(size.column(&cube, Portable), expected, "{}", size.name);
            if let Some(avx2) = Avx2::detect() {
                assert_eq!(size.column(&cube, avx2), expected, "{}", size.name);
            }
        }
    }
}

/// The plain search uses no symmetry, no packing and no move table.
#[test]
fn a_table_with_flips_holds_the_distances_of_a_plain_search() {
    let size = DistanceCodeSize::SMALL.with_base("small-shallow", LOW_BASE);
    let table = Trial::default().with_probe(|probe| DistanceCodeTable::open(size, &CACHE, probe)).unwrap();
    let mut seen = HashSet::new();
    let mut frontier = vec![Cubies::SOLVED];
    for distance in 0..=LOW_BASE + 3 {
        frontier.retain(|cube| seen.insert(((CORNER_LAYERS_AND_TWIST.read)(cube), plain_column(size, cube))));
        assert!(!frontier.is_empty());
        for cube in &frontier {
            // With this many turns left, the fallback table is not read.
            let expected = if distance <= LOW_BASE { 0 } else { distance };
            assert_eq!(lower_bound(&table, cube, 20), expected, "{}", size.name);
            assert!(lower_bound(&table, cube, 1) <= distance, "{}", size.name);
        }

        // Beyond the last frontier that has a code of its own, a sample is enough.
        if distance >= LOW_BASE + 2 {
            frontier = frontier.into_iter().step_by(500).collect();
        }
        frontier =
            frontier.iter().flat_map(|cube| turns_in(ALL_TURNS).map(|turn| cube.turned(turn))).collect();
    }
}
