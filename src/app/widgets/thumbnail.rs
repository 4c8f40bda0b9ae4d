//! A small picture of solids, drawn without GL.

use egui::{Painter, Rect};
use glam::Vec2;

use crate::app::theme::colour32;
use crate::render::{Camera, Stage, sketch};

/// Paints `stage` into `rect`. Its triangles are only sorted, so they should be of like size.
pub(crate) fn thumbnail(painter: &Painter, rect: Rect, stage: &Stage, camera: &Camera) {
    if !painter.clip_rect().intersects(rect) {
        return;
    }
    let mut mesh = egui::Mesh::default();
    for (corners, colour) in sketch(stage, camera, Vec2::new(rect.width(), rect.height())) {
        let first = mesh.vertices.len() as u32;
        for corner in corners {
            mesh.colored_vertex(rect.min + egui::vec2(corner.x, corner.y), colour32(colour));
        }
        mesh.add_triangle(first, first + 1, first + 2);
    }
    painter.with_clip_rect(rect).add(mesh);
}
