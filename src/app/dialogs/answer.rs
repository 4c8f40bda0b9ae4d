//! How a dialog ends.

use std::path::PathBuf;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum DialogAnswer {
    Chosen(PathBuf),
    Cancelled,
    /// The desktop showed no dialog, so the path must be typed.
    NoService,
}
