//! The faces that the camera could see, as convex polygons on the screen that know their depth.

use glam::{Affine3A, Vec2, Vec3};

use crate::render::camera::Projection;
use crate::render::shading::{channels, shade};
use crate::render::{Camera, Drawn, PosedPuzzle};
use crate::scene::solid::{self, HalfSpace};
use crate::scene::{Vertex, box_round};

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

        // Each corner counts by the area of the triangle opposite it.
        let weight = |from: Vertex, to: Vertex| (from.position - point).cross(to.position - point).length();
        (a.normal * weight(b, c) + b.normal * weight(c, a) + c.normal * weight(a, b)).normalize_or(a.normal)
    }
}

/// A posed puzzle's facets in drawing order, with what it takes to shade them.
pub(super) struct Facets {
    pub list: Vec<Facet>,
    projection: Projection,
    light_position: Vec3,
    light_strength: f32,
}

impl Facets {
    pub fn new(posed: &PosedPuzzle, camera: &Camera, size: Vec2) -> Self {
        let light = posed.look.light;
        let mut facets = Self {
            list: Vec::new(),
            projection: camera.projection(size),
            light_position: camera.eye_from_view().transform_point3(light.position),
            light_strength: light.strength,
        };

        for Drawn { instance, tint } in &posed.drawn {
            let eye_from_mesh = camera.eye_from_world() * instance.world_from_mesh;
            for face in faces_of(&posed.meshes.all()[instance.mesh].triangles) {
                let colour =
                    channels(posed.look.colour(face.triangle[0].slot)).lerp(tint.colour, tint.amount);
                facets.add_if_in_view(face.transformed(eye_from_mesh), colour, camera, size);
            }
        }
        facets
    }

    /// `face` is in eye space.
    fn add_if_in_view(&mut self, face: MeshFace, colour: Vec3, camera: &Camera, size: Vec2) {
        let anchor = face.corners[0];
        let faces_away = face.normal.dot(anchor) > -1e-4;
        if faces_away {
            return;
        }

        let [near, far] = camera.depth_range();
        let shown = solid::clip(&face.corners, HalfSpace { normal: Vec3::Z, offset: -near });
        let shown = solid::clip(&shown, HalfSpace { normal: Vec3::NEG_Z, offset: far });
        let corners: Vec<Vec2> = shown.iter().rev().map(|corner| self.projection.pixel_of(*corner)).collect();

        let Some(bounds @ [least, greatest]) = box_round(&corners) else { return };
        let is_off_screen = greatest.min_element() < 0.0 || least.cmpgt(size).any();
        if is_off_screen {
            return;
        }

        let nearness = self.projection.nearness_of_plane(anchor, face.normal);
        self.list.push(Facet { corners, nearness, bounds, colour, triangle: face.triangle });
    }

    pub fn colour_at(&self, facet: &Facet, pixel: Vec2) -> Vec3 {
        let point = self.projection.sight_through(pixel) / facet.nearness_at(pixel);
        shade(facet.colour, point, facet.normal_at(point), self.light_position, self.light_strength)
    }
}

fn is_flat([a, b, c]: &[Vertex; 3]) -> bool {
    a.normal == b.normal && a.normal == c.normal
}

/// A convex polygon of a mesh.
struct MeshFace {
    corners: Vec<Vec3>,
    normal: Vec3,
    /// The first of the triangles that it is made of.
    triangle: [Vertex; 3],
}

impl MeshFace {
    fn transformed(&self, matrix: Affine3A) -> Self {
        Self {
            corners: self.corners.iter().map(|corner| matrix.transform_point3(*corner)).collect(),
            normal: matrix.transform_vector3(self.normal).normalize_or_zero(),
            triangle: self.triangle.map(|vertex| Vertex {
                position: matrix.transform_point3(vertex.position),
                normal: matrix.transform_vector3(vertex.normal).normalize_or_zero(),
                ..vertex
            }),
        }
    }
}

/// Joins fans of triangles back into the convex polygons that they came from.
fn faces_of(triangles: &[[Vertex; 3]]) -> Vec<MeshFace> {
    let mut faces = Vec::new();
    let mut rest = triangles.iter().peekable();
    while let Some(first) = rest.next() {
        let mut corners = first.map(|vertex| vertex.position).to_vec();
        while let Some(next) = rest.next_if(|next| continues_fan(first, &corners, next)) {
            corners.push(next[2].position);
        }
        faces.push(MeshFace { normal: solid::normal(&corners), corners, triangle: *first });
    }
    faces
}

/// Whether `next` adds a corner to the flat polygon that began with `first`, and leaves it convex.
fn continues_fan(first: &[Vertex; 3], corners: &[Vec3], next: &[Vertex; 3]) -> bool {
    let before_last = corners[corners.len() - 2];
    let last = corners[corners.len() - 1];
    let shares_side = next[0] == first[0] && next[1].position == last;
    if !(shares_side && is_flat(first) && is_flat(next)) {
        return false;
    }

    let new = next[2].position;
    let up = first[0].normal;
    turns_left([before_last, last, new], up) && turns_left([new, corners[0], corners[1]], up)
}

fn turns_left([a, b, c]: [Vec3; 3], up: Vec3) -> bool {
    (b - a).cross(c - b).dot(up) >= -1e-9
}

/// Each corner with the next.
pub(super) fn sides(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
