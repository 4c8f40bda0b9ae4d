//! The explored tree as a zoomable icicle.

use std::collections::BTreeSet;

use egui::text::LayoutJob;
use egui::{
    Align2, Button, Color32, FontId, Label, Painter, Rect, RichText, Sense, Stroke, StrokeKind, TextFormat,
    Ui, pos2, vec2,
};

use super::icicle::{DeadEndRule, Fate, Icicle, IcicleCell};
use super::iterations::Iterations;
use super::row_heights::RowHeights;
use super::run_view::{phase_name, preview, solver_info, tree_coverage};
use crate::app::panel::Panel;
use crate::app::theme::Tones;
use crate::app::widgets::{figure_export_button, hint};
use crate::app::{Action, Actions, View};
use crate::lab::{Run, RunId};
use crate::model::Move;
use crate::report::{FigureLabels, PrintFigure, TreeBlock, TreeFigure};
use crate::settings::Colour;
use crate::solver::{Goal, SearchTree, SolverInfo, Traversal};
use crate::store::text::{counted, grouped};

/// Narrower subtrees are drawn as one.
const LEAST_WIDTH: f32 = 2.0;
/// Cells that are at least this wide or high get a gap round them.
const LEAST_SIZE_FOR_GAP: f32 = 4.0;
const LEAST_WIDTH_FOR_LABEL: f32 = 16.0;
/// That of small text, whose letters are drawn already. Each new size costs the panel's first frame milliseconds.
const LABEL_HEIGHT: f32 = 11.5;
/// The axis has room for two digits, and grows by this much for each further one.
const DIGIT_WIDTH: f32 = 7.0;
const LEAST_AXIS_WIDTH: f32 = 26.0;

#[derive(Default)]
pub(in crate::app::panels) struct SearchTreePanel {
    run: Option<RunId>,
    /// The keys of the subtree that fills the width.
    focus: Vec<u32>,
    /// The keys of the node that was clicked.
    picked: Option<Vec<u32>>,
}

/// What one frame shows of a run's tree. It is copied out at once, as the search waits meanwhile.
struct TreePicture<'a> {
    run: &'a Run,
    icicle: Icicle,
    is_exact: bool,
    /// The exact nodes of the whole tree.
    nodes: u64,
    /// Which of the run's nodes the tree holds.
    coverage: String,
    caption: String,
    /// The keys of the node that the search is on.
    current: Option<Vec<u32>>,
}

impl Panel for SearchTreePanel {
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
            let text =
                "Press Solve, or Record in the Debugger, and the tree that the run explores is drawn here.";
            return hint(ui, text);
        };
        let info = solver_info(run);
        if let Some(reason) = info.opaque {
            return hint(ui, &format!("{} shows no tree. {reason} Profile has its totals.", run.spec.solver));
        }
        if self.run != Some(run.id) {
            *self = Self { run: Some(run.id), ..Self::default() };
        }

        let Some(picture) = self.take_picture(run, &info, ui.available_width()) else {
            let text =
                "No nodes of this run are recorded. Record, in the Debugger, runs it again and keeps them.";
            return hint(ui, text);
        };
        self.toolbar(ui, &picture, view, actions);
        picture.legend(ui);
        ui.label(RichText::new(&picture.caption).small().weak());

        // The outlined cell is the one that the viewport shows.
        let outlined = match view.display.preview {
            Some(_) => self.picked.clone().or_else(|| picture.current.clone()),
            None => None,
        };
        self.canvas(ui, &picture, outlined.as_deref(), actions);
    }
}

impl SearchTreePanel {
    /// `None` if the tree is empty.
    fn take_picture<'a>(&mut self, run: &'a Run, info: &SolverInfo, width: f32) -> Option<TreePicture<'a>> {
        let rule = dead_end_rule(run, info);
        let watch = run.control.watch();
        let tree = &watch.tree;
        if tree.root().is_leaf() {
            return None;
        }

        // Thinning may have dropped the subtree that was in focus.
        while tree.find(&self.focus).is_none() {
            self.focus.pop();
        }
        let icicle = Icicle::new(tree, &self.focus, LEAST_WIDTH / width.max(100.0), &rule);

        Some(TreePicture {
            run,
            is_exact: tree.is_exact(),
            nodes: tree.nodes(),
            coverage: tree_coverage(run, tree),
            caption: caption(run, tree, &icicle),
            current: watch.shown_visit().map(|visit| SearchTree::keys_of(visit.phase, &visit.path)),
            icicle,
        })
    }

    fn toolbar(&mut self, ui: &mut Ui, picture: &TreePicture, view: &View, actions: &mut Actions) {
        ui.horizontal_wrapped(|ui| {
            ui.strong(format!("{}: {}", view.runs.label(picture.run), picture.nodes_text(picture.top())));

            let is_zoomed = !self.focus.is_empty();
            let zoom_out = ui.add_enabled(is_zoomed, Button::new("Zoom out"));
            if zoom_out.on_hover_text("Up one level.").clicked() {
                self.focus.pop();
            }
            let whole_tree = ui.add_enabled(is_zoomed, Button::new("Whole tree"));
            if whole_tree.on_hover_text("Back to the top.").clicked() {
                self.focus.clear();
            }

            let is_picked = self.picked.is_some() && view.display.preview.is_some();
            if is_picked
                && ui.button("Leave node").on_hover_text("Show the move stack's position again.").clicked()
            {
                self.picked = None;
                actions.push(Action::Preview(None));
            }
            figure_export_button(ui, "the search tree", actions, || PrintFigure::Tree(picture.figure(view)));
        });
    }

    /// Draws the icicle, and answers the pointer.
    fn canvas(
        &mut self,
        ui: &mut Ui,
        picture: &TreePicture,
        outlined: Option<&[u32]>,
        actions: &mut Actions,
    ) {
        let TreePicture { run, icicle, .. } = picture;
        let size = ui.available_size().max(vec2(60.0, 60.0));
        let (response, painter) = ui.allocate_painter(size, Sense::click());
        let response = response.accessible_name("Search tree: click a node to see it, double-click to zoom");

        // The last row's number may be higher than the row.
        let area = response.rect.with_min_x(response.rect.left() + axis_width(icicle));
        let area = area.with_max_y(area.bottom() - LABEL_HEIGHT / 2.0);
        let rows =
            RowHeights::new(icicle.rows(), icicle.rows_of_width(LEAST_WIDTH / area.width()), area.height());
        let canvas = IcicleCanvas { painter, tones: Tones::of(ui), area, rows };
        canvas.paint(picture, outlined);

        let Some(pointer) = response.hover_pos() else { return };
        let Some(cell) = picture.cells_back_to_front().rfind(|cell| canvas.rect(cell).contains(pointer))
        else {
            return;
        };
        if response.double_clicked() {
            self.focus = icicle.keys(cell);
        } else if response.secondary_clicked() {
            self.focus.pop();
        } else if response.clicked() {
            let keys = icicle.keys(cell);
            let path: Vec<Move> = keys.iter().skip(1).copied().map(Move).collect();
            actions.push(preview(run, &path, format!("{}, a node of the tree", run.spec.solver)));
            self.picked = Some(keys);
        }
        response.on_hover_ui_at_pointer(|ui| picture.tooltip(ui, cell));
    }
}

fn dead_end_rule(run: &Run, info: &SolverInfo) -> DeadEndRule {
    // Threads share a tree out in no fixed order. A count or a listing may pass over solutions
    // without showing them, and an estimate goes level by level.
    let threads = run.record.as_ref().map_or(run.spec.threads, |record| record.threads);
    let is_on_one_thread = threads == 1 || !info.parallel;
    let is_final_when_left =
        info.traversal == Traversal::DepthFirst && is_on_one_thread && run.spec.goal == Goal::One;

    let iterations = Iterations::of(run);
    let phases = if is_final_when_left { run.statistics.phases.len() } else { 0 };
    let finished_phases = (0..phases).map(|phase| iterations.is_finished(phase)).collect();
    DeadEndRule { is_final_when_left, finished_phases }
}

fn caption(run: &Run, tree: &SearchTree, icicle: &Icicle) -> String {
    let mut sentences = vec![tree_coverage(run, tree)];
    if tree.solution_interval() > 1 {
        sentences.push(format!("1 solution in {} is marked.", grouped(tree.solution_interval())));
    }
    if icicle.is_cut_off {
        sentences.push("Zoom in to see the deepest rows.".to_owned());
    }
    sentences.push("Rows count moves from the start; smaller subtrees are drawn as one cell.".to_owned());
    sentences.join(" ")
}

/// The words.
impl TreePicture<'_> {
    fn top(&self) -> &IcicleCell {
        &self.icicle.cells[0]
    }

    /// Solutions come last, since theirs are widened over their neighbours.
    fn cells_back_to_front(&self) -> impl DoubleEndedIterator<Item = &IcicleCell> {
        let others = self.icicle.cells.iter().filter(|cell| cell.fate != Fate::Solution);
        let solving = self.icicle.cells.iter().filter(|cell| cell.fate == Fate::Solution);
        others.chain(solving)
    }

    fn cell_name(&self, cell: &IcicleCell) -> String {
        match (self.icicle.keys_to_row(cell.row), cell.key) {
            (0, _) => "whole run".to_owned(),
            (_, None) => self.fate_name(Fate::Merged),
            (1, Some(phase)) => phase_name(self.run, phase as usize).to_owned(),
            (_, Some(mv)) => self.run.spec.puzzle.move_name(Move(mv)),
        }
    }

    fn fate_name(&self, fate: Fate) -> String {
        match fate {
            Fate::Solution => "leads to a solution".to_owned(),
            Fate::Cut(cause) => {
                let name = self.run.statistics.cut_causes.get(cause).map_or("other", String::as_str);
                format!("most cuts in it: {name}")
            }
            Fate::DeadEnd => "dead end".to_owned(),
            Fate::Expanded => "expanded".to_owned(),
            Fate::Merged => "smaller subtrees".to_owned(),
        }
    }

    fn nodes_text(&self, cell: &IcicleCell) -> String {
        if self.icicle.keys_to_row(cell.row) == 0 {
            counted(self.nodes, "nodes")
        } else if self.is_exact {
            counted(cell.nodes, "nodes")
        } else if cell.nodes == 0 {
            "no node of the sample".to_owned()
        } else {
            format!("about {}", counted(cell.nodes, "nodes"))
        }
    }

    fn legend(&self, ui: &mut Ui) {
        let tones = Tones::of(ui);
        let font = FontId::proportional(LABEL_HEIGHT);
        let fates: BTreeSet<Fate> = self.icicle.cells.iter().map(|cell| cell.fate).collect();

        ui.horizontal_wrapped(|ui| {
            for fate in fates {
                let mut entry = LayoutJob::default();
                entry.append("■ ", 0.0, TextFormat::simple(font.clone(), fate_colour(tones, fate)));
                entry.append(&self.fate_name(fate), 0.0, TextFormat::simple(font.clone(), tones.text));
                ui.add(Label::new(entry).extend()).on_hover_text(fate_help(fate));
            }
        });
    }

    /// What is on show, in the colours of the light theme, for paper.
    fn figure(&self, view: &View) -> TreeFigure {
        let colour = |fate| {
            let [red, green, blue, _] = fate_colour(Tones::for_mode(false), fate).to_array();
            Colour([red, green, blue])
        };
        let block = |cell: &IcicleCell| TreeBlock {
            row: cell.row,
            edges: [cell.left.into(), cell.right.into()],
            colour: colour(cell.fate),
            name: self.cell_name(cell),
        };
        let fates: BTreeSet<Fate> = self.icicle.cells.iter().map(|cell| cell.fate).collect();

        let scope = if self.icicle.keys_to_row(0) == 0 { "Search tree" } else { "Subtree" };
        let labels = FigureLabels {
            title: format!("{scope} of {}", self.nodes_text(self.top())),
            subtitle: format!("{}. {}", view.runs.subject(self.run), self.coverage),
            x: "share of the nodes".to_owned(),
            y: "moves from the start".to_owned(),
        };
        TreeFigure {
            labels,
            legend: fates.into_iter().map(|fate| (self.fate_name(fate), colour(fate))).collect(),
            blocks: self.cells_back_to_front().map(block).collect(),
            depths: (0..self.icicle.rows()).map(|row| self.icicle.keys_to_row(row).checked_sub(1)).collect(),
        }
    }

    fn tooltip(&self, ui: &mut Ui, cell: &IcicleCell) {
        ui.strong(self.cell_name(cell));
        let per_cent = 100.0 * cell.nodes as f64 / self.top().nodes.max(1) as f64;
        ui.label(format!("{}, {per_cent:.1}% of those shown", self.nodes_text(cell)));

        let about = if self.is_exact { "" } else { "about " };
        for (cause, children) in cell.cuts.into_iter().enumerate() {
            if children > 0 {
                ui.label(format!("{about}{} {}", grouped(children), self.fate_name(Fate::Cut(cause))));
            }
        }
        ui.weak("Click to see its position. Double-click to zoom in, right-click to zoom out.");
    }
}

fn fate_help(fate: Fate) -> &'static str {
    match fate {
        Fate::Solution => "The path to a solution, drawn wider than its nodes if need be.",
        Fate::Cut(_) => "A subtree takes the colour of the cause that cut most children in it.",
        Fate::DeadEnd => "The search expanded no child of this node, and has left it for good.",
        Fate::Expanded => "No child was cut at the nodes that the tree holds of this subtree.",
        Fate::Merged => "Subtrees that are too narrow to draw. Zoom in to see them.",
    }
}

fn fate_colour(tones: &Tones, fate: Fate) -> Color32 {
    // Most of a tree leads nowhere, so it is paler than the way to a solution.
    const PALENESS: f32 = 0.42;
    let pale = |colour: Color32| colour.lerp_to_gamma(tones.panel, PALENESS);
    match fate {
        Fate::Solution => tones.solving_path,
        Fate::Cut(cause) => pale(tones.series(cause)),
        Fate::DeadEnd => tones.weak,
        Fate::Expanded => pale(tones.weak),
        Fate::Merged => tones.hovered,
    }
}

/// Where the icicle goes on the screen.
struct IcicleCanvas {
    painter: Painter,
    tones: &'static Tones,
    area: Rect,
    rows: RowHeights,
}

impl IcicleCanvas {
    fn rect(&self, cell: &IcicleCell) -> Rect {
        let area = self.area;
        let left = (area.left() + cell.left * area.width()).min(area.right() - LEAST_WIDTH);
        let right = (area.left() + cell.right * area.width()).max(left + LEAST_WIDTH);
        let [top, bottom] = [cell.row, cell.row + 1].map(|row| area.top() + self.rows.top_of(row));
        Rect::from_min_max(pos2(left, top), pos2(right, bottom))
    }

    fn paint(&self, picture: &TreePicture, outlined: Option<&[u32]>) {
        self.paint_axis(&picture.icicle);
        for cell in picture.cells_back_to_front() {
            self.paint_cell(picture, cell);
        }

        if let Some(keys) = outlined
            && let Some(cell) = picture.icicle.nearest(keys)
        {
            let stroke = Stroke::new(2.0, self.tones.strong);
            self.painter.rect_stroke(self.rect(cell), 0.0, stroke, StrokeKind::Middle);
        }
    }

    /// Numbers as many rows as there is room for, by their moves from the start.
    fn paint_axis(&self, icicle: &Icicle) {
        for row in self.rows.spaced_rows(1.3 * LABEL_HEIGHT) {
            // The whole run has no key, and a phase's key is no move.
            let Some(moves) = icicle.keys_to_row(row).checked_sub(1) else { continue };
            let at = pos2(self.area.left() - 5.0, self.area.top() + self.rows.middle_of(row));
            let font = FontId::proportional(LABEL_HEIGHT);
            self.painter.text(at, Align2::RIGHT_CENTER, moves.to_string(), font, self.tones.weak);
        }
    }

    fn paint_cell(&self, picture: &TreePicture, cell: &IcicleCell) {
        let rect = self.rect(cell);
        let fill = fate_colour(self.tones, cell.fate);
        self.painter.rect_filled(rect.shrink2(vec2(gap(rect.width()), gap(rect.height()))), 0.0, fill);

        if rect.width() > LEAST_WIDTH_FOR_LABEL && rect.height() > LABEL_HEIGHT {
            let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
            let font = FontId::proportional(LABEL_HEIGHT);
            let label = self.painter.layout_no_wrap(picture.cell_name(cell), font, ink);
            if label.size().x < rect.width() - LEAST_SIZE_FOR_GAP {
                self.painter.galley(rect.center() - label.size() / 2.0, label, ink);
            }
        }
    }
}

fn axis_width(icicle: &Icicle) -> f32 {
    let digits = icicle.keys_to_row(icicle.rows()).to_string().len();
    LEAST_AXIS_WIDTH + DIGIT_WIDTH * digits.saturating_sub(2) as f32
}

/// The gap at each end of a cell of this width or height.
fn gap(size: f32) -> f32 {
    if size > LEAST_SIZE_FOR_GAP { 0.5 } else { 0.0 }
}
