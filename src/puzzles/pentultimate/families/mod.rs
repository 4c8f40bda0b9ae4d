//! The macro families, and how a genus is aimed at an address. `docs/puzzles/pentultimate.md`
//! defines the words.

mod built_in;
#[cfg(any(test, feature = "internals"))]
mod effects;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use glam::Quat;
use rand::Rng as _;
use rand::seq::IndexedRandom;

use self::built_in::COMPLEX_FAMILIES;
use super::geometry::{Address, PIECES, opposite_face, place_name};
use super::sequence::Sequence;
use super::{Pentultimate, Turn, macros};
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

/// In the order of the original's genus indices.
pub(super) static FAMILIES: LazyLock<Vec<MacroFamily>> = LazyLock::new(|| {
    let mut families = vec![
        single_genus_family(
            "Reorientation",
            "Turns the camera to a pentagon, and changes no piece.",
            GenusKind::Reorientation,
        ),
        single_genus_family("Simple", "Turns one half of the puzzle.", GenusKind::Simple),
    ];
    for family in &COMPLEX_FAMILIES {
        let turns = macros::shipped(family.name).next().expect("every built-in family has a macro");
        families.push(complex_family(family.name, family.summary, &turns));
    }
    families
});

fn single_genus_family(name: &str, summary: &str, kind: GenusKind) -> MacroFamily {
    let genus = Genus { name: name.to_owned(), relation: "Base", kind };
    MacroFamily { name: name.to_owned(), summary: summary.to_owned(), genera: vec![genus] }
}

fn complex_family(name: &str, summary: &str, turns: &Sequence) -> MacroFamily {
    // Each genus's suffix and its relation to the first, in the order of `Sequence::genera`.
    let forms: &[(&str, &str)] = if turns.mirrored().effect() == turns.inverse().effect() {
        &[("", "Base"), ("'", "Mirror = inverse")]
    } else {
        &[("", "Base"), ("'", "Mirror"), ("\"", "Inverse"), ("\"'", "Both")]
    };

    let mut genera = Vec::new();
    for ((suffix, relation), turns) in forms.iter().zip(turns.genera()) {
        genera.push(Genus {
            name: format!("{name}{suffix}"),
            relation,
            kind: GenusKind::Complex(turns.moves()),
        });
    }
    MacroFamily { name: name.to_owned(), summary: summary.to_owned(), genera }
}

/// A genus at an address of the puzzle as it is held.
pub(super) fn aimed_at(genus: &Genus, address: Address) -> AimedGenus {
    let place = place_name(address.species.into());
    let label = format!("{} at {place} ({}, {})", genus.name, address.species, address.organism);
    let mut aimed = AimedGenus { label, place, moves: Solution::default(), view: None };

    match &genus.kind {
        GenusKind::Reorientation => aimed.view = Some(address.world_from_view()),
        GenusKind::Simple if address.organism == 0 => {}
        GenusKind::Simple => {
            aimed.moves.moves.push(Turn::new(address.species.into(), address.organism).to_move())
        }
        GenusKind::Complex(moves) => {
            let rotated = Sequence::of_moves(moves).rotated(address);
            aimed.moves.push_group(&aimed.label, true, Solution::new(rotated.moves()));
        }
    }
    aimed
}

/// Where `address` is once the puzzle has been rotated by `rotation`.
pub(super) fn rotated_address(genus: &Genus, address: Address, rotation: Address) -> Address {
    let rotated = address.then(rotation);

    // A simple turn's organism is an amount and no corner, so it stays as it is.
    if genus.kind == GenusKind::Simple { Address { organism: address.organism, ..rotated } } else { rotated }
}

/// The address whose view is nearest to the camera's.
fn facing_address(world_from_view: Quat) -> Address {
    let likenesses =
        Address::all().map(|address| (address, address.world_from_view().dot(world_from_view).abs()));
    let (address, _) = likenesses.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are addresses");
    address
}

/// The organism that the toggles choose.
fn organism(genus: &Genus, modifiers: Modifiers) -> u8 {
    if !modifiers.enabled {
        // A simple turn with organism 0 would do nothing.
        return if genus.kind == GenusKind::Simple { 1 } else { 0 };
    }
    let fifths = if modifiers.twice { 2 } else { 1 };
    if modifiers.anticlockwise { Address::ORGANISMS - fifths } else { fifths }
}

/// An effect as cycles such as `(A+2 B C+1)`: the piece at A goes to B and gains 2, and so on round.
fn cycles(effect: &twisty::Transformation, places: Range<usize>) -> Vec<String> {
    let mut is_seen = [false; PIECES];
    let mut cycles = Vec::new();
    for first in places {
        let is_undisturbed = usize::from(effect.places[first]) == first && effect.twists[first] == 0;
        if is_undisturbed || is_seen[first] {
            continue;
        }

        let mut steps = Vec::new();
        let mut place = first;
        while !is_seen[place] {
            is_seen[place] = true;
            steps.push(match effect.twists[place] {
                0 => place_name(place),
                gain => format!("{}+{gain}", place_name(place)),
            });
            place = effect.places[place].into();
        }
        cycles.push(format!("({})", steps.join(" ")));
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
        Ok(complex_family(name, "One of your own families.", &turns))
    }

    fn aim(&self, genus: &Genus, world_from_view: Quat, species: u8, modifiers: Modifiers) -> AimedGenus {
        let species =
            if modifiers.opposite_hemisphere { opposite_face(species.into()) as u8 } else { species };
        let as_seen = Address { species, organism: organism(genus, modifiers) };
        aimed_at(genus, rotated_address(genus, as_seen, facing_address(world_from_view)))
    }

    fn scramble(&self, genera: &[&Genus], count: usize, rng: &mut Rng) -> Solution {
        let mut scramble = Solution::default();
        let mut made = 0;
        while let Some(genus) = genera.choose(rng) {
            if made == count || scramble.moves.len() > MAX_TURNS {
                break;
            }

            let is_simple = genus.kind == GenusKind::Simple;
            let least_organism = if is_simple { 1 } else { 0 };
            let address = Address {
                species: rng.random_range(0..Address::SPECIES),
                organism: rng.random_range(least_organism..Address::ORGANISMS),
            };
            let next = aimed_at(genus, address).moves;

            // A turn on the axis of the one before would merge with it, so it is drawn again.
            if is_simple
                && let Some(last) = scramble.moves.last()
                && Turn::of_move(*last).shares_axis(Turn::of_move(next.moves[0]))
            {
                continue;
            }
            scramble.append(next);
            made += 1;
        }
        scramble
    }

    fn disturbance(&self, state: &AnyState, moves: &[Move]) -> Disturbance {
        let state: &twisty::Pattern = state.downcast();
        let end = self.after(&self.initial(), moves).expect("every turn is legal in every state");
        let effect = end.to_transformation();

        let mut disturbance = Disturbance::default();
        for (piece, &place) in state.places.iter().enumerate() {
            if effect.places[usize::from(place)] != place {
                disturbance.moved.push(piece as u32);
            } else if effect.twists[usize::from(place)] > 0 {
                disturbance.twisted.push(piece as u32);
            }
        }

        for orbit in &self.orbits().0 {
            disturbance.cycles.push((orbit.name.to_owned(), cycles(&effect, orbit.pieces.clone())));
        }
        disturbance
    }
}
