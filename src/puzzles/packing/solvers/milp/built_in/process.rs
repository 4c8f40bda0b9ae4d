//! Runs microlp in a second copy of this program, so that it can be killed in the middle of a node.
//!
//! The copy is started with [`FLAG`]. It reads a [`ModelHeader`] and the constraints, and writes a
//! [`NodeReport`] after each node. Each of them is one line of JSON.

use std::env;
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{BranchAndBound, NodeReport};
use crate::puzzles::packing::solvers::milp::model::Model;
use crate::solver::{ChildProcess, Halt, Probe};

const FLAG: &str = "--microlp-process";

/// Whether this program answers to [`FLAG`]. A test or a benchmark does not.
static ANSWERS_TO_FLAG: AtomicBool = AtomicBool::new(false);

#[derive(Serialize, Deserialize)]
struct ModelHeader {
    seed: u64,
    binaries: usize,
    constraints: usize,
}

/// Dropping it kills the process.
pub(super) struct MicrolpProcess(ChildProcess);

impl MicrolpProcess {
    /// `None` if this program cannot be started for the purpose.
    pub fn start(model: &Model, seed: u64, probe: &mut Probe) -> Result<Option<Self>, Halt> {
        let Some(program) = own_program() else { return Ok(None) };
        let mut command = Command::new(program);
        command.arg(FLAG);
        let child = ChildProcess::start(command)?;

        let header = ModelHeader { seed, binaries: model.binaries, constraints: model.constraints.len() };
        child.send(&line_of(&header));
        for constraint in &model.constraints {
            child.send(&line_of(constraint));
            probe.poll()?;
        }
        Ok(Some(Self(child)))
    }

    pub fn next_node(&mut self, probe: &mut Probe) -> Result<NodeReport, Halt> {
        let Some(line) = self.0.next_line(probe)? else {
            return Err(Halt::Failed(format!("microlp gave no answer: {}", self.0.describe_end())));
        };
        serde_json::from_str(&line)
            .map_err(|cause| Halt::Failed(format!("cannot read microlp's report: {cause}")))
    }

    pub fn take_cpu_seconds(&mut self) -> f64 {
        self.0.take_cpu_seconds()
    }
}

fn own_program() -> Option<PathBuf> {
    if !ANSWERS_TO_FLAG.load(Relaxed) {
        return None;
    }
    // If an upgrade has replaced our file, Linux can still start the old one by the second name.
    [env::current_exe().ok()?, PathBuf::from("/proc/self/exe")].into_iter().find(|path| path.is_file())
}

fn line_of(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers, names and lists of them always make JSON")
}

/// The program calls this first. If it was started as microlp's process, this does that work and
/// returns the status to exit with.
pub(crate) fn serve_if_asked() -> Option<ExitCode> {
    if env::args_os().nth(1).is_none_or(|argument| argument != FLAG) {
        ANSWERS_TO_FLAG.store(true, Relaxed);
        return None;
    }
    match serve() {
        Ok(()) => Some(ExitCode::SUCCESS),
        Err(cause) => {
            _ = writeln!(io::stderr(), "{cause}");
            Some(ExitCode::FAILURE)
        }
    }
}

fn serve() -> Result<(), Box<dyn Error>> {
    let header: ModelHeader = read_line()?;
    let mut model = Model { binaries: header.binaries, constraints: Vec::new() };
    for _ in 0..header.constraints {
        model.constraints.push(read_line()?);
    }

    let mut search = BranchAndBound::new(&model, header.seed);
    loop {
        let report = search.next_node()?;
        writeln!(io::stdout(), "{}", line_of(&report))?;
        if report.answer.is_some() {
            return Ok(());
        }
    }
}

fn read_line<T: DeserializeOwned>() -> Result<T, Box<dyn Error>> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
