//! Runs part of a search on all of the run's threads, each with a probe of its own.

use std::sync::atomic::Ordering::Relaxed;

use super::Probe;
use crate::solver::Halt;
use crate::solver::panics::catching_panics;

impl Probe<'_> {
    /// How many threads [`Probe::parallel`] uses.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` on each of the run's threads, with a probe and a number from 0. The first
    /// `Err` stops the others, so return [`Halt::Enough`] to end a search that has its answer.
    pub fn parallel<T: Send>(
        &mut self,
        work: impl Fn(&mut Probe<'_>, usize) -> Result<T, Halt> + Sync,
    ) -> Result<Vec<T>, Halt> {
        let threads = self.threads;
        if threads == 1 {
            return Ok(vec![work(self, 0)?]);
        }

        // Every thread is taken, so a parallel section inside `work` runs on its own thread alone.
        self.threads = 1;
        let mut results = self.run_on_threads(threads, &work);
        self.threads = threads;
        self.run.threads_stop.store(false, Relaxed);

        // A thread that was merely told to stop must not hide the reason, so those come last.
        results.sort_by_key(|(thread, result)| (matches!(result, Err(Halt::Enough)), *thread));
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Gives each thread's number and result, in the order that they ended. This thread is number 0.
    fn run_on_threads<T: Send>(
        &mut self,
        threads: usize,
        work: &(impl Fn(&mut Probe<'_>, usize) -> Result<T, Halt> + Sync),
    ) -> Vec<(usize, Result<T, Halt>)> {
        let Self { run, search_started, phase, .. } = *self;
        let (sender, finished) = crossbeam_channel::unbounded();

        std::thread::scope(|scope| {
            for thread in 1..threads {
                let sender = sender.clone();
                scope.spawn(move || {
                    let probe = Probe {
                        search_started,
                        phase,
                        is_first_thread: false,
                        threads: 1,
                        ..Probe::new(run)
                    };
                    _ = sender.send((thread, probe.help(thread, work)));
                });
            }

            let mut results = vec![(0, self.do_share(0, work))];
            while results.len() < threads {
                if let Ok(result) = finished.recv_timeout(run.context.sample_interval) {
                    results.push(result);
                }
                // Only to keep the samples coming: the other threads see any halt themselves.
                _ = self.poll();
            }
            results
        })
    }

    /// The whole life of a thread other than the first.
    fn help<T>(
        mut self,
        thread: usize,
        work: &impl Fn(&mut Probe<'_>, usize) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let result = self.do_share(thread, work);

        self.flush();
        self.add_cpu_time();
        result
    }

    /// Does one thread's work, and tells the others to stop if it is halted or panics.
    fn do_share<T>(
        &mut self,
        thread: usize,
        work: &impl Fn(&mut Probe<'_>, usize) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let result = catching_panics(|| work(self, thread));
        if result.is_err() {
            self.run.threads_stop.store(true, Relaxed);
        }
        result
    }
}
