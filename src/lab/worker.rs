//! One thread of the pool: it takes jobs in order, and answers each with exactly one record.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_channel::{Receiver, SendTimeoutError, Sender, TrySendError};

use super::{AnySolver, Event, RunId, RunRecord, RunSpec, Status};
use crate::solver::{Checked, Control, Goal, Listener, RunContext, Statistics, TableCache};
use crate::store::InputError;

/// How long a wait lasts before it looks for a cancel.
const PATIENCE: Duration = Duration::from_millis(20);

type News = (RunId, Event);

pub(super) struct Job {
    pub id: RunId,
    pub control: Arc<Control>,
    pub sample_interval: Duration,
    pub threads_wanted: usize,
    /// Whoever takes this owes the record: a worker, or the lab when it cancels a waiting job.
    pub work: Mutex<Option<(RunSpec, AnySolver)>>,
}

/// How many threads the pool may keep busy, and how many are.
pub(super) struct Seats {
    pub total: usize,
    pub taken: usize,
}

/// What the workers share with the lab.
pub(super) struct Workshop {
    /// Held while a worker waits for a job and its seats, so that jobs start in order.
    pub jobs: Mutex<Receiver<Arc<Job>>>,
    pub seats: Mutex<Seats>,
    pub seat_freed: Condvar,
    pub results: Sender<News>,
    pub telemetry: (Sender<News>, Receiver<News>),
    pub cache: Arc<TableCache>,
    pub wake: Box<dyn Fn() + Send + Sync>,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workshop {
    pub fn work(&self) {
        while let Some((job, threads)) = self.next_job() {
            let work = locked(&job.work).take();
            let record = work.map(|(spec, solver)| {
                // Solvers' panics are caught nearer by; this is for a puzzle's own.
                catch_unwind(AssertUnwindSafe(|| self.run(&job, &spec, &solver, threads))).unwrap_or_else(
                    |_| RunRecord::unstarted(&spec, Status::Failed, Some(InputError::new("the run crashed"))),
                )
            });
            locked(&self.seats).taken -= threads;
            self.seat_freed.notify_all();
            if let Some(record) = record {
                self.report(job.id, Event::Finished(Box::new(record)));
            }
        }
    }

    fn next_job(&self) -> Option<(Arc<Job>, usize)> {
        let jobs = locked(&self.jobs);
        let job = jobs.recv().ok()?;
        let mut seats = locked(&self.seats);
        loop {
            let threads = job.threads_wanted.clamp(1, seats.total);
            if seats.taken + threads <= seats.total || job.control.is_cancelled() {
                seats.taken += threads;
                return Some((job, threads));
            }
            seats = self.seat_freed.wait_timeout(seats, PATIENCE).unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn run(&self, job: &Job, spec: &RunSpec, solver: &AnySolver, threads: usize) -> RunRecord {
        let start = match spec.puzzle.state_of(&spec.input) {
            Ok(start) => start,
            Err(cause) => return RunRecord::unstarted(spec, Status::Invalid, Some(cause)),
        };
        let relay = Relay { workshop: self, job, lists: spec.goal == Goal::All };
        relay.offer(Event::Started);
        let context = RunContext {
            cache: &self.cache,
            control: &job.control,
            listener: &relay,
            threads,
            sample_interval: job.sample_interval,
        };
        RunRecord::of_outcome(spec, &start, threads, solver.execute(&start, spec, &context))
    }

    fn report(&self, id: RunId, event: Event) {
        // Fails only once the lab is gone.
        _ = self.results.send((id, event));
        (self.wake)();
    }
}

/// Passes one run's news to the lab.
struct Relay<'a> {
    workshop: &'a Workshop,
    job: &'a Job,
    lists: bool,
}

impl Relay<'_> {
    /// Never blocks: when the channel is full, its oldest message goes.
    fn offer(&self, event: Event) {
        let (sender, oldest) = &self.workshop.telemetry;
        let mut message = (self.job.id, event);
        while let Err(TrySendError::Full(returned)) = sender.try_send(message) {
            message = returned;
            _ = oldest.try_recv();
        }
        (self.workshop.wake)();
    }
}

impl Listener for Relay<'_> {
    fn sample(&self, statistics: &Statistics) {
        self.offer(Event::Sample(Box::new(statistics.clone())));
    }

    /// Waits while the front is behind, so that a long listing cannot fill the memory.
    fn solution(&self, solution: &Checked) {
        if !self.lists {
            return;
        }
        let mut message = (self.job.id, Event::Solution(solution.clone()));
        while let Err(SendTimeoutError::Timeout(returned)) =
            self.workshop.results.send_timeout(message, PATIENCE)
            && !self.job.control.is_cancelled()
        {
            message = returned;
        }
        (self.workshop.wake)();
    }

    fn note(&self, text: &str) {
        self.workshop.report(self.job.id, Event::Note(text.to_owned()));
    }
}
