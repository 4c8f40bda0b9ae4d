//! The pentagon search against plain enumeration.

use super::*;
use crate::puzzles::pentultimate::geometry::PENTAGONS;

/// Every sequence of `length` turns in which no two neighbours share an axis, in order.
fn every_sequence(length: usize) -> Vec<Vec<TurnCode>> {
    let mut sequences = vec![Vec::new()];
    for _ in 0..length {
        let mut longer = Vec::new();
        for sequence in &sequences {
            longer.extend(successors(sequence).map(|turn| [&sequence[..], &[turn]].concat()));
        }
        sequences = longer;
    }
    sequences
}

#[test]
fn filters_of_any_depth_give_the_solutions_that_enumeration_gives() {
    let start = PackedState::new(&Sequence::parse("C D C' D'").unwrap().effect());
    let candidates: Vec<Sequence> = every_sequence(4).iter().map(|turns| Sequence::of_codes(turns)).collect();
    let ends: Vec<PackedState> =
        candidates.iter().map(|turns| start.then(&PackedState::new(&turns.effect()))).collect();

    for criterion in [Criterion::Place, Criterion::PlaceAndTwist] {
        let mut expected = Vec::new();
        for (turns, end) in candidates.iter().zip(&ends) {
            if end.wrong_count(PENTAGONS, criterion) == 0 {
                expected.push(turns.clone());
            }
        }
        assert!(!expected.is_empty());

        for depth in 0..=4 {
            let search = PentagonSearch::in_memory(criterion, depth).unwrap();
            assert_eq!(search.solutions(&start, 4), expected, "{criterion:?} at depth {depth}");
        }
    }
}
