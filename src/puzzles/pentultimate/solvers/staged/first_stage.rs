//! The stage that brings every pentagon to its place, in the fewest turns.

use super::partial::StagedSolution;
use crate::puzzles::pentultimate::Pentultimate;
use crate::puzzles::pentultimate::geometry::{Address, PIECES, TRIANGLES};
use crate::puzzles::pentultimate::packed::Criterion;
use crate::puzzles::pentultimate::pentagon_search::{PentagonSearch, PentagonVisitor, PieceHash};
use crate::puzzles::pentultimate::sequence::Sequence;
use crate::puzzles::pentultimate::turn_code::TurnCode;
use crate::solver::{Halt, Probe, Task};

const LABEL: &str = "Place pentagons";

/// Of the shortest ways to place the pentagons, takes the one that leaves the most pieces solved.
pub(super) fn place_pentagons(
    task: &Task<'_, Pentultimate>,
    search: &PentagonSearch<PieceHash>,
    probe: &mut Probe,
) -> Result<StagedSolution, Halt> {
    probe.phase(LABEL);
    let starts = ways_to_hold(task);

    let mut placed = Vec::new();
    let mut length = 0;
    while placed.is_empty() {
        for start in &starts {
            let mut collector = PlacingCollector { start, placed: &mut placed, probe };
            search.list(&search.hash.pentagons_of(&start.state), &[], length, &mut collector)?;
        }
        length += 1;
    }

    // The plain puzzle's pentagons are solved once they are placed.
    let pieces = if task.puzzle.is_plain() { TRIANGLES } else { 0..PIECES };
    let best =
        placed.into_iter().min_by_key(|way| way.state.wrong_count(pieces.clone(), Criterion::PlaceAndTwist));
    Ok(best.expect("the search ends only when it has found a way"))
}

/// The start, in each way that has pentagon A at home. On the plain puzzle that pentagon has no
/// twist, so there are five.
fn ways_to_hold(task: &Task<'_, Pentultimate>) -> Vec<StagedSolution> {
    let actual = Address::of_first_pentagon(&task.start.to_transformation());
    if !task.puzzle.is_plain() {
        return vec![StagedSolution::new(task.start, actual)];
    }
    (0..Address::ORGANISMS)
        .map(|organism| StagedSolution::new(task.start, Address { organism, ..actual }))
        .collect()
}

/// Collects the ways to place the pentagons from one start.
struct PlacingCollector<'a, 'run> {
    start: &'a StagedSolution,
    placed: &'a mut Vec<StagedSolution>,
    probe: &'a mut Probe<'run>,
}

impl PentagonVisitor for PlacingCollector<'_, '_> {
    fn expand(&mut self, path: &[TurnCode], _looked_up: u32, _refused: u32) -> Result<(), Halt> {
        self.probe.expand(path.len(), || self.start.path(&Sequence::of_codes(path)))
    }

    fn found(&mut self, path: &[TurnCode]) -> Result<(), Halt> {
        let mut way = self.start.clone();
        let moves = way.make(&Sequence::of_codes(path));
        way.solution.push_group(LABEL, false, moves);
        self.placed.push(way);
        Ok(())
    }
}
