//! The pyramid in space: a dark tetrahedron with thin tiles lying on it.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};

use super::layout::FACES;
use super::net::{INSIDE_MARK, UPRIGHT, border, shrunk};
use super::{Board, Laid, Pattern, Pyramid, Step};
use crate::model::{Move, Puzzle};
use crate::scene::{Design, Hit, Instance, Label, Mesh, Motion, Net, Pose, Shape, Slot, Swatch, solid};
use crate::settings::Colour;

pub(super) const WHITE: Slot = Slot(1);
pub(super) const RED: Slot = Slot(2);
pub(super) const EMPTY: Slot = Slot(3);
pub(super) const MISMATCH: Slot = Slot(4);
/// By slot: a name, a colour, and the colour for colour-blind users.
const PALETTE: [(&str, u32, u32); 5] = [
    ("body", 0x1c1c20, 0x1c1c20),
    ("white", 0xf7f3ea, 0xf7f3ea),
    ("red", 0xd22b2b, 0xd55e00),
    ("empty", 0x777c87, 0x777c87),
    ("mismatch", 0x00a8ff, 0x0072b2),
];

const BODY_MESH: usize = 0;
const MARK_MESH: usize = 1;
const FIRST_TILE_MESH: usize = 2;

/// A tile's mesh is [`UPRIGHT`] with y up, so these lengths are in units of its circumradius.
const INSIDE_RIM: f32 = 0.95;
const TILE_THICKNESS: f32 = 0.016;

/// The tetrahedron's vertices, on the unit sphere.
fn vertex(index: usize) -> Vec3 {
    Vec3::from([[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]][index]).normalize()
}

/// A polygon of the flat drawing, raised to `height` and facing +z.
fn raised(corners: &[Vec2], height: f32) -> Vec<Vec3> {
    corners.iter().rev().map(|corner| Vec3::new(corner.x, -corner.y, height)).collect()
}

/// One tile in a pose.
struct Shown {
    place: usize,
    laid: Laid,
    /// Thirds of a turn beyond its own, clockwise.
    spin: f32,
    /// 1 on its place; towards 0 it rises and shrinks away.
    presence: f32,
}

impl Pyramid {
    /// Takes a tile's mesh to a place, with no turn.
    pub(super) fn world_from_place(&self, place: usize) -> Affine3A {
        let corners = self.layout.corners[place].map(|point| {
            (0..4).map(|index| vertex(index) * f32::from(point[index])).sum::<Vec3>()
                / self.layout.size as f32
        });
        let centre = solid::centre(&corners);
        let (up, out) = (corners[0] - centre, -solid::normal(&corners));
        Affine3A::from_mat3_translation(Mat3::from_cols(up.cross(out), up, out * up.length()), centre)
    }

    fn body_mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        for [a, b, c] in FACES {
            mesh.add_polygon(&[c, b, a].map(vertex), Slot::BODY);
        }
        let socket = raised(&shrunk(UPRIGHT, INSIDE_RIM), TILE_THICKNESS / 4.0);
        for world_from_place in (0..self.layout.places()).map(|place| self.world_from_place(place)) {
            let corners: Vec<Vec3> =
                socket.iter().map(|corner| world_from_place.transform_point3(*corner)).collect();
            mesh.add_polygon(&corners, EMPTY);
        }
        mesh
    }

    fn tile_mesh(&self, sides: [Pattern; 3]) -> Mesh {
        let mut mesh = Mesh::default();
        let mut underside = raised(&UPRIGHT, 0.0);
        for (from, to) in solid::edges(&underside) {
            let up = Vec3::Z * TILE_THICKNESS;
            mesh.add_polygon(&[from, to, to + up, from + up], Slot::BODY);
        }
        underside.reverse();
        mesh.add_polygon(&underside, Slot::BODY);
        for side in 0..3 {
            mesh.add_polygon(&raised(&border(UPRIGHT, side, INSIDE_RIM), TILE_THICKNESS), Slot::BODY);
        }
        for (wedge, slot) in self.wedges(sides, shrunk(UPRIGHT, INSIDE_RIM)) {
            mesh.add_polygon(&raised(&wedge, TILE_THICKNESS), slot);
        }
        mesh
    }

    /// The tiles that a move under way is carrying, and the board without them.
    fn in_motion(&self, before: &Board, Motion { mv, progress }: Motion) -> (Vec<Shown>, Board) {
        let Ok(after) = self.after(before, &[mv]) else { return (Vec::new(), before.clone()) };
        if progress <= 0.0 || progress >= 1.0 {
            return (Vec::new(), if progress <= 0.0 { before.clone() } else { after });
        }
        let (board, spin, presence) = match Step::from(mv) {
            Step::Add { .. } => (&after, 0.0, progress),
            Step::Remove { .. } => (before, 0.0, 1.0 - progress),
            Step::Swap { .. } => {
                (if progress < 0.5 { before } else { &after }, 0.0, (2.0 * progress - 1.0).abs())
            }
            Step::Turn { clockwise, .. } => {
                (before, if clockwise { progress } else { -progress }, 1.0 - 0.25 * (PI * progress).sin())
            }
        };
        let mut resting = board.clone();
        let lift = |place: u32| {
            let place = place as usize;
            Some(Shown { place, laid: resting.0[place].take()?, spin, presence: presence.max(0.01) })
        };
        (self.sites_of(mv).into_iter().filter_map(lift).collect(), resting)
    }
}

impl Shape for Pyramid {
    fn designs(&self) -> Vec<Design> {
        let palette = PALETTE.map(|(name, colour, colour_blind)| Swatch {
            name: name.to_owned(),
            colour: Colour::hex(colour),
            colour_blind: Colour::hex(colour_blind),
        });
        vec![Design { name: "Tiles", palette_name: "pyramid", palette: palette.to_vec() }]
    }

    fn meshes(&self, _design: usize) -> Vec<Mesh> {
        let mut mark = Mesh::default();
        mark.add_polygon(&raised(&border(UPRIGHT, 0, INSIDE_MARK), 1.5 * TILE_THICKNESS), MISMATCH);
        [self.body_mesh(), mark]
            .into_iter()
            .chain(self.tiles.iter().map(|tile| self.tile_mesh(tile.sides)))
            .collect()
    }

    fn pose(&self, _design: usize, state: &Board, motion: Option<Motion>) -> Pose {
        let (moving, resting) =
            motion.map_or_else(|| (Vec::new(), state.clone()), |motion| self.in_motion(state, motion));
        let mut instances =
            vec![Instance { mesh: BODY_MESH, world_from_mesh: Affine3A::IDENTITY, piece: None }];
        let turning = |thirds: f32| Affine3A::from_rotation_z(-thirds * TAU / 3.0);
        let still = resting.laid().map(|(place, laid)| Shown { place, laid, spin: 0.0, presence: 1.0 });
        for Shown { place, laid, spin, presence } in still.chain(moving) {
            let (world_from_place, piece) = (self.world_from_place(place), Some(laid.tile as u32));
            let aloft = Affine3A::from_translation(Vec3::Z * 0.6 * (1.0 - presence))
                * Affine3A::from_scale(Vec3::splat(presence));
            let world_from_mesh = world_from_place * aloft * turning(laid.turn as f32 + spin);
            instances.push(Instance { mesh: FIRST_TILE_MESH + laid.tile, world_from_mesh, piece });
            for side in self.clashes(&resting, place, laid).filter(|_| resting.0[place].is_some()) {
                instances.push(Instance {
                    mesh: MARK_MESH,
                    world_from_mesh: world_from_place * turning(side as f32),
                    piece,
                });
            }
        }
        let label = |place: usize| {
            let world_from_place = self.world_from_place(place);
            Label {
                text: self.label(state, place),
                position: world_from_place.transform_point3(Vec3::Z * TILE_THICKNESS),
                normal: world_from_place.transform_vector3(Vec3::Z).normalize(),
            }
        };
        Pose { instances, labels: (0..self.layout.places()).map(label).collect() }
    }

    fn net(&self, _design: usize, state: &Board) -> Net {
        self.unfolded(state)
    }

    fn moves_at(&self, state: &Board, hit: Hit) -> Vec<Move> {
        let place = hit.piece.and_then(|tile| state.place_of(tile as usize));
        place
            .into_iter()
            .flat_map(|place| [true, false].map(|clockwise| Step::Turn { place, clockwise }.into()))
            .collect()
    }

    /// Each face with each of its vertices on top: first from an angle that shows its neighbour too, then squarely.
    fn resting_views(&self) -> Vec<Quat> {
        let squarely = FACES.into_iter().flat_map(|face| {
            let out = face.map(vertex).iter().sum::<Vec3>().normalize();
            face.map(|top| {
                let up = vertex(top).reject_from(out).normalize();
                Quat::from_mat3(&Mat3::from_cols(up.cross(out), up, out))
            })
        });
        // The first turn stands the pyramid on its base; then the camera walks round it, and climbs.
        let aslant = Quat::from_rotation_x((1.0_f32 / 3.0).asin())
            * Quat::from_rotation_y(0.85)
            * Quat::from_rotation_x(-0.3);
        squarely.clone().map(|view| view * aslant).chain(squarely).collect()
    }

    fn sites_of(&self, mv: Move) -> Vec<u32> {
        match Step::from(mv) {
            Step::Add { place, .. } | Step::Remove { place } | Step::Turn { place, .. } => vec![place as u32],
            Step::Swap { place, other } => vec![place as u32, other as u32],
        }
    }
}
