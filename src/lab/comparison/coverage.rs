//! Which of two entrants finishes more instances? McNemar's exact test.
//!
//! Only the instances that just one of them finished are evidence. Whether a run with a fault would have
//! finished is unknown, so the test takes each such run to have gone the way that is worst for the leader.

use super::cost::Repeats;
use super::statistics::{PValue, lead_test};
use super::{Comparison, Observation};
use crate::solver::Limits;

/// Two entrants on the instances that both have run. Arrays are by side.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Coverage {
    pub finished: [usize; 2],
    pub both_finished: usize,
    /// The instances on which a run had a fault.
    pub faulty: [usize; 2],
    /// Where their time limits differ, the smaller. A run counts as finished only within it.
    pub time_cap: Option<f64>,
    /// False if any other limit differs, so that finishing is not the same task for both.
    pub is_fair: bool,
    /// `None` where there is nothing to test, or where the test would not be fair.
    pub p: Option<PValue>,
    /// The side that alone finished more.
    pub(super) leader: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Finished {
    Yes,
    No,
    /// It depends on runs that had a fault.
    Unknown,
}

impl Coverage {
    pub(super) fn of(comparison: &Comparison, entrants: [usize; 2], pairs: &[[Repeats<'_>; 2]]) -> Self {
        let limits = entrants.map(|entrant| comparison.entrants[entrant].limits);
        let time_cap = smaller_time_limit(limits);
        let is_fair = Limits { seconds: None, ..limits[0] } == Limits { seconds: None, ..limits[1] };

        // A run may end just past its own limit, so only the entrant with the larger one is held to the cap.
        let caps = limits.map(|own| time_cap.filter(|_| own.seconds != time_cap));
        let mut outcomes = Vec::with_capacity(pairs.len());
        for [first, second] in pairs {
            outcomes.push([finished(first.runs, caps[0]), finished(second.runs, caps[1])]);
        }

        let mut finished = [0; 2];
        let mut alone = [0; 2];
        let mut possibly_alone = [0; 2];
        let mut faulty = [0; 2];
        for (pair, outcome) in pairs.iter().zip(&outcomes) {
            for side in 0..2 {
                let (own, other) = (outcome[side], outcome[1 - side]);
                finished[side] += usize::from(own == Finished::Yes);
                alone[side] += usize::from(own == Finished::Yes && other == Finished::No);
                possibly_alone[side] += usize::from(own != Finished::No && other != Finished::Yes);
                faulty[side] += usize::from(pair[side].runs.iter().any(|run| run.fault.is_some()));
            }
        }

        let leader = usize::from(alone[1] > alone[0]);
        let mut p = None;
        if is_fair && alone != [0, 0] {
            p = Some(PValue::new(lead_test(alone[leader], possibly_alone[1 - leader])));
        }
        let both_finished = outcomes.iter().filter(|outcome| **outcome == [Finished::Yes; 2]).count();
        Self { finished, both_finished, faulty, time_cap, is_fair, p, leader }
    }
}

/// `None` if the two are the same.
fn smaller_time_limit([first, second]: [Limits; 2]) -> Option<f64> {
    if first.seconds == second.seconds {
        return None;
    }
    [first.seconds, second.seconds].into_iter().flatten().min_by(f64::total_cmp)
}

/// An instance is finished if more than half of its repeats are.
fn finished(repeats: &[Observation], time_cap: Option<f64>) -> Finished {
    let finished = repeats.iter().filter(|run| finished_within(run, time_cap)).count();
    let faulty = repeats.iter().filter(|run| run.fault.is_some()).count();
    if 2 * finished > repeats.len() {
        Finished::Yes
    } else if 2 * (finished + faulty) > repeats.len() {
        Finished::Unknown
    } else {
        Finished::No
    }
}

fn finished_within(run: &Observation, time_cap: Option<f64>) -> bool {
    // A solver that goes on to improve its solution would have answered with the first.
    let answered_at = run.improvements.first().map_or(run.seconds, |first| first.seconds);
    run.finished() && time_cap.is_none_or(|cap| answered_at <= cap)
}
