//! Small pictures of polycubes: x runs right, y up and z towards the viewer, as in the viewport.

use std::collections::HashSet;

use egui::{
    Color32, Label, Painter, Pos2, Rect, Response, RichText, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use crate::app::View;
use crate::app::theme::{Tones, colour32};
use crate::capabilities::{Assembly, Cell, Voxel, bounding_box};
use crate::scene::Slot;

/// Where a step along each axis goes on screen.
const AXES: [Vec2; 3] = [vec2(0.88, 0.18), vec2(0.0, -0.92), vec2(-0.47, 0.34)];
/// How much light the face across each axis gets.
const SHADES: [f32; 3] = [0.62, 1.0, 0.84];
const OUTLINE: Color32 = Color32::from_gray(25);
pub(super) const CARD: Vec2 = vec2(62.0, 70.0);

/// The colours of one shape.
#[derive(Clone, Copy)]
pub(super) struct Paint<'a> {
    pub view: &'a View<'a>,
    pub assembly: &'a dyn Assembly,
    /// `None` for the target.
    pub piece: Option<usize>,
}

impl Paint<'_> {
    pub fn of(self, voxel: &Voxel) -> Color32 {
        match self.piece {
            Some(piece) => self.slot(self.assembly.piece_slot(piece)),
            None if voxel.is_optional => Color32::from_rgb(226, 214, 160),
            None => Color32::from_rgb(150, 162, 180),
        }
    }

    /// The spot that shows a voxel's own colour, if it has one.
    pub fn mark(self, voxel: &Voxel) -> Option<Color32> {
        (voxel.colour > 0).then(|| self.slot(self.assembly.colour_slot(voxel.colour)))
    }

    fn slot(self, slot: u16) -> Color32 {
        colour32(self.view.display.look.colour(Slot(slot)))
    }
}

struct Face {
    voxel: Voxel,
    axis: usize,
    corners: [Pos2; 4],
}

/// The faces that can be seen, from back to front.
pub(super) struct Picture {
    faces: Vec<Face>,
    cell_size: f32,
}

impl Picture {
    /// Fits `rect`, with cells of at most `largest_cell` points.
    pub fn new(voxels: &[Voxel], rect: Rect, largest_cell: f32) -> Self {
        let (least, size) = bounding_box(voxels.iter().map(|voxel| voxel.cell));
        let span: Vec2 =
            (0..3).map(|axis| AXES[axis].abs() * size[axis] as f32).fold(Vec2::ZERO, |a, b| a + b);
        let cell_size = (rect.size() / span).min_elem().min(largest_cell);
        let steps = AXES.map(|axis| axis * cell_size);
        let cells: HashSet<Cell> = voxels.iter().map(|voxel| voxel.cell).collect();
        // The viewer is on the positive side of every axis, so this order is back to front.
        let mut sorted = voxels.to_vec();
        sorted.sort_unstable();
        let mut faces = Vec::new();
        for voxel in sorted {
            let from_centre =
                |axis: usize| (voxel.cell[axis] + 1 - least[axis]) as f32 - size[axis] as f32 / 2.0;
            let near = (0..3).fold(rect.center(), |point, axis| point + steps[axis] * from_centre(axis));
            for axis in (0..3).filter(|axis| !cells.contains(&beside(voxel.cell, *axis))) {
                let (along, across) = (steps[(axis + 1) % 3], steps[(axis + 2) % 3]);
                faces.push(Face {
                    voxel,
                    axis,
                    corners: [near, near - along, near - along - across, near - across],
                });
            }
        }
        Self { faces, cell_size }
    }

    pub fn paint(&self, painter: &Painter, paint: Paint) {
        let outline = Stroke::new((self.cell_size / 10.0).clamp(0.3, 1.0), OUTLINE);
        for Face { voxel, axis, corners } in &self.faces {
            let fill = OUTLINE.lerp_to_gamma(paint.of(voxel), SHADES[*axis]);
            painter.add(egui::Shape::convex_polygon(corners.to_vec(), fill, outline));
            if let Some(mark) = paint.mark(voxel) {
                painter.circle_filled(corners[0].lerp(corners[2], 0.5), self.cell_size / 6.0, mark);
            }
        }
    }

    /// The cell whose face is under the pointer, and the empty one in front of that face.
    pub fn cells_at(&self, pointer: Pos2) -> Option<[Cell; 2]> {
        let face = self.faces.iter().rev().find(|Face { corners, .. }| {
            let sides = [0, 1, 2, 3]
                .map(|side| (corners[(side + 1) % 4] - corners[side]).rot90().dot(pointer - corners[side]));
            sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0)
        })?;
        Some([face.voxel.cell, beside(face.voxel.cell, face.axis)])
    }
}

fn beside(mut cell: Cell, axis: usize) -> Cell {
    cell[axis] += 1;
    cell
}

/// A shape's picture over a caption.
pub(super) struct Card<'a> {
    pub voxels: &'a [Voxel],
    pub paint: Paint<'a>,
    pub caption: &'a str,
    pub is_selected: bool,
    pub is_faded: bool,
}

impl Card<'_> {
    pub fn ui(self, ui: &mut Ui, sense: Sense) -> Response {
        let (rect, response) = ui.allocate_exact_size(CARD, sense);
        let kind = if sense.senses_click() { Role::Button } else { Role::Image };
        response.widget_info(|| WidgetInfo::selected(kind, true, self.is_selected, self.caption));
        if ui.is_rect_visible(rect) {
            let tones = Tones::of(ui);
            let is_lit = sense.senses_click() && (response.hovered() || response.has_focus());
            let outline = if self.is_selected { Stroke::new(2.0, tones.link) } else { Stroke::NONE };
            ui.painter().rect(
                rect,
                4,
                if is_lit { tones.hovered } else { tones.well },
                outline,
                StrokeKind::Inside,
            );
            let (picture, caption) = rect.shrink(4.0).split_top_bottom_at_y(rect.bottom() - 19.0);
            let mut painter = ui.painter().clone();
            painter.multiply_opacity(if self.is_faded { 0.3 } else { 1.0 });
            Picture::new(self.voxels, picture, 14.0).paint(&painter, self.paint);
            let label = Label::new(RichText::new(self.caption).small()).truncate().selectable(false);
            let mut inner = ui.new_child(
                egui::UiBuilder::new().max_rect(caption).layout(egui::Layout::top_down(egui::Align::Center)),
            );
            let (position, galley, _) = label.layout_in_ui(&mut inner);
            painter.galley(position + vec2(0.0, 1.0), galley, tones.text);
        }
        response
    }
}
