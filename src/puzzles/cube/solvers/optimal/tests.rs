//! The search on each kind of table. The tables are shallow ones, which are quick to build.

use std::collections::HashSet;

use super::Optimal;
use super::distances::DistanceCodeSize;
use super::pruning::TableSize;
use crate::model::Recipe;
use crate::puzzles::cube::solvers::tests::{CUBE, length, states, tiny_optimal};
use crate::solver::Goal;
use crate::solver::trial::Trial;

pub(super) const SHALLOW_DEPTH: u8 = 6;

fn shallow_sizes() -> [TableSize; 2] {
    [
        TableSize::Distances(DistanceCodeSize::SMALL.with_base("small-shallow", 4)),
        TableSize::AxisPairs { depth: SHALLOW_DEPTH },
    ]
}

#[test]
fn all_tables_list_the_same_shortest_solutions() {
    let all = Trial { goal: Goal::All, ..Trial::default() };
    for start in (1..=11).flat_map(|turns| states(Recipe::Walk(turns), 2)) {
        let (expected, solutions) = all.listing(&tiny_optimal(), &*CUBE, &start);
        let solutions: HashSet<_> = solutions.into_iter().map(|solution| solution.moves).collect();

        for size in shallow_sizes() {
            let (outcome, listed) = all.listing(&Optimal { size, ..Optimal::default() }, &*CUBE, &start);
            assert!(outcome.is_optimal());
            assert_eq!(length(&outcome), length(&expected));
            assert_eq!(listed.into_iter().map(|solution| solution.moves).collect::<HashSet<_>>(), solutions);
        }
    }
}

#[test]
fn the_portable_code_makes_the_same_search_of_the_axis_pairs() {
    let size = TableSize::AxisPairs { depth: SHALLOW_DEPTH };
    for start in states(Recipe::Walk(11), 2) {
        let [vector, portable] = [true, false].map(|uses_vectors| {
            let outcome =
                Trial::default().run(&Optimal { size, uses_vectors, uses_shortcut: false }, &*CUBE, &start);
            (outcome.statistics.nodes, outcome.best.unwrap().solution)
        });
        assert_eq!(vector, portable);
    }
}
