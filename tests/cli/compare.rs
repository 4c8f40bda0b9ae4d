//! `compare` and `report`: records, resuming, slices, and programs that misbehave.

use serde_json::Value;

use crate::harness::{Sandbox, project_file};

/// Eight instances for two solvers that need next to no tables.
pub const SMALL: &str =
    "compare cube-2x2x2 --solver bidirectional --solver ida:patterns=none --count 4 --turns 3..4";

pub fn records(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    sandbox
        .read(&format!("{folder}/runs.jsonl"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// All of each record that does not depend on the clock.
pub fn answers(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let fields = ["instance", "repeat", "solver", "input", "status", "solution", "nodes", "seed"];
    records(sandbox, folder)
        .iter()
        .map(|record| fields.map(|field| record[field].to_string()).join(" "))
        .collect()
}

#[test]
fn every_solver_runs_on_the_positions_that_scramble_draws() {
    let sandbox = Sandbox::new();
    let call = "compare cube-2x2x2 --solver bidirectional --solver ida:patterns=none --count 3 --turns 4";
    let printed = sandbox.run(&format!("{call} --seed 5 --repeats 2 --out r --json")).exits(0).records();
    assert_eq!((printed.len(), &printed), (12, &records(&sandbox, "r")));
    let scrambles = sandbox.run("scramble cube-2x2x2 --count 3 --turns 4 --seed 5").out;
    for (four, scramble) in printed.chunks(4).zip(scrambles.lines()) {
        assert!(
            four.iter().all(|record| record["input"] == scramble && record["length"] == four[0]["length"])
        );
        assert!(four[0]["seed"] == four[1]["seed"] && four[0]["seed"] != four[2]["seed"]);
    }
    let table = sandbox.read("r/runs.csv");
    assert!(table.starts_with("input,solver,instance,repeat,status,") && table.lines().count() == 13);
    let summary = sandbox.run(&format!("{call} --repeats 2 --out r")).exits(0).out;
    assert!(
        summary.contains("PAR2") && summary.contains("Cannot tell which of bidirectional and ida"),
        "{summary}"
    );
    assert_eq!(printed, records(&sandbox, "r"), "a finished experiment runs nothing again");
}

#[test]
fn a_resume_keeps_the_seed_and_mends_torn_doubled_and_damaged_lines() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SMALL} --out r")).exits(0);
    let (whole, text) = (answers(&sandbox, "r"), sandbox.read("r/runs.jsonl"));
    let lines: Vec<&str> = text.lines().collect();
    sandbox.write("r/runs.jsonl", [lines[3], lines[0], "garbage", lines[3], &lines[9][..80]].join("\n"));
    let told = sandbox.run(&format!("{SMALL} --out r --threads 1")).exits(0).err;
    assert!(told.contains("2 of 16 runs are done") && told.contains("doubled"), "{told}");
    assert_eq!(answers(&sandbox, "r"), whole);
    assert_eq!(sandbox.read("r/runs.jsonl").lines().nth(3), Some(lines[3]));
    assert_eq!(sandbox.read("r/damaged.txt"), "garbage\n");
}

#[test]
fn another_experiments_folder_is_refused_untouched() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SMALL} --seed 1 --out r")).exits(0);
    let before = sandbox.read("r/runs.jsonl");
    for (change, cause) in
        [("--seed 2", "seed: 1 there, 2 here"), ("--max-nodes 9", "limits"), ("--solver ida", "solvers")]
    {
        sandbox.run(&format!("{SMALL} {change} --out r")).refused(cause);
    }
    assert_eq!(sandbox.read("r/runs.jsonl"), before);

    sandbox.run(&format!("{SMALL} --seed 2 --out other")).exits(0);
    sandbox.run("compare --merge other --out r").refused("different experiment");
    sandbox.write("other/runs.jsonl", &before);
    sandbox.run(&format!("{SMALL} --out other")).refused("line 1: this record is of a different experiment");
    sandbox.write("runs.jsonl", &before);
    sandbox.run(&format!("{SMALL} --out .")).refused("unknown experiment");
}

#[test]
fn slices_merge_to_the_answers_of_one_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SMALL} --seed 1 --out whole")).exits(0);
    let slice = |number: u32, rest: &str| format!("{SMALL} --seed 1 --shard {number}/3 {rest}");

    let racing = [1, 2, 3].map(|number| sandbox.command(&slice(number, "--out shared")).spawn().unwrap());
    assert!(racing.into_iter().all(|child| child.wait_with_output().unwrap().status.success()));
    assert_eq!(answers(&sandbox, "shared"), answers(&sandbox, "whole"));

    sandbox.run(&slice(1, "--out a --no-merge")).exits(0);
    sandbox.run(&slice(3, "--out b")).exits(0);
    let told = sandbox.run("compare --merge a b --out merged").exits(1).err;
    assert!(told.contains("of 3 slices, these are missing or unfinished: 2"), "{told}");
    assert_eq!(sandbox.run(&slice(2, "--out merged --json")).exits(0).records().len(), 6);
    assert_eq!(answers(&sandbox, "merged"), answers(&sandbox, "whole"));
    sandbox.run(&slice(4, "--out a")).refused("I from 1 to N");
}

#[test]
fn a_folder_alone_repeats_its_experiment_bad_lines_and_all() {
    let sandbox = Sandbox::new();
    let call = "compare cube-2x2x2 --solver bidirectional --solver bidirectional --file - --out r";
    assert!(sandbox.feed(call, "R U\n\n=1+1\nF2\n").exits(0).err.contains("invalid position: line 3"));
    let found = records(&sandbox, "r");
    assert_eq!([&found[1]["solver"], &found[2]["status"]], ["bidirectional#2", "invalid"]);
    assert!(sandbox.read("r/runs.csv").contains("\n'=1+1,"));
    sandbox.run("compare r/setup/experiment.json5 --out again").exits(0);
    assert_eq!(answers(&sandbox, "again"), answers(&sandbox, "r"));

    let sample = project_file("tests/samples/positions.json");
    let found = sandbox
        .run(&format!("compare cube-2x2x2 --solver bidirectional --file {sample} --out s --json"))
        .records();
    assert_eq!([&found[0]["length"], &found[1]["line"]], [2, 5]);
}

#[test]
fn a_report_stands_alone_and_exports_every_figure() {
    let (sandbox, folder) = (Sandbox::new(), project_file("tests/samples/results-1"));
    let printed = sandbox.run(&format!("report {folder} --out page.html --json")).exits(0).records();
    assert_eq!([&printed[0]["mean_length"], &printed[1]["mean_length"]], [9.0, 5.0]);
    assert_eq!(printed[3]["wins"], serde_json::json!([0, 1]));
    let page = sandbox.read("page.html");
    assert!(page.contains("<svg") && page.contains("Cannot tell") && page.contains("improve-nodes=500"));
    assert!(["<script", "<link", "src=", "href=", "url("].iter().all(|outside| !page.contains(outside)));
    sandbox.run("report absent").refused("not a results folder");

    sandbox.run("compare cube-2x2x2 --solver bidirectional --count 1 --turns 1 --out r").exits(0);
    sandbox.run("report r --export figures").exits(0);
    assert!(std::fs::read(sandbox.path("figures/ecdf.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(
        sandbox.read("figures/summary.tex").contains("\\begin{tabular}")
            && sandbox.path("r/report.html").exists()
    );
}

#[test]
fn an_experiment_file_starts_no_program_unasked() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "theirs.json5",
        "{puzzle: 'cube', instances: {count: 1}, solvers: ['external:command=touch ran']}",
    );
    sandbox.feed("compare theirs.json5 --out r", "y\n").refused("--allow-commands:\n  touch ran");
    assert!(!sandbox.path("ran").exists() && !sandbox.path("r").exists());
    sandbox.run("compare theirs.json5 --out r --allow-commands").exits(0);
    assert_eq!(sandbox.path("ran").exists(), cfg!(unix));
}

#[cfg(target_os = "linux")]
mod processes {
    use std::time::Duration;

    use super::*;

    /// The deadline only ends a hung test.
    #[track_caller]
    fn wait_until(is_done: impl Fn() -> bool) {
        assert!((0..6000).any(|_| is_done() || (std::thread::sleep(Duration::from_millis(10)), false).1));
    }

    fn lines_in(sandbox: &Sandbox, name: &str) -> Vec<String> {
        std::fs::read_to_string(sandbox.path(name)).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn have_all_ended(sandbox: &Sandbox) -> bool {
        let stat = |id: &String| std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
        lines_in(sandbox, "ids").iter().map(stat).all(|stat| stat.is_empty() || stat.contains(") Z"))
    }

    #[test]
    fn each_misbehaviour_gets_one_record_a_position_and_leaves_nothing() {
        for (script, limit, status) in [
            ("while read p; do echo R; done", 60.0, "failed"),
            ("exec sleep 600", 0.1, "timeout"),
            ("read p; exit 3", 60.0, "failed"),
            ("exec yes", 60.0, "failed"),
            ("exec cat /dev/zero", 60.0, "failed"),
            ("while read p; do echo '{\"status\": \"unsolvable\"}'; done", 60.0, "gave-up"),
        ] {
            let sandbox = Sandbox::new();
            sandbox.write("solver.sh", format!("echo $$ >>ids; sleep 600 & echo $! >>ids; {script}"));
            let call = format!(
                "compare cube --solver 'external:command=sh solver.sh' --count 3 --time-limit {limit} --out r --json"
            );
            let statuses = Vec::from_iter(
                sandbox.run(&call).exits(0).records().iter().map(|record| record["status"].clone()),
            );
            assert_eq!(statuses, [status; 3], "{script}");
            wait_until(|| have_all_ended(&sandbox));
        }
    }

    #[test]
    fn a_kill_or_an_interrupt_loses_no_run_and_leaves_no_child() {
        for signal in ["KILL", "INT"] {
            let sandbox = Sandbox::new();
            // It answers three positions, which are all solved already, and then hangs until told not to.
            let script = "echo $$ >>ids; n=0; while read p; do n=$((n + 1)); \
                          if [ $n = 4 ] && [ ! -e go ]; then sleep 600 & echo $! >>ids; wait; fi; echo; done";
            sandbox.write("solver.sh", script);
            let call = "compare cube --solver 'external:command=sh solver.sh' --count 6 --turns 0 --threads 1 --out r";
            let mut child = sandbox.command(call).spawn().unwrap();
            wait_until(|| {
                lines_in(&sandbox, "ids").len() == 2 && lines_in(&sandbox, "r/runs.jsonl").len() == 3
            });
            sandbox.run(call).refused("another process is running");
            let kill = format!("kill -s {signal} {}", child.id());
            assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            assert!(!child.wait().unwrap().success());
            wait_until(|| have_all_ended(&sandbox));

            let before = lines_in(&sandbox, "r/runs.jsonl");
            sandbox.write("go", "");
            sandbox.run(call).exits(0);
            assert_eq!(lines_in(&sandbox, "r/runs.jsonl")[..3], before);
            assert_eq!(
                Vec::from_iter(records(&sandbox, "r").iter().map(|record| record["instance"].clone())),
                [0, 1, 2, 3, 4, 5]
            );
        }
    }
}
