//! The name of this build, which records and results folders store.

/// The version and a hash of the sources, as in `0.1.0+3fa9c1d2e4b7`.
// The hash changes at every edit. Were it inlined, each caller would be compiled again too.
#[inline(never)]
pub(crate) fn build_id() -> &'static str {
    concat!(env!("CARGO_PKG_VERSION"), "+", env!("PUZZLELAB_SOURCE_HASH"))
}
