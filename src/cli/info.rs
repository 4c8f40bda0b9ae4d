//! `info`: a puzzle's figures.

use serde_json::{Map, Value};

use super::options::PuzzleArguments;
use super::output::{print, print_columns, print_json};
use super::{Context, Exit, Failure};

/// Prints a puzzle's figures: states, pieces, orientations, placements
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  puzzlelab info pentultimate\n  puzzlelab info assembly-5x5x5 --json")]
pub(super) struct Arguments {
    #[command(flatten)]
    puzzle: PuzzleArguments,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    let puzzle = arguments.puzzle.open(context)?;
    let (info, figures) = (puzzle.info(), puzzle.figures());
    let designs: Vec<&str> = puzzle.designs().iter().map(|design| design.name).collect();
    if context.json {
        let mut record = Map::new();
        record.insert("name".into(), info.id.clone().into());
        record.insert("title".into(), info.title.clone().into());
        record.extend(figures.into_iter().map(|figure| (figure.key.to_owned(), figure.value)));
        record.insert("designs".into(), designs.into());
        record.insert("notes".into(), info.notes.clone().into());
        print_json(&record)?;
        return Ok(Exit::Success);
    }
    print(&info.title)?;
    let shown = |value: Value| match value {
        Value::String(text) => text,
        Value::Array(items) => {
            format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    };
    let mut rows: Vec<_> =
        figures.into_iter().map(|figure| [figure.label.to_owned(), shown(figure.value)]).collect();
    rows.push(["Designs".to_owned(), designs.join(", ")]);
    print_columns(&rows)?;
    info.notes.iter().try_for_each(print)?;
    Ok(Exit::Success)
}
