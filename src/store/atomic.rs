//! Replaces a file in one step, so that a crash or a full disk leaves the old one whole.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::InputError;

pub(crate) fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), InputError> {
    write_atomic_with(path, |out| out.write_all(bytes))
}

/// Streams into a file beside `path`, which takes its place only if `write` succeeds.
pub(crate) fn write_atomic_with<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> Result<T, InputError> {
    replace(path, write).map_err(|cause| {
        // The temporary file's name would only confuse the message.
        let cause = match cause.kind() {
            io::ErrorKind::Other => cause,
            kind => kind.into(),
        };
        InputError::io("write", path, &cause)
    })
}

/// Refuses an output that is one of a command's own inputs, under whatever name.
pub(crate) fn check_not_an_input<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), InputError> {
    // A file that does not exist yet is nobody's input, and a device is not replaced.
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    if !target.is_file() {
        return Ok(());
    }

    for input in inputs {
        if fs::canonicalize(input).is_ok_and(|input| input == target) {
            let message = "this file is also an input, and would be overwritten; choose another output";
            return Err(InputError::new(message).in_file(output));
        }
    }
    Ok(())
}

fn replace<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    // Following links keeps a linked file linked.
    let target: PathBuf = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return write(&mut fs::OpenOptions::new().write(true).open(&target)?);
    }

    let partial = create_partial_beside(&target)?;
    let mut out = BufWriter::new(partial.as_file());
    let value = write(&mut out)?;
    out.flush()?;
    drop(out);

    if let Some(old) = existing {
        partial.as_file().set_permissions(old.permissions())?;
    }
    // The bytes must be on the disk before the name is, or a crash could leave an empty file.
    partial.as_file().sync_all()?;
    partial.persist(&target)?;
    Ok(value)
}

/// A hidden file that is deleted when dropped. A rename is atomic only within one file system,
/// so it goes in the target's own folder.
fn create_partial_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = match target.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    };
    fs::create_dir_all(folder)?;

    let mut builder = tempfile::Builder::new();
    builder.prefix(".puzzlelab-").suffix(".partial");
    // Temporary files are private by default, but this one becomes an ordinary file.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.tempfile_in(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_known_under_any_spelling_of_its_path() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("puzzle.json");
        fs::write(&input, "{}").unwrap();
        fs::create_dir(folder.path().join("inner")).unwrap();

        let respelt = folder.path().join("inner/../puzzle.json");
        assert!(check_not_an_input(&respelt, [&*input]).unwrap_err().message.contains("also an input"));
        assert!(check_not_an_input(&folder.path().join("new.json"), [&*input]).is_ok());
    }

    #[test]
    fn a_full_disk_keeps_the_old_file_and_leaves_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save.json");
        write_atomic(&path, b"old").unwrap();
        let error = write_atomic_with(&path, |out| {
            out.write_all(b"half")?;
            Err::<(), _>(io::ErrorKind::StorageFull.into())
        });
        assert!(error.unwrap_err().to_string().contains("save.json: cannot write"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
