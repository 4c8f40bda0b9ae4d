//! The window index against insertions that are really made.

use bytemuck::cast_slice;
use rand::Rng as _;
use rand::seq::{IndexedRandom as _, IteratorRandom as _};

use super::{STARTS_BYTES, TurnWindow, WINDOW_TURNS, WindowArrays, WindowQuery, builder};
use crate::model::seeded;
use crate::puzzles::pentultimate::solvers::short::group::{GROUP, all_symmetries};
use crate::puzzles::pentultimate::solvers::short::loop_files::shipped;
use crate::puzzles::pentultimate::solvers::short::loops::{self, shifts_and_inverses};
use crate::puzzles::pentultimate::solvers::short::skeleton::Skeleton;
use crate::puzzles::pentultimate::turn_code::{TurnCode, successors};
use crate::solver::trial::Trial;

#[test]
fn a_loop_is_found_under_any_window_with_its_effect_and_its_cost() {
    let mut rng = seeded(1);
    for is_plain in [false, true] {
        // So few fill no list, and none is left out.
        let sample: Vec<_> = shipped(is_plain, usize::MAX).into_iter().skip(500).step_by(400).collect();
        let bytes = Trial::default().with_probe(|probe| builder::build(&sample, probe)).unwrap();
        let words: Vec<u64> = bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect();
        let (starts, records) = words.split_at(STARTS_BYTES / size_of::<u64>());
        let index = WindowArrays { list_starts: cast_slice(starts), records: cast_slice(records) };

        for turns in sample.iter().filter(|turns| turns.len() >= 2 * WINDOW_TURNS) {
            let shifted = shifts_and_inverses(turns).choose(&mut rng).unwrap().clone();
            let way: Vec<TurnCode> = GROUP.image(rng.random_range(all_symmetries()), shifted).collect();

            // A skeleton of some turn, the loop's first five to seven, and another turn.
            let shared = rng.random_range(WINDOW_TURNS..WINDOW_TURNS + 3);
            let mut skeleton = vec![successors(&way[..1]).choose(&mut rng).unwrap()];
            skeleton.extend(&way[..shared]);
            skeleton.push(successors(&skeleton).choose(&mut rng).unwrap());

            let window = TurnWindow::of(&skeleton[1..]);
            let found = index
                .list_of(&window)
                .find(|record| index.placed_loop(&window, *record as u32).turns() == way);
            let record = found.expect("the loop is listed");

            let seen: Vec<TurnCode> = GROUP.image(window.to_canonical, way.iter().copied()).collect();
            let effect = loops::effect(&seen);
            let query = WindowQuery::new(&skeleton, 1, &window, &effect, effect.disturbed());
            assert_eq!(index.records[record].mismatches(&query), 0);
            let inverse = effect.inverse();
            let other_query = WindowQuery::new(&skeleton, 1, &window, &inverse, inverse.disturbed());
            assert_eq!(
                usize::from(index.records[record].mismatches(&other_query)),
                effect.mismatches(&inverse)
            );

            // The turn before may cancel and not only merge, which saves one more.
            let mut child = Skeleton::default();
            child.set_to_insertion(&Skeleton::new(&skeleton), 1, &index.placed_loop(&window, record as u32));
            let added = child.turns.len().saturating_sub(skeleton.len());
            assert!(
                (added..=added + 1).contains(&index.records[record].cost(&query)),
                "{way:?} in {skeleton:?}"
            );
        }
    }
}
