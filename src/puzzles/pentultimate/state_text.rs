//! A state as one line: `pos` and each piece's place, then `rot` and each piece's twist.

use super::geometry::{PENTAGONS, PIECES, SUPER, place_name, sides};
use crate::puzzles::twisty::Pattern;
use crate::store::{InputError, excerpt};

pub(super) fn format(state: &Pattern) -> String {
    let list = |numbers: &[u8]| numbers.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
    format!("pos {} rot {}", list(&state.places), list(&state.twists))
}

/// Whether the text is meant as a state rather than as turns.
pub(super) fn is_state(text: &str) -> bool {
    words(text).next().is_some_and(|word| word.eq_ignore_ascii_case("pos"))
}

/// Reads a state of the super puzzle. The lists may be punctuated as in a program or in JSON.
pub(super) fn parse(text: &str) -> Result<Pattern, InputError> {
    let mut words = words(text).skip(1);
    let places = numbers("pos", words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("rot")))?;
    checked(&places, &numbers("rot", words)?)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;:=[](){}\"".contains(c)).filter(|word| !word.is_empty())
}

fn numbers<'a>(list: &str, words: impl Iterator<Item = &'a str>) -> Result<[u32; PIECES], InputError> {
    let number = |word: &str| {
        let message = || format!("`{}` in `{list}` is not a whole number from 0 to 31", excerpt(word));
        word.parse::<u32>().map_err(|_| InputError::new(message()))
    };
    let numbers = words.take(PIECES + 1).map(number).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|numbers: Vec<u32>| {
        let found = if numbers.len() > PIECES { "more".to_owned() } else { numbers.len().to_string() };
        InputError::new(format!("a state needs {PIECES} numbers after `{list}`, but this has {found}"))
    })
}

/// The state of the super puzzle with these places and twists, if turns can reach it.
pub(super) fn checked(places: &[u32; PIECES], twists: &[u32; PIECES]) -> Result<Pattern, InputError> {
    let impossible = |cause: String| Err(InputError::new(format!("impossible state: {cause}")));
    let name = |piece: usize| {
        let kind = if PENTAGONS.contains(&piece) { "pentagon" } else { "triangle" };
        format!("{kind} {piece} ({})", place_name(piece))
    };
    for orbit in &SUPER.0 {
        for piece in orbit.pieces.clone() {
            let (place, twist) = (places[piece], twists[piece]);
            if !orbit.pieces.contains(&(place as usize)) {
                let (first, last) = (orbit.pieces.start, orbit.pieces.end - 1);
                let range = format!("{} have places {first} to {last}", orbit.name);
                return impossible(format!("{} is at place {place}, but {range}", name(piece)));
            }
            if let Some(other) = places[..piece].iter().position(|other| *other == place) {
                return impossible(format!("{} and {} are both at place {place}", name(other), name(piece)));
            }
            if twist >= sides(piece).into() {
                let last = sides(piece) - 1;
                return impossible(format!(
                    "{} has twist {twist}, but its twists are 0 to {last}",
                    name(piece)
                ));
            }
        }
    }
    let narrowed = |numbers: &[u32]| numbers.iter().map(|number| *number as u8).collect();
    let state = Pattern { places: narrowed(places), twists: narrowed(twists) };
    if let Some(orbit) = SUPER.0.iter().find(|orbit| !orbit.is_even(&state.places)) {
        return impossible(format!("the {} have odd parity, as if two were swapped", orbit.name));
    }
    match SUPER.0[1].twist_sum(&state.twists) {
        0 => Ok(state),
        sum => impossible(format!("the triangles' twists sum to {sum} modulo 3, as if one were twisted")),
    }
}
