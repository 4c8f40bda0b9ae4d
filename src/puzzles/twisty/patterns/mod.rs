//! Pattern databases (Culberson and Schaeffer 1998).
//!
//! A pattern database tracks a few of a puzzle's pieces and ignores the rest. For every way that
//! those pieces can sit, it holds the turns that it takes to bring them home. The whole puzzle needs
//! at least as many, so the greatest of several databases' distances is a heuristic for IDA*.
//!
//! | Module | Its job |
//! |---|---|
//! | `choice` | Reads which pieces each database is to track. |
//! | `ranking` | Turns the places and twists of those pieces into the index of an entry. |
//! | `fill` | Finds each entry's distance. |
//! | `database` | One database, loaded or built. |
//! | `heuristic` | Several of them together. |

mod choice;
mod database;
mod fill;
mod heuristic;
mod ranking;

pub(super) use choice::{LARGE_ENTRIES, NO_TABLES, PRESETS, PieceSet};
pub(super) use database::PatternDatabase;
pub(super) use heuristic::{COUNTERS, PatternHeuristic, parse_within_budget};
