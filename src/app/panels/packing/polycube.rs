//! Small pictures of polycubes: x runs right, y up and z towards the viewer, as in the viewport.

use std::collections::HashSet;

use egui::{
    Align, Color32, Label, Layout, Painter, Pos2, Rect, Response, RichText, Role, Sense, Stroke, StrokeKind,
    Ui, UiBuilder, Vec2, WidgetInfo, vec2,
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
const TARGET_COLOUR: Color32 = Color32::from_rgb(150, 162, 180);
const OPTIONAL_COLOUR: Color32 = Color32::from_rgb(226, 214, 160);

/// A card's sizes, in points.
const CARD_SIZE: Vec2 = vec2(62.0, 70.0);
const CARD_MARGIN: f32 = 4.0;
const CARD_CAPTION_HEIGHT: f32 = 19.0;
const CARD_LARGEST_CELL: f32 = 14.0;
pub(super) const CARD_GAP: f32 = 3.0;
const FADED_OPACITY: f32 = 0.3;

/// The colours of one shape.
#[derive(Clone, Copy)]
pub(super) struct ShapeColours<'a> {
    pub view: &'a View<'a>,
    pub assembly: &'a dyn Assembly,
    /// `None` for the target.
    pub piece: Option<usize>,
}

impl ShapeColours<'_> {
    pub fn fill(self, voxel: &Voxel) -> Color32 {
        match self.piece {
            Some(piece) => self.in_slot(self.assembly.piece_slot(piece)),
            None if voxel.is_optional => OPTIONAL_COLOUR,
            None => TARGET_COLOUR,
        }
    }

    /// The spot that shows a voxel's own colour, if it has one.
    pub fn mark(self, voxel: &Voxel) -> Option<Color32> {
        match voxel.colour {
            0 => None,
            colour => Some(self.in_slot(self.assembly.colour_slot(colour))),
        }
    }

    fn in_slot(self, slot: u16) -> Color32 {
        colour32(self.view.display.look.colour(Slot(slot)))
    }
}

/// The side of a voxel that faces along an axis, as it lies on screen.
struct VoxelFace {
    voxel: Voxel,
    axis: usize,
    corners: [Pos2; 4],
}

impl VoxelFace {
    /// A point is within a convex outline if it is on the same side of every edge.
    fn contains(&self, point: Pos2) -> bool {
        let sides: [f32; 4] = std::array::from_fn(|corner| {
            let edge = self.corners[(corner + 1) % 4] - self.corners[corner];
            edge.rot90().dot(point - self.corners[corner])
        });
        sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0)
    }
}

/// What lies under the pointer in a picture.
pub(super) struct PickedFace {
    pub cell: Cell,
    /// The empty cell in front of the face.
    pub cell_in_front: Cell,
}

pub(super) struct PolycubePicture {
    /// Those that face the viewer, from back to front.
    faces: Vec<VoxelFace>,
    cell_size: f32,
}

impl PolycubePicture {
    /// Fits `rect`, with cells of at most `largest_cell` points.
    pub fn new(voxels: &[Voxel], rect: Rect, largest_cell: f32) -> Self {
        let (least, size) = bounding_box(voxels.iter().map(|voxel| voxel.cell));
        let mut span = Vec2::ZERO;
        for axis in 0..3 {
            span += AXES[axis].abs() * size[axis] as f32;
        }
        let cell_size = (rect.size() / span).min_elem().min(largest_cell);
        let steps = AXES.map(|axis| axis * cell_size);

        // The viewer is on the positive side of every axis, so this order is back to front.
        let mut sorted = voxels.to_vec();
        sorted.sort_unstable();
        let cells: HashSet<Cell> = voxels.iter().map(|voxel| voxel.cell).collect();

        let mut faces = Vec::new();
        for voxel in sorted {
            // The three faces that can be seen meet at the corner nearest to the viewer.
            let mut near = rect.center();
            for axis in 0..3 {
                near += steps[axis] * ((voxel.cell[axis] + 1 - least[axis]) as f32 - size[axis] as f32 / 2.0);
            }
            for axis in (0..3).filter(|axis| !cells.contains(&next_along(voxel.cell, *axis))) {
                let (along, across) = (steps[(axis + 1) % 3], steps[(axis + 2) % 3]);
                let corners = [near, near - along, near - along - across, near - across];
                faces.push(VoxelFace { voxel, axis, corners });
            }
        }
        Self { faces, cell_size }
    }

    pub fn paint(&self, painter: &Painter, colours: ShapeColours) {
        let outline = Stroke::new((self.cell_size / 10.0).clamp(0.3, 1.0), OUTLINE);
        for VoxelFace { voxel, axis, corners } in &self.faces {
            let fill = OUTLINE.lerp_to_gamma(colours.fill(voxel), SHADES[*axis]);
            painter.add(egui::Shape::convex_polygon(corners.to_vec(), fill, outline));
            if let Some(mark) = colours.mark(voxel) {
                painter.circle_filled(corners[0].lerp(corners[2], 0.5), self.cell_size / 6.0, mark);
            }
        }
    }

    pub fn pick(&self, pointer: Pos2) -> Option<PickedFace> {
        let face = self.faces.iter().rfind(|face| face.contains(pointer))?;
        Some(PickedFace { cell: face.voxel.cell, cell_in_front: next_along(face.voxel.cell, face.axis) })
    }
}

fn next_along(mut cell: Cell, axis: usize) -> Cell {
    cell[axis] += 1;
    cell
}

/// A shape's picture over a caption.
pub(super) struct ShapeCard<'a> {
    pub voxels: &'a [Voxel],
    pub colours: ShapeColours<'a>,
    pub caption: &'a str,
    pub is_selected: bool,
    pub is_faded: bool,
}

impl ShapeCard<'_> {
    pub fn ui(self, ui: &mut Ui, sense: Sense) -> Response {
        let (rect, response) = ui.allocate_exact_size(CARD_SIZE, sense);
        let role = if sense.senses_click() { Role::Button } else { Role::Image };
        response.widget_info(|| WidgetInfo::selected(role, true, self.is_selected, self.caption));

        if ui.is_rect_visible(rect) {
            let is_lit = sense.senses_click() && (response.hovered() || response.has_focus());
            self.paint(ui, rect, is_lit);
        }
        response
    }

    fn paint(&self, ui: &mut Ui, rect: Rect, is_lit: bool) {
        let tones = Tones::of(ui);
        let fill = if is_lit { tones.hovered } else { tones.well };
        let outline = if self.is_selected { Stroke::new(2.0, tones.link) } else { Stroke::NONE };
        ui.painter().rect(rect, 4, fill, outline, StrokeKind::Inside);

        let mut painter = ui.painter().clone();
        if self.is_faded {
            painter.multiply_opacity(FADED_OPACITY);
        }
        let (picture_rect, caption_rect) =
            rect.shrink(CARD_MARGIN).split_top_bottom_at_y(rect.bottom() - CARD_CAPTION_HEIGHT);
        PolycubePicture::new(self.voxels, picture_rect, CARD_LARGEST_CELL).paint(&painter, self.colours);

        // The caption is laid out as a label but only painted, so that it fades and takes no clicks.
        let mut caption_ui =
            ui.new_child(UiBuilder::new().max_rect(caption_rect).layout(Layout::top_down(Align::Center)));
        let label = Label::new(RichText::new(self.caption).small()).truncate().selectable(false);
        let (position, galley, _) = label.layout_in_ui(&mut caption_ui);
        painter.galley(position + vec2(0.0, 1.0), galley, tones.text);
    }
}
