//! The scramble and the solution as one history, with the controls that move through it.

mod rows;

use std::collections::BTreeSet;

use egui::{Align, Button, Key, Label, Layout, RichText, ScrollArea, Slider, TextEdit, TextStyle, Ui, vec2};
use rows::Row;

use super::Panel;
use crate::app::action::Change;
use crate::app::theme::Tones;
use crate::app::widgets::{command_button, hint};
use crate::app::{Action, Actions, View};
use crate::model::{Move, Solution, Speedcubing, Stage};
use crate::prefs::Command;
use crate::store::InputError;
use crate::store::text::grouped;

const ROW_HEIGHT: f32 = 22.0;
const INDENT: f32 = 8.0;
const GAP: f32 = 2.0;

#[derive(Default)]
pub(super) struct Stack {
    typed: String,
    refusal: Option<InputError>,
    /// The stages whose folding the user has changed.
    toggled: BTreeSet<usize>,
    rows: Vec<Row>,
    /// The revision and the moves to a row that `rows` were laid out for.
    laid_out_for: Option<(u64, usize)>,
    /// The cursor that the list last scrolled to.
    followed: Option<(u64, usize)>,
}

/// What the list shows: the stack, or a preview's path.
struct History<'a> {
    moves: &'a [Move],
    stages: &'a [Stage],
    cursor: usize,
    chip_width: f32,
}

impl Panel for Stack {
    fn id(&self) -> &'static str {
        "stack"
    }

    fn title(&self) -> &'static str {
        "Move stack"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        self.text_entry(ui, view, actions);
        transport(ui, view, actions);
        ui.separator();
        let stack = view.stack;
        if let Some(preview) = &view.display.preview {
            ui.add(
                Label::new(RichText::new(format!("Path of {}", preview.caption)).color(Tones::of(ui).link))
                    .truncate(),
            );
            self.laid_out_for = None;
            self.list(
                ui,
                history(ui, view, &preview.path, &[], preview.path.len()),
                view,
                &mut Actions::default(),
            );
            self.laid_out_for = None;
        } else if stack.moves().is_empty() {
            let how = if view.puzzle.info().starts_empty { "Solve" } else { "Click a face, Randomize" };
            hint(ui, &format!("No moves yet. {how}, or paste a position."));
        } else {
            self.list(ui, history(ui, view, stack.moves(), stack.stages(), stack.cursor()), view, actions);
        }
    }
}

fn history<'a>(ui: &Ui, view: &View, moves: &'a [Move], stages: &'a [Stage], cursor: usize) -> History<'a> {
    let sample = moves.iter().step_by(moves.len() / 200 + 1);
    let letters = sample.map(|mv| view.puzzle.move_name(*mv).chars().count()).max().unwrap_or(0).max(2);
    let letter_width =
        ui.fonts_mut(|fonts| fonts.glyph_width(&TextStyle::Monospace.resolve(ui.style()), 'M'));
    let chip_width = (letters as f32 * letter_width + 10.0).ceil().min(ui.available_width() - 4.0 * INDENT);
    History { moves, stages, cursor, chip_width: chip_width.max(20.0) }
}

impl Stack {
    fn text_entry(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let (mut sets, mut adds) = (false, false);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let field = TextEdit::singleline(&mut self.typed).hint_text("Position or moves");
            let field = ui.add_sized(
                [(ui.available_width() - 90.0).max(50.0), ROW_HEIGHT],
                field.align(egui::Align2::LEFT_CENTER),
            );
            let field = field.accessible_name("Position or moves");
            self.refusal.take_if(|_| field.changed());
            let has_text = !self.typed.trim().is_empty();
            let set = ui
                .add_enabled(has_text, Button::new("Set"))
                .on_hover_text("Start afresh from this position.  (Enter)");
            sets = set.clicked()
                || has_text && field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            adds = ui
                .add_enabled(has_text, Button::new("Add"))
                .on_hover_text("Make these moves from here.")
                .clicked();
        });
        if sets || adds {
            let text = self.typed.trim();
            let change = match sets {
                true => view.puzzle.state_of(text).map(|_| Change::Position(text.to_owned())),
                false => view.puzzle.parse_moves(text).and_then(|moves| {
                    view.puzzle.after(view.stack.state(), &moves).map(|_| Change::Push(Solution::new(moves)))
                }),
            };
            self.refusal = change.map(|change| actions.push(change)).err();
            if self.refusal.is_none() {
                self.typed.clear();
            }
        }
        if let Some(refusal) = &self.refusal {
            ui.colored_label(Tones::of(ui).bad, refusal.to_string());
        }
    }

    fn list(&mut self, ui: &mut Ui, history: History, view: &View, actions: &mut Actions) {
        let revision = view.player.revision();
        let per_row = ((ui.available_width() - 3.0 * INDENT) / (history.chip_width + GAP)) as usize;
        if self.laid_out_for != Some((revision, per_row)) {
            if self.laid_out_for.is_some_and(|(old, _)| old != revision) {
                self.toggled.clear();
            }
            self.rows = rows::lay_out(history.moves.len(), history.stages, &self.toggled, per_row);
            self.laid_out_for = Some((revision, per_row));
        }
        let has_moved = self.followed.replace((revision, history.cursor)) != Some((revision, history.cursor));
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        ui.spacing_mut().button_padding = vec2(4.0, 2.0);
        let area =
            ScrollArea::vertical().auto_shrink(false).animated(false).min_scrolled_height(3.0 * ROW_HEIGHT);
        let mut folded = None;
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, visible| {
            if has_moved {
                let row = rows::row_of(&self.rows, history.cursor.saturating_sub(1));
                let top = ui.cursor().top() + (row as f32 - visible.start as f32) * (ROW_HEIGHT + GAP);
                let span = top - ROW_HEIGHT..=top + 2.0 * ROW_HEIGHT;
                ui.scroll_to_rect(egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), span), None);
            }
            for row in &self.rows[visible] {
                ui.horizontal(|ui| {
                    ui.add_space(row.depth.min(4) as f32 * INDENT);
                    match row.heading {
                        Some((stage, is_unfolded))
                            if heading(ui, &history, stage, is_unfolded, view, actions) =>
                        {
                            folded = Some(stage)
                        }
                        Some(_) => {}
                        None => row.moves.clone().for_each(|index| chip(ui, &history, index, view, actions)),
                    }
                });
            }
        });
        if let Some(stage) = folded {
            self.toggled = &self.toggled ^ &BTreeSet::from([stage]);
            self.laid_out_for = None;
        }
    }
}

/// Returns whether its fold was clicked.
fn heading(
    ui: &mut Ui,
    history: &History,
    index: usize,
    is_unfolded: bool,
    view: &View,
    actions: &mut Actions,
) -> bool {
    let Stage { label, moves, is_action } = &history.stages[index];
    let (_, fold) = ui.allocate_exact_size(vec2(14.0, ROW_HEIGHT), egui::Sense::click());
    let icon = fold.clone().with_new_rect(egui::Rect::from_center_size(fold.rect.center(), vec2(11.0, 11.0)));
    egui::collapsing_header::paint_default_icon(ui, f32::from(is_unfolded), &icon);
    fold.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Fold {label}"))
    });
    let holds_cursor = moves.start < history.cursor && history.cursor <= moves.end;
    let text = RichText::new(label);
    let text = if history.cursor <= moves.start { text.weak() } else { text.strong() };
    let count = RichText::new(grouped(moves.len())).small().weak();
    let button = Button::selectable(holds_cursor && !is_unfolded, text).right_text(count).truncate();
    let response = ui.add(button.min_size(vec2(ui.available_width() - INDENT, ROW_HEIGHT)));
    let (end, cursor) = if *is_action { ("end", moves.end) } else { ("start", moves.start) };
    if response.clicked() {
        actions.push(Action::Seek(cursor));
    }
    response.context_menu(|ui| copy_item(ui, "Copy these moves", &history.moves[moves.clone()], view));
    response.on_hover_text(format!("{label}\nClick to jump to its {end}; right-click to copy its moves."));
    fold.clicked()
}

fn chip(ui: &mut Ui, history: &History, index: usize, view: &View, actions: &mut Actions) {
    let name = view.puzzle.move_name(history.moves[index]);
    let (tones, text) = (Tones::of(ui), RichText::new(&name).monospace());
    let button = match (index + 1).cmp(&history.cursor) {
        std::cmp::Ordering::Less => Button::new(text).stroke(egui::Stroke::NONE),
        std::cmp::Ordering::Equal => Button::new(text.color(egui::Color32::WHITE)).fill(tones.accent),
        std::cmp::Ordering::Greater => Button::new(text.weak()).fill(tones.panel),
    };
    let response = ui.add_sized([history.chip_width, ROW_HEIGHT], button.truncate());
    if response
        .on_hover_text(format!("Move {}: {name}\nClick to jump to just after it.", grouped(index + 1)))
        .clicked()
    {
        actions.push(Action::Seek(index + 1));
    }
}

fn copy_item(ui: &mut Ui, title: &str, moves: &[Move], view: &View) {
    if ui.add_enabled(!moves.is_empty(), Button::new(title)).clicked() {
        ui.ctx().copy_text(view.puzzle.format_moves(moves));
    }
}

/// The stack's last `solution_length` moves are the link's solution, and the rest its set-up.
fn link_item(ui: &mut Ui, solution_length: usize, view: &View, actions: &mut Actions) {
    let Some(speedcubing) = view.puzzle.capabilities().get::<dyn Speedcubing>() else { return };
    let button = ui.add_enabled(!view.stack.moves().is_empty(), Button::new("Copy as Twizzle link"));
    if button.on_hover_text("A link that plays the solution in a web browser.").clicked() {
        let (scramble, solution) = view.stack.moves().split_at(view.stack.moves().len() - solution_length);
        match speedcubing.twizzle_link(&view.puzzle.format_state(view.stack.start()), scramble, solution) {
            Ok(link) => ui.ctx().copy_text(link),
            Err(error) => actions.push(error),
        }
    }
}

fn transport(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let stack = view.stack;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (text, command, help) in [
            ("⏮", Command::ToStart, "Go to the start of the solution, then of the stack."),
            ("⏴", Command::StepBack, "Step back one move."),
            (
                if view.player.is_playing() { "Pause" } else { "Play" },
                Command::Play,
                "Play the moves, or pause.",
            ),
            ("⏵", Command::StepForward, "Step forward one move."),
            ("⏭", Command::ToEnd, "Go to the end."),
            ("⟲", Command::Undo, "Undo a move, or a whole transformation."),
            ("⟳", Command::Redo, "Redo a move, or a whole transformation."),
        ] {
            let width = if command == Command::Play { 54.0 } else { 28.0 };
            command_button(ui, Button::new(text).min_size(vec2(width, 0.0)), command, help, view, actions);
        }
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.menu_button("Copy", |ui| {
                if ui.add(Button::new("Copy position").shortcut_text("Ctrl+C")).clicked() {
                    actions.push(Action::CopyPosition);
                }
                let solution =
                    view.runs.solution_start(view.player).map_or(&[][..], |start| &stack.moves()[start..]);
                copy_item(ui, "Copy solution", solution, view);
                copy_item(ui, "Copy all moves", stack.moves(), view);
                link_item(ui, solution.len(), view, actions);
            });
            let mut turn = view.preferences.speed.turn;
            let speed = egui::DragValue::new(&mut turn).range(0..=5000).speed(3).suffix(" ms");
            let speed = ui.add(speed).accessible_name("Speed");
            if speed
                .on_hover_text("Speed: how long the smallest move takes. Drag, or click to type.")
                .changed()
            {
                actions.set_preference("speed.turn", turn);
            }
            let mut cursor = stack.cursor();
            ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(16.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let scrubber = Slider::new(&mut cursor, 0..=stack.moves().len().max(1))
                    .show_value(false)
                    .smart_aim(false);
                let scrubber =
                    ui.add_enabled(!stack.moves().is_empty(), scrubber).accessible_name("Scrubber");
                if scrubber.on_hover_text("Drag through the history.").changed() {
                    actions.push(Action::Seek(cursor));
                }
            });
        });
    });
}
