//! Raw views of the state, the stack, the camera and the frame time.

use std::collections::VecDeque;
use std::ops::Range;

use egui::{Label, RichText, Ui};

use crate::app::panel::Panel;
use crate::app::widgets::{hint, section};
use crate::app::{Actions, View};
use crate::store::text::{counted, duration};

const FRAMES_KEPT: usize = 120;
/// How many of the stack's entries are listed on each side of the cursor.
const ENTRIES_SHOWN: usize = 6;

#[derive(Default)]
pub(super) struct InspectorsPanel {
    frame_seconds: VecDeque<f32>,
}

impl Panel for InspectorsPanel {
    fn id(&self) -> &'static str {
        "inspectors"
    }

    fn title(&self) -> &'static str {
        "Inspectors"
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        self.frame_seconds.extend(view.frame_seconds);
        self.frame_seconds.drain(..self.frame_seconds.len().saturating_sub(FRAMES_KEPT));

        let tools = &view.preferences.tools;
        ui.horizontal_wrapped(|ui| {
            tick_box(ui, "State", "tools.state", tools.state, actions);
            tick_box(ui, "Stack", "tools.stack", tools.stack, actions);
            tick_box(ui, "Camera", "tools.camera", tools.camera, actions);
            tick_box(ui, "Frame time", "tools.frame_time", tools.frame_time, actions);
        });
        if !(tools.state || tools.stack || tools.camera || tools.frame_time) {
            hint(ui, "Tick what you want to inspect.");
        }

        if tools.state {
            readout(ui, "State", state_text(view));
        }
        if tools.stack {
            readout(ui, "Stack", stack_text(view));
        }
        if tools.camera {
            readout(ui, "Camera", camera_text(view));
        }
        if tools.frame_time {
            readout(ui, "Frame time", frame_time_text(&self.frame_seconds));
        }
    }
}

fn tick_box(ui: &mut Ui, title: &str, preference: &str, mut is_shown: bool, actions: &mut Actions) {
    if ui.checkbox(&mut is_shown, title).changed() {
        actions.set_preference(preference, is_shown);
    }
}

fn readout(ui: &mut Ui, title: &str, text: String) {
    section(ui, title);
    ui.add(Label::new(RichText::new(text).monospace()).wrap().selectable(true));
}

fn frame_time_text(frames: &VecDeque<f32>) -> String {
    let Some(last) = frames.back() else { return "No frame has been timed yet.".to_owned() };
    let mean = frames.iter().sum::<f32>() / frames.len() as f32;
    let worst = frames.iter().copied().fold(0.0, f32::max);
    format!(
        "last   {}\nmean   {}\nworst  {}\nover {}; an idle window draws none",
        duration((*last).into()),
        duration(mean.into()),
        duration(worst.into()),
        counted(frames.len() as u64, "frames"),
    )
}

fn state_text(view: &View) -> String {
    let state = match &view.display.preview {
        Some(preview) => &preview.state,
        None => view.stack.state(),
    };
    let text = view.puzzle.format_state(state);
    if text.is_empty() { "empty".to_owned() } else { text }
}

/// One step of undo: a whole macro, or a move that is in none.
struct StackEntry {
    moves: Range<usize>,
    name: String,
}

fn entry_at(view: &View, index: usize) -> Option<StackEntry> {
    let mv = *view.stack.moves().get(index)?;
    let enclosing_macro =
        view.stack.stages().iter().find(|stage| stage.is_action && stage.moves.contains(&index));
    Some(match enclosing_macro {
        Some(stage) => StackEntry { moves: stage.moves.clone(), name: stage.label.clone() },
        None => StackEntry {
            moves: index..index + 1,
            name: format!("{} (move #{})", view.puzzle.move_name(mv), mv.0),
        },
    })
}

/// The entries round the cursor, each with the number of its first move.
fn stack_text(view: &View) -> String {
    let cursor = view.stack.cursor();

    // Entries differ in length, so the first one to show is found by stepping back.
    let mut next_move = cursor;
    for _ in 0..ENTRIES_SHOWN {
        if let Some(entry) = entry_at(view, next_move.saturating_sub(1)) {
            next_move = entry.moves.start;
        }
    }

    let mut text = format!("cursor {cursor} of {}", view.stack.moves().len());
    for _ in 0..2 * ENTRIES_SHOWN {
        let Some(StackEntry { moves, name }) = entry_at(view, next_move) else { break };
        let mark = if moves.start < cursor && cursor <= moves.end { '→' } else { ' ' };
        text += &format!("\n{mark} {:>4}  {name}", moves.start + 1);
        next_move = moves.end;
    }
    text
}

fn camera_text(view: &View) -> String {
    let camera = view.display.camera;
    let rotation = camera.world_from_view;
    let mut text = format!(
        "rotation {:.3?}\nfacing   {:.3?}\nup       {:.3?}\nzoom     {:.2}",
        rotation.to_array(),
        (rotation * glam::Vec3::Z).to_array(),
        (rotation * glam::Vec3::Y).to_array(),
        camera.zoom,
    );

    let resting_views = &view.display.resting_views;
    let nearest = camera.nearest_view(resting_views);
    if let Some(number) = resting_views.iter().position(|resting| *resting == nearest) {
        let degrees = rotation.angle_between(nearest).to_degrees();
        text += &format!("\n{degrees:.1}° from resting view {number} of {}", resting_views.len());
    }
    text
}
