//! What there is to say about the selected run: progress, counts, causes, and its solutions.

use egui::{Button, Grid, RichText, Ui};

use crate::app::runs::is_complete;
use crate::app::theme::Tones;
use crate::app::widgets::{compact, primary_button, progress_bar};
use crate::app::{Action, Actions, View};
use crate::lab::{Run, Status};
use crate::solver::Goal;
use crate::store::text::{counted, duration, grouped, size};

pub(super) fn show(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let unfinished = view.runs.all().iter().filter(|run| !run.is_finished());
    unfinished
        .filter_map(|run| run.statistics.progress.as_ref())
        .for_each(|progress| progress_bar(ui, progress));
    let selected = view.runs.selected();
    if let Some(run) = selected {
        counts(ui, run);
        remarks(ui, run, view);
    }
    ui.horizontal_wrapped(|ui| {
        if let Some(run) = selected.filter(|run| !run.solutions.is_empty()) {
            browser(ui, run, view, actions);
        }
        if let Some(run) = selected.filter(|run| !run.is_finished() && run.spec.goal == Goal::One) {
            best_so_far(ui, run, view, actions);
        }
        let clear = ui.add_enabled(view.runs.all().iter().any(Run::is_finished), Button::new("Clear runs"));
        if clear.on_hover_text("Remove the runs that have ended.").clicked() {
            actions.push(Action::ClearRuns);
        }
    });
}

/// A solver may improve its answer for the whole time limit, which nobody should have to sit through.
fn best_so_far(ui: &mut Ui, run: &Run, view: &View, actions: &mut Actions) {
    let Some(length) = run.statistics.best_length() else { return };
    let text = format!("Take the best so far: {}", counted(length, view.puzzle.info().length_unit));
    let help = "It is looking for a shorter solution, until the time limit. Stop it, and load this one.";
    if ui.add(primary_button(ui, &text)).on_hover_text(help).clicked() {
        actions.push(Action::Cancel(run.id));
    }
}

fn counts(ui: &mut Ui, run: &Run) {
    if let Some(estimate) = run.statistics.estimate.filter(|_| run.spec.goal == Goal::Estimate) {
        ui.heading(format!(
            "About {} ± {} solutions",
            compact(estimate.mean),
            compact(estimate.standard_error)
        ))
        .on_hover_text("The estimated raw count, and its standard error.");
        return;
    }
    let Some(counts) = run.statistics.counts.or((run.spec.goal == Goal::Count).then(Default::default)) else {
        return;
    };
    let qualifier = if is_complete(run) { "" } else { "at least " };
    let columns = [
        ("Raw", counts.raw, "Every solution."),
        ("Up to rotation", counts.up_to_rotation, "Solutions that are rotations of each other count once."),
        ("Up to reflection", counts.distinct, "So do mirror images, where the pieces allow them."),
    ];
    Grid::new("counts").spacing([24.0, 0.0]).min_row_height(16.0).show(ui, |ui| {
        columns.iter().for_each(|(title, _, help)| {
            _ = ui.label(RichText::new(*title).small().weak()).on_hover_text(*help)
        });
        ui.end_row();
        columns.iter().for_each(|(_, count, _)| {
            _ = ui.label(RichText::new(format!("{qualifier}{}", grouped(count))).strong().size(15.0))
        });
        ui.end_row();
    });
    ui.weak(match (is_complete(run), run.is_finished()) {
        (true, _) if counts.distinct == 1 => "The search finished: the solution is unique, up to symmetry.",
        (true, _) => "The search finished, so these counts are exact.",
        (false, true) => "The search was stopped, so there may be more.",
        (false, false) => "Still counting…",
    });
}

fn remarks(ui: &mut Ui, run: &Run, view: &View) {
    let tones = Tones::of(ui);
    let Some(record) = &run.record else {
        if let Some(phase) =
            run.statistics.phases.get(run.statistics.current_phase).filter(|phase| !phase.name.is_empty())
        {
            ui.weak(format!("{}: {}", view.runs.label(run), phase.name));
        }
        return;
    };
    if let Some(error) =
        record.error.as_ref().filter(|_| run.spec.goal != Goal::Estimate || run.statistics.estimate.is_none())
    {
        let is_fault = matches!(record.status, Status::Failed | Status::Invalid);
        ui.colored_label(
            if is_fault { tones.bad } else { tones.warning },
            format!("{}: {}", view.runs.label(run), error.message),
        );
    }
    let mut facts = Vec::new();
    if let Some(found) = run.solutions.get(view.runs.solution_index()) {
        let lengths = [(view.puzzle.info().length_unit, found.length)]
            .into_iter()
            .chain(view.puzzle.other_lengths(&found.solution.moves));
        facts.extend(lengths.map(|(unit, length)| counted(length, unit)));
    }
    facts.extend(run.statistics.counters.iter().map(|(name, count)| format!("{name}: {}", grouped(count))));
    facts.extend(record.extra.get("mismatches").map(|count| format!("mismatches: {count}")));
    if run.statistics.memory_bytes > 0 {
        facts.push(format!("memory: {}", size(run.statistics.memory_bytes)));
    }
    if record.table_seconds >= 0.05 {
        facts.push(format!("tables: {}", duration(record.table_seconds)));
    }
    for line in [facts.join("  ·  ")].iter().chain(&record.notes).filter(|line| !line.is_empty()) {
        ui.label(RichText::new(line).small().weak());
    }
}

fn browser(ui: &mut Ui, run: &Run, view: &View, actions: &mut Actions) {
    let (index, count) = (view.runs.solution_index(), run.solutions.len());
    if count > 1 || run.spec.goal == Goal::All {
        if ui
            .add_enabled(index > 0, Button::new("Previous"))
            .on_hover_text("Show the solution before.")
            .clicked()
        {
            actions.push(Action::Select(run.id, index - 1));
        }
        let mut number = index + 1;
        let field =
            egui::DragValue::new(&mut number).range(1..=count).clamp_existing_to_range(false).speed(0.2);
        if ui.add(field).accessible_name("Solution number").changed() {
            actions.push(Action::Select(run.id, number - 1));
        }
        ui.label(format!("of {}{}", if is_complete(run) { "" } else { "at least " }, grouped(count)));
    }
    if view.runs.has_next_solution() || count > 1 {
        let next = ui.add_enabled(view.runs.has_next_solution(), Button::new("Next solution"));
        if next.on_hover_text("Show another solution, searching on if need be.").clicked() {
            actions.push(Action::NextSolution);
        }
    }
}
