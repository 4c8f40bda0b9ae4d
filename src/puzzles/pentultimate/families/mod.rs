//! The transformation families, and how a genus is aimed at an address.
//!
//! The names and effects are those of ClydeHobart's Pentultimate Solver. The turns are our own.

#[cfg(any(test, feature = "internals"))]
mod effects;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use glam::Quat;
use rand::Rng as _;
use rand::seq::IndexedRandom;

use super::geometry::place_name;
use super::sequence::Sequence;
use super::{Address, PIECES, Pentultimate, Turn, macros};
use crate::capabilities::transformations::{
    AimedGenus, Disturbance, Genus, GenusKind, MacroFamily, Modifiers, Transformations,
};
use crate::model::{AnyState, Move, Puzzle, Rng, Solution};
use crate::puzzles::twisty::notation::MAX_TURNS;
use crate::puzzles::twisty::{self, Twisty};
use crate::store::InputError;
#[cfg(any(test, feature = "internals"))]
pub(super) use effects::effects;

/// The longest sequence that a user's family may have.
const MAX_FAMILY_TURNS: usize = 1_000;

const SUMMARIES: [(&str, &str); 11] = [
    ("Swap2PentPairs", "Swaps two pairs of pentagons, and disturbs eight triangles."),
    ("CommutePentTrioTriangle", "Cycles three pentagons that meet at a vertex, and twists two more."),
    ("CommutePentTrioLine", "Cycles three pentagons that lie in a line, and twists two more."),
    ("Rotate2PentPairs", "Twists two pairs of pentagons in opposite senses, and moves no pentagon."),
    ("RotatePentPair", "Twists two neighbouring pentagons in opposite senses, and moves no pentagon."),
    ("RotatePent", "Twists one pentagon by a fifth, and moves no pentagon."),
    ("CommuteTriTrioFar", "Cycles three triangles that lie far apart, and changes nothing else."),
    ("CommuteTriTrioNear", "Cycles three triangles that lie in a row, and changes nothing else."),
    (
        "CommuteTriTrioAcute",
        "Cycles two neighbouring triangles and one across from them, and changes nothing else.",
    ),
    (
        "RotateTriPairFar",
        "Twists two triangles of one face that are not neighbours, and changes nothing else.",
    ),
    ("RotateTriPairNear", "Twists two neighbouring triangles, and changes nothing else."),
];

/// In the order of the original's genus indices.
pub(super) static FAMILIES: LazyLock<Vec<MacroFamily>> = LazyLock::new(|| {
    let basic = |name: &str, summary: &str, kind| MacroFamily {
        name: name.to_owned(),
        summary: summary.to_owned(),
        genera: vec![Genus { name: name.to_owned(), relation: "Base", kind }],
    };
    let basic = [
        basic(
            "Reorientation",
            "Turns the camera to a pentagon, and changes no piece.",
            GenusKind::Reorientation,
        ),
        basic("Simple", "Turns one half of the puzzle.", GenusKind::Simple),
    ];
    let complex = SUMMARIES
        .map(|(name, summary)| family(name, summary, &macros::shipped(name).next().unwrap_or_default()));
    basic.into_iter().chain(complex).collect()
});

/// Where the mirror image is the inverse, a family has only two genera.
fn family(name: &str, summary: &str, turns: &Sequence) -> MacroFamily {
    let sequences = turns.genera();
    let forms: &[_] = if sequences[1].effect() == sequences[2].effect() {
        &[("", "Base"), ("'", "Mirror = inverse")]
    } else {
        &[("", "Base"), ("'", "Mirror"), ("\"", "Inverse"), ("\"'", "Both")]
    };
    let genera = forms.iter().zip(sequences).map(|((suffix, relation), turns)| Genus {
        name: format!("{name}{suffix}"),
        relation,
        kind: GenusKind::Complex(turns.moves()),
    });
    MacroFamily { name: name.to_owned(), summary: summary.to_owned(), genera: genera.collect() }
}

/// A genus at an address of the puzzle as it is held.
pub(super) fn transformation(genus: &Genus, address: Address) -> AimedGenus {
    let place = place_name(address.species.into());
    let label = format!("{} at {place} ({}, {})", genus.name, address.species, address.organism);
    let mut moves = Solution::default();
    match &genus.kind {
        GenusKind::Simple if address.organism > 0 => {
            moves.moves.push(Turn::new(address.species.into(), address.organism).to_move());
        }
        GenusKind::Complex(turns) => {
            moves.push_group(&label, true, Solution::new(Sequence::of_moves(turns).rotated(address).moves()));
        }
        GenusKind::Simple | GenusKind::Reorientation => {}
    }
    let view = (genus.kind == GenusKind::Reorientation).then(|| address.world_from_view());
    AimedGenus { label, place, moves, view }
}

/// The address `relative` of a puzzle that has been rotated by `rotation`. A turn's amount stays as it is.
pub(super) fn carried(genus: &Genus, relative: Address, rotation: Address) -> Address {
    let address = relative.then(rotation);
    if genus.kind == GenusKind::Simple { Address { organism: relative.organism, ..address } } else { address }
}

/// An effect as cycles such as `(A+2 B C+1)`: the piece at A goes to B and gains 2, and so on round.
fn cycles(effect: &twisty::Transformation, places: impl Iterator<Item = usize>) -> Vec<String> {
    let mut seen = [false; PIECES];
    let mut cycles = Vec::new();
    for first in
        places.filter(|place| usize::from(effect.places[*place]) != *place || effect.twists[*place] > 0)
    {
        let (mut place, mut steps) = (first, Vec::new());
        while !std::mem::replace(&mut seen[place], true) {
            let gain = Some(effect.twists[place]).filter(|gain| *gain > 0).map(|gain| format!("+{gain}"));
            steps.push(place_name(place) + &gain.unwrap_or_default());
            place = effect.places[place].into();
        }
        cycles.extend((!steps.is_empty()).then(|| format!("({})", steps.join(" "))));
    }
    cycles
}

impl Transformations for Pentultimate {
    fn families(&self) -> &[MacroFamily] {
        &FAMILIES
    }

    fn family_from(&self, name: &str, turns: &str) -> Result<MacroFamily, InputError> {
        let turns = Sequence::parse(turns)?;
        if !(1..=MAX_FAMILY_TURNS).contains(&turns.len()) {
            let message = format!("a family needs 1 to {MAX_FAMILY_TURNS} turns, not {}", turns.len());
            return Err(InputError::new(message));
        }
        Ok(family(name, "One of your own families.", &turns))
    }

    fn aim(&self, genus: &Genus, world_from_view: Quat, species: u8, modifiers: Modifiers) -> AimedGenus {
        let likeness = |address: &Address| address.world_from_view().dot(world_from_view).abs();
        let camera = Address::all().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
        let organism = match (modifiers.enabled, modifiers.twice, modifiers.anticlockwise) {
            (false, ..) => u8::from(genus.kind == GenusKind::Simple),
            (true, false, false) => 1,
            (true, true, false) => 2,
            (true, true, true) => 3,
            (true, false, true) => 4,
        };
        let species = if modifiers.opposite_hemisphere { species ^ 3 } else { species };
        transformation(genus, carried(genus, Address { species, organism }, camera))
    }

    fn scramble(&self, genera: &[&Genus], count: usize, rng: &mut Rng) -> Solution {
        let (mut scramble, mut made) = (Solution::default(), 0);
        while let Some(genus) =
            genera.choose(rng).filter(|_| made < count && scramble.moves.len() <= MAX_TURNS)
        {
            let is_simple = genus.kind == GenusKind::Simple;
            let address =
                Address { species: rng.random_range(0..12), organism: rng.random_range(is_simple.into()..5) };
            let next = transformation(genus, address).moves;
            let ends = scramble.moves.last().zip(next.moves.first());
            // A turn on the axis of the one before would merge with it.
            if !(is_simple && ends.is_some_and(|(a, b)| Turn::of_move(*a).shares_axis(Turn::of_move(*b)))) {
                scramble.append(next);
                made += 1;
            }
        }
        scramble
    }

    fn disturbance(&self, state: &AnyState, moves: &[Move]) -> Disturbance {
        let state: &twisty::Pattern = state.downcast();
        let effect = self.after(&self.initial(), moves).expect("every turn is legal in every state");
        let mut disturbance = Disturbance::default();
        for (piece, place) in (0..).zip(state.places.iter().copied()) {
            if effect.places[usize::from(place)] != place {
                disturbance.moved.push(piece);
            } else if effect.twists[usize::from(place)] > 0 {
                disturbance.twisted.push(piece);
            }
        }
        let orbits = self.orbits().0.iter();
        disturbance.cycles = orbits
            .map(|orbit| (orbit.name.to_owned(), cycles(&effect.to_transformation(), orbit.pieces.clone())))
            .collect();
        disturbance
    }
}
