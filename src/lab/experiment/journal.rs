//! A file of records, one a line: appended as runs finish, and read back whatever befell it.

use std::borrow::Cow;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::Manifest;
use super::folder::Lock;
use crate::lab::{RunRecord, Status};
use crate::solver::Improvement;
use crate::store::text::{MEGABYTE, size};
use crate::store::{InputError, json};

const MAX_LINE_BYTES: u64 = 64 * MEGABYTE;
/// At most this much work is lost if the machine itself goes down.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

/// The small fields of a record.
#[derive(Deserialize)]
pub(super) struct Digest<'a> {
    #[serde(borrow)]
    solver: Cow<'a, str>,
    pub instance: u32,
    pub repeat: u32,
    pub status: Status,
    pub length: Option<u32>,
    pub optimal: bool,
    pub nodes: u64,
    pub nodes_reported: Option<bool>,
    pub error: Option<DigestError>,
    pub wrong_answer: Option<serde::de::IgnoredAny>,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub table_seconds: f64,
    pub turns: Option<u32>,
    pub mismatches: Option<u32>,
    pub instance_hash: &'a str,
    experiment: &'a str,
    #[serde(borrow)]
    pub cpu_model: Cow<'a, str>,
    pub build: &'a str,
    version: u32,
    #[serde(default)]
    pub statistics: History,
}

#[derive(Deserialize)]
pub(super) struct DigestError {
    pub message: String,
}

#[derive(Default, Deserialize)]
pub(super) struct History {
    #[serde(default)]
    pub improvements: Vec<Improvement>,
}

pub(super) enum Entry<'a> {
    /// A record, with its place in the experiment.
    Run(usize, Digest<'a>),
    Damaged,
    /// Blank, or cut off by a kill, or still being written.
    Nothing,
}

pub(super) struct Line<'a> {
    /// Where it lies in the file, with its line break.
    pub span: Range<u64>,
    pub bytes: &'a [u8],
}

/// Visits the lines from byte `start` on. A file that has gone has none.
pub(super) fn read_lines(
    path: &Path,
    start: u64,
    mut visit: impl FnMut(Line<'_>) -> Result<ControlFlow<()>, InputError>,
) -> Result<(), InputError> {
    let unreadable = |cause: io::Error| InputError::io("read", path, &cause);
    let mut file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => BufReader::with_capacity(1 << 18, file.map_err(unreadable)?),
    };
    let mut offset = file.seek(SeekFrom::Start(start)).map_err(unreadable)?;
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        let read =
            file.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).map_err(unreadable)? as u64;
        let flow = match read {
            0 => Ok(ControlFlow::Break(())),
            MAX_LINE_BYTES => Err(InputError::new(format!("longer than the limit of {}", size(read)))),
            _ => {
                let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
                visit(Line { span: offset..offset + read, bytes })
            }
        };
        let locate = |error: InputError| if start == 0 { error.at_line(number) } else { error }.in_file(path);
        if flow.map_err(locate)?.is_break() {
            break;
        }
        offset += read;
    }
    Ok(())
}

impl<'a> Line<'a> {
    pub fn is_whole(&self) -> bool {
        self.bytes.ends_with(b"\n")
    }

    /// A sound record of another experiment is an error, since it must be neither used nor dropped.
    pub fn entry(&self, manifest: &Manifest, fingerprint: &str) -> Result<Entry<'a>, InputError> {
        let Ok(digest) = serde_json::from_slice::<Digest<'a>>(self.bytes) else {
            let is_nothing = !self.is_whole() || self.bytes.trim_ascii().is_empty();
            return Ok(if is_nothing { Entry::Nothing } else { Entry::Damaged });
        };
        json::check_version("record", digest.version, RunRecord::VERSION)?;
        if digest.experiment != fingerprint {
            return Err(InputError::new(
                "this record is of a different experiment; move it out of the folder",
            ));
        }
        let improved_at = digest.statistics.improvements.iter().map(|improvement| improvement.seconds);
        let mut times = improved_at.chain([digest.seconds, digest.cpu_seconds, digest.table_seconds]);
        let is_sound = times.all(|time| (0.0..1e12).contains(&time));
        Ok(match manifest.index_of(digest.instance.into(), digest.repeat.into(), &digest.solver) {
            Some(_) if digest.status == Status::Cancelled => Entry::Nothing,
            Some(index) if is_sound => Entry::Run(index, digest),
            _ => Entry::Damaged,
        })
    }
}

/// The one writer of a file of records.
pub(super) struct Journal {
    path: PathBuf,
    file: Lock,
    synced: Instant,
}

impl Journal {
    /// Opens the file to append to, and mends a last line that a kill cut off.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let unwritable = |cause: io::Error| InputError::io("write", path, &cause);
        path.parent().map(fs::create_dir_all).transpose().map_err(unwritable)?;
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(unwritable)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(InputError::new("another process is running this shard").in_file(path));
        }
        let mut torn = None;
        read_lines(path, 0, |line| {
            let is_record = || serde_json::from_slice::<Digest<'_>>(line.bytes).is_ok();
            torn = (!line.is_whole()).then(|| (line.span.start, is_record()));
            Ok(ControlFlow::Continue(()))
        })?;
        if let Some((start, false)) = torn {
            file.set_len(start).map_err(unwritable)?;
        }
        file.seek(SeekFrom::End(0)).map_err(unwritable)?;
        if let Some((_, true)) = torn {
            file.write_all(b"\n").map_err(unwritable)?;
        }
        Ok(Self { path: path.to_owned(), file: Lock(file), synced: Instant::now() })
    }

    /// One write a record, so that a kill loses nothing that has finished.
    pub fn append(&mut self, record: &RunRecord) -> Result<(), InputError> {
        let mut write = || {
            let mut line = serde_json::to_vec(record)?;
            line.push(b'\n');
            self.file.0.write_all(&line)?;
            if self.synced.elapsed() > SYNC_INTERVAL {
                self.synced = Instant::now();
                self.file.0.sync_data()?;
            }
            Ok(())
        };
        write().map_err(|cause| InputError::io("write", &self.path, &cause))
    }
}
