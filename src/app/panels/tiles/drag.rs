//! Picking a tile up, carrying it and putting it down, on the tray, a net or the solid puzzle.

use egui::{
    Color32, CursorIcon, Id, LayerId, Order, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape,
    Stroke, StrokeKind, Ui, vec2,
};
use glam::Vec2;

use super::shown_board::ShownBoard;
use crate::app::action::Change;
use crate::app::theme::{Tones, colour32};
use crate::app::widgets::{NetView, outlined_text};
use crate::app::{Actions, View};
use crate::capabilities::{Gesture, TrayPiece};
use crate::model::Solution;
use crate::render::{Look, PosedPuzzle};
use crate::scene::Slot;

/// The room for one tile of the tray, in points.
pub(super) const CELL: f32 = 46.0;
const LOOSE_RADIUS: f32 = 0.52 * CELL;
const CARRIED_RADIUS: f32 = 0.6 * CELL;
const MAX_LABEL_CHARS: usize = 3;

/// Over the empty places where the carried tile would match.
const FITS: Color32 = Color32::from_rgba_premultiplied(20, 120, 70, 150);
/// Over the place that it was lifted from.
const LIFTED: Color32 = Color32::from_black_alpha(170);

#[derive(Default)]
pub(super) struct TileDrag {
    carried: Option<CarriedTile>,
}

struct CarriedTile {
    piece: u32,
    fitting_sites: Vec<u32>,
}

impl TileDrag {
    /// Draws the carried tile at the pointer. One let go where nothing takes it stays where it was.
    pub fn carry(&mut self, board: &ShownBoard, view: &View) {
        let context = view.context;
        let is_held = context.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
        if !is_held {
            self.carried = None;
        }

        if let Some(carried) = &self.carried
            && let Some(pointer) = context.pointer_latest_pos()
        {
            let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("carried tile")));
            paint_tile(
                &painter,
                pointer,
                CARRIED_RADIUS,
                &board.tray.piece(carried.piece),
                &view.display.look,
            );
            context.set_cursor_icon(CursorIcon::Grabbing);
            context.request_repaint();
        }
    }

    /// Draws one tile of the tray, which can be picked up.
    pub fn on_loose_tile(&mut self, ui: &Ui, rect: Rect, piece: u32, board: &ShownBoard, view: &View) {
        let tile = board.tray.piece(piece);
        let response = ui.interact(rect, Id::unique(("loose tile", piece)), Sense::drag());
        let response = response.accessible_name(format!("Tile {}", tile.name));
        if is_pressed(ui, &response) {
            self.pick_up(piece, board, view);
        }
        if self.carried.as_ref().is_some_and(|carried| carried.piece == piece) {
            return;
        }

        let tones = Tones::of(ui);
        let fill = if response.hovered() { tones.hovered } else { tones.control };
        ui.painter().rect_filled(rect.shrink(1.0), 3.0, fill);

        // An upright triangle's centre lies below the middle of its height.
        let centre = rect.center() + vec2(0.0, 0.25 * LOOSE_RADIUS);
        paint_tile(ui.painter(), centre, LOOSE_RADIUS, &tile, &view.display.look);
        if view.display.look.labels {
            let label: String = tile.name.chars().take(MAX_LABEL_CHARS).collect();
            outlined_text(ui.painter(), rect.left_top() + vec2(11.0, 9.0), &label, 11.0);
        }

        let help = format!("Tile {}. Drag it to a place; it is turned to match best.", tile.name);
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text(help);
    }

    /// The tray takes back a tile that is dropped on it.
    pub fn on_tray(&mut self, ui: &Ui, area: Rect, board: &ShownBoard, view: &View, actions: &mut Actions) {
        if self.carried.is_some() && pointer_in(ui, area).is_some() {
            ui.painter().rect_stroke(area, 4.0, Stroke::new(1.0, Tones::of(ui).link), StrokeKind::Inside);
        }
        if let Some(piece) = self.let_go(ui, area) {
            make(Gesture::Return { piece }, board, view, actions);
        }
    }

    /// On a net, tiles are picked up, dropped and turned.
    pub fn on_net(
        &mut self,
        ui: &Ui,
        area: Rect,
        net: &NetView,
        board: &ShownBoard,
        view: &View,
        actions: &mut Actions,
    ) {
        let response = ui.interact(area, ui.scope_id().with("board"), Sense::click_and_drag());
        let response = response.accessible_name("The board");
        if response.drag_started_by(PointerButton::Primary)
            && let Some(origin) = ui.input(|input| input.pointer.press_origin())
            && let Some(site) = net.site_at(origin)
            && let Some(piece) = board.piece_on(site)
        {
            self.pick_up(piece, board, view);
        }
        if let Some(carried) = &self.carried {
            net.wash(ui.painter(), |site| carried.wash_of(site, board));
        }

        if !may_move_tiles(view) {
            return;
        }
        let Some(site) = pointer_in(ui, area).and_then(|pointer| net.site_at(pointer)) else { return };
        let Some(place) = board.contents.sites.get(site as usize) else { return };
        let outline = place.outline.iter().map(|corner| net.screen_of(*corner)).collect();
        ui.painter().add(Shape::closed_line(outline, Stroke::new(2.0, Tones::of(ui).warning)));

        if let Some(piece) = self.let_go(ui, area) {
            make(Gesture::Drop { piece, site }, board, view, actions);
        } else if let Some(piece) = place.piece
            && self.carried.is_none()
        {
            if response.clicked() || response.secondary_clicked() {
                make(Gesture::Turn { piece, clockwise: response.clicked() }, board, view, actions);
            }
            let help = format!(
                "Tile {} on {}. Click to turn it, right-click to turn it back, or drag it away.",
                board.tray.piece(piece).name,
                place.name
            );
            response.on_hover_cursor(CursorIcon::Grab).on_hover_text_at_pointer(help);
        }
    }

    /// Only takes drops, as a drag that starts on the solid puzzle turns the camera.
    pub fn on_solid(&mut self, ui: &Ui, area: Rect, board: &ShownBoard, view: &View, actions: &mut Actions) {
        let Some(pointer) = pointer_in(ui, area) else { return };
        let Some(piece) = self.let_go(ui, area) else { return };

        let display = view.display;
        let pixel = Vec2::new(pointer.x - area.left(), pointer.y - area.top());
        let ray = display.camera.ray(pixel, Vec2::new(area.width(), area.height()));
        let pose = view.puzzle.shape().pose(display.design, view.stack.state(), None);

        if let Some(hit) = PosedPuzzle::new(&display.meshes, &pose, &display.look).pick(ray) {
            make(Gesture::Drop { piece, site: board.tray.site_nearest(hit.point) }, board, view, actions);
        }
    }

    fn pick_up(&mut self, piece: u32, board: &ShownBoard, view: &View) {
        if may_move_tiles(view) {
            let fitting_sites = board.tray.fitting_sites(view.stack.state(), piece);
            self.carried = Some(CarriedTile { piece, fitting_sites });
        }
    }

    /// The carried piece, if the button has just been let go within `area`.
    fn let_go(&mut self, ui: &Ui, area: Rect) -> Option<u32> {
        let is_released = ui.input(|input| input.pointer.primary_released());
        if !is_released || pointer_in(ui, area).is_none() {
            return None;
        }
        self.carried.take().map(|carried| carried.piece)
    }
}

impl CarriedTile {
    fn wash_of(&self, site: u32, board: &ShownBoard) -> Option<Color32> {
        if board.piece_on(site) == Some(self.piece) {
            Some(LIFTED)
        } else if self.fitting_sites.contains(&site) {
            Some(FITS)
        } else {
            None
        }
    }
}

/// Whether the tiles on show are the user's to move, and not a solver's.
fn may_move_tiles(view: &View) -> bool {
    view.display.preview.is_none() && !view.runs.is_busy()
}

/// Whether the button has just gone down on a widget. This is not `drag_started`: on a slow frame
/// the pointer has left so small a widget before egui looks.
fn is_pressed(ui: &Ui, response: &Response) -> bool {
    if !ui.input(|input| input.pointer.primary_pressed()) {
        return false;
    }
    let Some(origin) = ui.input(|input| input.pointer.press_origin()) else { return false };
    let is_uncovered = ui.ctx().layer_id_at(origin).is_none_or(|layer| layer == ui.layer_id());
    response.interact_rect.contains(origin) && is_uncovered
}

fn pointer_in(ui: &Ui, area: Rect) -> Option<Pos2> {
    if ui.rect_contains_pointer(area) { ui.ctx().pointer_latest_pos() } else { None }
}

/// A gesture of several moves is one entry of the stack, so that one undo takes it back.
fn make(gesture: Gesture, board: &ShownBoard, view: &View, actions: &mut Actions) {
    let moves = Solution::new(board.tray.moves_for(view.stack.state(), gesture));
    match moves.moves.len() {
        0 => {}
        1 => actions.push(Change::Push(moves)),
        _ => {
            let mut entry = Solution::default();
            entry.push_group("Drag", true, moves);
            actions.push(Change::Push(entry));
        }
    }
}

fn paint_tile(painter: &Painter, centre: Pos2, radius: f32, tile: &TrayPiece, look: &Look) {
    let mut mesh = egui::Mesh::default();
    for patch in &tile.patches {
        let first = mesh.vertices.len() as u32;
        let colour = colour32(look.colour(Slot(patch.slot)));
        for corner in patch.corners {
            mesh.colored_vertex(centre + vec2(corner.x, corner.y) * radius, colour);
        }
        mesh.add_triangle(first, first + 1, first + 2);
    }
    painter.add(mesh);
}
