//! What an installed solver says on its standard output.
//!
//! The solution file is the better witness. But Gurobi and CPLEX write none unless they have a
//! solution, so their status line is the only place where they say why.

use super::Claim;
use crate::puzzles::packing::solvers::milp::effort::MilpEffort;

/// In lower case, from the status lines of Gurobi, CBC and CPLEX.
const INFEASIBLE_PHRASES: [&str; 3] =
    ["model is infeasible", "problem is infeasible", "mip - integer infeasible"];
/// In lower case, from the lines with which each of the known programs ends its search early.
const STOPPED_PHRASES: [&str; 6] =
    ["limit reached", "limit exceeded", "stopped on", "interrupted", "mip - aborted", "no integer solution"];

/// What the lines so far have said.
#[derive(Debug, Default)]
pub(super) struct SolverLog {
    /// The last status line.
    pub claim: Option<Claim>,
    /// A time limit in seconds that CBC says it was given.
    pub own_time_limit: Option<f64>,
    /// The first line that speaks of an error, such as a missing licence.
    pub error: Option<String>,
}

impl SolverLog {
    pub fn read_line(&mut self, line: &str) {
        let line = line.trim();
        let lower_case = line.to_ascii_lowercase();

        if STOPPED_PHRASES.iter().any(|phrase| lower_case.contains(phrase)) {
            self.claim = Some(Claim::Stopped(line.to_owned()));
        } else if INFEASIBLE_PHRASES.iter().any(|phrase| lower_case.contains(phrase)) {
            self.claim = Some(Claim::Infeasible);
        }

        if line.starts_with("seconds was changed from") {
            self.own_time_limit = line.rsplit(' ').next().and_then(|limit| limit.parse().ok());
        }
        if self.error.is_none() && lower_case.contains("error") {
            self.error = Some(line.to_owned());
        }
    }
}

/// The totals that a line of a known program's log gives, if any.
pub(super) fn effort_in(line: &str) -> MilpEffort {
    let words: Vec<&str> = line.split_whitespace().collect();
    let (nodes, iterations) = match words[..] {
        // CBC.
        ["Cbc0010I", "After", nodes, ..] | ["Enumerated", "nodes:", nodes] => (nodes, ""),
        ["Total", "iterations:", iterations] => ("", iterations),

        // HiGHS: its summary, and a row of its table of progress.
        ["Nodes", nodes] => (nodes, ""),
        ["LP", "iterations", iterations, ..] => ("", iterations),
        [.., nodes, _, _, explored, _, _, _, _, _, _, iterations, _] if explored.ends_with('%') => {
            (nodes, iterations)
        }

        // GLPK: `+ ITERATIONS: mip = … (OPEN NODES; CLOSED NODES)`.
        ["+", iterations, .., nodes] if nodes.ends_with(')') => (nodes, iterations),
        [iterations, .., nodes] if iterations.starts_with('+') && nodes.ends_with(')') => (nodes, iterations),

        // Gurobi and CPLEX.
        ["Explored", nodes, "nodes", iterations, ..] => (nodes, iterations),
        [.., "Iterations", "=", iterations, "Nodes", "=", nodes]
        | [.., "Iterations", "=", iterations, "Nodes", "=", nodes, _] => (nodes, iterations),

        // SCIP: its summary, and a row of its table, which starts with the time.
        ["Solving", "Nodes", ":", nodes, ..] => (nodes, ""),
        _ => match line.split('|').collect::<Vec<_>>()[..] {
            [time, nodes, _, iterations, ..] if time.ends_with('s') => (nodes, iterations),
            _ => ("", ""),
        },
    };
    MilpEffort { nodes: number_in(nodes), iterations: number_in(iterations) }
}

fn number_in(word: &str) -> Option<u64> {
    word.trim_matches([' ', '(', ')', ',', ':', '+']).parse().ok()
}
