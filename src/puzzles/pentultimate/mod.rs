//! The Pentultimate: a dodecahedron cut through its centre parallel to each face.

pub(crate) mod geometry;
mod puzzle;
#[cfg(test)]
mod search_tests;
mod shape;
mod state_text;
#[cfg(test)]
mod tests;
mod turn;

pub(crate) use geometry::{Address, PENTAGONS, PIECES, TRIANGLES};
pub(crate) use puzzle::Pentultimate;
pub(crate) use turn::Turn;
