//! The notes above the puzzle: a shorter solution, the stage under way, and what is shown in place of the position.

use std::collections::BTreeSet;

use egui::{Button, Frame, Label, Margin, Rect, RichText, Ui};

use super::stage_pieces::{StageHighlight, explained_stages};
use crate::app::theme::Tones;
use crate::app::widgets::primary_button;
use crate::app::{Action, Actions, View};
use crate::lab::{Run, RunId};
use crate::prefs::Command;
use crate::solver::Goal;
use crate::store::text::{counted, grouped};

/// The frame of a note that lies over the puzzle.
pub(in crate::app::panels) fn chip(ui: &Ui) -> Frame {
    Frame::new().fill(Tones::of(ui).panel).corner_radius(4).inner_margin(Margin::symmetric(8, 3))
}

/// Moves the puzzle down where captions would cover it. In a large viewport they fit in a corner, and it stays.
#[derive(Default)]
pub(super) struct CaptionRoom {
    height: f32,
    /// The size of the room that `height` was found for.
    room_size: egui::Vec2,
}

impl CaptionRoom {
    /// What is left of `room` for the puzzle, which keeps at least half.
    pub fn taken_from(&self, room: Rect, ui: &Ui) -> Rect {
        const GLIDE_SECONDS: f32 = 0.2;
        let height = ui.ctx().animate_value_with_time(
            egui::Id::unique("viewport caption room"),
            self.height,
            GLIDE_SECONDS,
        );
        room.with_min_y((room.top() + height).min(room.center().y))
    }

    /// Takes note of where this frame's captions lie.
    pub fn follow(&mut self, captions: Rect, room: Rect, view: &View) {
        // Captions change from stage to stage. The room only grows meanwhile, so that the puzzle holds still.
        let has_captions = captions.height() >= 1.0;
        if room.size() != self.room_size || !(has_captions || view.player.is_playing()) {
            *self = Self { height: 0.0, room_size: room.size() };
        }

        // A solid fills about the circle that fits in its room, and a net may fill all of it.
        let covers_solid = captions.distance_to_pos(room.center()) < room.size().min_elem() / 2.0;
        if has_captions && (covers_solid || view.display.shows_net) {
            self.height = self.height.max(captions.bottom() - room.top());
        }
    }
}

/// Offers a solution that is shorter than the one in the stack. It is never loaded unasked.
#[derive(Default)]
pub(super) struct ShorterOffer {
    /// The run and the length that the user has turned down.
    declined: Option<(RunId, u32)>,
}

impl ShorterOffer {
    pub fn show(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(run) = run_with_shorter_solution(view) else { return };
        let length = run.solutions[0].length;
        if self.declined == Some((run.id, length)) {
            return;
        }

        // The buttons come first, so that they stay put as the text changes.
        chip(ui).inner_margin(4).show(ui, |ui| {
            ui.horizontal(|ui| {
                let play = ui.add(primary_button(ui, "Play the shorter one"));
                if play.on_hover_text("Go back to the position, and play this solution from there.").clicked()
                {
                    actions.push(Action::Select(run.id, 0));
                    actions.push(Command::Play);
                }
                let decline =
                    ui.add(Button::new("×").frame_when_inactive(false)).accessible_name("Keep this solution");
                if decline.on_hover_text("Keep this solution.").clicked() {
                    self.declined = Some((run.id, length));
                }

                let length = counted(length, view.puzzle.info().length_unit);
                let so_far = if run.is_finished() { "" } else { " so far" };
                ui.add(Label::new(format!("{length}{so_far}, by {} ", view.runs.label(run))).truncate());
            });
        });
    }
}

/// The run with the shortest solution of all, if that is shorter than the one in the stack.
fn run_with_shorter_solution<'a>(view: &'a View) -> Option<&'a Run> {
    let start = view.runs.solution_start(view.player)?;
    let selected = view.runs.selected()?;
    let selected_best = selected.solutions.get(view.runs.solution_index())?;
    // A later solution of a list is on show because the user chose it.
    let is_chosen = view.runs.solution_index() > 0;
    if !view.puzzle.info().path_matters || view.display.preview.is_some() || is_chosen {
        return None;
    }

    let answered = view.runs.all().iter().filter(|run| !run.solutions.is_empty());
    let best = answered.min_by_key(|run| run.solutions[0].length)?;

    // A run keeps only its best solution, so one that differs from the stack's has improved on it.
    let has_improved =
        selected.spec.goal == Goal::One && selected_best.solution.moves != view.stack.moves()[start..];
    (has_improved || best.solutions[0].length < selected_best.length).then_some(best)
}

/// Names the stage under way, and says why some pieces stand out.
pub(super) fn stage(ui: &mut Ui, highlight: &mut StageHighlight, view: &View) {
    let Some(&innermost) = explained_stages(view).last() else { return };
    let stage = &view.stack.stages()[innermost];
    let made = view.stack.cursor() - stage.moves.start;

    chip(ui).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 0.0);
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal(|ui| {
            let progress = format!("{} of {}", grouped(made), grouped(stage.moves.len()));
            ui.label(RichText::new(progress).color(Tones::of(ui).link));
            ui.add(Label::new(RichText::new(&stage.label).strong()).wrap());
        });

        if let Some(stage) = &highlight.pieces {
            ui.spacing_mut().item_spacing.x = 4.0;
            let pieces = counted(stage.pieces.len() as u64, "pieces");
            let text = RichText::new(format!("Highlight the {pieces} that it {}", stage.verb)).small();
            let mut is_on = !highlight.is_off;
            ui.checkbox(&mut is_on, text).on_hover_text("Fade the other pieces while a stage is under way.");
            highlight.is_off = !is_on;
        }
    });
}

/// Names the target that is drawn, where the question has several.
pub(super) fn target_met(ui: &mut Ui, view: &View) {
    if let (Some(target), None) = (&view.display.target_met, &view.display.preview) {
        chip(ui).show(ui, |ui| ui.add(Label::new(format!("Target: {target}")).truncate()));
    }
}

pub(super) fn preview_caption(ui: &mut Ui, caption: &str) {
    chip(ui).fill(Tones::of(ui).selection).show(ui, |ui| ui.add(Label::new(caption).truncate()));
}

/// Says so when what is shown is not simply the position, and offers the way back.
pub(super) fn preview_and_hidden(ui: &mut Ui, view: &View, actions: &mut Actions) {
    if let Some(preview) = view.display.preview.as_ref().filter(|preview| preview.beside.is_none()) {
        preview_caption(ui, &preview.caption);
    }

    let hidden = &view.display.look.hidden;
    if !hidden.is_empty() && ui.button(format!("Show hidden pieces ({})", hidden.len())).clicked() {
        actions.push(Action::Hide(BTreeSet::new()));
    }
}
