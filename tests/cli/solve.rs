//! `scramble`, `apply` and `solve`, as scripts use them.

use std::io::Read;

use crate::harness::Sandbox;

const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";

#[test]
fn a_batch_keeps_its_order_and_every_answer_solves_its_position() {
    let sandbox = Sandbox::new();
    let scrambles = sandbox.run("scramble cube --count 12 --seed 5").exits(0).out;
    assert_eq!(sandbox.run("scramble cube --count 12 --seed 5").out, scrambles);
    let records = sandbox.feed("solve cube --file - --json --threads 3", &scrambles).exits(0).records();
    assert_eq!(records.len(), 12);
    for (instance, (record, scramble)) in records.iter().zip(scrambles.lines()).enumerate() {
        assert_eq!((&record["input"], &record["instance"]), (&scramble.into(), &instance.into()));
        assert!(record["length"].as_u64().unwrap() <= 21);
        assert_eq!(
            sandbox.run(&format!("apply cube {scramble} --moves {}", record["solution"])).out.trim(),
            SOLVED
        );
    }
}

#[test]
fn a_bad_line_gets_its_number_and_cause_and_the_rest_go_on() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "R U\n\nR X U\nF\n");
    let reply = sandbox.run("solve cube --file list.txt --json");
    let statuses: Vec<_> = reply.records().iter().map(|record| record["status"].clone()).collect();
    assert_eq!(statuses, ["solved", "invalid", "solved"]);
    reply.refused("list.txt, line 3, column 3");
}

#[test]
fn a_proof_is_kept_apart_from_a_limit() {
    let sandbox = Sandbox::new();
    let proved = sandbox.run("solve cube 'R U F' --max-length 2 --json").exits(1).record();
    assert_eq!((&proved["status"], &proved["error"]["code"]), (&"none-within-length".into(), &8.into()));
    let scramble = sandbox.run("scramble cube --seed 1").out;
    let stopped = sandbox.run(&format!("solve cube {scramble} --max-nodes 3 --json")).exits(1).record();
    assert_eq!((&stopped["status"], &stopped["nodes"]), (&"gave-up".into(), &3.into()));
    let late = sandbox.run(&format!("solve cube {scramble} --time-limit 0 --json")).exits(1).record();
    assert_eq!(late["status"], "timeout");
}

#[test]
fn a_wrong_call_names_its_fix() {
    let sandbox = Sandbox::new();
    sandbox.run("solve cbue R").refused("cube");
    sandbox.run("solve cube").refused("--file");
    sandbox.run("solve cube R --solver twophase").refused("did you mean `two-phase`");
    sandbox.run("solve cube R --solver two-phase:tables=huge").refused("small, large");
    sandbox.run("solve cube R --time-limit NaN").refused("seconds");
    sandbox.run("solve cube R --set solving.thread=1").refused("solving.threads");
    sandbox.run("solve cube --file missing.txt").refused("missing.txt");
    sandbox.run("count cube").refused("cannot count");
    sandbox.run("slove").refused("solve");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("scramble cube --count 1000000000 --seed 1").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_listing_ends_by_saying_whether_it_is_complete() {
    let sandbox = Sandbox::new();
    let cut_short = "solve soma --all --max-nodes 30000 --threads 1";
    let records = sandbox.run(&format!("{cut_short} --json")).exits(0).records();
    let (last, earlier) = records.split_last().unwrap();
    assert_eq!(last["complete"], false);
    assert!(last["solution"].is_array() && earlier.iter().all(|record| record.get("complete").is_none()));

    let cpu_seconds: Vec<f64> =
        records.iter().map(|record| record["cpu_seconds"].as_f64().unwrap()).collect();
    assert!(cpu_seconds[0] > 0.0 && cpu_seconds.is_sorted(), "{cpu_seconds:?}");

    let text = sandbox.run(cut_short).exits(0).out;
    assert_eq!(text.lines().count(), records.len() + 1);
    assert!(text.lines().last().unwrap().starts_with("// incomplete"));

    let whole = sandbox.run("solve cube 'R2 L2' --solver ida:patterns=none --all --json").exits(0).records();
    assert_eq!(whole.last().unwrap()["complete"], true);

    let parallel = sandbox.run("solve soma --limit 2 --threads 2 --json").exits(0).records();
    assert_eq!(parallel[0]["threads"], 2);

    // As many as were asked for is no surprise, and adds no line.
    assert_eq!(sandbox.run("solve soma --limit 3").exits(0).out.lines().count(), 3);
    let first_three = sandbox.run("solve soma --limit 3 --json").exits(0).records();
    assert_eq!((first_three.len(), &first_three[2]["complete"]), (3, &false.into()));
}
