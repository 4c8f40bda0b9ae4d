//! The debugger's face for a recorded search, which can be scrubbed both ways.

use egui::{Button, RichText, Slider, Ui};

use super::{preview_visit, whereabouts};
use crate::app::action::Change;
use crate::app::files::Opened;
use crate::app::task::Task;
use crate::app::{Action, Actions, View};
use crate::lab::{Run, RunId, Trace};

#[derive(Default)]
pub(super) struct TracePlayer {
    loading: Option<Task<Trace>>,
    trace: Option<Trace>,
    /// The run that stands for the trace, once the workbench has adopted its record.
    run: Option<RunId>,
    /// The newest run from before the trace was opened.
    older_run: Option<RunId>,
    moment: usize,
}

impl TracePlayer {
    pub fn open(&mut self, opened: &Opened, view: &View) -> bool {
        let is_trace = Trace::is_marked(&opened.head);
        if is_trace {
            let (catalog, path) = (view.catalog.clone(), opened.path.clone());
            self.loading = Some(Task::spawn(view.context, move |_| Trace::read(&catalog, &path)));
        }
        is_trace
    }

    pub fn tick(&mut self, view: &View, actions: &mut Actions) {
        match Task::finish(&mut self.loading) {
            Some(Ok(trace)) => {
                actions.push(Change::Adopt(Box::new((trace.spec.clone(), trace.record.clone()))));
                let panels = ["search-tree", "debugger"];
                actions.make_room_for(panels, view.in_front);
                panels.into_iter().for_each(|id| actions.push(Action::ShowPanel(id)));
                let older_run = view.runs.all().last().map(|run| run.id);
                *self = Self { trace: Some(trace), older_run, ..Self::default() };
                view.context.request_repaint();
            }
            Some(Err(error)) => actions.push(error),
            None => {}
        }
        if let (Some(trace), None) = (&mut self.trace, self.run)
            && let Some(run) = view.runs.selected().filter(|run| Some(run.id) > self.older_run)
            && run.record.as_ref() == Some(&trace.record)
        {
            run.control.watch().tree = std::mem::take(&mut trace.tree);
            self.run = Some(run.id);
            self.show(run, actions);
        }
        if self.run.is_some_and(|id| view.runs.get(id).is_none()) {
            (self.trace, self.run) = (None, None);
        }
    }

    /// False if there is no trace to show.
    pub fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) -> bool {
        if self.loading.is_some() {
            ui.label("Opening the trace…");
            return true;
        }
        let selected = view.runs.selected().filter(|run| Some(run.id) == self.run);
        let (Some(trace), Some(run)) = (&self.trace, selected) else { return false };
        let visit = trace.visit(self.moment);
        ui.strong(
            visit.map_or_else(|| "The trace holds no nodes.".to_owned(), |visit| whereabouts(run, &visit)),
        );
        let (before, last) = (self.moment, trace.moments().saturating_sub(1));
        ui.spacing_mut().slider_width = (ui.available_width() - 80.0).max(80.0);
        ui.add(Slider::new(&mut self.moment, 0..=last)).accessible_name("Moment of the trace");
        let mut closes = false;
        ui.horizontal_wrapped(|ui| {
            let jumps = [
                ("Back", "One node back.", before.checked_sub(1)),
                ("Forward", "One node on.", Some(before + 1).filter(|next| *next <= last)),
                ("To solution", "The next solution in the trace.", trace.next_solution(before)),
            ];
            for (name, help, target) in jumps {
                if ui.add_enabled(target.is_some(), Button::new(name)).on_hover_text(help).clicked() {
                    self.moment = target.unwrap_or(before);
                }
            }
            closes = ui.button("Close trace").on_hover_text("Go back to the run's solution.").clicked();
        });
        trace.notes.iter().for_each(|note| _ = ui.label(RichText::new(note).weak()));
        if closes {
            *self = Self::default();
            actions.push(Action::Preview(None));
        } else if self.moment != before {
            self.show(run, actions);
        }
        true
    }

    fn show(&self, run: &Run, actions: &mut Actions) {
        let visit = self.trace.as_ref().and_then(|trace| trace.visit(self.moment));
        if let Some(visit) = &visit {
            actions.push(preview_visit(run, visit));
        }
        run.control.watch().visit = visit;
    }
}
