//! The wrong answers, false proofs and crashes among the runs. Every front shows them before any figure.

use super::one_line;
use crate::lab::comparison::{Comparison, Fault};
use crate::store::text::{counted, grouped};

const MOST_NAMED_INSTANCES: usize = 8;
const MOST_CAUSE_CHARS: usize = 200;

/// One entrant's runs with one kind of fault.
pub(crate) struct FaultGroup {
    /// Their indexes. There is at least one.
    pub runs: Vec<usize>,
    pub sentence: String,
}

/// The gravest kind first.
pub(super) fn groups(comparison: &Comparison) -> Vec<FaultGroup> {
    let mut groups = Vec::new();
    for fault in Fault::ALL {
        for entrant in 0..comparison.entrants.len() {
            let mut runs: Vec<usize> = Vec::new();
            runs.extend(
                comparison.range_of(entrant).filter(|index| comparison.runs()[*index].fault == Some(fault)),
            );
            if !runs.is_empty() {
                groups.push(FaultGroup { sentence: sentence(comparison, entrant, fault, &runs), runs });
            }
        }
    }
    groups
}

fn sentence(comparison: &Comparison, entrant: usize, fault: Fault, runs: &[usize]) -> String {
    let deed = match fault {
        Fault::WrongAnswer => "gave a wrong answer",
        Fault::FalseProof => "claimed a false proof",
        Fault::Crash => "crashed",
        Fault::Unspecified => "failed",
    };
    let all_runs = counted(comparison.runs_of(entrant).len() as u64, "runs");
    let mut sentence = format!(
        "{} {deed} in {} of {all_runs} ({}).",
        comparison.label(entrant),
        grouped(runs.len()),
        instance_list(comparison, runs)
    );

    if let Some(cause) = &comparison.runs()[runs[0]].cause {
        let lead = if runs.len() == 1 { "The cause" } else { "The first cause" };
        let mut shown: String = one_line(cause).chars().take(MOST_CAUSE_CHARS).collect();
        if cause.chars().count() > MOST_CAUSE_CHARS {
            shown.push('…');
        }
        sentence += &format!(" {lead}: {}.", shown.trim_end_matches(['.', ' ']));
    }
    sentence
}

/// Such as `instances 1, 4, 7 and 12 more`.
fn instance_list(comparison: &Comparison, runs: &[usize]) -> String {
    let mut numbers: Vec<u32> = runs.iter().map(|index| comparison.runs()[*index].instance.number).collect();
    numbers.dedup();

    let noun = if numbers.len() == 1 { "instance" } else { "instances" };
    let named: Vec<String> = numbers.iter().take(MOST_NAMED_INSTANCES).map(u32::to_string).collect();
    match numbers.len() - named.len() {
        0 => format!("{noun} {}", named.join(", ")),
        others => format!("{noun} {} and {} more", named.join(", "), grouped(others)),
    }
}
