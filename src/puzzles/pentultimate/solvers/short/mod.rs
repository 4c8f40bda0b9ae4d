//! `short`: solves the pentagons in the fewest turns, then the triangles by inserting loops.

mod beam;
mod context;
mod expansion;

mod filing;
mod frontier;
mod group;
mod index;
mod insertion;
mod job;
mod loop_files;
mod loops;
mod schedule;
mod score;
mod skeletons;
mod stock;
#[cfg(test)]
mod tests;
mod triangles;
mod vector;

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use self::filing::Filing;
use self::index::Index;
#[cfg(feature = "internals")]
pub(crate) use self::loop_files::finder::regenerate_loop_files;
use self::skeletons::Skeletons;
use super::Staged;
use crate::model::Puzzle;
use crate::puzzles::pentultimate::Pentultimate;
use crate::settings::{Form, Settings};
use crate::solver::{Halt, Probe, Proof, Solver, SolverInfo, TableCache, TableKey, Task};

// These follow the causes and the counter of `staged`, which gives the first answer.
const CUT_FILTER: usize = 2;
const CUT_SIGNATURE: usize = 3;
const CUT_SCORE: usize = 4;
const FILTER_PROBES: usize = 1;
const SKELETONS: usize = 2;
const LOOPS_COMPARED: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Short {
    pub width: usize,
    pub loop_length: usize,
    pub widens: bool,
    pub uses_vectors: bool,
}

impl Default for Short {
    fn default() -> Self {
        Self { width: 450, loop_length: 14, widens: true, uses_vectors: true }
    }
}

impl Settings for Short {
    fn describe(&mut self, form: &mut Form) {
        let help = "Beam width: the words of each length that are expanded. Time grows in proportion.";
        form.integer("beam", help, &mut self.width, 1..=schedule::MAX_WIDTH as u64);
        let help = "The longest loop that may be inserted. Each value has a table of its own.";
        form.integer("loops", help, &mut self.loop_length, 10..=14).unit("turns");
        let help = "Given a time limit, ignore `beam` and use the widest beam that fits in the limit.";
        form.flag("widen", help, &mut self.widens);
        let help = "Use vector instructions where the processor has them. The answer is the same.";
        form.flag("vector", help, &mut self.uses_vectors);
    }
}

pub(crate) struct Tables {
    skeletons: Arc<Skeletons>,
    index: Arc<Index>,
    staged: <Staged as Solver<Pentultimate>>::Tables,
}

impl Solver<Pentultimate> for Short {
    type Tables = Tables;

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "short",
            summary: "Solves the pentagons in the fewest turns, then the triangles by a beam search over inserted loops.",
            proves: "That a solution is shortest, always up to 9 turns and usually up to 12; nothing about longer ones.",
            node: "a word whose next turns are tried, or in the beam a word whose insertions are tried",
            parallel: true,
            cuts: [
                Staged::default().info().cuts,
                ["pentagon filter", "too few triangles match", "score"].map(str::to_owned).to_vec(),
            ]
            .concat(),
            counters: &["macros tried", "filter look-ups", "skeletons", "loops compared"],
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, puzzle: &Pentultimate, cache: &TableCache, probe: &mut Probe) -> Result<Tables, Halt> {
        let (id, is_plain) = (puzzle.info().id, puzzle.is_plain());
        let skeletons = Skeletons::shared(puzzle, cache, probe)?;
        let name = format!("short-loops-{}", self.loop_length);
        let most_bytes = if self.loop_length > 12 { 250_000_000 } else { 100_000_000 };
        let index = cache.shared(&format!("{id} {name}"), most_bytes, probe, |probe| {
            let words = loop_files::shipped(is_plain);
            let key = TableKey { definition_hash: xxh3_64(&words.concat()), ..TableKey::new(&id, &name, 2) };
            Index::open(&key, cache, probe, |probe| Filing::new(&words, self.loop_length, probe))
        })?;
        Ok(Tables { skeletons, index, staged: Staged::default().prepare(puzzle, cache, probe)? })
    }

    fn solve(
        &self,
        task: &Task<'_, Pentultimate>,
        tables: &Tables,
        probe: &mut Probe,
    ) -> Result<Proof, Halt> {
        schedule::solve(self, task, tables, probe)
    }
}
