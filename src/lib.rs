//! An analysis lab for puzzle solvers.

#[cfg(feature = "gui")]
mod app;
mod catalog;
mod cli;
#[cfg(test)]
mod contract;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod lab;
mod model;
mod prefs;
mod puzzles;
mod render;
mod report;
mod scene;
mod search;
mod settings;
mod solver;
mod store;

pub use cli::main;
