//! The puzzle itself, in 3D or as a net.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use eframe::egui_glow::{CallbackFn, ShaderVersion};
use egui::{Button, Color32, Frame, PointerButton, Rect, Response, Sense, Slider, Ui, UiBuilder};
use glam::{UVec2, Vec2};

use super::Panel;
use crate::app::action::Change;
use crate::app::files::file_stem;
use crate::app::theme::{Tones, colour32};
use crate::app::widgets::{NetView, command_button, outlined_text};
use crate::app::{Action, Actions, View};
use crate::lab::AnyState;
use crate::model::Solution;
use crate::prefs::{Command, Preferences};
use crate::render::{Camera, Look, Stage, gl, picture};
use crate::scene::Motion;
use crate::settings::Colour;

/// At the default speeds of 50.
const RADIANS_PER_VIEWPORT_DRAGGED: f32 = 3.6;
const RADIANS_PER_POINT_SCROLLED: f32 = 0.004;
const PICTURE_SIZE: UVec2 = UVec2::new(1600, 1600);
const STAGE_KEY: &str = "viewport stage";
const FOOT_KEY: &str = "viewport foot";

/// Made in the first paint callback, where the GL context is at hand.
type SharedRenderer = Arc<Mutex<Option<Result<gl::Renderer, String>>>>;

#[derive(Default)]
pub(super) struct Viewport {
    renderer: SharedRenderer,
}

impl Panel for Viewport {
    fn id(&self) -> &'static str {
        "viewport"
    }

    fn title(&self) -> &'static str {
        "Viewport"
    }

    fn scrolls(&self) -> bool {
        false
    }

    fn hosts_overlays(&self) -> bool {
        true
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let whole = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(whole, Sense::click_and_drag()).accessible_name("The puzzle");
        paint_backdrop(ui, whole, view.display.look.background);
        let mut bar = ui.new_child(UiBuilder::new().max_rect(whole.shrink(6.0)));
        bar.horizontal_wrapped(|ui| controls(ui, view, actions));
        let stage = whole.with_min_y(bar.min_rect().bottom().min(whole.center().y));
        let foot = ui.data_mut(|data| data.remove_temp::<f32>(egui::Id::unique(FOOT_KEY))).unwrap_or(0.0);
        let stage = stage.with_max_y((stage.bottom() - foot).max(stage.center().y));
        captions(&mut bar, view, actions);
        let stage = if view.display.shows_net { stage.shrink(12.0) } else { stage };
        ui.data_mut(|data| data.insert_temp(egui::Id::unique(STAGE_KEY), stage));
        if view.display.shows_net {
            let net = view.puzzle.net(view.display.design, &shown(view).0);
            NetView::fit(&net, stage).paint(ui.painter(), &view.display.look);
        } else if stage.size().min_elem() > 1.0 {
            self.solid(ui, &response, stage, view, actions);
        }
    }

    fn command(&mut self, command: Command, view: &View, actions: &mut Actions) -> bool {
        if command == Command::ExportPicture {
            export(view, actions);
        }
        command == Command::ExportPicture
    }
}

impl Viewport {
    fn solid(&self, ui: &mut Ui, response: &Response, rect: Rect, view: &View, actions: &mut Actions) {
        let (display, size) = (view.display, Vec2::new(rect.width(), rect.height()));
        let camera = steered(ui, response, size, view);
        if camera != display.camera {
            actions.push(Action::Camera(camera));
        }
        let (state, motion) = shown(view);
        let stage =
            Stage::new(&display.meshes, &view.puzzle.pose(display.design, &state, motion), &display.look);
        let button =
            [response.clicked(), response.secondary_clicked()].into_iter().position(|clicked| clicked);
        if let Some((button, pointer)) =
            button.zip(response.interact_pointer_pos()).filter(|_| display.preview.is_none())
        {
            // The click means the position at the cursor, wherever the animation has got to.
            let pose = view.puzzle.pose(display.design, view.stack.state(), None);
            let ray = camera.ray(Vec2::new(pointer.x - rect.left(), pointer.y - rect.top()), size);
            let hit = Stage::new(&display.meshes, &pose, &display.look).pick(ray);
            if let Some(mv) =
                hit.and_then(|hit| view.puzzle.moves_at(view.stack.state(), hit).get(button).copied())
            {
                actions.push(Change::Push(Solution::new(vec![mv])));
            }
        }
        let labels = stage.screen_labels(&camera, size);
        self.paint(
            ui,
            rect,
            gl::Frame {
                meshes: display.meshes.clone(),
                drawn: stage.drawn,
                look: display.look.clone(),
                camera,
                size,
            },
        );
        for label in labels {
            outlined_text(
                ui.painter(),
                rect.min + egui::vec2(label.centre.x, label.centre.y),
                &label.text,
                label.height,
            );
        }
    }

    fn paint(&self, ui: &mut Ui, rect: Rect, frame: gl::Frame) {
        if let Ok(renderer) = self.renderer.lock()
            && let Some(Err(log)) = &*renderer
        {
            let text = format!("This OpenGL driver refused the 3D shaders. The net still works.\n\n{log}");
            ui.place(rect.shrink(16.0), egui::Label::new(egui::RichText::new(text).color(Tones::of(ui).bad)));
            return;
        }
        let (shared, context) = (self.renderer.clone(), ui.ctx().clone());
        let callback = CallbackFn::new(move |_, painter| {
            let Ok(mut renderer) = shared.lock() else { return };
            let create = || {
                let version = ShaderVersion::get(painter.gl());
                let precision = if version.is_embedded() { "precision highp float;" } else { "" };
                gl::Renderer::new(painter.gl(), &format!("{}{precision}", version.version_declaration()))
            };
            match renderer.get_or_insert_with(create) {
                Ok(renderer) => renderer.draw(painter.gl(), &frame),
                Err(_) => context.request_repaint(),
            }
        });
        ui.painter().add(egui::PaintCallback { rect, callback: Arc::new(callback) });
    }
}

/// The rectangle that the camera's picture or the net was last fitted to, for overlays.
pub(super) fn stage_rect(ui: &Ui) -> Option<Rect> {
    ui.data(|data| data.get_temp(egui::Id::unique(STAGE_KEY)))
}

/// Keeps the puzzle above what an overlay has drawn, in the next frame.
pub(super) fn keep_clear(overlay: &Ui) {
    let height = overlay.min_rect().height();
    overlay.data_mut(|data| data.insert_temp(egui::Id::unique(FOOT_KEY), height));
}

fn shown(view: &View) -> (AnyState, Option<Motion>) {
    view.display.preview.as_ref().map_or_else(|| view.player.frame(), |preview| (preview.state.clone(), None))
}

/// The camera after this frame's drag, wheel and pinch.
fn steered(ui: &Ui, response: &Response, size: Vec2, view: &View) -> Camera {
    let (mut camera, speed) = (view.display.camera, &view.preferences.speed);
    let drag = response.drag_delta();
    if drag != egui::Vec2::ZERO && !response.dragged_by(PointerButton::Secondary) {
        let rate = RADIANS_PER_VIEWPORT_DRAGGED / size.min_element() * speed.pan as f32 / 50.0;
        camera.orbit(Vec2::new(drag.x, drag.y) * rate);
    }
    let (scroll, zoom) = ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
    if response.hovered() && scroll != 0.0 {
        camera.roll(scroll * RADIANS_PER_POINT_SCROLLED * speed.roll as f32 / 50.0);
    }
    if response.hovered() && zoom != 1.0 {
        camera.zoom_by(zoom);
    }
    camera
}

/// A pool of light behind the puzzle.
fn paint_backdrop(ui: &Ui, rect: Rect, colour: Colour) {
    const SPOKES: u32 = 32;
    let (middle, is_dark) = (colour32(colour), ui.visuals().dark_mode);
    let mut mesh = egui::Mesh::default();
    mesh.colored_vertex(
        rect.center(),
        middle.lerp_to_gamma(Color32::WHITE, if is_dark { 0.14 } else { 0.8 }),
    );
    for spoke in 0..SPOKES {
        let reach = egui::Vec2::angled(spoke as f32 / SPOKES as f32 * std::f32::consts::TAU)
            * rect.size().length()
            * 0.51;
        mesh.colored_vertex(
            rect.center() + reach,
            middle.lerp_to_gamma(Color32::BLACK, if is_dark { 0.5 } else { 0.1 }),
        );
        mesh.add_triangle(0, 1 + spoke, 1 + (spoke + 1) % SPOKES);
    }
    ui.painter_at(rect).add(mesh);
}

fn controls(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let display = view.display;
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
    let net = Button::new("Net").selected(display.shows_net);
    command_button(ui, net, Command::ToggleNet, "Show the puzzle flat, or in 3D again.", view, actions);
    let labels = Button::new("Labels").selected(display.look.labels);
    command_button(
        ui,
        labels,
        Command::ToggleLabels,
        "Show face letters, and the names of pieces.",
        view,
        actions,
    );
    if !display.shows_net {
        let help = "Face the nearest side, upright.";
        command_button(ui, Button::new("Recentre"), Command::Recentre, help, view, actions);
        let explode = ui.menu_button("Explode", |ui| {
            let mut amount = display.look.explode;
            ui.add(Slider::new(&mut amount, 0.0..=2.0).text("apart"));
            actions.push(Action::Explode(amount));
        });
        explode.response.on_hover_text("Move the pieces apart.");
    }
    command_button(
        ui,
        Button::new("Export…"),
        Command::ExportPicture,
        "Save this view as PNG or SVG.",
        view,
        actions,
    );
    if display.designs.len() > 1 {
        let choices = ui.menu_button("Design", |ui| {
            for (index, design) in display.designs.iter().enumerate() {
                if ui.radio(index == display.design, design.name).clicked() {
                    actions.set_preference(&Preferences::design_key(&view.puzzle.info().id), design.name);
                }
            }
        });
        choices
            .response
            .on_hover_text(format!("How the puzzle is drawn: now {}.", display.designs[display.design].name));
    }
}

/// Says so when what is shown is not simply the position, and offers the way back.
fn captions(ui: &mut Ui, view: &View, actions: &mut Actions) {
    let hidden = &view.display.look.hidden;
    let chip = Frame::new()
        .fill(Tones::of(ui).selection)
        .corner_radius(4)
        .inner_margin(egui::Margin::symmetric(8, 2));
    if let Some(preview) = &view.display.preview {
        chip.show(ui, |ui| ui.add(egui::Label::new(&preview.caption).truncate()));
    }
    if !hidden.is_empty() && ui.button(format!("Show hidden pieces ({})", hidden.len())).clicked() {
        actions.push(Action::Hide(BTreeSet::new()));
    }
}

/// On white, as `puzzlelab render` draws it.
fn export(view: &View, actions: &mut Actions) {
    let display = view.display;
    let (puzzle, meshes, (state, motion)) = (view.puzzle.clone(), display.meshes.clone(), shown(view));
    let (design, camera, shows_net) = (display.design, display.camera, display.shows_net);
    let look = Look { background: Colour::hex(0xffffff), ..display.look.clone() };
    actions.save_file(
        "Export a picture",
        &format!("{}.png", file_stem(&puzzle)),
        &["png", "svg"],
        move |path| {
            let format = picture::Format::of_path(path)?;
            if shows_net {
                return picture::of_net(&puzzle.net(design, &state), &look, PICTURE_SIZE, format);
            }
            picture::of_stage(
                &Stage::new(&meshes, &puzzle.pose(design, &state, motion), &look),
                &camera,
                PICTURE_SIZE,
                format,
            )
        },
    );
}
