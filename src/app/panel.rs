//! What the shell asks of a panel.

use std::path::PathBuf;

pub(crate) use super::panels::Panel;
use crate::lab::FileKind;

/// A file or folder that the user has opened, and what kind it is.
pub(crate) struct Opened {
    pub path: PathBuf,
    pub kind: FileKind,
}
