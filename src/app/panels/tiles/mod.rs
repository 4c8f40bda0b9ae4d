//! Solving by hand: the tray of loose tiles, the board that they go on, and a solver to finish.

mod hand;
mod random_set;

use std::sync::Arc;

use egui::{Button, Label, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};

use super::Panel;
use super::viewport::stage_rect;
use crate::app::action::Change;
use crate::app::plan::SolvePlan;
use crate::app::theme::{Tones, colour32};
use crate::app::widgets::{NetView, command_button, hint, primary_button};
use crate::app::{Action, Actions, View};
use crate::capabilities::{Generator, Tray, TrayContents};
use crate::lab::{AnyPuzzle, MoveStack, Status};
use crate::prefs::Command;
use crate::scene::Net;
use crate::solver::{Control, Goal};
use hand::Hand;
use random_set::RandomSet;

/// The room for one tile of the tray, in points.
const CELL: f32 = 46.0;

/// What is worked out once for each position on show.
struct Table {
    puzzle: AnyPuzzle,
    tray: Arc<dyn Tray>,
    state: String,
    contents: TrayContents,
    net: Net,
}

#[derive(Default)]
pub(super) struct Tiles {
    table: Option<Table>,
    hand: Hand,
    random_set: RandomSet,
}

impl Panel for Tiles {
    fn id(&self) -> &'static str {
        "tiles"
    }

    fn title(&self) -> &'static str {
        "Tiles"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        puzzle.capabilities().get::<dyn Tray>().is_some()
    }

    fn scrolls(&self) -> bool {
        false
    }

    fn tick(&mut self, view: &View, actions: &mut Actions) {
        self.random_set.tick(actions);
        self.lay_table(view);
        if let Some(table) = &self.table {
            self.hand.carry(table, view);
        }
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        self.lay_table(view);
        let Some(table) = &self.table else { return };
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            buttons(ui, table, view, actions);
            if let Some(generator) = view.puzzle.capabilities().get::<dyn Generator>() {
                self.random_set.ui(ui, &generator, view);
            }
        });
        status(ui, table, view);
        let room = ui.available_rect_before_wrap();
        // While the viewport shows the net, that is the board, and the tray has all the room here.
        let (board, tray) = if view.display.shows_net && view.in_front.contains(&"viewport") {
            (Rect::NOTHING, room)
        } else if room.width() > 1.25 * room.height() {
            room.split_left_right_at_x(room.right() - (0.4 * room.width()).max(CELL + 16.0))
        } else {
            room.split_top_bottom_at_y(room.top() + (room.height() - CELL - 4.0).min(0.88 * room.width()))
        };
        if board.size().min_elem() > 20.0 {
            let net = NetView::fit(&table.net, board.shrink(6.0));
            ui.painter().rect_filled(board.shrink(1.0), 4.0, colour32(view.display.look.background));
            net.paint(ui.painter(), &view.display.look);
            self.hand.on_net(ui, board, &net, table, view, actions);
        }
        ui.painter().rect_filled(tray.shrink(1.0), 4.0, Tones::of(ui).well);
        self.hand.on_tray(ui, tray, table, view, actions);
        ui.scope_builder(UiBuilder::new().max_rect(tray.shrink(2.0)), |ui| {
            loose_tiles(ui, &mut self.hand, table, view)
        });
    }

    fn overlay(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        self.lay_table(view);
        let (Some(table), Some(stage)) = (&self.table, stage_rect(ui)) else { return };
        if view.display.shows_net {
            self.hand.on_net(ui, stage, &NetView::fit(&table.net, stage), table, view, actions);
        } else {
            self.hand.on_solid(ui, stage, table, view, actions);
        }
    }
}

impl Tiles {
    /// Follows a solver that is being watched, and otherwise the stack.
    fn lay_table(&mut self, view: &View) {
        let puzzle = view.puzzle;
        if self.table.take_if(|table| !Arc::ptr_eq(&table.puzzle, puzzle)).is_some() {
            self.hand = Hand::default();
        }
        let Some(tray) = puzzle.capabilities().get::<dyn Tray>() else { return };
        let shown = view.display.preview.as_ref().map_or(view.stack.state(), |preview| &preview.state);
        let state = puzzle.format_state(shown);
        if self.table.as_ref().is_none_or(|table| table.state != state) {
            let (contents, net) =
                (tray.contents(&state).unwrap_or_default(), puzzle.net(view.display.design, shown));
            self.table = Some(Table { puzzle: puzzle.clone(), tray, state, contents, net });
        }
    }
}

fn buttons(ui: &mut Ui, table: &Table, view: &View, actions: &mut Actions) {
    let plan = SolvePlan { goal: Goal::One, ..view.plan.clone() };
    let can_finish = !view.runs.is_busy()
        && !view.puzzle.is_solved(view.stack.state())
        && !plan.ticked(view.puzzle).is_empty();
    let help = "Ask the solvers ticked under Solvers to finish from here, leaving the laid tiles where they are. \
                An exhaustive one proves it if that cannot be done.";
    let finish = ui.add_enabled(can_finish, primary_button(ui, "Finish"));
    if finish.on_hover_text(help).on_disabled_hover_text(help).clicked() {
        // The tiles on show are meant, even where they came from an earlier solution.
        let specs = plan.specs(view.puzzle, &view.puzzle.format_state(view.stack.state()), view.preferences);
        actions.push(Action::Start(specs.into_iter().map(|spec| (spec, Control::default())).collect()));
    }
    command_button(ui, Button::new("Undo"), Command::Undo, "Take back the last move.", view, actions);
    let has_tiles = table.contents.sites.iter().any(|site| site.piece.is_some());
    let help = "Put every tile back in the tray, and start a new move stack.";
    if ui
        .add_enabled(has_tiles, Button::new("Clear"))
        .on_hover_text(help)
        .on_disabled_hover_text(help)
        .clicked()
    {
        actions.push(Change::Stack(MoveStack::new(view.puzzle, view.puzzle.initial())));
    }
}

fn status(ui: &mut Ui, table: &Table, view: &View) {
    let TrayContents { loose, sites, mismatches } = &table.contents;
    let (tones, laid) = (Tones::of(ui), format!("{} of {} laid", sites.len() - loose.len(), sites.len()));
    let is_refuted = view.runs.all().iter().any(|run| {
        run.spec.input == table.state
            && run.record.as_ref().is_some_and(|record| record.status == Status::Unsolvable)
    });
    let (text, colour) = match mismatches {
        0 if loose.is_empty() => ("Solved: every edge matches.".to_owned(), tones.good),
        0 if is_refuted => (format!("{laid}. Proved: it cannot be finished."), tones.bad),
        0 if loose.len() == sites.len() => {
            ("Drag a tile onto the pyramid or its net.".to_owned(), tones.weak)
        }
        0 => (format!("{laid}; all match so far."), tones.text),
        1 => (format!("{laid}; 1 edge does not match."), tones.warning),
        count => (format!("{laid}; {count} edges do not match."), tones.warning),
    };
    ui.add(Label::new(RichText::new(text).color(colour)).truncate());
}

fn loose_tiles(ui: &mut Ui, hand: &mut Hand, table: &Table, view: &View) {
    let loose = &table.contents.loose;
    if loose.is_empty() {
        return hint(ui, "No tile is left. Drag one here to take it off.");
    }
    let columns = (((ui.available_width() - ui.spacing().scroll.allocated_width()) / CELL) as usize).max(1);
    ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show_rows(
        ui,
        CELL,
        loose.len().div_ceil(columns),
        |ui, rows| {
            for row in loose.chunks(columns).take(rows.end).skip(rows.start) {
                ui.horizontal(|ui| {
                    for piece in row {
                        let (rect, _) = ui.allocate_exact_size(vec2(CELL, CELL), Sense::hover());
                        hand.on_loose_tile(ui, rect, *piece, table, view);
                    }
                });
            }
        },
    );
}
