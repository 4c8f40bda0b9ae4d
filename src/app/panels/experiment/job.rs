//! An experiment under way, on a thread and a pool of its own, so that Solve never queues behind it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use egui::Ui;

use crate::app::task::Task;
use crate::app::widgets::progress_bar;
use crate::app::{Action, Actions, View};
use crate::lab::Lab;
use crate::lab::experiment::{Experiment, Folder, Order, Plan, Progress, Session};
use crate::store::text::grouped;

/// Drawing more often would take time from the runs that are being measured.
const REPAINT_INTERVAL: Duration = Duration::from_millis(400);

pub(super) enum Destination {
    Exactly(PathBuf),
    /// This path with the first number that no folder has yet.
    Numbered(PathBuf),
}

#[derive(Default)]
struct Shared {
    order: Order,
    progress: Progress,
    folder: Option<PathBuf>,
    notes: Vec<String>,
}

pub(super) struct Job {
    experiment: Experiment,
    task: Task<()>,
    shared: Arc<Mutex<Shared>>,
    has_shown_results: bool,
}

fn locked(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    pub fn start(experiment: Experiment, plan: Plan, destination: Destination, view: &View) -> Self {
        let shared = Arc::<Mutex<Shared>>::default();
        let (theirs, cache, solving) = (shared.clone(), view.cache.clone(), view.preferences.solving.clone());
        let task = Task::spawn(view.context, move |reporter| {
            let path = match destination {
                Destination::Exactly(path) => path,
                Destination::Numbered(path) => {
                    let mut numbered =
                        (1..).map(|number| PathBuf::from(format!("{}-{number}", path.display())));
                    numbered.find(|path| !path.exists()).unwrap_or_default()
                }
            };
            let folder = Folder::claim(&path, &plan, solving.memory_bytes())?;
            let mut session = Session::open(plan, folder, None)?;
            locked(&theirs).folder = Some(path);
            session.run(&mut Lab::new(solving.threads, cache, || {}), |progress| {
                let mut shared = locked(&theirs);
                shared.notes.extend_from_slice(&progress.notes);
                shared.progress = progress.clone();
                if reporter.control.is_cancelled() { Order::Stop } else { shared.order }
            })?;
            let notes = session.merge()?.notes;
            locked(&theirs).notes.extend(notes);
            Ok(())
        });
        Self { experiment, task, shared, has_shown_results: false }
    }

    /// `Some` once it has ended, holding what is left to resume, if anything is.
    pub fn update(&mut self, view: &View, actions: &mut Actions) -> Option<Option<(Experiment, PathBuf)>> {
        let end = self.task.poll();
        let mut shared = locked(&self.shared);
        shared.notes.drain(..).for_each(|note| actions.push(Action::Notify(note)));
        if let Some(folder) = shared.folder.as_ref().filter(|_| !self.has_shown_results) {
            self.has_shown_results = true;
            actions.push(Action::OpenFile(folder.clone()));
        }
        if shared.order == Order::Go {
            view.context.request_repaint_after(REPAINT_INTERVAL);
        }
        let Progress { done, total, .. } = shared.progress;
        let is_complete = end?.map_err(|error| actions.push(error)).is_ok() && done == total;
        if is_complete {
            actions.push(Action::Notify(format!("The experiment has finished its {} runs.", grouped(total))));
        }
        Some(shared.folder.take().filter(|_| !is_complete).map(|folder| (self.experiment.clone(), folder)))
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let mut shared = locked(&self.shared);
        let order = shared.order;
        ui.add_enabled_ui(order != Order::Stop, |ui| {
            ui.horizontal(|ui| {
                let (text, help, next) = match order {
                    Order::Pause => ("Continue", "Go on with the runs that have no record yet.", Order::Go),
                    _ => (
                        "Pause",
                        "Free the processor. Runs under way start afresh later, so no time has a gap in it.",
                        Order::Pause,
                    ),
                };
                if ui.button(text).on_hover_text(help).clicked() {
                    shared.order = next;
                }
                if ui
                    .button("Cancel")
                    .on_hover_text("Stop, and keep the finished runs. It can be resumed.")
                    .clicked()
                {
                    shared.order = Order::Stop;
                }
                ui.label(match order {
                    Order::Go => shared.progress.time_left(),
                    Order::Pause => "paused".to_owned(),
                    Order::Stop => "stopping…".to_owned(),
                });
            });
        });
        let Progress { done, total, preparing, .. } = &shared.progress;
        let label = format!("{} of {} runs", grouped(done), grouped(total));
        progress_bar(ui, &crate::solver::Progress { label, fraction: *done as f64 / (*total).max(1) as f64 });
        preparing.iter().for_each(|preparing| progress_bar(ui, preparing));
    }
}
