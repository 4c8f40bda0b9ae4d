//! `staged`: places the pentagons, twists them, places the triangles, and twists those.

mod stage;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::model::{Move, Puzzle, Solution};
use crate::puzzles::pentultimate::geometry::SUPER;
use crate::puzzles::pentultimate::macros::{Meeting, Packed, Regard, Step};
use crate::puzzles::pentultimate::sequence::Sequence;
use crate::puzzles::pentultimate::{Address, PIECES, Pentultimate, TRIANGLES};
use crate::puzzles::twisty::Pattern;
use crate::settings::{Form, Settings};
use crate::solver::{Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task, Traversal};
use stage::MacroStage;

const PLACE_PENTAGONS: &str = "Place pentagons";
const TABLE_BYTES: u64 = 5_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Staged {
    width: usize,
}

impl Default for Staged {
    fn default() -> Self {
        Self { width: 4 }
    }
}

impl Settings for Staged {
    fn describe(&mut self, form: &mut Form) {
        let help =
            "How many positions a stage keeps after each macro. More is slower, and saves a few turns.";
        form.integer("width", help, &mut self.width, 1..=1000);
    }
}

pub(crate) struct Tables {
    pentagon_places: Meeting,
    stages: [MacroStage; 3],
}

/// The solution so far. The search itself holds the puzzle with pentagon 0 at home.
#[derive(Clone)]
struct Progress {
    held: Address,
    state: Packed,
    solution: Solution,
}

impl Progress {
    fn new(start: &Pattern, held: Address) -> Self {
        Self {
            held,
            state: Packed::new(&SUPER.compose(&start.to_transformation(), held.inverse().effect())),
            solution: Solution::default(),
        }
    }

    /// The moves that make `turns` on the puzzle as it is held.
    fn moves(&self, turns: &Sequence) -> Vec<Move> {
        turns.rotated(self.held).moves()
    }

    /// The moves from the task's start to the end of `turns`.
    fn path(&self, turns: &Sequence) -> Vec<Move> {
        [self.solution.moves.clone(), self.moves(turns)].concat()
    }

    /// Makes the turns, and returns them as moves.
    fn make(&mut self, turns: &Sequence) -> Solution {
        self.state = self.state.then(&Packed::new(&turns.effect()));
        Solution::new(self.moves(turns))
    }
}

impl Solver<Pentultimate> for Staged {
    type Tables = Arc<Tables>;

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "staged",
            summary: "Places the pentagons, twists them, places the triangles and twists them, by macros.",
            proves: "Nothing: it solves any state at once, but not in the fewest turns.",
            node: "a position whose next turns, or next macros, are examined",
            traversal: Traversal::Jumping,
            cuts: vec!["fixes nothing".to_owned(), "outside the beam".to_owned()],
            counters: &["macros tried"],
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _: &Pentultimate, cache: &TableCache, probe: &mut Probe) -> Result<Arc<Tables>, Halt> {
        cache.shared("the staged solver's macros", TABLE_BYTES, probe, |_| {
            Ok(Tables { pentagon_places: Meeting::new(Regard::Place, 3), stages: MacroStage::all() })
        })
    }

    fn solve(
        &self,
        task: &Task<'_, Pentultimate>,
        tables: &Arc<Tables>,
        probe: &mut Probe,
    ) -> Result<Proof, Halt> {
        let mut solution = Solution::default();
        if !task.puzzle.is_solved(task.start) {
            let mut progress = place_pentagons(task, &tables.pentagon_places, probe)?;
            for stage in &tables.stages[usize::from(task.puzzle.is_plain())..] {
                stage.run(self.width, &mut progress, probe)?;
            }
            solution = progress.solution;
        }
        let length = solution.moves.len();
        if let Some(limit) = task.limits.length.filter(|limit| length > *limit as usize) {
            return Err(Halt::GaveUp(format!("its solution has {length} turns, over the limit of {limit}")));
        }
        probe.found(solution)?;
        Ok(Proof::Nothing)
    }
}

/// Brings every pentagon to its place in the fewest turns, and of those ways the one that leaves most right.
fn place_pentagons(
    task: &Task<'_, Pentultimate>,
    meeting: &Meeting,
    probe: &mut Probe,
) -> Result<Progress, Halt> {
    probe.phase(PLACE_PENTAGONS);
    let first = Address::of_first_pentagon(&task.start.to_transformation());
    // Where pentagon 0 has no twist, the puzzle may be held in any of five ways round it.
    let holds = Address::all()
        .filter(|held| *held == first || task.puzzle.is_plain() && held.species == first.species);
    let starts: Vec<Progress> = holds.map(|held| Progress::new(task.start, held)).collect();
    let counted = if task.puzzle.is_plain() { TRIANGLES } else { 0..PIECES };
    let mut length = 0;
    loop {
        let mut placed = Vec::new();
        for start in &starts {
            meeting.search(&start.state, length, &mut |step| match step {
                Step::Expanding(turns) => probe.expand(turns.len(), || start.path(&Sequence(turns.to_vec()))),
                Step::Solved(turns) => {
                    let mut progress = start.clone();
                    let moves = progress.make(&Sequence(turns.to_vec()));
                    progress.solution.push_group(PLACE_PENTAGONS, false, moves);
                    placed.push(progress);
                    Ok(())
                }
            })?;
        }
        let wrong = |progress: &Progress| {
            progress.state.differences(&Packed::solved(), counted.clone(), Regard::PlaceAndTwist)
        };
        if let Some(best) = placed.into_iter().min_by_key(wrong) {
            return Ok(best);
        }
        length += 1;
    }
}
