//! Raw views of the state, the stack, the camera and the frame time.

use std::collections::VecDeque;

use egui::{Label, RichText, Ui};

use super::Panel;
use crate::app::widgets::{hint, section};
use crate::app::{Actions, View};
use crate::store::text::duration;

const FRAMES_KEPT: usize = 120;
/// How many of the stack's entries are listed on each side of the cursor.
const ENTRIES_SHOWN: usize = 6;

#[derive(Default)]
pub(super) struct Inspectors {
    frame_seconds: VecDeque<f32>,
}

impl Panel for Inspectors {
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
        let inspectors: [(&str, &str, bool, &dyn Fn() -> String); 4] = [
            ("State", "tools.state", tools.state, &|| state(view)),
            ("Stack", "tools.stack", tools.stack, &|| stack(view)),
            ("Camera", "tools.camera", tools.camera, &|| camera(view)),
            ("Frame time", "tools.frame_time", tools.frame_time, &|| self.frame_time()),
        ];
        ui.horizontal_wrapped(|ui| {
            for (title, key, mut is_shown, _) in inspectors {
                if ui.checkbox(&mut is_shown, title).changed() {
                    actions.set_preference(key, is_shown);
                }
            }
        });
        if inspectors.iter().all(|(_, _, is_shown, _)| !is_shown) {
            hint(ui, "Tick what you want to inspect.");
        }
        for (title, .., text) in inspectors.into_iter().filter(|(_, _, is_shown, _)| *is_shown) {
            section(ui, title);
            ui.add(Label::new(RichText::new(text()).monospace()).wrap().selectable(true));
        }
    }
}

impl Inspectors {
    fn frame_time(&self) -> String {
        let frames = &self.frame_seconds;
        let mean = frames.iter().sum::<f32>() / frames.len().max(1) as f32;
        let [last, mean, worst] =
            [frames.back().copied().unwrap_or(0.0), mean, frames.iter().copied().fold(0.0, f32::max)];
        let [last, mean, worst] = [last, mean, worst].map(|seconds| duration(seconds.into()));
        format!(
            "last   {last}\nmean   {mean}\nworst  {worst}\nover {} frames; an idle window draws none",
            frames.len()
        )
    }
}

fn state(view: &View) -> String {
    let state = view.display.preview.as_ref().map_or(view.stack.state(), |preview| &preview.state);
    Some(view.puzzle.format_state(state))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "empty".to_owned())
}

/// The entries round the cursor: each one's moves, and its address or its move's name and index.
fn stack(view: &View) -> String {
    let (stack, cursor) = (view.stack, view.stack.cursor());
    let entry_at = |index: usize| {
        let mv = stack.moves().get(index)?;
        Some(match stack.stages().iter().find(|stage| stage.is_action && stage.moves.contains(&index)) {
            Some(action) => (action.moves.clone(), action.label.clone()),
            None => (index..index + 1, format!("{} (move #{})", view.puzzle.move_name(*mv), mv.0)),
        })
    };
    let earlier = std::iter::successors(entry_at(cursor.saturating_sub(1)), |(moves, _)| {
        entry_at(moves.start.checked_sub(1)?)
    });
    let entries = std::iter::successors(earlier.take(ENTRIES_SHOWN).last(), |(moves, _)| entry_at(moves.end));
    let lines = entries.take(2 * ENTRIES_SHOWN).map(|(moves, name)| {
        let mark = if moves.start < cursor && cursor <= moves.end { '→' } else { ' ' };
        format!("\n{mark} {:>4}  {name}", moves.start + 1)
    });
    format!("cursor {cursor} of {}{}", stack.moves().len(), lines.collect::<String>())
}

fn camera(view: &View) -> String {
    let (camera, views) = (view.display.camera, &view.display.resting_views);
    let nearest = camera.nearest_view(views);
    let number = views.iter().position(|view| *view == nearest).unwrap_or(0);
    let (rotation, off) =
        (camera.world_from_view, camera.world_from_view.angle_between(nearest).to_degrees());
    format!(
        "rotation {:.3?}\nfacing   {:.3?}\nup       {:.3?}\nzoom     {:.2}\n{off:.1}° from resting view {number} of {}",
        rotation.to_array(),
        (rotation * glam::Vec3::Z).to_array(),
        (rotation * glam::Vec3::Y).to_array(),
        camera.zoom,
        views.len(),
    )
}
