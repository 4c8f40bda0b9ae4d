//! The run that was clicked: opening it in the viewport, and saying what it was.

use egui::{Button, Label, RichText, ScrollArea, Ui};

use super::RepeatableRun;
use crate::app::action::Change;
use crate::app::background::BackgroundTask;
use crate::app::theme::Tones;
use crate::app::{Action, Actions, View};
use crate::lab::comparison::Observation;
use crate::lab::experiment::Folder;
use crate::lab::{Catalog, RunRecord, RunSpec};
use crate::report::Report;
use crate::store::InputError;
use crate::store::text::{counted, duration};

#[derive(Default)]
pub(super) struct Selection {
    /// Kept whole, since its index changes as results come in.
    run: Option<Observation>,
    loading: Option<BackgroundTask<(RunSpec, RunRecord)>>,
    /// Why it has no solution, or what its fault is.
    cause: Option<String>,
}

/// One line about a run.
pub(super) fn describe(run: &Observation, report: &Report) -> String {
    let comparison = &report.comparison;
    let mut line = format!("{} on instance {}", comparison.label(run.entrant), run.instance.number);
    if run.repeat > 0 {
        line += &format!(", repeat {}", run.repeat);
    }

    match run.length {
        Some(length) if run.finished() => {
            line += &format!(": {}", counted(length, &comparison.length_unit));
            if run.optimal {
                line += " (optimal)";
            }
        }
        _ => line += &format!(": {}", run.outcome()),
    }

    line += &format!(", {}", duration(run.seconds));
    if let Some(nodes) = run.nodes {
        line += &format!(", {}", counted(nodes, "nodes"));
    }
    line
}

impl Selection {
    pub const HEIGHT: f32 = 56.0;

    pub fn index_in(&self, report: &Report) -> Option<usize> {
        let run = self.run.as_ref()?;
        report.comparison.index_of(run.entrant, run.instance, run.repeat)
    }

    /// Selects a run, and starts to read its whole record.
    pub fn open(&mut self, index: usize, report: &Report, view: &View) {
        let run = report.comparison.runs()[index].clone();
        self.run = Some(run.clone());
        self.cause = run.cause.as_deref().map(str::to_owned);

        let (folder, entrant) = report.origin(run.entrant);
        let (folder, catalog) = (folder.clone(), view.catalog.clone());
        self.loading =
            Some(BackgroundTask::spawn(view.context, move || load(&folder, entrant, &run, &catalog)));
    }

    /// Once the record has been read, opens its position in the viewport.
    pub fn update(&mut self, view: &View, actions: &mut Actions) {
        match BackgroundTask::finish(&mut self.loading) {
            Some(Ok((spec, record))) => {
                if let Some(error) = &record.error {
                    self.cause = Some(error.message.clone());
                }
                actions.push(Change::Adopt(Box::new((spec, record))));
                if !view.in_front.contains(&"viewport") {
                    actions.push(Action::ShowPanel("viewport"));
                }
            }
            Some(Err(error)) => actions.push(error),
            None => {}
        }
    }

    /// Gives another solver's run on the same instance, if the user asks for it.
    pub fn ui(&self, ui: &mut Ui, report: &Report, view: &View, actions: &mut Actions) -> Option<usize> {
        let Some(run) = &self.run else {
            ui.weak("Click a point or a row to open its position, with that run's solution in the stack.");
            return None;
        };

        let mut line = describe(run, report);
        if let Some(cause) = &self.cause {
            line += &format!(" – {cause}");
        }
        ui.add(Label::new(RichText::new(line).color(Tones::of(ui).strong)).truncate());

        let mut chosen = None;
        ScrollArea::horizontal().id_salt("rivals").show(ui, |ui| {
            ui.horizontal(|ui| {
                let help = "Show this run's nodes against time and depth.";
                if ui.small_button("Its statistics").on_hover_text(help).clicked() {
                    actions.push(Action::ShowPanel("statistics"));
                }
                debug_button(ui, view, actions);
                chosen = rival_buttons(ui, run, report);
            });
        });
        chosen
    }
}

fn debug_button(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let can_repeat = RepeatableRun::selected(view).is_some();
    let button = ui
        .add_enabled(can_repeat, Button::new("Debug it").small())
        .on_hover_text("Open the Debugger, which repeats this very run.")
        .on_disabled_hover_text("It must be open in the viewport, and must not name an outside program.");
    if button.clicked() {
        actions.make_room_for(["search-tree", "debugger"], view.in_front);
        actions.push(Action::ShowPanel("debugger"));
    }
}

/// A button for each other entrant's run on the same instance. Gives the one that was clicked.
fn rival_buttons(ui: &mut Ui, run: &Observation, report: &Report) -> Option<usize> {
    let comparison = &report.comparison;
    let mut chosen = None;
    for rival in (0..comparison.entrants.len()).filter(|rival| *rival != run.entrant) {
        let Some(index) = comparison.index_of(rival, run.instance, run.repeat) else { continue };
        let button = ui.small_button(format!("→ {}", comparison.label(rival)));
        if button.on_hover_text(describe(&comparison.runs()[index], report)).clicked() {
            chosen = Some(index);
        }
    }
    chosen
}

/// A run's whole record, and all that decided it: its order of the pieces, settings, seed and limits.
fn load(
    folder: &Folder,
    entrant: usize,
    run: &Observation,
    catalog: &Catalog,
) -> Result<(RunSpec, RunRecord), InputError> {
    let record = folder.record(entrant, run.instance.number, run.repeat)?;
    let puzzle = folder.manifest.puzzle_of(run.instance.number.into(), catalog)?;
    let solver = folder.manifest.solvers[entrant].solver_to_repeat(&puzzle)?;

    let spec = RunSpec {
        goal: record.goal,
        limits: record.limits,
        seed: record.seed,
        instance: record.instance,
        repeat: record.repeat,
        ..RunSpec::new(&puzzle, &record.input, solver)
    };
    Ok((spec, record))
}
