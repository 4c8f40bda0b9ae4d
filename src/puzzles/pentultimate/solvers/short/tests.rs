//! Tests of `short`, most with its smallest index.

use rand::Rng as _;

use super::group::{GROUP, all_symmetries};
use super::loop_files::{finder, shipped};
use super::triangles::TriangleEffect;
use super::{Short, counters, loops, pentagon_table};
use crate::model::{Puzzle, Recipe, seeded};
use crate::puzzles::pentultimate::Pentultimate;
use crate::puzzles::pentultimate::geometry::{Address, PENTAGONS, TRIANGLES};
use crate::puzzles::pentultimate::sequence::Sequence;
use crate::puzzles::pentultimate::turn_code::{self, TurnCode};
use crate::puzzles::twisty::{Pattern, Twisty};
use crate::solver::trial::{CACHE, Trial};
use crate::solver::{Halt, Limits, Outcome, Proof};

const SMALL: Short =
    Short { width: 12, max_loop_turns: 10, wants_large_tables: false, widens: true, uses_vectors: true };

fn both() -> [Pentultimate; 2] {
    [Pentultimate::new(), Pentultimate::plain()]
}

fn scrambled(puzzle: &Pentultimate, recipe: Recipe, seed: u64) -> Pattern {
    let position = puzzle.random_position(recipe, &mut seeded(seed));
    puzzle.after(&position.start, &position.moves).unwrap()
}

fn limited(limits: Limits, puzzle: &Pentultimate, start: &Pattern) -> Outcome {
    Trial { limits, ..Trial::default() }.run(&SMALL, puzzle, start)
}

fn length(outcome: &Outcome) -> u32 {
    outcome.best.as_ref().unwrap_or_else(|| panic!("{:?}", outcome.end)).length
}

fn is_home(state: &Pattern, piece: usize) -> bool {
    usize::from(state.places[piece]) == piece && state.twists[piece] == 0
}

#[test]
fn a_loops_image_has_the_image_of_its_effect() {
    for turns in shipped(true, 14).iter().step_by(97) {
        let effect = loops::effect(turns);
        for symmetry in all_symmetries() {
            let image: Vec<TurnCode> = GROUP.image(symmetry, turns.iter().copied()).collect();
            let map = &GROUP.symmetry(symmetry).triangles;
            let (expected, _) = effect.conjugated(effect.disturbed(), |corner| map[usize::from(corner)]);
            assert_eq!(loops::effect(&image), expected);
        }
    }
}

#[test]
fn there_are_eight_pairs_of_turns_and_two_junctions_up_to_symmetry() {
    let mut pairs: Vec<[TurnCode; 2]> =
        GROUP.canonical_prefixes().iter().map(|prefix| [prefix[0], prefix[1]]).collect();
    pairs.dedup();
    assert_eq!(pairs.len(), 8);

    let [one_fifth, two_fifths] = super::junction::standard_forms();
    let amount = |turn| turn_code::decode(turn).signed_fifths().abs();
    assert_eq!([amount(one_fifth.turn_after), amount(two_fifths.turn_after)], [1, 2]);
}

#[test]
fn triangle_effects_form_a_group() {
    let mut rng = seeded(1);
    for _ in 0..100 {
        let turns: Vec<TurnCode> = (0..18).map(|_| rng.random_range(turn_code::all())).collect();
        let first = TriangleEffect::of_turns(&turns[..9]);
        let second = TriangleEffect::of_turns(&turns[9..]);

        assert_eq!(first.then(&second), TriangleEffect::of_turns(&turns));
        assert_eq!(first.then(&first.inverse()), TriangleEffect::SOLVED);
        assert_eq!(first.cycles().map(|cycle| cycle.length).sum::<usize>(), first.disturbed_count());
    }
}

#[test]
fn shipped_loops_restore_the_pentagons() {
    for puzzle in both() {
        for turns in shipped(puzzle.is_plain(), usize::MAX).iter().step_by(97) {
            let end = puzzle.after(&puzzle.initial(), &Sequence::of_codes(turns).moves()).unwrap();
            let upright = Address::all()
                .map(|rotation| puzzle.orbits().transformed(&end, rotation.effect()))
                .find(|state| PENTAGONS.into_iter().all(|piece| is_home(state, piece)))
                .unwrap();

            let unsolved = TRIANGLES.filter(|piece| !is_home(&upright, *piece)).count();
            assert_eq!(unsolved, loops::effect(turns).disturbed_count());
        }
    }
}

#[test]
fn the_short_shipped_loops_are_found_again() {
    for puzzle in both() {
        let expected = shipped(puzzle.is_plain(), 10);

        let found = Trial::default().with_probe(|probe| {
            let pentagons = pentagon_table::open(&puzzle, false, &CACHE, probe)?;
            finder::find(&pentagons, 10, probe)
        });
        assert_eq!(found.unwrap(), expected);
    }
}

#[test]
fn uniform_states_get_short_solutions_however_they_are_held() {
    for (puzzle, most) in both().iter().zip([72, 62]) {
        for seed in 0..3 {
            let start = scrambled(puzzle, Recipe::Uniform, seed);
            let start = puzzle.after(&start, &puzzle.parse_moves("B E2 A'").unwrap()).unwrap();
            let outcome = Trial::default().run(&SMALL, puzzle, &start);
            assert!(length(&outcome) <= most && !outcome.is_optimal(), "{}", length(&outcome));
            assert!(outcome.statistics.improvements.len() > 1);
            assert_eq!(outcome.statistics.cut_causes[counters::CUT_BY_FILTER], "pentagon filter");
            assert_eq!(outcome.statistics.counters[counters::FILTER_LOOK_UPS].0, "filter look-ups");

            check_stages(puzzle, &outcome.best.unwrap().solution);
        }
    }
}

/// The insertions nest inside the skeleton, and each triangle is solved by at most one of them.
fn check_stages(puzzle: &Pentultimate, solution: &crate::model::Solution) {
    use crate::scene::Shape;

    let (skeleton, insertions) = solution.stages.split_first().unwrap();
    assert_eq!(skeleton.moves, 0..solution.moves.len());
    assert_eq!(puzzle.pieces_named(&skeleton.label), Vec::from_iter(0..12));

    let mut solved = Vec::new();
    for (index, insertion) in insertions.iter().enumerate() {
        for later in &insertions[index + 1..] {
            assert!(later.moves.start > insertion.moves.start);
            assert!(later.moves.end < insertion.moves.end || later.moves.start >= insertion.moves.end);
        }
        if insertion.label.starts_with("Insertion solves") {
            solved.extend(puzzle.pieces_named(&insertion.label));
        }
    }
    let distinct = std::collections::BTreeSet::from_iter(&solved).len();
    assert!(distinct == solved.len() && distinct >= 8, "{insertions:?}");
}

#[test]
fn runs_repeat_and_the_portable_code_agrees() {
    let puzzle = Pentultimate::new();
    let start = scrambled(&puzzle, Recipe::Uniform, 1);
    let [vector, portable] = [true, false].map(|uses_vectors| {
        let outcome = Trial::default().run(&Short { uses_vectors, ..SMALL }, &puzzle, &start);
        (outcome.best.unwrap().solution, outcome.statistics.depths())
    });
    assert_eq!(vector, portable);
    assert!(length(&Trial { threads: 3, ..Trial::default() }.run(&SMALL, &puzzle, &start)) <= 72);
}

#[test]
fn short_scrambles_are_solved_in_the_fewest_turns() {
    for (puzzle, deepest) in both().iter().zip([9, 8]) {
        for turns in 0..=deepest {
            let outcome =
                Trial::default().run(&SMALL, puzzle, &scrambled(puzzle, Recipe::Walk(turns), turns as u64));
            assert_eq!(outcome.end, Ok(Proof::Optimal));
            // There are no shortcuts up to four turns: the census counts 24 * 20^(n - 1) states.
            assert!((turns.min(4)..=turns).contains(&(length(&outcome) as usize)));
        }
    }
}

#[test]
fn no_skeleton_is_missed() {
    let mut rng = seeded(2);
    for puzzle in both() {
        for turns in (0..60).map(|round| round % 8) {
            let start = scrambled(&puzzle, Recipe::Walk(turns), rng.random());
            assert!(
                length(&limited(Limits { length: Some(turns as u32), ..Limits::default() }, &puzzle, &start))
                    <= turns as u32
            );
        }
    }
}

#[test]
fn states_with_solved_pentagons_are_solved() {
    let puzzle = Pentultimate::new();
    let cycle = puzzle.state_of("C D2 C' G J2 C' J2' C G' D2'").unwrap();
    let outcome = Trial::default().run(&SMALL, &puzzle, &cycle);
    assert!(length(&outcome) == 10 && outcome.is_optimal());

    let mut twisted = puzzle.initial();
    twisted.twists[12..14].copy_from_slice(&[1, 2]);
    assert!(length(&Trial::default().run(&SMALL, &puzzle, &twisted)) <= 30);
}

#[test]
fn limits_end_in_a_proof_an_answer_or_a_reason() {
    let puzzle = Pentultimate::new();
    let start = scrambled(&puzzle, Recipe::Uniform, 1);
    let within = |length| limited(Limits { length: Some(length), ..Limits::default() }, &puzzle, &start);
    assert_eq!(within(9).end, Ok(Proof::NoneWithin(9)));
    assert!(matches!(within(30).end, Err(Halt::GaveUp(cause)) if cause.contains("limit of 30")));
    assert!(length(&within(80)) <= 80);

    let stopped = limited(Limits { nodes: Some(20_000), ..Limits::default() }, &puzzle, &start);
    assert!(stopped.end == Err(Halt::NodeLimit) && stopped.best.is_some());
    assert_eq!(
        limited(Limits { seconds: Some(0.3), ..Limits::default() }, &puzzle, &start).end,
        Err(Halt::TimeLimit)
    );
    assert!(length(&Trial::default().run(&Short { width: 1, ..SMALL }, &puzzle, &start)) < 128);
}

#[test]
fn a_tight_memory_budget_gets_smaller_tables_and_still_a_solution() {
    let puzzle = Pentultimate::new();
    let start = scrambled(&puzzle, Recipe::Uniform, 1);
    let trial =
        Trial { limits: Limits { memory_bytes: 90_000_000, ..Limits::default() }, ..Trial::default() };

    let outcome = trial.run(&Short { width: SMALL.width, ..Short::default() }, &puzzle, &start);
    assert!(outcome.end == Ok(Proof::Nothing) && length(&outcome) <= 72, "{:?}", outcome.end);
}
