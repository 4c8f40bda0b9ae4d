//! The general solvers and census on the Pentultimate.

use super::Pentultimate;
use crate::puzzles::twisty::tests::{census, check_optimal_solvers_agree};

#[test]
fn the_census_gives_the_known_counts() {
    assert_eq!(census(&Pentultimate::new(), Some(4)).unwrap(), [1, 24, 480, 9600, 192_000]);
}

#[test]
fn optimal_solvers_agree() {
    check_optimal_solvers_agree(&Pentultimate::new(), &["pentagons-2/triangles-3", "B+ABI+CDJ"], 5);
    check_optimal_solvers_agree(&Pentultimate::plain(), &["pentagons-4/triangles-2"], 5);
}
