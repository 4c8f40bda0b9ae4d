//! A stage as flat triangles from back to front: enough for a thumbnail, with no depth buffer.

use glam::Vec2;

use super::shading::{channels, colour_of, shade};
use super::{Camera, Drawn, Stage};
use crate::settings::Colour;

/// The triangles that face the camera, in pixels, farthest first.
pub(crate) fn sketch(stage: &Stage, camera: &Camera, size: Vec2) -> Vec<([Vec2; 3], Colour)> {
    let (projection, light) = (camera.projection(size), stage.look.light);
    let light_position = camera.eye_from_view().transform_point3(light.position);
    let mut facing = Vec::new();
    for Drawn { instance, tint } in &stage.drawn {
        let eye_from_mesh = camera.eye_from_world() * instance.world_from_mesh;
        for triangle in &stage.meshes.all()[instance.mesh].triangles {
            let [a, b, c] = triangle.map(|vertex| eye_from_mesh.transform_point3(vertex.position));
            let (centre, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or_zero());
            if normal.dot(centre) < 0.0 {
                let colour = channels(stage.look.colour(triangle[0].slot)).lerp(tint.colour, tint.amount);
                let lit = colour_of(shade(colour, centre, normal, light_position, light.strength));
                facing.push((centre.z, [a, b, c].map(|corner| projection.pixel_of(corner)), lit));
            }
        }
    }
    facing.sort_by(|a, b| a.0.total_cmp(&b.0));
    facing.into_iter().map(|(_, corners, colour)| (corners, colour)).collect()
}
