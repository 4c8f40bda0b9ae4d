//! The pyramid in space: a dark tetrahedron with thin tiles lying on it.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};

use super::net::{EMPTY, INSIDE_MARK, MISMATCH, UPRIGHT, border, shrunk};
use super::tetrahedron::{FACES, LatticePoint};
use super::{LaidTile, Pyramid, SidePattern, TileBoard, TileMove};
use crate::model::{Move, Puzzle};
use crate::scene::{Design, Hit, Instance, Label, Mesh, Motion, Net, Pose, Shape, Slot, Swatch, solid};
use crate::settings::Colour;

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
/// A tile that is being laid or taken off rises this far.
const LIFT_HEIGHT: f32 = 0.6;
/// A tile is never scaled to nothing, as its matrix would have no inverse.
const LEAST_PRESENCE: f32 = 0.01;

const VERTICES: [Vec3; 4] = [
    Vec3::new(1.0, 1.0, 1.0),
    Vec3::new(1.0, -1.0, -1.0),
    Vec3::new(-1.0, 1.0, -1.0),
    Vec3::new(-1.0, -1.0, 1.0),
];

/// One of the tetrahedron's vertices, on the unit sphere.
fn vertex(index: usize) -> Vec3 {
    VERTICES[index].normalize()
}

/// A clockwise turn of a tile's mesh.
fn turning(thirds: f32) -> Affine3A {
    Affine3A::from_rotation_z(-thirds * TAU / 3.0)
}

/// A polygon of the flat drawing, raised to `height` and facing +z.
fn raised(corners: &[Vec2], height: f32) -> Vec<Vec3> {
    corners.iter().rev().map(|corner| Vec3::new(corner.x, -corner.y, height)).collect()
}

/// One tile in a pose.
struct PosedTile {
    place: usize,
    laid: LaidTile,
    /// Thirds of a turn beyond its own, clockwise.
    spin: f32,
    /// 1 on its place; towards 0 it rises and shrinks away.
    presence: f32,
}

impl Pyramid {
    /// Takes a tile's mesh to a place, with no turn.
    pub(super) fn world_from_place(&self, place: usize) -> Affine3A {
        let corners = self.tetrahedron.corners[place].map(|point| self.point_in_space(point));
        let centre = solid::centre(&corners);
        let up = corners[0] - centre;
        // The corners run clockwise from outside, so their normal points in.
        let out = -solid::normal(&corners);
        Affine3A::from_mat3_translation(Mat3::from_cols(up.cross(out), up, out * up.length()), centre)
    }

    fn point_in_space(&self, weights: LatticePoint) -> Vec3 {
        let sum: Vec3 = (0..4).map(|index| vertex(index) * f32::from(weights[index])).sum();
        sum / self.tetrahedron.size as f32
    }

    /// The tetrahedron, with a grey socket on each place.
    fn body_mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        for [a, b, c] in FACES {
            mesh.add_polygon(&[c, b, a].map(vertex), Slot::BODY);
        }

        let socket = raised(&shrunk(UPRIGHT, INSIDE_RIM), TILE_THICKNESS / 4.0);
        for place in 0..self.tetrahedron.place_count() {
            let world_from_place = self.world_from_place(place);
            let corners: Vec<Vec3> =
                socket.iter().map(|corner| world_from_place.transform_point3(*corner)).collect();
            mesh.add_polygon(&corners, EMPTY);
        }
        mesh
    }

    fn tile_mesh(&self, sides: [SidePattern; 3]) -> Mesh {
        let mut mesh = Mesh::default();

        // The walls, and the underside.
        let mut underside = raised(&UPRIGHT, 0.0);
        for (from, to) in solid::edges(&underside) {
            let up = Vec3::Z * TILE_THICKNESS;
            mesh.add_polygon(&[from, to, to + up, from + up], Slot::BODY);
        }
        underside.reverse();
        mesh.add_polygon(&underside, Slot::BODY);

        // The top: a dark rim round the wedges.
        for side in 0..3 {
            mesh.add_polygon(&raised(&border(UPRIGHT, side, INSIDE_RIM), TILE_THICKNESS), Slot::BODY);
        }
        for wedge in self.wedges(sides, shrunk(UPRIGHT, INSIDE_RIM)) {
            mesh.add_polygon(&raised(&wedge.corners, TILE_THICKNESS), wedge.slot);
        }
        mesh
    }

    /// The tiles that a move under way is carrying, and the board without them.
    fn in_motion(&self, before: &TileBoard, Motion { mv, progress }: Motion) -> (Vec<PosedTile>, TileBoard) {
        let after = match self.after(before, &[mv]) {
            Ok(after) if progress > 0.0 => after,
            _ => return (Vec::new(), before.clone()),
        };
        if progress >= 1.0 {
            return (Vec::new(), after);
        }

        // Exchanged tiles vanish from their old places in the first half, and appear on their new ones.
        let tile_move = TileMove::from(mv);
        let mut resting = match tile_move {
            TileMove::Add { .. } => after,
            TileMove::Swap { .. } if progress >= 0.5 => after,
            _ => before.clone(),
        };
        let presence = match tile_move {
            TileMove::Add { .. } => progress,
            TileMove::Remove { .. } => 1.0 - progress,
            TileMove::Swap { .. } => (2.0 * progress - 1.0).abs(),
            TileMove::Turn { .. } => 1.0 - 0.25 * (PI * progress).sin(),
        };
        let spin = match tile_move {
            TileMove::Turn { clockwise: true, .. } => progress,
            TileMove::Turn { clockwise: false, .. } => -progress,
            _ => 0.0,
        };

        let mut moving = Vec::new();
        for site in self.sites_of(mv) {
            let place = site as usize;
            if let Some(laid) = resting.places[place].take() {
                moving.push(PosedTile { place, laid, spin, presence: presence.max(LEAST_PRESENCE) });
            }
        }
        (moving, resting)
    }

    fn tile_instance(&self, tile: &PosedTile) -> Instance {
        let PosedTile { place, laid, spin, presence } = *tile;
        let lift = Affine3A::from_translation(Vec3::Z * LIFT_HEIGHT * (1.0 - presence))
            * Affine3A::from_scale(Vec3::splat(presence));
        Instance {
            mesh: FIRST_TILE_MESH + laid.tile,
            world_from_mesh: self.world_from_place(place) * lift * turning(laid.turn as f32 + spin),
            piece: Some(laid.tile as u32),
        }
    }

    fn label_in_space(&self, board: &TileBoard, place: usize) -> Label {
        let world_from_place = self.world_from_place(place);
        Label {
            text: self.label(board, place),
            position: world_from_place.transform_point3(Vec3::Z * TILE_THICKNESS),
            normal: world_from_place.transform_vector3(Vec3::Z).normalize(),
        }
    }
}

impl Shape for Pyramid {
    fn designs(&self) -> Vec<Design> {
        let palette = PALETTE.map(|(name, colour, colour_blind)| Swatch {
            name: name.to_owned(),
            colour: Colour::hex(colour),
            colour_blind: Colour::hex(colour_blind),
        });
        vec![Design::new("Tiles", "pyramid", palette.to_vec())]
    }

    fn meshes(&self, _design: usize) -> Vec<Mesh> {
        let mut mark = Mesh::default();
        mark.add_polygon(&raised(&border(UPRIGHT, 0, INSIDE_MARK), 1.5 * TILE_THICKNESS), MISMATCH);

        let mut meshes = vec![self.body_mesh(), mark];
        meshes.extend(self.tiles.iter().map(|tile| self.tile_mesh(tile.sides)));
        meshes
    }

    fn pose(&self, _design: usize, state: &TileBoard, motion: Option<Motion>) -> Pose {
        let (moving, resting) = match motion {
            Some(motion) => self.in_motion(state, motion),
            None => (Vec::new(), state.clone()),
        };

        let mut instances =
            vec![Instance { mesh: BODY_MESH, world_from_mesh: Affine3A::IDENTITY, piece: None }];
        for (place, laid) in resting.laid() {
            instances.push(self.tile_instance(&PosedTile { place, laid, spin: 0.0, presence: 1.0 }));
            for side in self.clashes(&resting, place, laid) {
                let world_from_mesh = self.world_from_place(place) * turning(side as f32);
                instances.push(Instance { mesh: MARK_MESH, world_from_mesh, piece: Some(laid.tile as u32) });
            }
        }
        instances.extend(moving.iter().map(|tile| self.tile_instance(tile)));

        let places = 0..self.tetrahedron.place_count();
        Pose { instances, labels: places.map(|place| self.label_in_space(state, place)).collect() }
    }

    fn net(&self, _design: usize, state: &TileBoard) -> Net {
        self.unfolded(state)
    }

    fn moves_at(&self, state: &TileBoard, hit: Hit) -> Vec<Move> {
        let Some(place) = hit.piece.and_then(|tile| state.place_of(tile as usize)) else { return Vec::new() };
        vec![
            TileMove::Turn { place, clockwise: true }.into(),
            TileMove::Turn { place, clockwise: false }.into(),
        ]
    }

    /// Each face with each of its vertices on top: first from an angle that shows its neighbour too, then squarely.
    fn resting_views(&self) -> Vec<Quat> {
        let mut square_views = Vec::new();
        for face in FACES {
            let out = face.map(vertex).iter().sum::<Vec3>().normalize();
            for top in face {
                let up = vertex(top).reject_from(out).normalize();
                square_views.push(Quat::from_mat3(&Mat3::from_cols(up.cross(out), up, out)));
            }
        }

        // The first turn stands the pyramid on its base; then the camera walks round it, and climbs.
        let aslant = Quat::from_rotation_x((1.0_f32 / 3.0).asin())
            * Quat::from_rotation_y(0.85)
            * Quat::from_rotation_x(-0.3);
        let mut views: Vec<Quat> = square_views.iter().map(|view| *view * aslant).collect();
        views.extend(square_views);
        views
    }

    fn sites_of(&self, mv: Move) -> Vec<u32> {
        match TileMove::from(mv) {
            TileMove::Add { place, .. } | TileMove::Remove { place } | TileMove::Turn { place, .. } => {
                vec![place as u32]
            }
            TileMove::Swap { place, other } => vec![place as u32, other as u32],
        }
    }
}
