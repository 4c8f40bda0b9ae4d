//! The optimal solvers that suit any twisty puzzle.

mod bidirectional;
mod ida;

pub(crate) use bidirectional::Bidirectional;
pub(crate) use ida::Ida;
