//! Reads sequences of turns: suffixes, repeats, inverses, commutators, conjugates and comments.
//!
//! It is a recursive descent. Each bracket is multiplied out as soon as it closes, so the reader
//! holds nothing but a flat list of turns.

use std::ops::Range;

use crate::model::Move;
use crate::store::text::grouped;
use crate::store::{InputError, excerpt};

/// The deepest that brackets may nest.
pub(crate) const MAX_NESTING: usize = 64;
/// The most turns that a text may stand for, once its brackets are multiplied out.
pub(crate) const MAX_TURNS: usize = 1_000_000;

/// One puzzle's letters. A layer is whatever a letter turns, numbered as the puzzle likes.
pub(crate) trait Alphabet {
    /// How many of the smallest turns make a full circle.
    const ORDER: u8;

    /// The layer whose name begins `text`, and that name's length in bytes.
    fn layer(&self, text: &str) -> Option<(usize, usize)>;

    /// The move that turns `layer` clockwise by `amount`, which is in `1..ORDER`.
    fn turn(&self, layer: usize, amount: u8) -> Move;

    /// Completes "use …" in the message about an unknown letter.
    fn letters(&self) -> &'static str;
}

/// The moves that `text` stands for. An error has its column, and its line if there are several.
pub(crate) fn parse<A: Alphabet>(alphabet: &A, text: &str) -> Result<Vec<Move>, InputError> {
    let mut reader = NotationReader { alphabet, text, offset: 0, turns: Vec::new() };
    reader.sequence(0, false)?;
    if let Some(stray) = reader.peek() {
        return Err(reader.error(reader.offset, format!("this `{stray}` belongs to no opening bracket")));
    }
    Ok(reader.turns.iter().map(|turn| alphabet.turn(turn.layer, turn.amount)).collect())
}

/// Everything that keyboards and word processors make of an apostrophe.
pub(crate) fn is_prime(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | '‛' | '´' | '`' | '′' | 'ʹ' | 'ʼ' | '＇')
}

/// Blanks of every width, none included, and commas.
pub(crate) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '，' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// A line up to its `//` or `#` comment.
pub(crate) fn without_comment(line: &str) -> &str {
    let mut code = line;
    for mark in ["//", "#"] {
        if let Some((before, _)) = code.split_once(mark) {
            code = before;
        }
    }
    code
}

#[derive(Clone, Copy)]
struct LayerTurn {
    layer: usize,
    /// Clockwise, in the puzzle's smallest turns.
    amount: u8,
}

/// What may follow a letter or a bracket.
struct Suffix {
    /// It is 1 if no number is written.
    count: usize,
    /// Whether a prime stands before or after the number.
    is_inverted: bool,
}

/// Where a bracketed group begins.
#[derive(Clone, Copy)]
struct GroupStart {
    /// Of its opening bracket, in the text.
    offset: usize,
    /// Of its first turn, in the list of turns.
    first_turn: usize,
}

struct NotationReader<'a, A> {
    alphabet: &'a A,
    text: &'a str,
    /// How many bytes of the text have been read.
    offset: usize,
    /// It only ever grows, so that the cap on its length also caps the work.
    turns: Vec<LayerTurn>,
}

impl<'a, A: Alphabet> NotationReader<'a, A> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Reads the next character if it is `wanted`.
    fn take(&mut self, wanted: impl Fn(char) -> bool) -> Option<char> {
        let next = self.peek().filter(|next| wanted(*next))?;
        self.offset += next.len_utf8();
        Some(next)
    }

    fn error(&self, offset: usize, message: impl Into<String>) -> InputError {
        let before = &self.text[..offset];
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        let error = InputError::new(message).at_column(column);

        if self.text.trim_end().contains('\n') {
            error.at_line(before.matches('\n').count() + 1)
        } else {
            error
        }
    }

    /// Reads up to the end or a closing mark. Directly inside square brackets a comma is one.
    fn sequence(&mut self, nesting: usize, in_square: bool) -> Result<(), InputError> {
        while let Some(next) = self.peek() {
            let rest = self.rest();
            match next {
                ')' | ']' | ':' => break,
                ',' | '，' if in_square => break,
                '(' | '[' => self.group(nesting + 1)?,
                _ if is_separator(next) => self.offset += next.len_utf8(),
                _ if next == '#' || rest.starts_with("//") => {
                    self.offset += rest.find('\n').unwrap_or(rest.len());
                }
                _ => self.turn()?,
            }
        }
        Ok(())
    }

    fn turn(&mut self) -> Result<(), InputError> {
        let start = self.offset;
        let (layer, name_length) = self.alphabet.layer(self.rest()).ok_or_else(|| self.not_a_turn())?;
        self.offset += name_length;

        let Suffix { count, is_inverted } = self.suffix();
        if !(1..usize::from(A::ORDER)).contains(&count) {
            let word = excerpt(&self.text[start..self.offset]);
            let message = format!("`{word}` is not a turn: its amount must be 1 to {}", A::ORDER - 1);
            return Err(self.error(start, message));
        }

        let amount = if is_inverted { A::ORDER - count as u8 } else { count as u8 };
        self.make_room(1, start)?;
        self.turns.push(LayerTurn { layer, amount });
        Ok(())
    }

    fn not_a_turn(&self) -> InputError {
        let rest = self.rest();
        let word = excerpt(&rest[..rest.find(is_separator).unwrap_or(rest.len())]);
        let message = if word.starts_with(|c: char| c.is_ascii_digit() || is_prime(c)) {
            format!(
                "`{word}` is not a turn: a number or a prime goes once, right after its letter or bracket"
            )
        } else {
            format!("`{word}` is not a turn: use {}", self.alphabet.letters())
        };
        self.error(self.offset, message)
    }

    fn suffix(&mut self) -> Suffix {
        let has_prime_first = self.take(is_prime).is_some();

        // A number too large to read is too large for every limit, and is refused by them.
        let digits = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let count = if digits == 0 { 1 } else { self.rest()[..digits].parse().unwrap_or(usize::MAX) };
        self.offset += digits;

        let is_inverted = has_prime_first || self.take(is_prime).is_some();
        Suffix { count, is_inverted }
    }

    /// Reads `(A)`, `[A, B]` or `[A: B]`, and its suffix.
    fn group(&mut self, nesting: usize) -> Result<(), InputError> {
        let start = GroupStart { offset: self.offset, first_turn: self.turns.len() };
        if nesting > MAX_NESTING {
            return Err(
                self.error(start.offset, format!("brackets nest deeper than the limit of {MAX_NESTING}"))
            );
        }

        let is_square = self.peek() == Some('[');
        self.offset += 1;
        self.sequence(nesting, is_square)?;
        if is_square {
            self.finish_square(nesting, start)?;
        }

        let close = if is_square { ']' } else { ')' };
        if self.take(|c| c == close).is_none() {
            return Err(match self.peek() {
                Some(found) => self.error(self.offset, format!("expected `{close}` but found `{found}`")),
                None => self.error(start.offset, format!("this bracket is never closed by a `{close}`")),
            });
        }
        self.repeat(start)
    }

    /// Reads the second half of the commutator `[A, B]`, which is `A B A' B'`, or of the conjugate
    /// `[A: B]`, which is `A B A'`.
    fn finish_square(&mut self, nesting: usize, start: GroupStart) -> Result<(), InputError> {
        let Some(mark) = self.take(|c| matches!(c, ',' | '，' | ':')) else {
            let message = "square brackets hold a commutator `[A, B]` or a conjugate `[A: B]`";
            return Err(self.error(start.offset, message));
        };
        let first_half = start.first_turn..self.turns.len();
        self.sequence(nesting, true)?;
        let second_half = first_half.end..self.turns.len();

        self.append_inverse(first_half, start)?;
        if mark != ':' {
            self.append_inverse(second_half, start)?;
        }
        Ok(())
    }

    /// Reads a group's suffix, and applies it to the group's turns.
    fn repeat(&mut self, start: GroupStart) -> Result<(), InputError> {
        // Some write `(A B)x2` for a repeat, but `x2` is also a rotation of the cube.
        if let Some(after_x) = self.rest().strip_prefix('x')
            && after_x.starts_with(|c: char| c.is_ascii_digit())
        {
            let message = "this `x` is ambiguous: drop it to repeat, or put a blank before it to rotate";
            return Err(self.error(self.offset, message));
        }

        let suffix_offset = self.offset;
        let Suffix { count, is_inverted } = self.suffix();
        if count == 0 {
            return Err(self.error(suffix_offset, "a repeat count must be at least 1"));
        }
        if is_inverted {
            self.invert_from(start.first_turn);
        }

        // An empty group may have any count, so it must not be looped over.
        let body = start.first_turn..self.turns.len();
        if body.is_empty() {
            return Ok(());
        }
        self.make_room(body.len().saturating_mul(count - 1), start.offset)?;
        for _ in 1..count {
            self.turns.extend_from_within(body.clone());
        }
        Ok(())
    }

    fn append_inverse(&mut self, part: Range<usize>, start: GroupStart) -> Result<(), InputError> {
        self.make_room(part.len(), start.offset)?;
        let copy = self.turns.len();
        self.turns.extend_from_within(part);
        self.invert_from(copy);
        Ok(())
    }

    fn invert_from(&mut self, first: usize) {
        self.turns[first..].reverse();
        for turn in &mut self.turns[first..] {
            turn.amount = A::ORDER - turn.amount;
        }
    }

    /// Refuses `more` turns if they would pass the limit, with the fault at `offset`.
    fn make_room(&self, more: usize, offset: usize) -> Result<(), InputError> {
        if more > MAX_TURNS - self.turns.len() {
            return Err(self.error(offset, format!("more turns than the limit of {}", grouped(MAX_TURNS))));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::model::seeded;

    struct Fifths;

    impl Alphabet for Fifths {
        const ORDER: u8 = 5;

        fn layer(&self, text: &str) -> Option<(usize, usize)> {
            Some(("ABC".find(text.chars().next()?)?, 1))
        }

        fn turn(&self, layer: usize, amount: u8) -> Move {
            Move(layer as u32 * 5 + u32::from(amount))
        }

        fn letters(&self) -> &'static str {
            "A, B or C"
        }
    }

    #[test]
    fn shorthand_reads_as_its_plain_twin() {
        for (short, plain) in [
            ("A’\u{a0}B´,C′\tA'2", "A4 B4 C4 A3"),
            ("AB2'C1", "A B3 C"),
            ("(A B)3", "A B A B A B"),
            ("(A B2)'", "B2' A'"),
            ("(A, B)2'", "B' A' B' A'"),
            ("[A, B][A,B]", "A B A' B' A B A' B'"),
            ("[C: [A B, C]]'", "C C A B C' B' A' C'"),
            ("A // B (\nC # [", "A C"),
            ("()99999999999999999999999", ""),
        ] {
            assert_eq!(parse(&Fifths, short).unwrap(), parse(&Fifths, plain).unwrap(), "{short}");
        }
    }

    #[test]
    fn faults_are_located() {
        for (text, column) in [
            ("A B 2'", 5),
            ("A’ X B", 4),
            ("3A", 1),
            ("A''", 3),
            ("B A5", 3),
            ("A (B", 3),
            ("A B)", 4),
            ("[A B]", 1),
            ("[A, B, C]", 6),
            ("(A)0", 4),
            ("(A B)x2", 6),
        ] {
            let error = parse(&Fifths, text).unwrap_err();
            assert_eq!((error.line, error.column), (None, Some(column)), "{text}");
        }
        let error = parse(&Fifths, "A\nB ?").unwrap_err();
        assert_eq!((error.line, error.column), (Some(2), Some(3)));
    }

    #[test]
    fn the_caps_are_exact_and_named() {
        assert_eq!(parse(&Fifths, "(A B)500000").unwrap().len(), MAX_TURNS);
        let doubling = format!("{}A{}", "[".repeat(60), ", B]".repeat(60));
        for text in ["(A B)500000 C", "(A)1000000000", "((A)9999)99999999999999999999", &doubling] {
            assert!(parse(&Fifths, text).unwrap_err().message.contains("limit of 1,000,000"));
        }
        assert!(parse(&Fifths, &"(".repeat(100_000)).unwrap_err().message.contains("limit of 64"));
    }

    #[test]
    fn random_text_is_read_or_refused_with_a_column() {
        let pieces: Vec<char> = "AABBC  ''’2390(())[[]],:/#\nxé".chars().collect();
        let mut rng = seeded(2);
        for _ in 0..20_000 {
            let text: String = (0..10).filter_map(|_| pieces.choose(&mut rng)).collect();
            assert!(parse(&Fifths, &text).err().is_none_or(|error| error.column.is_some()), "{text}");
        }
    }
}
