//! The old name, until every file says `PuzzleBuilder`.

pub(crate) use super::erased::PuzzleBuilder as Family;
