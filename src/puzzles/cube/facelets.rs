//! A cube as its stickers: reading them, finding what is wrong with them, and printing them.

use super::layout::{FACES, PIECES, face_letter, facelet, faces_of};
use super::model::SizedCube;
use crate::capabilities::PaintFault;
use crate::puzzles::twisty::notation::{is_prime, is_separator, without_comment};
use crate::puzzles::twisty::{Orbit, Pattern, Twisty};
use crate::store::{InputError, excerpt};

const BAD_STRING: u8 = 1;
const BAD_EDGES: u8 = 2;
const EDGE_FLIP: u8 = 3;
const BAD_CORNERS: u8 = 4;
const CORNER_TWIST: u8 = 5;
const PARITY: u8 = 6;

fn fault(code: u8, message: String, sites: Vec<usize>) -> PaintFault {
    PaintFault { error: InputError::new(message).with_code(code), sites }
}

impl<const N: usize> SizedCube<N> {
    pub(super) const FACELETS: usize = 6 * N * N;

    /// The colour of each facelet.
    pub(super) fn colours(&self, state: &Pattern) -> Vec<usize> {
        let mut colours = vec![0; Self::FACELETS];
        for (piece, (place, twist)) in state.places.iter().zip(&state.twists).enumerate() {
            let stickers = Self::stickers(usize::from(*place));
            for (index, colour) in faces_of(piece).enumerate() {
                colours[stickers[(index + usize::from(*twist)) % stickers.len()]] = colour;
            }
        }
        colours
    }

    /// The stickers in `text`, in upper case, if it is meant as facelets rather than turns.
    pub(super) fn facelet_letters(text: &str) -> Option<Vec<char>> {
        let code = || text.lines().map(without_comment);
        let is_wide_turn =
            |word: &str| word.strip_suffix('w').is_some_and(|face| face.len() == 1 && FACES.contains(face));
        let has_suffix = |line: &str| {
            line.contains(|c: char| c.is_ascii_digit() || is_prime(c) || "([".contains(c))
                || line.split(is_separator).any(is_wide_turn)
        };
        if code().any(has_suffix) {
            return None;
        }
        let shown = code().flat_map(str::chars).filter(|c| !is_separator(*c) && !"/|".contains(*c));
        let letters: Vec<char> = shown.map(|c| c.to_uppercase().next().unwrap_or(c)).collect();
        // A 2x2x2 has so few stickers that a run of its own three turns could be as long.
        let only_turns = N == 2 && letters.iter().all(|letter| "URF".contains(*letter));
        let count = letters.iter().filter(|letter| letter.is_alphabetic()).count();
        (count >= Self::FACELETS * 3 / 4 && !only_turns).then_some(letters)
    }

    /// The state that shows these stickers. Face letters keep their meaning wherever the cube can
    /// be held so as to show them; any other six letters are named by the centres.
    pub(super) fn read_facelets(&self, letters: &[char]) -> Result<Pattern, PaintFault> {
        Self::check_counts(letters)?;
        let scheme =
            if N == 2 { Self::scheme_by_corner(letters)? } else { Self::scheme_by_centres(letters)? };
        let mut state = self.orbits().solved();
        let (corners, edges) = (&self.orbits().0[0], self.orbits().0.get(1));
        if let Some(edges) = edges {
            Self::read_orbit(edges, letters, &scheme, &mut state)?;
        }
        Self::read_orbit(corners, letters, &scheme, &mut state)?;
        if edges.is_some_and(|edges| edges.is_even(&state.places) != corners.is_even(&state.places)) {
            return Err(Self::parity_fault(&state));
        }
        let shows_scheme = |rotation: &&Pattern| {
            self.colours(rotation).into_iter().step_by(N * N).map(face_letter).eq(scheme)
        };
        let held = self.solved_states().iter().find(shows_scheme);
        Ok(held
            .map(|rotation| self.orbits().transformed(rotation, &state.to_transformation()))
            .unwrap_or(state))
    }

    fn stickers(place: usize) -> Vec<usize> {
        faces_of(place).map(|face| facelet(N, place, face)).collect()
    }

    fn fault_at(code: u8, message: String, places: &[usize]) -> PaintFault {
        fault(code, message, places.iter().flat_map(|place| Self::stickers(*place)).collect())
    }

    fn check_counts(letters: &[char]) -> Result<(), PaintFault> {
        if letters.len() != Self::FACELETS {
            let message = format!(
                "a cube has {} facelets, but this has {} (so many letters with no suffix are not read as turns)",
                Self::FACELETS,
                letters.len()
            );
            return Err(fault(BAD_STRING, message, Vec::new()));
        }
        let count = |letter: char| letters.iter().filter(|other| **other == letter).count();
        let is_wrong = |index: &usize| count(letters[*index]) != N * N || !letters[*index].is_alphabetic();
        let mut wrong: Vec<char> = (0..letters.len()).filter(is_wrong).map(|index| letters[index]).collect();
        wrong.sort_by_key(|letter| (std::cmp::Reverse(count(*letter)), *letter));
        wrong.dedup();
        let (Some(commonest), Some(rarest)) = (wrong.first(), wrong.last()) else { return Ok(()) };
        let suspect = if count(*commonest) > N * N { *commonest } else { *rarest };
        let tally: Vec<String> = wrong.iter().map(|letter| format!("{} {letter}", count(*letter))).collect();
        let mut message = format!(
            "a cube has {} stickers of each of six letters, but this has {}",
            N * N,
            excerpt(&tally.join(", "))
        );
        let mut marked: Vec<usize> = (0..letters.len()).filter(|index| letters[*index] == suspect).collect();
        // A piece that cannot exist usually holds the mistaken sticker.
        if N == 3
            && let Ok(scheme) = Self::scheme_by_centres(letters)
            && let Some(place) =
                (0..Self::CENTRES.start).find(|place| Self::identify(*place, letters, &scheme).is_none())
        {
            message += &format!("; {}", Self::shows(place, letters));
            marked = Self::stickers(place);
        }
        Err(fault(BAD_STRING, message, marked))
    }

    /// The letter of each face's colour.
    fn scheme_by_centres(letters: &[char]) -> Result<[char; 6], PaintFault> {
        let scheme: [char; 6] =
            std::array::from_fn(|face| letters[facelet(N, Self::CENTRES.start + face, face)]);
        for (face, letter) in scheme.iter().enumerate() {
            if let Some(twin) = scheme[..face].iter().position(|other| other == letter) {
                let places = [Self::CENTRES.start + twin, Self::CENTRES.start + face];
                let message =
                    format!("the {} centres are both {}", names(&places), excerpt(&letter.to_string()));
                return Err(Self::fault_at(BAD_STRING, message, &places));
            }
        }
        Ok(scheme)
    }

    /// With no centres, the corner that no turn moves names three colours. Each one's opposite is
    /// the colour that shares the fewest corners with it.
    fn scheme_by_corner(letters: &[char]) -> Result<[char; 6], PaintFault> {
        let shown =
            |place: usize| Self::stickers(place).into_iter().map(|index| letters[index]).collect::<Vec<_>>();
        let (corners, anchor) = ((0..8).map(shown).collect::<Vec<_>>(), shown(Self::STILL_CORNER));
        let mut scheme = [' '; 6];
        for (face, letter) in faces_of(Self::STILL_CORNER).zip(&anchor) {
            let shared =
                |other: &&char| corners.iter().filter(|c| c.contains(letter) && c.contains(other)).count();
            let opposite = letters.iter().filter(|other| !anchor.contains(other)).min_by_key(shared);
            scheme[face] = *letter;
            scheme[(face + 3) % 6] = *opposite.unwrap_or(letter);
        }
        if letters.iter().all(|letter| scheme.contains(letter)) {
            return Ok(scheme);
        }
        let message = format!(
            "impossible corners: {}, which the others contradict",
            Self::shows(Self::STILL_CORNER, letters)
        );
        Err(Self::fault_at(BAD_CORNERS, message, &[Self::STILL_CORNER]))
    }

    /// The piece at `place`, and its twist.
    fn identify(place: usize, letters: &[char], scheme: &[char; 6]) -> Option<(usize, usize)> {
        let stickers = Self::stickers(place);
        let sides = stickers.len();
        let alike = (0..PIECES.len()).filter(|piece| PIECES[*piece].len() == sides);
        alike.flat_map(|piece| (0..sides).map(move |twist| (piece, twist))).find(|(piece, twist)| {
            let shown = (0..sides).map(|index| letters[stickers[(index + twist) % sides]]);
            shown.eq(faces_of(*piece).map(|face| scheme[face]))
        })
    }

    fn shows(place: usize, letters: &[char]) -> String {
        let shown: String = Self::stickers(place).into_iter().map(|index| letters[index]).collect();
        format!("the {} {} shows {}", PIECES[place], kind(place), excerpt(&shown))
    }

    fn read_orbit(
        orbit: &Orbit,
        letters: &[char],
        scheme: &[char; 6],
        state: &mut Pattern,
    ) -> Result<(), PaintFault> {
        let code = if orbit.twists == 2 { BAD_EDGES } else { BAD_CORNERS };
        let found: Vec<_> =
            orbit.pieces.clone().map(|place| (place, Self::identify(place, letters, scheme))).collect();
        let (mut faults, mut places) = (Vec::new(), Vec::new());
        for (index, (place, held)) in found.iter().enumerate() {
            let Some((piece, twist)) = *held else {
                let mut mirrored = letters.to_vec();
                let stickers = Self::stickers(*place);
                mirrored.swap(stickers[0], stickers[1]);
                let cause = match Self::identify(*place, &mirrored, scheme) {
                    Some(_) => "the mirror image of a real piece",
                    None => "which no piece has",
                };
                faults.push(format!("{}, {cause}", Self::shows(*place, letters)));
                places.push(*place);
                continue;
            };
            if let Some((twin, _)) =
                found[..index].iter().find(|(_, other)| other.is_some_and(|o| o.0 == piece))
            {
                faults.push(format!("{} hold the same piece", names(&[*twin, *place])));
                places.extend([*twin, *place]);
            }
            (state.places[piece], state.twists[piece]) = (*place as u8, twist as u8);
        }
        if !faults.is_empty() {
            faults.truncate(3);
            return Err(Self::fault_at(
                code,
                format!("impossible {}: {}", orbit.name, faults.join("; ")),
                &places,
            ));
        }
        if orbit.twist_sum(&state.twists) == 0 { Ok(()) } else { Err(Self::twist_fault(orbit, state)) }
    }

    /// Only the sum of the twists is wrong, so in a scrambled cube any piece could be the culprit.
    fn twist_fault(orbit: &Orbit, state: &Pattern) -> PaintFault {
        let (code, verb) = if orbit.twists == 2 { (EDGE_FLIP, "flipped") } else { (CORNER_TWIST, "twisted") };
        let twisted = orbit.pieces.clone().filter(|piece| state.twists[*piece] != 0);
        let mut places: Vec<usize> = twisted.map(|piece| state.places[piece].into()).collect();
        places.sort_unstable();
        let kind = kind(orbit.pieces.start);
        let message = match places[..] {
            [place] => format!("the {} {kind} is {verb}, which no turns can do to one {kind}", PIECES[place]),
            _ => {
                format!("one {kind} is {verb} in place; it could be any, but check {} first", names(&places))
            }
        };
        Self::fault_at(code, message, &places)
    }

    fn parity_fault(state: &Pattern) -> PaintFault {
        let place = |piece: usize| usize::from(state.places[piece]);
        let strays: Vec<usize> = (0..Self::CENTRES.start).filter(|piece| place(*piece) != *piece).collect();
        let swapped = strays.iter().find(|piece| place(place(**piece)) == **piece);
        let piece = swapped.or(strays.first()).copied().unwrap_or_default();
        let pair = [piece, place(piece)];
        let message = if strays.len() == 2 {
            format!(
                "parity: the {} {}s are swapped, which no turns can do to one pair",
                names(&pair),
                kind(piece)
            )
        } else {
            format!(
                "parity: two pieces are swapped; it could be any two, such as the {} {}s",
                names(&pair),
                kind(piece)
            )
        };
        Self::fault_at(PARITY, message, &pair)
    }
}

fn kind(place: usize) -> &'static str {
    if PIECES[place].len() == 3 { "corner" } else { "edge" }
}

/// `UR, UF and UL`.
fn names(places: &[usize]) -> String {
    let names: Vec<&str> = places.iter().map(|place| PIECES[*place]).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
