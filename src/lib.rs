//! An analysis lab for puzzle solvers.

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
