//! Computing that is not a run: a census, a table build, a study of heuristics.

use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::{Event, PoolClient};
use crate::solver::{Halt, Limits, Probe};

/// How often [`PoolTask::wait`] passes on events and looks for an interrupt.
const TICK: Duration = Duration::from_millis(20);

/// A result that a worker is computing, or will compute. Dropping the task cancels it.
pub(crate) struct PoolTask<T> {
    client: PoolClient,
    result: Receiver<Result<T, Halt>>,
}

impl<T: Send + 'static> PoolTask<T> {
    /// Queues `work`, whose probe has up to `threads` threads and the memory budget of `limits`.
    /// The task takes over `client`, so that every event it reads is its own.
    pub fn start(
        mut client: PoolClient,
        threads: usize,
        limits: Limits,
        work: impl FnOnce(&mut Probe<'_>) -> Result<T, Halt> + Send + 'static,
    ) -> Self {
        let (sender, result) = crossbeam_channel::bounded(1);
        let mailbox = client.mailbox();
        client.queue_task(
            threads,
            Box::new(move |context| {
                // Sending fails only if the task was dropped, and then nobody wants the result.
                _ = sender.send(context.with_probe(limits, work));
                mailbox.wake();
            }),
        );
        Self { client, result }
    }

    /// The task still ends with a result, which is most often [`Halt::Cancelled`].
    pub fn cancel(&mut self) {
        self.client.cancel_all();
        // A task that had not begun has ended with that, and no worker will say so.
        self.client.mailbox().wake();
    }

    /// The start, the latest sample and the notes, as far as they have come since the last call.
    pub fn events(&mut self) -> impl Iterator<Item = Event> + use<T> {
        self.client.events().into_iter().map(|(_, event)| event)
    }

    /// The result, if the task has ended. Drop the task once it has given one.
    pub fn poll(&self) -> Option<Result<T, Halt>> {
        self.result_within(Duration::ZERO)
    }

    /// Blocks until the task ends, and passes on its events meanwhile.
    pub fn wait(
        mut self,
        is_interrupted: impl Fn() -> bool,
        mut on_event: impl FnMut(Event),
    ) -> Result<T, Halt> {
        loop {
            let result = self.result_within(TICK);
            self.events().for_each(&mut on_event);
            if let Some(result) = result {
                return result;
            }
            if is_interrupted() {
                self.cancel();
            }
        }
    }

    fn result_within(&self, timeout: Duration) -> Option<Result<T, Halt>> {
        match self.result.recv_timeout(timeout) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            // The work was dropped from the queue before it began.
            Err(RecvTimeoutError::Disconnected) => Some(Err(Halt::Cancelled)),
        }
    }
}
