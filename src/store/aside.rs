//! Moves a damaged file of ours out of the way, so that it is never overwritten.

use std::path::Path;

use super::InputError;

/// Renames `path` to a free name beside it, and returns the message that tells of `damage`.
pub(crate) fn set_aside(path: &Path, damage: InputError) -> Result<String, InputError> {
    let damage = damage.in_file(path);
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut names = (1_u32..).map(|number| path.with_extension(format!("damaged-{number}.{extension}")));
    match names.find(|name| !name.exists()).filter(|name| std::fs::rename(path, name).is_ok()) {
        Some(name) => Ok(format!("{damage}. The damaged file was set aside as {}.", name.display())),
        None => Err(damage),
    }
}
