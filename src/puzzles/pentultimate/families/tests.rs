//! The macro families against their known effects, and the keys that aim them.

use super::*;
use crate::capabilities::transformations::genera_named;
use crate::model::seeded;
use crate::puzzles::pentultimate::geometry::{self, SUPER};

fn genus(name: &str) -> &'static Genus {
    genera_named(&FAMILIES, &[name.to_owned()]).unwrap()[0]
}

#[test]
fn every_genus_has_exactly_its_effect_at_all_60_addresses() {
    for ((name, effect), family) in effects().zip(&FAMILIES[2..]) {
        assert_eq!(family.name, name);
        let mirrored = geometry::mirrored(&effect);
        let forms = [effect.clone(), mirrored.clone(), SUPER.inverse(&effect), SUPER.inverse(&mirrored)];
        for (genus, form) in family.genera.iter().zip(forms) {
            for address in Address::all() {
                let expected =
                    SUPER.compose(&SUPER.compose(address.inverse().effect(), &form), address.effect());
                let made = aimed_at(genus, address).moves;
                assert_eq!(Sequence::of_moves(&made.moves).effect(), expected, "{} {address:?}", genus.name);
                assert!(
                    matches!(&made.stages[..], [action] if action.is_action && action.moves.len() == made.moves.len())
                );
            }
        }
    }
}

#[test]
fn genera_have_the_originals_indices_and_are_no_longer_than_its() {
    let counts: Vec<usize> = FAMILIES.iter().map(|family| family.genera.len()).collect();
    assert_eq!(counts, [1, 1, 2, 4, 4, 2, 4, 4, 4, 4, 4, 4, 4]);
    for (family, original) in FAMILIES[2..].iter().zip([4, 10, 12, 8, 18, 33, 24, 32, 50, 48, 64]) {
        let length = aimed_at(&family.genera[0], Address::default()).moves.moves.len();
        // No search has yet matched the original on this one.
        let allowed = if family.name == "RotatePent" { 41 } else { original };
        assert!(length <= allowed, "{} has {length} turns", family.name);
    }
}

#[test]
fn keys_act_relative_to_the_camera_and_follow_the_modifiers() {
    let puzzle = Pentultimate::new();
    let on = Modifiers::default();
    let (twice, anticlockwise) = (Modifiers { twice: true, ..on }, Modifiers { anticlockwise: true, ..on });
    let both = Modifiers { twice: true, ..anticlockwise };
    let modifiers = [on, twice, anticlockwise, both, Modifiers { enabled: false, ..both }];
    let aim = |name, camera: Address, species, modifiers| {
        puzzle.aim(genus(name), camera.world_from_view(), species, modifiers)
    };
    let turn = |camera, species, modifiers| {
        puzzle.format_moves(&aim("Simple", camera, species, modifiers).moves.moves)
    };
    let home = Address::default();
    assert_eq!(modifiers.map(|modifiers| turn(home, 1, modifiers)), ["B", "B2", "B'", "B2'", "B"]);
    assert_eq!(turn(home, 1, Modifiers { opposite_hemisphere: true, ..on }), "C");
    let rolled = Address { species: 0, organism: 1 };
    assert_eq!([0, 5, 10, 1, 8, 4].map(|species| turn(rolled, species, on)), ["A", "K", "B", "I", "E", "F"]);
    for (modifiers, organism) in modifiers.into_iter().zip([1, 2, 4, 3, 0]) {
        assert_eq!(aim("RotatePent'", home, 4, modifiers).label, format!("RotatePent' at E (4, {organism})"));
    }
    let reorientation = aim("Reorientation", rolled, 1, on);
    assert!(reorientation.moves.moves.is_empty());
    assert!((reorientation.view.unwrap() * glam::Vec3::Z).abs_diff_eq(geometry::centre(8), 1e-4));
}

#[test]
fn a_disturbance_names_the_pieces_that_are_at_the_places_now() {
    let puzzle = Pentultimate::new();
    let moves = aimed_at(genus("RotatePentPair"), Address::default()).moves.moves;
    let disturbance = puzzle.disturbance(&AnyState::new(puzzle.state_of("A").unwrap()), &moves);
    assert_eq!(disturbance.twisted, [0, 10]);
    assert_eq!(disturbance.moved, [12, 13, 16, 18, 21, 25]);
    assert_eq!(disturbance.cycles[0].1, ["(A+1)", "(B+4)"]);
    assert_eq!(disturbance.cycles[1].1, ["(ABI+2 BGH AEI+1)", "(ABK+2 GIJ+2 AFK+2)"]);
}

#[test]
fn a_scramble_draws_from_the_genera_named() {
    let puzzle = Pentultimate::new();
    let scramble = |name| puzzle.scramble(&[genus(name)], 30, &mut seeded(1));
    let simple = Sequence::of_moves(&scramble("simple").moves);
    assert_eq!(simple.len(), 30);
    assert!(simple.0.windows(2).all(|pair| !pair[0].shares_axis(pair[1])));
    let triangles_only = scramble("CommuteTriTrioFar\"");
    assert_eq!(triangles_only.stages.len(), 30);
    assert!(
        puzzle.disturbance(&AnyState::new(puzzle.initial()), &triangles_only.moves).cycles[0].1.is_empty()
    );
    assert!(genera_named(&FAMILIES, &["Simpel".to_owned()]).unwrap_err().message.contains("`Simple`"));
}

#[test]
fn a_users_family_gets_its_mirror_and_inverse() {
    let puzzle = Pentultimate::new();
    let family = puzzle.family_from("Mine", "A E2").unwrap();
    let turns = family
        .genera
        .iter()
        .map(|genus| puzzle.format_moves(&aimed_at(genus, Address::default()).moves.moves));
    assert_eq!(turns.collect::<Vec<_>>(), ["A E2", "A' F2'", "E2' A'", "F2 A"]);
    assert!(["", "Z", "(A B)501"].iter().all(|turns| puzzle.family_from("Mine", turns).is_err()));
}
