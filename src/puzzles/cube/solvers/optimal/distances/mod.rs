//! The *distance table*, which holds the turns that it takes to solve a part of the cube.
//!
//! **Six bounds.** The table is about the U-D axis, and a rotation brings any axis there. With a
//! node's two sides, that gives six lower bounds.
//!
//! **Barred axes.** Turns of an axis leave that axis's coordinates solved. So if a side's bound on an
//! axis needs every turn that is left, that side's solution cannot end with a turn of that axis, and
//! the other side's cannot begin with one.

mod build;
mod child;
mod pruner;
mod size;
mod table;
#[cfg(test)]
mod tests;

pub(super) use self::pruner::DistancePruner;
pub(super) use self::size::DistanceCodeSize;
pub(super) use self::table::DistanceCodeTable;
