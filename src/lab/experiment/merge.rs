//! Gathers a folder's records into `runs.jsonl`, in order and each once, and writes `runs.csv`.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::journal::{Entry, read_lines};
use super::{Folder, Shard};
use crate::store::text::grouped;
use crate::store::{InputError, csv_text, write_atomic_with};

/// Each is a record's field of that name, but for the two parts of `error`.
#[rustfmt::skip]
const COLUMNS: [&str; 23] = [
    "input", "solver", "instance", "repeat", "status", "solution", "length", "optimal", "nodes", "seconds",
    "steps", "mismatches", "error", "error_code", "lower_bound", "cpu_seconds", "table_seconds", "threads",
    "turns", "seed", "instance_hash", "cpu_model", "build",
];

/// What a merge found.
pub(crate) struct Merged {
    /// For each run of the experiment, whether it has a record.
    present: Vec<bool>,
    /// Doubled and damaged records, for the user to be told.
    pub notes: Vec<String>,
    /// Into how many slices the experiment was cut, if any shard was found.
    pub slices: Option<u32>,
}

impl Merged {
    pub fn missing(&self) -> usize {
        self.present.iter().filter(|present| !**present).count()
    }

    /// Which of `count` slices still lack a record.
    pub fn unfinished(&self, folder: &Folder, count: u32) -> Vec<Shard> {
        Shard::all(count)
            .filter(|shard| self.present[shard.runs(&folder.manifest)].contains(&false))
            .collect()
    }
}

impl Folder {
    /// Takes in the finished shards, and copies the records of `others`, folders of the same experiment.
    pub fn merge(&self, others: &[PathBuf]) -> Result<Merged, InputError> {
        let _runs = self.lock_runs(true)?;
        let mut imports = Vec::new();
        for path in others {
            let other = Self::open(path)?;
            if let Some(difference) = other.manifest.difference(&self.manifest) {
                return Err(
                    InputError::new(format!("it holds a different experiment ({difference})")).in_file(path)
                );
            }
            if fs::canonicalize(&other.path).ok() != fs::canonicalize(&self.path).ok() {
                imports.extend(other.journals());
            }
        }
        self.gather(&imports)
    }

    /// The caller holds the lock on runs.
    pub(super) fn gather(&self, imports: &[PathBuf]) -> Result<Merged, InputError> {
        let _files = self.lock_files()?;
        let is_being_written = |path: &PathBuf| {
            File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
        };
        let mut own = self.journals();
        own.retain(|path| !is_being_written(path));
        let sources = [&own, imports].concat();

        let fingerprint = self.manifest.fingerprint();
        let mut places: Vec<Option<(usize, Range<u64>)>> = vec![None; self.manifest.runs()];
        let mut notes = Vec::new();
        for (source, path) in sources.iter().enumerate() {
            let (mut doubled, mut damaged) = (0, 0);
            read_lines(path, 0, |line| {
                match line.entry(&self.manifest, &fingerprint)? {
                    Entry::Run(index, _) if places[index].is_some() => doubled += 1,
                    Entry::Run(index, _) => places[index] = Some((source, line.span)),
                    Entry::Damaged => {
                        damaged += 1;
                        self.set_aside(line.bytes)?;
                    }
                    Entry::Nothing => {}
                }
                Ok(ControlFlow::Continue(()))
            })?;
            let path = path.display();
            notes.extend((doubled > 0).then(|| {
                format!("{path}: {} runs were doubled; the first record of each is kept", grouped(doubled))
            }));
            notes.extend(
                (damaged > 0).then(|| {
                    format!("{path}: {} damaged lines are set aside in damaged.txt", grouped(damaged))
                }),
            );
        }
        let records = self.records_file();
        write_atomic_with(&records, |out| copy_lines(places.iter().flatten(), &sources, out))?;
        // Where locks are not granted, a shard may be live: it is kept until every run is in.
        let is_whole = !places.contains(&None);
        for path in own.iter().filter(|path| **path != records) {
            if is_whole || File::open(path).is_ok_and(|file| file.try_lock_shared().is_ok()) {
                _ = fs::remove_file(path);
            }
        }
        _ = fs::remove_dir(self.shards_folder());
        write_atomic_with(&self.table_file(), |out| write_table(&records, out))?;
        Ok(Merged {
            present: places.iter().map(Option::is_some).collect(),
            notes,
            slices: sources.iter().find_map(|path| Self::slices_of(path)),
        })
    }

    fn set_aside(&self, line: &[u8]) -> Result<(), InputError> {
        let path = self.path.join("damaged.txt");
        let file = File::options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(line)).map_err(|cause| InputError::io("write", &path, &cause))
    }
}

fn copy_lines<'a>(
    places: impl Iterator<Item = &'a (usize, Range<u64>)>,
    sources: &[PathBuf],
    out: &mut dyn Write,
) -> io::Result<()> {
    // One file at a time, since there may be more shards than a process can have open.
    let mut open: Option<(usize, File)> = None;
    let mut line = Vec::new();
    for (source, span) in places {
        let mut file = match open.take() {
            Some((current, file)) if current == *source => file,
            _ => File::open(&sources[*source])?,
        };
        line.resize((span.end - span.start) as usize, 0);
        file.seek(SeekFrom::Start(span.start))?;
        file.read_exact(&mut line)?;
        out.write_all(line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line).trim_ascii())?;
        out.write_all(b"\n")?;
        open = Some((*source, file));
    }
    Ok(())
}

fn write_table(records: &Path, out: &mut dyn Write) -> io::Result<()> {
    /// Named fields are skipped without being built, and the statistics are most of a record.
    #[derive(Default, Deserialize)]
    struct Row {
        #[serde(default, rename = "statistics")]
        _statistics: IgnoredAny,
        #[serde(flatten)]
        fields: Value,
    }
    let mut table = csv::Writer::from_writer(out);
    let mut written = table.write_record(COLUMNS);
    let listed = read_lines(records, 0, |line| {
        let Row { fields, .. } = serde_json::from_slice(line.bytes).unwrap_or_default();
        let field = |column: &str| match column {
            "error" => &fields["error"]["message"],
            "error_code" => &fields["error"]["code"],
            _ => &fields[column],
        };
        if written.is_err() {
            return Ok(ControlFlow::Break(()));
        }
        written = table.write_record(COLUMNS.map(|column| match field(column) {
            Value::Null => String::new(),
            Value::String(text) => csv_text(text),
            value => value.to_string(),
        }));
        Ok(ControlFlow::Continue(()))
    });
    listed.map_err(io::Error::other)?;
    written?;
    table.flush()
}
