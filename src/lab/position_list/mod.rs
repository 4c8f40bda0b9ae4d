//! Reads a list of positions, for the command line and the workbench alike.

mod collector;
mod lines;
mod table;
#[cfg(test)]
mod tests;
mod tnoodle;

pub(crate) use collector::Listed;

use super::AnyPuzzle;
use super::signs::{Evidence, Sign};
use crate::store::InputError;
use collector::Collector;

/// A format of list that is known by its signs. A text that shows none is a table or plain lines.
pub(super) struct ListFormat {
    pub signs: &'static [Sign],
    read: fn(&str, &mut Collector) -> Result<(), InputError>,
}

pub(super) const FORMATS: &[ListFormat] =
    &[ListFormat { signs: &[Sign::Key("wcif"), Sign::Key("events")], read: tnoodle::read }];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PositionList {
    pub positions: Vec<Listed>,
    /// What was skipped, for the user to be told.
    pub notes: Vec<String>,
}

impl PositionList {
    /// A bad position is kept, so that it gets a record of its own; only a bad list is an error.
    pub fn parse(text: &str, puzzle: &AnyPuzzle) -> Result<Self, InputError> {
        let evidence = Evidence::new(None, text.as_bytes());
        let mut list = Collector::new(puzzle);

        if let Some(format) = FORMATS.iter().find(|format| evidence.shows_any(format.signs)) {
            (format.read)(text, &mut list)?;
        } else if let Some(header) = table::Header::find(text) {
            table::read(text, &header, &mut list)?;
        } else {
            lines::read(text, &mut list);
            list.join_wrapped_state();
        }

        Ok(Self { notes: list.notes(), positions: list.into_positions() })
    }
}
