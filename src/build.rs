//! The build script. It hashes the sources, so that records tell builds of one version apart.
//!
//! It asks nothing of git, so a checkout and an unpacked archive of the same sources get the same hash.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// All that goes into the program.
const SOURCES: [&str; 5] = ["Cargo.lock", "Cargo.toml", "resources", "shaders", "src"];

/// The constants of the 64-bit FNV-1a hash, which needs no library and is the same everywhere.
const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for source in SOURCES {
        // Cargo would run this script at every build if it watched a path that does not exist.
        if Path::new(source).exists() {
            println!("cargo::rerun-if-changed={source}");
            collect_files(Path::new(source), &mut files)?;
        }
    }
    files.sort();

    let mut hash = FNV_OFFSET;
    for file in &files {
        for part in file {
            hash = absorb(hash, part.as_encoded_bytes());
        }
        hash = absorb(hash, &fs::read(file)?);
    }

    println!("cargo::rustc-env=PUZZLELAB_SOURCE_HASH={:012x}", hash >> 16);
    Ok(())
}

/// Adds the files at or under `path`, without the hidden files and backups that editors leave.
fn collect_files(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_file() {
        files.push(path.to_owned());
    } else if path.is_dir() {
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with(['.', '#']) && !name.ends_with('~') {
                collect_files(&entry.path(), files)?;
            }
        }
    }
    Ok(())
}

/// Carriage returns are left out, since a checkout on Windows may add them.
fn absorb(mut hash: u64, bytes: &[u8]) -> u64 {
    for &byte in bytes {
        if byte != b'\r' {
            hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        }
    }
    hash
}
