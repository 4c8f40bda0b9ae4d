//! The Pentultimate's own solvers.

mod short;
mod staged;

pub(crate) use short::Short;
#[cfg(feature = "internals")]
pub(crate) use short::regenerate_loop_files;
pub(crate) use staged::Staged;
