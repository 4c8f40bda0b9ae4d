//! Packing: counting beside `dlx-rs`, scaling over threads, first solutions, and the long counts.
//!
//! `cargo bench --features internals --bench packing -- [peer|scaling|first|counts|milp] [PUZZLE…]`

use std::process::{Command, Stdio};
use std::time::Instant;

use puzzlelab::internals::{Runner, packing_cases};
use serde_json::Value;

const BUNDLED: [&str; 6] =
    ["assembly-5x5x5", "soma", "bedlam", "tetris-cube", "pentominoes-6x10", "pentominoes-3x4x5"];
const Y_PENTACUBES: &str = "{ box: [5, 5, 5], pieces: [{ name: 'Y', count: 25, cells: [[0,0,0], [1,0,0], [2,0,0], [3,0,0], [1,1,0]] }] }";
/// Raw, up to rotation, and up to reflection.
const PUBLISHED: [(&str, [u64; 3]); 5] = [
    ("pentominoes-6x10", [9_356, 2_339, 2_339]),
    ("pentominoes-3x4x5", [31_520, 7_880, 3_940]),
    ("bedlam", [460_464, 19_186, 19_186]),
    ("tetris-cube", [236_136, 9_839, 9_839]),
    ("y-pentacubes-25", [60_672, 2_528, 1_264]),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let (part, chosen) = arguments.split_first().map_or(("", &[][..]), |(part, rest)| (part, rest));
    let run = |name: &str, heading: &str, defaults: &[&str], measure: fn(&str)| {
        if part == name || part.is_empty() {
            println!("\n{heading}");
            let chosen: Vec<&str> = chosen.iter().map(String::as_str).collect();
            (if chosen.is_empty() { defaults } else { &chosen }).iter().for_each(|puzzle| measure(puzzle));
        }
    };
    if part == "child" {
        println!("{}", count(&chosen[0], "bitboard", 1)["seconds"]);
    }
    run("counts", "Counts, one thread", &PUBLISHED.map(|(puzzle, _)| puzzle), counts);
    run("first", "First solution, bitboard", &BUNDLED, |puzzle| first(puzzle, "bitboard"));
    run("milp", "First solution, milp", &["soma", "assembly-5x5x5"], |puzzle| first(puzzle, "milp"));
    run("scaling", "Two threads against two processes", &["bedlam"], scaling);
    run("peer", "Beside dlx-rs, on the same cases", &["pentominoes-6x10", "pentominoes-3x4x5"], peer);
}

fn number(record: &Value, field: &str) -> f64 {
    record[field].as_f64().expect("a record's number")
}

/// Counts to the end, and checks the result against the published one.
fn count(puzzle: &str, solver: &str, threads: usize) -> Value {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, Y_PENTACUBES).expect("a temporary file");
    let source = if puzzle == "y-pentacubes-25" { file.path().to_string_lossy() } else { puzzle.into() };
    let record = Runner::new(&source, solver).goal("count").threads(threads).solve("");
    assert_eq!(record["complete"], true, "{puzzle}: {}", record["error"]);
    if let Some((_, published)) = PUBLISHED.iter().find(|(name, _)| *name == puzzle) {
        assert_eq!(
            ["raw", "up_to_rotation", "distinct"].map(|field| number(&record, field) as u64),
            *published
        );
    }
    record
}

fn counts(puzzle: &str) {
    let record = count(puzzle, "bitboard", 1);
    let [raw, rotations, distinct, nodes] =
        ["raw", "up_to_rotation", "distinct", "nodes"].map(|field| number(&record, field));
    let (seconds, memory) = (number(&record, "cpu_seconds"), peak_memory());
    println!(
        "{puzzle:20} {raw:>7} {rotations:>6} {distinct:>6} {nodes:>10} nodes {seconds:7.3} s  peak memory {memory}"
    );
}

fn first(puzzle: &str, solver: &str) {
    let record = Runner::new(puzzle, solver).solve("");
    assert_eq!(record["status"], "solved", "{puzzle}");
    println!("{puzzle:20} {:>7} nodes {:8.4} s", number(&record, "nodes"), number(&record, "cpu_seconds"));
}

fn scaling(puzzle: &str) {
    let start = || {
        let mut command = Command::new(std::env::current_exe().expect("this program's path"));
        command.args(["child", puzzle]).stdout(Stdio::piped()).spawn().expect("a second process")
    };
    let counts_per_second = [start(), start()].map(|child| {
        let output = child.wait_with_output().expect("the process's output");
        1.0 / String::from_utf8_lossy(&output.stdout).trim().parse::<f64>().expect("its seconds")
    });
    let apart = 1.0 / counts_per_second.iter().sum::<f64>();
    let together = number(&count(puzzle, "bitboard", 2), "seconds");
    let share = 100.0 * apart / together;
    println!("{puzzle:20} processes {apart:.2} s a count, threads {together:.2} s: {share:.0}% (target 90%)");
}

fn peer(puzzle: &str) {
    let cases = packing_cases(puzzle);
    let ours = count(puzzle, "bitboard", 1);
    let started = thread_seconds();
    let mut raw = 0;
    for case in cases {
        let mut solver = dlx_rs::Solver::new(case.items);
        for (name, items) in case.options.iter().enumerate() {
            solver.add_option(name, &items.iter().map(|item| item + 1).collect::<Vec<_>>());
        }
        raw += case.weight * solver.count() as u64;
    }
    let (theirs, seconds) = (thread_seconds() - started, number(&ours, "cpu_seconds"));
    assert_eq!(ours["raw"], raw, "{puzzle}");
    println!(
        "{puzzle:20} dlx-rs {theirs:6.2} s, bitboard {seconds:6.3} s: {:.1} times faster",
        theirs / seconds
    );
}

/// This thread's CPU time where Linux tells it, and else the time since the first call.
fn thread_seconds() -> f64 {
    static STARTED: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    let schedule = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = schedule.split(' ').next().and_then(|word| word.parse::<f64>().ok());
    nanoseconds.map_or_else(|| STARTED.elapsed().as_secs_f64(), |nanoseconds| nanoseconds / 1e9)
}

fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map_or("unknown", str::trim).to_owned()
}
