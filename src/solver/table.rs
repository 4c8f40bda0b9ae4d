//! A large table in memory, and its file: a header with a checksum, then the bytes.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::MmapMut;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Halt, Probe};

const MAGIC: &[u8; 8] = b"PZLTABLE";
const FORMAT_VERSION: u64 = 1;
/// Small enough to be checksummed while it is still in the processor's cache.
const CHUNK_BYTES: usize = 1 << 18;
pub(super) const EXTENSION: &str = "table";

/// Names a table. Change `version` whenever its contents would change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TableKey {
    /// The built-in puzzle that it belongs to.
    pub puzzle: String,
    /// With its parameters, in letters, digits and dashes.
    pub name: String,
    pub version: u32,
    /// A hash of whatever else decides its contents, or 0.
    pub definition_hash: u64,
}

impl TableKey {
    pub fn new(puzzle: &str, name: &str, version: u32) -> Self {
        Self { puzzle: puzzle.to_owned(), name: name.to_owned(), version, definition_hash: 0 }
    }

    pub(super) fn file_name(&self) -> String {
        let Self { puzzle, name, version, definition_hash } = self;
        format!("{puzzle}.{name}.v{version}-{definition_hash:x}.{EXTENSION}")
    }
}

/// Page-aligned bytes, on huge pages where the system offers them.
pub(crate) struct Table {
    pages: MmapMut,
    len: usize,
}

/// Why a table's file could not be used.
pub(super) enum Unusable {
    Missing,
    Damaged(String),
}

impl Table {
    pub fn zeroed(len: usize) -> Result<Self, Halt> {
        let pages = MmapMut::map_anon(len.max(1))
            .map_err(|cause| Halt::GaveUp(format!("cannot allocate {len} bytes for a table: {cause}")))?;
        // Only a hint: look-ups are random, so fewer and larger pages miss less.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self { pages, len })
    }

    /// The bytes as wider words. The length must be a multiple of the word's size.
    pub fn words<T: bytemuck::Pod>(&self) -> &[T] {
        bytemuck::cast_slice(self)
    }

    /// Fills the table from its file, or leaves it zeroed.
    pub(super) fn load(
        &mut self,
        path: &Path,
        label: &str,
        probe: &mut Probe,
    ) -> Result<Result<(), Unusable>, Halt> {
        let Ok(mut file) = File::open(path) else { return Ok(Err(Unusable::Missing)) };
        self.claim_pages(label, probe)?;
        let len = self.len;
        let mut stored_header = [0; 32];
        let mut read = file.read_exact(&mut stored_header);
        let mut checksum = seed_of(path);
        for (index, chunk) in self.chunks_mut(CHUNK_BYTES).enumerate() {
            read = read.and_then(|()| file.read_exact(chunk));
            if read.is_err() {
                break;
            }
            checksum = xxh3_64_with_seed(chunk, checksum);
            probe.progress(label, (index * CHUNK_BYTES) as f64 / len as f64)?;
        }
        let cause = match read {
            Ok(()) if stored_header[..] == header(len, checksum) => return Ok(Ok(())),
            Ok(()) => "its checksum is wrong".to_owned(),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => "it is cut short".to_owned(),
            Err(cause) => cause.to_string(),
        };
        *self = Self::zeroed(len)?;
        Ok(Err(Unusable::Damaged(cause)))
    }

    /// Has the system supply and clear the pages, on two threads, since that is most of the time
    /// that a large table takes to open.
    fn claim_pages(&mut self, label: &str, probe: &mut Probe) -> Result<(), Halt> {
        const WORTH_A_THREAD: usize = 64 << 20;
        if self.len < WORTH_A_THREAD {
            return Ok(());
        }
        let touch = |chunk: &mut [u8]| chunk.chunks_mut(4096).for_each(|page| page[0] = black_box(0));
        let (half, is_halted) = (self.len / 2, AtomicBool::new(false));
        let (first, second) = self.split_at_mut(half);
        std::thread::scope(|scope| {
            let rest = second.chunks_mut(CHUNK_BYTES).take_while(|_| !is_halted.load(Relaxed));
            // Without the thread, reading claims those pages.
            _ = std::thread::Builder::new().spawn_scoped(scope, move || rest.for_each(touch));
            let result = first.chunks_mut(CHUNK_BYTES).try_for_each(|chunk| {
                touch(chunk);
                probe.progress(label, 0.0)
            });
            is_halted.store(result.is_err(), Relaxed);
            result
        })
    }

    /// The caller holds the table's lock, so the draft can have a fixed name, and one that a
    /// killed process left is simply overwritten.
    pub(super) fn save(&self, path: &Path, label: &str, probe: &mut Probe) -> Result<io::Result<()>, Halt> {
        let draft = path.with_extension("partial");
        let mut write = || -> Result<io::Result<()>, Halt> {
            let mut checksum = seed_of(path);
            for chunk in self.chunks(CHUNK_BYTES) {
                checksum = xxh3_64_with_seed(chunk, checksum);
                probe.poll()?;
            }
            let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
            let mut file = folder.and_then(|()| File::create(&draft)).and_then(|mut file| {
                file.write_all(&header(self.len, checksum))?;
                Ok(file)
            });
            for (index, chunk) in self.chunks(CHUNK_BYTES).enumerate() {
                file = file.and_then(|mut file| file.write_all(chunk).map(|()| file));
                probe.progress(label, (index * CHUNK_BYTES) as f64 / self.len as f64)?;
            }
            // No sync: after a power cut the checksum tells, and the table is rebuilt.
            Ok(file.and_then(|_| fs::rename(&draft, path)))
        };
        let result = write();
        _ = fs::remove_file(&draft);
        result
    }
}

/// Ties the checksum to the name, so that one table cannot pass for another.
fn seed_of(path: &Path) -> u64 {
    xxh3_64_with_seed(path.file_name().unwrap_or_default().as_encoded_bytes(), 0)
}

fn header(len: usize, checksum: u64) -> Vec<u8> {
    [*MAGIC, FORMAT_VERSION.to_le_bytes(), (len as u64).to_le_bytes(), checksum.to_le_bytes()].concat()
}

impl Deref for Table {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.pages[..self.len]
    }
}

impl DerefMut for Table {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.pages[..self.len]
    }
}
