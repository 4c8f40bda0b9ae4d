//! `trace`: one search, recorded event by event.

use std::path::PathBuf;

use super::options::{PuzzleArguments, SearchArguments};
use super::output::note;
use super::solve::Printer;
use super::{Context, Exit, Failure, interrupt};
use crate::lab::{self, Event, RunRecord, Status};
use crate::solver::Goal;
use crate::store::text::grouped;

const EXAMPLES: &str = "\
Examples:
  puzzlelab trace pyramid-pocket --solver only-valid --out search.jsonl
  puzzlelab search.jsonl        open it in the workbench";

/// Records one search, event by event, for the workbench to replay
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// A state, or moves from solved. Packing and pyramid puzzles start empty by default
    position: Option<String>,
    /// The trace to write
    #[arg(long, value_name = "F.jsonl")]
    out: PathBuf,
    /// Keeps this many events; the search still runs to its end
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    max_events: u64,
    #[command(flatten)]
    search: SearchArguments,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    let puzzle = arguments.puzzle.open(context)?;
    let mut spec = arguments.search.spec(context, &puzzle, Goal::One)?;
    spec.threads = arguments.search.limits.threads.unwrap_or(1);
    spec.input = match &arguments.position {
        Some(position) => position.clone(),
        None if puzzle.info().starts_empty => String::new(),
        None => return Err(Failure::because("give a position to solve")),
    };
    if let Some(reason) = spec.validate()?.info().opaque {
        note(format_args!("the trace will hold no nodes. {reason}"));
    }
    let mut printer = Printer::new(context, 1);
    let record = match puzzle.state_of(&spec.input) {
        Err(cause) => RunRecord::unstarted(&spec, Status::Invalid, Some(cause)),
        Ok(_) => {
            let mut lab = context.lab(Some(spec.threads));
            // Samples and notes go to standard error, and cannot fail.
            let on_news = |news| _ = printer.take(&spec, news);
            let (record, is_truncated) = lab::write_trace(
                &mut lab,
                &spec,
                &arguments.out,
                arguments.max_events,
                interrupt::has_come,
                on_news,
            )?;
            if is_truncated {
                let kept = grouped(arguments.max_events);
                printer.take(
                    &spec,
                    Event::Note(format!("kept the first {kept} events; --max-events keeps more")),
                )?;
            }
            record
        }
    };
    printer.take(&spec, Event::Finished(Box::new(record)))?;
    Ok(printer.exit)
}
