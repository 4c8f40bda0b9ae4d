//! JSON5 (and so JSON) with a nesting limit, located errors and a version check.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::InputError;

/// The parsers recurse, so deeper nesting could overflow the stack.
pub(crate) const MAX_NESTING: usize = 64;

pub(crate) fn from_json5<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
    if text.trim().is_empty() {
        return Err(InputError::new("the file is empty"));
    }
    check_nesting(text)?;
    json5::from_str(text).map_err(|cause| {
        let message = cause.to_string();
        match cause.position() {
            Some(at) => {
                let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
                InputError::new(cause).at_line(at.line + 1).at_column(at.column + 1)
            }
            None => InputError::new(message),
        }
    })
}

/// Takes `1e6` and `20.0` as the whole numbers that they are.
pub(crate) fn whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(input: D) -> Result<Option<T>, D::Error> {
    let Some(number) = Option::<serde_json::Number>::deserialize(input)? else { return Ok(None) };
    let exact = number.as_f64().filter(|value| value.fract() == 0.0 && (0.0..9e15).contains(value));
    let whole = number.as_u64().or(exact.map(|value| value as u64)).and_then(|whole| T::try_from(whole).ok());
    whole.map(Some).ok_or_else(|| D::Error::custom(format!("{number} is not a whole number within range")))
}

/// The top-level `version` field, read first so that a newer file is refused as newer.
pub(crate) fn version_of(text: &str) -> Result<Option<u32>, InputError> {
    #[derive(Deserialize)]
    struct Header {
        #[serde(default, deserialize_with = "whole")]
        version: Option<u32>,
    }
    Ok(from_json5::<Header>(text)?.version)
}

/// Refuses a format version that this release does not know; `what` names the kind of file.
pub(crate) fn check_version(what: &str, found: u32, newest: u32) -> Result<(), InputError> {
    match found {
        0 => Err(InputError::new(format!("this {what} has version 0, but versions start at 1"))),
        _ if found > newest => Err(InputError::new(format!(
            "this {what} has version {found}, newer than the {newest} that this puzzlelab reads; update puzzlelab"
        ))),
        _ => Ok(()),
    }
}

/// Refuses brackets nested past [`MAX_NESTING`], not counting those in strings and comments.
fn check_nesting(text: &str) -> Result<(), InputError> {
    let ends_line = |c: &char| matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}');
    let mut depth = 0_usize;
    let mut rest = text.chars();
    while let Some(c) = rest.next() {
        match c {
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            '"' | '\'' => {
                while let Some(inner) = rest.next().filter(|inner| *inner != c) {
                    if inner == '\\' {
                        rest.next();
                    }
                }
            }
            '/' if rest.as_str().starts_with('/') => _ = rest.find(ends_line),
            '/' if rest.as_str().starts_with('*') => {
                rest = rest.as_str()[1..].split_once("*/").map_or("", |(_, after)| after).chars();
            }
            _ => {}
        }
        if depth > MAX_NESTING {
            let line = text[..text.len() - rest.as_str().len()].matches('\n').count() + 1;
            let message = format!("brackets are nested deeper than the limit of {MAX_NESTING}");
            return Err(InputError::new(message).at_line(line));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::Value;

    #[test]
    fn deep_nesting_is_refused_but_brackets_in_text_are_not_nesting() {
        let deep = "[".repeat(100_000);
        assert!(from_json5::<Value>(&deep).unwrap_err().message.contains("nested"));
        assert!(from_json5::<Value>(&format!("// '\u{2028}{deep}")).is_err());
        let quoted = format!("/* {deep} */ ['\\'{deep}'] // {deep}");
        assert!(from_json5::<Value>(&quoted).is_ok());
    }

    #[test]
    fn a_version_may_be_written_with_a_point() {
        assert_eq!(["{version: 1.0}", "{}"].map(|text| version_of(text).unwrap()), [Some(1), None]);
        assert!(version_of("{version: 1.5}").unwrap_err().message.contains("whole number"));
    }

    #[test]
    fn a_syntax_error_names_its_line() {
        let error = from_json5::<Value>("{\n a: 1,\n b: ?\n}").unwrap_err();
        assert_eq!((error.line, error.column), (Some(3), Some(5)));
        assert!(!error.message.contains("line"));
    }
}
