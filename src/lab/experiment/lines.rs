//! Reads a file of records line by line, whatever befell it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Manifest;
use super::version1::DigestV1;
use crate::lab::{RunRecord, Status};
use crate::store::text::{MEGABYTE, size};
use crate::store::{InputError, json};

const MAX_LINE_BYTES: u64 = 64 * MEGABYTE;
const BUFFER_BYTES: usize = 1 << 18;
/// Some editors put this at the start of a file.
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// A time outside this range would upset every sum.
const PLAUSIBLE_SECONDS: Range<f64> = 0.0..1e12;

pub(super) struct LineReader {
    path: PathBuf,
    /// `None` if the file has gone, as a shard does once it is merged. It then has no lines.
    file: Option<BufReader<File>>,
    offset: u64,
    /// Unknown if the reading began in mid-file.
    lines_read: Option<usize>,
    buffer: Vec<u8>,
}

pub(super) struct JournalLine<'a> {
    /// Where it lies in the file, with its line break.
    pub span: Range<u64>,
    /// Without its line break, or any space around it.
    pub text: &'a [u8],
    /// False for a last line that a kill cut off, or that is still being written.
    pub is_whole: bool,
    path: &'a Path,
    number: Option<usize>,
}

/// What a line holds.
#[allow(clippy::large_enum_variant, reason = "nearly every line is a record, and none is kept")]
pub(super) enum LineContent<'a> {
    /// The record of the run with this index.
    Record(usize, DigestV1<'a>),
    Damaged,
    /// A blank line, a part of a line, or the record of a cancelled run.
    Nothing,
}

impl LineReader {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::open_at(path, 0)
    }

    pub fn open_at(path: &Path, offset: u64) -> Result<Self, InputError> {
        let opened = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(offset))?;
            Ok(BufReader::with_capacity(BUFFER_BYTES, file))
        });
        let file = match opened {
            Ok(file) => Some(file),
            Err(cause) if has_gone(&cause) => None,
            Err(cause) => return Err(InputError::io("read", path, &cause)),
        };

        let lines_read = if offset == 0 { Some(0) } else { None };
        Ok(Self { path: path.to_owned(), file, offset, lines_read, buffer: Vec::new() })
    }

    pub fn next_line(&mut self) -> Result<Option<JournalLine<'_>>, InputError> {
        let Some(file) = &mut self.file else { return Ok(None) };
        self.buffer.clear();
        let length = match file.take(MAX_LINE_BYTES).read_until(b'\n', &mut self.buffer) {
            Ok(0) => return Ok(None),
            Ok(length) => length as u64,
            Err(cause) if has_gone(&cause) => return Ok(None),
            Err(cause) => return Err(InputError::io("read", &self.path, &cause)),
        };

        let span = self.offset..self.offset + length;
        self.offset = span.end;
        self.lines_read = self.lines_read.map(|lines| lines + 1);

        // Whatever is appended later is the rest of this line, and must not be read as a new one.
        let is_whole = self.buffer.ends_with(b"\n");
        if !is_whole {
            self.file = None;
        }

        let text = text_of(&self.buffer);
        let line = JournalLine { span, text, is_whole, path: &self.path, number: self.lines_read };
        if length == MAX_LINE_BYTES {
            return Err(line.locate(InputError::new(format!("longer than the limit of {}", size(length)))));
        }
        Ok(Some(line))
    }
}

impl<'a> JournalLine<'a> {
    /// A sound record of another experiment is an error, since it must be neither used nor dropped.
    pub fn content(&self, manifest: &Manifest, fingerprint: &str) -> Result<LineContent<'a>, InputError> {
        let Ok(digest) = serde_json::from_slice::<DigestV1<'a>>(self.text) else {
            let is_damaged = self.is_whole && !self.text.is_empty();
            return Ok(if is_damaged { LineContent::Damaged } else { LineContent::Nothing });
        };

        json::check_version("record", digest.version, RunRecord::VERSION)
            .map_err(|error| self.locate(error))?;
        if digest.experiment != fingerprint {
            let message = "this record is of a different experiment; move it out of the folder";
            return Err(self.locate(InputError::new(message)));
        }

        Ok(match manifest.index_of(digest.instance, digest.repeat, &digest.solver) {
            Some(_) if digest.status == Status::Cancelled => LineContent::Nothing,
            Some(index) if is_plausible(&digest) => LineContent::Record(index, digest),
            _ => LineContent::Damaged,
        })
    }

    pub fn locate(&self, error: InputError) -> InputError {
        InputError { line: self.number, ..error }.in_file(self.path)
    }
}

/// The text of a line, given the bytes of its span.
pub(super) fn text_of(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii()
}

/// Whether a file has been removed, here or by another host.
pub(super) fn has_gone(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::StaleNetworkFileHandle)
}

fn is_plausible(digest: &DigestV1<'_>) -> bool {
    let totals = [digest.seconds, digest.cpu_seconds, digest.table_seconds];
    let improvements = digest.statistics.improvements.iter().map(|improvement| improvement.seconds);
    let has_plausible_times = improvements.chain(totals).all(|seconds| PLAUSIBLE_SECONDS.contains(&seconds));
    has_plausible_times && u64::from_str_radix(digest.instance_hash, 16).is_ok()
}
