//! What `compare` and `report` say about stopped runs, faults, unreadable rows and mixed folders.

use serde_json::{Value, json};

use crate::harness::{Sandbox, project_file};

/// Twelve instances that take each of two solvers some thousands of nodes at most.
const PAIR: &str =
    "compare cube-2x2x2 --solver bidirectional --solver ida:patterns=none --count 12 --turns 5 --seed 1";

/// The summaries and then the verdicts.
fn report(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    sandbox.run(&format!("report {arguments} --json")).exits(0).records()
}

/// Changes every record of a folder.
fn rewrite_records(sandbox: &Sandbox, folder: &str, change: impl Fn(&mut Value)) {
    let name = format!("{folder}/runs.jsonl");
    let mut text = String::new();
    for line in sandbox.read(&name).lines() {
        let mut record: Value = serde_json::from_str(line).unwrap();
        change(&mut record);
        text += &format!("{record}\n");
    }
    sandbox.write(&name, text);
}

#[test]
fn a_solver_that_finishes_more_does_not_win_on_length() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{PAIR} --out r")).exits(0);
    rewrite_records(&sandbox, "r", |record| {
        if record["solver"] != "bidirectional" {
            record["status"] = json!("gave-up");
            record["length"] = Value::Null;
            record["optimal"] = json!(false);
            record["cpu_seconds"] = json!(0.0);
        }
    });

    for measure in ["length", "cpu"] {
        let verdict = &report(&sandbox, &format!("r --measure {measure}"))[2];
        assert_eq!((&verdict["winner"], &verdict["wins"]), (&Value::Null, &json!([0, 0])));
        assert_eq!(verdict["coverage_winner"], "bidirectional");
    }
}

#[test]
fn an_unreadable_row_is_named_and_charged_to_no_solver() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "R U\nF2 R\nR Q7 U\nU F\n");
    let call = "compare cube-2x2x2 --solver bidirectional --solver ida:patterns=none --file list.txt";
    let summary = sandbox.run(&format!("{call} --time-limit 600 --out r")).exits(0).out;
    assert!(summary.contains("leaves out 1 position that could not be read (line 3"), "{summary}");

    let printed = report(&sandbox, "r");
    assert_eq!([&printed[0]["runs"], &printed[0]["finished"], &printed[0]["invalid"]], [3, 3, 1]);
    assert!(printed[0]["par2"].as_f64() <= printed[0]["slowest_seconds"].as_f64());
    assert_eq!((&printed[2]["instances"], &printed[2]["test"]), (&json!(3), &json!("Wilcoxon")));
}

#[cfg(unix)]
#[test]
fn wrong_answers_and_crashes_are_told_apart_at_the_top_and_lose_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong.sh", "while read p; do echo R; done");
    sandbox.write("crash.sh", "read p; exit 3");
    let solvers = "--solver bidirectional --solver 'external:command=sh wrong.sh' \
                   --solver 'external:command=sh crash.sh'";
    let summary = sandbox
        .run(&format!("compare cube-2x2x2 {solvers} --count 9 --turns 4 --seed 1 --out r"))
        .exits(0)
        .out;

    let printed = report(&sandbox, "r");
    for text in [summary, sandbox.read("r/report.html")] {
        let places =
            ["wrong.sh gave a wrong answer in 9 of 9 runs", "crash.sh crashed in 9 of 9 runs", "Coverage"];
        let places =
            places.map(|phrase| text.find(phrase).unwrap_or_else(|| panic!("{phrase} is not in {text}")));
        assert!(places.is_sorted());
    }
    assert_eq!([&printed[1]["wrong_answers"], &printed[1]["crashes"], &printed[2]["crashes"]], [9, 0, 9]);
    for verdict in &printed[3..] {
        assert!(verdict["winner"].is_null() && verdict["coverage_winner"].is_null(), "{verdict}");
    }
}

#[cfg(unix)]
#[test]
fn unreported_nodes_are_absent_in_new_folders_and_in_released_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("idle.sh", "while read p; do echo; done");
    sandbox.run("compare cube --solver 'external:command=sh idle.sh' --count 3 --turns 0 --out r").exits(0);
    assert_eq!(report(&sandbox, "r")[0]["median_nodes"], Value::Null);

    rewrite_records(&sandbox, "r", |record| {
        record["build"] = json!("0.1.0");
        record.as_object_mut().unwrap().remove("nodes_reported").unwrap();
    });
    assert_eq!(report(&sandbox, "r")[0]["median_nodes"], Value::Null);
}

#[test]
fn each_warning_names_what_is_mixed_and_nothing_else() {
    let sandbox = Sandbox::new();
    let warnings =
        |folders: &str| sandbox.run(&format!("report {folders} --measure nodes --json")).exits(0).err;
    for (folder, limit) in [("a", ""), ("b", ""), ("nodes", "--max-nodes 50"), ("time", "--time-limit 600")] {
        sandbox.run(&format!("{PAIR} {limit} --out {folder}")).exits(0);
    }
    assert!(!warnings("a b").contains("different"));
    assert!(warnings("a time").contains("different time limits: none; 10.0 min"));
    let told = warnings("a nodes");
    assert!(told.contains("different node limits: 50; none") && !told.contains("time limit"), "{told}");

    rewrite_records(&sandbox, "b", |record| {
        if record["instance"] == 0 {
            record["build"] = json!("0.0.9+abc");
        }
    });
    assert!(warnings("b").contains("different builds of puzzlelab, whose solvers may differ: 0.0.9+abc; "));

    let mut manifest: Value = serde_json::from_str(&sandbox.read("b/provenance.json")).unwrap();
    manifest["solvers"][1]["settings"]["patterns"] = json!("corners");
    sandbox.write("b/provenance.json", manifest.to_string());
    assert!(warnings("a b").contains("different settings of patterns: corners; none"));
}

#[test]
fn a_report_tells_of_the_failed_runs_that_a_retry_replaced() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{PAIR} --out r")).exits(0);
    rewrite_records(&sandbox, "r", |record| {
        if record["solver"] == "bidirectional" && record["instance"] == 0 {
            record["status"] = json!("failed");
        }
    });

    sandbox.run(&format!("{PAIR} --out r --retry")).exits(0);
    sandbox.run("report r").exits(0);
    assert!(sandbox.read("r/report.html").contains("1 failed run of r that a retry replaced"));
}

#[test]
fn a_folder_of_a_superseded_ready_experiment_resumes_by_its_name() {
    let sandbox = Sandbox::new();
    let earlier = project_file("resources/experiments/superseded/tile-orders.json5");
    sandbox.run(&format!("compare {earlier} --count 4 --shard 1/2 --out r"));

    sandbox.run("compare tile-orders --count 4 --out r").exits(0);
    let records = sandbox.read("r/runs.jsonl");
    assert_eq!(records.lines().count(), 8);
    assert!(!records.contains("shuffle="));
}
