//! What every puzzle owes the lab: notation that reads back, and a picture.

use rand::Rng as _;

use super::{CATALOG, damaged, puzzles};
use crate::lab::MoveStack;
use crate::model::{Recipe, Solution, seeded};
use crate::scene::Motion;

#[test]
fn states_moves_and_definitions_read_back() {
    for puzzle in puzzles() {
        assert_eq!(CATALOG.recreate(&puzzle.source()).unwrap().source(), puzzle.source());
        let mut rng = seeded(1);
        for recipe in [Recipe::Uniform, Recipe::Walk(0), Recipe::Walk(3), Recipe::Walk(40)] {
            let position = puzzle.random_position(recipe, &mut rng);
            let end = puzzle.after(&position.start, &position.moves).unwrap();
            assert_eq!(puzzle.parse_moves(&puzzle.format_moves(&position.moves)).unwrap(), position.moves);
            for text in [puzzle.format_state(&end), puzzle.format_position(&position).unwrap()] {
                assert!(!text.contains('\n'));
                assert!(puzzle.same_state(&puzzle.state_of(&text).unwrap(), &end), "{text}");
            }
        }
    }
}

#[test]
fn damaged_positions_are_read_or_refused_with_a_cause() {
    for puzzle in puzzles() {
        let mut rng = seeded(2);
        let position = puzzle.random_position(Recipe::Walk(6), &mut rng);
        let end = puzzle.after(&position.start, &position.moves).unwrap();
        for text in [puzzle.format_state(&end), puzzle.format_moves(&position.moves)].iter().cycle().take(300)
        {
            match puzzle.state_of(&String::from_utf8_lossy(&damaged(text.as_bytes(), &mut rng))) {
                Ok(state) => assert!(puzzle.state_of(&puzzle.format_state(&state)).is_ok()),
                Err(error) => assert!(!error.message.is_empty()),
            }
        }
    }
}

#[test]
fn every_design_draws_with_its_own_meshes_and_palette() {
    for puzzle in puzzles() {
        let position = puzzle.random_position(Recipe::Walk(2), &mut seeded(3));
        let motion = Motion { mv: position.moves[0], progress: 0.5 };
        assert!(!puzzle.shape().resting_views().is_empty());
        for (index, design) in puzzle.shape().designs().iter().enumerate() {
            let (meshes, pose) =
                (puzzle.shape().meshes(index), puzzle.shape().pose(index, &position.start, Some(motion)));
            assert!(!pose.instances.is_empty());
            assert!(pose.instances.iter().all(|instance| instance.mesh < meshes.len()));
            let vertices = meshes.iter().flat_map(|mesh| mesh.triangles.as_flattened());
            let net = puzzle.shape().net(index, &position.start);
            let mut slots =
                vertices.map(|vertex| vertex.slot).chain(net.polygons.iter().map(|polygon| polygon.slot));
            assert!(slots.all(|slot| usize::from(slot.0) < design.palette.len()), "{}", design.name);
        }
    }
}

#[test]
fn the_stack_agrees_with_a_plain_replay_through_any_jumps_and_edits() {
    let cube = CATALOG.built_in("cube").unwrap();
    let (mut stack, mut rng) = (MoveStack::new(&cube, cube.initial()), seeded(4));
    for _ in 0..60 {
        let more = cube.random_position(Recipe::Walk(rng.random_range(0..150)), &mut rng).moves;
        let mut macro_ = Solution::default();
        macro_.push_group("macro", true, Solution::new(more.clone()));
        let before = stack.cursor();
        stack.replace_tail(macro_).unwrap();
        assert_eq!(stack.redo_target(), (!more.is_empty()).then_some(before + more.len()));
        stack.seek(rng.random_range(0..=stack.moves().len()));
        let replayed = cube.after(stack.start(), &stack.moves()[..stack.cursor()]).unwrap();
        assert!(cube.same_state(stack.state(), &replayed));
        assert!(stack.stages().iter().all(|stage| stage.moves.end <= stack.moves().len()));
    }
}
