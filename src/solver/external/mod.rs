//! Any program as a solver of any puzzle: one line out for each position, and one line back.

use std::cell::RefCell;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Child, Halt, Probe, Proof, Solver, SolverCommand, SolverInfo, TableCache, Task};
use crate::model::{Puzzle, Solution};
use crate::settings::{Form, Kind, Settings, SolverName};
use crate::store::excerpt;

/// How many different programs one worker keeps alive.
const MAX_KEPT: usize = 8;

thread_local! {
    /// This worker's programs, the least recently used first. They end with the thread.
    static KEPT: RefCell<Vec<Program>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
struct Program {
    command: String,
    /// Set only between runs: a run takes it, and drops it unless all went well.
    child: Option<Child>,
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

impl External {
    pub const ID: &str = "external";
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
        let mut ready = None;
        if let Some(mut child) = self.kept(|program| program.child.take()) {
            self.await_idle(&mut child, 1, probe)?;
            // Lines that nobody asked for would be taken as the next answers.
            ready = child.is_listening().then_some(child);
        }
        let mut child = match ready {
            Some(child) => child,
            None => {
                let mut child = self.start()?;
                self.await_idle(&mut child, 5, probe)?;
                child
            }
        };
        child.take_cpu_seconds();
        self.kept(|program| program.child = Some(child));
        Ok(())
    }

    fn solve(&self, task: &Task<'_, P>, _tables: &(), probe: &mut Probe) -> Result<Proof, Halt> {
        let request = task.puzzle.external_request(task.start);
        let (mut child, answer) = loop {
            let mut child = self.kept(|program| program.child.take()).map_or_else(|| self.start(), Ok)?;
            child.send(&request);
            let answer = child.next_line(probe);
            probe.child_cpu_time(child.take_cpu_seconds());
            match answer? {
                Some(answer) => break (child, answer),
                // A program that answers once and leaves is simply started again.
                None if child.succeeded() && self.kept(|program| program.has_answered) => {}
                None => return Err(Halt::Failed(format!("no answer: {}", child.obituary()))),
            }
        };
        let end = judge(&answer, task, probe);
        if !matches!(end, Err(Halt::Failed(_))) && child.is_listening() {
            self.kept(|program| (program.child, program.has_answered) = (Some(child), true));
        }
        end
    }
}

impl External {
    fn kept<T>(&self, look: impl FnOnce(&mut Program) -> T) -> T {
        KEPT.with_borrow_mut(|kept| {
            let index = kept.iter().position(|program| program.command == self.command);
            let new = || Program { command: self.command.clone(), ..Program::default() };
            let mut program = index.map_or_else(new, |index| kept.remove(index));
            let result = look(&mut program);
            kept.push(program);
            kept.drain(..kept.len().saturating_sub(MAX_KEPT));
            result
        })
    }

    fn start(&self) -> Result<Child, Halt> {
        let SolverCommand { program, arguments } =
            SolverCommand::parse(&self.command).map_err(Halt::Failed)?;
        let mut command = Command::new(program);
        // Otherwise a Python script's answers would wait in its buffer.
        command.args(arguments).env("PYTHONUNBUFFERED", "1");
        self.kept(|program| program.has_answered = false);
        Child::start(command)
    }

    /// Waits until the program is seen idle `looks` times running, has spoken, or has ended.
    fn await_idle(&self, child: &mut Child, looks: u32, probe: &mut Probe) -> Result<(), Halt> {
        if self.kept(|program| program.never_idles) {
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
                self.kept(|program| program.never_idles = true);
                break;
            }
            probe.poll()?;
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }
}

/// Takes a solution's text, a solution in JSON or a record, and believes only what replays.
fn judge<P: Puzzle>(answer: &str, task: &Task<'_, P>, probe: &mut Probe) -> Result<Proof, Halt> {
    let answer = answer.trim_start_matches('\u{feff}').trim();
    let unreadable = |probe: &mut Probe, cause: &dyn std::fmt::Display| {
        let cause = format!("cannot read the program's answer `{}`: {cause}", excerpt(answer));
        probe.wrong_answer(answer.to_owned(), cause)
    };
    let record = match serde_json::from_str(answer) {
        Ok(record @ Value::Object(_)) => record,
        Ok(solution @ (Value::Array(_) | Value::String(_))) => serde_json::json!({ "solution": solution }),
        Err(cause) if answer.starts_with('{') => return Err(unreadable(probe, &cause)),
        _ => serde_json::json!({ "solution": answer }),
    };
    if let Some(nodes) = record["nodes"].as_u64().filter(|_| record["nodes_reported"] != false) {
        probe.child_nodes(nodes);
    }
    let read = || task.puzzle.parse_solution(task.start, &record["solution"]).map(Solution::new);
    let status = record["status"].as_str().unwrap_or("solved");
    if status != "solved" {
        let cause = record["error"]["message"].as_str().or(record["error"].as_str());
        let cause = cause.map(|cause| format!(" ({})", excerpt(cause))).unwrap_or_default();
        let says = format!("the program says `{}`{cause}", excerpt(status));
        read().into_iter().filter(|moves| !moves.moves.is_empty()).for_each(|moves| probe.attempted(moves));
        return Err(match status {
            "unsolvable" | "none-within-length" => Halt::GaveUp(format!("{says}, which is no proof")),
            "gave-up" | "timeout" | "cancelled" => Halt::GaveUp(says),
            _ => Halt::Failed(says),
        });
    }
    if record["solution"].is_null() {
        return Err(unreadable(probe, &"it has no `solution`"));
    }
    let solution = read().map_err(|cause| unreadable(probe, &cause))?;
    let length = task.puzzle.length(&solution.moves);
    let solves =
        || task.puzzle.after(task.start, &solution.moves).is_ok_and(|end| task.puzzle.is_solved(&end));
    // The program is not told the limit, so a longer solution is no fault of its own.
    if let Some(limit) = task.limits.length.filter(|limit| length > *limit && solves()) {
        return Err(Halt::GaveUp(format!(
            "the program's solution has length {length}, over the limit of {limit}"
        )));
    }
    probe.found(solution)?;
    Ok(Proof::Nothing)
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
