//! The order in which a backtracking search fills the empty places.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::puzzles::pyramid::Board;
use crate::puzzles::pyramid::layout::{Layout, Point};
use crate::settings::Form;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Order {
    /// Closes the ring of tiles round each point as early as it can.
    #[default]
    Rings,
    /// Breadth first from the first place, or from the tiles already laid.
    Outwards,
    /// Face by face and row by row, as the places are numbered.
    Rows,
}

impl Order {
    pub fn describe(&mut self, form: &mut Form) {
        let help = "The order of places. `rings` closes the ring round each point early, so that a wrong tile \
                    shows soon; `outwards` spreads from one place; `rows` goes face by face, row by row.";
        form.choice(
            "order",
            help,
            self,
            &[("rings", Self::Rings), ("outwards", Self::Outwards), ("rows", Self::Rows)],
        );
    }

    pub fn places(self, layout: &Layout, start: &Board) -> Vec<usize> {
        let is_empty = start.laid().next().is_none();
        match self {
            Self::Rows => start.empty_places(),
            Self::Outwards => outwards(layout, start),
            // Read backwards, the order has the same short rims and ends on a vertex's cap. That is
            // where the last few tiles, which are the hardest to fit, have the fewest sides to match.
            Self::Rings if is_empty => rings(layout, start).into_iter().rev().collect(),
            Self::Rings => rings(layout, start),
        }
    }
}

fn outwards(layout: &Layout, start: &Board) -> Vec<usize> {
    let laid: Vec<usize> = start.laid().map(|(place, _)| place).collect();
    let skipped = laid.len();
    let seeds = if laid.is_empty() { vec![0] } else { laid };
    layout.spread_from(seeds, layout.places()).split_off(skipped)
}

/// Greedily takes the place with the most filled neighbours, then the one that leaves a ring
/// nearest to closed, then the one on the ring that was begun first.
fn rings(layout: &Layout, start: &Board) -> Vec<usize> {
    #[derive(Clone, Copy)]
    struct Ring {
        gaps: usize,
        begun: usize,
    }
    let mut numbers: HashMap<Point, usize> = HashMap::new();
    let mut number = |point: Point| {
        let next = numbers.len();
        *numbers.entry(point).or_insert(next)
    };
    let rings_of: Vec<[usize; 3]> = layout.corners.iter().map(|corners| corners.map(&mut number)).collect();
    let mut rings = vec![Ring { gaps: 0, begun: usize::MAX }; numbers.len()];
    let mut filled_neighbours = vec![0; layout.places()];
    for (place, laid) in start.0.iter().enumerate() {
        match laid {
            Some(_) => layout.neighbours(place).into_iter().for_each(|other| filled_neighbours[other] += 1),
            None => rings_of[place].into_iter().for_each(|ring| rings[ring].gaps += 1),
        }
    }
    let (mut waiting, mut order) = (start.empty_places(), Vec::new());
    loop {
        let most = waiting.iter().map(|place| filled_neighbours[*place]).max();
        let best = waiting.iter().enumerate().filter(|(_, place)| Some(filled_neighbours[**place]) == most);
        let urgency = |place: usize| {
            rings_of[place].map(|ring| Reverse((rings[ring].gaps, rings[ring].begun))).into_iter().max()
        };
        let Some((index, _)) = best.rev().max_by_key(|(_, place)| urgency(**place)) else { return order };
        let place = waiting.remove(index);
        layout.neighbours(place).into_iter().for_each(|other| filled_neighbours[other] += 1);
        for ring in rings_of[place] {
            rings[ring] = Ring { gaps: rings[ring].gaps - 1, begun: rings[ring].begun.min(order.len()) };
        }
        order.push(place);
    }
}
