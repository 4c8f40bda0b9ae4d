//! `compare` and `report`: records, resuming, shards, and programs that misbehave.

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

/// The lines of a file, which has none if it does not exist yet.
pub fn lines_in(sandbox: &Sandbox, name: &str) -> Vec<String> {
    std::fs::read_to_string(sandbox.path(name)).unwrap_or_default().lines().map(str::to_owned).collect()
}

/// The deadline only ends a hung test.
#[cfg(unix)]
#[track_caller]
pub fn wait_until(is_done: impl Fn() -> bool) {
    for _ in 0..12_000 {
        if is_done() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("waited in vain");
}

#[cfg(unix)]
pub fn send_signal(name: &str, process: u32) {
    let kill = format!("kill -s {name} {process}");
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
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
fn shards_merge_to_the_answers_of_one_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SMALL} --seed 1 --out whole")).exits(0);
    let shard = |number: u32, rest: &str| format!("{SMALL} --seed 1 --shard {number}/3 {rest}");

    let racing = [1, 2, 3].map(|number| sandbox.command(&shard(number, "--out shared")).spawn().unwrap());
    assert!(racing.into_iter().all(|child| child.wait_with_output().unwrap().status.success()));
    assert_eq!(answers(&sandbox, "shared"), answers(&sandbox, "whole"));

    sandbox.run(&shard(1, "--out a --no-merge")).exits(0);
    sandbox.run(&shard(3, "--out b")).exits(0);
    let told = sandbox.run("compare --merge a b --out merged").exits(1).err;
    assert!(told.contains("of 3 shards, these are missing or unfinished: 2"), "{told}");
    assert_eq!(sandbox.run(&shard(2, "--out merged --json")).exits(0).records().len(), 6);
    assert_eq!(answers(&sandbox, "merged"), answers(&sandbox, "whole"));
    sandbox.run(&shard(4, "--out a")).refused("I from 1 to N");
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

#[test]
fn a_solver_that_cannot_start_is_refused_before_any_run() {
    let sandbox = Sandbox::new();
    for solver in ["external:command=./absent.sh", "milp:command=./absent.sh {model} {solution}"] {
        sandbox.run(&format!("compare soma --solver dlx --solver '{solver}' --out r")).refused("absent.sh");
        assert!(!sandbox.path("r").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_retry_makes_only_the_failed_runs_again_and_keeps_their_old_records() {
    let sandbox = Sandbox::new();
    let call = "compare cube --solver 'external:command=sh solver.sh' --file list.txt --out r";
    sandbox.write("list.txt", "R\nU\nR\n");
    sandbox.write("solver.sh", "while read p; do echo \"R'\"; done");
    assert!(sandbox.run(call).exits(0).err.contains("1 run failed; --retry"));
    let before = lines_in(&sandbox, "r/runs.jsonl");

    sandbox.run(&format!("{call} --retry")).exits(0);
    let failed_again = records(&sandbox, "r").remove(1);
    assert!(failed_again["status"] == "failed" && failed_again["retry"] == 1, "{failed_again}");

    sandbox.write("solver.sh", "while read p; do echo \"U'\"; done");
    assert!(sandbox.run(call).exits(0).err.contains("1 run failed"), "a resume retries nothing");
    let told = sandbox.run(&format!("{call} --retry --shard 2/3")).exits(0).err;
    assert!(told.contains("retrying 1 failed run") && !told.contains("--retry"), "{told}");

    let after = lines_in(&sandbox, "r/runs.jsonl");
    assert_eq!((after.len(), &after[0], &after[2]), (3, &before[0], &before[2]));
    assert_eq!(records(&sandbox, "r")[1]["solution"], "U'");
    assert_eq!(lines_in(&sandbox, "r/retried.jsonl"), [before[1].clone(), failed_again.to_string()]);
}

#[test]
fn results_never_overwrite_the_experiment_file() {
    let sandbox = Sandbox::new();
    let text =
        "// Mine.\n{puzzle: 'cube-2x2x2', instances: {count: 1, turns: 1}, solvers: ['bidirectional']}";
    std::fs::create_dir(sandbox.path("setup")).unwrap();
    sandbox.write("setup/experiment.json5", text);
    sandbox.run("compare setup/experiment.json5 --out .").refused("would overwrite");
    assert_eq!(sandbox.read("setup/experiment.json5"), text);

    // A folder's own copy is already what would be written, so it runs where it lies.
    sandbox.run("compare setup/experiment.json5 --out r").exits(0);
    sandbox.write("setup/experiment.json5", sandbox.read("r/setup/experiment.json5"));
    sandbox.run("compare setup/experiment.json5 --out .").exits(0);
    assert_eq!(answers(&sandbox, "."), answers(&sandbox, "r"));
}

#[test]
fn a_record_names_its_build_by_version_and_sources() {
    let sandbox = Sandbox::new();
    let call = "compare cube-2x2x2 --solver bidirectional --count 1 --turns 1 --out r --json";
    let record = sandbox.run(call).exits(0).record();
    let (version, hash) = record["build"].as_str().unwrap().split_once('+').unwrap();
    assert_eq!(version, env!("CARGO_PKG_VERSION"));
    assert!(hash.len() == 12 && u64::from_str_radix(hash, 16).is_ok(), "{hash}");
}

#[cfg(target_os = "linux")]
mod processes {
    use super::*;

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
            send_signal(signal, child.id());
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

    #[test]
    fn under_nohup_a_hang_up_is_ignored() {
        let sandbox = Sandbox::new();
        sandbox.write("solver.sh", "while read p; do kill -s HUP $PPID; echo; done");
        let mut command = std::process::Command::new("nohup");
        command.arg(env!("CARGO_BIN_EXE_puzzlelab"));
        command.args(["compare", "cube", "--solver", "external:command=sh solver.sh", "--out", "r"]);
        command.args(["--count", "5", "--turns", "0", "--threads", "1"]);
        let output = command.current_dir(sandbox.path("")).env("PUZZLELAB_HOME", sandbox.path("")).output();
        assert!(output.unwrap().status.success());
        assert_eq!(records(&sandbox, "r").len(), 5);
    }
}
