//! The window index, which holds long loops under the five turns that they begin with.
//!
//! A long loop pays only where much of it cancels. If its first five turns are the skeleton's next five,
//! the *window*, then to insert its inverse replaces the window with the rest of the loop. The loop index
//! would list each loop under many contexts. This one holds each way to write it once, and works the
//! cost out as it reads.

mod builder;
mod record;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bytemuck::cast_slice;
use xxhash_rust::xxh3::xxh3_64;

pub(super) use self::record::{WindowQuery, WindowRecord};
use super::group::{GROUP, SymmetryNumber};
use super::loop_files;
use super::loops::PlacedLoop;
use crate::model::Puzzle;
use crate::puzzles::pentultimate::Pentultimate;
use crate::puzzles::pentultimate::turn_code::{TURN_CODES, TurnCode};
use crate::solver::{Halt, Probe, Table, TableCache, TableKey};

const TABLE_VERSION: u32 = 1;

pub(super) const WINDOW_TURNS: usize = 5;
/// A canonical window begins with one of the first two turns.
const LIST_COUNT: usize = 2 * TURN_CODES.pow(WINDOW_TURNS as u32 - 1);
/// The table begins with where each list does, and where the last ends. One more number aligns the records.
const STARTS_BYTES: usize = (LIST_COUNT + 2) * size_of::<u32>();

/// Five turns of a skeleton or a loop, as their canonical image.
#[derive(Clone, Copy)]
pub(super) struct TurnWindow {
    turns: [TurnCode; WINDOW_TURNS],
    /// The symmetry that gives that image.
    pub to_canonical: SymmetryNumber,
}

impl TurnWindow {
    /// The images of the first five of `turns` that make the first two canonical. The canonical one comes first.
    #[inline(always)]
    fn both_images(turns: &[TurnCode]) -> [Self; 2] {
        let [one, other] = GROUP.canonical_symmetries(turns[0], turns[1]).map(|to_canonical| {
            let mut window = Self { turns: [0; WINDOW_TURNS], to_canonical };
            for (slot, turn) in window.turns.iter_mut().zip(GROUP.image(to_canonical, turns.iter().copied()))
            {
                *slot = turn;
            }
            window
        });
        if other.list() < one.list() { [other, one] } else { [one, other] }
    }

    /// The first five of `turns`.
    #[inline(always)]
    pub fn of(turns: &[TurnCode]) -> Self {
        Self::both_images(turns)[0]
    }

    #[inline(always)]
    fn list(&self) -> usize {
        self.turns.iter().fold(0, |list, turn| list * TURN_CODES + usize::from(*turn))
    }
}

pub(super) struct WindowIndex {
    table: Table,
}

impl WindowIndex {
    pub fn most_bytes(max_turns: usize) -> usize {
        if max_turns > 12 { 55_000_000 } else { 4_000_000 }
    }

    /// Opens the index of the loops of up to `max_turns` turns, and builds it if it is not stored.
    pub fn open(
        puzzle: &Pentultimate,
        max_turns: usize,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<Arc<Self>, Halt> {
        let id = puzzle.info().id;
        let name = format!("short-windows-{max_turns}");
        let most_bytes = Self::most_bytes(max_turns);

        cache.shared(&format!("{id} {name}"), most_bytes as u64, probe, |probe| {
            let definition_hash = xxh3_64(loop_files::text(puzzle.is_plain()).concat().as_bytes());
            let key = TableKey { definition_hash, ..TableKey::new(&id, &name, TABLE_VERSION) };
            let table = cache.stored_of_any_length(&key, most_bytes, probe, |probe| {
                builder::build(&loop_files::shipped(puzzle.is_plain(), max_turns), probe)
            })?;
            Ok(Self { table })
        })
    }

    pub fn arrays(&self) -> WindowArrays<'_> {
        let (starts, records) = self.table.split_at(STARTS_BYTES);
        WindowArrays { list_starts: cast_slice(starts), records: cast_slice(records) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct WindowArrays<'a> {
    list_starts: &'a [u32],
    /// List after list. Within a list, the least disturbing loops come first.
    pub records: &'a [WindowRecord],
}

impl WindowArrays<'_> {
    /// The positions of the records that begin with the window.
    #[inline(always)]
    pub fn list_of(&self, window: &TurnWindow) -> std::ops::Range<usize> {
        let list = window.list();
        self.list_starts[list] as usize..self.list_starts[list + 1] as usize
    }

    /// The loop of a record in the list of `window`, for the turns that the window was made of.
    pub fn placed_loop(&self, window: &TurnWindow, record: u32) -> PlacedLoop {
        let turns = window.turns.into_iter().chain(self.records[record as usize].later_turns());
        PlacedLoop::new(window.to_canonical, turns)
    }
}
