//! The solvers tuned for the 3x3x3, on their own compact cube and coordinates.

mod answer;
mod coordinates;
mod cubies;
mod grid;
mod guide;
mod lanes;
mod optimal;
mod symmetry;
#[cfg(test)]
mod tests;
mod thistlethwaite;
mod turns;
mod two_phase;

pub(crate) use optimal::Optimal;
pub(crate) use thistlethwaite::Thistlethwaite;
pub(crate) use two_phase::TwoPhase;

use crate::solver::TableKey;

/// Raise the version whenever a coordinate's numbering or a table's layout changes.
fn table_key(name: &str) -> TableKey {
    TableKey::new("cube", name, 1)
}
