//! The loop index, which lets an insertion point meet only the loops that are likely to help there.
//!
//! The *cost* of an insertion is the number of turns that it adds to the skeleton. A loop is worth
//! inserting if it is cheap, or if it solves enough triangles to pay for its cost. So there are three
//! kinds of list, and the cost decides which kind a loop goes into:
//!
//! - A cheap insertion must cancel with the turns around it. It is listed under those turns, its
//!   *context*.
//! - A dearer one must solve several triangles. It is listed under *pairs* of its triangles, each
//!   with the corner that it goes to.
//! - The dearest must finish the solution. It is listed under its *whole effect*.
//!
//! The index lists the loop whose effect matches the residue. What gets inserted is its inverse.

mod builder;
mod layout;
pub(super) mod lists;
pub(super) mod signature;
mod variants;

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use self::builder::BuiltIndex;
pub(super) use self::layout::IndexArrays;
use self::layout::IndexSizes;
use super::{loop_files, loops};
use crate::model::Puzzle;
use crate::puzzles::pentultimate::Pentultimate;
use crate::solver::{Halt, Probe, Table, TableCache, TableKey};

const TABLE_VERSION: u32 = 3;
const LEAST_TURNS: usize = 10;
/// Longer loops are in the window index only.
const MAX_TURNS: usize = 14;
/// The size of each index in megabytes, by its longest loop from [`LEAST_TURNS`] on.
const SUPER_MEGABYTES: [u64; 5] = [28, 52, 101, 202, 263];
const PLAIN_MEGABYTES: [u64; 5] = [69, 115, 184, 291, 357];
/// The table is copied in pieces of this size, with a check for a cancel after each.
const COPY_BYTES: usize = 1 << 22;

pub(super) struct LoopIndex {
    table: Table,
    sizes: IndexSizes,
}

impl LoopIndex {
    /// Opens the index of the loops of up to `max_turns` turns, and builds it if it is not stored. If that would
    /// take more than `room` bytes, it is one of shorter loops.
    pub fn open(
        puzzle: &Pentultimate,
        max_turns: usize,
        room: u64,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<Arc<Self>, Halt> {
        let megabytes = if puzzle.is_plain() { PLAIN_MEGABYTES } else { SUPER_MEGABYTES };
        let bytes_for = |turns: usize| megabytes[turns - LEAST_TURNS] * 1_000_000;

        let wanted_turns = max_turns.min(MAX_TURNS);
        let max_turns =
            (LEAST_TURNS..=wanted_turns).rfind(|turns| bytes_for(*turns) <= room).unwrap_or(LEAST_TURNS);
        if max_turns < wanted_turns {
            probe.note(format!("to fit in the memory budget, the loop index ends at {max_turns} turns, so solutions are longer"));
        }

        let id = puzzle.info().id;
        let name = format!("short-loops-{max_turns}");
        cache.shared(&format!("{id} {name}"), bytes_for(max_turns), probe, |probe| {
            let mut loops = loop_files::shipped(puzzle.is_plain(), MAX_TURNS);
            loops.retain(|turns| {
                loops::effect(turns).disturbed_count() <= loop_files::MAX_DISTURBED_IN_LOOP_INDEX[turns.len()]
            });
            let definition_hash = xxh3_64(&loops.concat());
            let key = TableKey { definition_hash, ..TableKey::new(&id, &name, TABLE_VERSION) };
            Self::load_or_build(&key, cache, probe, |probe| BuiltIndex::new(&loops, max_turns, probe))
        })
    }

    /// The cache must know a table's size beforehand, but this one's is known only once it is built.
    /// So the sizes are a tiny table of their own. `build` runs at most once, if either is missing.
    fn load_or_build(
        key: &TableKey,
        cache: &TableCache,
        probe: &mut Probe,
        build: impl Fn(&mut Probe) -> Result<BuiltIndex, Halt>,
    ) -> Result<Self, Halt> {
        let mut already_built = None;

        let sizes_key = TableKey { name: format!("{}-sizes", key.name), ..key.clone() };
        let sizes_table = cache.stored(&sizes_key, size_of::<IndexSizes>(), probe, |bytes, probe| {
            let built = build(probe)?;
            bytes.copy_from_slice(bytemuck::bytes_of(&built.arrays().sizes()));
            already_built = Some(built);
            Ok(())
        })?;
        let sizes: IndexSizes = *bytemuck::from_bytes(&sizes_table);

        let table = cache.stored(key, sizes.table_bytes(), probe, |bytes, probe| {
            let built = match already_built {
                Some(built) => built,
                None => build(probe)?,
            };
            copy_into_table(built.arrays(), bytes, probe)
        })?;
        Ok(Self { table, sizes })
    }

    pub fn arrays(&self) -> IndexArrays<'_> {
        IndexArrays::in_table(&self.table, self.sizes)
    }
}

fn copy_into_table(arrays: IndexArrays<'_>, table: &mut [u8], probe: &mut Probe) -> Result<(), Halt> {
    let mut copied = 0;
    for array in arrays.as_bytes() {
        for piece in array.chunks(COPY_BYTES) {
            table[copied..copied + piece.len()].copy_from_slice(piece);
            copied += piece.len();
            probe.poll()?;
        }
    }
    Ok(())
}
