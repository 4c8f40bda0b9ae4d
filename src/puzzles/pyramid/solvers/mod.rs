//! The pyramid's solvers. All of them leave the tiles of the start where they lie.

mod annealing;
mod arrangement;
mod backtrack;
mod baseline;
mod exhaustive;
mod genetic;
mod order;
mod partial;
mod propagate;
mod sampling;
mod scanning;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use annealing::Annealing;
pub(crate) use baseline::Baseline;
pub(crate) use genetic::Genetic;
pub(crate) use propagate::Propagate;
pub(crate) use scanning::Scanning;

use super::Pyramid;
use crate::solver::{Halt, Task};

/// Indexes into [`super::STEP_KINDS`].
const ADDED: usize = 0;
const REMOVED: usize = 1;
const TURNED: usize = 2;

/// The length limit, if it is too short to fill the empty places.
fn short_limit(task: &Task<'_, Pyramid>) -> Option<u32> {
    task.limits.length.filter(|limit| (*limit as usize) < task.start.empty_places().len())
}

/// How a solver that proves nothing meets such a limit.
fn give_up_if_limit_is_short(task: &Task<'_, Pyramid>) -> Result<(), Halt> {
    short_limit(task)
        .map_or(Ok(()), |limit| Err(Halt::GaveUp(format!("there are more than {limit} empty places"))))
}

/// "1 edge does not match", or the plural.
fn mismatches_text(count: usize) -> String {
    if count == 1 { "1 edge does not match".to_owned() } else { format!("{count} edges do not match") }
}
