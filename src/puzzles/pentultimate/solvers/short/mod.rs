//! `short`: solves the pentagons in the fewest turns, and then the triangles by insertions.
//!
//! This is the method of fewest-moves solving. `docs/solvers/short.md` explains it, with an example.
//!
//! - A *skeleton* is a sequence of turns that solves the pentagons. What it leaves of the triangles
//!   is its *residue*. A *base* skeleton is one that the pentagon search found.
//! - A *loop* is a sequence that leaves the pentagons as they were, and so changes only triangles.
//! - An *insertion* puts a loop between two turns of a skeleton. That makes another skeleton, with
//!   another residue. One whose residue is solved is a solution.
//!
//! | To see | Read |
//! |---|---|
//! | The order of a run | `Short::solve` below, then `schedule` |
//! | How base skeletons are found | `skeleton_search`, `pentagon_table` |
//! | Which skeletons are expanded | `beam`, `frontier`, `score` |
//! | How insertions are found and made | `insertion_finder`, `window_finder`, `junction`, `skeleton` |
//! | Where they are looked up | `indexes`, `index`, `windows` |
//! | How a solution is explained | `stages` |
//! | Where the loops come from | `loops`, `loop_files` |
//! | The arithmetic under it all | `problem`, `triangles`, `corners`, `group` |

mod beam;
mod corners;
mod counters;
mod frontier;
mod group;
mod index;
mod indexes;
mod insertion_finder;
mod junction;
mod loop_files;
mod loops;
mod mixing;
mod pentagon_table;
mod problem;
mod schedule;
mod score;
mod skeleton;
mod skeleton_search;
mod stages;
#[cfg(test)]
mod tests;
mod triangles;
mod window_finder;
mod windows;

use std::sync::Arc;

use self::index::LoopIndex;
use self::indexes::Indexes;
#[cfg(feature = "internals")]
pub(crate) use self::loop_files::finder::regenerate_loop_files;
use self::loops::MAX_LOOP_TURNS;
use self::pentagon_table::PentagonTable;
use self::problem::SkeletonProblem;
use self::schedule::{BeamSchedule, BeamWidth, MAX_WIDTH};
use self::skeleton_search::SkeletonSearch;
use self::windows::WindowIndex;
use super::staged::{Staged, StagedTables};
use crate::puzzles::pentultimate::Pentultimate;
use crate::search::vector::Avx2;
use crate::settings::{Form, Settings};
use crate::solver::{Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task, Traversal};

/// A length limit is settled by exhaustion if it is at most this many turns past the deepest filter.
const EXHAUSTIBLE_PAST_FILTER: usize = 6;

/// The large tables are taken only if this much of the memory budget is left.
const ROOM_FOR_LARGE_TABLES: u64 = 700_000_000;
/// What the loop index must leave for `staged` and for the beam.
const SPARE_BYTES: u64 = 10_000_000;
/// With small tables, the window index holds no longer loops than this.
const SMALL_WINDOW_LOOP_TURNS: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct Short {
    width: usize,
    max_loop_turns: usize,
    wants_large_tables: bool,
    widens: bool,
    uses_vectors: bool,
}

impl Default for Short {
    fn default() -> Self {
        Self {
            width: 450,
            max_loop_turns: MAX_LOOP_TURNS,
            wants_large_tables: true,
            widens: true,
            uses_vectors: true,
        }
    }
}

impl Settings for Short {
    fn describe(&mut self, form: &mut Form) {
        let help = "Beam width: the skeletons of each length that are expanded. Time grows in proportion.";
        form.integer("beam", help, &mut self.width, 1..=MAX_WIDTH as u64);

        let help = "The longest loop that may be inserted. A change builds new tables.";
        form.integer("loops", help, &mut self.max_loop_turns, 10..=MAX_LOOP_TURNS as u64).unit("turns");

        let help = "On the super puzzle they take 305 MB or 620 MB, and the large give shorter solutions. A memory budget under 700 MB always gets the small.";
        form.choice("tables", help, &mut self.wants_large_tables, &[("small", false), ("large", true)]);

        let help = "Given a time limit, ignore `beam` and use the widest beam that fits in the limit.";
        form.flag("widen", help, &mut self.widens);

        let help = "Use vector instructions where the processor has them. The answer is the same.";
        form.flag("vector", help, &mut self.uses_vectors);
    }
}

pub(crate) struct ShortTables {
    pentagons: Arc<PentagonTable>,
    loops: Arc<LoopIndex>,
    windows: Arc<WindowIndex>,
    staged: StagedTables,
}

impl ShortTables {
    fn indexes(&self) -> Indexes<'_> {
        Indexes { loops: self.loops.arrays(), windows: self.windows.arrays() }
    }
}

impl Solver<Pentultimate> for Short {
    type Tables = ShortTables;

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "short",
            summary: "Solves the pentagons in the fewest turns, then the triangles by a beam search over inserted loops.",
            proves: "That a solution is shortest, always up to 9 turns, and on the super puzzle usually up to 13 and sometimes 14.",
            node: "a sequence whose next turns are tried, or in the beam a skeleton whose insertions are tried",
            parallel: true,
            traversal: Traversal::Jumping,
            cuts: counters::CUT_CAUSES.map(str::to_owned).to_vec(),
            counters: &counters::COUNTERS,
            ..SolverInfo::default()
        }
    }

    fn prepare(
        &self,
        puzzle: &Pentultimate,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<ShortTables, Halt> {
        let is_large = self.wants_large_tables && probe.memory_left() >= ROOM_FOR_LARGE_TABLES;
        let window_loop_turns =
            if is_large { self.max_loop_turns } else { self.max_loop_turns.min(SMALL_WINDOW_LOOP_TURNS) };
        let other_bytes =
            pentagon_table::bytes(puzzle, is_large) + WindowIndex::most_bytes(window_loop_turns);
        let room = probe.memory_left().saturating_sub(other_bytes as u64 + SPARE_BYTES);

        // The loop index takes the most memory to build, so it comes before the others are there.
        Ok(ShortTables {
            loops: LoopIndex::open(puzzle, self.max_loop_turns, room, cache, probe)?,
            pentagons: pentagon_table::open(puzzle, is_large, cache, probe)?,
            windows: WindowIndex::open(puzzle, window_loop_turns, cache, probe)?,
            staged: Staged::default().prepare(puzzle, cache, probe)?,
        })
    }

    fn solve(
        &self,
        task: &Task<'_, Pentultimate>,
        tables: &ShortTables,
        probe: &mut Probe,
    ) -> Result<Proof, Halt> {
        let max_length = task.limits.length.map_or(usize::MAX, |length| length as usize);
        let problem = SkeletonProblem::new(task.start, max_length);
        let skeletons = SkeletonSearch::new(&problem, &tables.pentagons);
        let avx2 = Avx2::detect_if(self.uses_vectors);
        let mut schedule = BeamSchedule::new(&problem, skeletons, tables.indexes(), avx2, task.seed);

        if max_length <= tables.pentagons.filter_depth() + EXHAUSTIBLE_PAST_FILTER {
            schedule.exhaust_length_limit(probe)?;
            return schedule.conclusion();
        }

        schedule.try_short_solutions(probe)?;
        if problem.best_length().is_none() {
            give_first_answer(task, tables, probe)?;
        }

        let width = match task.limits.seconds {
            Some(time_limit) if self.widens => BeamWidth::FittedToTime(time_limit),
            _ => BeamWidth::Fixed(self.width),
        };
        schedule.run_beams(width, probe)?;
        schedule.conclusion()
    }
}

/// The wait for a first skeleton is sometimes long, and `staged` always answers at once. With its
/// answer in hand, a run that is cancelled or meets a limit still has a solution.
fn give_first_answer(
    task: &Task<'_, Pentultimate>,
    tables: &ShortTables,
    probe: &mut Probe,
) -> Result<(), Halt> {
    match Staged::default().solve_uncounted(task, &tables.staged, probe) {
        // It gives up where its answer is over the length limit, which the beam may still meet.
        Ok(_) | Err(Halt::GaveUp(_)) => Ok(()),
        Err(halt) => Err(halt),
    }
}
