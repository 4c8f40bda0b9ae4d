//! What the shell asks of a panel.

use std::path::PathBuf;

pub(crate) use super::panels::Panel;

/// Enough of a file or folder for a panel to tell whether it is its own.
pub(crate) struct Opened {
    pub path: PathBuf,
    pub is_folder: bool,
    /// The file's first 64 kB, as text.
    pub head: String,
}
