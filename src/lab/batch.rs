//! Runs many specs on the pool and hands on their results in the order given.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;

use super::{Event, Lab, RunId, RunSpec};
use crate::solver::Goal;

/// How many finished records may wait behind a slow one.
const MAX_AHEAD: usize = 4096;
/// Keeps the workers fed between two looks at the queue.
const QUEUED_PER_THREAD: usize = 32;
const TICK: Duration = Duration::from_millis(20);

struct Pending {
    id: RunId,
    spec: RunSpec,
    held: Vec<Event>,
}

/// Feeds `specs` lazily. `on_event` gets one run's events after another's, never mixed. When it
/// breaks, or `is_interrupted`, the runs under way are cancelled and no more begin.
pub(crate) fn in_order(
    lab: &mut Lab,
    mut specs: impl Iterator<Item = RunSpec>,
    is_interrupted: impl Fn() -> bool,
    mut on_event: impl FnMut(&RunSpec, Event) -> ControlFlow<()>,
) {
    let mut pending: VecDeque<Pending> = VecDeque::new();
    let (mut unfinished, mut is_stopping) = (0, false);
    let most_unfinished = lab.threads() * QUEUED_PER_THREAD;
    loop {
        // A listing behind another would have to hold all of its solutions.
        while !is_stopping
            && unfinished < most_unfinished
            && pending.len() < MAX_AHEAD
            && pending.back().is_none_or(|last| last.spec.goal != Goal::All)
            && let Some(spec) = specs.next()
        {
            pending.push_back(Pending { id: lab.submit(spec.clone()), spec, held: Vec::new() });
            unfinished += 1;
        }
        if pending.is_empty() {
            return;
        }
        for (id, event) in lab.wait(TICK) {
            let Ok(index) = pending.binary_search_by_key(&id, |run| run.id) else { continue };
            unfinished -= usize::from(matches!(event, Event::Finished(_)));
            if index == 0 || !matches!(event, Event::Sample(_)) {
                pending[index].held.push(event);
            }
        }
        let mut should_stop = is_interrupted();
        while let Some(first) = pending.front_mut() {
            let is_done = matches!(first.held.last(), Some(Event::Finished(_)));
            for event in first.held.drain(..) {
                should_stop |= on_event(&first.spec, event).is_break();
            }
            if !is_done {
                break;
            }
            pending.pop_front();
        }
        if should_stop && !is_stopping {
            is_stopping = true;
            lab.cancel_all();
        }
    }
}
