//! The user's folders. `PUZZLELAB_HOME`, where set, holds them all.

use std::path::PathBuf;

/// Where preferences, tables and other stored data go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Folders {
    /// Preferences and the window layout.
    pub config: PathBuf,
    /// Cached tables, which can always be rebuilt.
    pub tables: PathBuf,
    /// Saves, results and the last session.
    pub data: PathBuf,
}

impl Folders {
    pub fn of_user() -> Self {
        if let Some(home) = std::env::var_os("PUZZLELAB_HOME").filter(|home| !home.is_empty()) {
            return Self::under(home.into());
        }
        match directories::ProjectDirs::from("", "", "puzzlelab") {
            Some(platform) => Self {
                config: platform.config_dir().to_owned(),
                tables: platform.cache_dir().join("tables"),
                data: platform.data_dir().to_owned(),
            },
            None => Self::under(".puzzlelab".into()),
        }
    }

    pub fn under(home: PathBuf) -> Self {
        Self { config: home.clone(), tables: home.join("tables"), data: home }
    }

    /// `saves/` when run from a checkout of this project, otherwise in the data folder.
    pub fn saves(&self) -> PathBuf {
        let here = std::env::current_dir().unwrap_or_default();
        let is_checkout = std::fs::read_to_string(here.join("Cargo.toml"))
            .is_ok_and(|manifest| manifest.contains("name = \"puzzlelab\""));
        if is_checkout { here.join("saves") } else { self.data.join("saves") }
    }
}
