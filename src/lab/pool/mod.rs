//! The pool: the worker threads on which all computing is done, within one budget of threads.
//!
//! A front makes one [`Pool`]. Each part of it that wants runs takes a [`PoolClient`], submits
//! specs to it and reads back the [`Event`]s of those runs alone. Work that is not a run, such
//! as a census or a table build, is a [`PoolTask`].
//!
//! Either becomes a job. The schedule decides when a job starts and on how many threads, a
//! worker carries it out, and its events wait in the client's mailbox.

mod client;
mod event;
mod job;
mod mailbox;
mod schedule;
mod task;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::JoinHandle;

use parking_lot::Mutex;

pub(crate) use client::PoolClient;
pub(crate) use event::{Event, RunId};
use job::Job;
pub(crate) use job::Priority;
pub(crate) use task::PoolTask;
use worker::JobQueue;

use crate::solver::TableCache;

const MAX_THREADS: usize = 256;

/// It lives as long as any of its clients. Dropping it [shuts it down](Pool::shut_down).
pub(crate) struct Pool {
    queue: Arc<JobQueue>,
    cache: Arc<TableCache>,
    /// Started as jobs need them, so that an unused pool costs nothing.
    workers: Mutex<Vec<JoinHandle<()>>>,
    last_id: AtomicU64,
}

impl Pool {
    /// A pool that keeps at most `threads` busy. All of its jobs share the tables in `cache`.
    pub fn new(threads: usize, cache: Arc<TableCache>) -> Arc<Self> {
        Arc::new(Self {
            queue: Arc::new(JobQueue::new(threads.clamp(1, MAX_THREADS))),
            cache,
            workers: Mutex::default(),
            last_id: AtomicU64::new(0),
        })
    }

    /// A new client, for a thread that waits for its events.
    pub fn client(self: &Arc<Self>, priority: Priority) -> PoolClient {
        self.waking_client(priority, || {})
    }

    /// A new client for a front that must not wait. Workers call `wake` after each of its events.
    pub fn waking_client(
        self: &Arc<Self>,
        priority: Priority,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> PoolClient {
        PoolClient::new(self.clone(), priority, Box::new(wake))
    }

    /// How many threads it may keep busy.
    pub fn threads(&self) -> usize {
        self.queue.budget()
    }

    /// Jobs under way keep their threads.
    pub fn resize(&self, threads: usize) {
        self.queue.change(|schedule| schedule.budget = threads.clamp(1, MAX_THREADS));
        self.start_workers();
    }

    /// Stops every job and waits for the workers to end. A run that is stopped so gets no record,
    /// which a client could mistake for a result, and no later job starts.
    pub fn shut_down(&self) {
        self.queue.change(|schedule| schedule.close());

        let workers = std::mem::take(&mut *self.workers.lock());
        for worker in workers {
            // A worker catches the panics of its jobs, so it has nothing to report.
            _ = worker.join();
        }
    }

    fn fresh_id(&self) -> RunId {
        RunId(self.last_id.fetch_add(1, Relaxed) + 1)
    }

    fn enqueue(&self, job: Job) {
        self.queue.change(|schedule| schedule.add(job));
        self.start_workers();
    }

    /// Makes sure that there is a worker for each job that could be under way.
    fn start_workers(&self) {
        let mut workers = self.workers.lock();
        let needed = self.queue.workers_needed();
        while workers.len() < needed {
            match worker::spawn(self.queue.clone(), self.cache.clone()) {
                Ok(worker) => workers.push(worker),
                Err(cause) if workers.is_empty() => panic!("cannot start a worker thread: {cause}"),
                // The system allows no more threads, so the jobs share those that there are.
                Err(_) => break,
            }
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shut_down();
    }
}
