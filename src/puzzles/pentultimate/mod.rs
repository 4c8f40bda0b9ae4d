//! The Pentultimate: a dodecahedron cut through its centre parallel to each face.

mod families;
pub(crate) mod geometry;
pub(crate) mod macros;
mod original_save;
mod packed;
mod pentagon_search;
mod puzzle;
#[cfg(test)]
mod search_tests;
mod sequence;
mod shape;
pub(crate) mod solvers;
mod state_text;
#[cfg(test)]
mod tests;
mod turn;
mod turn_code;

pub(crate) use geometry::{Address, PIECES};
pub(crate) use puzzle::Pentultimate;
pub(crate) use turn::Turn;
