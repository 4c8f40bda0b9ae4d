//! `heuristics`: what some pattern databases hold, and what they save IDA*.

use serde_json::json;

use super::options::PuzzleArguments;
use super::output::{note, print, print_columns, print_json};
use super::{Context, Exit, Failure};
use crate::solver::{HeuristicStudy, Heuristics, IterationCost, PatternStudy};
use crate::store::text::{grouped, size};

const EXAMPLES: &str = "\
Examples:
  puzzlelab heuristics cube corners
  puzzlelab heuristics cube corners-5/UR+UF+UL+UB --json";

/// Builds pattern databases, and sets the nodes that IDA* should need beside those that it does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// The pieces of each table, as in the `patterns` setting of `ida`
    patterns: String,
    /// About how many nodes to spend on measuring each bound
    #[arg(long, value_name = "N", default_value_t = HeuristicStudy::NODES_PER_BOUND)]
    nodes: u64,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    let puzzle = arguments.puzzle.open(context)?;
    let heuristics = puzzle.capabilities().get::<dyn Heuristics>();
    let heuristics =
        heuristics.ok_or_else(|| Failure::because("only twisty puzzles have pattern databases"))?;
    for plan in heuristics.plan(&arguments.patterns)? {
        note(format_args!("{}: {} entries, {}", plan.name, grouped(plan.entries), size(plan.bytes)));
    }
    let study = context.with_probe(|probe| heuristics.study(&arguments.patterns, arguments.nodes, probe))?;
    if context.json {
        let table = |table: &PatternStudy| {
            json!({
                "pieces": table.plan.pieces, "entries": table.plan.entries as u64, "bytes": table.plan.bytes,
                "greatest": table.greatest(), "mean": table.mean(), "histogram": table.histogram,
                "build_seconds": table.build_seconds,
            })
        };
        let tables: Vec<_> = study.tables.iter().map(table).collect();
        print_json(&json!({"patterns": study.choice, "tables": tables, "iterations": study.iterations}))?;
    } else {
        let tables = study.tables.iter().map(PatternStudy::cells);
        print_columns(
            &[PatternStudy::HEADINGS.map(String::from)].into_iter().chain(tables).collect::<Vec<_>>(),
        )?;
        print("")?;
        let costs = study.iterations.iter().map(IterationCost::cells);
        print_columns(
            &[IterationCost::HEADINGS.map(String::from)].into_iter().chain(costs).collect::<Vec<_>>(),
        )?;
    }
    Ok(Exit::Success)
}
