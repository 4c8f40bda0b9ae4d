//! `count`: how many solutions a placement puzzle has.

use super::options::{PuzzleArguments, SearchArguments};
use super::output::{print, print_columns, print_json};
use super::{Context, Exit, Failure};
use crate::lab::Status;
use crate::solver::Goal;
use crate::store::text::{counted, duration};

/// An estimate never ends by itself.
const DEFAULT_ESTIMATE_SECONDS: f64 = 5.0;

/// Counts all packings or tilings, raw and up to symmetry
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  puzzlelab count soma\n  puzzlelab count pyramid-great --estimate --time-limit 10"
)]
pub(super) struct Arguments {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// Pieces that are already placed
    position: Option<String>,
    /// Samples the search tree until the time limit [default: 5 s] for an estimate with an error bar
    #[arg(long)]
    estimate: bool,
    #[command(flatten)]
    search: SearchArguments,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    let puzzle = arguments.puzzle.open(context)?;
    let goal = if arguments.estimate { Goal::Estimate } else { Goal::Count };
    let mut spec = arguments.search.spec(context, &puzzle, goal)?;
    spec.input = arguments.position.clone().unwrap_or_default();
    if arguments.estimate && spec.limits.nodes.is_none() {
        spec.limits.seconds.get_or_insert(DEFAULT_ESTIMATE_SECONDS);
    }
    let mut record = context.run_one(spec);

    let statistics = record.statistics.take().unwrap_or_default();
    let estimate = statistics.estimate.filter(|_| record.status != Status::Failed);
    let cause = record.error.as_ref().map_or("", |error| &error.message);
    let cost = format!("{}, {}", counted(record.nodes, "nodes"), duration(record.seconds));
    if context.json {
        print_json(&record)?;
    } else if record.status == Status::Invalid {
        return Err(Failure::because(cause));
    } else if let Some(estimate) = estimate {
        print(format_args!("estimated raw solutions: {estimate} (one standard error; {cost})"))?;
    } else {
        let counts = statistics.counts.unwrap_or_default();
        let at_least = if record.is_complete() { "" } else { "at least " };
        let rows = [
            ("raw", counts.raw),
            ("up to rotation", counts.up_to_rotation),
            ("up to reflection", counts.distinct),
        ];
        print_columns(&rows.map(|(name, count)| [name.to_owned(), format!("{at_least}{count}")]))?;
        match record.status {
            Status::Solved => print(format_args!("the search finished ({cost})"))?,
            status => print(format_args!("{status}: {cause} ({cost})"))?,
        }
    }
    let has_estimate = estimate.is_some() && record.status != Status::Unsolvable;
    Ok(if has_estimate { Exit::Success } else { record.status.into() })
}
