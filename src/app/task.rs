//! Work that the interface must not wait for: a thread of its own, with progress and cancel.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use crossbeam_channel::Receiver;
use egui::{Context, Ui};

use super::View;
use crate::solver::{Control, Halt, Limits, Listener, Probe, Progress, RunContext, Statistics, prepare_only};
use crate::store::InputError;

/// The work's side of a [`Task`]. As a [`Listener`] it passes on a probe's progress.
pub(crate) struct Reporter {
    pub control: Control,
    progress: Mutex<Option<Progress>>,
    context: Context,
}

impl Reporter {
    pub fn report(&self, progress: Progress) {
        if let Ok(mut latest) = self.progress.lock() {
            *latest = Some(progress);
        }
        self.context.request_repaint();
    }
}

impl Listener for Reporter {
    fn sample(&self, statistics: &Statistics) {
        if let Some(progress) = &statistics.progress {
            self.report(progress.clone());
        }
    }
}

/// A result on its way. Dropping the task cancels it.
pub(crate) struct Task<T> {
    result: Receiver<Result<T, InputError>>,
    reporter: Arc<Reporter>,
}

impl<T: Send + 'static> Task<T> {
    /// The interface is repainted when `work` ends. A panic in it becomes an error.
    pub fn spawn(
        context: &Context,
        work: impl FnOnce(&Reporter) -> Result<T, InputError> + Send + 'static,
    ) -> Self {
        let (sender, result) = crossbeam_channel::bounded(1);
        let reporter = Arc::new(Reporter {
            control: Control::default(),
            progress: Mutex::default(),
            context: context.clone(),
        });
        let shared = reporter.clone();
        std::thread::spawn(move || {
            let crashed = |panic: Box<dyn Any + Send>| Err(InputError::new(panic_message(&*panic)));
            _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&shared))).unwrap_or_else(crashed));
            shared.context.request_repaint();
        });
        Self { result, reporter }
    }

    /// For work that takes a probe, which is held to the memory budget.
    pub fn with_probe(
        view: &View,
        work: impl FnOnce(&mut Probe) -> Result<T, Halt> + Send + 'static,
    ) -> Self {
        let cache = view.cache.clone();
        let limits = Limits { memory_bytes: view.preferences.solving.memory_bytes(), ..Limits::default() };
        Self::spawn(view.context, move |reporter| {
            let context = RunContext {
                cache: &cache,
                control: &reporter.control,
                listener: reporter,
                threads: 1,
                sample_interval: std::time::Duration::from_millis(100),
            };
            prepare_only(&context, limits, work).map_err(|halt| InputError::new(halt.to_string()))
        })
    }

    /// The result, once.
    pub fn poll(&self) -> Option<Result<T, InputError>> {
        self.result.try_recv().ok()
    }

    /// The result of the task in `slot`, which is then emptied.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, InputError>> {
        let result = slot.as_ref()?.poll()?;
        *slot = None;
        Some(result)
    }

    /// A Cancel button and a progress bar, which says `label` until the work reports its own.
    pub fn ui(&self, ui: &mut Ui, label: &str) {
        let progress = self.reporter.progress.lock().ok().and_then(|latest| latest.clone());
        ui.horizontal(|ui| {
            if ui.button("Cancel").on_hover_text("Stop this work.").clicked() {
                self.reporter.control.cancel();
            }
            let waiting = || Progress { label: label.to_owned(), fraction: 0.0 };
            super::widgets::progress_bar(ui, &progress.unwrap_or_else(waiting));
        });
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.reporter.control.cancel();
    }
}

pub(super) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
    format!("crashed: {}", text.unwrap_or("no cause given"))
}
