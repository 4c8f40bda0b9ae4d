//! How a front steers one run, and looks into it: cancel, pause, step, and the explored tree.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use super::{Breakpoints, Pace, SearchEvent, SearchTree, Visit};

/// A watched run records this many nodes one by one. After them it is sampled.
const EXACT_NODES: u64 = 1_000_000;

const NAP: Duration = Duration::from_millis(100);

/// By default nothing is recorded, and the run pays nothing.
#[derive(Debug, Default)]
pub(crate) struct Control {
    cancelled: AtomicBool,
    is_watched: AtomicBool,
    watch: Mutex<Watch>,
    changed: Condvar,
}

/// What the front has asked for, and what the run has shown it.
#[derive(Debug, Default)]
pub(crate) struct Watch {
    pub pace: Pace,
    pub breakpoints: Breakpoints,
    /// The node that the search was last seen on.
    pub visit: Option<Visit>,
    pub tree: SearchTree,
    pub(super) exact_nodes_left: u64,
    /// Where events go, and how many more are wanted.
    trace: Option<(Sender<SearchEvent>, u64)>,
    sleepers: usize,
    asleep_since: Option<Instant>,
    slept: Duration,
}

impl Control {
    /// For a run that is recorded node by node from its start.
    pub fn watched(pace: Pace, breakpoints: Breakpoints) -> Self {
        let control = Self::default();
        control.steer(|watch| {
            *watch = Watch { pace, breakpoints, exact_nodes_left: EXACT_NODES, ..Watch::default() }
        });
        control
    }

    /// For a run whose first `max_events` events all go to `sink`. The run waits for the reader.
    pub fn traced(sink: Sender<SearchEvent>, max_events: u64) -> Self {
        let control = Self::default();
        control.steer(|watch| watch.trace = Some((sink, max_events)));
        control
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
        // No lock, since a traced run may hold it while it waits for the caller. A sleeper that
        // misses this wakes by itself.
        self.changed.notify_all();
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Changes the pace or the breakpoints. From the first call on, the run is at least sampled.
    pub fn steer(&self, change: impl FnOnce(&mut Watch)) {
        change(&mut self.watch());
        self.is_watched.store(true, Relaxed);
        self.changed.notify_all();
    }

    /// The search waits while this is held, so hold it briefly.
    pub fn watch(&self) -> MutexGuard<'_, Watch> {
        self.watch.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_watched(&self) -> bool {
        self.is_watched.load(Relaxed)
    }

    /// How long the run has been held, which its clock leaves out.
    pub(super) fn time_held(&self) -> Duration {
        if !self.is_watched() {
            return Duration::ZERO;
        }
        let watch = self.watch();
        watch.slept + watch.asleep_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Sleeps while the run is paused, or until a slowed run's next node is due. `due` carries
    /// that moment from node to node.
    pub(super) fn hold(&self, due: &mut Instant) {
        /// A slowed run catches up on this much oversleeping, and no more.
        const MAX_LAG: Duration = Duration::from_millis(20);
        let mut watch = self.watch();
        let began = Instant::now();
        let previous = (*due).max(began.checked_sub(MAX_LAG).unwrap_or(began));
        watch.sleepers += 1;
        watch.asleep_since.get_or_insert(began);
        while !self.is_cancelled() {
            let wait = match watch.pace {
                Pace::Paused => NAP,
                Pace::NodesPerSecond(rate) => {
                    *due = previous + Duration::from_secs_f64(1.0 / rate.max(0.01));
                    due.saturating_duration_since(Instant::now())
                }
                Pace::Full | Pace::Until(_) => Duration::ZERO,
            };
            if wait.is_zero() {
                break;
            }
            watch = self.changed.wait_timeout(watch, wait.min(NAP)).unwrap_or_else(PoisonError::into_inner).0;
        }
        watch.sleepers -= 1;
        if watch.sleepers == 0 {
            let slept = watch.asleep_since.take().map_or(Duration::ZERO, |since| since.elapsed());
            watch.slept += slept;
        }
    }
}

impl Watch {
    pub(super) fn is_tracing(&self) -> bool {
        self.trace.is_some()
    }

    pub(super) fn trace(&mut self, event: impl FnOnce() -> SearchEvent) {
        self.trace.take_if(|(sink, wanted)| {
            let is_sent = *wanted > 0 && sink.send(event()).is_ok();
            *wanted = wanted.saturating_sub(1);
            !is_sent
        });
    }
}
