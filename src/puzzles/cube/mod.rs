//! The Rubik's cube and its 2x2x2 sibling.

mod facelets;
mod layout;
mod link;
mod model;
mod notation;
mod painting;
#[cfg(test)]
mod search_tests;
mod shape;
pub(crate) mod solvers;
#[cfg(test)]
mod tests;

pub(crate) use model::{Cube, PocketCube};
