//! The cube's solvers beside the `min2phase` crate, on the same states, every answer replayed.
//!
//! `cargo bench --features internals --bench cube -- [PART…] [--count N] [--distance20 FILE] …`
//!
//! The solvers take turns state by state, so a change in the machine's load affects both alike.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use clap::{Parser, ValueEnum};
use puzzlelab::internals::{Runner, probe_seconds_per_node, thread_cpu_seconds};
use serde_json::Value;

/// The solvers were tuned on other states.
const SEED: u64 = 6;
const SMALL: &str = "two-phase";
const LARGE: &str = "two-phase:tables=large";

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// The time to build each table, and to open it again, in fresh processes and a fresh folder.
    Tables,
    /// `two-phase` with small tables, at 21 and 20 turns.
    Small,
    /// The same with large tables.
    Large,
    /// Both sizes on `--distance20`.
    Distance20,
    /// The mean length after 100 ms of `improve`.
    Improve,
    /// `optimal` on the positions of one depth in `--known-depth`.
    Optimal,
    /// The same in this build's program and in `--baseline`, by turns.
    Baseline,
    /// `optimal` on the first four lines of `--korf`.
    Korf,
    /// `thistlethwaite`.
    Thistlethwaite,
    /// One process with two threads against two with one.
    Batch,
    /// The share of the time that counting nodes takes.
    Telemetry,
}

#[derive(Parser)]
struct Arguments {
    /// [default: all]
    parts: Vec<Part>,
    /// How many uniform states to solve; `batch` solves ten times as many.
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The most positions to take from each file.
    #[arg(long, default_value_t = usize::MAX)]
    lines: usize,
    /// Positions at distance 20, one a line, such as `random100.txt` of cube20.org.
    #[arg(long, value_name = "FILE")]
    distance20: Option<PathBuf>,
    /// Lines of an optimal length, a tab and a scramble.
    #[arg(long, value_name = "FILE")]
    known_depth: Option<PathBuf>,
    /// Korf's instances, in the same form.
    #[arg(long, value_name = "FILE")]
    korf: Option<PathBuf>,
    /// Another build of the program, such as an earlier release.
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
    /// The depth that `optimal` is timed at.
    #[arg(long, default_value_t = 16)]
    depth: u64,
    /// The optimal solver with its settings.
    #[arg(long, default_value = "optimal")]
    optimal: String,
    /// Passed by Cargo.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let arguments = Arguments::parse();
    let states = Runner::new("cube", SMALL).scrambles(arguments.count, SEED, None);
    for part in if arguments.parts.is_empty() { Part::value_variants() } else { &arguments.parts } {
        let lines = |path: &Option<PathBuf>, option: &str| {
            let text = path.as_ref().map(|path| std::fs::read_to_string(path).expect("a readable file"));
            let lines = text.map(|text| text.lines().map(str::to_owned).collect::<Vec<_>>());
            lines.or_else(|| {
                println!("skipped: a part that needs --{option}");
                None
            })
        };
        let labelled = |lines: Vec<String>| {
            let split = |line: &String| {
                let (length, scramble) = line.split_once('\t').expect("a length, a tab and a scramble");
                (length.parse::<u64>().expect("a length"), scramble.to_owned())
            };
            lines.iter().map(split).collect::<Vec<_>>()
        };
        match part {
            Part::Tables => tables(&[SMALL, LARGE, &arguments.optimal]),
            Part::Small => {
                [21, 20].into_iter().for_each(|bound| _ = race(&[SMALL], bound, "uniform", &states))
            }
            Part::Large => {
                [21, 20].into_iter().for_each(|bound| _ = race(&[LARGE], bound, "uniform", &states))
            }
            Part::Distance20 => {
                let Some(mut positions) = lines(&arguments.distance20, "distance20") else { continue };
                positions.truncate(arguments.lines);
                let lengths = race(&[SMALL, LARGE], 20, "distance-20", &positions);
                assert!(lengths.iter().all(|length| *length == 20), "a solution is under 20 turns");
            }
            Part::Improve => improve(&states),
            Part::Optimal | Part::Baseline => {
                let Some(lines) = lines(&arguments.known_depth, "known-depth") else { continue };
                let mut positions = labelled(lines);
                positions.retain(|(depth, _)| *depth == arguments.depth);
                positions.truncate(arguments.lines);
                match (part, &arguments.baseline) {
                    (Part::Optimal, _) => optimal(&arguments.optimal, &positions, &states),
                    (_, Some(program)) => against_baseline(&arguments.optimal, &positions, program),
                    (_, None) => println!("skipped: a part that needs --baseline"),
                }
            }
            Part::Korf => {
                let Some(lines) = lines(&arguments.korf, "korf") else { continue };
                let runner = warmed(&arguments.optimal);
                for (index, (length, scramble)) in
                    labelled(lines).iter().take(arguments.lines.min(4)).enumerate()
                {
                    let seconds = solve_optimally(&runner, *length, scramble);
                    println!("Korf's instance {}: {length} turns, proved in {seconds:.1} s", index + 1);
                }
            }
            Part::Thistlethwaite => {
                let records = solve_all(&warmed("thistlethwaite"), &states);
                let (length, micros) = (mean(&records, "length"), mean(&records, "cpu_seconds") * 1e6);
                println!("thistlethwaite: {length:.2} turns, {micros:.0} µs");
            }
            Part::Batch => batch(arguments.count * 10),
            Part::Telemetry => telemetry(&arguments.optimal, &states),
        }
    }
}

/// A runner whose tables are in memory.
fn warmed(solver: &str) -> Runner {
    let runner = Runner::new("cube", solver);
    runner.solve("R");
    runner
}

fn assert_solves(runner: &Runner, position: &str, solution: &str) {
    let is_solved = runner.apply(position, solution).is_ok_and(|(_, is_solved)| is_solved);
    assert!(is_solved, "`{solution}` does not solve {position}");
}

fn solve(runner: &Runner, position: &str) -> Value {
    let record = runner.solve(position);
    assert_solves(
        runner,
        position,
        record["solution"].as_str().unwrap_or_else(|| panic!("unsolved: {record}")),
    );
    record
}

fn solve_all(runner: &Runner, positions: &[String]) -> Vec<Value> {
    positions.iter().map(|position| solve(runner, position)).collect()
}

fn mean(records: &[Value], field: &str) -> f64 {
    records.iter().map(|record| record[field].as_f64().expect("a number")).sum::<f64>() / records.len() as f64
}

/// The peer's CPU seconds and length.
fn solve_by_peer(referee: &Runner, position: &str, bound: u8) -> (f64, usize) {
    let (facelets, _) = referee.apply(position, "").expect("a valid position");
    // Its first call builds its tables.
    static READY: std::sync::Once = std::sync::Once::new();
    READY.call_once(|| _ = min2phase::solve(&facelets, 25));
    let (solution, seconds) = thread_cpu_seconds(|| min2phase::solve(&facelets, bound));
    assert_solves(referee, position, &solution);
    (seconds, solution.split_whitespace().count())
}

/// Prints each solver's speed as a multiple of the peer's, and gives all their lengths.
fn race(solvers: &[&str], bound: u8, kind: &str, positions: &[String]) -> Vec<u64> {
    let mut entrants: Vec<_> =
        solvers.iter().map(|solver| (warmed(solver).max_length(bound.into()), Vec::new())).collect();
    let (mut peer_seconds, mut peer_turns) = (0.0, 0);
    for position in positions {
        let (seconds, turns) = solve_by_peer(&entrants[0].0, position, bound);
        (peer_seconds, peer_turns) = (peer_seconds + seconds, peer_turns + turns);
        entrants.iter_mut().for_each(|(runner, records)| records.push(solve(runner, position)));
    }
    let count = positions.len() as f64;
    for (solver, (_, records)) in solvers.iter().zip(&entrants) {
        let (own, peer) = (mean(records, "cpu_seconds") * 1e3, peer_seconds * 1e3 / count);
        println!(
            "{solver}, at most {bound}, {count} {kind} states: {own:.3} ms, {:.2} turns; \
             min2phase {peer:.3} ms, {:.2} turns; {:.1} times as fast",
            mean(records, "length"),
            peer_turns as f64 / count,
            peer / own
        );
    }
    entrants.iter().flat_map(|(_, records)| records).filter_map(|record| record["length"].as_u64()).collect()
}

fn improve(states: &[String]) {
    let solver = format!("{LARGE},improve=true");
    let records = solve_all(&warmed(&solver).time_limit(0.1), states);
    println!(
        "{solver}, 100 ms on each of {} states: {:.2} turns (the thread ran for {:.0} ms of them)",
        states.len(),
        mean(&records, "length"),
        mean(&records, "cpu_seconds") * 1e3
    );
}

/// CPU seconds.
fn solve_optimally(runner: &Runner, length: u64, position: &str) -> f64 {
    let record = solve(runner, position);
    assert!(record["length"] == length && record["optimal"] == true, "not {length} turns: {record}");
    record["cpu_seconds"].as_f64().expect("a number")
}

fn optimal(solver: &str, positions: &[(u64, String)], states: &[String]) {
    let runner = warmed(solver);
    let (mut own, mut peer) = (0.0, 0.0);
    for (index, (length, position)) in positions.iter().enumerate() {
        own += solve_optimally(&runner, *length, position) / positions.len() as f64;
        for state in states.iter().skip(index).step_by(positions.len()) {
            peer += solve_by_peer(&runner, state, 20).0 / states.len() as f64;
        }
    }
    println!(
        "{solver}, {} positions of known depth: {own:.3} s; min2phase at most 20: {:.2} ms; the cost of {:.0} of its solves",
        positions.len(),
        peer * 1e3,
        own / peer
    );
}

/// Each program gets a few positions at a time, so that a change in the machine's load affects both alike.
fn against_baseline(solver: &str, positions: &[(u64, String)], baseline: &Path) {
    const POSITIONS_AT_A_TIME: usize = 4;
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("positions");

    let mut seconds = [0.0; 2];
    for positions in positions.chunks(POSITIONS_AT_A_TIME) {
        let lines: Vec<&str> = positions.iter().map(|(_, scramble)| scramble.as_str()).collect();
        std::fs::write(&file, lines.join("\n")).expect("a writable folder");

        for (program, seconds) in
            [Path::new(env!("CARGO_BIN_EXE_puzzlelab")), baseline].into_iter().zip(&mut seconds)
        {
            let arguments = ["solve", "cube", "--solver", solver, "--threads", "1", "--json", "--file"];
            let output =
                Command::new(program).args(arguments).arg(&file).output().expect("the program starts");
            let mut records =
                serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
            for (length, _) in positions {
                let record = records.next().expect("a record for each position");
                assert!(
                    record["length"] == *length && record["optimal"] == true,
                    "not {length} turns: {record}"
                );
                *seconds += record["cpu_seconds"].as_f64().expect("a number");
            }
        }
    }

    let [own, other] = seconds.map(|total| total / positions.len() as f64);
    println!(
        "{solver}, {} positions: {own:.3} s; the baseline {other:.3} s; {:.2} times as fast",
        positions.len(),
        other / own
    );
}

/// Counting cannot be switched off, so its calls are timed alone, where no wait for memory hides them.
fn telemetry(optimal: &str, states: &[String]) {
    let per_node = probe_seconds_per_node();
    let short_scrambles = Runner::new("cube", SMALL).scrambles(10, SEED, Some(14));
    for (solver, positions) in [(SMALL, states), (LARGE, states), (optimal, &short_scrambles)] {
        let records = solve_all(&warmed(solver).max_length(20), positions);
        let share = per_node * mean(&records, "nodes") / mean(&records, "cpu_seconds");
        println!(
            "{solver}: counting takes {:.1} ns a node, {:.1}% of the search",
            per_node * 1e9,
            share * 100.0
        );
    }
}

fn start(arguments: &[&str], home: Option<&Path>) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlelab"));
    command.args(arguments).envs(home.map(|home| ("PUZZLELAB_HOME", home)));
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts")
}

/// Wall time until all have ended. The program itself replays each answer.
fn seconds_for(start_all: impl FnOnce() -> Vec<Child>) -> f64 {
    let started = Instant::now();
    for mut child in start_all() {
        assert!(child.wait().is_ok_and(|status| status.success()), "the program failed");
    }
    started.elapsed().as_secs_f64()
}

fn tables(solvers: &[&str]) {
    let home = tempfile::tempdir().expect("a temporary folder");
    for solver in solvers {
        let solve = || vec![start(&["solve", "cube", "R", "--solver", solver], Some(home.path()))];
        let (built, opened) = (seconds_for(solve), seconds_for(solve));
        println!("{solver}: a first start takes {built:.2} s, and a later one {opened:.2} s");
    }
}

fn batch(count: u64) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let states = warmed(SMALL).scrambles(count, SEED, None);
    let (first, second) = states.split_at(states.len() / 2);
    let [whole, first, second] =
        [("whole", &states[..]), ("first", first), ("second", second)].map(|(name, states)| {
            let path = folder.path().join(name);
            std::fs::write(&path, states.join("\n")).expect("a writable folder");
            path.display().to_string()
        });
    let solve =
        |file: &str, threads| start(&["solve", "cube", "--json", "--file", file, "--threads", threads], None);
    let (mut threads, mut processes) = (f64::MAX, f64::MAX);
    for _ in 0..3 {
        threads = threads.min(seconds_for(|| vec![solve(&whole, "2")]));
        processes = processes.min(seconds_for(|| vec![solve(&first, "1"), solve(&second, "1")]));
    }
    println!(
        "{count} states, best of 3: two threads {threads:.2} s, two processes {processes:.2} s; {:.0}% of their throughput",
        processes / threads * 100.0
    );
}
