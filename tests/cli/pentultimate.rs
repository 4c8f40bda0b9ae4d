//! The Pentultimate's saves: the original's, and the examples that ship.

use serde_json::Value;

use crate::harness::{Sandbox, project_file};

#[test]
fn the_originals_saves_become_one_save_of_ours_that_staged_solves() {
    let sandbox = Sandbox::new();
    let converted = ["json", "ron", "bc"].map(|extension| {
        let sample = project_file(&format!("tests/samples/original-pentultimate.{extension}"));
        sandbox.run(&format!("convert {sample} ours.json")).exits(0);
        sandbox.read("ours.json")
    });
    assert!(converted.iter().all(|save| *save == converted[0]));
    let record = sandbox.run("solve pentultimate --file ours.json --solver staged --json").exits(0).record();
    assert_eq!(record["status"], "solved");
}

#[test]
fn each_example_save_ends_solved() {
    let sandbox = Sandbox::new();
    for name in ["three-cycle.json5", "families.ron", "staged.json"] {
        sandbox
            .run(&format!("convert {} save.json", project_file(&format!("saves/pentultimate-{name}"))))
            .exits(0);
        let save: Value = serde_json::from_str(&sandbox.read("save.json")).unwrap();
        let end =
            sandbox.run(&format!("apply pentultimate {} --moves {}", save["start"], save["moves"])).exits(0);
        let solved = sandbox.feed("solve pentultimate --file - --solver staged --json", &end.out).record();
        assert_eq!(solved["length"], 0, "{name}");
    }
}
