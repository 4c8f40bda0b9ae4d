//! Picking a tile up, carrying it and putting it down, on the tray, a net or the solid puzzle.

use egui::{
    Color32, CursorIcon, Id, LayerId, Order, Painter, PointerButton, Pos2, Rect, Sense, Stroke, StrokeKind,
    Ui, vec2,
};
use glam::Vec2;

use super::{CELL, Table};
use crate::app::action::Change;
use crate::app::theme::{Tones, colour32};
use crate::app::widgets::{NetView, outlined_text};
use crate::app::{Actions, View};
use crate::capabilities::{Gesture, TrayPiece};
use crate::model::Solution;
use crate::render::{Look, Stage};
use crate::scene::Slot;

/// Over the empty places where the carried tile would match.
const FITS: Color32 = Color32::from_rgba_premultiplied(20, 120, 70, 150);
/// Over the place that it was lifted from.
const LIFTED: Color32 = Color32::from_black_alpha(170);

struct Carried {
    piece: u32,
    fitting_sites: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Hand(Option<Carried>);

impl Hand {
    fn pick_up(&mut self, piece: u32, table: &Table, view: &View) {
        if is_free(view) {
            let fitting_sites = table.tray.fitting_sites(&table.state, piece).unwrap_or_default();
            self.0 = Some(Carried { piece, fitting_sites });
        }
    }

    /// The piece, if the button has just been let go within `area`.
    fn let_go(&mut self, ui: &Ui, area: Rect) -> Option<u32> {
        let is_here = ui.input(|input| input.pointer.primary_released()) && pointer_in(ui, area).is_some();
        self.0.take_if(|_| is_here).map(|carried| carried.piece)
    }

    /// Draws the carried tile at the pointer. One let go anywhere else stays where it was.
    pub fn carry(&mut self, table: &Table, view: &View) {
        let (is_held, pointer) = view.context.input(|input| {
            (input.pointer.primary_down() || input.pointer.primary_released(), input.pointer.latest_pos())
        });
        self.0.take_if(|_| !is_held);
        if let Some((carried, pointer)) = self.0.as_ref().zip(pointer) {
            let painter =
                view.context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("carried tile")));
            paint_tile(&painter, pointer, 0.6 * CELL, &table.tray.piece(carried.piece), &view.display.look);
            view.context.set_cursor_icon(CursorIcon::Grabbing);
            view.context.request_repaint();
        }
    }

    pub fn on_loose_tile(&mut self, ui: &Ui, rect: Rect, piece: u32, table: &Table, view: &View) {
        let picture = table.tray.piece(piece);
        let response = ui.interact(rect, Id::unique(("loose tile", piece)), Sense::drag());
        let response = response.accessible_name(format!("Tile {}", picture.name));
        // Not `drag_started`: on a slow frame the pointer has left so small a widget before egui looks.
        let pressed_at =
            ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_pressed()));
        let is_uncovered = |at: Pos2| ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
        if pressed_at.is_some_and(|at| response.interact_rect.contains(at) && is_uncovered(at)) {
            self.pick_up(piece, table, view);
        }
        if self.0.as_ref().is_some_and(|carried| carried.piece == piece) {
            return;
        }
        let fill = if response.hovered() { Tones::of(ui).hovered } else { Tones::of(ui).control };
        ui.painter().rect_filled(rect.shrink(1.0), 3.0, fill);
        let radius = 0.52 * CELL;
        paint_tile(
            ui.painter(),
            rect.center() + vec2(0.0, 0.25 * radius),
            radius,
            &picture,
            &view.display.look,
        );
        if view.display.look.labels {
            let name: String = picture.name.chars().take(3).collect();
            outlined_text(ui.painter(), rect.left_top() + vec2(11.0, 9.0), &name, 11.0);
        }
        let help = format!("Tile {}. Drag it to a place; it is turned to match best.", picture.name);
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text(help);
    }

    pub fn on_tray(&mut self, ui: &Ui, area: Rect, table: &Table, view: &View, actions: &mut Actions) {
        if self.0.is_some() && pointer_in(ui, area).is_some() {
            ui.painter().rect_stroke(area, 4.0, Stroke::new(1.0, Tones::of(ui).link), StrokeKind::Inside);
        }
        if let Some(piece) = self.let_go(ui, area) {
            make(Gesture::Return { piece }, table, view, actions);
        }
    }

    pub fn on_net(
        &mut self,
        ui: &Ui,
        area: Rect,
        net: &NetView,
        table: &Table,
        view: &View,
        actions: &mut Actions,
    ) {
        let response = ui
            .interact(area, ui.scope_id().with("board"), Sense::click_and_drag())
            .accessible_name("The board");
        let sites = &table.contents.sites;
        let piece_on = |site: u32| sites.get(site as usize)?.piece;
        let under_pointer = pointer_in(ui, area).and_then(|pointer| net.site_at(pointer));
        if response.drag_started_by(PointerButton::Primary)
            && let Some(piece) = ui
                .input(|input| input.pointer.press_origin())
                .and_then(|origin| piece_on(net.site_at(origin)?))
        {
            self.pick_up(piece, table, view);
        }
        if let Some(carried) = &self.0 {
            net.wash(ui.painter(), |site| {
                let is_lifted = piece_on(site) == Some(carried.piece);
                is_lifted.then_some(LIFTED).or(carried.fitting_sites.contains(&site).then_some(FITS))
            });
        }
        let Some(site) = under_pointer.filter(|_| is_free(view)) else { return };
        let Some(place) = sites.get(site as usize) else { return };
        let outline: Vec<Pos2> = place.outline.iter().map(|corner| net.screen_of(*corner)).collect();
        ui.painter().add(egui::Shape::closed_line(outline, Stroke::new(2.0, Tones::of(ui).warning)));
        if let Some(piece) = self.let_go(ui, area) {
            make(Gesture::Drop { piece, site }, table, view, actions);
        } else if let Some(piece) = place.piece.filter(|_| self.0.is_none()) {
            if response.clicked() || response.secondary_clicked() {
                make(Gesture::Turn { piece, clockwise: response.clicked() }, table, view, actions);
            }
            let (tile, place) = (table.tray.piece(piece).name, &place.name);
            let help = format!(
                "Tile {tile} on {place}. Click to turn it, right-click to turn it back, or drag it away."
            );
            response.on_hover_cursor(CursorIcon::Grab).on_hover_text_at_pointer(help);
        }
    }

    /// Only takes drops, as a drag that starts on the solid puzzle turns the camera.
    pub fn on_solid(&mut self, ui: &Ui, area: Rect, table: &Table, view: &View, actions: &mut Actions) {
        let Some((pointer, piece)) = pointer_in(ui, area).zip(self.let_go(ui, area)) else { return };
        let display = view.display;
        let [pixel, size] = [pointer - area.min, area.size()].map(|point| Vec2::new(point.x, point.y));
        let pose = view.puzzle.pose(display.design, view.stack.state(), None);
        if let Some(hit) =
            Stage::new(&display.meshes, &pose, &display.look).pick(display.camera.ray(pixel, size))
        {
            make(Gesture::Drop { piece, site: table.tray.site_nearest(hit.point) }, table, view, actions);
        }
    }
}

/// Whether the tiles on show are the user's to move, and not a solver's.
fn is_free(view: &View) -> bool {
    view.display.preview.is_none() && !view.runs.is_busy()
}

fn pointer_in(ui: &Ui, area: Rect) -> Option<Pos2> {
    ui.ctx().pointer_latest_pos().filter(|_| ui.rect_contains_pointer(area))
}

/// A gesture of several moves is one entry of the stack, so that one undo takes it back.
fn make(gesture: Gesture, table: &Table, view: &View, actions: &mut Actions) {
    match table.tray.moves_for(&view.puzzle.format_state(view.stack.state()), gesture) {
        Ok(moves) if moves.is_empty() => {}
        Ok(moves) if moves.len() == 1 => actions.push(Change::Push(Solution::new(moves))),
        Ok(moves) => {
            let mut entry = Solution::default();
            entry.push_group("Drag", true, Solution::new(moves));
            actions.push(Change::Push(entry));
        }
        Err(error) => actions.push(error),
    }
}

fn paint_tile(painter: &Painter, centre: Pos2, radius: f32, tile: &TrayPiece, look: &Look) {
    let mut mesh = egui::Mesh::default();
    for patch in &tile.patches {
        let first = mesh.vertices.len() as u32;
        for corner in patch.corners {
            mesh.colored_vertex(
                centre + vec2(corner.x, corner.y) * radius,
                colour32(look.colour(Slot(patch.slot))),
            );
        }
        mesh.add_triangle(first, first + 1, first + 2);
    }
    painter.add(mesh);
}
