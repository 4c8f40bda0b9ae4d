//! Runs a search and writes its events as they come.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::version1::{EventV1, HeaderV1, MARK, VERSION};
use crate::lab::{Event, Lab, PuzzleSource, RunRecord, RunSpec};
use crate::model::Move;
use crate::solver::{Control, SearchEvent};
use crate::store::{InputError, write_atomic_with};

const EVENTS_IN_FLIGHT: usize = 4096;
const TICK: Duration = Duration::from_millis(10);

/// Keeps the first `max_events`, and lets the search finish. `on_news` hears of samples and
/// notes. Gives the record, and whether events were left out.
pub(crate) fn write_trace(
    lab: &mut Lab,
    spec: &RunSpec,
    path: &Path,
    max_events: u64,
    is_interrupted: impl Fn() -> bool,
    mut on_news: impl FnMut(Event),
) -> Result<(RunRecord, bool), InputError> {
    let PuzzleSource { id, definition } = spec.puzzle.source();
    let header = HeaderV1 {
        format: MARK.to_owned(),
        version: VERSION,
        puzzle: id,
        definition,
        input: spec.input.clone(),
        solver: spec.solver.clone(),
        cut_causes: spec.validate()?.info().cuts,
    };
    write_atomic_with(path, |out| {
        write_line(out, &header)?;
        let (sink, events) = crossbeam_channel::bounded(EVENTS_IN_FLIGHT);
        // One more than is kept tells whether there were more.
        let run = lab.start(spec.clone(), Control::traced(sink, max_events.saturating_add(1)));
        let (mut received, mut previous, mut finished) = (0, Vec::new(), None::<Box<RunRecord>>);
        loop {
            let first = events.recv_timeout(TICK).ok();
            let is_idle = first.is_none();
            for event in first.into_iter().chain(events.try_iter().take(EVENTS_IN_FLIGHT)) {
                received += 1;
                if received <= max_events {
                    write_line(out, &stored(spec, event, &mut previous))?;
                }
            }
            if let Some(record) = finished.take_if(|_| events.is_empty()) {
                let truncated = received > max_events;
                write_line(
                    out,
                    &EventV1::End { truncated, record: Box::new(RunRecord::clone(&record).into()) },
                )?;
                return Ok((*record, truncated));
            }
            if is_interrupted() {
                run.control.cancel();
            }
            for (_, event) in lab.wait(if is_idle { TICK } else { Duration::ZERO }) {
                match event {
                    Event::Finished(record) => finished = Some(record),
                    news => on_news(news),
                }
            }
        }
    })
}

fn stored(spec: &RunSpec, event: SearchEvent, previous: &mut Vec<Move>) -> EventV1 {
    match event {
        SearchEvent::Phase(name) => EventV1::Phase { name },
        SearchEvent::Expand { depth, path } => {
            let keep = path.iter().zip(&*previous).take_while(|(new, old)| new == old).count();
            *previous = path;
            EventV1::Expand { depth, keep, moves: spec.puzzle.format_moves(&previous[keep..]) }
        }
        SearchEvent::Cut { depth, cause, children } => EventV1::Cut { depth, cause, children },
        SearchEvent::Solution(moves) => EventV1::Solution { moves: spec.puzzle.format_moves(&moves) },
    }
}

fn write_line(out: &mut dyn Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}
