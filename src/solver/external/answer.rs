//! Reads the line that an outside program answers with, and believes only what replays.
//!
//! The line is a solution's text, a solution in JSON, or a whole record.

use std::fmt::Display;

use serde_json::{Value, json};

use crate::model::{Puzzle, Solution};
use crate::solver::{Halt, Probe, Proof, Task};
use crate::store::{InputError, excerpt};

pub(super) fn judge<P: Puzzle>(line: &str, task: &Task<'_, P>, probe: &mut Probe) -> Result<Proof, Halt> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let record = record_of(line).map_err(|cause| unreadable(line, cause, probe))?;
    if let Some(nodes) = record["nodes"].as_u64()
        && record["nodes_reported"] != false
    {
        probe.child_nodes(nodes);
    }

    if let Some(status) = record["status"].as_str()
        && status != "solved"
    {
        if let Ok(attempt) = solution_in(&record, task)
            && !attempt.moves.is_empty()
        {
            probe.attempted(attempt);
        }
        return Err(halt_for(status, &record));
    }

    if record["solution"].is_null() {
        return Err(unreadable(line, "it has no `solution`", probe));
    }
    let solution = solution_in(&record, task).map_err(|cause| unreadable(line, cause, probe))?;
    check_length(&solution, task)?;
    probe.found(solution)?;
    Ok(Proof::Nothing)
}

/// Any form of answer, as a record.
fn record_of(line: &str) -> Result<Value, serde_json::Error> {
    match serde_json::from_str(line) {
        Ok(record @ Value::Object(_)) => Ok(record),
        Ok(solution @ (Value::Array(_) | Value::String(_))) => Ok(json!({ "solution": solution })),
        Err(cause) if line.starts_with('{') => Err(cause),
        _ => Ok(json!({ "solution": line })),
    }
}

fn solution_in<P: Puzzle>(record: &Value, task: &Task<'_, P>) -> Result<Solution, InputError> {
    task.puzzle.parse_solution(task.start, &record["solution"]).map(Solution::new)
}

fn unreadable(line: &str, cause: impl Display, probe: &mut Probe) -> Halt {
    let cause = format!("cannot read the program's answer `{}`: {cause}", excerpt(line));
    probe.wrong_answer(line.to_owned(), cause)
}

/// How the run ends when the program gives a status other than `solved`.
fn halt_for(status: &str, record: &Value) -> Halt {
    let mut message = format!("the program says `{}`", excerpt(status));
    if let Some(cause) = record["error"]["message"].as_str().or(record["error"].as_str()) {
        message += &format!(" ({})", excerpt(cause));
    }

    match status {
        "unsolvable" | "none-within-length" => Halt::GaveUp(format!("{message}, which is no proof")),
        "gave-up" | "timeout" | "cancelled" => Halt::GaveUp(message),
        _ => Halt::Failed(message),
    }
}

/// The program is not told the limit on length, so a sound solution over it is no fault.
fn check_length<P: Puzzle>(solution: &Solution, task: &Task<'_, P>) -> Result<(), Halt> {
    let length = task.puzzle.length(&solution.moves);
    if let Some(limit) = task.limits.length
        && length > limit
        && task.puzzle.after(task.start, &solution.moves).is_ok_and(|end| task.puzzle.is_solved(&end))
    {
        let cause = format!("the program's solution has length {length}, over the limit of {limit}");
        return Err(Halt::GaveUp(cause));
    }
    Ok(())
}
