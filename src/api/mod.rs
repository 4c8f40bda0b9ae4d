//! The public library. Everything here is promised for good, so it stays small and opaque.

pub mod cube;
