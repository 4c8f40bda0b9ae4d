//! What the threads of one run share.

use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Checked, Halt, RunContext, Statistics};
use crate::model::Solution;

/// Replays a solution and gives its length, or says what is wrong with it.
pub(super) type Referee<'a> = &'a (dyn Fn(&Solution) -> Result<u32, WrongAnswer> + Sync);

/// An answer that the referee refused.
pub(super) struct WrongAnswer {
    pub answer: String,
    pub cause: String,
}

pub(super) struct RunState<'a> {
    pub context: &'a RunContext<'a>,
    pub referee: Referee<'a>,
    pub limits: super::Limits,
    pub lists_solutions: bool,
    /// The nodes of all threads, as of each one's last checkpoint.
    pub nodes: AtomicU64,
    /// Set while the threads of a parallel section are being wound up.
    pub threads_stop: AtomicBool,
    pub ledger: Mutex<Ledger>,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub statistics: Statistics,
    pub best: Option<Checked>,
    pub attempt: Option<Solution>,
    /// Kept apart from the solver's result, which could swallow it.
    pub fault: Option<Halt>,
    /// The answer that caused the fault.
    pub wrong_answer: Option<String>,
    /// Whether a solver that searches out of the probe's sight has said how many nodes it took.
    pub has_child_nodes: bool,
    pub helper_cpu_seconds: f64,
    pub notes: Vec<String>,
}

impl RunState<'_> {
    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        // A solver's panic must not take the run's totals with it.
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// CPU time of the calling thread; wall time where the platform does not tell.
pub(crate) struct CpuClock {
    started: Instant,
    cpu_at_start: Option<Duration>,
}

impl CpuClock {
    pub fn start() -> Self {
        Self { started: Instant::now(), cpu_at_start: thread_cpu_time() }
    }

    pub fn seconds(&self) -> f64 {
        let cpu = thread_cpu_time().zip(self.cpu_at_start).map(|(now, start)| now.saturating_sub(start));
        cpu.unwrap_or_else(|| self.started.elapsed()).as_secs_f64()
    }
}

#[cfg(unix)]
fn thread_cpu_time() -> Option<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid `timespec` for the call to fill.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(unix))]
fn thread_cpu_time() -> Option<Duration> {
    None
}
