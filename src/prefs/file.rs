//! `preferences.json5`: only what differs from the defaults, under the keys that `--set` takes.
//!
//! Each edit is merged into the file as it then stands. So keys of other releases, edits made by
//! hand and those of a second window all survive, and a `--set` is never stored.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Preferences;
use crate::settings::{Kind, Settings};
use crate::store::folders::Folders;
use crate::store::text::{MEGABYTE, decode, read_bytes};
use crate::store::{InputError, json, set_aside, write_atomic};

const VERSION: u32 = 1;
const MAX_KEYS: usize = 5_000;
const MAX_NOTES: usize = 5;

/// Groups may be nested objects or dotted keys.
#[derive(Deserialize)]
struct PreferencesV1 {
    version: Option<Value>,
    #[serde(flatten)]
    values: Map<String, Value>,
}

/// A change to the stored file: a key's new value, or its return to the default.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edit {
    key: String,
    value: Option<Value>,
}

impl Edit {
    pub(super) fn reset(key: &str) -> Self {
        Self { key: key.to_owned(), value: None }
    }

    pub(super) fn set(key: &str, kind: &Kind, text: &str) -> Self {
        // Flags and numbers are stored without quotes.
        let is_bare = matches!(kind, Kind::Flag | Kind::Integer { .. } | Kind::Number { .. });
        let value = match serde_json::from_str(text) {
            Ok(bare) if is_bare => bare,
            _ => Value::from(text),
        };
        Self { key: key.to_owned(), value: Some(value) }
    }
}

impl Preferences {
    /// The stored preferences, and what the user should be told about them. It never fails: what
    /// cannot be used keeps its default.
    pub fn load(folders: &Folders) -> (Self, Vec<String>) {
        let path = path_in(folders);
        let mut preferences = Self::default();
        let values = match read(&path) {
            Ok(values) => values,
            Err(ReadFault::Damaged(error) | ReadFault::Unusable(error)) => {
                return (
                    preferences,
                    vec![format!("{}. The default preferences are used.", error.in_file(&path))],
                );
            }
        };

        let mut notes = Vec::new();
        for (key, value) in &values {
            if let Err(error) = preferences.assign(key, &text_of(value))
                && notes.len() < MAX_NOTES
            {
                notes.push(error.in_file(&path).to_string());
            }
        }
        (preferences, notes)
    }
}

/// Merges `edits` into the file. Returns a note if a damaged one had to be set aside.
pub(crate) fn store_edits(folders: &Folders, edits: &[Edit]) -> Result<Vec<String>, InputError> {
    let path = path_in(folders);
    let mut notes = Vec::new();
    let mut values = match read(&path) {
        Ok(values) => values,
        Err(ReadFault::Damaged(error)) => {
            notes.push(set_aside(&path, error)?);
            Map::new()
        }
        Err(ReadFault::Unusable(error)) => return Err(error.in_file(&path)),
    };

    for edit in edits {
        match &edit.value {
            Some(value) => values.insert(edit.key.clone(), value.clone()),
            None => values.remove(&edit.key),
        };
    }
    values.sort_keys();

    write_atomic(&path, file_text(&values).as_bytes())?;
    Ok(notes)
}

fn path_in(folders: &Folders) -> PathBuf {
    folders.config.join("preferences.json5")
}

/// One key a line, so that the file is easy to edit by hand.
fn file_text(values: &Map<String, Value>) -> String {
    let mut text =
        format!("// The preferences that differ from their defaults.\n{{\n  version: {VERSION},\n");
    for (key, value) in values {
        text += &format!("  {}: {value},\n", Value::from(key.as_str()));
    }
    text + "}\n"
}

enum ReadFault {
    /// It does not parse. It stays for the user to mend, until an edit needs its place.
    Damaged(InputError),
    /// It cannot be read, is too large or is of a newer release, and must never be replaced.
    Unusable(InputError),
}

/// The values by dotted key.
fn read(path: &Path) -> Result<Map<String, Value>, ReadFault> {
    if !path.exists() {
        return Ok(Map::new());
    }
    let bytes = read_bytes(path, MEGABYTE).map_err(ReadFault::Unusable)?;
    let text = decode(&bytes).map_err(ReadFault::Damaged)?;
    let file: PreferencesV1 = json::from_json5(&text).map_err(ReadFault::Damaged)?;
    file.into_values().map_err(ReadFault::Unusable)
}

impl PreferencesV1 {
    fn into_values(self) -> Result<Map<String, Value>, InputError> {
        if let Some(version) = &self.version {
            let version =
                text_of(version).parse().map_err(|_| InputError::new("`version` must be a whole number"))?;
            json::check_version("preferences file", version, VERSION)?;
        }

        let mut flat = Map::new();
        flatten("", self.values, &mut flat)?;
        Ok(flat)
    }
}

fn flatten(prefix: &str, group: Map<String, Value>, flat: &mut Map<String, Value>) -> Result<(), InputError> {
    const MAX_KEY_BYTES: usize = 500;
    for (name, value) in group {
        if flat.len() == MAX_KEYS || prefix.len() + name.len() > MAX_KEY_BYTES {
            return Err(InputError::new(format!(
                "past the limit of {MAX_KEYS} keys of {MAX_KEY_BYTES} bytes"
            )));
        }
        match value {
            Value::Object(inner) => flatten(&format!("{prefix}{name}."), inner, flat)?,
            value => _ = flat.insert(format!("{prefix}{name}"), value),
        }
    }
    Ok(())
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text_of).collect::<Vec<_>>().join(", "),
        // Some tools write every number with a point.
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        other => other.to_string(),
    }
}
