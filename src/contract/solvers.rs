//! What every solver owes the lab: answers that replay, limits that hold, and a card.

use super::deepening::Deepening;
use super::{client, easy_specs, plain_record};
use crate::lab::{PuzzleBuilder, RunSpec, Status};
use crate::puzzles::cube::PocketCube;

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
        let limited = |change: fn(&mut RunSpec)| {
            let mut spec = spec.clone();
            change(&mut spec);
            spec
        };
        let few_nodes = plain_record(&mut client, &limited(|spec| spec.limits.nodes = Some(2)));
        assert!(
            few_nodes.nodes <= 2 && matches!(few_nodes.status, Status::Solved | Status::GaveUp),
            "{few_nodes:?}"
        );
        let no_time = plain_record(&mut client, &limited(|spec| spec.limits.seconds = Some(0.0)));
        assert!(matches!(no_time.status, Status::Solved | Status::Timeout), "{no_time:?}");
        let too_short = plain_record(&mut client, &limited(|spec| spec.limits.length = Some(1)));
        assert!(matches!(too_short.status, Status::NoneWithinLength | Status::GaveUp), "{too_short:?}");
    }
}

#[test]
fn every_solver_has_a_card_that_names_its_settings() {
    for spec in easy_specs() {
        let solver = spec.validate().unwrap();
        let path = format!("{}/docs/solvers/{}.md", env!("CARGO_MANIFEST_DIR"), solver.info().id);
        let card = std::fs::read_to_string(&path).unwrap_or_else(|cause| panic!("{path}: {cause}"));
        for entry in solver.entries() {
            assert!(card.contains(&format!("`{}", entry.key)), "{path} does not name `{}`", entry.key);
            spec.puzzle.solver(&format!("{}:{}={}", solver.info().id, entry.key, entry.value)).unwrap();
        }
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
