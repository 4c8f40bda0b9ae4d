//! The two indexes of loops together, and how the beam names a loop in either.

use super::index::IndexArrays;
use super::junction::Junction;
use super::loops::PlacedLoop;
use super::windows::{TurnWindow, WindowArrays};
use crate::puzzles::pentultimate::turn_code::TurnCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LoopNumber {
    /// Among the loop index's variants.
    Variant(u32),
    /// Among the window index's records.
    Record(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Indexes<'a> {
    pub loops: IndexArrays<'a>,
    pub windows: WindowArrays<'a>,
}

impl Indexes<'_> {
    /// The loop that was found at this point of a skeleton with these turns.
    pub fn placed_loop(&self, number: LoopNumber, turns: &[TurnCode], point: usize) -> PlacedLoop {
        match number {
            LoopNumber::Variant(variant) => {
                let image = self.loops.variants[variant as usize].turns();
                PlacedLoop::new(Junction::at(turns, point).to_standard, image.iter().copied())
            }
            LoopNumber::Record(record) => self.windows.placed_loop(&TurnWindow::of(&turns[point..]), record),
        }
    }
}
