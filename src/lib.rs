//! An analysis lab for puzzle solvers.

#[cfg(feature = "gui")]
mod app;
mod catalog;
mod lab;
mod model;
mod prefs;
mod puzzles;
mod render;
mod scene;
mod search;
mod settings;
mod solver;
mod store;
