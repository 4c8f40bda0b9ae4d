//! Where cells are drawn: a grid for each layer, and a picture of the whole that takes clicks too.

use std::collections::HashMap;

use egui::{Align2, DragValue, Pos2, Rect, Sense, TextStyle, Ui, Vec2, vec2};

use super::draft::set_cell;
use crate::app::panels::packing::polycube::{Paint, Picture};
use crate::app::theme::Tones;
use crate::capabilities::{Cell, Voxel, bounding_box, box_cells};

const MAX_SIDE: i32 = 64;
const MAX_GRID_CELLS: i64 = 1 << 18;
const CELL_POINTS: [f32; 2] = [5.0, 22.0];
const PICTURE_POINTS: f32 = 104.0;
const CAPTION_POINTS: f32 = 15.0;
/// The grid that a small piece is drawn on.
const PIECE_GRID: Cell = [4, 4, 3];

pub(super) struct Canvas {
    origin: Cell,
    size: Cell,
    pub draws_optional: bool,
    /// While a button is down: whether it fills cells or empties them, and where the pointer last was.
    stroke: Option<(bool, Pos2)>,
}

impl Canvas {
    pub fn new(voxels: &[Voxel], is_target: bool) -> Self {
        let (origin, size) = bounding_box(voxels.iter().map(|voxel| voxel.cell));
        let least = if is_target { [1; 3] } else { PIECE_GRID };
        Self {
            origin,
            size: [0, 1, 2].map(|axis| size[axis].max(least[axis])),
            draws_optional: false,
            stroke: None,
        }
    }

    /// The grid's size. A target that is a plain box grows and shrinks with it.
    pub fn size_ui(&mut self, ui: &mut Ui, voxels: &mut Vec<Voxel>, is_target: bool) {
        self.cover(voxels);
        let is_plain = voxels.iter().all(|voxel| *voxel == Voxel::plain(voxel.cell));
        let is_box = is_target && is_plain && voxels.len() as i64 == self.volume();
        let before = self.size;
        ui.weak(if is_box { "Box" } else { "Grid" });
        for (side, name) in self.size.iter_mut().zip(["x", "y", "z"]) {
            let field = DragValue::new(side).range(1..=MAX_SIDE).clamp_existing_to_range(false).speed(0.04);
            let help = if is_box {
                "The side of the box."
            } else {
                "The side of the grid to draw on. No cell is cut off."
            };
            ui.add(field.prefix(format!("{name} ")).update_while_editing(false))
                .accessible_name(format!("Size {name}"))
                .on_hover_text(help);
        }
        if is_box && self.size != before {
            self.fill(voxels);
        }
        self.cover(voxels);
    }

    pub fn fill(&self, voxels: &mut Vec<Voxel>) {
        if self.volume() <= MAX_GRID_CELLS {
            let moved = |cell: Cell| [0, 1, 2].map(|axis| cell[axis] + self.origin[axis]);
            *voxels = box_cells(self.size).map(moved).map(Voxel::plain).collect();
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, voxels: &mut Vec<Voxel>, paint: Paint) {
        if self.volume() > MAX_GRID_CELLS {
            ui.weak("This shape is spread too widely to draw here. Edit its file instead.");
            return;
        }
        if !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
            self.stroke = None;
        }
        ui.horizontal_top(|ui| {
            self.picture(ui, voxels, paint);
            ui.vertical(|ui| {
                let cell_points = self.cell_points(ui.available_width());
                let mut shown = voxels.iter().map(|voxel| (voxel.cell, *voxel)).collect();
                ui.horizontal_wrapped(|ui| {
                    for layer in 0..self.size[2] {
                        self.layer(ui, self.origin[2] + layer, cell_points, voxels, &mut shown, paint);
                    }
                });
            });
        });
    }

    fn volume(&self) -> i64 {
        self.size.iter().map(|side| i64::from(*side)).product()
    }

    /// Grows the grid until it holds every voxel.
    fn cover(&mut self, voxels: &[Voxel]) {
        let last = [0, 1, 2].map(|axis| self.origin[axis] + self.size[axis] - 1);
        (self.origin, self.size) =
            bounding_box(voxels.iter().map(|voxel| voxel.cell).chain([self.origin, last]));
    }

    /// As large as lets three layers stand side by side, or else as lets one.
    fn cell_points(&self, width: f32) -> f32 {
        let fitting = |layers: i32| ((width + 8.0) / layers as f32 - 9.0) / self.size[0] as f32;
        let side_by_side = fitting(self.size[2].min(3)).max(14.0);
        side_by_side.min(fitting(1)).clamp(CELL_POINTS[0], CELL_POINTS[1]).floor()
    }

    fn picture(&self, ui: &mut Ui, voxels: &mut Vec<Voxel>, paint: Paint) {
        let (response, painter) = ui.allocate_painter(Vec2::splat(PICTURE_POINTS), Sense::click());
        let tones = Tones::of(ui);
        painter.rect_filled(response.rect, 4, tones.well);
        let picture = Picture::new(voxels, response.rect.shrink(6.0), 26.0);
        picture.paint(&painter, paint);
        if voxels.is_empty() {
            let font = TextStyle::Small.resolve(ui.style());
            painter.text(
                response.rect.center(),
                Align2::CENTER_CENTER,
                "Click the grids\nto add cells",
                font,
                tones.weak,
            );
        }
        let response = response
            .accessible_name("Shape")
            .on_hover_text("Click a face to add a cell on it. Right-click a cell to remove it.");
        match response.interact_pointer_pos().and_then(|pointer| picture.cells_at(pointer)) {
            Some([_, in_front]) if response.clicked() => {
                set_cell(voxels, in_front, Some(self.draws_optional))
            }
            Some([cell, _]) if response.secondary_clicked() => set_cell(voxels, cell, None),
            _ => {}
        }
    }

    fn layer(
        &mut self,
        ui: &mut Ui,
        z: i32,
        cell_points: f32,
        voxels: &mut Vec<Voxel>,
        shown: &mut HashMap<Cell, Voxel>,
        paint: Paint,
    ) {
        let grid_size = vec2(self.size[0] as f32, self.size[1] as f32) * cell_points;
        let (whole, _) =
            ui.allocate_exact_size(vec2(grid_size.x.max(32.0), grid_size.y + CAPTION_POINTS), Sense::hover());
        if !ui.is_rect_visible(whole) {
            return;
        }
        let grid = Rect::from_min_size(whole.min + vec2(0.0, CAPTION_POINTS), grid_size);
        let response = ui
            .interact(grid, ui.scope_id().with(z), Sense::click_and_drag())
            .accessible_name(format!("Layer {z}"));
        let origin = self.origin;
        let cell_at = |point: Pos2| {
            let [x, y] =
                [point.x - grid.left(), grid.bottom() - point.y].map(|offset| (offset / cell_points) as i32);
            grid.shrink(0.1).contains(point).then_some([origin[0] + x, origin[1] + y, z])
        };
        if let Some(pointer) = response.interact_pointer_pos() {
            let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let is_secondary =
                response.secondary_clicked() || ui.input(|input| input.pointer.secondary_down());
            let is_drawn = cell_at(start)
                .and_then(|cell| shown.get(&cell))
                .is_some_and(|voxel| voxel.is_optional == self.draws_optional);
            let (fills, last) = self.stroke.unwrap_or((!is_secondary && !is_drawn, start));
            // A quick drag passes several cells between two frames.
            let steps = (last.distance(pointer) * 2.0 / cell_points).ceil().max(1.0);
            for cell in (0..=steps as i32).filter_map(|step| cell_at(last.lerp(pointer, step as f32 / steps)))
            {
                set_cell(voxels, cell, fills.then_some(self.draws_optional));
            }
            self.stroke = Some((fills, pointer));
            *shown = voxels.iter().map(|voxel| (voxel.cell, *voxel)).collect();
        }

        let (painter, tones, hovered) = (ui.painter(), Tones::of(ui), response.hover_pos().and_then(cell_at));
        painter.text(
            whole.min,
            Align2::LEFT_TOP,
            format!("z = {z}"),
            TextStyle::Small.resolve(ui.style()),
            tones.weak,
        );
        for [x, y, _] in box_cells([self.size[0], self.size[1], 1]) {
            let cell = [origin[0] + x, origin[1] + y, z];
            let corner = grid.left_bottom() + vec2(x as f32, -1.0 - y as f32) * cell_points;
            let square = Rect::from_min_size(corner, Vec2::splat(cell_points - 1.0));
            let voxel = shown.get(&cell);
            let fill = voxel.map_or(tones.control, |voxel| paint.of(voxel));
            painter.rect_filled(
                square,
                1,
                if hovered == Some(cell) { fill.lerp_to_gamma(tones.link, 0.4) } else { fill },
            );
            if let Some(mark) = voxel.and_then(|voxel| paint.mark(voxel)) {
                painter.circle_filled(square.center(), cell_points / 5.0, mark);
            } else if voxel.is_some_and(|voxel| voxel.is_optional) {
                painter.circle_stroke(square.center(), cell_points / 5.0, (1.0, egui::Color32::DARK_GRAY));
            }
        }
        response.on_hover_text("Click or drag to add or remove cells. The right button always removes.");
    }
}
