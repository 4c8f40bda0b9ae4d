//! Length against time on uniformly random Pentultimates, on one thread, every answer replayed.
//!
//! `cargo bench --features internals --bench pentultimate -- [PART…] [--count N] [--seconds S]`

use std::path::Path;

use clap::{Parser, ValueEnum};
use puzzlelab::internals::{Runner, pentultimate_loop_files, pentultimate_macro_file};

/// The solver was tuned on other states.
const SEED: u64 = 9;

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// `short` at its defaults.
    Default,
    /// `short` with a time limit.
    Limit,
    /// `staged`, and `short` with narrower beams, small tables and the portable code.
    Curve,
    /// Both solvers on the plain puzzle.
    Plain,
    /// Measures nothing: finds the loops again and writes them to `resources/pentultimate/`.
    Loops,
    /// Measures nothing: does the same for the macros of `staged` and of the transformation families.
    Macros,
}

#[derive(Parser)]
struct Arguments {
    #[arg(default_values = ["default", "curve", "plain", "limit"])]
    parts: Vec<Part>,
    /// How many states each row solves.
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// The time limit of the part `limit`.
    #[arg(long, default_value_t = 20.0)]
    seconds: f64,
    /// Passed by Cargo.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> std::io::Result<()> {
    let Arguments { parts, count, seconds, .. } = Arguments::parse();
    println!(
        "| puzzle | solver | mean turns | range | mean s | mean CPU s | slowest first answer, s | tables, s |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let row = |puzzle, solver| measure(puzzle, solver, None, count);
    for part in parts {
        match part {
            Part::Default => row("pentultimate", "short"),
            Part::Limit => measure("pentultimate", "short", Some(seconds), count),
            Part::Curve => {
                for solver in [
                    "staged",
                    "short:beam=16",
                    "short:beam=100",
                    "short:beam=100,vector=false",
                    "short:tables=small",
                ] {
                    row("pentultimate", solver);
                }
            }
            Part::Plain => {
                ["staged", "short"].into_iter().for_each(|solver| row("pentultimate-plain", solver))
            }
            Part::Macros => {
                let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("resources/pentultimate/macros.txt");
                std::fs::write(&path, pentultimate_macro_file().map_err(std::io::Error::other)?)?;
                eprintln!("wrote {}", path.display());
            }
            Part::Loops => {
                let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("resources/pentultimate");
                for (name, text) in pentultimate_loop_files() {
                    std::fs::write(folder.join(name), text)?;
                    eprintln!("wrote {}", folder.join(name).display());
                }
            }
        }
    }
    Ok(())
}

fn measure(puzzle: &str, solver: &str, time_limit: Option<f64>, count: u64) {
    let (mut runner, mut name) = (Runner::new(puzzle, solver), format!("`{solver}`"));
    if let Some(seconds) = time_limit {
        (runner, name) = (runner.time_limit(seconds), format!("{name}, limit {seconds} s"));
    }
    let solve = |position: &String| {
        let record = runner.solve(position);
        let solution = record["solution"].as_str().unwrap_or_else(|| panic!("not solved: {record}"));
        assert!(runner.apply(position, solution).is_ok_and(|(_, is_solved)| is_solved));
        record
    };
    let records: Vec<_> = runner.scrambles(count, SEED, None).iter().map(solve).collect();
    let column =
        |field: &'static str| records.iter().filter_map(move |record| record.pointer(field)?.as_f64());
    let mean = |field| column(field).sum::<f64>() / count as f64;
    let most = |field| column(field).fold(0.0, f64::max);
    println!(
        "| {puzzle} | {name} | {:.2} | {}-{} | {:.3} | {:.3} | {:.3} | {:.1} |",
        mean("/length"),
        column("/length").fold(f64::MAX, f64::min),
        most("/length"),
        mean("/seconds"),
        mean("/cpu_seconds"),
        most("/statistics/improvements/0/seconds"),
        most("/table_seconds"),
    );
}
