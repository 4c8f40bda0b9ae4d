//! The pool of solver threads, as the interface or command thread sees it.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::worker::{Job, Seats, Workshop, locked};
use super::{AnySolver, Run, RunRecord, RunSpec, Status};
use crate::solver::{Checked, Control, Goal, Statistics, TableCache};
use crate::store::InputError;

const MAX_THREADS: usize = 256;
const RESULTS_IN_FLIGHT: usize = 1024;
const SAMPLES_IN_FLIGHT: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RunId(pub u64);

/// News of one run. `Finished` comes exactly once, and last. `Started` and samples may be dropped.
pub(crate) enum Event {
    Started,
    Sample(Box<Statistics>),
    /// The next solution of a listing.
    Solution(Checked),
    Note(String),
    Finished(Box<RunRecord>),
}

/// Dropping it cancels every run and joins the workers.
pub(crate) struct Lab {
    workshop: Arc<Workshop>,
    jobs: Sender<Arc<Job>>,
    results: Receiver<(RunId, Event)>,
    workers: Vec<JoinHandle<()>>,
    unfinished: HashMap<RunId, Arc<Job>>,
    /// Records of runs that never reached a worker.
    settled: Vec<(RunId, Event)>,
    next_id: u64,
    /// How often the runs submitted from now on send a sample.
    pub sample_interval: Duration,
}

impl Lab {
    /// Workers call `wake` after each event, so that an idle front need not poll.
    pub fn new(threads: usize, cache: Arc<TableCache>, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (jobs, queue) = unbounded();
        let (sender, results) = bounded(RESULTS_IN_FLIGHT);
        let workshop = Workshop {
            jobs: Mutex::new(queue),
            seats: Mutex::new(Seats { total: 1, taken: 0 }),
            seat_freed: Condvar::new(),
            results: sender,
            telemetry: bounded(SAMPLES_IN_FLIGHT),
            cache,
            wake: Box::new(wake),
        };
        let mut lab = Self {
            workshop: Arc::new(workshop),
            jobs,
            results,
            workers: Vec::new(),
            unfinished: HashMap::new(),
            settled: Vec::new(),
            next_id: 0,
            sample_interval: Duration::from_millis(30),
        };
        lab.resize(threads);
        lab
    }

    pub fn threads(&self) -> usize {
        locked(&self.workshop.seats).total
    }

    /// Runs under way keep their threads.
    pub fn resize(&mut self, threads: usize) {
        let threads = threads.clamp(1, MAX_THREADS);
        locked(&self.workshop.seats).total = threads;
        self.workshop.seat_freed.notify_all();
        while self.workers.len() < threads {
            let workshop = self.workshop.clone();
            // Searches recurse once per piece, and a puzzle may have thousands.
            let worker = std::thread::Builder::new().name("solver".to_owned()).stack_size(32 << 20);
            match worker.spawn(move || workshop.work()) {
                Ok(worker) => self.workers.push(worker),
                Err(_) => break,
            }
        }
    }

    /// Queues a run. A spec that cannot be run gets an `invalid` record like any other.
    pub fn submit(&mut self, spec: RunSpec) -> RunId {
        self.queue(spec, Arc::default())
    }

    /// Queues a run whose tree is at least sampled, and gives the [`Run`] that can absorb its events.
    pub fn start(&mut self, spec: RunSpec, control: Control) -> Run {
        control.steer(|_| {});
        let control = Arc::new(control);
        Run::new(self.queue(spec.clone(), control.clone()), spec, control)
    }

    /// A run that is known only by its record, as from a results folder.
    pub fn adopt(&mut self, spec: RunSpec, record: RunRecord) -> Run {
        let mut run = Run::new(self.fresh_id(), spec, Arc::default());
        run.absorb(Event::Finished(Box::new(record)));
        run
    }

    pub fn cancel(&mut self, id: RunId) {
        let Some(job) = self.unfinished.get(&id).cloned() else { return };
        job.control.cancel();
        if let Some((spec, _)) = locked(&job.work).take() {
            self.settle(id, RunRecord::unstarted(&spec, Status::Cancelled, None));
        }
    }

    pub fn cancel_all(&mut self) {
        let mut ids: Vec<RunId> = self.unfinished.keys().copied().collect();
        // The queue's end goes first, so that no waiting run starts in a cancelled one's place.
        ids.sort_by(|a, b| b.cmp(a));
        ids.into_iter().for_each(|id| self.cancel(id));
    }

    /// The events that have come, without waiting.
    pub fn events(&mut self) -> Vec<(RunId, Event)> {
        self.wait(Duration::ZERO)
    }

    /// Waits up to `patience` for a result, then gives every event that has come.
    pub fn wait(&mut self, patience: Duration) -> Vec<(RunId, Event)> {
        let patience = if self.settled.is_empty() { patience } else { Duration::ZERO };
        let first = self.results.recv_timeout(patience).ok();
        let samples = self.workshop.telemetry.1.try_iter().take(SAMPLES_IN_FLIGHT);
        let mut events: Vec<_> = samples.filter(|(id, _)| self.unfinished.contains_key(id)).collect();
        events.extend(first.into_iter().chain(self.results.try_iter().take(RESULTS_IN_FLIGHT)));
        events.append(&mut self.settled);
        for (id, event) in &events {
            if matches!(event, Event::Finished(_)) {
                self.unfinished.remove(id);
            }
        }
        events
    }

    fn queue(&mut self, spec: RunSpec, control: Arc<Control>) -> RunId {
        let id = self.fresh_id();
        match spec.validate() {
            Ok(solver) => {
                let threads_wanted =
                    if spec.threads > 1 && solver.info().parallel { spec.threads } else { 1 };
                let (work, sample_interval) = (Mutex::new(Some((spec, solver))), self.sample_interval);
                let job = Arc::new(Job { id, control, sample_interval, threads_wanted, work });
                self.unfinished.insert(id, job.clone());
                // The workshop holds the other end, so this cannot fail.
                _ = self.jobs.send(job);
            }
            Err(cause) => self.settle(id, RunRecord::unstarted(&spec, Status::Invalid, Some(cause))),
        }
        id
    }

    fn fresh_id(&mut self) -> RunId {
        self.next_id += 1;
        RunId(self.next_id)
    }

    fn settle(&mut self, id: RunId, record: RunRecord) {
        self.settled.push((id, Event::Finished(Box::new(record))));
        (self.workshop.wake)();
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.cancel_all();
        // Closing both channels wakes idle workers, and those waiting to report.
        self.jobs = bounded(0).0;
        self.results = crossbeam_channel::never();
        for worker in self.workers.drain(..) {
            _ = worker.join();
        }
    }
}

impl RunSpec {
    /// The solver that it names, if that exists, takes those settings and can meet the goal.
    pub fn validate(&self) -> Result<AnySolver, InputError> {
        let solver = self.puzzle.solver(&self.solver)?;
        let verb = match self.goal {
            Goal::One => return Ok(solver),
            _ if solver.info().goals.contains(&self.goal) => return Ok(solver),
            Goal::All => "list all solutions",
            Goal::Count => "count solutions",
            Goal::Estimate => "estimate the number of solutions",
        };
        let able = self.puzzle.solvers().into_iter().filter(|info| info.goals.contains(&self.goal));
        let advice = match able.map(|info| info.id).collect::<Vec<_>>().join(" or ") {
            names if names.is_empty() => "nor can any other solver of this puzzle".to_owned(),
            names => format!("use {names}"),
        };
        Err(InputError::new(format!("`{}` cannot {verb}; {advice}", solver.info().id)))
    }
}
