//! Preference values with a text form of their own.

use std::fmt;
use std::str::FromStr;

use glam::Vec3;

/// The items of a list, with or without its brackets, between commas or blanks.
fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",[]".contains(c)).filter(|item| !item.is_empty())
}

fn array<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let parsed: Option<Vec<T>> = items(text).map(|item| item.parse().ok()).collect();
    parsed?.try_into().ok()
}

fn write_list<T: ToString>(out: &mut fmt::Formatter<'_>, list: &[T]) -> fmt::Result {
    out.write_str(&list.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
}

/// A place to look at the origin from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ViewPoint(pub Vec3);

impl FromStr for ViewPoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let point = Vec3::from_array(array(text).ok_or("write it like 0, 0, 10")?);
        if !(0.01..=10_000.0).contains(&point.length()) {
            return Err("it must lie between 0.01 and 10,000 from the centre");
        }
        Ok(Self(point))
    }
}

impl fmt::Display for ViewPoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(out, &self.0.to_array())
    }
}

/// Width over height; `None` follows the viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AspectRatio(pub Option<f32>);

impl FromStr for AspectRatio {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self(None));
        }
        match text.parse() {
            Ok(ratio) if (0.1..=10.0).contains(&ratio) => Ok(Self(Some(ratio))),
            _ => Err("a ratio runs from 0.1 to 10"),
        }
    }
}

impl fmt::Display for AspectRatio {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(ratio) => ratio.fmt(out),
            None => out.write_str("auto"),
        }
    }
}

/// A pentagon for each transformation key: centre, lower left, upper left, top, upper right, lower right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Species(pub [u8; 6]);

impl FromStr for Species {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match array::<u8, 6>(text) {
            Some(pentagons) if pentagons.iter().all(|pentagon| *pentagon < 12) => Ok(Self(pentagons)),
            _ => Err("write it like 0, 5, 10, 1, 8, 4"),
        }
    }
}

impl fmt::Display for Species {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(out, &self.0)
    }
}

/// One name or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NameList(pub Vec<String>);

impl FromStr for NameList {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let names: Vec<String> = items(text).map(str::to_owned).collect();
        if names.is_empty() { Err("it needs at least one") } else { Ok(Self(names)) }
    }
}

impl fmt::Display for NameList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(out, &self.0)
    }
}
