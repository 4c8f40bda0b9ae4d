//! One pattern database: the exact distance from solved of every arrangement of some pieces.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::PieceSet;
use super::fill::{FAR, distance, fill};
use super::ranking::{OWN_LANE, Ranking};
use crate::puzzles::twisty::space::Space;
use crate::search::move_space::MoveSet;
use crate::search::set_bits::set_bits;
use crate::solver::{Halt, Probe, Table, TableCache, TableKey};

const VERSION: u32 = 1;
/// The histogram follows the entries, in little-endian words.
const HISTOGRAM_BYTES: usize = FAR * size_of::<u64>();

pub(super) struct Database {
    ranking: Ranking,
    table: Table,
}

impl Database {
    pub fn fetch(
        space: &Space,
        pattern: &PieceSet,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<Arc<Self>, Halt> {
        let (name, bytes) = (pattern.name(space), pattern.bytes(space));
        cache.shared(&format!("the {} pattern database {name}", space.puzzle_id), bytes, probe, |probe| {
            let too_large =
                || Halt::GaveUp(format!("the pattern database {name} has too many entries to number"));
            let ranking = Ranking::new(space, pattern).ok_or_else(too_large)?;
            let key = TableKey {
                definition_hash: xxh3_64(space.steps.as_flattened()),
                ..TableKey::new(&space.puzzle_id, &format!("pattern-{}", name.replace('+', "-")), VERSION)
            };
            let table = cache.stored(&key, bytes as usize + HISTOGRAM_BYTES, probe, |table, probe| {
                let (entries, tail) = table.split_at_mut(bytes as usize);
                let histogram =
                    fill(space, &ranking, entries, &format!("Building pattern database {name}"), probe)?;
                tail.copy_from_slice(histogram.map(u64::to_le_bytes).as_flattened());
                Ok(())
            })?;
            Ok(Self { ranking, table })
        })
    }

    /// The entries at each distance, from 0 to the greatest.
    pub fn histogram(&self) -> Vec<u64> {
        let words = self.table[self.table.len() - HISTOGRAM_BYTES..].as_chunks().0;
        words.iter().map(|word| u64::from_le_bytes(*word)).take_while(|count| *count > 0).collect()
    }

    pub fn distance(&self, state: &[u8]) -> usize {
        distance(&self.table, self.ranking.index(&self.ranking.children(state), OWN_LANE))
    }

    /// Those of `moves` that lead to a distance of at most `allowed`. No branch depends on an
    /// entry, so the processor fetches them all side by side.
    #[inline]
    pub fn within(&self, state: &[u8], moves: MoveSet, allowed: usize) -> MoveSet {
        let (ranks, table) = (self.ranking.children(state), &*self.table);
        let is_within = |mv: usize| distance(table, self.ranking.index(&ranks, mv)) <= allowed;
        set_bits(moves).fold(0, |kept, mv| kept | MoveSet::from(is_within(mv)) << mv)
    }
}
