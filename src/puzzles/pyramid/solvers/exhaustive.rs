//! What the backtracking solvers share: finding, listing and counting, and the proofs that need no search.

use super::backtrack::{self, Chooser};
use super::partial::Partial;
use super::tally::Tally;
use super::{sampling, short_limit};
use crate::model::Solution;
use crate::puzzles::pyramid::tile::pattern_text;
use crate::puzzles::pyramid::{Board, Pattern, Pyramid};
use crate::solver::{Counts, Goal, Halt, Probe, Proof, Task};

pub(super) const PROVES: &str =
    "That the tiles already laid cannot be completed, or that it has listed or counted every solution.";
pub(super) const MATCHING_NODE: &str = "a board on which every tile matches";
const PARTIAL_CLASSES_NOTE: &str = "Two completions are counted as one if any symmetry of the whole \
    pyramid takes one to the other, even a symmetry that moves the tiles already laid.";

pub(super) fn solve(
    task: &Task<'_, Pyramid>,
    mut board: Partial,
    mut chooser: impl Chooser,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    if task.goal == Goal::Count {
        probe.counted(Counts::default());
        if !task.start.is_empty() {
            probe.note(PARTIAL_CLASSES_NOTE);
        }
    }
    if let Some(proof) = proof_without_search(task) {
        return Ok(proof);
    }
    if task.goal != Goal::One {
        let nodes = sampling::estimate_nodes(&mut board, &mut chooser, task.seed, probe)?;
        probe.expect_nodes(nodes);
    }
    probe.expand(0, Vec::new)?;
    let mut tally = (task.goal == Goal::Count).then(|| Tally::new(task.puzzle, task.start));
    let end = backtrack::search(&mut board, &mut chooser, probe, |board, probe| match &mut tally {
        Some(tally) => {
            tally.add(board, probe);
            Ok(())
        }
        None => {
            probe.found(Solution::new(board.moves()))?;
            if task.goal == Goal::One { Err(Halt::Enough) } else { Ok(()) }
        }
    });
    if let Some(tally) = &mut tally {
        tally.report(probe);
    }
    match end {
        Err(Halt::Enough) if task.goal == Goal::One => Ok(Proof::Nothing),
        end => end.map(|()| Proof::Exhausted),
    }
}

pub(super) fn proof_without_search(task: &Task<'_, Pyramid>) -> Option<Proof> {
    let obstacle = laid_mismatch(task.puzzle, task.start).or_else(|| unpaired_side(task.puzzle));
    obstacle.map(Proof::Impossible).or_else(|| short_limit(task).map(Proof::NoneWithin))
}

pub(super) fn laid_mismatch(puzzle: &Pyramid, board: &Board) -> Option<String> {
    let half_edge = puzzle.mismatched(board).next()?;
    let [first, second] =
        [half_edge, puzzle.layout.facing[half_edge]].map(|side| puzzle.layout.place_name(side / 3));
    Some(format!("the tiles already laid on {first} and {second} do not match"))
}

/// Every side meets exactly one that is its reverse, so the two must be equally common.
fn unpaired_side(puzzle: &Pyramid) -> Option<String> {
    let mut counts = [0_usize; 256];
    puzzle.tiles.iter().flat_map(|tile| tile.sides).for_each(|side| counts[usize::from(side)] += 1);
    let text = |pattern: Pattern| pattern_text(pattern, puzzle.segments);
    puzzle.tiles.iter().flat_map(|tile| tile.sides).find_map(|side| {
        let mate = puzzle.mate(side);
        let (own, other) = (counts[usize::from(side)], counts[usize::from(mate)]);
        if mate == side {
            (own % 2 == 1).then(|| {
                format!("sides {} match only each other, and their number, {own}, is odd", text(side))
            })
        } else {
            (own != other).then(|| {
                format!(
                    "sides {} match only sides {}, but their numbers are {own} and {other}",
                    text(side),
                    text(mate)
                )
            })
        }
    })
}
