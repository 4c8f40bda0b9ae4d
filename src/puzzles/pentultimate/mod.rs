//! The Pentultimate: a dodecahedron cut through its centre parallel to each face.
//!
//! | To see | Read |
//! |---|---|
//! | Where the pieces are, and what a turn does | `geometry`, `turn`, `sequence` |
//! | The rules of the two variants, and their text | `puzzle`, `state_text`, `original_save` |
//! | The macros that the keys make | `families`, `macros` |
//! | The solvers, and what they share | `solvers`, `pentagon_search`, `turn_code`, `packed` |
//! | How it is drawn | `shape` |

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

pub(crate) use puzzle::Pentultimate;
pub(crate) use turn::Turn;
