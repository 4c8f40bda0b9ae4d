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
struct FileV1 {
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
        let is_bare = matches!(kind, Kind::Flag | Kind::Integer { .. } | Kind::Number { .. });
        let bare = serde_json::from_str(text).ok().filter(|_| is_bare);
        Self { key: key.to_owned(), value: Some(bare.unwrap_or_else(|| text.into())) }
    }
}

impl Preferences {
    /// The stored preferences, and what the user should be told about them. It never fails: what
    /// cannot be used keeps its default.
    pub fn load(folders: &Folders) -> (Self, Vec<String>) {
        let (path, mut notes) = (path_in(folders), Vec::new());
        let mut preferences = Self::default();
        let values = read(&path, &mut notes).unwrap_or_else(|error| {
            notes.push(format!("{error}. The default preferences are used."));
            Map::new()
        });
        let refusals =
            values.iter().filter_map(|(key, value)| preferences.assign(key, &text_of(value)).err());
        let refusals: Vec<InputError> = refusals.collect();
        notes.extend(refusals.into_iter().take(MAX_NOTES).map(|error| error.in_file(&path).to_string()));
        (preferences, notes)
    }
}

/// Merges `edits` into the file. Returns a note if a damaged one had to be set aside.
pub(crate) fn store_edits(folders: &Folders, edits: &[Edit]) -> Result<Vec<String>, InputError> {
    let (path, mut notes) = (path_in(folders), Vec::new());
    let mut values = read(&path, &mut notes)?;
    for edit in edits {
        match &edit.value {
            Some(value) => values.insert(edit.key.clone(), value.clone()),
            None => values.remove(&edit.key),
        };
    }
    values.sort_keys();
    let lines: String =
        values.iter().map(|(key, value)| format!("  {}: {value},\n", Value::from(key.as_str()))).collect();
    let header = "// The preferences that differ from their defaults.";
    write_atomic(&path, format!("{header}\n{{\n  version: {VERSION},\n{lines}}}\n").as_bytes())?;
    Ok(notes)
}

fn path_in(folders: &Folders) -> PathBuf {
    folders.config.join("preferences.json5")
}

/// The values by dotted key. An error means that the file is still there and must not be replaced.
fn read(path: &Path, notes: &mut Vec<String>) -> Result<Map<String, Value>, InputError> {
    if !path.exists() {
        return Ok(Map::new());
    }
    let parsed = decode(&read_bytes(path, MEGABYTE)?).and_then(|text| json::from_json5::<FileV1>(&text));
    let file = match parsed {
        Ok(file) => file,
        Err(error) => {
            notes.push(set_aside(path, error)?);
            return Ok(Map::new());
        }
    };
    let version = file.version.map_or(Ok(VERSION), |version| text_of(&version).parse());
    let version = version.map_err(|_| InputError::new("`version` must be a whole number").in_file(path))?;
    json::check_version("preferences file", version, VERSION).map_err(|error| error.in_file(path))?;
    let mut flat = Map::new();
    flatten("", file.values, &mut flat).map_err(|error| error.in_file(path))?;
    Ok(flat)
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
