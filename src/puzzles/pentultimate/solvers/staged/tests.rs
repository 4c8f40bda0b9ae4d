//! Tests of `staged`.

use super::*;
use crate::model::{Recipe, seeded};
use crate::puzzles::pentultimate::geometry::{PENTAGONS, PIECES};
use crate::puzzles::pentultimate::packed::PackedState;
use crate::solver::Limits;
use crate::solver::trial::Trial;

#[test]
fn random_states_are_solved_in_about_150_turns_however_they_are_held() {
    let mut rng = seeded(4);
    for (puzzle, most) in [(Pentultimate::new(), 170), (Pentultimate::plain(), 140)] {
        let solve = |_| {
            let state = puzzle.random_position(Recipe::Uniform, &mut rng).start;
            let state = puzzle.after(&state, &puzzle.parse_moves("B2 E").unwrap()).unwrap();
            Trial::default().run(&Staged::default(), &puzzle, &state).best.unwrap().length
        };
        let mean = (0..5).map(solve).sum::<u32>() / 5;
        assert!(mean <= most, "{mean}");
    }
}

#[test]
fn each_stage_does_what_its_label_says_by_actions() {
    let puzzle = Pentultimate::new();
    let start = puzzle.random_position(Recipe::Uniform, &mut seeded(1)).start;
    let solution = Trial::default().run(&Staged { width: 1 }, &puzzle, &start).best.unwrap().solution;
    let (actions, stages): (Vec<_>, Vec<_>) = solution.stages.iter().partition(|stage| stage.is_action);
    let goals = [
        ("Place pentagons", PENTAGONS, Criterion::Place),
        ("Twist pentagons", PENTAGONS, Criterion::PlaceAndTwist),
        ("Place triangles", 0..PIECES, Criterion::Place),
        ("Twist triangles", 0..PIECES, Criterion::PlaceAndTwist),
    ];
    assert_eq!(stages.len(), goals.len());
    for (stage, (label, pieces, criterion)) in stages.iter().zip(goals) {
        let state = PackedState::new(
            &puzzle.after(&start, &solution.moves[..stage.moves.end]).unwrap().to_transformation(),
        );
        assert_eq!((&*stage.label, state.wrong_count(pieces, criterion)), (label, 0));
    }
    let in_actions: usize = actions.iter().map(|action| action.moves.len()).sum();
    assert_eq!(stages[0].moves.len() + in_actions, solution.moves.len());
}

#[test]
fn easy_states_get_short_answers_and_a_length_limit_is_kept() {
    for puzzle in [Pentultimate::new(), Pentultimate::plain()] {
        let solve =
            |trial: Trial, turns| trial.run(&Staged::default(), &puzzle, &puzzle.state_of(turns).unwrap());
        assert_eq!(solve(Trial::default(), "A D'").best.unwrap().length, 0);
        assert_eq!(solve(Trial::default(), "A").best.unwrap().length, 1);
        assert_eq!(solve(Trial::default(), "B E2 A'").best.unwrap().length, 3);
        let limited = Trial { limits: Limits { length: Some(2), ..Limits::default() }, ..Trial::default() };
        assert!(matches!(solve(limited, "B E2 A'").end, Err(Halt::GaveUp(_))));
    }
}
