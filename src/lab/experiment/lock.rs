//! Locks that keep processes from doing the same work twice.
//!
//! They are a courtesy. A file system may have no locks, or locks that other hosts cannot see, so
//! no record depends on one. Each is taken on an empty file that is never read or written, so it
//! does no harm where locks are mandatory, as on Windows and SMB.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use crate::store::InputError;

/// A process that was killed a moment ago may still hold its lock, so a refusal takes several tries.
const TRIES: u32 = 10;
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(super) enum LockMode {
    Exclusive,
    Shared,
}

/// It ends when it is dropped, or with its process.
pub(super) struct FileLock(File);

impl FileLock {
    /// Waits for as long as another process has the lock.
    pub fn wait(path: &Path, mode: LockMode) -> Result<Self, InputError> {
        let file = open(path)?;

        // An error means that the file system has no locks.
        _ = match mode {
            LockMode::Exclusive => file.lock(),
            LockMode::Shared => file.lock_shared(),
        };
        Ok(Self(file))
    }

    /// `None` if another process has the lock.
    pub fn try_take(path: &Path, mode: LockMode) -> Result<Option<Self>, InputError> {
        let file = open(path)?;
        for _ in 0..TRIES {
            let attempt = match mode {
                LockMode::Exclusive => file.try_lock(),
                LockMode::Shared => file.try_lock_shared(),
            };
            match attempt {
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE_BETWEEN_TRIES),
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Some(Self(file))),
            }
        }
        Ok(None)
    }
}

fn open(path: &Path) -> Result<File, InputError> {
    let folder = path.parent().expect("a lock lies in a folder");
    fs::create_dir_all(folder)
        .and_then(|()| File::options().read(true).append(true).create(true).open(path))
        .map_err(|cause| InputError::io("write", folder, &cause))
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started still shares the file.
        _ = self.0.unlock();
    }
}
