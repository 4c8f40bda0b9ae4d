//! The explored tree as a zoomable icicle.

use std::collections::BTreeSet;

use egui::{Align2, Button, Color32, FontId, Rect, RichText, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::icicle::{self, Cell, Fate};
use super::{opaque, phase_name, preview};
use crate::app::panels::Panel;
use crate::app::theme::Tones;
use crate::app::widgets::{compact, hint};
use crate::app::{Action, Actions, View};
use crate::lab::{Run, RunId};
use crate::model::Move;
use crate::solver::SearchTree;
use crate::store::text::{counted, grouped, size};

/// Narrower subtrees are drawn as one.
const LEAST_WIDTH: f32 = 2.0;
const MAX_ROW_HEIGHT: f32 = 56.0;
const LABEL_HEIGHT: f32 = 11.0;
/// The width of the depth axis.
const MARGIN: f32 = 26.0;

#[derive(Default)]
pub(in crate::app::panels) struct TreePanel {
    run: Option<RunId>,
    /// The keys of the branch that fills the width.
    focus: Vec<u32>,
    picked: Option<Vec<u32>>,
}

impl Panel for TreePanel {
    fn id(&self) -> &'static str {
        "search-tree"
    }

    fn title(&self) -> &'static str {
        "Search tree"
    }

    fn scrolls(&self) -> bool {
        false
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(run) = view.runs.selected() else {
            return hint(
                ui,
                "Press Solve, or Record in the Debugger, and the tree that the run explores is drawn here.",
            );
        };
        if let Some(reason) = opaque(run) {
            return hint(ui, &format!("{} shows no tree. {reason} Profile has its totals.", run.spec.solver));
        }
        if self.run != Some(run.id) {
            *self = Self { run: Some(run.id), ..Self::default() };
        }
        let watch = run.control.watch();
        while watch.tree.find(&self.focus).is_none() {
            self.focus.pop();
        }
        let cells = icicle::cells(&watch.tree, &self.focus, LEAST_WIDTH / ui.available_width().max(100.0));
        let (accuracy, is_empty) = (accuracy(&watch.tree), watch.tree.root().is_leaf());
        let current = watch.visit.as_ref().filter(|_| view.display.preview.is_some());
        let current = current.map(|visit| keys_of(visit.phase, &visit.path));
        drop(watch);
        if is_empty {
            return hint(
                ui,
                "No nodes of this run are recorded. Record, in the Debugger, runs it again and keeps them.",
            );
        }
        self.toolbar(ui, run, &cells[0], view, actions);
        legend(ui, run, &cells);
        ui.label(RichText::new(accuracy).small().weak());
        let marked = self.picked.clone().filter(|_| view.display.preview.is_some()).or(current);
        self.draw(ui, run, &cells, marked.as_deref(), actions);
    }
}

impl TreePanel {
    fn toolbar(&mut self, ui: &mut Ui, run: &Run, top: &Cell, view: &View, actions: &mut Actions) {
        ui.horizontal_wrapped(|ui| {
            ui.strong(format!("{}: {}", view.runs.label(run), counted(top.branch.nodes, "nodes")));
            let is_zoomed = !self.focus.is_empty();
            if ui.add_enabled(is_zoomed, Button::new("Zoom out")).on_hover_text("Up one level.").clicked() {
                self.focus.pop();
            }
            if ui
                .add_enabled(is_zoomed, Button::new("Whole tree"))
                .on_hover_text("Back to the top.")
                .clicked()
            {
                self.focus.clear();
            }
            let is_picked = self.picked.is_some() && view.display.preview.is_some();
            if is_picked
                && ui.button("Leave node").on_hover_text("Show the move stack's position again.").clicked()
            {
                self.picked = None;
                actions.push(Action::Preview(None));
            }
        });
    }

    fn draw(
        &mut self,
        ui: &mut Ui,
        run: &Run,
        cells: &[Cell],
        marked: Option<&[u32]>,
        actions: &mut Actions,
    ) {
        let tones = Tones::of(ui);
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max(vec2(60.0, 60.0)), Sense::click());
        let response = response.accessible_name("Search tree: click a node to see it, double-click to zoom");
        let area = response.rect.with_min_x(response.rect.left() + MARGIN);
        let top = cells[0].keys.len();
        let rows = cells.iter().map(|cell| cell.keys.len() - top + 1).max().unwrap_or(1);
        let row_height = (area.height() / rows as f32).min(MAX_ROW_HEIGHT);
        let rect_of = |cell: &Cell| {
            let [left, right] = cell.span.map(|share| area.left() + share * area.width());
            let y = area.top() + (cell.keys.len() - top) as f32 * row_height;
            let left = left.min(area.right() - LEAST_WIDTH);
            Rect::from_min_max(pos2(left, y), pos2(right.max(left + LEAST_WIDTH), y + row_height))
        };
        let font = FontId::proportional(LABEL_HEIGHT);
        for row in (0..rows).step_by((LABEL_HEIGHT * 1.3 / row_height).ceil() as usize) {
            if let Some(moves) = (top + row).checked_sub(1) {
                let at = pos2(area.left() - 5.0, area.top() + (row as f32 + 0.5) * row_height);
                painter.text(at, Align2::RIGHT_CENTER, moves.to_string(), font.clone(), tones.weak);
            }
        }
        // Solutions go last, since theirs are widened over their neighbours.
        let (solving, others): (Vec<&Cell>, Vec<&Cell>) =
            cells.iter().partition(|cell| cell.fate == Fate::Solution);
        for cell in others.into_iter().chain(solving) {
            let (rect, fill) = (rect_of(cell), colour(tones, cell.fate));
            let gap =
                vec2(if rect.width() > 4.0 { 0.5 } else { 0.0 }, if row_height > 4.0 { 0.5 } else { 0.0 });
            painter.rect_filled(rect.shrink2(gap), 0.0, fill);
            if rect.width() > 16.0 && row_height > LABEL_HEIGHT {
                let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
                let label = painter.layout_no_wrap(name(run, cell), font.clone(), ink);
                if label.size().x < rect.width() - 4.0 {
                    painter.galley(rect.center() - label.size() / 2.0, label, ink);
                }
            }
        }
        if let Some(cell) = marked.and_then(|keys| cells.iter().rfind(|cell| keys.starts_with(&cell.keys))) {
            painter.rect_stroke(rect_of(cell), 0.0, Stroke::new(2.0, tones.strong), StrokeKind::Middle);
        }
        let pointer = response.hover_pos();
        let Some(cell) = pointer.and_then(|at| cells.iter().rfind(|cell| rect_of(cell).contains(at))) else {
            return;
        };
        let keys = if cell.fate == Fate::Summed { &cell.keys[..cell.keys.len() - 1] } else { &cell.keys };
        if response.double_clicked() {
            self.focus = keys.to_vec();
        } else if response.secondary_clicked() {
            self.focus.pop();
        } else if response.clicked() {
            let path: Vec<Move> = keys.iter().skip(1).map(|key| Move(*key)).collect();
            actions.push(preview(run, &path, format!("{}, a node of the tree", run.spec.solver)));
            self.picked = Some(keys.to_vec());
        }
        response.on_hover_ui_at_pointer(|ui| describe(ui, run, cell, cells[0].branch.nodes));
    }
}

fn keys_of(phase: usize, path: &[Move]) -> Vec<u32> {
    std::iter::once(phase as u32).chain(path.iter().map(|mv| mv.0)).collect()
}

fn accuracy(tree: &SearchTree) -> String {
    let mut text = match tree.is_sampled {
        true => "Widths are sampled; Record, in the Debugger, is exact for a million nodes.".to_owned(),
        false => "Every node is recorded.".to_owned(),
    };
    if let Some(nodes) = tree.summed_up_to {
        let (nodes, cap) = (compact(nodes as f64), size(SearchTree::MAX_BYTES));
        text += &format!(" Subtrees up to size {nodes} are summed, to stay within {cap}.");
    }
    text + " Rows count moves from the start."
}

fn name(run: &Run, cell: &Cell) -> String {
    match cell.keys[..] {
        _ if cell.fate == Fate::Summed => "smaller subtrees".to_owned(),
        [] => "whole run".to_owned(),
        [phase] => phase_name(run, phase as usize).to_owned(),
        [.., mv] => run.spec.puzzle.move_name(Move(mv)),
    }
}

fn fate_name(run: &Run, fate: Fate) -> String {
    match fate {
        Fate::Solution => "leads to a solution".to_owned(),
        Fate::Cut(cause) => {
            format!("cut: {}", run.statistics.cut_causes.get(cause).map_or("other", String::as_str))
        }
        Fate::DeadEnd => "dead end".to_owned(),
        Fate::Expanded => "expanded".to_owned(),
        Fate::Summed => "smaller subtrees".to_owned(),
    }
}

fn colour(tones: &Tones, fate: Fate) -> Color32 {
    match fate {
        Fate::Solution => tones.strong,
        Fate::Cut(cause) => tones.series(cause),
        Fate::DeadEnd => tones.weak,
        Fate::Expanded => tones.selection,
        Fate::Summed => tones.hovered,
    }
}

fn legend(ui: &mut Ui, run: &Run, cells: &[Cell]) {
    let fates: BTreeSet<Fate> = cells.iter().map(|cell| cell.fate).collect();
    ui.horizontal_wrapped(|ui| {
        for fate in fates {
            let mut entry = egui::text::LayoutJob::default();
            let format = |colour| egui::TextFormat::simple(FontId::proportional(LABEL_HEIGHT + 1.0), colour);
            entry.append("■ ", 0.0, format(colour(Tones::of(ui), fate)));
            entry.append(&fate_name(run, fate), 0.0, format(Tones::of(ui).text));
            ui.add(egui::Label::new(entry).extend())
                .on_hover_text("A subtree takes the colour of the cause that cut most of its children.");
        }
    });
}

fn describe(ui: &mut Ui, run: &Run, cell: &Cell, nodes_shown: u64) {
    ui.strong(name(run, cell));
    let share = 100.0 * cell.branch.nodes as f64 / nodes_shown.max(1) as f64;
    ui.label(format!("{}, {share:.1}% of those shown", counted(cell.branch.nodes, "nodes")));
    for (cause, children) in cell.branch.cuts.iter().enumerate().filter(|(_, children)| **children > 0) {
        ui.label(format!("{} {}", grouped(children), fate_name(run, Fate::Cut(cause))));
    }
    ui.weak("Click to see its position. Double-click to zoom in, right-click to zoom out.");
}
