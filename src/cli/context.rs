//! What every command starts from.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::interrupt;
use super::progress::Meter;
use crate::lab::{self, Catalog, Event, Lab, RunRecord, RunSpec, Status};
use crate::prefs::Preferences;
use crate::settings::Settings;
use crate::solver::{self, Control, Halt, Limits, Listener, Probe, RunContext, Statistics, TableCache};
use crate::store::folders::Folders;
use crate::store::{InputError, excerpt};

pub(super) struct Context {
    pub catalog: Arc<Catalog>,
    pub folders: Folders,
    pub preferences: Preferences,
    pub cache: Arc<TableCache>,
    pub json: bool,
}

impl Context {
    /// Also gives what the user should be told about the stored preferences.
    pub fn new(overrides: &[String], json: bool) -> Result<(Self, Vec<String>), InputError> {
        let folders = Folders::of_user();
        let (mut preferences, notes) = Preferences::load(&folders);
        for text in overrides {
            let malformed = || InputError::new(format!("--set takes KEY=VALUE, not `{}`", excerpt(text)));
            let (key, value) = text.split_once('=').ok_or_else(malformed)?;
            preferences.assign(key, value)?;
        }
        let cache = Arc::new(TableCache::new(Some(folders.tables.clone())));
        Ok((Self { catalog: Arc::new(crate::catalog::standard()), folders, preferences, cache, json }, notes))
    }

    /// A pool of `threads`, or of as many as the preferences say. Ctrl+C is caught from now on.
    pub fn lab(&self, threads: Option<usize>) -> Lab {
        interrupt::catch();
        let mut lab =
            Lab::new(threads.unwrap_or(self.preferences.solving.threads), self.cache.clone(), || {});
        lab.sample_interval = Meter::INTERVAL;
        lab
    }

    /// Carries out one run, with a progress bar and Ctrl+C to cancel.
    pub fn run_one(&self, spec: RunSpec) -> RunRecord {
        let mut lab = self.lab(Some(spec.threads));
        let mut record = RunRecord::unstarted(&spec, Status::Cancelled, None);
        let meter = Meter::new(None);
        lab::in_order(&mut lab, [spec].into_iter(), interrupt::has_come, |_, event| {
            match event {
                Event::Sample(statistics) => meter.show(&statistics),
                Event::Note(text) => meter.note(&text),
                Event::Finished(finished) => record = *finished,
                Event::Started | Event::Solution(_) => {}
            }
            ControlFlow::Continue(())
        });
        record
    }

    /// No limits but the memory budget.
    pub fn limits(&self) -> Limits {
        Limits { memory_bytes: self.preferences.solving.memory_bytes(), ..Limits::default() }
    }

    /// Runs work other than solving on this thread, with a progress bar and Ctrl+C to cancel.
    pub fn with_probe<T>(&self, work: impl FnOnce(&mut Probe<'_>) -> Result<T, Halt>) -> Result<T, Halt> {
        interrupt::catch();
        let watcher = Watcher { meter: Meter::new(None), control: Control::default() };
        let context = RunContext {
            cache: &self.cache,
            control: &watcher.control,
            listener: &watcher,
            threads: self.preferences.solving.threads,
            sample_interval: Meter::INTERVAL,
        };
        solver::prepare_only(&context, self.limits(), work)
    }
}

struct Watcher {
    meter: Meter,
    control: Control,
}

impl Listener for Watcher {
    fn sample(&self, statistics: &Statistics) {
        self.meter.show(statistics);
        if interrupt::has_come() {
            self.control.cancel();
        }
    }

    fn note(&self, text: &str) {
        self.meter.note(text);
    }
}
