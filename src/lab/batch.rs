//! The one event loop for a thread that waits for runs: it feeds the pool and hands on the events.
//!
//! A [`Batch`] says what to run and what to do with the events, and [`run_batch`] does the rest.
//! An experiment is one batch. [`run_in_order`] and [`run_one`] are two ready-made ones.

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use super::{Event, PoolClient, RunId, RunRecord, RunSpec};
use crate::solver::{Control, Goal};

/// How often a batch is asked for its order while no event comes.
const TICK: Duration = Duration::from_millis(20);
/// Keeps the workers fed between two looks at the queue.
const QUEUED_PER_THREAD: usize = 32;
/// How many runs may be held back behind a slow one, to keep their order.
const MAX_HELD_RUNS: usize = 4096;

/// What a batch wants at this moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BatchOrder {
    #[default]
    Go,
    /// Frees the threads. The runs under way are withdrawn, with no record, and start afresh at
    /// the next `Go`, so that no measured time has a gap in it.
    Pause,
    /// Withdraws the runs under way, with no record, and ends the batch at once.
    Stop,
    /// Begins no more runs, and cancels those under way. The batch ends once it has their records,
    /// which hold whatever they had found.
    Cancel,
}

/// A run that a batch wants.
pub(crate) struct BatchRun<Tag> {
    pub spec: RunSpec,
    /// Comes back with each of its events.
    pub tag: Tag,
    /// Set for a run that is traced or steered. Such a run cannot start afresh, so its batch must
    /// not pause.
    pub control: Option<Arc<Control>>,
}

impl<Tag> BatchRun<Tag> {
    pub fn new(spec: RunSpec, tag: Tag) -> Self {
        Self { spec, tag, control: None }
    }
}

/// A source of runs, and the reader of their events. An error from it ends the batch as
/// [`BatchOrder::Stop`] does.
pub(crate) trait Batch {
    /// What the batch needs to know of a run besides its spec.
    type Tag;
    type Error;

    /// Asked whenever the queue has room. The batch ends when this gives `None` with no run
    /// under way, so a batch may also give `None` to hold back until a run has finished.
    fn next_run(&mut self) -> Result<Option<BatchRun<Self::Tag>>, Self::Error>;

    /// The events of different runs come mixed, as they happen.
    fn on_event(&mut self, run: &BatchRun<Self::Tag>, event: Event) -> Result<(), Self::Error>;

    /// Asked after each round of events, and many times a second when there are none.
    fn order(&mut self) -> BatchOrder;
}

/// Carries out a batch. `client` must have no other runs under way.
pub(crate) fn run_batch<B: Batch>(client: &mut PoolClient, batch: &mut B) -> Result<(), B::Error> {
    let result = feed_and_read(client, batch);
    client.cancel_all();
    result
}

fn feed_and_read<B: Batch>(client: &mut PoolClient, batch: &mut B) -> Result<(), B::Error> {
    let mut under_way: BTreeMap<RunId, BatchRun<B::Tag>> = BTreeMap::new();
    let mut withdrawn: VecDeque<BatchRun<B::Tag>> = VecDeque::new();
    let mut is_cancelled = false;
    let mut order = BatchOrder::Go;

    loop {
        if order == BatchOrder::Go && !is_cancelled {
            while under_way.len() < client.threads() * QUEUED_PER_THREAD {
                let run = match withdrawn.pop_front() {
                    Some(run) => Some(run),
                    None => batch.next_run()?,
                };
                let Some(run) = run else { break };
                under_way.insert(submit(client, &run), run);
            }
        }
        if under_way.is_empty() && order != BatchOrder::Pause {
            return Ok(());
        }

        for (id, event) in client.wait(TICK) {
            // A withdrawn run is not listed. It may end with a solution, but not with the one
            // that it would have found if left alone.
            let Some(run) = under_way.get(&id) else { continue };
            let is_last = matches!(event, Event::Finished(_));
            batch.on_event(run, event)?;
            if is_last {
                under_way.remove(&id);
            }
        }

        order = batch.order();
        match order {
            BatchOrder::Go => {}
            BatchOrder::Stop => return Ok(()),
            BatchOrder::Pause => {
                client.cancel_all();
                while let Some((_, run)) = under_way.pop_last() {
                    withdrawn.push_front(run);
                }
            }
            BatchOrder::Cancel => {
                client.cancel_all();
                is_cancelled = true;
            }
        }
    }
}

fn submit<Tag>(client: &mut PoolClient, run: &BatchRun<Tag>) -> RunId {
    match &run.control {
        Some(control) => client.submit_steered(run.spec.clone(), control.clone()),
        None => client.submit(run.spec.clone()),
    }
}

fn cancel_if(is_interrupted: bool) -> BatchOrder {
    if is_interrupted { BatchOrder::Cancel } else { BatchOrder::Go }
}

/// Carries out one run, and gives its record. `on_event` gets its other events.
pub(crate) fn run_one(
    client: &mut PoolClient,
    spec: &RunSpec,
    control: Control,
    is_interrupted: impl Fn() -> bool,
    mut on_event: impl FnMut(Event),
) -> RunRecord {
    let run = BatchRun { spec: spec.clone(), tag: (), control: Some(Arc::new(control)) };
    let mut batch =
        SingleRun { run: Some(run), record: None, is_interrupted: &is_interrupted, on_event: &mut on_event };
    let Ok(()) = run_batch(client, &mut batch);
    batch.record.expect("every run gets a record")
}

struct SingleRun<'a> {
    run: Option<BatchRun<()>>,
    record: Option<RunRecord>,
    is_interrupted: &'a dyn Fn() -> bool,
    on_event: &'a mut dyn FnMut(Event),
}

impl Batch for SingleRun<'_> {
    type Tag = ();
    type Error = Infallible;

    fn next_run(&mut self) -> Result<Option<BatchRun<()>>, Infallible> {
        Ok(self.run.take())
    }

    fn on_event(&mut self, _: &BatchRun<()>, event: Event) -> Result<(), Infallible> {
        match event {
            Event::Finished(record) => self.record = Some(*record),
            other => (self.on_event)(other),
        }
        Ok(())
    }

    fn order(&mut self) -> BatchOrder {
        cancel_if((self.is_interrupted)())
    }
}

/// Runs `specs`, several at a time, yet gives `on_event` one run's events after another's, in the
/// order of the specs. On an interrupt, the runs already queued still give their records.
pub(crate) fn run_in_order<Error>(
    client: &mut PoolClient,
    mut specs: impl Iterator<Item = RunSpec>,
    is_interrupted: impl Fn() -> bool,
    mut on_event: impl FnMut(&RunSpec, Event) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut batch = OrderedRuns {
        specs: &mut specs,
        is_interrupted: &is_interrupted,
        on_event: &mut on_event,
        reported: 0,
        held: VecDeque::new(),
    };
    run_batch(client, &mut batch)
}

/// Each run is tagged with its index among the specs.
struct OrderedRuns<'a, Error> {
    specs: &'a mut dyn Iterator<Item = RunSpec>,
    is_interrupted: &'a dyn Fn() -> bool,
    on_event: &'a mut dyn FnMut(&RunSpec, Event) -> Result<(), Error>,
    /// How many runs have been handed on whole.
    reported: usize,
    /// The runs after those, in order.
    held: VecDeque<HeldRun>,
}

/// A run, and those of its events that wait for an earlier run to finish.
struct HeldRun {
    spec: RunSpec,
    events: Vec<Event>,
}

impl<Error> Batch for OrderedRuns<'_, Error> {
    type Tag = usize;
    type Error = Error;

    fn next_run(&mut self) -> Result<Option<BatchRun<usize>>, Error> {
        // A listing behind another would have to hold back all of its solutions.
        let follows_listing = self.held.back().is_some_and(|last| last.spec.goal == Goal::All);
        if follows_listing || self.held.len() >= MAX_HELD_RUNS {
            return Ok(None);
        }
        let Some(spec) = self.specs.next() else { return Ok(None) };

        let index = self.reported + self.held.len();
        self.held.push_back(HeldRun { spec: spec.clone(), events: Vec::new() });
        Ok(Some(BatchRun::new(spec, index)))
    }

    fn on_event(&mut self, run: &BatchRun<usize>, event: Event) -> Result<(), Error> {
        // A sample would be stale by the time that its run's turn came.
        let place = run.tag - self.reported;
        if place == 0 || !matches!(event, Event::Sample(_)) {
            self.held[place].events.push(event);
        }

        while let Some(first) = self.held.front_mut() {
            let is_finished = matches!(first.events.last(), Some(Event::Finished(_)));
            for event in first.events.drain(..) {
                (self.on_event)(&first.spec, event)?;
            }
            if !is_finished {
                break;
            }
            self.held.pop_front();
            self.reported += 1;
        }
        Ok(())
    }

    fn order(&mut self) -> BatchOrder {
        cancel_if((self.is_interrupted)())
    }
}
