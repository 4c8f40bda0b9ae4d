//! Lists that are tables with a `scramble` column: csTimer's CSV, the WCA export, a spreadsheet.

use std::io::{Cursor, SeekFrom};

use csv::{ReaderBuilder, StringRecord};

use super::lines::{filler, read_preamble, trimmed};
use super::{Gatherer, Remark};
use crate::store::InputError;

/// As [`name_of`] leaves them.
const SCRAMBLE_NAMES: [&str; 4] = ["scramble", "scrambles", "position", "facelets"];
const EVENT_NAME: &str = "eventid";
/// How far down a header may be, below titles and comments.
const HEADER_LINES: usize = 50;

pub(super) struct Header {
    /// From 0.
    line_index: usize,
    delimiter: u8,
    names: Vec<String>,
}

impl Header {
    pub fn find(text: &str) -> Option<Self> {
        let mut is_first = true;
        for (line_index, line) in text.lines().take(HEADER_LINES).enumerate() {
            // `#` can also be the name of a column of numbers.
            let is_numbering = ["#,", "#;", "#\t"].iter().any(|start| line.starts_with(start));
            if filler(line).is_some() && !is_numbering {
                continue;
            }
            let split_by = |delimiter| Self { line_index, delimiter, names: names_of(line, delimiter) };
            let mut headers = [b'\t', b';', b','].map(split_by).into_iter();
            let header = headers
                .find(|header| header.scramble_name().is_some() && (is_first || header.names.len() > 1));
            if header.is_some() {
                return header;
            }
            is_first = false;
        }
        None
    }

    fn scramble_name(&self) -> Option<&'static str> {
        SCRAMBLE_NAMES.into_iter().find(|wanted| self.names.iter().any(|name| name == wanted))
    }

    fn column(&self, wanted: &str) -> Result<Option<usize>, InputError> {
        let mut columns = (0..self.names.len()).filter(|column| self.names[*column] == wanted);
        match (columns.next(), columns.next()) {
            (Some(first), Some(second)) => {
                let message = format!("columns {} and {} are both named `{wanted}`", first + 1, second + 1);
                Err(InputError::new(message).at_line(self.line_index + 1))
            }
            (column, _) => Ok(column),
        }
    }
}

pub(super) fn read(text: &str, header: &Header, list: &mut Gatherer) -> Result<(), InputError> {
    let scramble_column = header.column(header.scramble_name().unwrap_or_default())?.unwrap_or(0);
    let event_column = header.column(EVENT_NAME)?.filter(|_| list.events.is_some());
    let mut rows =
        Rows { rest: text, line: 1, parser: csv_parser(header.delimiter), delimiter: header.delimiter };
    for _ in 0..header.line_index {
        read_preamble(rows.line, rows.take(0), list);
    }
    list.remark(Remark::Heading, rows.line);
    rows.take(0);
    let mut row = StringRecord::new();
    while !rows.rest.is_empty() {
        let line = rows.line;
        if let Some(filler) = filler(rows.rest.lines().next().unwrap_or_default()) {
            list.remark(filler, line);
            rows.take(0);
            continue;
        }
        let whole = rows.read(&mut row)?;
        if whole.trim_end().contains('\n') {
            list.remark(Remark::Spanning, line);
        }
        let cell = |column: usize| trimmed(row.get(column).unwrap_or_default());
        let is_too_long = (header.names.len()..row.len()).any(|column| !cell(column).is_empty());
        if is_too_long || row.len() <= header.names.iter().rposition(|name| !name.is_empty()).unwrap_or(0) {
            list.remark(Remark::Ragged, line);
        }
        if name_of(cell(scramble_column)).eq(header.names[scramble_column].chars()) {
            list.remark(Remark::Heading, line);
        } else if is_too_long {
            // Unquoted separators have shifted the cells, so no one of them can be trusted.
            list.add(line, whole);
        } else if let Some(event_id) = event_column.map(cell).filter(|event_id| !event_id.is_empty()) {
            list.add_of_event(line, event_id, cell(scramble_column));
        } else {
            list.add(line, cell(scramble_column));
        }
    }
    Ok(())
}

/// Walks the text itself, since the CSV reader would drop blank lines uncounted.
struct Rows<'a> {
    rest: &'a str,
    line: usize,
    parser: csv::Reader<Cursor<&'a [u8]>>,
    delimiter: u8,
}

impl<'a> Rows<'a> {
    /// Takes whole lines: the first, and as many more as hold `bytes`.
    fn take(&mut self, bytes: usize) -> &'a str {
        let from = bytes.saturating_sub(1).min(self.rest.len());
        let newline = self.rest.as_bytes()[from..].iter().position(|byte| *byte == b'\n');
        let (taken, rest) = self.rest.split_at(newline.map_or(self.rest.len(), |at| from + at + 1));
        (self.rest, self.line) = (rest, self.line + taken.matches('\n').count());
        taken
    }

    /// Splits the next row into `row`, and returns its text.
    fn read(&mut self, row: &mut StringRecord) -> Result<&'a str, InputError> {
        let (line, first_line) = (self.line, self.rest.lines().next().unwrap_or_default());
        if !first_line.contains('"') {
            row.clear();
            row.extend(first_line.split(char::from(self.delimiter)));
            return Ok(self.take(0));
        }
        let located = |cause: csv::Error| InputError::new(cause.to_string()).at_line(line);
        *self.parser.get_mut() = Cursor::new(self.rest.as_bytes());
        self.parser.seek_raw(SeekFrom::Start(0), csv::Position::new()).map_err(located)?;
        self.parser.read_record(row).map_err(located)?;
        let whole = self.take(self.parser.position().byte() as usize);
        // A quote left open swallows the rows after it, up to the end or to the next quote.
        let is_open = whole.matches('"').count() % 2 == 1 && row.iter().any(|cell| cell.contains('\n'));
        if is_open {
            Err(InputError::new("a quote in this row is never closed").at_line(line))
        } else {
            Ok(whole)
        }
    }
}

fn csv_parser<'a>(delimiter: u8) -> csv::Reader<Cursor<&'a [u8]>> {
    // Each quoted row refills the buffer, so it is about a row long.
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).buffer_capacity(256);
    builder.from_reader(Cursor::default())
}

fn names_of(line: &str, delimiter: u8) -> Vec<String> {
    let mut parser = csv_parser(delimiter);
    *parser.get_mut() = Cursor::new(line.as_bytes());
    let cells = parser.records().next().and_then(Result::ok).unwrap_or_default();
    cells.iter().map(|cell| name_of(cell).collect()).collect()
}

/// In lower case, without blanks, quotes or underscores.
fn name_of(cell: &str) -> impl Iterator<Item = char> {
    trimmed(cell).chars().filter(|c| c.is_alphanumeric() || ",;\t".contains(*c)).flat_map(char::to_lowercase)
}
