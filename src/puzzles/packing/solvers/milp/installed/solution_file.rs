//! Reads the file in which an installed solver leaves its answer.
//!
//! CPLEX writes XML. The others write a status in words, and then lines that hold `xN VALUE`.

use std::fs::{File, OpenOptions};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use super::Claim;
use crate::solver::{Halt, Probe};
use crate::store::excerpt;
use crate::store::text::{MEGABYTE, decode, size};

const MAX_FILE_BYTES: u64 = 512 * MEGABYTE;
const CHUNK_BYTES: usize = 1 << 16;
/// How often a pipe that stands in for the file is looked at.
const PIPE_POLL: Duration = Duration::from_millis(5);

/// In lower case. A status that holds one of these proves nothing, whatever else it says.
const STOPPED_WORDS: [&str; 8] =
    ["limit", "stopped", "interrupt", "abort", "no integer", "undefined", "unknown", "non-optimal"];
/// In lower case. The second is GLPK's.
const INFEASIBLE_WORDS: [&str; 2] = ["infeasible", "integer empty"];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct SolutionFile {
    pub claim: Option<Claim>,
    /// The binaries that are 1, in ascending order; `None` if the file gives no values.
    pub chosen: Option<Vec<u32>>,
}

impl SolutionFile {
    /// `None` if the program left no file.
    pub fn read(path: &Path, binaries: usize, probe: &mut Probe) -> Result<Option<Self>, Halt> {
        let file = match open_without_waiting(path) {
            Ok(file) => file,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(unreadable(cause)),
        };
        let text = decode(&read_within_limits(file, probe)?).map_err(unreadable)?;
        Self::parse(&text, binaries).map(Some).map_err(Halt::Failed)
    }

    pub fn parse(text: &str, binaries: usize) -> Result<Self, String> {
        let mut file = Self::default();
        if text.trim_start().starts_with('<') {
            file.read_xml(text.trim_start(), binaries)?;
        } else {
            file.read_lines(text, binaries)?;
        }

        if let Some(chosen) = &mut file.chosen {
            chosen.sort_unstable();
            chosen.dedup();
        }
        Ok(file)
    }

    fn read_lines(&mut self, text: &str, binaries: usize) -> Result<(), String> {
        let mut is_in_header = true;
        for line in text.lines() {
            // HiGHS lists dual values under the same names as the primal ones.
            if line.starts_with("# Dual") {
                break;
            }
            // What HiGHS calls `Infeasible` from here on is its last point, not the model.
            if line.starts_with("# Primal") {
                is_in_header = false;
            }
            if line.starts_with("s mip ") && self.claim == Some(Claim::Optimal) {
                return Err(
                    "GLPK's `--write` leaves out the names of the binaries; use `--output`".to_owned()
                );
            }

            if let Some((binary, value)) = value_in(line) {
                is_in_header = false;
                self.add_value(binary, value, binaries)?;
            } else if is_in_header {
                self.add_status(line);
            }
        }
        Ok(())
    }

    fn read_xml(&mut self, text: &str, binaries: usize) -> Result<(), String> {
        let document = roxmltree::Document::parse(text).map_err(|cause| {
            format!("the solution file's XML is damaged: {}", excerpt(&cause.to_string()))
        })?;
        // A file may hold a pool of solutions, of which one is enough.
        let Some(solution) = document.descendants().find(|node| node.has_tag_name("CPLEXSolution")) else {
            return Err("the solution file is XML, but not a `CPLEXSolution`".to_owned());
        };

        for node in solution.descendants() {
            if let Some(status) = node.attribute("solutionStatusString") {
                self.add_status(status);
            }
            if node.has_tag_name("variable") {
                let binary = node.attribute("name").and_then(binary_named);
                let value = node.attribute("value").and_then(|value| value.parse().ok());
                let (Some(binary), Some(value)) = (binary, value) else {
                    return Err(
                        "the solution file has a <variable> that is not a binary with a value".to_owned()
                    );
                };
                self.add_value(binary, value, binaries)?;
            }
        }
        Ok(())
    }

    /// Of several status lines, a stop outweighs the others, and infeasibility outweighs optimality.
    fn add_status(&mut self, line: &str) {
        if matches!(self.claim, Some(Claim::Stopped(_))) {
            return;
        }
        let lower_case = line.to_ascii_lowercase();
        if STOPPED_WORDS.iter().any(|word| lower_case.contains(word)) {
            self.claim = Some(Claim::Stopped(line.trim().to_owned()));
        } else if INFEASIBLE_WORDS.iter().any(|word| lower_case.contains(word)) {
            self.claim = Some(Claim::Infeasible);
        } else if lower_case.contains("optimal") {
            self.claim.get_or_insert(Claim::Optimal);
        }
    }

    fn add_value(&mut self, binary: u32, value: f64, binaries: usize) -> Result<(), String> {
        if binary as usize >= binaries {
            return Err(format!("the solution file names x{binary}, which is not in the model"));
        }
        let chosen = self.chosen.get_or_insert_default();
        if value > 0.5 {
            chosen.push(binary);
        }
        Ok(())
    }
}

/// The first binary that a line names, and the first number after it.
fn value_in(line: &str) -> Option<(u32, f64)> {
    let mut words = line.split([' ', '\t', '=', ',', ':']);
    let binary = words.find_map(binary_named)?;
    let value = words.find_map(|word| word.parse().ok())?;
    Some((binary, value))
}

fn binary_named(name: &str) -> Option<u32> {
    name.strip_prefix('x')?.parse().ok()
}

fn unreadable(cause: impl std::fmt::Display) -> Halt {
    Halt::Failed(format!("cannot read the solution file: {cause}"))
}

/// Opening a named pipe in the usual way would wait for a writer, deaf to a cancel or a limit.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits() as i32);
    options.read(true).open(path)
}

/// Reads to the end of the file, or until the run halts. A pipe ends once its writer has been and gone.
fn read_within_limits(mut file: File, probe: &mut Probe) -> Result<Vec<u8>, Halt> {
    let is_regular = file.metadata().map_err(unreadable)?.is_file();
    if !is_regular {
        probe.note(
            "The solution file is not a regular file, so the run waits for something to be written to it.",
        );
    }

    let mut bytes = Vec::new();
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        match file.read(&mut chunk) {
            Ok(0) if is_regular || !bytes.is_empty() => return Ok(bytes),
            Ok(0) => std::thread::sleep(PIPE_POLL),
            Ok(count) => bytes.extend(&chunk[..count]),
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => std::thread::sleep(PIPE_POLL),
            Err(cause) => return Err(unreadable(cause)),
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(unreadable(format!("it is larger than the limit of {}", size(MAX_FILE_BYTES))));
        }
        probe.poll()?;
    }
}
