//! Lists that are tables with a `scramble` column: csTimer's CSV, the WCA export, a spreadsheet.

use std::io::{Cursor, SeekFrom};

use csv::{ReaderBuilder, StringRecord};

use super::collector::{Collector, Remark, filler, trimmed};
use super::lines::read_preamble;
use crate::store::InputError;

/// Column names are spelt here as [`column_name`] leaves them.
const SCRAMBLE_NAMES: [&str; 4] = ["scramble", "scrambles", "position", "facelets"];
const EVENT_NAME: &str = "eventid";
const DELIMITERS: [u8; 3] = *b"\t;,";
/// How far down a header may be, below titles and comments.
const HEADER_LINES: usize = 50;
/// Each quoted row refills the parser's buffer, so the buffer is about a row long.
const ROW_BUFFER_BYTES: usize = 256;

pub(super) struct Header {
    /// From 0.
    line_index: usize,
    delimiter: u8,
    names: Vec<String>,
    scramble_column: usize,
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

            for delimiter in DELIMITERS {
                // A lone word further down is a title in a plain list, not a header.
                if let Some(header) = Self::parse(line, line_index, delimiter)
                    && (is_first || header.names.len() > 1)
                {
                    return Some(header);
                }
            }
            is_first = false;
        }
        None
    }

    /// `None` unless the line names a column of scrambles.
    fn parse(line: &str, line_index: usize, delimiter: u8) -> Option<Self> {
        let mut parser = csv_parser(delimiter);
        *parser.get_mut() = Cursor::new(line.as_bytes());
        let cells = parser.records().next()?.ok()?;

        let names: Vec<String> = cells.iter().map(|cell| column_name(cell).collect()).collect();
        let scramble_column =
            SCRAMBLE_NAMES.iter().find_map(|wanted| names.iter().position(|name| name == wanted))?;
        Some(Self { line_index, delimiter, names, scramble_column })
    }

    /// The column of that name. Two of them are an error, since either could be meant.
    fn only_column(&self, wanted: &str) -> Result<Option<usize>, InputError> {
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

pub(super) fn read(text: &str, header: &Header, list: &mut Collector) -> Result<(), InputError> {
    header.only_column(&header.names[header.scramble_column])?;
    let event_column = header.only_column(EVENT_NAME)?.filter(|_| list.has_events());

    let mut rows = RowReader::new(text, header.delimiter);
    for _ in 0..header.line_index {
        read_preamble(rows.line, rows.take_line(), list);
    }
    list.remark(Remark::Heading, rows.line);
    rows.take_line();

    let mut cells = StringRecord::new();
    while let Some(next_line) = rows.peek_line() {
        let line = rows.line;
        if let Some(filler) = filler(next_line) {
            list.remark(filler, line);
            rows.take_line();
        } else {
            let text = rows.take_row(&mut cells)?;
            TableRow { line, text, cells: &cells }.add_to(list, header, event_column);
        }
    }
    Ok(())
}

struct TableRow<'a> {
    line: usize,
    text: &'a str,
    cells: &'a StringRecord,
}

impl TableRow<'_> {
    /// A cell that is missing counts as empty.
    fn cell(&self, column: usize) -> &str {
        trimmed(self.cells.get(column).unwrap_or(""))
    }

    fn add_to(&self, list: &mut Collector, header: &Header, event_column: Option<usize>) {
        if self.text.trim_end().contains('\n') {
            list.remark(Remark::Spanning, self.line);
        }

        let is_too_long = (header.names.len()..self.cells.len()).any(|column| !self.cell(column).is_empty());
        let is_too_short = header.names.iter().skip(self.cells.len()).any(|name| !name.is_empty());
        if is_too_long || is_too_short {
            list.remark(Remark::Ragged, self.line);
        }

        let scramble = self.cell(header.scramble_column);
        let event_id = event_column.map(|column| self.cell(column)).filter(|id| !id.is_empty());
        if column_name(scramble).eq(header.names[header.scramble_column].chars()) {
            // Files that were joined repeat their header.
            list.remark(Remark::Heading, self.line);
        } else if is_too_long {
            // Unquoted separators have shifted the cells, so no one of them can be trusted.
            list.add(self.line, self.text);
        } else if let Some(event_id) = event_id {
            list.add_of_event(self.line, event_id, scramble);
        } else {
            list.add(self.line, scramble);
        }
    }
}

/// Walks the text itself, since the CSV reader would drop blank lines uncounted.
struct RowReader<'a> {
    rest: &'a str,
    /// The number of the line with which `rest` begins.
    line: usize,
    parser: csv::Reader<Cursor<&'a [u8]>>,
    delimiter: u8,
}

impl<'a> RowReader<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        Self { rest: text, line: 1, parser: csv_parser(delimiter), delimiter }
    }

    fn peek_line(&self) -> Option<&'a str> {
        self.rest.lines().next()
    }

    fn take_line(&mut self) -> &'a str {
        self.take_through(0)
    }

    /// Takes whole lines, up to and including the one that holds the byte at `offset`.
    fn take_through(&mut self, offset: usize) -> &'a str {
        let end = match self.rest.as_bytes()[offset..].iter().position(|byte| *byte == b'\n') {
            Some(distance) => offset + distance + 1,
            None => self.rest.len(),
        };

        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        self.line += taken.matches('\n').count();
        taken
    }

    /// Splits the next row into `cells`, and returns its text.
    fn take_row(&mut self, cells: &mut StringRecord) -> Result<&'a str, InputError> {
        let line = self.line;
        if let Some(plain) = self.peek_line().filter(|next| !next.contains('"')) {
            cells.clear();
            cells.extend(plain.split(char::from(self.delimiter)));
            return Ok(self.take_line());
        }

        // Building a parser is slow, so the one parser is pointed at the rest of the text.
        *self.parser.get_mut() = Cursor::new(self.rest.as_bytes());
        let rewound = self.parser.seek_raw(SeekFrom::Start(0), csv::Position::new());
        let read = rewound.and_then(|()| self.parser.read_record(cells));
        read.map_err(|cause| InputError::new(cause.to_string()).at_line(line))?;
        let bytes_read = (self.parser.position().byte() as usize).min(self.rest.len());
        let text = self.take_through(bytes_read.saturating_sub(1));

        // A quote left open swallows the rows after it, up to the end or to the next quote.
        let has_odd_quotes = text.matches('"').count() % 2 == 1;
        if has_odd_quotes && cells.iter().any(|cell| cell.contains('\n')) {
            return Err(InputError::new("a quote in this row is never closed").at_line(line));
        }
        Ok(text)
    }
}

fn csv_parser<'a>(delimiter: u8) -> csv::Reader<Cursor<&'a [u8]>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).buffer_capacity(ROW_BUFFER_BYTES);
    builder.from_reader(Cursor::default())
}

/// In lower case, without blanks, quotes or underscores. Delimiters stay, so that a line split by
/// the wrong one matches no name.
fn column_name(cell: &str) -> impl Iterator<Item = char> {
    let kept = trimmed(cell).chars().filter(|c| c.is_alphanumeric() || ",;\t".contains(*c));
    kept.flat_map(char::to_lowercase)
}
