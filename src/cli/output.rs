//! Standard output for results, standard error for the rest, and how a command ends.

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
    writeln!(io::stdout().lock(), "{line}").map_err(|cause| match cause.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::because(format!("cannot write to standard output: {cause}")),
    })
}

pub(super) fn print_json(record: &impl Serialize) -> Result<(), Failure> {
    print(serde_json::to_string(record).map_err(|cause| Failure::because(cause.to_string()))?)
}

/// Prints rows with their columns lined up.
pub(super) fn print_columns<const N: usize>(rows: &[[String; N]]) -> Result<(), Failure> {
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(widest);
    rows.iter().try_for_each(|row| {
        let padding =
            |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width + 2 - cell.chars().count());
        print(row.iter().zip(widths).map(padding).collect::<String>().trim_end())
    })
}

/// Writes a line to standard error, unless that is closed.
pub(super) fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

pub(super) fn note(text: impl Display) {
    tell(format_args!("note: {text}"));
}
