//! Lists with one position to a line: plain, numbered, or a csTimer session.

use super::{Gatherer, Remark};

pub(super) fn read(text: &str, list: &mut Gatherer) {
    let is_timed = |line: &str| after_number(trimmed(line)).and_then(after_time).is_some();
    // csTimer's header is in the user's language, so it is known only by where it ends.
    let header_lines = text.lines().position(is_timed).or_else(|| {
        let is_signed = text.lines().find(|line| filler(line).is_none())?.to_lowercase().contains("cstimer");
        text.lines().position(|line| after_number(trimmed(line)).is_some()).filter(|_| is_signed)
    });
    for (index, line) in text.lines().enumerate() {
        if index < header_lines.unwrap_or(0) {
            read_preamble(index + 1, line, list);
        } else if let Some(filler) = filler(line) {
            list.remark(filler, index + 1);
        } else {
            list.add(index + 1, scramble_of(line));
        }
    }
}

/// A line above a list's first entry is a heading, unless it is a position.
pub(super) fn read_preamble(number: usize, line: &str, list: &mut Gatherer) {
    match filler(line) {
        Some(filler) => list.remark(filler, number),
        None if list.puzzle.parse_position(scramble_of(line)).is_ok() => list.add(number, scramble_of(line)),
        None => list.remark(Remark::Heading, number),
    }
}

/// Without blanks at either end, nor the byte-order marks that joining files leaves.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}')
    })
}

/// What a line is if it holds no entry. A spreadsheet saves an empty row as its separators.
pub(super) fn filler(line: &str) -> Option<Remark> {
    let line = trimmed(line);
    if line.starts_with('#') || line.starts_with("//") {
        Some(Remark::Comment)
    } else {
        line.split([',', ';']).all(|cell| matches!(trimmed(cell), "" | "\"\"")).then_some(Remark::Blank)
    }
}

fn scramble_of(line: &str) -> &str {
    let line = trimmed(line);
    let Some(entry) = after_number(line) else { return unquoted(line) };
    let scramble = after_time(entry).unwrap_or(entry);
    let dated = scramble.rsplit_once('@').filter(|(_, date)| date.starts_with(|c: char| c.is_ascii_digit()));
    dated.map_or(scramble, |(scramble, _)| scramble)
}

/// A spreadsheet's one column may come back quoted.
fn unquoted(line: &str) -> &str {
    let inside = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(line)
}

fn after_digits(text: &str) -> Option<&str> {
    Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len())
}

/// What follows `1.`, `1)` or `(1)`.
fn after_number(line: &str) -> Option<&str> {
    let rest = match line.strip_prefix('(') {
        Some(inside) => after_digits(inside)?.strip_prefix(')')?,
        None => after_digits(line)?.strip_prefix(['.', ')'])?,
    };
    after_digits(rest).is_none().then(|| trimmed(rest))
}

/// What follows a time such as `9.87`, `(1:02.34+)`, `DNF(12.34)[pop]` or `12.34=3.10+9.24`.
fn after_time(entry: &str) -> Option<&str> {
    let body = entry.strip_prefix('(').unwrap_or(entry);
    let is_clock =
        after_digits(body).and_then(|rest| rest.strip_prefix(['.', ',', ':'])).and_then(after_digits);
    let body = is_clock.or(body.strip_prefix("DNF")).or(body.strip_prefix("DNS"))?;
    let mut rest = body.trim_start_matches(|c: char| c.is_ascii_digit() || ".,:+=()".contains(c));
    if rest.starts_with('[') {
        // A comment may hold brackets of its own. csTimer leaves three blanks after it.
        let end = ["]   ", "])   ", "] ", "]"].into_iter().find_map(|close| rest.find(close))?;
        rest = rest[end + 1..].trim_start_matches(')');
    }
    rest.chars().next().is_none_or(char::is_whitespace).then(|| trimmed(rest))
}
