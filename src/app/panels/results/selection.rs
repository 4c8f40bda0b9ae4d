//! The run that was clicked: opening it in the viewport, and saying what it was.

use egui::{Label, RichText, ScrollArea, Ui};

use crate::app::action::Change;
use crate::app::task::Task;
use crate::app::theme::Tones;
use crate::app::{Action, Actions, View};
use crate::lab::comparison::Run;
use crate::lab::{RunRecord, RunSpec, Status};
use crate::report::Report;
use crate::settings::SolverName;
use crate::store::text::{counted, duration, grouped};

#[derive(Default)]
pub(super) struct Selection {
    /// Kept whole, since its index changes as results come in.
    run: Option<Run>,
    loading: Option<Task<(RunSpec, RunRecord)>>,
    /// Why it has no solution.
    cause: Option<String>,
}

/// One line about a run.
pub(super) fn describe(run: &Run, report: &Report) -> String {
    let comparison = &report.comparison;
    let outcome = match run.length {
        Some(length) => {
            format!(
                "{}{}",
                counted(length, &comparison.length_unit),
                if run.optimal { " (optimal)" } else { "" }
            )
        }
        None => run.status.to_string(),
    };
    let repeat = if run.repeat > 0 { format!(", repeat {}", run.repeat) } else { String::new() };
    let (solver, instance) = (&comparison.entrants[run.entrant].label, run.instance.number);
    format!(
        "{solver} on instance {instance}{repeat}: {outcome}, {}, {} nodes",
        duration(run.seconds),
        grouped(run.nodes)
    )
}

impl Selection {
    pub const HEIGHT: f32 = 56.0;

    pub fn index_in(&self, report: &Report) -> Option<usize> {
        let run = self.run.as_ref()?;
        report.comparison.index_of(run.entrant, run.instance, run.repeat)
    }

    pub fn open(&mut self, index: usize, report: &Report, view: &View) {
        let run = report.comparison.runs()[index].clone();
        let Some((folder, solver)) = report.origin(run.entrant) else { return };
        let (folder, catalog, instance, repeat) =
            (folder.clone(), view.catalog.clone(), run.instance.number, run.repeat);
        let loading = Task::spawn(view.context, move |_| {
            let record = folder.record(solver, instance, repeat)?;
            let puzzle = folder.manifest.puzzle_of(instance.into(), &catalog)?;
            // Asking for a next solution runs this spec, which must never start a stranger's program.
            let mut name: SolverName = folder.manifest.solvers[solver].solver.parse()?;
            name.settings.retain(|(key, _)| key != SolverName::COMMAND);
            let spec = RunSpec::new(&puzzle, &record.input, name.to_string());
            Ok((RunSpec { limits: record.limits, seed: record.seed, ..spec }, record))
        });
        *self = Self { run: Some(run), loading: Some(loading), cause: None };
    }

    pub fn update(&mut self, view: &View, actions: &mut Actions) {
        match Task::finish(&mut self.loading) {
            Some(Ok((spec, record))) => {
                self.cause = record.error.as_ref().map(|error| error.message.clone());
                if record.status != Status::Invalid {
                    actions.push(Change::Adopt(Box::new((spec, record))));
                    if !view.in_front.contains(&"viewport") {
                        actions.push(Action::ShowPanel("viewport"));
                    }
                }
            }
            Some(Err(error)) => actions.push(error),
            None => {}
        }
    }

    /// Gives another solver's run on the same instance, if the user asks for it.
    pub fn ui(&self, ui: &mut Ui, report: &Report, actions: &mut Actions) -> Option<usize> {
        let Some(run) = &self.run else {
            ui.weak("Click a point or a row to open its position, with that run's solution in the stack.");
            return None;
        };
        let cause = self.cause.as_ref().map(|cause| format!(" – {cause}")).unwrap_or_default();
        ui.add(
            Label::new(RichText::new(describe(run, report) + &cause).color(Tones::of(ui).strong)).truncate(),
        );
        let comparison = &report.comparison;
        let mut chosen = None;
        ScrollArea::horizontal().id_salt("rivals").show(ui, |ui| {
            ui.horizontal(|ui| {
                if ui
                    .small_button("Its statistics")
                    .on_hover_text("Show this run's nodes against time and depth.")
                    .clicked()
                {
                    actions.push(Action::ShowPanel("statistics"));
                }
                for (entrant, rival) in
                    comparison.entrants.iter().enumerate().filter(|(entrant, _)| *entrant != run.entrant)
                {
                    let Some(index) = comparison.index_of(entrant, run.instance, run.repeat) else {
                        continue;
                    };
                    if ui
                        .small_button(format!("→ {}", rival.label))
                        .on_hover_text(describe(&comparison.runs()[index], report))
                        .clicked()
                    {
                        chosen = Some(index);
                    }
                }
            });
        });
        chosen
    }
}
