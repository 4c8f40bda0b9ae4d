//! The Pentultimate's own solvers.

mod staged;

pub(crate) use staged::Staged;
