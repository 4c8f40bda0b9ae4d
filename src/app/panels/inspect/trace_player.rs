//! The debugger's face for a recorded search, which can be scrubbed both ways.
//!
//! Opening a trace takes three steps, a frame or more apart. The file is read off the interface
//! thread. The workbench then adopts its record as a run. Last, that run is given the trace's tree,
//! so that the other panels show it like any other.

use egui::{Button, RichText, Slider, Ui};

use super::run_view::{preview_visit, whereabouts};
use crate::app::action::Change;
use crate::app::background::BackgroundTask;
use crate::app::panel::Opened;
use crate::app::{Action, Actions, View};
use crate::lab::{FileKind, Run, RunId, Trace};

const PANELS_FOR_A_TRACE: [&str; 2] = ["search-tree", "debugger"];
/// The room for the slider's number, and also the slider's least width.
const SLIDER_MARGIN: f32 = 80.0;

#[derive(Default)]
pub(super) struct TracePlayer {
    loading: Option<BackgroundTask<Trace>>,
    trace: Option<Trace>,
    /// The run that stands for the trace, once the workbench has adopted its record.
    run: Option<RunId>,
    /// The newest run from before the trace was opened.
    older_run: Option<RunId>,
    moment: usize,
}

impl TracePlayer {
    /// False if the file is no trace.
    pub fn open(&mut self, opened: &Opened, view: &View) -> bool {
        let is_trace = opened.kind == FileKind::Trace;
        if is_trace {
            let (catalog, path) = (view.catalog.clone(), opened.path.clone());
            self.loading = Some(BackgroundTask::spawn(view.context, move || Trace::read(&catalog, &path)));
        }
        is_trace
    }

    pub fn tick(&mut self, view: &View, actions: &mut Actions) {
        match BackgroundTask::finish(&mut self.loading) {
            Some(Ok(trace)) => self.have_adopted(trace, view, actions),
            Some(Err(error)) => actions.push(error),
            None => {}
        }

        match self.run {
            None => self.look_for_adopted_run(view, actions),
            Some(id) if view.runs.get(id).is_none() => {
                self.trace = None;
                self.run = None;
            }
            Some(_) => {}
        }
    }

    fn have_adopted(&mut self, trace: Trace, view: &View, actions: &mut Actions) {
        actions.push(Change::Adopt(Box::new((trace.spec.clone(), trace.record.clone()))));
        actions.make_room_for(PANELS_FOR_A_TRACE, view.in_front);
        for id in PANELS_FOR_A_TRACE {
            actions.push(Action::ShowPanel(id));
        }

        let older_run = view.runs.all().last().map(|run| run.id);
        *self = Self { trace: Some(trace), older_run, ..Self::default() };
        view.context.request_repaint();
    }

    fn look_for_adopted_run(&mut self, view: &View, actions: &mut Actions) {
        let Some(trace) = &mut self.trace else { return };
        let Some(run) = view.runs.selected() else { return };
        let is_newer = self.older_run.is_none_or(|older| run.id > older);
        if !is_newer || run.record.as_ref() != Some(&trace.record) {
            return;
        }

        let mut watch = run.control.watch();
        watch.tree = std::mem::take(&mut trace.tree);
        watch.is_slowed = true;
        drop(watch);

        self.run = Some(run.id);
        self.show_moment(run, actions);
    }

    /// False if there is no trace to show.
    pub fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) -> bool {
        if self.loading.is_some() {
            ui.label("Opening the trace…");
            return true;
        }
        let Some(trace) = &self.trace else { return false };
        let Some(run) = view.runs.selected().filter(|run| Some(run.id) == self.run) else { return false };

        ui.strong(match trace.visit(self.moment) {
            Some(visit) => whereabouts(run, &visit),
            None => "The trace holds no nodes.".to_owned(),
        });

        let mut moment = self.moment;
        ui.spacing_mut().slider_width = (ui.available_width() - SLIDER_MARGIN).max(SLIDER_MARGIN);
        let last_moment = trace.moments().saturating_sub(1);
        ui.add(Slider::new(&mut moment, 0..=last_moment)).accessible_name("Moment of the trace");

        let mut closes = false;
        ui.horizontal_wrapped(|ui| {
            jump_buttons(ui, trace, &mut moment);
            closes = ui.button("Close trace").on_hover_text("Go back to the run's solution.").clicked();
        });
        for note in &trace.notes {
            ui.label(RichText::new(note).weak());
        }

        if closes {
            *self = Self::default();
            actions.push(Action::Preview(None));
        } else if moment != self.moment {
            self.moment = moment;
            self.show_moment(run, actions);
        }
        true
    }

    /// Puts the moment's node in the viewport, and marks it in the search tree.
    fn show_moment(&self, run: &Run, actions: &mut Actions) {
        let visit = self.trace.as_ref().and_then(|trace| trace.visit(self.moment));
        if let Some(visit) = &visit {
            actions.push(preview_visit(run, visit));
        }
        run.control.watch().visit = visit;
    }
}

fn jump_buttons(ui: &mut Ui, trace: &Trace, moment: &mut usize) {
    let next = Some(*moment + 1).filter(|next| *next < trace.moments());
    let jumps = [
        ("Back", "One node back.", moment.checked_sub(1)),
        ("Forward", "One node on.", next),
        ("To solution", "The next solution in the trace.", trace.next_solution(*moment)),
    ];

    for (name, help, target) in jumps {
        let button = ui.add_enabled(target.is_some(), Button::new(name)).on_hover_text(help);
        if button.clicked()
            && let Some(target) = target
        {
            *moment = target;
        }
    }
}
