//! Reads a list of positions, for the command line and the workbench alike.

mod lines;
mod table;
#[cfg(test)]
mod tests;
mod tnoodle;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::AnyPuzzle;
use crate::capabilities::Speedcubing;
use crate::store::InputError;
use crate::store::text::grouped;

/// One position of a list, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Listed {
    /// Its line in the file, from 1.
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PositionList {
    pub positions: Vec<Listed>,
    /// What was skipped, for the user to be told.
    pub notes: Vec<String>,
}

impl PositionList {
    /// A bad position is kept, so that it gets a record of its own; only a bad list is an error.
    pub fn parse(text: &str, puzzle: &AnyPuzzle) -> Result<Self, InputError> {
        let events = puzzle.capabilities().get();
        let mut list = Gatherer { puzzle, events, positions: Vec::new(), remarks: BTreeMap::new() };
        if tnoodle::is_export(text) {
            tnoodle::read(text, &mut list)?;
        } else if let Some(header) = table::Header::find(text) {
            table::read(text, &header, &mut list)?;
        } else {
            lines::read(text, &mut list);
            list.join_wrapped_state();
        }
        let notes = list.remarks.iter().map(|(remark, tally)| remark.note(tally)).collect();
        Ok(Self { positions: list.positions, notes })
    }
}

/// Something about a line that the user is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Heading,
    Comment,
    Blank,
    NoScramble,
    OtherEvent,
    Ragged,
    Spanning,
}

struct Tally {
    count: usize,
    first_line: usize,
}

impl Remark {
    fn note(self, Tally { count, first_line }: &Tally) -> String {
        let (verb, thing, rest) = match self {
            Self::Heading => ("skipped", "header line", ""),
            Self::Comment => ("skipped", "comment line", ""),
            Self::Blank => ("skipped", "blank line", ""),
            Self::NoScramble => ("skipped", "line", " with no scramble"),
            Self::OtherEvent => ("skipped", "scramble", " for another puzzle's event"),
            Self::Ragged => ("check", "row", " whose cells do not match the header"),
            Self::Spanning => ("read", "row", " with a quoted cell of several lines"),
        };
        let (plural, first) = if *count == 1 { ("", "") } else { ("s", "first on ") };
        format!("{verb} {} {thing}{plural}{rest} ({first}line {first_line})", grouped(count))
    }
}

/// A list while it is being read.
struct Gatherer<'a> {
    puzzle: &'a AnyPuzzle,
    events: Option<Arc<dyn Speedcubing>>,
    positions: Vec<Listed>,
    remarks: BTreeMap<Remark, Tally>,
}

impl Gatherer<'_> {
    fn remark(&mut self, remark: Remark, line: usize) {
        self.remarks.entry(remark).or_insert(Tally { count: 0, first_line: line }).count += 1;
    }

    /// An entry with nothing in it would pass for a solved puzzle, so it is skipped aloud.
    fn add(&mut self, line: usize, text: &str) {
        match lines::filler(text) {
            Some(_) => self.remark(Remark::NoScramble, line),
            None => self.positions.push(Listed { line, text: lines::trimmed(text).to_owned() }),
        }
    }

    /// A multi-blind attempt holds several scrambles.
    fn add_of_event(&mut self, line: usize, event_id: &str, text: &str) {
        if self.events.as_ref().is_some_and(|events| events.has_event(event_id)) {
            text.trim().split(['|', '\n']).for_each(|scramble| self.add(line, scramble));
        } else {
            self.remark(Remark::OtherEvent, line);
        }
    }

    /// Lines that together spell one state, such as a cube's six faces, are one position.
    fn join_wrapped_state(&mut self) {
        const MOST_LINES: usize = 20;
        if !(2..=MOST_LINES).contains(&self.positions.len()) || !self.puzzle.info().needs_scramble {
            return;
        }
        let text = self.positions.iter().map(|listed| listed.text.as_str()).collect::<Vec<_>>().join("\n");
        let is_state = match self.puzzle.parse_position(&text) {
            Ok(position) => position.moves.is_empty(),
            // Past the first code, the text has a state's form but the state is impossible.
            Err(error) => self
                .puzzle
                .capabilities()
                .get::<dyn crate::capabilities::ErrorCodes>()
                .is_some_and(|codes| codes.is_impossible_state(&error)),
        };
        let is_state_alone = |listed: &Listed| {
            self.puzzle.parse_position(&listed.text).is_ok_and(|position| position.moves.is_empty())
        };
        if is_state && !self.positions.iter().any(is_state_alone) {
            self.positions = vec![Listed { line: self.positions[0].line, text }];
        }
    }
}
