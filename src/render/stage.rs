//! A pose as it is finally drawn (exploded, hidden, tinted), and what a ray meets there.

use std::collections::HashMap;

use glam::{Affine3A, Vec2, Vec3};

use super::{Camera, Look, Ray, Tint};
use crate::scene::{Hit, Instance, Label, Mesh, Pose};

/// How far under the surface a label may lie and still count as on it.
const LABEL_DEPTH: f32 = 0.05;
/// How far from the middle an outer piece's centre lies, give or take the margin round the unit ball.
const TYPICAL_REACH: f32 = 0.65;

/// A design's meshes with the box round each. Build it once per design.
#[derive(Clone, Debug, Default)]
pub(crate) struct Meshes {
    meshes: Vec<Mesh>,
    boxes: Vec<[Vec3; 2]>,
}

impl Meshes {
    pub fn new(meshes: Vec<Mesh>) -> Self {
        let box_round = |mesh: &Mesh| {
            let points = mesh.triangles.iter().flatten().map(|vertex| [vertex.position; 2]);
            points.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
        };
        Self { boxes: meshes.iter().map(box_round).collect(), meshes }
    }

    pub fn all(&self) -> &[Mesh] {
        &self.meshes
    }

    fn centre_of(&self, instance: &Instance) -> Vec3 {
        let [least, greatest] = self.boxes[instance.mesh];
        instance.world_from_mesh.transform_point3(least.midpoint(greatest))
    }

    /// The first outer face that the ray meets.
    fn first_hit<'a>(&self, instances: impl Iterator<Item = &'a Instance>, ray: Ray) -> Option<Hit> {
        let mut nearest: Option<(f32, Hit)> = None;
        for instance in instances {
            // The direction keeps its scale, so that distances stay those of world space.
            let mesh_from_world = instance.world_from_mesh.inverse();
            let origin = mesh_from_world.transform_point3(ray.origin);
            let direction = mesh_from_world.transform_vector3(ray.direction);
            let [least, greatest] = self.boxes[instance.mesh];
            let miss = (least.midpoint(greatest) - origin).reject_from(direction).length();
            if miss > least.distance(greatest) / 2.0 {
                continue;
            }
            for triangle in &self.meshes[instance.mesh].triangles {
                if let Some((distance, normal)) =
                    meet(origin, direction, triangle.map(|vertex| vertex.position))
                    && nearest.is_none_or(|(best, _)| distance < best)
                {
                    let normal = instance.world_from_mesh.transform_vector3(normal).normalize_or_zero();
                    let point = ray.origin + ray.direction * distance;
                    nearest = Some((distance, Hit { piece: instance.piece, point, normal }));
                }
            }
        }
        nearest.map(|(_, hit)| hit)
    }
}

/// How far along a ray it meets the front of a triangle, and the triangle's unscaled normal.
fn meet(origin: Vec3, direction: Vec3, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
    let normal = (b - a).cross(c - a);
    let approach = normal.dot(direction);
    let distance = normal.dot(a - origin) / approach;
    let point = origin + direction * distance;
    // The margin keeps a ray from slipping between two triangles.
    let margin = -1e-4 * normal.length_squared();
    let within = |(from, to): (Vec3, Vec3)| (to - from).cross(point - from).dot(normal) >= margin;
    (approach < 0.0 && distance >= 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(within))
        .then_some((distance, normal))
}

/// One instance in its final place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Drawn {
    pub instance: Instance,
    pub tint: Tint,
}

/// A label that the camera can see, in pixels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ScreenLabel {
    pub text: String,
    pub centre: Vec2,
    pub height: f32,
}

/// One frame's contents, for the viewport and for pictures alike.
pub(crate) struct Stage<'a> {
    pub meshes: &'a Meshes,
    pub look: &'a Look,
    /// In the pose's order. Of two coplanar faces, the later is the one seen.
    pub drawn: Vec<Drawn>,
    labels: Vec<Label>,
    explosion: Explosion,
}

impl<'a> Stage<'a> {
    pub fn new(meshes: &'a Meshes, pose: &Pose, look: &'a Look) -> Self {
        let explosion = Explosion::new(meshes, pose, look.explode);
        let shown = pose.instances.iter().filter(|instance| !look.hides(instance.piece));
        let drawn = shown.map(|instance| {
            let world_from_mesh = explosion.of(instance.piece) * instance.world_from_mesh;
            Drawn { instance: Instance { world_from_mesh, ..*instance }, tint: look.tint(instance.piece) }
        });
        let follow_piece = |label: &Label| {
            if look.explode == 0.0 && look.hidden.is_empty() {
                return Some(label.clone());
            }
            let down = Ray { origin: label.position + label.normal * LABEL_DEPTH, direction: -label.normal };
            let piece = meshes.first_hit(pose.instances.iter(), down).and_then(|hit| hit.piece);
            let position = explosion.of(piece).transform_point3(label.position);
            (!look.hides(piece)).then(|| Label { position, ..label.clone() })
        };
        let labels = pose.labels.iter().filter(|_| look.labels).filter_map(follow_piece).collect();
        Self { meshes, look, drawn: drawn.collect(), labels, explosion }
    }

    /// What the ray meets first. The point is where it lies on the unexploded puzzle.
    pub fn pick(&self, ray: Ray) -> Option<Hit> {
        let hit = self.first_hit(ray)?;
        Some(Hit { point: self.explosion.of(hit.piece).inverse().transform_point3(hit.point), ..hit })
    }

    fn first_hit(&self, ray: Ray) -> Option<Hit> {
        self.meshes.first_hit(self.drawn.iter().map(|drawn| &drawn.instance), ray)
    }

    /// The labels that face the camera and are not behind anything. None unless the look asks for them.
    pub fn screen_labels(&self, camera: &Camera, size: Vec2) -> Vec<ScreenLabel> {
        let height = camera.pixels_per_unit(size) * (0.7 / (self.labels.len() as f32).sqrt()).min(0.1);
        let project = |label: &Label| {
            let centre = camera.project(label.position, size)?;
            let ray = camera.ray(centre, size);
            let covers = |hit: Hit| (hit.point - label.position).dot(label.normal) > LABEL_DEPTH;
            let is_seen = label.normal.dot(ray.direction) < -0.2 && !self.first_hit(ray).is_some_and(covers);
            is_seen.then(|| ScreenLabel { text: label.text.clone(), centre, height })
        };
        self.labels.iter().filter_map(project).collect()
    }
}

/// Moves each piece out from the middle, and shrinks the whole so that it stays in view.
struct Explosion {
    /// How far each piece moves.
    shifts: HashMap<u32, Vec3>,
    scale: f32,
}

impl Explosion {
    fn new(meshes: &Meshes, pose: &Pose, amount: f32) -> Self {
        let mut centres: HashMap<u32, (Vec3, f32)> = HashMap::new();
        for instance in pose.instances.iter().filter(|_| amount != 0.0) {
            if let Some(piece) = instance.piece {
                let (sum, count) = centres.entry(piece).or_default();
                *sum += meshes.centre_of(instance);
                *count += 1.0;
            }
        }
        let shifts = centres.into_iter().map(|(piece, (sum, count))| (piece, sum / count * amount)).collect();
        // Fixed by the amount alone, so that the picture does not pulse as pieces come and go.
        Self { shifts, scale: (1.0 + TYPICAL_REACH * amount).recip() }
    }

    fn of(&self, piece: Option<u32>) -> Affine3A {
        let shift = piece.and_then(|piece| self.shifts.get(&piece)).copied().unwrap_or_default();
        Affine3A::from_scale(Vec3::splat(self.scale)) * Affine3A::from_translation(shift)
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::scene::Slot;

    /// Two squares that face +z, piece 0 in front of piece 1, with a label on each.
    fn two_squares() -> (Meshes, Pose) {
        let mut mesh = Mesh::default();
        mesh.add_polygon(
            &[Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|corner| corner * 0.4),
            Slot::BODY,
        );
        let mut pose = Pose::default();
        for (piece, position) in [(0, Vec3::new(0.1, 0.0, 0.5)), (1, Vec3::new(0.0, 0.0, -0.5))] {
            let world_from_mesh = Affine3A::from_translation(position);
            pose.instances.push(Instance { mesh: 0, world_from_mesh, piece: Some(piece) });
            pose.labels.push(Label { text: piece.to_string(), position, normal: Vec3::Z });
        }
        (Meshes::new(vec![mesh]), pose)
    }

    #[test]
    fn picks_and_labels_see_the_nearest_piece_that_is_not_hidden() {
        let (meshes, pose) = two_squares();
        let (camera, size) = (Camera::new(Quat::IDENTITY), Vec2::splat(100.0));
        let mut look = Look { labels: true, explode: 0.5, ..Look::with_palette(Vec::new()) };
        for (piece, depth) in [(0, 0.5), (1, -0.5)] {
            let stage = Stage::new(&meshes, &pose, &look);
            let hit = stage.pick(camera.ray(size / 2.0, size)).unwrap();
            assert_eq!(hit.piece, Some(piece));
            assert!((hit.point.z - depth).abs() < 1e-4 && hit.normal.abs_diff_eq(Vec3::Z, 1e-5));
            let labels: Vec<String> =
                stage.screen_labels(&camera, size).into_iter().map(|label| label.text).collect();
            assert_eq!(labels, [piece.to_string()]);
            assert_eq!(stage.pick(camera.ray(Vec2::ZERO, size)), None);
            look.hidden.insert(piece);
        }
    }
}
