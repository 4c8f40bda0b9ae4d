//! A results folder: its files, and the locks that keep its writers apart.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::instances::{FrozenList, Source};
use super::{Manifest, Plan, Shard};
use crate::store::{InputError, write_atomic, write_atomic_with};

const MANIFEST: &str = "provenance.json";
const RECORDS: &str = "runs.jsonl";
const TABLE: &str = "runs.csv";
const SETUP: &str = "setup";

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub path: PathBuf,
    pub manifest: Manifest,
}

impl Folder {
    pub fn holds_results(path: &Path) -> bool {
        path.join(MANIFEST).is_file()
    }

    /// Takes the folder, or a file in it such as `runs.jsonl`.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let path = path.parent().filter(|_| path.is_file()).unwrap_or(path);
        if !Self::holds_results(path) {
            let cause =
                if path.exists() { format!("it has no {MANIFEST}") } else { "it does not exist".to_owned() };
            return Err(InputError::new(format!("not a results folder: {cause}")).in_file(path));
        }
        Ok(Self { path: path.to_owned(), manifest: Manifest::read(&path.join(MANIFEST))? })
    }

    /// Sets a folder up for `plan`, or finds that it already is. Any other is refused untouched.
    /// `memory_bytes` serves if neither the plan nor the folder sets a limit.
    pub fn claim(path: &Path, plan: &Plan, memory_bytes: u64) -> Result<Self, InputError> {
        let refusal =
            |cause: String| Err(InputError::new(format!("{cause}; choose another folder")).in_file(path));
        if path.exists() && !path.is_dir() {
            return refusal("this is a file".to_owned());
        }
        let has_runs = [RECORDS, TABLE]
            .iter()
            .any(|name| fs::metadata(path.join(name)).is_ok_and(|file| file.len() > 0));
        if has_runs && !Self::holds_results(path) {
            return refusal(format!("it holds runs of an unknown experiment (there is no {MANIFEST})"));
        }
        // Shards that start at once must agree on one seed.
        let _lock = if Self::holds_results(path) { None } else { Some(Lock::wait(path, "files")?) };
        if Self::holds_results(path) {
            let stored = Self::open(path)?;
            let wanted = Manifest::of(plan, Some(&stored.manifest), memory_bytes);
            return match stored.manifest.difference(&wanted) {
                Some(difference) => refusal(format!("it holds a different experiment ({difference})")),
                None => Ok(stored),
            };
        }
        let folder = Self { path: path.to_owned(), manifest: Manifest::of(plan, None, memory_bytes) };
        folder.write_setup(plan)?;
        let text = serde_json::to_string_pretty(&folder.manifest)
            .map_err(|cause| InputError::new(cause.to_string()))?;
        write_atomic(&path.join(MANIFEST), format!("{text}\n").as_bytes())?;
        Ok(folder)
    }

    /// Copies all that the experiment reads, so that the folder alone can repeat it.
    fn write_setup(&self, plan: &Plan) -> Result<(), InputError> {
        let mut experiment = self.manifest.experiment.clone();
        if let Some(definition) = self.manifest.puzzle.definition.as_ref().filter(|_| !plan.is_built_in) {
            (experiment.puzzle, experiment.problem) = ("puzzle.json".to_owned(), None);
            write_atomic(&self.path.join(SETUP).join(&experiment.puzzle), definition.as_bytes())?;
        }
        if let Source::File(list) = &plan.source {
            let name = experiment.instances.file.insert(FrozenList::FILE_NAME.into());
            write_atomic_with(&self.path.join(SETUP).join(name), |out| {
                Ok(serde_json::to_writer(out, &FrozenList::of(list))?)
            })?;
        }
        write_atomic(&self.experiment_file(), &experiment.to_file()?)
    }

    /// The experiment with its seed, and with paths that stay inside the folder.
    pub fn experiment_file(&self) -> PathBuf {
        self.path.join(SETUP).join("experiment.json5")
    }

    /// The last part of its path, to tell it from another.
    pub fn name(&self) -> String {
        let path = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn records_file(&self) -> PathBuf {
        self.path.join(RECORDS)
    }

    pub(super) fn table_file(&self) -> PathBuf {
        self.path.join(TABLE)
    }

    pub(super) fn shards_folder(&self) -> PathBuf {
        self.path.join("shards")
    }

    pub(super) fn shard_file(&self, shard: Shard) -> PathBuf {
        self.shards_folder().join(format!("{}-of-{}.jsonl", shard.number, shard.count))
    }

    /// The number of slices that a shard's file is one of.
    pub(super) fn slices_of(path: &Path) -> Option<u32> {
        let name = path.file_stem()?.to_str()?;
        let shard: Shard = name.replace("-of-", "/").parse().ok()?;
        Some(shard.count).filter(|count| *count <= 100_000)
    }

    /// Every file of records: the main one, and then the shards that are not merged yet.
    pub(super) fn journals(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.shards_folder()).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        paths.sort();
        paths.insert(0, self.records_file());
        paths.retain(|path| path.is_file());
        paths
    }

    /// Held while files of records are created, merged or removed.
    pub(super) fn lock_files(&self) -> Result<Lock, InputError> {
        Lock::wait(&self.path, "files")
    }

    /// Held while runs are added: by a whole experiment alone, or `shared` among shards and merges.
    pub(super) fn lock_runs(&self, shared: bool) -> Result<Lock, InputError> {
        self.lock_or_refuse("runs", shared)
    }

    pub(super) fn lock_or_refuse(&self, name: &str, shared: bool) -> Result<Lock, InputError> {
        let file = Lock::file(&self.path, name)?;
        // A writer that was killed a moment ago may not be gone yet.
        for _ in 0..10 {
            match if shared { file.try_lock_shared() } else { file.try_lock() } {
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
                _ => return Ok(Lock(file)),
            }
        }
        Err(InputError::new("another process is running this experiment").in_file(&self.path))
    }
}

/// An advisory lock, which ends with its process. A file system without locks grants them all.
pub(super) struct Lock(pub File);

impl Lock {
    fn file(folder: &Path, name: &str) -> Result<File, InputError> {
        let path = folder.join(SETUP).join(format!(".{name}.lock"));
        let open = |()| File::options().read(true).append(true).create(true).open(&path);
        fs::create_dir_all(folder.join(SETUP))
            .and_then(open)
            .map_err(|cause| InputError::io("write", folder, &cause))
    }

    fn wait(folder: &Path, name: &str) -> Result<Self, InputError> {
        let file = Self::file(folder, name)?;
        _ = file.lock();
        Ok(Self(file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started still shares the file.
        _ = self.0.unlock();
    }
}
