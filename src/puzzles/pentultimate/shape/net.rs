//! Unfolds a design's solid into one flat piece, and paints a state on it.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::design::Style;
use super::placing;
use super::polyhedron::{Kind, Polyhedron};
use crate::puzzles::pentultimate::geometry::{self, Address, PENTAGONS};
use crate::puzzles::twisty::Pattern;
use crate::scene::{Net, NetLabel, NetPolygon, Slot, solid};

pub(super) fn draw(style: Style, state: &Pattern) -> Net {
    let solid = style.polyhedron();
    let unfolding = Unfolding::new(solid);
    let mut net = Net::default();
    for (face, corners) in solid.faces.iter().enumerate() {
        let corners = corners.iter().map(|corner| unfolding.flat(face, *corner)).collect();
        net.polygons.push(NetPolygon { corners, slot: Slot::BODY, site: None });
    }
    for (piece, surface) in style.pieces().iter().enumerate() {
        let (placing, site) = (placing(state, piece), Some(state.places[piece].into()));
        for patch in &surface.patches {
            let face = solid.face_towards(placing * solid::centre(&patch.outline));
            let corners =
                patch.outline.iter().map(|corner| unfolding.flat(face, placing * *corner)).collect();
            net.polygons.push(NetPolygon { corners, slot: patch.slot, site });
        }
    }
    for pentagon in PENTAGONS {
        // A pentagon that caps a vertex is spread over five faces; the one at its mark gets the letter.
        let middle = solid.surface_towards(geometry::centre(pentagon));
        let face = solid
            .face_towards(middle + 0.1 * geometry::corner(pentagon, 0).rotate_axis(middle.normalize(), 0.1));
        let centre = unfolding.flat(face, middle.lerp(solid::centre(&solid.faces[face]), 0.45));
        net.labels.push(NetLabel {
            text: geometry::place_name(pentagon),
            centre,
            height: 0.2,
            always: false,
        });
    }
    net
}

/// For each face, the motion that lays it in the plane z = constant, outside up.
struct Unfolding(Vec<Affine3A>);

impl Unfolding {
    /// Hinges the faces together along a spanning tree of least [`hinge_cost`].
    fn new(solid: &Polyhedron) -> Self {
        let first = solid.face_towards(geometry::centre(0));
        let upright = Address::default().world_from_view().inverse();
        let level = Quat::from_rotation_arc(upright * solid.normals[first], Vec3::Z) * upright;
        let mut laid: Vec<Option<Affine3A>> = vec![None; solid.faces.len()];
        laid[first] = Some(Affine3A::from_quat(level));
        let mut hinges = hinges(solid);
        hinges.sort_by_key(|(from, to, _)| hinge_cost(solid, *from, *to));
        while let Some(&(from, to, pivot)) =
            hinges.iter().find(|(from, to, _)| laid[*from].is_some() && laid[*to].is_none())
        {
            let swing = Quat::from_rotation_arc(solid.normals[to], solid.normals[from]);
            laid[to] = laid[from]
                .map(|from| from * Affine3A::from_rotation_translation(swing, pivot - swing * pivot));
        }
        Self(laid.into_iter().flatten().collect()).lying_down(solid)
    }

    /// Turned in its plane until it is least tall.
    fn lying_down(self, solid: &Polyhedron) -> Self {
        let faces = solid.faces.iter().zip(&self.0);
        let points: Vec<Vec3> =
            faces.flat_map(|(face, laid)| face.iter().map(|corner| laid.transform_point3(*corner))).collect();
        let height = |turn: &Quat| {
            let up = turn.inverse() * Vec3::Y;
            let reach = |sign: f32| points.iter().map(|point| sign * point.dot(up)).fold(f32::MIN, f32::max);
            reach(1.0) + reach(-1.0)
        };
        let turns = (0..360_u16).map(|step| Quat::from_rotation_z(PI * f32::from(step) / 360.0));
        let turn = turns.min_by_key(|turn| (height(turn) * 1e3) as u32).unwrap_or_default();
        Self(self.0.into_iter().map(|laid| Affine3A::from_quat(turn) * laid).collect())
    }

    fn flat(&self, face: usize, point: Vec3) -> Vec2 {
        self.0[face].transform_point3(point).truncate() * Vec2::new(1.0, -1.0)
    }
}

/// Each face with each neighbour, and a point on the edge between them.
fn hinges(solid: &Polyhedron) -> Vec<(usize, usize, Vec3)> {
    let of_face = |face: usize| {
        let midpoints = solid::edges(&solid.faces[face]).map(|(from, to)| from.midpoint(to));
        midpoints.map(move |pivot| (face, solid.face_beyond(face, pivot), pivot))
    };
    (0..solid.faces.len()).flat_map(of_face).collect()
}

/// Gives the familiar nets: two flowers for the dodecahedron, a belt with flaps for the others.
fn hinge_cost(solid: &Polyhedron, from: usize, to: usize) -> i32 {
    let pole = geometry::centre(0);
    let [from, to] = [from, to].map(|face| solid.normals[face]);
    let latitudes = ((from.dot(pole).abs() + to.dot(pole).abs()) * 10.0).round() as i32;
    // Where a flap could hang on either side, all hang on the same one.
    let eastwards = pole.dot(from.cross(to)) * pole.dot(to - from) > 1e-3;
    if solid.kind == Kind::Dodecahedron { -latitudes } else { 2 * latitudes + i32::from(eastwards) }
}
