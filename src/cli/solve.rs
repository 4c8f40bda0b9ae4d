//! `solve`: one position or a list of them, in order.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::options::{PuzzleArguments, SearchArguments};
use super::output::{self, print, print_json};
use super::progress::Meter;
use super::{Context, Exit, Failure, interrupt};
use crate::lab::{self, AnyPuzzle, Document, Event, RunRecord, RunSpec, Status};
use crate::model::{Assembly, Move};
use crate::solver::Goal;
use crate::store::InputError;
use crate::store::text::{counted, duration, grouped};

const EXAMPLES: &str = "\
Examples:
  puzzlelab solve cube \"R U R' U' F2\" --solver ida
  puzzlelab solve cube --file scrambles.txt --max-length 20 --json
  puzzlelab solve soma --limit 3";

/// Solves a position, a list of positions or a save
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// A state, or moves from solved. Packing and pyramid puzzles start empty by default
    position: Option<String>,
    /// A list of positions or a save; `-` is standard input
    #[arg(long, value_name = "F", conflicts_with = "position")]
    file: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArguments,
    /// Lists every solution; for a twisty puzzle, every shortest one
    #[arg(long)]
    all: bool,
    /// Lists at most this many solutions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// With --json, adds each run's nodes by depth and phase, counters and time series
    #[arg(long)]
    statistics: bool,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    let puzzle = arguments.puzzle.open(context)?;
    let lists = arguments.all || arguments.limit.is_some_and(|limit| limit > 1);
    let mut template = arguments.search.spec(context, &puzzle, if lists { Goal::All } else { Goal::One })?;
    template.limits.solutions = arguments.limit;
    let inputs = inputs(context, arguments, &puzzle)?;
    let total = inputs.len();
    let mut lab = context.lab(Some(template.threads));
    if !lists {
        template.threads = (template.threads / total).max(1);
    }
    let specs = inputs.into_iter().zip(0..);
    let specs = specs.map(|((line, input), instance)| RunSpec { input, line, instance, ..template.clone() });

    let mut printer = Printer::new(context, total);
    (printer.file, printer.with_statistics) = (arguments.file.as_deref(), arguments.statistics);
    let mut failure = None;
    lab::in_order(&mut lab, specs, interrupt::has_come, |spec, event| {
        if failure.is_none() {
            failure = printer.take(spec, event).err();
        }
        if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    failure.map_or(Ok(()), Err)?;
    if printer.finished < total {
        printer.meter.note(&format!("interrupted; {} positions were not begun", total - printer.finished));
        return Ok(printer.exit.max(Exit::Unsolved));
    }
    Ok(printer.exit)
}

/// Each position with its line, if it came from a file. Never empty.
fn inputs(
    context: &Context,
    arguments: &Arguments,
    puzzle: &AnyPuzzle,
) -> Result<Vec<(Option<usize>, String)>, Failure> {
    match (&arguments.file, &arguments.position) {
        (Some(path), _) => {
            let list = Document::positions(&context.catalog, path, puzzle)?;
            list.notes.iter().for_each(output::note);
            if list.positions.is_empty() {
                return Err(InputError::new("there is no position in it").in_file(path).into());
            }
            Ok(list.positions.into_iter().map(|listed| (Some(listed.line), listed.text)).collect())
        }
        (None, Some(position)) => Ok(vec![(None, position.clone())]),
        (None, None) if puzzle.info().starts_empty => Ok(vec![(None, String::new())]),
        (None, None) => Err(Failure::because("give a position to solve, or --file with a list of them")),
    }
}

/// Prints runs as their events come.
pub(super) struct Printer<'a> {
    meter: Meter,
    json: bool,
    with_statistics: bool,
    file: Option<&'a Path>,
    /// Solutions printed of the current listing.
    listed: u64,
    finished: usize,
    pub exit: Exit,
}

impl Printer<'_> {
    pub fn new(context: &Context, runs: usize) -> Self {
        let meter = Meter::new(Some(runs as u64));
        Self {
            meter,
            json: context.json,
            with_statistics: false,
            file: None,
            listed: 0,
            finished: 0,
            exit: Exit::Success,
        }
    }

    pub fn take(&mut self, spec: &RunSpec, event: Event) -> Result<(), Failure> {
        match event {
            Event::Started => {}
            Event::Sample(statistics) => self.meter.show(&statistics),
            Event::Note(text) => self.meter.note(&text),
            Event::Solution(found) => {
                self.listed += 1;
                self.print(spec, RunRecord::of_listed(spec, &spec.puzzle.state_of(&spec.input)?, &found))?;
            }
            Event::Finished(record) => {
                self.finished += 1;
                self.exit = self.exit.max(record.status.into());
                let listed = std::mem::take(&mut self.listed);
                if listed == 0 || record.status != Status::Solved {
                    self.print(spec, *record)?;
                } else if record.is_complete() {
                    self.meter.note(&format!("that is every solution: {}", grouped(listed)));
                } else {
                    self.meter
                        .note(&format!("stopped after {}; there may be more solutions", grouped(listed)));
                }
                self.meter.advance();
            }
        }
        Ok(())
    }

    fn print(&self, spec: &RunSpec, mut record: RunRecord) -> Result<(), Failure> {
        self.meter.aside(|| {
            if let (Status::Invalid | Status::Failed, Some(error)) = (record.status, &record.error) {
                let file = self.file.map(|path| format!("{}, ", path.display())).unwrap_or_default();
                let line = record.line.filter(|_| record.status == Status::Failed);
                let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
                output::tell(format_args!("error: {file}{line}{}", error.message));
                if !self.json {
                    // A placeholder keeps a list's answers in step with its positions.
                    return self.file.map_or(Ok(()), |_| print(format_args!("// {}", record.status)));
                }
            }
            if !self.json {
                return print(describe(spec, &record)?);
            }
            record.statistics.take_if(|_| !self.with_statistics);
            print_json(&record)
        })
    }
}

/// The solution, then the rest as a comment, so that the line can be pasted as it is.
fn describe(spec: &RunSpec, record: &RunRecord) -> Result<String, InputError> {
    let puzzle = &spec.puzzle;
    let own_fields = record.extra.iter().filter(|(_, value)| value.is_number());
    let own_fields: String = own_fields.map(|(key, value)| format!(", {value} {key}")).collect();
    let cost = format!("{}{own_fields}, {}", counted(record.nodes, "nodes"), duration(record.seconds));
    let Some(length) = record.length else {
        let cause = record.error.as_ref().map_or("", |error| &error.message);
        return Ok(format!("// {}: {cause} ({cost})", record.status));
    };
    let moves = record.replay(puzzle)?.1.moves;
    let layers = layers(spec, &moves)?;
    let others = puzzle.other_lengths(&moves).into_iter();
    let others: String = others.map(|(unit, length)| format!(", {}", counted(length, unit))).collect();
    let optimal = if record.optimal && !puzzle.info().starts_empty { ", optimal" } else { "" };
    let comment = format!("// {}{optimal}{others} ({cost})", counted(length, puzzle.info().length_unit));
    Ok(format!("{}  {comment}{layers}", puzzle.format_moves(&moves)).trim_start().to_owned())
}

/// A lone packing's layers, as further lines of comment. Lists keep to a line a solution.
fn layers(spec: &RunSpec, moves: &[Move]) -> Result<String, InputError> {
    let puzzle = &spec.puzzle;
    let is_alone = spec.goal == Goal::One && spec.line.is_none();
    let Some(assembly) = puzzle.capabilities().get::<dyn Assembly>().filter(|_| is_alone) else {
        return Ok(String::new());
    };
    let end = puzzle.format_state(&puzzle.after(&puzzle.state_of(&spec.input)?, moves)?);
    Ok(assembly.layers(&end)?.lines().map(|line| format!("\n// {line}").trim_end().to_owned()).collect())
}
