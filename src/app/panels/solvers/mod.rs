//! Tick solvers, set them up, race them, and pick among their runs.

mod detail;
mod table;

use egui::{Button, Checkbox, DragValue, Frame, Ui};

use super::Panel;
use crate::app::plan::{Plan, PlanLimits};
use crate::app::theme::Tones;
use crate::app::widgets::{command_button, edit_entries, edit_solver, hint, primary_button};
use crate::app::{Action, Actions, View};
use crate::prefs::Command;
use crate::settings::{Settings, SolverName};
use crate::solver::{Goal, SolverInfo};

const GOALS: [(Goal, &str, &str); 4] = [
    (Goal::One, "First", "Find one solution."),
    (Goal::All, "All", "List solutions, to browse. For a twisty puzzle, the shortest ones."),
    (Goal::Count, "Count", "Count the solutions, without storing them."),
    (Goal::Estimate, "Estimate", "Estimate their number by sampling, until the time limit."),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unfolded {
    Solver(&'static str),
    Limits,
}

#[derive(Default)]
pub(super) struct Solvers {
    unfolded: Option<Unfolded>,
}

impl Panel for Solvers {
    fn id(&self) -> &'static str {
        "solvers"
    }

    fn title(&self) -> &'static str {
        "Solvers"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let (solvers, mut plan) = (view.puzzle.solvers(), view.plan.clone());
        let mut launch = Actions::default();
        self.entrants(ui, &solvers, &mut plan);
        self.launch_row(ui, &solvers, &mut plan, view, &mut launch);
        self.unfolded_editor(ui, &solvers, &mut plan, view);
        if plan != *view.plan {
            actions.push(Action::Plan(plan));
        }
        actions.0.append(&mut launch.0);
        ui.separator();
        if view.runs.all().is_empty() {
            hint(ui, "Tick one solver or several, and press Solve. Their runs are listed here.");
        } else {
            // The table may be wider than the panel, and the text under it should not follow suit.
            let width = ui.available_width();
            table::show(ui, view, actions);
            ui.scope(|ui| {
                ui.set_max_width(width);
                detail::show(ui, view, actions);
            });
        }
    }
}

impl Solvers {
    fn toggle(&mut self, part: Unfolded) {
        self.unfolded = Some(part).filter(|_| self.unfolded != Some(part));
    }

    fn entrants(&mut self, ui: &mut Ui, solvers: &[SolverInfo], plan: &mut Plan) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(10.0, 3.0);
            for (info, entrant) in solvers.iter().zip(&mut plan.entrants) {
                let is_able = info.meets(plan.goal);
                let font = egui::TextStyle::Button.resolve(ui.style());
                let text = ui.painter().layout_no_wrap(info.id.to_owned(), font, egui::Color32::PLACEHOLDER);
                // Sized beforehand, so that a tick box and its cog wrap together.
                ui.allocate_ui(egui::vec2(text.size().x + 42.0, 22.0), |ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        ui.spacing_mut().item_spacing.x = 2.0;
                        ui.spacing_mut().button_padding.x = 3.0;
                        let tick = ui.add_enabled(is_able, Checkbox::new(&mut entrant.is_ticked, info.id));
                        tick.on_hover_text(card(info))
                            .on_disabled_hover_text("This solver cannot meet that goal.");
                        let tones = Tones::of(ui);
                        let colour =
                            if entrant.name.settings.is_empty() { tones.weak } else { tones.warning };
                        let is_unfolded = self.unfolded == Some(Unfolded::Solver(info.id));
                        let cog =
                            ui.add(Button::selectable(is_unfolded, egui::RichText::new("⚙").color(colour)));
                        let name = format!("Settings of {}", info.id);
                        if cog.accessible_name(&name).on_hover_text(name).clicked() {
                            self.toggle(Unfolded::Solver(info.id));
                        }
                    });
                });
            }
        });
    }

    fn launch_row(
        &mut self,
        ui: &mut Ui,
        solvers: &[SolverInfo],
        plan: &mut Plan,
        view: &View,
        actions: &mut Actions,
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let is_part_way = view.puzzle.info().starts_empty
                && !view
                    .puzzle
                    .same_state(view.runs.stack_to_solve(view.player).state(), &view.puzzle.initial());
            let solve = primary_button(ui, if is_part_way { "Finish from here" } else { "Solve" });
            command_button(
                ui,
                solve.min_size([62.0, 0.0].into()),
                Command::Solve,
                "Start the ticked solvers.",
                view,
                actions,
            );
            command_button(ui, Button::new("Cancel"), Command::Cancel, "Stop every solver.", view, actions);
            ui.add_space(6.0);
            let is_offered = |goal: Goal| solvers.iter().any(|info| info.goals.contains(&goal));
            if GOALS.iter().any(|(goal, ..)| is_offered(*goal)) {
                for (goal, name, help) in
                    GOALS.into_iter().filter(|(goal, ..)| *goal == Goal::One || is_offered(*goal))
                {
                    if ui.selectable_label(plan.goal == goal, name).on_hover_text(help).clicked() {
                        plan.set_goal(goal, view.puzzle);
                    }
                }
                ui.add_space(6.0);
            }
            let text =
                |seconds: f64, _| if seconds == 0.0 { "no limit".to_owned() } else { format!("{seconds} s") };
            let parse = |text: &str| text.trim_end_matches([' ', 's']).parse().ok();
            let limit = DragValue::new(&mut plan.limits.seconds).range(0.0..=1e7).max_decimals(2);
            let limit =
                ui.add(limit.custom_formatter(text).custom_parser(parse)).accessible_name("Time limit");
            limit.on_hover_text("The time limit of each run. Drag, or click to type; 0 is no limit.");
            let more = ui.add(Button::new("Limits").selected(self.unfolded == Some(Unfolded::Limits)));
            if more.on_hover_text("Limits on time, nodes and length; threads; the seed.").clicked() {
                self.toggle(Unfolded::Limits);
            }
        });
    }

    fn unfolded_editor(&self, ui: &mut Ui, solvers: &[SolverInfo], plan: &mut Plan, view: &View) {
        let frame = Frame::new().fill(Tones::of(ui).well).corner_radius(5).inner_margin(8);
        if self.unfolded == Some(Unfolded::Limits) {
            frame.show(ui, |ui| {
                ui.take_available_width();
                let (entries, defaults) = (plan.limits.entries(), PlanLimits::default().entries());
                edit_entries(ui, "", &entries, &defaults, &mut |key, text| plan.limits.assign(key, text));
            });
        }
        let mut pairs = solvers.iter().zip(&mut plan.entrants);
        if let Some((info, entrant)) =
            pairs.find(|(info, _)| self.unfolded == Some(Unfolded::Solver(info.id)))
        {
            frame.show(ui, |ui| ui.push_id(info.id, |ui| solver_editor(ui, info, &mut entrant.name, view)));
        }
    }
}

fn card(info: &SolverInfo) -> String {
    format!("{}\n\n{}\n\nA node is {}", info.summary, info.proves, info.node)
}

fn solver_editor(ui: &mut Ui, info: &SolverInfo, name: &mut SolverName, view: &View) {
    ui.take_available_width();
    ui.weak(format!("{}: {}", info.id, info.summary));
    edit_solver(ui, view.puzzle, name);
}
