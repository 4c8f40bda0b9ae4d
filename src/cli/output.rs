//! Standard output for results, standard error for the rest, and how a command ends.
//!
//! All that a command prints passes through here, and has its control characters escaped. A title,
//! a name or an error may come from a stranger's file, and a terminal would obey them.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use crate::lab::Status;
use crate::solver::Halt;
use crate::store::InputError;

/// The exit statuses, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Success = 0,
    Unsolved = 1,
    BadInput = 2,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Solved => Self::Success,
            Status::Invalid => Self::BadInput,
            _ => Self::Unsolved,
        }
    }
}

/// Why a command ended early.
#[derive(Debug)]
pub(super) enum Failure {
    Input(InputError),
    /// The reader has gone, as `head` does. It is no fault.
    ClosedPipe,
}

impl Failure {
    pub fn because(message: impl Into<String>) -> Self {
        Self::Input(InputError::new(message))
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::because(halt.to_string())
    }
}

/// Prints one line of results.
pub(super) fn print(line: impl Display) -> Result<(), Failure> {
    let line = line.to_string();
    writeln!(io::stdout().lock(), "{}", escape_controls(&line)).map_err(|cause| match cause.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::because(format!("cannot write to standard output: {cause}")),
    })
}

pub(super) fn print_json(record: &impl Serialize) -> Result<(), Failure> {
    print(serde_json::to_string(record).map_err(|cause| Failure::because(cause.to_string()))?)
}

/// Prints rows with their columns lined up.
pub(super) fn print_columns<const N: usize>(rows: &[[String; N]]) -> Result<(), Failure> {
    const GAP: usize = 2;

    let mut widths = [0; N];
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            widths[column] = widths[column].max(one_line(cell).chars().count());
        }
    }

    for row in rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let cell = one_line(cell);
            line += &cell;
            line += &" ".repeat(widths[column] + GAP - cell.chars().count());
        }
        print(line.trim_end())?;
    }
    Ok(())
}

/// Writes a line to standard error, unless that is closed.
pub(super) fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{}", escape_controls(&line.to_string()));
}

pub(super) fn note(text: impl Display) {
    tell(format_args!("note: {text}"));
}

/// A user's text for a place that holds one line, so that it cannot pose as further lines.
pub(super) fn one_line(text: &str) -> String {
    escape_controls(&text.replace(['\n', '\t'], " ")).into_owned()
}

/// Whether a terminal would act on a character, where it should show it. Besides the control
/// characters proper, these are the ones that reorder the text round them.
pub(super) fn is_terminal_control(character: char) -> bool {
    match character {
        '\n' | '\t' => false,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => character.is_control(),
    }
}

/// Writes each such character as JSON does, as in `\u001b`, so that a JSON line keeps its value.
fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_terminal_control) {
        return Cow::Borrowed(text);
    }

    let mut escaped = String::new();
    for character in text.chars() {
        if is_terminal_control(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_leaves_no_control_character_and_keeps_the_value_of_json() {
        let hostile: String = ('\0'..='\u{a0}').chain(['\u{202e}', 'é']).collect();
        assert!(!one_line(&hostile).contains(|character: char| character.is_control()));

        let json = serde_json::to_string(&hostile).unwrap();
        let escaped = escape_controls(&json);
        assert!(!escaped.contains(is_terminal_control));
        assert_eq!(serde_json::from_str::<String>(&escaped).unwrap(), hostile);
    }
}
