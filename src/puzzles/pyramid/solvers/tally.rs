//! Counts solutions, and their classes under symmetry, without storing any.
//!
//! A class is counted at its least member. Dividing by 12 would be wrong: with identical tiles a
//! solution can be its own image, and with tiles already laid most images are not solutions.

use super::partial::Partial;
use crate::puzzles::pyramid::layout::Symmetry;
use crate::puzzles::pyramid::{Board, Pattern, Pyramid, tile};
use crate::solver::{Counts, Probe};

/// Solutions reach the probe in batches of this many, once there are that many.
const BATCH: u64 = 1024;

pub(super) struct Tally {
    /// Reflections are among them only if the tiles' mirror images are the same set of tiles.
    symmetries: Vec<Symmetry>,
    /// The half-edges of the start's tiles.
    fixed: Vec<usize>,
    /// The pattern on each half-edge.
    shown: Vec<Pattern>,
    total: u64,
    unreported: Counts,
}

impl Tally {
    pub fn new(puzzle: &Pyramid, start: &Board) -> Self {
        let kinds = |of: &dyn Fn([Pattern; 3]) -> [Pattern; 3]| {
            let mut kinds: Vec<_> = puzzle.tiles.iter().map(|tile| tile::kind_of(of(tile.sides))).collect();
            kinds.sort_unstable();
            kinds
        };
        let has_mirror_images =
            kinds(&|sides| sides) == kinds(&|[a, b, c]| [c, b, a].map(|side| puzzle.mate(side)));
        let mut symmetries = puzzle.layout.symmetries();
        symmetries.retain(|symmetry| has_mirror_images || !symmetry.reflects);
        let half_edges = 0..puzzle.layout.facing.len();
        Self {
            symmetries,
            fixed: half_edges.clone().filter(|half_edge| start.0[half_edge / 3].is_some()).collect(),
            shown: half_edges.map(|half_edge| puzzle.shown(start, half_edge).unwrap_or(0)).collect(),
            total: 0,
            unreported: Counts::default(),
        }
    }

    pub fn add(&mut self, board: &Partial, probe: &mut Probe) {
        for (way, place) in board.path.iter().zip(&board.places) {
            self.shown.as_chunks_mut().0[*place] = board.ways[usize::from(*way)].sides;
        }
        let gives_lesser_solution = |symmetry: &Symmetry| {
            let image = |half_edge: usize| {
                let pattern = self.shown[symmetry.half_edges[half_edge]];
                if symmetry.reflects { board.puzzle.mate(pattern) } else { pattern }
            };
            (0..self.shown.len()).map(image).lt(self.shown.iter().copied())
                && self.fixed.iter().all(|half_edge| image(*half_edge) == self.shown[*half_edge])
        };
        let is_least = |reflects: bool| {
            !self
                .symmetries
                .iter()
                .filter(|symmetry| symmetry.reflects == reflects)
                .any(gives_lesser_solution)
        };
        let leads_rotations = is_least(false);
        let leads_all = leads_rotations && is_least(true);
        self.unreported.raw += 1;
        self.unreported.up_to_rotation += u64::from(leads_rotations);
        self.unreported.distinct += u64::from(leads_all);
        self.total += 1;
        if self.total < BATCH || self.unreported.raw == BATCH {
            self.report(probe);
        }
    }

    pub fn report(&mut self, probe: &mut Probe) {
        probe.counted(std::mem::take(&mut self.unreported));
    }
}
