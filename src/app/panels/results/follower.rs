//! Reads and analyses results on a thread of its own, again whenever they grow or the question changes.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use crate::lab::comparison::Measure;
use crate::lab::experiment::Results;
use crate::report::{Plot, Report, RunColumn, Table};
use crate::store::InputError;

const LEAST_REST: Duration = Duration::from_millis(500);
const MOST_REST: Duration = Duration::from_secs(3);
/// Rest for this many times as long as the last analysis took, to leave the processor to the runs.
const REST_FACTOR: u32 = 10;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Query {
    pub folders: Vec<PathBuf>,
    /// `None` leaves it to the experiment.
    pub measure: Option<Measure>,
    pub pair: [usize; 2],
    /// The column, and whether it descends.
    pub sort: (RunColumn, bool),
}

impl Default for Query {
    fn default() -> Self {
        Self { folders: Vec::new(), measure: None, pair: [0, 1], sort: (RunColumn::Time, true) }
    }
}

/// All that the panel draws, so that a frame computes nothing.
pub(super) struct Snapshot {
    pub report: Arc<Report>,
    pub pair: [usize; 2],
    pub plots: Vec<Plot>,
    pub summary: Table,
    pub tests: Table,
    /// The indexes of the runs, sorted.
    pub order: Arc<[usize]>,
}

/// Its thread ends when it is dropped.
pub(super) struct Follower {
    asked: Query,
    queries: Sender<Query>,
    snapshots: Receiver<Result<Snapshot, InputError>>,
}

impl Follower {
    pub fn start(context: &egui::Context, query: Query) -> Self {
        let ((queries, inbox), (outbox, snapshots)) = (unbounded(), unbounded());
        let (context, asked) = (context.clone(), query.clone());
        std::thread::spawn(move || {
            follow(query, &inbox, |snapshot| {
                _ = outbox.send(snapshot);
                context.request_repaint();
            });
        });
        Self { asked, queries, snapshots }
    }

    pub fn ask(&mut self, query: &Query) {
        if self.asked != *query {
            self.asked = query.clone();
            _ = self.queries.send(query.clone());
        }
    }

    pub fn latest(&self) -> Option<Result<Snapshot, InputError>> {
        self.snapshots.try_iter().last()
    }
}

fn follow(mut query: Query, inbox: &Receiver<Query>, send: impl Fn(Result<Snapshot, InputError>)) {
    let mut all: Vec<Results> = Vec::new();
    let mut report: Option<Arc<Report>> = None;
    let mut is_new_query = true;
    loop {
        let started = Instant::now();
        let has_grown = read(&mut all, &query.folders);
        let may_grow = has_grown.is_ok() && !all.iter().all(Results::is_complete);
        match has_grown {
            Ok(has_grown) if has_grown || is_new_query => {
                let kept = report.take().filter(|report| {
                    !has_grown && query.measure.is_none_or(|measure| measure == report.measure)
                });
                let current =
                    report.insert(kept.unwrap_or_else(|| Arc::new(Report::new(&all, query.measure))));
                send(Ok(snapshot(current, &query)));
            }
            Ok(_) => {}
            Err(error) => send(Err(error)),
        }
        let next = match may_grow {
            true => inbox.recv_timeout((started.elapsed() * REST_FACTOR).clamp(LEAST_REST, MOST_REST)),
            false => inbox.recv().map_err(Into::into),
        };
        is_new_query = next.is_ok();
        match next {
            Ok(next) => query = inbox.try_iter().last().unwrap_or(next),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

/// Brings `all` up to date, and tells whether that changed it. Folders come and go only at the end.
fn read(all: &mut Vec<Results>, folders: &[PathBuf]) -> Result<bool, InputError> {
    let mut has_changed = all.len() != folders.len();
    all.truncate(folders.len());
    for results in all.iter_mut().filter(|results| !results.is_complete()) {
        has_changed |= results.refresh()?;
    }
    for folder in &folders[all.len()..] {
        all.push(Results::read(folder)?);
    }
    Ok(has_changed)
}

fn snapshot(report: &Arc<Report>, query: &Query) -> Snapshot {
    let exists = |pair: &[usize; 2]| pair.iter().all(|entrant| *entrant < report.comparison.entrants.len());
    let pair = [query.pair, [0, 1]].into_iter().find(exists);
    Snapshot {
        pair: pair.unwrap_or_default(),
        plots: report.plots(pair),
        summary: report.summary_table(),
        tests: report.tests_table(),
        order: query.sort.0.sorted(&report.comparison, query.sort.1).into(),
        report: report.clone(),
    }
}
