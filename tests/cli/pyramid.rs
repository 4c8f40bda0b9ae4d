//! The pyramid through the command line, with its answers checked from the record's JSON alone.

use std::collections::HashMap;

use serde_json::Value;

use crate::harness::{Sandbox, project_file};

/// The edges whose two sides are not each other reversed. Every tile must be laid once.
fn mismatches(file: &str, solution: &Value) -> usize {
    let puzzle: Value = serde_json::from_str(file).unwrap();
    let tiles = puzzle["tiles"].as_array().unwrap();
    let mut loose: HashMap<_, _> =
        tiles.iter().map(|tile| (tile["name"].to_string(), &tile["sides"])).collect();
    let mut laid = HashMap::new();
    for entry in solution.as_array().unwrap() {
        let sides = loose.remove(&entry["tile"].to_string()).unwrap();
        let corners: [[u8; 4]; 3] = serde_json::from_value(entry["corners"].clone()).unwrap();
        for side in 0..3 {
            assert_eq!(
                laid.insert((corners[side], corners[(side + 1) % 3]), sides[side].as_str().unwrap()),
                None
            );
        }
    }
    assert!(loose.is_empty());
    laid.iter().filter(|((from, to), side)| !side.chars().rev().eq(laid[&(*to, *from)].chars())).count() / 2
}

#[test]
fn records_hold_matching_boards_or_honest_mismatches() {
    let (sandbox, file) = (Sandbox::new(), include_str!("../../resources/pyramid/pocket.json"));
    for solver in ["propagate", "only-valid", "brute-force", "genetic", "annealing"] {
        let record = sandbox.run(&format!("solve pyramid-pocket --solver {solver} --json")).exits(0).record();
        assert_eq!(mismatches(file, &record["solution"]), 0);
        assert_eq!((&record["length"], &record["mismatches"]), (&16.into(), &0.into()));
        let by_kind =
            ["added", "removed", "turned"].map(|kind| record["steps_by_kind"][kind].as_u64().unwrap());
        assert_eq!(record["steps"], by_kind.iter().sum::<u64>());
    }
    for solver in ["place-random", "place-in-order"] {
        let record = sandbox.run(&format!("solve pyramid-pocket --solver {solver} --json")).exits(1).record();
        assert_eq!(record["status"], "gave-up");
        assert_eq!(record["mismatches"], mismatches(file, &record["attempt"]));
    }
}

#[test]
fn solutions_are_listed_and_counted() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("solve pyramid-simple --all --json").exits(0).records().len(), 12);
    let record = sandbox.run("count pyramid-pocket --json").exits(0).record();
    assert_eq!([&record["raw"], &record["up_to_rotation"], &record["distinct"]], [1044, 87, 87]);
}

#[test]
fn a_generated_set_repeats_and_is_solved() {
    let sandbox = Sandbox::new();
    sandbox.run("generate pyramid-great --size 8 --seed 1 --out eight.json").exits(0);
    assert_eq!(
        sandbox.run("generate pyramid-simple --size 8 --seed 1").exits(0).out,
        sandbox.read("eight.json")
    );
    let record = sandbox.run("solve eight.json --json").exits(0).record();
    assert_eq!(mismatches(&sandbox.read("eight.json"), &record["solution"]), 0);
    sandbox.run("generate pyramid-great --size 33").refused("from 1 to 32");
    sandbox.run("generate cube").refused("cannot be generated");
}

#[test]
fn a_faulty_file_names_itself_and_the_tile() {
    let sandbox = Sandbox::new();
    sandbox
        .write("bad.json", include_str!("../../resources/pyramid/simple.json").replace("1010\"]", "10r0\"]"));
    sandbox
        .run("solve bad.json")
        .refused("bad.json, line 7: tile `3`: side \"10r0\" has the unknown symbol `r`");
}

#[test]
fn the_example_save_can_be_finished() {
    let call =
        format!("solve pyramid-pocket --file {} --json", project_file("saves/pyramid-pocket-half.json5"));
    assert_eq!(Sandbox::new().run(&call).exits(0).record()["length"], 8);
}
