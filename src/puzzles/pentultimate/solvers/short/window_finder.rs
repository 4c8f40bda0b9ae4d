//! Finds the insertions into one skeleton that replace a window of its turns.

use std::ops::Range;

use super::group::GROUP;
use super::index::signature::MismatchLimits;
use super::triangles::TriangleEffect;
use super::windows::{TurnWindow, WINDOW_TURNS, WindowArrays, WindowQuery};
use crate::puzzles::pentultimate::turn_code::TurnCode;
use crate::search::prefetch::prefetch_at;

/// The start of a list is asked for this many points before it is read. The processor fetches the rest by itself.
const POINTS_AHEAD: usize = 2;
const RECORDS_ASKED_FOR: usize = 40;

/// A loop that leaves few enough triangles unsolved for its cost.
#[derive(Clone, Copy)]
pub(super) struct WindowMatch {
    pub point: usize,
    pub window: TurnWindow,
    pub record: u32,
    pub cost: usize,
}

pub(super) struct WindowFinder<'a> {
    index: WindowArrays<'a>,
    /// By point.
    lists: Vec<(TurnWindow, Range<usize>)>,
    pub matches: Vec<WindowMatch>,
}

impl<'a> WindowFinder<'a> {
    pub fn new(index: WindowArrays<'a>) -> Self {
        Self { index, lists: Vec::new(), matches: Vec::new() }
    }

    /// Finds the list of each point.
    pub fn begin(&mut self, turns: &[TurnCode]) {
        self.lists.clear();
        for turns in turns.windows(WINDOW_TURNS) {
            let window = TurnWindow::of(turns);
            let list = self.index.list_of(&window);
            self.lists.push((window, list));
        }
    }

    /// Fills `matches`, and counts the loops that it has compared. `prefixes` gives the effect of the turns before each point.
    #[inline(always)]
    pub fn compare(
        &mut self,
        turns: &[TurnCode],
        prefixes: impl Iterator<Item = TriangleEffect>,
        residue_at_start: &TriangleEffect,
        limits: &MismatchLimits,
    ) -> u64 {
        let unsolved = residue_at_start.disturbed();
        let unsolved_count = unsolved.count_ones() as usize;
        let mut compared = 0;
        self.matches.clear();

        for (point, ((window, list), prefix)) in self.lists.iter().zip(prefixes).enumerate() {
            if let Some((_, later_list)) = self.lists.get(point + POINTS_AHEAD) {
                // Two records are less than a cache line.
                for record in later_list.clone().take(RECORDS_ASKED_FOR).step_by(2) {
                    prefetch_at(self.index.records, record);
                }
            }

            let records = &self.index.records[list.clone()];
            if records.first().is_none_or(|record| record.disturbed_count() > unsolved_count) {
                continue;
            }

            let canonical_corner = &GROUP.symmetry(window.to_canonical).triangles;
            let (residue, disturbed) = residue_at_start
                .conjugated(unsolved, |corner| canonical_corner[usize::from(prefix.image_of(corner))]);
            let query = WindowQuery::new(turns, point, window, &residue, disturbed);

            for (position, record) in records.iter().enumerate() {
                if record.disturbed_count() > unsolved_count {
                    break;
                }
                compared += 1;

                // The cost takes longer to work out, and the limit of no cost refuses nearly all.
                let mismatches = record.mismatches(&query);
                if mismatches < limits[0] && mismatches < limits[record.cost(&query)] {
                    self.matches.push(WindowMatch {
                        point,
                        window: *window,
                        record: (list.start + position) as u32,
                        cost: record.cost(&query),
                    });
                }
            }
        }
        compared
    }
}
