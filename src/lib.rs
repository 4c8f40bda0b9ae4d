//! An analysis lab for puzzle solvers.
//!
//! The [`cube`] module scrambles and solves Rubik's cubes. To use it without compiling the
//! workbench, turn off the default features.

// The core serves the workbench too. The default build, which has both, finds what is truly unused.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "gui")]
mod app;
mod capabilities;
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

pub use api::cube;

/// Runs the `puzzlelab` program on this process's arguments.
pub fn main() -> std::process::ExitCode {
    catalog::serve_if_asked().unwrap_or_else(cli::main)
}
