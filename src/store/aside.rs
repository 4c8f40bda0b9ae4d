//! Moves a damaged file of ours out of the way, so that it is never overwritten.

use std::path::{Path, PathBuf};

use super::InputError;

/// Renames `path` to a free name beside it, and returns the message that tells of `damage`.
pub(crate) fn set_aside(path: &Path, damage: InputError) -> Result<String, InputError> {
    let damage = damage.in_file(path);
    let new_path = free_name_beside(path);
    match std::fs::rename(path, &new_path) {
        Ok(()) => Ok(format!("{damage}. The damaged file was set aside as {}.", new_path.display())),
        Err(_) => Err(damage),
    }
}

/// The first of `NAME.damaged-1.EXT`, `NAME.damaged-2.EXT` and so on that does not exist.
fn free_name_beside(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut number = 1_u32;
    loop {
        let candidate = path.with_extension(format!("damaged-{number}.{extension}"));
        if !candidate.exists() {
            return candidate;
        }
        number += 1;
    }
}
