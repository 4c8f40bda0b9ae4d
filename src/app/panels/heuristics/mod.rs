//! Pattern databases: choose their pieces, build them, and see what they save IDA*.

mod chooser;
mod findings;

use std::sync::Arc;

use egui::{Button, Ui};

use super::Panel;
use crate::app::computation::Computation;
use crate::app::theme::Tones;
use crate::app::widgets::{hint, primary_button};
use crate::app::{Action, Actions, View};
use crate::lab::AnyPuzzle;
use crate::solver::{HeuristicStudy, Heuristics, PatternPlan};
use crate::store::text::size;
use chooser::Chooser;

#[derive(Default)]
pub(super) struct HeuristicsPanel {
    puzzle_id: String,
    chooser: Chooser,
    building: Option<Computation<HeuristicStudy>>,
    stopped_by: Option<String>,
    studies: Vec<HeuristicStudy>,
    /// The study whose figures are listed.
    shown: usize,
}

impl Panel for HeuristicsPanel {
    fn id(&self) -> &'static str {
        "heuristics"
    }

    fn title(&self) -> &'static str {
        "Heuristics"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        puzzle.capabilities().get::<dyn Heuristics>().is_some()
    }

    fn tick(&mut self, view: &View, _actions: &mut Actions) {
        if self.puzzle_id != view.puzzle.info().id {
            *self = Self { puzzle_id: view.puzzle.info().id.clone(), ..Self::default() };
        }
        match Computation::finish(&mut self.building) {
            Some(Ok(study)) => {
                self.studies.retain(|earlier| earlier.choice != study.choice);
                self.shown = self.studies.len();
                self.studies.push(study);
            }
            Some(Err(error)) => self.stopped_by = Some(error.to_string()),
            None => {}
        }
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(heuristics) = view.puzzle.capabilities().get::<dyn Heuristics>() else { return };
        let plans = self.chooser.ui(ui, &*heuristics);
        match (&mut self.building, plans) {
            (Some(task), _) => task.ui(ui, "Building"),
            (None, Some(plans)) => {
                _ = ui.horizontal_wrapped(|ui| self.controls(ui, heuristics, &plans, view, actions))
            }
            (None, None) => {}
        }
        if let Some(cause) = &self.stopped_by {
            ui.colored_label(Tones::of(ui).warning, format!("Stopped: {cause}"));
        }
        ui.separator();
        if self.studies.is_empty() {
            hint(
                ui,
                "Build a choice of tables to see their distances, and the nodes that IDA* needs with them. Build another to compare.",
            );
        } else {
            findings::show(ui, &self.studies, &mut self.shown, actions);
        }
    }
}

impl HeuristicsPanel {
    fn controls(
        &mut self,
        ui: &mut Ui,
        heuristics: Arc<dyn Heuristics>,
        plans: &[PatternPlan],
        view: &View,
        actions: &mut Actions,
    ) {
        let bytes = plans.iter().fold(0, |bytes: u64, plan| bytes.saturating_add(plan.bytes));
        let (choice, budget) = (self.chooser.choice().to_owned(), view.preferences.solving.memory_bytes());
        let build = ui.add_enabled(bytes <= budget, primary_button(ui, "Build and measure"));
        let build =
            build.on_hover_text("Build these tables afresh, then run IDA* on them from random positions.");
        let race = ui.add_enabled(bytes <= budget, Button::new("Use in solver"));
        if race.on_hover_text("Tick the solver that uses these tables, for the next Solve.").clicked() {
            let (mut plan, solver) = (view.plan.clone(), heuristics.solver(&choice));
            if let Some(entrant) = plan.entrants.iter_mut().find(|entrant| entrant.name.id == solver.id) {
                actions.push(Action::Notify(format!("Ticked {solver}")));
                (entrant.name, entrant.is_ticked) = (solver, true);
            }
            actions.push(Action::Plan(plan));
        }
        let clear = ui.add_enabled(!self.studies.is_empty(), Button::new("Clear"));
        if clear.on_hover_text("Forget the results below.").clicked() {
            self.studies.clear();
        }
        if bytes <= budget {
            ui.weak(format!("{} in all", size(bytes)));
        } else {
            let refusal = format!("{} is over the memory budget of {}", size(bytes), size(budget));
            ui.colored_label(Tones::of(ui).bad, refusal);
        }
        if build.clicked() {
            self.stopped_by = None;
            self.building = Some(Computation::start(view, move |probe| {
                heuristics.study(&choice, HeuristicStudy::NODES_PER_BOUND, probe)
            }));
        }
    }
}
