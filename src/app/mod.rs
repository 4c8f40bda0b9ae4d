//! The workbench: an eframe window of docked panels over the lab.
//!
//! Each frame, every panel reads one shared [`View`] and pushes [`Action`]s, which the shell
//! applies after drawing. `panels/mod.rs` says how to add a panel.

mod action;
mod bars;
mod dialogs;
mod display;
mod dock;
mod files;
mod keeper;
mod key_help;
mod keys;
mod layout;
mod logged;
mod notices;
mod panels;
mod plan;
mod player;
mod runs;
mod shell;
mod task;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod widgets;
mod window;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

use action::{Action, Actions};
use view::View;

use crate::lab::Catalog;
use crate::prefs::Preferences;
use crate::solver::TableCache;
use crate::store::InputError;
use crate::store::folders::Folders;

/// What the workbench starts from.
pub(crate) struct Launch {
    pub catalog: Arc<Catalog>,
    pub folders: Folders,
    /// With any overrides for this call, which are not stored.
    pub preferences: Preferences,
    /// Shown once the window is up.
    pub notes: Vec<String>,
    /// A save, a puzzle file, a results folder or the like; or a built-in puzzle's name.
    pub file: Option<PathBuf>,
}

/// Opens the window, and returns when it closes. An error says what to install or do instead.
pub(crate) fn open(launch: Launch) -> Result<(), InputError> {
    let puzzle = launch.catalog.built_in(launch.catalog.ids().next().unwrap_or_default())?;
    let cache = Arc::new(TableCache::new(Some(launch.folders.tables.clone())));
    window::run(|context| Box::new(shell::Shell::new(context, launch, &puzzle, cache, true)))
}
