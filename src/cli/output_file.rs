//! Writes a command's output file so that Ctrl+C leaves no part of it behind.

use std::io::{self, Write};
use std::path::Path;

use super::interrupt;
use crate::store::{InputError, write_atomic_with};

pub(super) fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    write_with(path, |file| file.write_all(bytes))
}

/// Ctrl+C becomes a failed write, after which the unfinished file is removed like any other.
pub(super) fn write_with<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<T, InputError> {
    interrupt::catch();
    write_atomic_with(path, |file| write(&mut Interruptible(file)))
}

struct Interruptible<'a>(&'a mut dyn Write);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        fail_if_interrupted()?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        fail_if_interrupted()?;
        self.0.flush()
    }
}

fn fail_if_interrupted() -> io::Result<()> {
    // Not `ErrorKind::Interrupted`, which callers answer by trying again.
    if interrupt::has_come() { Err(io::Error::other("interrupted")) } else { Ok(()) }
}
