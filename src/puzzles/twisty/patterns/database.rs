//! One pattern database: the exact distance from solved of every arrangement of some pieces.

use std::sync::Arc;

use super::choice::PieceSet;
use super::fill::{FAR, distance_at, fill};
use super::ranking::Ranking;
use crate::puzzles::twisty::space::TwistySpace;
use crate::search::move_space::MoveSet;
use crate::search::set_bits::set_bits;
use crate::solver::{Halt, Probe, Table, TableCache, TableKey};

/// Raise it whenever the ranking or the layout changes.
const VERSION: u32 = 1;
/// The histogram follows the entries, in little-endian words.
const HISTOGRAM_BYTES: usize = FAR * size_of::<u64>();

pub(crate) struct PatternDatabase {
    ranking: Ranking,
    table: Table,
}

impl PatternDatabase {
    /// Loads or builds the database that tracks `pieces`.
    pub fn open(
        space: &TwistySpace,
        pieces: &PieceSet,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<Arc<Self>, Halt> {
        let name = pieces.name(space);
        let entry_bytes = pieces.bytes(space);
        let description = format!("the {} pattern database {name}", space.puzzle_id);

        cache.shared_for(space.definition_hash, &description, entry_bytes, probe, |probe| {
            let Some(ranking) = Ranking::new(space, pieces) else {
                return Err(Halt::GaveUp(format!(
                    "the pattern database {name} has too many entries to number"
                )));
            };

            let entry_bytes = entry_bytes as usize;
            let table = cache.stored(
                &file_key(space, &name),
                entry_bytes + HISTOGRAM_BYTES,
                probe,
                |table, probe| {
                    let (entries, histogram_bytes) = table.split_at_mut(entry_bytes);
                    let label = format!("Building pattern database {name}");
                    let histogram = fill(space, &ranking, entries, &label, probe)?;
                    histogram_bytes.copy_from_slice(histogram.map(u64::to_le_bytes).as_flattened());
                    Ok(())
                },
            )?;
            Ok(Self { ranking, table })
        })
    }

    /// How many entries lie at each distance, from 0 to the greatest.
    pub fn histogram(&self) -> Vec<u64> {
        let (words, _) = self.table[self.table.len() - HISTOGRAM_BYTES..].as_chunks();
        words.iter().map(|word| u64::from_le_bytes(*word)).take_while(|count| *count > 0).collect()
    }

    pub fn distance(&self, state: &[u8]) -> usize {
        distance_at(&self.table, self.ranking.own_index(state))
    }

    /// Those of `moves` that lead to a distance of at most `allowed`. No branch depends on an
    /// entry, so the processor fetches them all side by side.
    #[inline]
    pub fn moves_within(&self, state: &[u8], moves: MoveSet, allowed: usize) -> MoveSet {
        let table = &*self.table;
        let ranks = self.ranking.children(state);

        let mut kept = 0;
        for mv in set_bits(moves) {
            let distance = distance_at(table, self.ranking.index(&ranks, mv));
            kept |= MoveSet::from(distance <= allowed) << mv;
        }
        kept
    }
}

fn file_key(space: &TwistySpace, name: &str) -> TableKey {
    let name = format!("pattern-{}", name.replace('+', "-"));
    TableKey {
        definition_hash: hash_in_file_name(space.definition_hash),
        ..TableKey::new(&space.puzzle_id, &name, VERSION)
    }
}

/// Version 0.1.0 named the files of these four definitions by another hash. They keep those names,
/// so that its files still load.
fn hash_in_file_name(definition_hash: u64) -> u64 {
    match definition_hash {
        0x69a3_9e8e_fffe_8073 => 0xda76_e2f0_dd98_1972, // cube
        0x6a89_b150_b239_9852 => 0xcdc9_26a2_5ac0_3008, // cube-2x2x2
        0x49db_afa2_cc60_7e30 => 0x5912_e8e5_bbf3_b565, // pentultimate
        0xe630_62e3_06c8_0d5c => 0xdb91_e672_20a5_c3f4, // pentultimate-plain
        other => other,
    }
}
