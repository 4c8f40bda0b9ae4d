//! The puzzle families. They share through `twisty`, `search` and `scene`, never each other.

pub(crate) mod cube;
pub(crate) mod packing;
pub(crate) mod pentultimate;
mod placement;
pub(crate) mod pyramid;
pub(crate) mod twisty;
