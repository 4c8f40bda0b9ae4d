//! `census`: a twisty puzzle's positions at each distance.

use serde_json::json;

use super::options::PuzzleArguments;
use super::output::{note, print, print_json};
use super::{Context, Exit, Failure};
use crate::solver::{Census, Halt};
use crate::store::text::grouped;

const EXAMPLES: &str = "\
Examples:
  puzzlelab census cube-2x2x2
  puzzlelab census cube --depth 5 --json";

/// Counts a twisty puzzle's positions at each distance from solved
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// The greatest distance to count [default: all, or as far as the memory budget allows]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    let puzzle = arguments.puzzle.open(context)?;
    let census = puzzle.capabilities().get::<dyn Census>();
    let census = census.ok_or_else(|| Failure::because("only twisty puzzles have a census; try `count`"))?;
    let mut counts = Vec::new();
    let end =
        context.with_probe(|probe| census.count(arguments.depth, probe, &mut |count| counts.push(count)));
    if !context.json && !counts.is_empty() {
        print(format_args!("depth {:>15}", "positions"))?;
    }
    for (depth, positions) in counts.iter().enumerate() {
        if context.json {
            print_json(&json!({"depth": depth, "positions": positions}))?;
        } else {
            print(format_args!("{depth:>5} {:>15}", grouped(positions)))?;
        }
    }
    match end {
        Ok(None) => note(format_args!("{} positions in all", grouped(counts.iter().sum::<u64>()))),
        Ok(Some(cause)) => note(format_args!("there are deeper positions, but {cause}")),
        Err(Halt::Cancelled) => {
            note("interrupted");
            return Ok(Exit::Unsolved);
        }
        Err(halt) => return Err(halt.into()),
    }
    Ok(Exit::Success)
}
