//! Lists with one position to a line: plain, numbered, or a csTimer session.

use super::collector::{Collector, Remark, filler, trimmed};

pub(super) fn read(text: &str, list: &mut Collector) {
    let header_lines = header_length(text);
    for (index, line) in text.lines().enumerate() {
        let number = index + 1;
        if index < header_lines {
            read_preamble(number, line, list);
        } else if let Some(filler) = filler(line) {
            list.remark(filler, number);
        } else {
            list.add(number, scramble_of(line));
        }
    }
}

/// A line above a list's first entry is a heading, unless it is a position.
pub(super) fn read_preamble(number: usize, line: &str, list: &mut Collector) {
    match filler(line) {
        Some(filler) => list.remark(filler, number),
        None if list.is_position(scramble_of(line)) => list.add(number, scramble_of(line)),
        None => list.remark(Remark::Heading, number),
    }
}

/// The lines of csTimer's header, or 0 for any other list. The header is in the user's language, so
/// it is known only by where it ends.
fn header_length(text: &str) -> usize {
    if let Some(first_timed) = text.lines().position(is_timed) {
        return first_timed;
    }

    // With no times, only the program's name tells a header from a line that is wrong.
    let first_line = text.lines().find(|line| filler(line).is_none());
    if first_line.is_some_and(|line| line.to_lowercase().contains("cstimer"))
        && let Some(first_numbered) = text.lines().position(is_numbered)
    {
        return first_numbered;
    }
    0
}

fn is_numbered(line: &str) -> bool {
    after_number(trimmed(line)).is_some()
}

fn is_timed(line: &str) -> bool {
    after_number(trimmed(line)).and_then(after_time).is_some()
}

/// The line without its number, time and date.
fn scramble_of(line: &str) -> &str {
    let line = trimmed(line);
    let Some(entry) = after_number(line) else { return unquoted(line) };

    let entry = after_time(entry).unwrap_or(entry);
    match entry.rsplit_once('@') {
        Some((scramble, date)) if after_digits(date).is_some() => scramble,
        _ => entry,
    }
}

/// A spreadsheet's one column may come back quoted.
fn unquoted(line: &str) -> &str {
    match line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) if !inside.contains('"') => inside,
        _ => line,
    }
}

/// What follows one or more digits.
fn after_digits(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() < text.len() { Some(rest) } else { None }
}

/// What follows `1.`, `1)` or `(1)`.
fn after_number(line: &str) -> Option<&str> {
    let rest = match line.strip_prefix('(') {
        Some(inside) => after_digits(inside)?.strip_prefix(')')?,
        None => after_digits(line)?.strip_prefix(['.', ')'])?,
    };

    // `2.5` is a time, not the number of a line.
    if after_digits(rest).is_some() { None } else { Some(trimmed(rest)) }
}

/// What follows a time such as `9.87`, `(1:02.34+)`, `DNF(12.34)[pop]` or `12.34=3.10+9.24`.
fn after_time(entry: &str) -> Option<&str> {
    let time = entry.strip_prefix('(').unwrap_or(entry);
    let rest = match time.strip_prefix("DNF").or(time.strip_prefix("DNS")) {
        Some(rest) => rest,
        None => after_digits(after_digits(time)?.strip_prefix(['.', ',', ':'])?)?,
    };

    let mut rest = rest.trim_start_matches(|c: char| c.is_ascii_digit() || ".,:+=()".contains(c));
    if rest.starts_with('[') {
        // A comment may hold brackets of its own. csTimer leaves three blanks after it.
        let end = ["]   ", "])   ", "] ", "]"].into_iter().find_map(|close| rest.find(close))?;
        rest = rest[end + 1..].trim_start_matches(')');
    }

    let ends_word = rest.is_empty() || rest.starts_with(char::is_whitespace);
    if ends_word { Some(trimmed(rest)) } else { None }
}
