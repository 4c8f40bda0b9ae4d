//! The puzzle families. They share through `twisty`, `search` and `scene`, never each other.

pub(crate) mod pentultimate;
pub(crate) mod twisty;
