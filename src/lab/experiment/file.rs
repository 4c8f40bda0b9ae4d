//! Reads and writes the experiment file, which the panel and `compare` share.

use std::path::Path;

use super::Experiment;
use super::version1::{ExperimentV1, VERSION};
use crate::lab::Catalog;
use crate::store::text::{MEGABYTE, read_text};
use crate::store::{InputError, json};

const MAX_FILE_BYTES: u64 = MEGABYTE;

impl Experiment {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        json::check_version("experiment", json::version_of(text)?.unwrap_or(VERSION), VERSION)?;

        let experiment = Self::from(json::from_json5::<ExperimentV1>(text)?);
        if experiment.puzzle.is_empty() {
            return Err(InputError::new("an experiment needs a `puzzle`"));
        }
        Ok(experiment)
    }

    /// The paths in the file are taken from the file's own folder.
    pub fn read(path: &Path, catalog: &Catalog) -> Result<Self, InputError> {
        let text = read_text(path, MAX_FILE_BYTES)?;
        let mut experiment = Self::parse(&text).map_err(|error| error.in_file(path))?;
        let folder = path.parent().unwrap_or(Path::new(""));

        // A misspelt built-in name stays a name, so that the error can suggest the right one.
        let puzzle_file = folder.join(&experiment.puzzle);
        let is_built_in = catalog.ids().any(|id| id == experiment.puzzle);
        let is_path = experiment.puzzle.contains(['.', '/', '\\']) || puzzle_file.exists();
        if is_path && !is_built_in {
            experiment.puzzle = puzzle_file.to_string_lossy().into_owned();
        }

        if let Some(file) = &mut experiment.instances.file {
            *file = folder.join(&file);
        }
        Ok(experiment)
    }

    pub fn to_file(&self) -> Result<Vec<u8>, InputError> {
        let stored = ExperimentV1::from(self.clone());
        let text = json5::to_string(&stored).map_err(|cause| InputError::new(cause.to_string()))?;
        Ok(format!("{text}\n").into_bytes())
    }
}
