//! Builds each table once, however many runs, threads or processes want it.

use std::any::Any;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::table::{EXTENSION, Unusable};
use super::{Halt, Probe, Table, TableKey};
use crate::store::InputError;

const WAIT: Duration = Duration::from_millis(5);

pub(crate) struct TableCache {
    /// `None` keeps tables in memory only.
    folder: Option<PathBuf>,
    must_save: bool,
    /// The least recently used first.
    held: Mutex<Vec<Held>>,
}

struct Held {
    key: String,
    bytes: u64,
    /// `None` while a run is building it.
    value: Option<Arc<dyn Any + Send + Sync>>,
}

/// A table's file, as `tables list` shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TableFile {
    pub puzzle: String,
    pub name: String,
    pub bytes: u64,
    pub path: PathBuf,
}

impl TableCache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, must_save: false, held: Mutex::default() }
    }

    /// For when the files are the purpose: a table that cannot be saved is a failure, not a note.
    pub fn that_must_save(folder: PathBuf) -> Self {
        Self { must_save: true, ..Self::new(Some(folder)) }
    }

    /// A value of about `bytes` that all runs in this process share. Its size is charged to the
    /// run's memory budget before anything is built. `key` also names it in messages.
    pub fn shared<T: Send + Sync + 'static>(
        &self,
        key: &str,
        bytes: u64,
        probe: &mut Probe,
        build: impl FnOnce(&mut Probe) -> Result<T, Halt>,
    ) -> Result<Arc<T>, Halt> {
        probe.reserve(key, bytes)?;
        loop {
            let mut held = self.held();
            match held.iter().position(|entry| entry.key == key) {
                Some(index) => {
                    if let Some(value) = held[index].value.clone() {
                        held[index..].rotate_left(1);
                        return value
                            .downcast()
                            .map_err(|_| Halt::Failed(format!("two tables are named {key}")));
                    }
                }
                None => {
                    evict_idle(&mut held, probe.memory_left());
                    held.push(Held { key: key.to_owned(), bytes, value: None });
                    break;
                }
            }
            drop(held);
            probe.progress(&format!("Waiting for {key}"), 0.0)?;
            std::thread::sleep(WAIT);
        }
        let built = super::execute::catching_panics(|| build(probe)).map(Arc::new);
        // If this run was cancelled, one that was waiting takes over.
        self.held().retain_mut(|entry| {
            if let (true, Ok(value)) = (entry.key == key, &built) {
                entry.value = Some(value.clone());
            }
            entry.key != key || built.is_ok()
        });
        built
    }

    /// A table of `len` bytes from its file, or else from `fill`, which is given zeroes. Call it
    /// inside [`TableCache::shared`], which keeps it in memory and accounts for its size.
    pub fn stored(
        &self,
        key: &TableKey,
        len: usize,
        probe: &mut Probe,
        fill: impl FnOnce(&mut [u8], &mut Probe) -> Result<(), Halt>,
    ) -> Result<Table, Halt> {
        let mut table = Table::zeroed(len)?;
        let Some(folder) = &self.folder else {
            fill(&mut table, probe)?;
            return Ok(table);
        };
        let path = folder.join(key.file_name());
        let _lock = lock(&path, &key.name, probe)?;
        match table.load(&path, &format!("Opening table {}", key.name), probe)? {
            Ok(()) => return Ok(table),
            Err(Unusable::Missing) => {}
            Err(Unusable::Damaged(cause)) => {
                probe.note(format!("{} is damaged ({cause}); rebuilding it", path.display()));
            }
        }
        probe.progress(&format!("Building table {}", key.name), 0.0)?;
        fill(&mut table, probe)?;
        if let Err(cause) = table.save(&path, &format!("Saving table {}", key.name), probe)? {
            let message = format!("cannot save {} ({cause})", path.display());
            if self.must_save {
                return Err(Halt::Failed(message));
            }
            probe.note(format!("{message}; it will be built again next time"));
        }
        Ok(table)
    }

    /// The tables on disk, by name.
    pub fn files(&self) -> Vec<TableFile> {
        let describe = |entry: fs::DirEntry| {
            let file_name = entry.file_name().into_string().ok()?;
            let (puzzle, rest) = file_name.strip_suffix(EXTENSION)?.split_once('.')?;
            let (puzzle, name) = (puzzle.to_owned(), rest.split_once('.')?.0.to_owned());
            Some(TableFile { puzzle, name, bytes: entry.metadata().ok()?.len(), path: entry.path() })
        };
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut files: Vec<TableFile> = entries.filter_map(describe).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    fn held(&self) -> MutexGuard<'_, Vec<Held>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TableFile {
    pub fn remove(&self) -> Result<(), InputError> {
        fs::remove_file(&self.path).map_err(|cause| InputError::io("remove", &self.path, &cause))
    }
}

/// Drops the oldest values that no run is using until the rest of those fit in `room`.
fn evict_idle(held: &mut Vec<Held>, room: u64) {
    let is_idle = |entry: &Held| entry.value.as_ref().is_some_and(|value| Arc::strong_count(value) == 1);
    let mut idle_bytes: u64 = held.iter().filter(|entry| is_idle(entry)).map(|entry| entry.bytes).sum();
    held.retain(|entry| {
        let evict = idle_bytes > room && is_idle(entry);
        idle_bytes = idle_bytes.saturating_sub(if evict { entry.bytes } else { 0 });
        !evict
    });
}

/// Waits for any other process that is building the table. `None` where locks cannot be had,
/// as in a read-only folder.
fn lock(table: &Path, name: &str, probe: &mut Probe) -> Result<Option<File>, Halt> {
    _ = table.parent().map(fs::create_dir_all);
    let Ok(file) = File::create(table.with_extension("lock")) else { return Ok(None) };
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        probe.progress(&format!("Waiting for another process to build table {name}"), 0.0)?;
        std::thread::sleep(WAIT);
    }
    Ok(Some(file))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;
    use crate::solver::trial::Trial;

    fn fetch(cache: &TableCache, builds: &AtomicU32) -> Vec<u8> {
        let fill = |bytes: &mut [u8], _: &mut Probe| {
            assert!(bytes.iter().all(|byte| *byte == 0));
            builds.fetch_add(1, Relaxed);
            bytes.fill(7);
            Ok(())
        };
        let key = TableKey::new("cube", "sevens", 1);
        let table = Trial::default().with_probe(|probe| {
            cache.shared("sevens", 999, probe, |probe| cache.stored(&key, 999, probe, fill))
        });
        table.unwrap().to_vec()
    }

    #[test]
    fn racing_threads_and_caches_build_once() {
        let folder = tempfile::tempdir().unwrap();
        let caches = [0, 1].map(|_| TableCache::new(Some(folder.path().to_owned())));
        let builds = AtomicU32::new(0);
        std::thread::scope(|scope| {
            for cache in caches.iter().cycle().take(6) {
                scope.spawn(|| assert_eq!(fetch(cache, &builds), [7; 999]));
            }
        });
        assert_eq!(builds.into_inner(), 1);
    }

    #[test]
    fn any_damage_to_the_file_causes_a_rebuild() {
        let folder = tempfile::tempdir().unwrap();
        let fresh = || TableCache::new(Some(folder.path().to_owned()));
        let builds = AtomicU32::new(0);
        fetch(&fresh(), &builds);
        let path = fresh().files()[0].path.clone();
        let whole = fs::read(&path).unwrap();
        let flipped =
            [0, 9, 17, 30, 500].map(|at| [&whole[..at], &[whole[at] ^ 1], &whole[at + 1..]].concat());
        for damaged in flipped.iter().map(Vec::as_slice).chain([&whole[..600], &[]]) {
            fs::write(&path, damaged).unwrap();
            assert_eq!(fetch(&fresh(), &builds), [7; 999]);
            assert_eq!(fs::read(&path).unwrap(), whole);
        }
        assert_eq!(builds.into_inner(), 8);
    }

    #[test]
    fn a_table_over_the_budget_is_refused_before_it_is_built() {
        let cache = TableCache::new(None);
        let refusal = Trial::default()
            .with_probe(|probe| cache.shared::<()>("vast", 3_000_000_000, probe, |_| panic!("built")));
        assert!(matches!(refusal, Err(Halt::GaveUp(cause)) if cause.contains("3 GB")));
    }
}
