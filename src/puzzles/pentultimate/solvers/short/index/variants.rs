//! Makes, from one shipped loop, the other loops of its class and their conjugates.

use crate::puzzles::pentultimate::solvers::short::group::GROUP;
use crate::puzzles::pentultimate::solvers::short::loops::{continuation, shifts_and_inverses};
use crate::puzzles::pentultimate::solvers::short::skeleton::Skeleton;
use crate::puzzles::pentultimate::turn_code::{self, TurnCode};

/// The loop's shifts, their inverses, and the conjugates of those that have up to `max_turns` turns.
/// Each is given once, as its canonical image, and the shortest come first.
pub(super) fn canonical_variants(turns: &[TurnCode], max_turns: usize) -> Vec<Vec<TurnCode>> {
    let mut by_length = vec![Vec::new(); max_turns.max(turns.len()) + 1];
    for shifted in shifts_and_inverses(turns) {
        by_length[turns.len()].push(GROUP.canonical_image(&shifted));
    }

    // Only conjugates that are longer are kept, so each length is complete when its time comes.
    let mut variants = Vec::new();
    for length in turns.len()..by_length.len() {
        let mut of_this_length = std::mem::take(&mut by_length[length]);
        of_this_length.sort_unstable();
        of_this_length.dedup();

        if length < max_turns {
            for inner in &of_this_length {
                for setup in turn_code::all() {
                    let outer = conjugate(inner, setup);
                    if outer.len() > length && outer.len() <= max_turns {
                        by_length[outer.len()].push(GROUP.canonical_image(&outer));
                    }
                }
            }
        }
        variants.append(&mut of_this_length);
    }
    variants
}

/// The loop that makes the turn `setup`, then `inner`, and then takes `setup` back.
fn conjugate(inner: &[TurnCode], setup: TurnCode) -> Vec<TurnCode> {
    let mut turns = vec![setup];
    turns.extend(inner);
    turns.extend(continuation(inner, [turn_code::inverse(setup)]));

    // A loop is a skeleton of the solved puzzle, and a skeleton merges its turns.
    Skeleton::new(&turns).turns
}
