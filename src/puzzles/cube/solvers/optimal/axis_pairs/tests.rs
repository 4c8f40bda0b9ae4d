//! The axis-pair table, with fewer filters than the real one, which takes too long to build.

use std::sync::Arc;

use rand::seq::IteratorRandom as _;

use super::AxisPairTable;
use super::rows::cube_of_turns;
use crate::model::{Recipe, seeded};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::optimal::tests::SHALLOW_DEPTH;
use crate::puzzles::cube::solvers::tests::states;
use crate::puzzles::cube::solvers::turns::{ALL_TURNS, axis, may_follow, turns_in};
use crate::solver::trial::{CACHE, Trial};

fn shallow_table() -> Arc<AxisPairTable> {
    Trial::default().with_probe(|probe| AxisPairTable::open(SHALLOW_DEPTH, &CACHE, probe)).unwrap()
}

#[test]
fn a_solution_is_never_ruled_out_on_either_side() {
    let table = shallow_table();
    let mut rng = seeded(1);
    for length in (1..=table.most_turns_left()).cycle().take(20_000) {
        let mut solution = Vec::new();
        for _ in 0..length {
            let allowed = solution.last().copied().map_or(ALL_TURNS, may_follow);
            solution.push(turns_in(allowed).choose(&mut rng).unwrap());
        }

        let inverse = cube_of_turns(&solution);
        let (first, last) = (axis(solution[0]), axis(solution[solution.len() - 1]));
        assert!(table.allows(&inverse.inverse(), first, last, length), "{solution:?}");
        assert!(table.allows(&inverse, last, first, length), "{solution:?}");
        assert!(table.estimate(&inverse) <= length, "{solution:?}");
    }
}

#[test]
fn nearly_every_random_cube_is_ruled_out() {
    let table = shallow_table();
    let estimates =
        states(Recipe::Uniform, 1_000).into_iter().map(|state| table.estimate(&Cubies::from_pattern(&state)));
    let ruled_out = estimates.filter(|estimate| *estimate > table.most_turns_left()).count();
    assert!(ruled_out > 970, "{ruled_out}");
}
