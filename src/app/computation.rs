//! A panel's own work on the pool, such as a census, with its progress bar and Cancel button.

use std::time::Duration;

use egui::Ui;

use super::View;
use super::widgets::progress_bar;
use crate::lab::{Event, PoolTask, Priority};
use crate::solver::{Halt, Limits, Probe, Progress};
use crate::store::InputError;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);

/// Dropping it cancels the work.
pub(crate) struct Computation<T> {
    task: PoolTask<T>,
    has_started: bool,
    progress: Option<Progress>,
}

impl<T: Send + 'static> Computation<T> {
    /// Queues `work` for one thread of the pool. Its probe holds it to the memory budget.
    pub fn start(view: &View, work: impl FnOnce(&mut Probe) -> Result<T, Halt> + Send + 'static) -> Self {
        let mut client = view.pool_client(Priority::Interactive);
        client.sample_interval = SAMPLE_INTERVAL;
        let limits = Limits { memory_bytes: view.preferences.solving.memory_bytes(), ..Limits::default() };
        Self { task: PoolTask::start(client, 1, limits, work), has_started: false, progress: None }
    }

    /// Call it every frame. It gives the result of the computation in `slot`, which is then emptied.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, InputError>> {
        let computation = slot.as_mut()?;
        computation.absorb_events();
        let result = computation.task.poll()?;
        *slot = None;
        Some(result.map_err(|halt| InputError::new(halt.to_string())))
    }

    /// A Cancel button and a progress bar, which says `label` until the work reports its own.
    pub fn ui(&mut self, ui: &mut Ui, label: &str) {
        let label = if self.has_started { label } else { "Waiting for a free thread" };
        let unreported = Progress { label: label.to_owned(), fraction: 0.0 };
        ui.horizontal(|ui| {
            if ui.button("Cancel").on_hover_text("Stop this work.").clicked() {
                self.task.cancel();
            }
            progress_bar(ui, self.progress.as_ref().unwrap_or(&unreported));
        });
    }

    fn absorb_events(&mut self) {
        for event in self.task.events() {
            self.has_started = true;
            if let Event::Sample(statistics) = event
                && statistics.progress.is_some()
            {
                self.progress = statistics.progress;
            }
        }
    }
}
