//! Where a client's events wait until it reads them.

use std::collections::BTreeMap;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::event::{Event, RunId};
use crate::solver::{Control, Statistics};

/// A listing waits while this many events are unread, so that it cannot fill the memory.
const MAX_UNREAD: usize = 1024;
/// How often a waiting listing looks for a cancel.
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct Mailbox {
    unread: Mutex<Unread>,
    /// Tells a waiting client that a solution, a note or a record has come.
    filled: Condvar,
    /// Tells a waiting listing that the client has caught up.
    emptied: Condvar,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct Unread {
    /// Everything but samples, in order. None of these is ever dropped.
    events: Vec<(RunId, Event)>,
    latest_samples: BTreeMap<RunId, Box<Statistics>>,
}

impl Mailbox {
    pub fn new(wake: Box<dyn Fn() + Send + Sync>) -> Self {
        Self { unread: Mutex::default(), filled: Condvar::new(), emptied: Condvar::new(), wake }
    }

    /// Never waits for the client.
    pub fn post(&self, id: RunId, event: Event) {
        let mut unread = self.unread.lock();
        if matches!(event, Event::Finished(_)) {
            unread.latest_samples.remove(&id);
        }
        match event {
            Event::Sample(statistics) => {
                unread.latest_samples.insert(id, statistics);
            }
            // It is not worth waking a waiting client for.
            Event::Started => unread.events.push((id, Event::Started)),
            event => {
                unread.events.push((id, event));
                self.filled.notify_one();
            }
        }
        drop(unread);

        self.wake();
    }

    /// Tells a client that never waits that there is something to read.
    pub fn wake(&self) {
        (self.wake)();
    }

    /// Returns once the client has caught up, or the run that `control` steers is cancelled.
    pub fn wait_for_room(&self, control: &Control) {
        let mut unread = self.unread.lock();
        while unread.events.len() >= MAX_UNREAD && !control.is_cancelled() {
            self.emptied.wait_for(&mut unread, CANCEL_CHECK_INTERVAL);
        }
    }

    /// Waits up to `timeout` for a solution, a note or a record, then takes all that has come.
    pub fn take(&self, timeout: Duration) -> Vec<(RunId, Event)> {
        let mut unread = self.unread.lock();
        if unread.events.is_empty() && !timeout.is_zero() {
            self.filled.wait_for(&mut unread, timeout);
        }
        let Unread { mut events, latest_samples } = std::mem::take(&mut *unread);
        drop(unread);
        self.emptied.notify_all();

        for (id, statistics) in latest_samples {
            events.push((id, Event::Sample(statistics)));
        }
        events
    }
}
