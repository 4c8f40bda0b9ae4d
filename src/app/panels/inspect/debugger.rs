//! Pause, step, slow down and break a running search.

use egui::{Button, DragValue, RichText, Slider, Ui};

use super::trace_player::TracePlayer;
use super::{opaque, preview_visit, whereabouts};
use crate::app::files::Opened;
use crate::app::panels::Panel;
use crate::app::widgets::{primary_button, section};
use crate::app::{Action, Actions, View};
use crate::lab::{Run, RunId};
use crate::prefs::Command;
use crate::solver::{Breakpoints, Control, Pace, Step, Visit};

const STEPS: [(Step, &str, &str); 4] = [
    (Step::Node, "Node", "Go on to the next node."),
    (Step::Backtrack, "Backtrack", "Go on until the search next backs up."),
    (Step::DepthOrPhase, "Depth or phase", "Go on to a new phase, or deeper than this phase has been."),
    (Step::Solution, "Solution", "Go on until a solution is found."),
];

pub(in crate::app::panels) struct Debugger {
    nodes_per_second: f64,
    breakpoints: Breakpoints,
    /// Whether the viewport follows a search at full speed too.
    follows: bool,
    /// The node that this panel last put in the viewport.
    shown: Option<(RunId, Visit)>,
    trace: TracePlayer,
}

impl Default for Debugger {
    fn default() -> Self {
        let (breakpoints, trace) = Default::default();
        Self { nodes_per_second: 5.0, breakpoints, follows: false, shown: None, trace }
    }
}

impl Panel for Debugger {
    fn id(&self) -> &'static str {
        "debugger"
    }

    fn title(&self) -> &'static str {
        "Debugger"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        if self.trace.ui(ui, view, actions) {
            return;
        }
        match view.runs.selected().filter(|run| !run.is_finished()) {
            Some(run) => self.running(ui, run, actions),
            None => self.idle(ui, view, actions),
        }
    }

    fn tick(&mut self, view: &View, actions: &mut Actions) {
        self.trace.tick(view, actions);
        let live = view.runs.selected().filter(|run| !run.is_finished()).and_then(|run| {
            let watch = run.control.watch();
            Some((run, watch.visit.clone().filter(|_| self.follows || watch.pace != Pace::Full)?))
        });
        let wanted = live.as_ref().map(|(run, visit)| (run.id, visit.clone()));
        if wanted != self.shown {
            actions.push(live.map_or(Action::Preview(None), |(run, visit)| preview_visit(run, &visit)));
            self.shown = wanted;
        }
    }

    fn open(&mut self, opened: &Opened, view: &View, _: &mut Actions) -> bool {
        self.trace.open(opened, view)
    }
}

impl Debugger {
    fn idle(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let planned = view.planned_runs().into_iter().next();
        let solver = planned.as_ref().map_or("a ticked solver", |spec| &spec.solver);
        ui.label(
            RichText::new(format!("Start {solver} on this position, or pause any run in Solvers.")).weak(),
        );
        let starts = [
            ("Start paused", Pace::Until(Step::Node), "Stop on the first node, to step from there."),
            ("Start slowly", Pace::NodesPerSecond(self.nodes_per_second), "Watch it at the speed below."),
            ("Record", Pace::Full, "Run at once, recording the first million nodes one by one for the tree."),
        ];
        ui.horizontal_wrapped(|ui| {
            for (index, (name, pace, help)) in starts.into_iter().enumerate() {
                let button = if index == 0 { primary_button(ui, name) } else { Button::new(name) };
                let response = ui.add_enabled(planned.is_some(), button).on_hover_text(help);
                if response.on_disabled_hover_text("Tick a solver in Solvers.").clicked()
                    && let Some(mut spec) = planned.clone()
                {
                    spec.threads = 1;
                    actions.push(Action::Start(vec![(spec, Control::watched(pace, self.breakpoints))]));
                }
            }
            if ui.button("Open trace…").on_hover_text("Replay a file that `puzzlelab trace` wrote.").clicked()
            {
                actions.open_file("Open a trace", &["jsonl"]);
            }
        });
        self.speed(ui);
        self.breaks(ui, 0);
    }

    fn running(&mut self, ui: &mut Ui, run: &Run, actions: &mut Actions) {
        if let Some(reason) = opaque(run) {
            ui.label(format!("{} cannot be stepped. {reason}", run.spec.solver));
            ui.label(RichText::new(run.statistics.summary()).weak());
            run.statistics.counters.iter().for_each(|(name, count)| _ = ui.label(format!("{name}: {count}")));
            return;
        }
        let (pace, visit) = {
            let watch = run.control.watch();
            self.breakpoints = watch.breakpoints;
            (watch.pace, watch.visit.clone())
        };
        ui.strong(match (&visit, &run.statistics.progress) {
            (None, Some(progress)) => format!("{}: {:.0}%", progress.label, progress.fraction * 100.0),
            (None, None) => "Waiting for the first node".to_owned(),
            (Some(visit), _) => whereabouts(run, visit),
        });
        let slow = Pace::NodesPerSecond(self.nodes_per_second);
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            let paces = [
                (
                    "Pause",
                    Pace::Until(Step::Node),
                    pace == Pace::Paused,
                    "Stop on the next node. The clock stops too.",
                ),
                ("Slowly", slow, matches!(pace, Pace::NodesPerSecond(_)), "Run at the speed below."),
                ("Full speed", Pace::Full, pace == Pace::Full, "Run until a breakpoint or the end."),
            ];
            for (name, pace, is_on, help) in paces {
                if ui.add(Button::new(name).selected(is_on)).on_hover_text(help).clicked() && !is_on {
                    chosen = Some(pace);
                }
            }
            if ui.button("Cancel").on_hover_text("Stop every run.").clicked() {
                actions.push(Command::Cancel);
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.label("Step to next");
            for (step, name, help) in STEPS {
                if ui.button(name).on_hover_text(help).clicked() {
                    chosen = Some(Pace::Until(step));
                }
            }
        });
        if self.speed(ui) && matches!(pace, Pace::NodesPerSecond(_)) {
            chosen = Some(Pace::NodesPerSecond(self.nodes_per_second));
        }
        if self.breaks(ui, run.statistics.nodes) {
            run.control.steer(|watch| watch.breakpoints = self.breakpoints);
        }
        if let Some(pace) = chosen {
            run.control.steer(|watch| watch.pace = pace);
        }
    }

    /// True if the speed was changed.
    fn speed(&mut self, ui: &mut Ui) -> bool {
        let row = ui.horizontal_wrapped(|ui| {
            let slider =
                Slider::new(&mut self.nodes_per_second, 0.5..=100_000.0).logarithmic(true).max_decimals(1);
            let changed = ui
                .add(slider.text("nodes a second"))
                .on_hover_text("The speed of a slowed search.")
                .changed();
            ui.checkbox(&mut self.follows, "Follow")
                .on_hover_text("Show the current node even at full speed.");
            changed
        });
        row.inner
    }

    /// True if a breakpoint was changed.
    fn breaks(&mut self, ui: &mut Ui, nodes_so_far: u64) -> bool {
        fn optional<T: egui::emath::Numeric>(
            ui: &mut Ui,
            name: &str,
            help: &str,
            value: &mut Option<T>,
            first: T,
        ) {
            let mut is_set = value.is_some();
            ui.checkbox(&mut is_set, name).on_hover_text(help);
            *value = is_set.then(|| value.unwrap_or(first));
            if let Some(value) = value {
                ui.add(DragValue::new(value)).accessible_name(format!("Break at {name}"));
            }
        }
        let before = self.breakpoints;
        section(ui, "Break at");
        ui.horizontal_wrapped(|ui| {
            let Breakpoints { depth, nodes, solution } = &mut self.breakpoints;
            optional(ui, "depth", "Pause whenever the search comes down to this depth.", depth, 5);
            optional(ui, "node", "Pause once, on the node of this number.", nodes, nodes_so_far * 2 + 1000);
            ui.checkbox(solution, "each solution").on_hover_text("Pause on every solution found.");
        });
        self.breakpoints != before
    }
}
