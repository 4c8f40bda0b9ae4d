//! Finds a puzzle by its name, its file or its stored definition.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::AnyPuzzle;
use crate::store::text::{self, MEGABYTE};
use crate::store::{InputError, excerpt, json, suggestion};

const MAX_PUZZLE_FILE_BYTES: u64 = 16 * MEGABYTE;

type Loaded = Result<AnyPuzzle, InputError>;

/// What a file stores in order to recreate a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PuzzleSource {
    pub id: String,
    /// The text of its puzzle file, unless the id alone is enough.
    pub definition: Option<String>,
}

/// How one family's puzzle files are recognised and read.
pub(crate) struct FileReader {
    /// Any of these at the top of a JSON5 file marks it as the family's.
    pub keys: &'static [&'static str],
    /// Recognises the family's files that are not JSON5.
    pub claims: fn(&[u8]) -> bool,
    /// Takes the file and, for files with several, a problem's number from 1.
    pub read: fn(&[u8], Option<usize>) -> Loaded,
}

struct BuiltIn {
    id: &'static str,
    load: Box<dyn Fn() -> Loaded + Send + Sync>,
    loaded: OnceLock<Loaded>,
}

#[derive(Default)]
pub(crate) struct Catalog {
    built_in: Vec<BuiltIn>,
    readers: Vec<FileReader>,
}

impl Catalog {
    /// Adds a built-in puzzle, which is loaded when first asked for.
    pub fn add(&mut self, id: &'static str, load: impl Fn() -> Loaded + Send + Sync + 'static) {
        self.built_in.push(BuiltIn { id, load: Box::new(load), loaded: OnceLock::new() });
    }

    pub fn add_reader(&mut self, reader: FileReader) {
        self.readers.push(reader);
    }

    pub fn ids(&self) -> impl Iterator<Item = &'static str> {
        self.built_in.iter().map(|entry| entry.id)
    }

    pub fn built_in(&self, id: &str) -> Loaded {
        match self.built_in.iter().find(|entry| entry.id == id) {
            Some(entry) => entry.loaded.get_or_init(&entry.load).clone(),
            None => {
                let hint = suggestion(id, self.ids());
                Err(InputError::new(format!("there is no puzzle or file named `{}`; {hint}", excerpt(id))))
            }
        }
    }

    /// A built-in name, or else the path of a puzzle file.
    pub fn open(&self, name: &str, problem: Option<usize>) -> Loaded {
        let is_built_in = self.ids().any(|id| id == name);
        if !is_built_in && (name.contains(['.', '/', '\\']) || Path::new(name).exists()) {
            return self.open_file(Path::new(name), problem);
        }
        match problem {
            Some(_) if is_built_in => {
                Err(InputError::new("only an .xmpuzzle file has problems to pick from"))
            }
            _ => self.built_in(name),
        }
    }

    pub fn open_file(&self, path: &Path, problem: Option<usize>) -> Loaded {
        let bytes = text::read_bytes(path, MAX_PUZZLE_FILE_BYTES)?;
        self.read(&bytes, problem).map_err(|error| error.in_file(path))
    }

    /// Reads the contents of a puzzle file.
    pub fn read(&self, bytes: &[u8], problem: Option<usize>) -> Loaded {
        (self.reader_of(bytes)?.read)(bytes, problem)
    }

    pub fn recreate(&self, source: &PuzzleSource) -> Loaded {
        match (self.built_in(&source.id), &source.definition) {
            (Ok(puzzle), _) if puzzle.source() == *source => Ok(puzzle),
            (_, Some(definition)) => self.read(definition.as_bytes(), None),
            (built_in, None) => built_in,
        }
    }

    pub(super) fn reader_of(&self, bytes: &[u8]) -> Result<&FileReader, InputError> {
        if let Some(reader) = self.readers.iter().find(|reader| (reader.claims)(bytes)) {
            return Ok(reader);
        }
        if bytes.len() as u64 > MAX_PUZZLE_FILE_BYTES {
            let limit = text::size(MAX_PUZZLE_FILE_BYTES);
            return Err(InputError::new(format!("the puzzle is larger than the limit of {limit}")));
        }
        let fields: BTreeMap<String, IgnoredAny> = json::from_json5(&text::decode(bytes)?)?;
        let has_key = |reader: &&FileReader| reader.keys.iter().any(|key| fields.contains_key(*key));
        self.readers.iter().find(has_key).ok_or_else(|| {
            let keys: Vec<&str> =
                self.readers.iter().filter_map(|reader| reader.keys.first().copied()).collect();
            InputError::new(format!("this is not a puzzle file: it has no `{}`", keys.join("` or `")))
        })
    }
}
