//! A sequence that solves the pentagons, and the insertion of a loop into it.

use std::ops::Range;

use super::group::GROUP;
use super::loops::{PlacedLoop, closing_rotation};
use crate::puzzles::pentultimate::turn_code::{TurnCode, axis, inverted, merged};

/// The origin of a turn that no insertion brought.
const BASE_SKELETON: u8 = 0;

/// A skeleton, with where each of its turns came from. No two neighbouring turns share an axis.
#[derive(Clone, Debug, Default)]
pub(super) struct Skeleton {
    pub turns: Vec<TurnCode>,
    /// For each turn, [`BASE_SKELETON`] or the number of its insertion, from 1.
    origins: Vec<u8>,
    insertion_count: u8,
}

impl Skeleton {
    /// A skeleton with no insertions. Neighbouring turns that share an axis are merged.
    pub fn new(turns: &[TurnCode]) -> Self {
        let mut skeleton = Self::default();
        skeleton.set_to_base(turns);
        skeleton
    }

    /// The same as [`Self::new`], in memory that is already allocated.
    pub fn set_to_base(&mut self, turns: &[TurnCode]) {
        self.turns.clear();
        self.origins.clear();
        self.insertion_count = 0;
        for turn in turns {
            self.push(*turn, BASE_SKELETON);
        }
    }

    /// Becomes `parent` with the inverse of a loop inserted before its turn `point`.
    pub fn set_to_insertion(&mut self, parent: &Self, point: usize, placed_loop: &PlacedLoop) {
        let actual_loop = placed_loop.turns();
        self.turns.clear();
        self.turns.extend(&parent.turns[..point]);
        self.origins.clear();
        self.origins.extend(&parent.origins[..point]);
        self.insertion_count = parent.insertion_count + 1;

        // The inverse loop begins by undoing the closing rotation. No turn stands for that, so all
        // the turns from here on are renamed by it.
        let new_turns = inverted(actual_loop).chain(parent.turns[point..].iter().copied());
        let new_origins = std::iter::repeat_n(self.insertion_count, actual_loop.len())
            .chain(parent.origins[point..].iter().copied());
        for (turn, origin) in GROUP.image(closing_rotation(actual_loop), new_turns).zip(new_origins) {
            self.push(turn, origin);
        }
    }

    /// Appends a turn, which may cancel the last one or merge with it. A merged turn keeps the
    /// origin of the earlier.
    #[inline]
    fn push(&mut self, turn: TurnCode, origin: u8) {
        let Some(last) = self.turns.pop_if(|last| axis(*last) == axis(turn)) else {
            self.turns.push(turn);
            self.origins.push(origin);
            return;
        };

        if let Some(both) = merged(last, turn) {
            self.turns.push(both);
        } else {
            self.origins.pop();
        }
    }

    /// From the first to the last turn that is left of an insertion, by its number from 1. The span of
    /// a later insertion lies wholly inside it or wholly outside.
    pub fn span_of(&self, insertion: u8) -> Option<Range<usize>> {
        let first = self.origins.iter().position(|origin| *origin == insertion)?;
        let last = self.origins.iter().rposition(|origin| *origin == insertion)?;
        Some(first..last + 1)
    }
}
