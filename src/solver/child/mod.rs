//! An outside program, run line by line within bounds, and ended with all that it started.

mod command_line;
mod family;
#[cfg(target_os = "linux")]
mod linux;
mod pipes;

use std::io;
use std::process::{self, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;

use super::{Halt, Probe};
use crate::store::excerpt;
use crate::store::text::size;
pub(crate) use command_line::SolverCommand;
use family::Family;
use pipes::{MAX_LINE_BYTES, Output, Pipes};

/// How often a wait looks for a cancel, a limit or the program's end.
const POLL: Duration = Duration::from_millis(5);
/// How long the end of a program and the closing of its pipes may lie apart.
const GRACE: Duration = Duration::from_millis(100);

/// Dropping it kills the program and every process that the program started.
pub(crate) struct Child {
    name: String,
    process: process::Child,
    family: Family,
    pipes: Pipes,
    /// Set once the program has ended by itself, or has been killed.
    ending: Option<Ending>,
    cpu_seconds_seen: f64,
    cpu_seconds_booked: f64,
}

#[derive(Clone, Copy)]
struct Ending {
    at: Instant,
    /// `None` if it had to be killed.
    status: Option<ExitStatus>,
}

impl Child {
    /// Starts `command` with no shell, and with all three standard streams piped to us.
    pub fn start(mut command: Command) -> Result<Self, Halt> {
        let name = excerpt(&command.get_program().to_string_lossy());
        let refusal = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => Halt::Failed(format!("cannot start `{name}`: no such program")),
            _ => Halt::Failed(format!("cannot start `{name}`: {cause}")),
        };
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut process, family) = Family::found(&mut command).map_err(refusal)?;
        let pipes = Pipes::attach(&mut process);
        Ok(Self {
            name,
            process,
            family,
            pipes,
            ending: None,
            cpu_seconds_seen: 0.0,
            cpu_seconds_booked: 0.0,
        })
    }

    /// Queues a line for the program's standard input. It never blocks.
    pub fn send(&self, line: &str) {
        self.pipes.send(line);
    }

    /// Waits for a line of standard output. `None` means that the program has ended.
    pub fn next_line(&mut self, probe: &mut Probe) -> Result<Option<String>, Halt> {
        let mut closed_at = None;
        for round in 1_u64.. {
            probe.poll()?;
            match self.pipes.output.recv_timeout(POLL) {
                Ok(Output::Line(line)) => return Ok(Some(line)),
                Ok(Output::Flood) => {
                    let limit = size(MAX_LINE_BYTES);
                    return Err(Halt::Failed(format!("`{}` wrote a line of over {limit}", self.name)));
                }
                Err(RecvTimeoutError::Timeout) => {
                    if self.has_ended() && self.ending.is_some_and(|ending| ending.at.elapsed() > GRACE) {
                        break;
                    }
                }
                Err(RecvTimeoutError::Disconnected) => {
                    if self.has_ended() || closed_at.get_or_insert_with(Instant::now).elapsed() > GRACE * 10 {
                        break;
                    }
                    self.read_cpu_time();
                    std::thread::sleep(POLL);
                }
            }
            // A process's clock goes with it, so it is read while it lasts.
            if round.is_multiple_of(20) {
                self.read_cpu_time();
            }
        }
        self.kill();
        Ok(None)
    }

    /// Whether the program has ended by itself with status 0.
    pub fn succeeded(&self) -> bool {
        self.ending.and_then(|ending| ending.status).is_some_and(|status| status.success())
    }

    /// How the program ended, with the last line of its standard error.
    pub fn obituary(&self) -> String {
        let how = match self.ending.and_then(|ending| ending.status) {
            Some(status) => format!("ended ({status})"),
            None => "closed its output".to_owned(),
        };
        let last_words = self.pipes.last_error_line().map(|line| format!(": {line}"));
        format!("`{}` {how}{}", self.name, last_words.unwrap_or_default())
    }

    /// The CPU time of the program and its descendants since the last call, where the platform tells.
    pub fn take_cpu_seconds(&mut self) -> f64 {
        self.read_cpu_time();
        self.cpu_seconds_seen - std::mem::replace(&mut self.cpu_seconds_booked, self.cpu_seconds_seen)
    }

    /// Whether the program is alive and has written nothing that is still unread.
    pub fn is_listening(&mut self) -> bool {
        self.pipes.output.is_empty() && !self.has_ended()
    }

    /// Whether the program or a descendant is at work. `false` where the platform does not tell.
    pub fn is_busy(&self) -> bool {
        self.ending.is_none() && self.family.is_busy()
    }

    fn read_cpu_time(&mut self) {
        if self.ending.is_none() {
            self.cpu_seconds_seen = self.cpu_seconds_seen.max(self.family.cpu_seconds());
        }
    }

    fn has_ended(&mut self) -> bool {
        if self.ending.is_none() && !self.family.founder_is_alive() {
            self.read_cpu_time();
        }
        if self.ending.is_none() && !matches!(self.process.try_wait(), Ok(None)) {
            // What it left behind would hold the pipes open.
            self.kill();
        }
        self.ending.is_some()
    }

    fn kill(&mut self) {
        if self.ending.is_none() {
            let status = self.process.try_wait().ok().flatten();
            self.family.kill(status.is_none());
            _ = self.process.kill();
            _ = self.process.wait();
            self.ending = Some(Ending { at: Instant::now(), status });
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}
