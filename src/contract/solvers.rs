//! What every solver owes the lab: answers that replay, and limits that hold.

use super::deepening::Deepening;
use super::{client, easy_specs, plain_record};
use crate::lab::{PuzzleBuilder, RunSpec, Status};
use crate::puzzles::cube::PocketCube;
use crate::solver::Limits;

#[test]
fn every_solver_solves_an_easy_task_or_says_that_it_gave_up() {
    let mut client = client(1);
    for spec in easy_specs() {
        let record = plain_record(&mut client, &spec);
        let is_baseline = spec.solver.starts_with("place-");
        assert!(
            record.status == Status::Solved || is_baseline && record.status == Status::GaveUp,
            "{record:?}"
        );

        assert!(!record.replay(&spec.puzzle).unwrap().1.moves.is_empty(), "{}", spec.solver);

        let by_depth: u64 = record.statistics.unwrap().depths().iter().map(|row| row.expanded).sum();
        let is_opaque = spec.validate().unwrap().info().opaque.is_some();
        assert!(by_depth == record.nodes || is_opaque, "{}", spec.solver);
    }
}

#[test]
fn limits_hold_and_prove_nothing() {
    let mut client = client(1);
    for spec in easy_specs() {
        let mut run_within = |limits: Limits| plain_record(&mut client, &RunSpec { limits, ..spec.clone() });

        let few_nodes = run_within(Limits { nodes: Some(2), ..Limits::default() });
        assert!(few_nodes.nodes <= 2, "{few_nodes:?}");
        assert!(matches!(few_nodes.status, Status::Solved | Status::GaveUp), "{few_nodes:?}");

        let no_time = run_within(Limits { seconds: Some(0.0), ..Limits::default() });
        assert!(matches!(no_time.status, Status::Solved | Status::Timeout), "{no_time:?}");

        let too_short = run_within(Limits { length: Some(1), ..Limits::default() });
        assert!(matches!(too_short.status, Status::NoneWithinLength | Status::GaveUp), "{too_short:?}");
    }
}

#[test]
fn the_guides_example_is_this_code_and_one_line_registers_it() {
    assert!(include_str!("../../docs/extending.md").contains(include_str!("deepening.rs")));
    let puzzle = PuzzleBuilder::new(PocketCube::new()).solver(Deepening::default()).build();

    let solved = plain_record(&mut client(1), &RunSpec::new(&puzzle, "R U R U R' F2 F2 R", "deepening"));
    assert_eq!((solved.solution, solved.optimal), (Some("U' R' U' R'".into()), true));

    let shallow = plain_record(&mut client(1), &RunSpec::new(&puzzle, "R U F", "deepening:deepest=2"));
    assert_eq!((shallow.status, shallow.lower_bound), (Status::GaveUp, 3));
}
