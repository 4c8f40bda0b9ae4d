//! One piece's surface, built up from cells of black plastic that each bear a raised sticker.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::puzzles::pentultimate::geometry;
use crate::scene::solid::{self, HalfSpace};
use crate::scene::{Mesh, Slot, Vertex};

/// The black between a sticker and the side of its cell.
const BORDER: f32 = 0.005;
/// The black along a cut: wider, so that it shows where one piece ends.
const CUT_BORDER: f32 = 0.011;
const RELIEF: f32 = 0.004;
/// How far from a sticker's corner its rounding begins.
const ROUNDING: f32 = 0.022;

/// A convex patch of colour as the net shows it. Later ones cover earlier ones.
pub(super) struct Patch {
    pub outline: Vec<Vec3>,
    pub slot: Slot,
}

/// A piece at its home. No two of its mesh's triangles overlap, so none fight for depth.
pub(super) struct Surface {
    pub mesh: Mesh,
    pub patches: Vec<Patch>,
    /// The planes through the puzzle's centre that bound the piece.
    cuts: Vec<HalfSpace>,
}

impl Surface {
    /// Begins with the inner walls, which run from the piece's outline to the puzzle's centre.
    pub fn new(piece: usize, surface_towards: impl Fn(Vec3) -> Vec3) -> Self {
        let corners: Vec<Vec3> =
            (0..geometry::sides(piece)).rev().map(|k| geometry::corner(piece, k)).collect();
        let mut surface = Self { mesh: Mesh::default(), patches: Vec::new(), cuts: Vec::new() };
        for (from, to) in solid::edges(&corners) {
            surface.cuts.push(HalfSpace { normal: to.cross(from).normalize(), offset: 0.0 });
            // Where the outline crosses an edge of the solid, it does so midway.
            let [from, middle, to] = [from, from + to, to].map(&surface_towards);
            surface.mesh.add_polygon(&[Vec3::ZERO, to, middle, from], Slot::BODY);
        }
        surface
    }

    /// The part of a face that belongs to this piece, less `margin` along the cuts; it may be empty.
    pub fn share_of(&self, polygon: &[Vec3], margin: f32) -> Vec<Vec3> {
        let within =
            |kept: Vec<Vec3>, cut: &HalfSpace| solid::clip(&kept, HalfSpace { offset: -margin, ..*cut });
        self.cuts.iter().fold(polygon.to_vec(), within)
    }

    /// Covers a convex cell with a sticker and its border.
    pub fn add_sticker(&mut self, cell: &[Vec3], slot: Slot) {
        let outline = self.add_border(cell, slot);
        self.mesh.add_polygon(&outline, slot);
    }

    /// Adds a sticker's border, and returns the outline for the caller to fill.
    pub fn add_border(&mut self, cell: &[Vec3], slot: Slot) -> Vec<Vec3> {
        let lift = solid::normal(cell) * RELIEF;
        let inner = self.share_of(&solid::inset(cell, BORDER), CUT_BORDER);
        let outline: Vec<Vec3> = rounded(&inner).into_iter().map(|point| point + lift).collect();
        self.add_ring(cell, &outline, Slot::BODY);
        self.patches.push(Patch { outline: outline.clone(), slot });
        outline
    }

    /// Adds a flat patch of colour with no border.
    pub fn add_patch(&mut self, outline: Vec<Vec3>, slot: Slot) {
        self.mesh.add_polygon(&outline, slot);
        self.patches.push(Patch { outline, slot });
    }

    /// Fills the space between two convex polygons in parallel planes, one inside the other.
    pub fn add_ring(&mut self, outer: &[Vec3], inner: &[Vec3], slot: Slot) {
        let up = solid::normal(outer);
        // Each side is joined to the other polygon's farthest corner in its direction. The skew
        // settles ties between parallel sides in opposite ways, so that their triangles mesh.
        let farthest = |polygon: &[Vec3], side: Vec3, skew: f32| {
            let outward = side.cross(up) + side * skew;
            polygon
                .iter()
                .copied()
                .max_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward)))
                .unwrap_or_default()
        };
        for (from, to) in solid::edges(outer) {
            self.mesh.add_polygon(&[from, to, farthest(inner, to - from, 0.003)], slot);
        }
        for (from, to) in solid::edges(inner) {
            self.mesh.add_polygon(&[to, from, farthest(outer, to - from, -0.003)], slot);
        }
    }

    /// Adds the black ball's surface between an arc on it and a point on it.
    pub fn add_dome(&mut self, arc: &[Vec3], apex: Vec3) {
        let vertex = |point: Vec3| {
            let normal = point.normalize();
            Vertex { position: normal * apex.length(), normal, slot: Slot::BODY }
        };
        for side in arc.windows(2) {
            let [from, to] = [side[0], side[1]].map(vertex);
            let [high_from, high_to] = [side[0], side[1]].map(|point| vertex(point + apex));
            let top = vertex(apex);
            self.mesh.triangles.extend([
                [to, from, high_from],
                [to, high_from, high_to],
                [high_to, high_from, top],
            ]);
        }
    }
}

/// The corners of a regular polygon, anticlockwise round `up`, the first at `centre + spoke`.
pub(super) fn regular(centre: Vec3, up: Vec3, spoke: Vec3, count: u8) -> Vec<Vec3> {
    let angle = |corner: u8| TAU * f32::from(corner) / f32::from(count);
    (0..count).map(|corner| centre + spoke.rotate_axis(up, angle(corner))).collect()
}

/// A convex polygon with each sharp corner replaced by a short curve.
fn rounded(corners: &[Vec3]) -> Vec<Vec3> {
    let mut outline = Vec::new();
    for (index, &corner) in corners.iter().enumerate() {
        let sides = [corners.len() - 1, 1].map(|step| corners[(index + step) % corners.len()] - corner);
        if sides[0].angle_between(sides[1]) > 2.6 {
            outline.push(corner);
        } else {
            let [start, end] = sides.map(|side| corner + (side * 0.4).clamp_length_max(ROUNDING));
            let curve = |along: f32| start.lerp(corner, along).lerp(corner.lerp(end, along), along);
            outline.extend([0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0].map(curve));
        }
    }
    outline
}
