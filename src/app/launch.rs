//! What the workbench starts from.

use std::path::PathBuf;
use std::sync::Arc;

use crate::lab::Catalog;
use crate::prefs::Preferences;
use crate::solver::TableCache;
use crate::store::folders::Folders;

pub(crate) struct Launch {
    pub catalog: Arc<Catalog>,
    pub folders: Folders,
    /// With any overrides for this call, which are not stored.
    pub preferences: Preferences,
    pub cache: Arc<TableCache>,
    /// Shown once the window is up.
    pub notes: Vec<String>,
    /// A save, a puzzle file, a results folder or the like; or a built-in puzzle's name.
    pub file: Option<PathBuf>,
    /// Whether every path is typed, and the desktop's dialogs are not used.
    pub types_paths: bool,
}
