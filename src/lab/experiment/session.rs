//! One sitting of an experiment: it feeds the pool with the runs that have no record yet.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use rand::seq::SliceRandom;

use super::folder::Lock;
use super::instances::Instance;
use super::journal::{Entry, Journal, read_lines};
use super::{Folder, Merged, Plan, Shard};
use crate::lab::{Event, Lab, RunId, RunRecord, RunSpec, Status};
use crate::model::{derive_seed, seeded};
use crate::store::text::duration;
use crate::store::{InputError, excerpt};

const TICK: Duration = Duration::from_millis(20);
const MAX_NOTES: usize = 20;
const QUEUED_PER_THREAD: usize = 8;

/// What the front wants now. Runs under way at a pause or a stop are dropped, and later start
/// afresh, so that no measured time has a gap in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Order {
    #[default]
    Go,
    Pause,
    Stop,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    pub done: usize,
    pub total: usize,
    pub seconds_left: Option<f64>,
    /// A table that is being built or loaded.
    pub preparing: Option<crate::solver::Progress>,
    /// What solvers have had to say since the last report, each thing once.
    pub notes: Vec<String>,
}

impl Progress {
    /// Empty until there is a rate to go by.
    pub fn time_left(&self) -> String {
        let rounded = |seconds: f64| {
            if seconds < 100.0 { format!("{:.0} s", seconds.ceil()) } else { duration(seconds) }
        };
        self.seconds_left.map(|seconds| format!("about {} left", rounded(seconds))).unwrap_or_default()
    }
}

pub(crate) struct Session {
    plan: Plan,
    folder: Folder,
    journal: Journal,
    lock: Lock,
    slice: Range<usize>,
    /// For each run of the whole experiment, whether it has a record.
    done: Vec<bool>,
}

/// What a record gains by being part of an experiment.
struct Ticket {
    index: usize,
    instance_hash: u64,
    turns: Option<u32>,
}

impl Session {
    /// `folder` has been claimed for `plan`.
    pub fn open(plan: Plan, folder: Folder, shard: Option<Shard>) -> Result<Self, InputError> {
        let lock = folder.lock_runs(shard.is_some())?;
        let _files = folder.lock_files()?;
        let manifest = &folder.manifest;
        let (fingerprint, mut done) = (manifest.fingerprint(), vec![false; manifest.runs()]);
        for path in folder.journals() {
            read_lines(&path, 0, |line| {
                if let Entry::Run(index, _) = line.entry(manifest, &fingerprint)? {
                    done[index] = true;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        let journal =
            Journal::open(&shard.map_or_else(|| folder.records_file(), |shard| folder.shard_file(shard)))?;
        let slice = shard.map_or(0..done.len(), |shard| shard.runs(manifest));
        Ok(Self { plan, folder, journal, lock, slice, done })
    }

    pub fn progress(&self) -> Progress {
        let done = self.done[self.slice.clone()].iter().filter(|done| **done).count();
        Progress { done, total: self.slice.len(), ..Progress::default() }
    }

    /// Runs until every run has a record, or `watch`, which is asked many times a second, says stop.
    pub fn run(
        &mut self,
        lab: &mut Lab,
        mut watch: impl FnMut(&Progress) -> Order,
    ) -> Result<(), InputError> {
        let solvers = self.plan.competitors.len();
        let stamps = [("experiment", self.folder.manifest.fingerprint()), ("cpu_model", cpu_model())];
        let mut progress = self.progress();
        let mut next_round = self.slice.start / solvers;
        let mut under_way: BTreeMap<RunId, Ticket> = BTreeMap::new();
        let mut pace = Pace::default();
        let mut said = BTreeSet::new();
        let mut is_news = |note: &String| said.len() < MAX_NOTES && said.insert(note.clone());
        while progress.done < progress.total {
            let order = watch(&progress);
            progress.notes.clear();
            while order == Order::Go
                && under_way.len() < lab.threads() * QUEUED_PER_THREAD
                && next_round * solvers < self.slice.end
            {
                under_way.extend(
                    self.round(next_round)?.into_iter().map(|(spec, ticket)| (lab.submit(spec), ticket)),
                );
                next_round += 1;
            }
            for (id, event) in lab.wait(if order == Order::Stop { Duration::ZERO } else { TICK }) {
                match event {
                    Event::Finished(record) => {
                        let Some(ticket) = under_way.remove(&id) else { continue };
                        progress.notes.extend(fault_of(&record).filter(&mut is_news));
                        self.store(*record, &ticket, &stamps)?;
                        progress.done += 1;
                        progress.preparing = None;
                        progress.seconds_left = pace.seconds_left(ticket.index % solvers, solvers, &progress);
                    }
                    // A run that only waits for a table must not hide the one that builds it.
                    Event::Sample(sample) if sample.progress.is_some() => {
                        let is_further = |shown: &crate::solver::Progress| shown.fraction > 0.0;
                        if sample.progress.as_ref().is_some_and(is_further) || progress.preparing.is_none() {
                            progress.preparing = sample.progress;
                        }
                    }
                    Event::Note(note) if is_news(&note) => progress.notes.push(note),
                    _ => {}
                }
            }
            if order != Order::Go {
                // A cancelled run may hold a solution, but not the one it would have ended with.
                while let Some((id, ticket)) = under_way.pop_last() {
                    lab.cancel(id);
                    next_round = next_round.min(ticket.index / solvers);
                }
                (pace, progress.preparing) = (Pace::default(), None);
            }
            if order == Order::Stop {
                break;
            }
        }
        watch(&progress);
        Ok(())
    }

    /// Ends the sitting by putting the folder in order.
    pub fn merge(self) -> Result<Merged, InputError> {
        let Self { folder, journal, lock: _lock, .. } = self;
        drop(journal);
        folder.gather(&[])
    }

    /// The runs that one round still lacks. Their order is shuffled, so that no solver always
    /// finds the caches warm.
    fn round(&self, round: usize) -> Result<Vec<(RunSpec, Ticket)>, InputError> {
        let (manifest, solvers) = (&self.folder.manifest, self.plan.competitors.len());
        let mut indexes: Vec<usize> = (round * solvers..(round + 1) * solvers).collect();
        indexes.retain(|index| !self.done[*index]);
        if indexes.is_empty() {
            return Ok(Vec::new());
        }
        let repeats = u64::from(manifest.experiment.repeats);
        let (number, repeat) = (round as u64 / repeats, round as u64 % repeats);
        let seed = derive_seed(manifest.seed(), &[number, repeat]);
        indexes.shuffle(&mut seeded(derive_seed(seed, &[])));
        let instance = self.plan.source.instance(&self.plan.puzzle, manifest.seed(), number)?;
        let instance_hash = instance.hash();
        let Instance { puzzle, input, line, turns } = instance;
        let run = |index: usize| {
            let spec = RunSpec {
                line,
                limits: manifest.limits(),
                seed,
                threads: manifest.experiment.threads_per_run,
                instance: number,
                repeat,
                ..RunSpec::new(&puzzle, &input, &self.plan.competitors[index % solvers].solver)
            };
            (spec, Ticket { index, instance_hash, turns })
        };
        Ok(indexes.into_iter().map(run).collect())
    }

    fn store(
        &mut self,
        mut record: RunRecord,
        ticket: &Ticket,
        stamps: &[(&str, String)],
    ) -> Result<(), InputError> {
        record.solver.clone_from(&self.plan.competitors[ticket.index % self.plan.competitors.len()].name);
        record.extra.extend(ticket.turns.map(|turns| ("turns".to_owned(), turns.into())));
        record.extra.insert("instance_hash".to_owned(), format!("{:016x}", ticket.instance_hash).into());
        record.extra.extend(stamps.iter().map(|(key, value)| ((*key).to_owned(), value.as_str().into())));
        self.journal.append(&record)?;
        self.done[ticket.index] = true;
        Ok(())
    }
}

/// A fault that the user should hear of now, not only from the records.
fn fault_of(record: &RunRecord) -> Option<String> {
    let cause = &record.error.as_ref()?.message;
    match record.status {
        Status::Invalid => Some(format!("invalid position: {cause}")),
        Status::Failed => Some(format!("{} failed: {cause}", excerpt(&record.solver))),
        _ => None,
    }
}

/// The rate of finishing, counted from when every solver has its tables.
#[derive(Default)]
struct Pace {
    warmed_up: BTreeSet<usize>,
    since: Option<(Instant, usize)>,
}

impl Pace {
    fn seconds_left(&mut self, solver: usize, solvers: usize, progress: &Progress) -> Option<f64> {
        self.warmed_up.insert(solver);
        if self.warmed_up.len() < solvers {
            return None;
        }
        let (started, done_before) = *self.since.get_or_insert((Instant::now(), progress.done));
        let (finished, left) = (progress.done - done_before, progress.total - progress.done);
        (finished >= solvers).then(|| started.elapsed().as_secs_f64() * left as f64 / finished as f64)
    }
}

/// The processor's name where the system tells it, and otherwise its architecture.
fn cpu_model() -> String {
    let listing = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let named = listing.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let name = named.map(|(_, name)| name.trim().to_owned());
    name.or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok())
        .unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}
