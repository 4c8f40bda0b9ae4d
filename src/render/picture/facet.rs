//! The faces that the camera could see, as convex polygons on the screen that know their depth.

use glam::{Vec2, Vec3};

use crate::render::camera::Projection;
use crate::render::shading::{channels, shade};
use crate::render::{Camera, Stage};
use crate::scene::Vertex;
use crate::scene::solid::{self, HalfSpace};

/// Faces whose depths differ by less than this fraction are coplanar, and the later one is seen.
pub(super) const COPLANAR: f32 = 3e-5;

pub(super) struct Facet {
    /// In pixels, clockwise on the screen, which makes their signed area positive with y down.
    pub corners: Vec<Vec2>,
    /// Dotted with `(x, y, 1)`, one over the depth at that pixel.
    pub nearness: Vec3,
    pub bounds: [Vec2; 2],
    colour: Vec3,
    /// Its first triangle in eye space, between whose normals a curved surface is shaded.
    triangle: [Vertex; 3],
}

impl Facet {
    pub fn nearness_at(&self, pixel: Vec2) -> f32 {
        self.nearness.dot(pixel.extend(1.0))
    }

    pub fn centre(&self) -> Vec2 {
        self.corners.iter().sum::<Vec2>() / self.corners.len() as f32
    }

    fn normal_at(&self, point: Vec3) -> Vec3 {
        let [a, b, c] = self.triangle;
        if is_flat(&self.triangle) {
            return a.normal;
        }
        let weight = |from: Vertex, to: Vertex| (from.position - point).cross(to.position - point).length();
        (a.normal * weight(b, c) + b.normal * weight(c, a) + c.normal * weight(a, b)).normalize_or(a.normal)
    }
}

/// A stage's facets in drawing order, with what it takes to shade them.
pub(super) struct Facets {
    pub list: Vec<Facet>,
    projection: Projection,
    light_position: Vec3,
    light_strength: f32,
}

impl Facets {
    pub fn new(stage: &Stage, camera: &Camera, size: Vec2) -> Self {
        let projection = camera.projection(size);
        let [near, far] = camera.depth_range();
        let lens_limits =
            [HalfSpace { normal: Vec3::Z, offset: -near }, HalfSpace { normal: Vec3::NEG_Z, offset: far }];
        let mut list = Vec::new();
        for drawn in &stage.drawn {
            let eye_from_mesh = camera.eye_from_world() * drawn.instance.world_from_mesh;
            for (first, corners) in polygons(&stage.meshes.all()[drawn.instance.mesh].triangles) {
                let normal = eye_from_mesh.transform_vector3(solid::normal(&corners)).normalize_or_zero();
                let corners: Vec<Vec3> =
                    corners.iter().map(|corner| eye_from_mesh.transform_point3(*corner)).collect();
                let anchor = corners[0];
                if normal.dot(anchor) > -1e-4 {
                    continue;
                }
                let shown = lens_limits.iter().fold(corners, |kept, limit| solid::clip(&kept, *limit));
                let corners: Vec<Vec2> =
                    shown.iter().rev().map(|corner| projection.pixel_of(*corner)).collect();
                let boxes = corners.iter().map(|corner| [*corner; 2]);
                let Some(bounds) = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { continue };
                if bounds[1].min_element() < 0.0 || bounds[0].cmpgt(size).any() {
                    continue;
                }
                list.push(Facet {
                    corners,
                    nearness: projection.nearness_of_plane(anchor, normal),
                    bounds,
                    colour: channels(stage.look.colour(first[0].slot))
                        .lerp(drawn.tint.colour, drawn.tint.amount),
                    triangle: first.map(|vertex| Vertex {
                        position: eye_from_mesh.transform_point3(vertex.position),
                        normal: eye_from_mesh.transform_vector3(vertex.normal).normalize_or_zero(),
                        ..vertex
                    }),
                });
            }
        }
        let light = stage.look.light;
        let light_position = camera.eye_from_view().transform_point3(light.position);
        Self { list, projection, light_position, light_strength: light.strength }
    }

    pub fn colour_at(&self, facet: &Facet, pixel: Vec2) -> Vec3 {
        let point = self.projection.sight_through(pixel) / facet.nearness_at(pixel);
        shade(facet.colour, point, facet.normal_at(point), self.light_position, self.light_strength)
    }
}

fn is_flat([a, b, c]: &[Vertex; 3]) -> bool {
    a.normal == b.normal && a.normal == c.normal
}

/// Joins fans of triangles back into the convex polygons that they came from, each with its first triangle.
fn polygons(triangles: &[[Vertex; 3]]) -> impl Iterator<Item = ([Vertex; 3], Vec<Vec3>)> {
    let mut rest = triangles.iter().peekable();
    std::iter::from_fn(move || {
        let first = rest.next()?;
        let mut corners = first.map(|vertex| vertex.position).to_vec();
        let turns_left = |a: Vec3, b: Vec3, c: Vec3| (b - a).cross(c - b).dot(first[0].normal) >= -1e-9;
        while let Some(next) = rest.next_if(|next| {
            let (before, last, new) =
                (corners[corners.len() - 2], corners[corners.len() - 1], next[2].position);
            let continues_fan =
                next[0] == first[0] && next[1].position == last && is_flat(first) && is_flat(next);
            continues_fan && turns_left(before, last, new) && turns_left(new, corners[0], corners[1])
        }) {
            corners.push(next[2].position);
        }
        Some((*first, corners))
    })
}

/// Each corner with the next.
pub(super) fn sides(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
