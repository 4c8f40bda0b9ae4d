//! The *axis-pair table*, which tells which axes a solution may begin and end on.
//!
//! It knows a part of the cube: the corners' twists and layers, the places of the slice edges, and all
//! flips. Take a solution, and leave out the turns of one axis at its start and of one at its end. What
//! remains is its *middle*. With the last axis held as U-D, the last turns leave that part solved. And
//! the 16 cubes that turns of the first axis make of each other share an entry. So one look-up bounds
//! the middle for a whole pair of axes, and a solution is two turns longer than that at least.
//!
//! | Module | Its job |
//! |---|---|
//! | `rows` | Sorts the edges' states into classes, one for each row. |
//! | `corners` | Follows the corners, which give the column, while the table is built. |
//! | `filter` | Says which bits stand for an entry. |
//! | `build` | Fills the table. |
//! | `table` | Looks a cube up in it. |
//! | `pruner` | Puts the children of a batch through their look-ups. |

mod build;
mod corners;
mod filter;
mod pruner;
mod rows;
mod table;
#[cfg(test)]
mod tests;

pub(super) use self::filter::FULL_DEPTH;
pub(super) use self::pruner::AxisPairPruner;
pub(super) use self::table::AxisPairTable;
