//! Reasons why a task has no solution that can be seen without searching.

use crate::puzzles::pyramid::tetrahedron::place_of_half_edge;
use crate::puzzles::pyramid::tile::{PATTERN_COUNT, pattern_text};
use crate::puzzles::pyramid::{Pyramid, TileBoard};
use crate::solver::{Halt, Proof, Task};

pub(super) fn proof_without_search(task: &Task<'_, Pyramid>) -> Option<Proof> {
    if let Some(cause) = laid_mismatch(task.puzzle, task.start) {
        return Some(Proof::Impossible(cause));
    }
    if let Some(cause) = unpaired_side(task.puzzle) {
        return Some(Proof::Impossible(cause));
    }
    too_short_limit(task).map(Proof::NoneWithin)
}

/// How a solver that proves nothing meets a length limit that is too short.
pub(super) fn give_up_if_limit_is_short(task: &Task<'_, Pyramid>) -> Result<(), Halt> {
    match too_short_limit(task) {
        Some(limit) => Err(Halt::GaveUp(format!("there are more than {limit} empty places"))),
        None => Ok(()),
    }
}

/// The length limit, if it is too short to fill the empty places.
fn too_short_limit(task: &Task<'_, Pyramid>) -> Option<u32> {
    task.limits.length.filter(|limit| (*limit as usize) < task.start.empty_places().len())
}

pub(super) fn laid_mismatch(puzzle: &Pyramid, board: &TileBoard) -> Option<String> {
    let tetrahedron = &puzzle.tetrahedron;
    let half_edge = puzzle.mismatched(board).next()?;
    let first = tetrahedron.place_name(place_of_half_edge(half_edge));
    let second = tetrahedron.place_name(place_of_half_edge(tetrahedron.facing[half_edge]));
    Some(format!("the tiles already laid on {first} and {second} do not match"))
}

/// "1 edge does not match", or the plural.
pub(super) fn mismatches_text(count: usize) -> String {
    if count == 1 { "1 edge does not match".to_owned() } else { format!("{count} edges do not match") }
}

/// Every side meets exactly one that is its reverse, so the two must be equally common.
fn unpaired_side(puzzle: &Pyramid) -> Option<String> {
    let mut counts = [0_usize; PATTERN_COUNT];
    for side in puzzle.all_sides() {
        counts[usize::from(side)] += 1;
    }

    for side in puzzle.all_sides() {
        let mate = puzzle.mate(side);
        let (own, other) = (counts[usize::from(side)], counts[usize::from(mate)]);
        if mate == side && own % 2 == 1 {
            let side = pattern_text(side, puzzle.segments);
            return Some(format!("sides {side} match only each other, and their number, {own}, is odd"));
        }
        if own != other {
            let (side, mate) = (pattern_text(side, puzzle.segments), pattern_text(mate, puzzle.segments));
            return Some(format!(
                "sides {side} match only sides {mate}, but their numbers are {own} and {other}"
            ));
        }
    }
    None
}
