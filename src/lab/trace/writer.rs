//! Runs a search and writes its events as they come.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crossbeam_channel::Receiver;
use serde::Serialize;

use super::limits::{MAX_EVENT_BYTES, MAX_PATH_MOVES, MAX_PHASES, Truncation};
use super::version1::{EventV1, HeaderV1, MARK, VERSION};
use crate::lab::{AnyPuzzle, Event, Lab, PuzzleSource, RunRecord, RunSpec};
use crate::model::Move;
use crate::solver::{Control, SearchEvent};
use crate::store::{InputError, write_atomic_with};

/// The search waits when it is this far ahead of the file.
const EVENTS_IN_FLIGHT: usize = 4096;
/// The longest wait for an event, before looking for an interrupt or the run's end.
const TICK: Duration = Duration::from_millis(10);

/// Keeps the first `max_events`, or as many as a trace can hold, and lets the search finish.
/// `on_news` hears of samples and notes. Gives the record, and why events were left out if any were.
pub(crate) fn write_trace(
    lab: &mut Lab,
    spec: &RunSpec,
    path: &Path,
    max_events: u64,
    is_interrupted: impl Fn() -> bool,
    mut on_news: impl FnMut(Event),
) -> Result<(RunRecord, Option<Truncation>), InputError> {
    let header = header(spec)?;
    write_atomic_with(path, |out| {
        let (sender, events) = crossbeam_channel::bounded(EVENTS_IN_FLIGHT);
        let mut writer = TraceWriter::new(out, &spec.puzzle, events, max_events);
        writer.write_line(&header)?;

        // One more than is kept tells whether there were more.
        let run = lab.start(spec.clone(), Control::traced(sender, max_events.saturating_add(1)));
        loop {
            let has_written = writer.write_waiting_events()?;
            if is_interrupted() {
                run.control.cancel();
            }

            for (_, event) in lab.wait(if has_written { Duration::ZERO } else { TICK }) {
                match event {
                    Event::Finished(record) => return writer.finish(*record),
                    news => on_news(news),
                }
            }
        }
    })
}

fn header(spec: &RunSpec) -> Result<HeaderV1, InputError> {
    let PuzzleSource { id, definition } = spec.puzzle.source();
    Ok(HeaderV1 {
        format: MARK.to_owned(),
        version: VERSION,
        puzzle: id,
        definition,
        input: spec.input.clone(),
        solver: spec.solver.clone(),
        cut_causes: spec.validate()?.info().cuts,
    })
}

struct TraceWriter<'a> {
    out: &'a mut dyn Write,
    puzzle: &'a AnyPuzzle,
    /// Dropped when the trace is truncated, which lets the search go on at full speed.
    events: Option<Receiver<SearchEvent>>,
    truncation: Option<Truncation>,
    max_events: u64,
    events_written: u64,
    bytes_written: u64,
    phases_written: usize,
    previous_path: Vec<Move>,
}

impl<'a> TraceWriter<'a> {
    fn new(
        out: &'a mut dyn Write,
        puzzle: &'a AnyPuzzle,
        events: Receiver<SearchEvent>,
        max_events: u64,
    ) -> Self {
        Self {
            out,
            puzzle,
            events: Some(events),
            truncation: None,
            max_events,
            events_written: 0,
            bytes_written: 0,
            phases_written: 0,
            previous_path: Vec::new(),
        }
    }

    /// Waits a tick for an event, and writes it with any others that are waiting. False if none came.
    fn write_waiting_events(&mut self) -> io::Result<bool> {
        let Some(events) = &self.events else { return Ok(false) };
        let Ok(first) = events.recv_timeout(TICK) else { return Ok(false) };

        let mut batch = vec![first];
        batch.extend(events.try_iter().take(EVENTS_IN_FLIGHT));
        self.write_events(batch)?;
        Ok(true)
    }

    fn finish(&mut self, record: RunRecord) -> io::Result<(RunRecord, Option<Truncation>)> {
        // The search has ended, so all of its events have been sent.
        if let Some(events) = self.events.take() {
            self.write_events(events.try_iter().collect())?;
        }

        let truncated = self.truncation.is_some();
        self.write_line(&EventV1::End { truncated, record: Box::new(record.clone().into()) })?;
        Ok((record, self.truncation))
    }

    fn write_events(&mut self, events: Vec<SearchEvent>) -> io::Result<()> {
        for event in events {
            let event = self.stored(event);
            self.truncation = self.limit_passed_by(&event);
            if self.truncation.is_some() {
                self.events = None;
                break;
            }

            self.write_line(&event)?;
            self.events_written += 1;
            if matches!(event, EventV1::Phase { .. }) {
                self.phases_written += 1;
            }
        }
        Ok(())
    }

    fn limit_passed_by(&self, event: &EventV1) -> Option<Truncation> {
        match event {
            _ if self.events_written == self.max_events => Some(Truncation::Events(self.max_events)),
            _ if self.bytes_written > MAX_EVENT_BYTES => Some(Truncation::Size),
            _ if event.depth() > MAX_PATH_MOVES => Some(Truncation::Depth),
            EventV1::Phase { .. } if self.phases_written >= MAX_PHASES => Some(Truncation::Phases),
            _ => None,
        }
    }

    fn stored(&mut self, event: SearchEvent) -> EventV1 {
        match event {
            SearchEvent::Phase(name) => EventV1::Phase { name },
            SearchEvent::Expand { depth, path } => {
                let keep = path.iter().zip(&self.previous_path).take_while(|(new, old)| new == old).count();
                let moves = self.puzzle.format_moves(&path[keep..]);
                self.previous_path = path;
                EventV1::Expand { depth, keep, moves }
            }
            SearchEvent::Cut { depth, cause, children } => EventV1::Cut { depth, cause, children },
            SearchEvent::Solution(moves) => EventV1::Solution { moves: self.puzzle.format_moves(&moves) },
        }
    }

    fn write_line(&mut self, line: &impl Serialize) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(line)?;
        bytes.push(b'\n');
        self.bytes_written += bytes.len() as u64;
        self.out.write_all(&bytes)
    }
}
