//! Where a run's nodes and time went, by phase and depth, beside another run's.

use egui::{ComboBox, Grid, ProgressBar, RichText, ScrollArea, Ui};

use crate::app::panels::Panel;
use crate::app::widgets::{Chart, Mark, Scale, Trace, compact, hint, section};
use crate::app::{Actions, View};
use crate::lab::{Run, RunId};
use crate::solver::{DepthRow, Statistics};
use crate::store::text::{duration, grouped, size};

const CHART_HEIGHT: f32 = 200.0;
const MAX_PHASES_LISTED: usize = 100;

#[derive(Default)]
pub(in crate::app::panels) struct Profile {
    beside: Option<RunId>,
    /// For each column, the run and the one phase that its depths are shown for.
    phases: [Option<(RunId, usize)>; 2],
}

impl Panel for Profile {
    fn id(&self) -> &'static str {
        "profile"
    }

    fn title(&self) -> &'static str {
        "Profile"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(run) = view.runs.selected() else {
            return hint(ui, "Press Solve, and the selected run's nodes and time are broken down here.");
        };
        let others = || view.runs.all().iter().filter(|other| other.id != run.id);
        let beside = others().find(|other| Some(other.id) == self.beside);
        ui.add_enabled_ui(others().next().is_some(), |ui| {
            let shown = beside.map_or_else(|| "no other run".to_owned(), |other| view.runs.label(other));
            ComboBox::from_label("beside the selected run").selected_text(shown).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.beside, None, "no other run");
                others().for_each(|other| {
                    _ = ui.selectable_value(&mut self.beside, Some(other.id), view.runs.label(other))
                });
            });
        });
        let runs: Vec<&Run> = std::iter::once(run).chain(beside).collect();
        ui.columns(runs.len(), |uis| {
            for ((ui, run), phase) in uis.iter_mut().zip(runs).zip(&mut self.phases) {
                ui.push_id(run.id, |ui| column(ui, run, phase, view, actions));
            }
        });
    }
}

fn column(ui: &mut Ui, run: &Run, chosen: &mut Option<(RunId, usize)>, view: &View, actions: &mut Actions) {
    let statistics = &run.statistics;
    ui.strong(view.runs.label(run));
    totals(ui, run);
    section(ui, "Phases and iterations");
    sideways(ui, "phases", |ui| phase_table(ui, run, chosen));
    let phase = chosen.filter(|(id, _)| *id == run.id).and_then(|(_, index)| statistics.phases.get(index));
    let rows = phase.map_or_else(|| statistics.depths(), |phase| phase.depths.clone());
    if rows.is_empty() {
        return;
    }
    section(ui, &format!("Depths of {}", phase.map_or("all phases", |phase| &phase.name)));
    depth_chart(&rows, &statistics.cut_causes).show(ui, CHART_HEIGHT, actions);
    sideways(ui, "depths", |ui| depth_table(ui, &rows, &statistics.cut_causes));
    let points = statistics.timeline.items().iter().map(|[seconds, _, depth]| [*seconds, *depth]).collect();
    let trace = Trace { name: "sampled node".to_owned(), colour: 0, mark: Mark::Joined, points };
    Chart::new("Depth against time", (Chart::TIME, Scale::Linear), ("depth", Scale::Whole), vec![trace])
        .show(ui, CHART_HEIGHT, actions);
}

/// A striped table that scrolls sideways when the column is too narrow for it.
fn sideways(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    ScrollArea::horizontal().id_salt(id).show(ui, |ui| Grid::new(id).striped(true).show(ui, rows));
}

fn totals(ui: &mut Ui, run: &Run) {
    let statistics = &run.statistics;
    if let Some((done, [least, most])) = statistics.outlook().filter(|_| !run.is_finished()) {
        let text = format!("about {:.0}% done; {} to {} left", done * 100.0, duration(least), duration(most));
        ui.add(ProgressBar::new(done as f32).text(text)).on_hover_text(
            "From an estimate of the tree's size, give or take two standard errors. A search for one solution may end sooner.",
        );
    }
    let own = statistics.counters.iter().map(|(name, count)| (name.as_str(), Some(grouped(count))));
    let facts = [
        ("nodes", Some(grouped(statistics.nodes))),
        ("search time", Some(duration(statistics.seconds))),
        ("table time", run.record.as_ref().map(|record| duration(record.table_seconds))),
        ("memory reserved", Some(size(statistics.memory_bytes))),
        ("effective branching", effective_branching(statistics).map(|factor| format!("{factor:.2}"))),
    ];
    sideways(ui, "totals", |ui| {
        for (name, value) in facts.into_iter().chain(own).filter_map(|(name, value)| Some((name, value?))) {
            ui.weak(name);
            ui.label(value);
            ui.end_row();
        }
    });
}

fn phase_table(ui: &mut Ui, run: &Run, chosen: &mut Option<(RunId, usize)>) {
    header(ui, "phase", "Click one to see its depths alone.");
    header(ui, "nodes", "Nodes expanded.");
    header(ui, "growth", "Its nodes over those of the phase before.");
    header(ui, "time", "Search time spent in it.");
    ui.end_row();
    let phases = &run.statistics.phases;
    for (index, phase) in phases.iter().enumerate().skip(phases.len().saturating_sub(MAX_PHASES_LISTED)) {
        let is_chosen = *chosen == Some((run.id, index));
        if ui.selectable_label(is_chosen, &phase.name).clicked() {
            *chosen = Some((run.id, index)).filter(|_| !is_chosen);
        }
        ui.label(grouped(phase.nodes()));
        ui.label(ratio(phase.nodes(), index.checked_sub(1).map_or(0, |before| phases[before].nodes())));
        ui.label(duration(phase.seconds));
        ui.end_row();
    }
}

fn depth_table(ui: &mut Ui, rows: &[DepthRow], causes: &[String]) {
    let has_cut = |(cause, _): &(usize, &String)| rows.iter().any(|row| row.cut.get(*cause) > Some(&0));
    let causes: Vec<(usize, &String)> = causes.iter().enumerate().filter(has_cut).collect();
    let count = |ui: &mut Ui, count: u64| _ = ui.label(compact(count as f64)).on_hover_text(grouped(count));
    header(ui, "depth", "As the solver counts it.");
    header(ui, "expanded", "Nodes expanded at this depth.");
    header(ui, "generated", "Their children: those expanded next, and those cut.");
    header(ui, "branching", "Nodes expanded at the next depth for each at this one.");
    for (_, name) in &causes {
        header(ui, &format!("cut:\n{name}"), "Children dropped for this cause.");
    }
    ui.end_row();
    for (depth, row) in rows.iter().enumerate().filter(|(_, row)| **row != DepthRow::default()) {
        ui.label(depth.to_string());
        count(ui, row.expanded);
        count(ui, generated(rows, depth));
        ui.label(ratio(rows.get(depth + 1).map_or(0, |next| next.expanded), row.expanded));
        causes.iter().for_each(|(cause, _)| count(ui, row.cut[*cause]));
        ui.end_row();
    }
}

fn depth_chart(rows: &[DepthRow], causes: &[String]) -> Chart {
    let trace = |name: String, colour: usize, count: &dyn Fn(usize) -> u64| {
        let points = (0..rows.len())
            .map(|depth| [depth as f64, count(depth) as f64])
            .filter(|[_, count]| *count > 0.0);
        Trace { name, colour, mark: Mark::Joined, points: points.collect() }
    };
    // Causes keep the colours that they have in the search tree.
    let cuts = causes.iter().enumerate().map(|(cause, name)| {
        trace(format!("cut: {name}"), cause, &|depth| rows[depth].cut.get(cause).copied().unwrap_or(0))
    });
    let expanded = trace("expanded".to_owned(), causes.len(), &|depth| rows[depth].expanded);
    let traces = std::iter::once(expanded).chain(cuts).filter(|trace| !trace.points.is_empty()).collect();
    Chart::new("Nodes and cuts by depth", ("depth", Scale::Whole), ("nodes", Scale::Log), traces)
}

fn header(ui: &mut Ui, title: &str, help: &str) {
    ui.label(RichText::new(title).small().strong()).on_hover_text(help);
}

fn generated(rows: &[DepthRow], depth: usize) -> u64 {
    let next = rows.get(depth + 1).map_or(0, |next| next.expanded);
    rows[depth].cut.iter().fold(next, |sum, cut| sum.saturating_add(*cut))
}

fn ratio(count: u64, base: u64) -> String {
    if base == 0 { "–".to_owned() } else { compact(count as f64 / base as f64) }
}

/// The branching factor of the uniform tree that has the search's greatest depth and its nodes.
fn effective_branching(statistics: &Statistics) -> Option<f64> {
    let depth = statistics.depths().iter().rposition(|row| row.expanded > 0).filter(|depth| *depth > 0)?;
    let nodes_with = |factor: f64| (0..depth).fold(1.0, |below, _| 1.0 + factor * below);
    let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
        middle if nodes_with(middle) < statistics.nodes as f64 => (middle, high),
        middle => (low, middle),
    };
    Some((0..80).fold((0.0, statistics.nodes as f64), halve).0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::Phase;

    #[test]
    fn a_full_ternary_tree_branches_by_three() {
        let depths = [1, 3, 9, 27].map(|expanded| DepthRow { expanded, ..DepthRow::default() }).to_vec();
        let statistics = Statistics {
            nodes: 40,
            phases: vec![Phase { depths, ..Phase::default() }],
            ..Statistics::default()
        };
        assert!((effective_branching(&statistics).unwrap() - 3.0).abs() < 1e-9);
    }
}
