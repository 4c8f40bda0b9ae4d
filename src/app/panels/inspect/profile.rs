//! Where a run's nodes and time went, by phase and depth, beside another run's.

use egui::{ComboBox, Grid, ProgressBar, RichText, ScrollArea, Ui};

use super::iterations::{EffectiveBranching, Iterations};
use super::run_view::solver_info;
use crate::app::panel::Panel;
use crate::app::widgets::{compact, hint, section, show_plot};
use crate::app::{Actions, View};
use crate::lab::{Run, RunId};
use crate::report::{Axis, Mark, Plot, PlotSeries, Scale};
use crate::solver::{DepthRow, SolverInfo, Statistics, Traversal};
use crate::store::text::{duration, grouped, size};

const PLOT_HEIGHT: f32 = 200.0;
const MAX_PHASES_LISTED: usize = 100;
const NO_OTHER_RUN: &str = "no other run";
const NO_VALUE: &str = "–";

#[derive(Default)]
pub(in crate::app::panels) struct ProfilePanel {
    /// The run in the second column.
    beside: Option<RunId>,
    /// For each column, the one phase that its depths are shown for.
    chosen_phases: [Option<PhaseOfRun>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct PhaseOfRun {
    run: RunId,
    phase: usize,
}

impl Panel for ProfilePanel {
    fn id(&self) -> &'static str {
        "profile"
    }

    fn title(&self) -> &'static str {
        "Profile"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(selected) = view.runs.selected() else {
            return hint(ui, "Press Solve, and the selected run's nodes and time are broken down here.");
        };

        let mut runs = vec![selected];
        runs.extend(self.choose_other_run(ui, selected, view));
        ui.columns(runs.len(), |columns| {
            for (index, run) in runs.into_iter().enumerate() {
                let chosen = &mut self.chosen_phases[index];
                columns[index].push_id(run.id, |ui| run_column(ui, run, chosen, view, actions));
            }
        });
    }
}

impl ProfilePanel {
    fn choose_other_run<'a>(&mut self, ui: &mut Ui, selected: &Run, view: &'a View) -> Option<&'a Run> {
        let others: Vec<&Run> = view.runs.all().iter().filter(|run| run.id != selected.id).collect();
        let beside = others.iter().copied().find(|run| Some(run.id) == self.beside);
        let shown = match beside {
            Some(run) => view.runs.label(run),
            None => NO_OTHER_RUN.to_owned(),
        };

        ui.add_enabled_ui(!others.is_empty(), |ui| {
            ComboBox::from_label("beside the selected run").selected_text(shown).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.beside, None, NO_OTHER_RUN);
                for run in &others {
                    ui.selectable_value(&mut self.beside, Some(run.id), view.runs.label(run));
                }
            });
        });
        beside
    }
}

fn run_column(ui: &mut Ui, run: &Run, chosen: &mut Option<PhaseOfRun>, view: &View, actions: &mut Actions) {
    let statistics = &run.statistics;
    let info = solver_info(run);

    ui.strong(view.runs.label(run));
    if !run.is_finished() {
        outlook_bar(ui, statistics);
    }
    table(ui, "totals", |ui| totals(ui, run, &info));

    section(ui, "Phases and iterations");
    table(ui, "phases", |ui| phase_rows(ui, run, chosen));

    let phase = match chosen {
        Some(chosen) if chosen.run == run.id => statistics.phases.get(chosen.phase),
        _ => None,
    };
    let (scope, rows) = match phase {
        Some(phase) => (phase.name.as_str(), phase.depths.clone()),
        None => ("all phases", statistics.depths()),
    };
    if rows.is_empty() {
        return;
    }

    section(ui, &format!("Depths of {scope}"));
    if phase.is_none() && Iterations::of(run).has_any() {
        ui.weak("This adds up iterations of different depths. Click one above to see its own branching.");
    }
    show_plot(ui, &depth_plot(&rows, &statistics.cut_causes), PLOT_HEIGHT, actions);
    table(ui, "depths", |ui| depth_rows(ui, &rows, &statistics.cut_causes, &info));
    show_plot(ui, &timeline_plot(statistics), PLOT_HEIGHT, actions);
}

fn outlook_bar(ui: &mut Ui, statistics: &Statistics) {
    let Some(outlook) = statistics.outlook() else { return };
    let per_cent = 100.0 * outlook.share_done;
    let scope = outlook.phase.unwrap_or("the whole search");

    ui.add(ProgressBar::new(outlook.share_done as f32).desired_height(6.0));
    ui.label(format!("About {per_cent:.0}% of {scope} is done: {}.", outlook.time_left())).on_hover_text(
        "From an estimate of the tree's size, give or take two standard errors. A search for one solution may end sooner.",
    );
    if outlook.phase.is_some() {
        ui.weak("That leaves out any later iteration.");
    }
}

fn totals(ui: &mut Ui, run: &Run, info: &SolverInfo) {
    let statistics = &run.statistics;
    total(ui, "nodes", &grouped(statistics.nodes));

    let slowed = if run.control.watch().is_slowed { ", slowed by watching" } else { "" };
    total(ui, "search time", &format!("{}{slowed}", duration(statistics.seconds)));
    if let Some(record) = &run.record {
        total(ui, "table time", &duration(record.table_seconds));
    }
    total(ui, "memory reserved", &size(statistics.memory_bytes));

    if info.traversal != Traversal::Jumping
        && let Some(branching) = Iterations::of(run).effective_branching()
    {
        let text = match branching {
            EffectiveBranching::Growth { factor, iteration } => {
                format!("{}, the growth of {iteration}", compact(factor))
            }
            EffectiveBranching::Uniform { factor, depth } => {
                format!("{factor:.2}, as in a uniform tree {depth} deep")
            }
        };
        total(ui, "effective branching", &text);
    }

    for (name, count) in &statistics.counters {
        total(ui, name, &grouped(count));
    }
}

fn total(ui: &mut Ui, name: &str, value: &str) {
    ui.weak(name);
    ui.label(value);
    ui.end_row();
}

fn phase_rows(ui: &mut Ui, run: &Run, chosen: &mut Option<PhaseOfRun>) {
    let iterations = Iterations::of(run);
    let shows_growth = iterations.has_any();

    header(ui, "phase", "Click one to see its depths alone.");
    header(ui, "nodes", "Nodes expanded.");
    if shows_growth {
        header(ui, "growth", "A finished iteration's nodes over those of the iteration before it.");
    }
    header(ui, "time", "Search time spent in it.");
    ui.end_row();

    let phases = &run.statistics.phases;
    let first_listed = phases.len().saturating_sub(MAX_PHASES_LISTED);
    for (index, phase) in phases.iter().enumerate().skip(first_listed) {
        let this = Some(PhaseOfRun { run: run.id, phase: index });
        if ui.selectable_label(*chosen == this, &phase.name).clicked() {
            *chosen = if *chosen == this { None } else { this };
        }
        ui.label(grouped(phase.nodes()));
        if shows_growth {
            let is_unfinished = index == run.statistics.current_phase && !iterations.is_finished(index);
            match iterations.growth(index) {
                Some(growth) => ui.label(compact(growth)),
                None if is_unfinished => ui.weak("unfinished"),
                None => ui.label(NO_VALUE),
            };
        }
        ui.label(duration(phase.seconds));
        ui.end_row();
    }
}

fn depth_rows(ui: &mut Ui, rows: &[DepthRow], cause_names: &[String], info: &SolverInfo) {
    let next_depth_holds_children = info.traversal != Traversal::Jumping;
    let causes: Vec<usize> = (0..cause_names.len())
        .filter(|cause| rows.iter().any(|row| row.cut.get(*cause).is_some_and(|cut| *cut > 0)))
        .collect();

    header(ui, "depth", "As the solver counts it.");
    header(ui, "expanded", "Nodes expanded at this depth.");
    if next_depth_holds_children {
        let help = "Their children that the solver tested: those expanded at the next depth, and those cut. \
                    Moves that it passes over as redundant are not generated.";
        header(ui, "generated", help);
        header(ui, "branching", "Nodes expanded at the next depth for each at this one.");
    }
    for cause in &causes {
        header(
            ui,
            &format!("cut:\n{}", cause_names[*cause]),
            "Their children that were dropped for this cause.",
        );
    }
    ui.end_row();

    for (depth, row) in rows.iter().enumerate() {
        if *row == DepthRow::default() {
            continue;
        }
        ui.label(if depth == DepthRow::MAX_DEPTH { format!("{depth} and on") } else { depth.to_string() });
        count_cell(ui, row.expanded);
        if next_depth_holds_children {
            children_cells(ui, rows, depth, info);
        }
        for cause in &causes {
            count_cell(ui, row.cut[*cause]);
        }
        ui.end_row();
    }
}

/// The cells under "generated" and "branching".
fn children_cells(ui: &mut Ui, rows: &[DepthRow], depth: usize, info: &SolverInfo) {
    let row = &rows[depth];
    // The last row holds many depths, so it is nobody's children.
    if row.expanded == 0 || depth + 1 >= DepthRow::MAX_DEPTH {
        ui.label(NO_VALUE);
        ui.label(NO_VALUE);
        return;
    }

    let expanded_children = rows.get(depth + 1).map_or(0, |next| next.expanded);
    count_cell(ui, row.generated(expanded_children, info.redundant_cause));
    ui.label(compact(expanded_children as f64 / row.expanded as f64));
}

/// A striped table that scrolls sideways when the column is too narrow for it.
fn table(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    ScrollArea::horizontal().id_salt(id).show(ui, |ui| Grid::new(id).striped(true).show(ui, rows));
}

fn header(ui: &mut Ui, title: &str, help: &str) {
    ui.label(RichText::new(title).small().strong()).on_hover_text(help);
}

fn count_cell(ui: &mut Ui, count: u64) {
    ui.label(compact(count as f64)).on_hover_text(grouped(count));
}

fn depth_plot(rows: &[DepthRow], causes: &[String]) -> Plot {
    // Causes keep the colours that they have in the search tree, so the nodes take the next one.
    let mut series = vec![by_depth("expanded".to_owned(), causes.len(), rows.iter().map(|row| row.expanded))];
    for (cause, name) in causes.iter().enumerate() {
        let cuts = rows.iter().filter_map(|row| row.cut.get(cause).copied());
        series.push(by_depth(format!("cut: {name}"), cause, cuts));
    }

    series.retain(|one| !one.points.is_empty());
    Plot::new(
        "Nodes and cuts by depth",
        Axis::new("depth", Scale::Whole),
        Axis::new("nodes", Scale::Log),
        series,
    )
}

/// Leaves out the zeroes, which a log scale cannot show.
fn by_depth(name: String, colour: usize, counts: impl Iterator<Item = u64>) -> PlotSeries {
    let mut points = Vec::new();
    for (depth, count) in counts.enumerate() {
        if count > 0 {
            points.push([depth as f64, count as f64]);
        }
    }
    PlotSeries::new(name, colour, Mark::Joined, points)
}

fn timeline_plot(statistics: &Statistics) -> Plot {
    let points = statistics.timeline.items().iter().map(|[seconds, _, depth]| [*seconds, *depth]);
    let series = vec![PlotSeries::new("sampled node", 0, Mark::Joined, points)];
    Plot::new(
        "Depth against time",
        Axis::time("time", Scale::Linear),
        Axis::new("depth", Scale::Whole),
        series,
    )
}
