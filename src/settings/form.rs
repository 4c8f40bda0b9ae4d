//! The visitor that a settings struct shows its fields to.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Entry, Kind};
use crate::store::{InputError, excerpt};

/// Either collects every field as an [`Entry`], or assigns the one that a key names.
pub(crate) struct Form {
    prefix: String,
    mode: Mode,
}

enum Mode {
    Read(Vec<Entry>),
    Assign { key: String, text: String, result: Option<Result<(), InputError>> },
}

impl Form {
    pub(super) fn reading() -> Self {
        Self { prefix: String::new(), mode: Mode::Read(Vec::new()) }
    }

    pub(super) fn assigning(key: &str, text: &str) -> Self {
        let (key, text) = (key.trim().to_owned(), text.trim().to_owned());
        Self { prefix: String::new(), mode: Mode::Assign { key, text, result: None } }
    }

    pub(super) fn into_entries(self) -> Vec<Entry> {
        match self.mode {
            Mode::Read(entries) => entries,
            Mode::Assign { .. } => Vec::new(),
        }
    }

    /// `None` if no field had the key.
    pub(super) fn into_assignment(self) -> Option<Result<(), InputError>> {
        match self.mode {
            Mode::Read(_) => None,
            Mode::Assign { result, .. } => result,
        }
    }

    /// Prefixes the keys described inside with `name.`.
    pub fn group(&mut self, name: &str, describe: impl FnOnce(&mut Self)) {
        let outer = self.prefix.len();
        self.prefix.push_str(name);
        self.prefix.push('.');
        describe(self);
        self.prefix.truncate(outer);
    }

    /// Gives the field just described a unit.
    pub fn unit(&mut self, unit: &'static str) {
        if let Mode::Read(entries) = &mut self.mode
            && let Some(entry) = entries.last_mut()
        {
            entry.unit = unit;
        }
    }

    pub fn flag(&mut self, key: &str, help: &str, value: &mut bool) -> &mut Self {
        self.field(key, help, Kind::Flag, value, bool::to_string, |text| {
            match text.to_ascii_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Ok(true),
                "false" | "off" | "no" | "0" => Ok(false),
                _ => Err(None),
            }
        })
    }

    pub fn integer<T: TryFrom<u64> + Display>(
        &mut self,
        key: &str,
        help: &str,
        value: &mut T,
        range: RangeInclusive<u64>,
    ) -> &mut Self {
        let kind = Kind::Integer { min: *range.start(), max: *range.end() };
        self.field(key, help, kind, value, T::to_string, |text| {
            let number = text.replace('_', "").parse().ok().filter(|number| range.contains(number));
            number.and_then(|number| T::try_from(number).ok()).ok_or(None)
        })
    }

    pub fn number(
        &mut self,
        key: &str,
        help: &str,
        value: &mut f64,
        range: RangeInclusive<f64>,
    ) -> &mut Self {
        let kind = Kind::Number { min: *range.start(), max: *range.end() };
        self.field(key, help, kind, value, f64::to_string, |text| {
            text.parse().ok().filter(|number| range.contains(number)).ok_or(None)
        })
    }

    /// One of the named `options`, matched in any letter case.
    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        key: &str,
        help: &str,
        value: &mut T,
        options: &[(&str, T)],
    ) -> &mut Self {
        let kind = Kind::Choice(options.iter().map(|(name, _)| (*name).to_owned()).collect());
        let name_of = |value: &T| {
            let option = options.iter().find(|(_, option)| option == value);
            option.map_or_else(String::new, |(name, _)| (*name).to_owned())
        };
        self.field(key, help, kind, value, name_of, |text| {
            let option = options.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
            option.map(|(_, option)| option.clone()).ok_or(None)
        })
    }

    /// Any value with a text form of its own: a string, a colour, a shortcut, a list.
    pub fn parsed<T>(&mut self, key: &str, help: &str, value: &mut T, kind: Kind) -> &mut Self
    where
        T: FromStr<Err: Display> + Display,
    {
        self.field(key, help, kind, value, T::to_string, |text| {
            text.parse().map_err(|cause: T::Err| Some(cause.to_string()))
        })
    }

    /// Text that only its owner can judge. `check` gives the cause of a refusal.
    pub fn checked_text(
        &mut self,
        key: &str,
        help: &str,
        value: &mut String,
        syntax: &'static str,
        check: impl FnOnce(&str) -> Result<(), String>,
    ) -> &mut Self {
        let parse = |text: &str| check(text).map(|()| text.to_owned()).map_err(Some);
        self.field(key, help, Kind::Text(syntax), value, String::clone, parse)
    }

    /// `parse` fails with a cause where the field's kind alone does not explain the refusal.
    fn field<T>(
        &mut self,
        name: &str,
        help: &str,
        kind: Kind,
        value: &mut T,
        show: impl FnOnce(&T) -> String,
        parse: impl FnOnce(&str) -> Result<T, Option<String>>,
    ) -> &mut Self {
        match &mut self.mode {
            Mode::Read(entries) => entries.push(Entry {
                key: format!("{}{name}", self.prefix),
                help: help.to_owned(),
                unit: "",
                kind,
                value: show(value),
            }),
            Mode::Assign { key, text, result } if key.strip_prefix(&self.prefix) == Some(name) => {
                *result = Some(parse(text).map(|parsed| *value = parsed).map_err(|cause| {
                    let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
                    InputError::new(format!("`{key}` takes {kind}, not `{}`{cause}", excerpt(text)))
                }));
            }
            Mode::Assign { .. } => {}
        }
        self
    }
}
