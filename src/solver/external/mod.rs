//! Any program as a solver of any puzzle: one line out for each position, and one line back.
//!
//! Each worker starts the program once and keeps it from run to run, so that loading is not timed.

mod answer;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::cell::RefCell;
use std::process::Command;
use std::time::{Duration, Instant};

use super::{ChildProcess, Halt, Probe, Proof, Solver, SolverCommand, SolverInfo, TableCache, Task};
use crate::model::Puzzle;
use crate::settings::{Form, Kind, Settings, SolverName};

/// How many different programs one worker keeps alive.
const MAX_KEPT: usize = 8;
/// How many times running a new program must be seen idle. While it loads it may pause for a moment.
const IDLE_LOOKS_WHEN_NEW: u32 = 5;
const IDLE_LOOK_PAUSE: Duration = Duration::from_millis(1);

thread_local! {
    /// This worker's programs, the least recently used first. They end with the thread.
    static KEPT: RefCell<Vec<KeptProgram>> = const { RefCell::new(Vec::new()) };
}

/// What a worker remembers of one command.
#[derive(Default)]
struct KeptProgram {
    command: String,
    /// Set only between runs: a run takes it, and drops it unless all went well.
    child: Option<ChildProcess>,
    /// Whether the process that was started last has answered a position.
    has_answered: bool,
    /// It was once waited for in vain, so it is not waited for again.
    never_idles: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct External {
    command: String,
    startup_seconds: f64,
}

impl Default for External {
    fn default() -> Self {
        Self { command: String::new(), startup_seconds: 3.0 }
    }
}

impl Settings for External {
    fn describe(&mut self, form: &mut Form) {
        let help = "How long the program may load, off the clock, before it is sent a position.";
        form.number("startup", help, &mut self.startup_seconds, 0.0..=86_400.0).unit("s");

        let help = "The program and its arguments, quoted as for a shell but started without one.";
        form.parsed(SolverName::COMMAND, help, &mut self.command, Kind::Text("a command line"));
    }
}

impl<P: Puzzle> Solver<P> for External {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: Self::ID,
            summary: "Sends each position to your program as a line, and replays the line that comes back.",
            proves: "Nothing: a program's word that a solution is optimal, or that there is none, is no proof.",
            node: "whatever the program reports as `nodes`",
            opaque: Some("it runs in another process"),
            ..SolverInfo::default()
        }
    }

    fn check_ready(&self) -> Result<(), String> {
        SolverCommand::parse(&self.command)?.check_program()
    }

    /// Starts the program if need be, and waits until it is idle, so that its start is not timed.
    fn prepare(&self, _puzzle: &P, _cache: &TableCache, probe: &mut Probe) -> Result<(), Halt> {
        let mut child = self.idle_child(probe)?;

        // What it has used so far belongs to no run.
        child.take_cpu_seconds();
        self.with_kept(|program| program.child = Some(child));
        Ok(())
    }

    fn solve(&self, task: &Task<'_, P>, _tables: &(), probe: &mut Probe) -> Result<Proof, Halt> {
        let (mut child, answer) = self.ask(&task.puzzle.external_request(task.start), probe)?;
        let end = answer::judge(&answer, task, probe);

        let has_failed = matches!(end, Err(Halt::Failed(_)));
        if !has_failed && child.is_listening() {
            self.with_kept(|program| {
                program.child = Some(child);
                program.has_answered = true;
            });
        }
        end
    }
}

impl External {
    pub const ID: &str = "external";

    /// Lends this worker's record of the command, which becomes the most recently used.
    fn with_kept<T>(&self, work: impl FnOnce(&mut KeptProgram) -> T) -> T {
        KEPT.with_borrow_mut(|kept| {
            let mut program = match kept.iter().position(|program| program.command == self.command) {
                Some(index) => kept.remove(index),
                None => KeptProgram { command: self.command.clone(), ..KeptProgram::default() },
            };
            let result = work(&mut program);

            kept.push(program);
            if kept.len() > MAX_KEPT {
                kept.remove(0);
            }
            result
        })
    }

    fn start(&self) -> Result<ChildProcess, Halt> {
        let SolverCommand { program, arguments } =
            SolverCommand::parse(&self.command).map_err(Halt::Failed)?;
        let mut command = Command::new(program);
        // Otherwise a Python script's answers would wait in its buffer.
        command.args(arguments).env("PYTHONUNBUFFERED", "1");

        self.with_kept(|program| program.has_answered = false);
        ChildProcess::start(command)
    }

    /// The kept process if it is fit for another position, and otherwise a new one.
    fn idle_child(&self, probe: &mut Probe) -> Result<ChildProcess, Halt> {
        if let Some(mut child) = self.with_kept(|program| program.child.take()) {
            self.await_idle(&mut child, 1, probe)?;
            // Lines that nobody asked for would be taken as the next answers.
            if child.is_listening() {
                return Ok(child);
            }
        }

        let mut child = self.start()?;
        self.await_idle(&mut child, IDLE_LOOKS_WHEN_NEW, probe)?;
        Ok(child)
    }

    /// Waits until the program is seen idle `looks` times running, has written a line, or has ended.
    fn await_idle(&self, child: &mut ChildProcess, looks: u32, probe: &mut Probe) -> Result<(), Halt> {
        if self.with_kept(|program| program.never_idles) {
            return Ok(());
        }

        let started = Instant::now();
        let mut idle_looks = 0;
        while child.is_listening() {
            idle_looks = if child.is_busy() { 0 } else { idle_looks + 1 };
            if idle_looks == looks {
                break;
            }
            if started.elapsed().as_secs_f64() >= self.startup_seconds {
                self.with_kept(|program| program.never_idles = true);
                break;
            }
            probe.poll()?;
            std::thread::sleep(IDLE_LOOK_PAUSE);
        }
        Ok(())
    }

    /// Sends a position, and returns the process that answered with its answer.
    fn ask(&self, request: &str, probe: &mut Probe) -> Result<(ChildProcess, String), Halt> {
        loop {
            let mut child = match self.with_kept(|program| program.child.take()) {
                Some(child) => child,
                None => self.start()?,
            };
            child.send(request);
            let answer = child.next_line(probe);
            probe.child_cpu_time(child.take_cpu_seconds());
            if let Some(answer) = answer? {
                return Ok((child, answer));
            }

            // A program that answers once and leaves is simply started again.
            let has_left_after_answering =
                child.succeeded() && self.with_kept(|program| program.has_answered);
            if !has_left_after_answering {
                return Err(Halt::Failed(format!("no answer: {}", child.describe_end())));
            }
        }
    }
}
