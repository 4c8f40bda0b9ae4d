//! Unfolds a design's solid into one flat piece, and paints a state on it.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::design::DesignStyle;
use super::polyhedron::{Polyhedron, SolidKind};
use crate::puzzles::pentultimate::geometry::{self, Address, PENTAGONS};
use crate::puzzles::twisty::Pattern;
use crate::scene::{Net, NetLabel, NetPolygon, Slot, solid};

const LABEL_HEIGHT: f32 = 0.2;
/// The net is tried at so many angles within half a turn.
const TRIAL_ANGLES: u16 = 360;
/// Heights are compared in units this many times finer than the net's, so that rounding breaks no tie.
const HEIGHT_RESOLUTION: f32 = 1e3;

pub(super) fn draw(style: DesignStyle, state: &Pattern) -> Net {
    let solid = style.polyhedron();
    let unfolding = Unfolding::new(solid);
    let mut net = Net::default();

    // The black faces come first, and the colours are laid over them.
    for (face, corners) in solid.faces.iter().enumerate() {
        let corners = corners.iter().map(|corner| unfolding.on_net(face, *corner)).collect();
        net.polygons.push(NetPolygon { corners, slot: Slot::BODY, site: None });
    }

    for (piece, surface) in style.pieces().iter().enumerate() {
        let rotation = geometry::piece_rotation(state, piece);
        let site = Some(state.places[piece].into());
        for patch in &surface.patches {
            let face = solid.face_towards(rotation * solid::centre(&patch.outline));
            let corners =
                patch.outline.iter().map(|corner| unfolding.on_net(face, rotation * *corner)).collect();
            net.polygons.push(NetPolygon { corners, slot: patch.slot, site });
        }
    }

    for pentagon in PENTAGONS {
        net.labels.push(label(pentagon, solid, &unfolding));
    }
    net
}

/// A pentagon that caps a vertex is spread over five faces. The one beside its mark gets the letter.
fn label(pentagon: usize, solid: &Polyhedron, unfolding: &Unfolding) -> NetLabel {
    const NUDGE: f32 = 0.1;
    const TOWARDS_FACE_CENTRE: f32 = 0.45;

    let middle = solid.surface_towards(geometry::centre(pentagon));
    let beside_mark = geometry::corner(pentagon, 0).rotate_axis(middle.normalize(), NUDGE);
    let face = solid.face_towards(middle + NUDGE * beside_mark);

    let centre = unfolding.on_net(face, middle.lerp(solid::centre(&solid.faces[face]), TOWARDS_FACE_CENTRE));
    NetLabel { text: geometry::place_name(pentagon), centre, height: LABEL_HEIGHT, always: false }
}

/// For each face, the motion that lays it in the net's plane, outside up. In that plane z is constant.
struct Unfolding(Vec<Affine3A>);

impl Unfolding {
    /// Joins the faces along the spanning tree of least [`Hinge::cost`], by Prim's algorithm.
    fn new(solid: &Polyhedron) -> Self {
        let first = solid.face_towards(geometry::centre(0));
        let upright = Address::IDENTITY.world_from_view().inverse();
        let level = Quat::from_rotation_arc(upright * solid.normals[first], Vec3::Z) * upright;
        let mut laid: Vec<Option<Affine3A>> = vec![None; solid.faces.len()];
        laid[first] = Some(Affine3A::from_quat(level));

        let mut hinges = Hinge::all(solid);
        hinges.sort_by_key(|hinge| hinge.cost(solid));
        while let Some(hinge) =
            hinges.iter().find(|hinge| laid[hinge.from].is_some() && laid[hinge.to].is_none())
        {
            laid[hinge.to] = laid[hinge.from].map(|motion| motion * hinge.opening(solid));
        }

        let motions = laid.into_iter().map(|motion| motion.expect("the hinges join every face"));
        Self(motions.collect()).lying_down(solid)
    }

    /// The same, turned in its plane until it is least tall.
    fn lying_down(self, solid: &Polyhedron) -> Self {
        let mut points = Vec::new();
        for (corners, motion) in solid.faces.iter().zip(&self.0) {
            points.extend(corners.iter().map(|corner| motion.transform_point3(*corner)));
        }

        let best_rotation = (0..TRIAL_ANGLES)
            .map(|step| Quat::from_rotation_z(PI * f32::from(step) / f32::from(TRIAL_ANGLES)))
            .min_by_key(|rotation| (extent(&points, rotation.inverse() * Vec3::Y) * HEIGHT_RESOLUTION) as u32)
            .expect("there are angles to try");
        Self(self.0.into_iter().map(|motion| Affine3A::from_quat(best_rotation) * motion).collect())
    }

    /// Where a point of a face is on the net, whose y runs downwards.
    fn on_net(&self, face: usize, point: Vec3) -> Vec2 {
        self.0[face].transform_point3(point).truncate() * Vec2::new(1.0, -1.0)
    }
}

/// How far the points spread along a direction.
fn extent(points: &[Vec3], direction: Vec3) -> f32 {
    let highest = points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
    let lowest = points.iter().map(|point| point.dot(direction)).fold(f32::MAX, f32::min);
    highest - lowest
}

/// An edge by which the face `to` can hang from the face `from`.
struct Hinge {
    from: usize,
    to: usize,
    /// A point on the edge.
    pivot: Vec3,
}

impl Hinge {
    /// Each edge of the solid, once in each direction.
    fn all(solid: &Polyhedron) -> Vec<Self> {
        let mut hinges = Vec::new();
        for (face, corners) in solid.faces.iter().enumerate() {
            for (start, end) in solid::edges(corners) {
                let pivot = start.midpoint(end);
                hinges.push(Self { from: face, to: solid.face_beyond(face, pivot), pivot });
            }
        }
        hinges
    }

    /// The motion that swings `to` into the plane of `from`.
    fn opening(&self, solid: &Polyhedron) -> Affine3A {
        let swing = Quat::from_rotation_arc(solid.normals[self.to], solid.normals[self.from]);
        Affine3A::from_rotation_translation(swing, self.pivot - swing * self.pivot)
    }

    /// Gives the familiar nets. With pentagon A as the pole, the dodecahedron prefers hinges near the
    /// poles and makes two flowers. The others prefer the equator, and make a belt with flaps.
    fn cost(&self, solid: &Polyhedron) -> i32 {
        let pole = geometry::centre(0);
        let from = solid.normals[self.from];
        let to = solid.normals[self.to];

        // In whole tenths, so that hinges at the same latitude tie.
        let latitude = ((from.dot(pole).abs() + to.dot(pole).abs()) * 10.0).round() as i32;
        if solid.kind == SolidKind::Dodecahedron {
            return -latitude;
        }

        // Where a flap could hang on either side, all hang on the same one.
        let is_eastwards = pole.dot(from.cross(to)) * pole.dot(to - from) > 1e-3;
        2 * latitude + i32::from(is_eastwards)
    }
}
