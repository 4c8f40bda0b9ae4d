//! Hostile input, signals and full disks, against the real binary.

use crate::harness::{Sandbox, project_file};

#[test]
fn a_bad_save_is_refused_with_its_cause_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    let sample = project_file("tests/samples/save-1.json");
    sandbox.run(&format!("convert {sample} good.json")).exits(0);
    // Converting in place is how a save is upgraded.
    sandbox.run("convert good.json good.json").exits(0);
    let good = sandbox.read("good.json");
    sandbox.write("newer.json", good.replace("\"version\": 1", "\"version\": 2"));
    sandbox.write("short.json", &good[..good.len() / 2]);
    sandbox.write("deep.json5", format!("{{format: 'puzzlelab-save', x: {}", "[".repeat(100_000)));
    sandbox.write("deep.ron", format!("(format: \"puzzlelab-save\", x: {}", "[".repeat(100_000)));
    sandbox.write("false.bc", b"PZLBSAVE\x01\0\0\0\xfd\xff\xff\xff\xff\xff\xff\xff\x7f");
    sandbox.write("old.toml", "");
    let causes = [
        ("newer.json", "newer"),
        ("short.json", "short.json, line"),
        ("deep.json5", "nested"),
        ("deep.ron", "limit"),
        ("false.bc", "false length"),
        ("old.toml", ".bc, .json, .json5 or .ron"),
    ];
    for (name, cause) in causes {
        sandbox.run(&format!("convert {name} good.json")).refused(cause);
        sandbox.run(&format!("solve cube --file {name}")).refused(cause);
        assert_eq!(sandbox.read("good.json"), good);
    }
    sandbox.run("solve pentultimate --file good.json").refused("a save of cube");
    assert_eq!(sandbox.run("solve cube --file good.json --json").exits(0).record()["solution"], "U R U' R'");
}

#[test]
fn a_trace_keeps_its_cap_and_prints_the_usual_record() {
    let sandbox = Sandbox::new();
    let task = "cube \"R U F D2 L\" --solver bidirectional --json";
    let traced = sandbox.run(&format!("trace {task} --out t.jsonl --max-events 50")).exits(0).record();
    assert_eq!(traced["nodes"], sandbox.run(&format!("solve {task}")).record()["nodes"]);
    assert_eq!(sandbox.read("t.jsonl").lines().count(), 52);
}

#[test]
fn a_trace_never_overwrites_its_puzzle() {
    let sandbox = Sandbox::new();
    let puzzle = "{box: [2, 1, 1], pieces: [{name: 'd', cells: [[0, 0, 0], [1, 0, 0]]}]}";
    sandbox.write("p.json", puzzle);
    sandbox.run("trace p.json --out ./p.json").refused("also an input");
    assert_eq!(sandbox.read("p.json"), puzzle);
}

#[cfg(unix)]
mod unix {
    use std::fs::Permissions;
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Output};

    use super::*;
    use crate::compare::{SMALL, answers};

    /// Runs with no file allowed past `bytes`, which is how a full disk looks to a program.
    fn on_a_full_disk(mut command: Command, bytes: libc::rlim_t) -> Output {
        // SAFETY: both calls are safe between fork and exec, and take plain values.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes });
                Ok(())
            });
        }
        command.output().unwrap()
    }

    #[test]
    fn a_full_disk_loses_no_save_and_stops_no_solve() {
        let sandbox = Sandbox::new();
        sandbox.write("out.json", "precious");
        let convert =
            sandbox.command(&format!("convert {} out.json", project_file("tests/samples/save-1.bc")));
        assert_eq!(on_a_full_disk(convert, 100).status.code(), Some(2));
        assert_eq!(sandbox.read("out.json"), "precious");

        let solved = on_a_full_disk(sandbox.command("solve cube-2x2x2 'R U F' --solver ida"), 100);
        assert_eq!(solved.status.code(), Some(0));
        assert!(String::from_utf8_lossy(&solved.stderr).contains("cannot save"));
        assert_eq!(sandbox.run("tables list --json").exits(0).records().len(), 0);
    }

    #[test]
    fn a_full_disk_fails_a_table_build_and_loses_no_run_of_an_experiment() {
        let sandbox = Sandbox::new();
        let build = on_a_full_disk(sandbox.command("tables build cube-2x2x2"), 100);
        assert_eq!(build.status.code(), Some(2));

        let compare = |folder| format!("{SMALL} --seed 1 --repeats 3 --out {folder}");
        assert_eq!(on_a_full_disk(sandbox.command(&compare("cut")), 10_000).status.code(), Some(2));
        assert!(sandbox.run(&compare("cut")).exits(0).err.contains("resuming"));
        sandbox.run(&compare("whole")).exits(0);
        assert_eq!(answers(&sandbox, "cut"), answers(&sandbox, "whole"));
    }

    #[test]
    fn a_read_only_folder_loses_nothing_and_is_named_as_the_cause() {
        let sandbox = Sandbox::new();
        // A copy, since another user may not be able to reach the build.
        let program = sandbox.path("puzzlelab");
        assert!(
            Command::new("cp").arg(env!("CARGO_BIN_EXE_puzzlelab")).arg(&program).status().unwrap().success()
        );
        sandbox.write("in.json", include_str!("../samples/save-1.json"));
        sandbox.write("out.json", "precious");
        let set_mode =
            |mode| std::fs::set_permissions(sandbox.path(""), Permissions::from_mode(mode)).unwrap();
        set_mode(0o555);
        let calls = [
            ("convert in.json out.json", 2),
            ("compare cube-2x2x2 --solver bidirectional --out results", 2),
            ("tables build cube-2x2x2", 2),
            ("solve cube-2x2x2 R --solver ida", 0),
        ];
        for (arguments, code) in calls {
            let mut command = Command::new(&program);
            command
                .args(arguments.split(' '))
                .current_dir(sandbox.path(""))
                .env("PUZZLELAB_HOME", sandbox.path(""));
            // Permissions do not bind root.
            if program.metadata().unwrap().uid() == 0 {
                command.uid(65_534).gid(65_534);
            }
            let output = command.output().unwrap();
            let complaint = String::from_utf8_lossy(&output.stderr).to_lowercase();
            assert!(
                output.status.code() == Some(code) && complaint.contains("permission denied"),
                "{complaint}"
            );
        }
        set_mode(0o755);
        assert_eq!(sandbox.read("out.json"), "precious");
    }

    #[test]
    fn a_kill_during_a_table_build_leaves_nothing_in_the_way() {
        let sandbox = Sandbox::new();
        let solve = "solve cube-2x2x2 'R U F' --solver ida";
        let mut child = sandbox.command(solve).spawn().unwrap();
        while child.try_wait().unwrap().is_none() && !sandbox.path("tables").exists() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(!sandbox.run(solve).exits(0).err.contains("damaged"));
        assert_eq!(sandbox.run("tables list --json").records().len(), 1);
    }

    #[test]
    fn two_processes_share_a_table_and_a_damaged_one_is_rebuilt_with_a_note() {
        let sandbox = Sandbox::new();
        let solve = "solve cube-2x2x2 'R U F' --solver ida";
        let racers = [(); 2].map(|()| sandbox.command(solve).spawn().unwrap());
        assert!(racers.into_iter().all(|racer| racer.wait_with_output().unwrap().status.success()));
        let table = sandbox.run("tables list --json").records()[0]["path"].as_str().unwrap().to_owned();
        std::fs::write(table, "PZLTABLE").unwrap();
        assert!(sandbox.run(solve).exits(0).err.contains("rebuilding"));
        assert!(!sandbox.run(solve).exits(0).err.contains("rebuilding"));
        sandbox.run("tables clear").exits(0);
        assert_eq!(sandbox.run("tables list").out, "");
    }

    #[test]
    fn ctrl_c_prints_what_there_is() {
        let sandbox = Sandbox::new();
        sandbox.write("list.txt", format!("R\n{}", sandbox.run("scramble cube --seed 1").out));
        let solve = "solve cube --file list.txt --solver ida:patterns=none --json";
        let mut child = sandbox.command(solve).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.next().unwrap().contains(r#""status":"solved""#));
        // SAFETY: it signals our own child, which has not been waited for.
        unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
        assert!(lines.next().unwrap().contains(r#""status":"cancelled""#));
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}
