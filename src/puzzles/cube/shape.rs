//! The cube's look: rounded cubies with stickers, and the usual net.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, IVec3, Mat3, Quat, Vec2, Vec3};

use super::layout::{FRAMES, Frame, face_letter, faces_of, position_of};
use super::model::SizedCube;
use super::notation::{layer_of, signed_quarters, turn};
use crate::model::Move;
use crate::puzzles::twisty::{Pattern, Twisty};
use crate::scene::{
    Design, Hit, Instance, Label, Mesh, Motion, Net, NetLabel, NetPolygon, Pose, Shape, Slot, Swatch, Vertex,
};
use crate::settings::Colour;

/// From the middle of the cube to the middle of a face.
const HALF_WIDTH: f32 = 0.58;

// In widths of a cubie.
const CUBIE_HALF: f32 = 0.497;
const BEVEL: f32 = 0.07;
const STICKER_HALF: f32 = 0.425;
const STICKER_LIFT: f32 = 0.006;
const OUTER_RADIUS: f32 = 0.07;
/// Of the sticker corners that point at a face's middle, which speed cubes round off.
const INNER_RADIUS: f32 = 0.24;

/// Name, usual colour, and a colour that colour-blind users can tell from the others.
const PALETTE: [(&str, u32, u32); 7] = [
    ("body", 0x141416, 0x141416),
    ("U", 0xffffff, 0xffffff),
    ("R", 0xe0202a, 0xb03000),
    ("F", 0x10b84a, 0x56d4e9),
    ("D", 0xffe01a, 0xf7ec3a),
    ("L", 0xff8412, 0xd98cb3),
    ("B", 0x1a62e8, 0x1545b8),
];

/// Each face's column and row in the net.
const NET_CELLS: [[f32; 2]; 6] = [[1.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 1.0], [3.0, 1.0]];

pub(super) fn slot_of(colour: usize) -> Slot {
    Slot(colour as u16 + 1)
}

impl<const N: usize> SizedCube<N> {
    /// The middle of a place, in cubie widths from the middle of the cube.
    fn middle_of(place: usize) -> Vec3 {
        position_of(place).as_vec3() * (N - 1) as f32 / 2.0
    }

    /// The middle of a face's `index`-th sticker, in cubie widths right and down from the face's.
    fn sticker_offset(index: usize) -> Vec2 {
        Vec2::new((index % N) as f32, (index / N) as f32) - (N - 1) as f32 / 2.0
    }

    fn cubie(piece: usize) -> Mesh {
        let mut mesh = rounded_box();
        for face in faces_of(piece) {
            let [normal, right, down] = axes(&FRAMES[face]);
            let offset = Vec2::new(Self::middle_of(piece).dot(right), Self::middle_of(piece).dot(down));
            let lifted =
                |point: Vec2| normal * (CUBIE_HALF + STICKER_LIFT) + right * point.x + down * point.y;
            let outline: Vec<Vec3> = sticker_outline(offset).rev().map(lifted).collect();
            mesh.add_polygon(&outline, slot_of(face));
        }
        mesh
    }

    /// The net of any stickers, whether or not they make a cube.
    pub(super) fn net_of(slots: &[Slot]) -> Net {
        let mut net = Net::default();
        for (face, cell) in NET_CELLS.into_iter().enumerate() {
            let middle = Vec2::from(cell) * (N as f32 + 0.2);
            let plate = rounded_square(N as f32 / 2.0 + 0.04, |_| 2.0 * OUTER_RADIUS);
            let corners = plate.map(|point| middle + point).collect();
            net.polygons.push(NetPolygon { corners, slot: Slot::BODY, site: None });
            for index in 0..N * N {
                let (offset, facelet) = (Self::sticker_offset(index), face * N * N + index);
                let corners = sticker_outline(offset).map(|point| middle + offset + point * 1.06).collect();
                net.polygons.push(NetPolygon { corners, slot: slots[facelet], site: Some(facelet as u32) });
            }
            net.labels.push(NetLabel {
                text: face_letter(face).into(),
                centre: middle,
                height: 0.5,
                always: false,
            });
        }
        net
    }
}

fn axes(frame: &Frame) -> [Vec3; 3] {
    [frame.normal, frame.right, frame.down].map(|axis| axis.as_vec3())
}

/// Runs from +x towards +y. `radius` is given each corner's signs.
fn rounded_square(half: f32, radius: impl Fn(Vec2) -> f32) -> impl DoubleEndedIterator<Item = Vec2> {
    const STEPS: usize = 4;
    (0..4 * (STEPS + 1)).map(move |index| {
        let (corner, step) = ((index / (STEPS + 1)) as f32, (index % (STEPS + 1)) as f32);
        let signs = Vec2::from_angle((corner + 0.5) * FRAC_PI_2).signum();
        let radius = radius(signs);
        signs * (half - radius) + Vec2::from_angle((corner + step / STEPS as f32) * FRAC_PI_2) * radius
    })
}

/// The outline, round its own middle, of the sticker at `offset` from the middle of its face.
fn sticker_outline(offset: Vec2) -> impl DoubleEndedIterator<Item = Vec2> {
    rounded_square(STICKER_HALF, move |signs| {
        // The 3x3x3's corner stickers stay square, as on real cubes.
        let points_inwards = (signs * offset).max_element() <= 0.0 && offset.length() < 1.2;
        if points_inwards { INNER_RADIUS } else { OUTER_RADIUS }
    })
}

/// A closed cubie of bare plastic. Each side is a grid whose border is bent round the bevel.
fn rounded_box() -> Mesh {
    let flat = CUBIE_HALF - BEVEL;
    let lines = [-CUBIE_HALF, -flat, flat, CUBIE_HALF];
    let mut mesh = Mesh::default();
    for [normal, right, down] in FRAMES.iter().map(axes) {
        let vertex = |(column, row): (usize, usize)| {
            let sharp = normal * CUBIE_HALF + right * lines[column] + down * lines[row];
            let inner = sharp.clamp(Vec3::splat(-flat), Vec3::splat(flat));
            let normal = (sharp - inner).normalize();
            Vertex { position: inner + normal * BEVEL, normal, slot: Slot::BODY }
        };
        for (x, y) in (0..9).map(|cell| (cell % 3, cell / 3)) {
            let [a, b, c, d] = [(x, y), (x, y + 1), (x + 1, y + 1), (x + 1, y)].map(vertex);
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    mesh
}

/// Axes that turn with a piece: the normals of the place's faces, from the `twist`-th on.
fn basis(place: usize, twist: usize) -> Mat3 {
    let faces: Vec<usize> = faces_of(place).collect();
    let frame = |index: usize| &FRAMES[faces[(index + twist) % faces.len()]];
    let second: IVec3 = if faces.len() == 1 { frame(0).right } else { frame(1).normal };
    Mat3::from_cols(frame(0).normal.as_vec3(), second.as_vec3(), frame(0).normal.cross(second).as_vec3())
}

fn rotation_of(state: &Pattern, piece: usize) -> Mat3 {
    basis(state.places[piece].into(), state.twists[piece].into()) * basis(piece, 0).transpose()
}

impl<const N: usize> Shape for SizedCube<N> {
    fn designs(&self) -> Vec<Design> {
        let swatch = |(name, colour, colour_blind): (&str, u32, u32)| Swatch {
            name: name.to_owned(),
            colour: Colour::hex(colour),
            colour_blind: Colour::hex(colour_blind),
        };
        vec![Design::new("SpeedCube", "cube", PALETTE.map(swatch).into())]
    }

    /// One for each piece, then the core.
    fn meshes(&self, _design: usize) -> Vec<Mesh> {
        (0..self.orbits().piece_count()).map(Self::cubie).chain([rounded_box()]).collect()
    }

    fn pose(&self, _design: usize, state: &Pattern, motion: Option<Motion>) -> Pose {
        let scale = Affine3A::from_scale(Vec3::splat(2.0 * HALF_WIDTH / N as f32));
        let spin = |place: usize| match motion {
            Some(Motion { mv, progress }) if layer_of(mv).holds(place) => {
                let angle = -FRAC_PI_2 * signed_quarters(mv) as f32 * progress;
                Affine3A::from_axis_angle(layer_of(mv).axis().as_vec3(), angle)
            }
            _ => Affine3A::IDENTITY,
        };
        let cubie = |(piece, place): (usize, &u8)| {
            let place = usize::from(*place);
            let at_rest = Affine3A::from_mat3_translation(rotation_of(state, piece), Self::middle_of(place));
            Instance {
                mesh: piece,
                world_from_mesh: scale * spin(place) * at_rest,
                piece: Some(piece as u32),
            }
        };
        let mut instances: Vec<Instance> = state.places.iter().enumerate().map(cubie).collect();
        let core = scale * Affine3A::from_scale(Vec3::splat(0.7));
        instances.push(Instance { mesh: instances.len(), world_from_mesh: core, piece: None });
        let label = |(face, frame): (usize, &Frame)| {
            let normal = frame.normal.as_vec3();
            Label { text: face_letter(face).into(), position: normal * HALF_WIDTH * 1.01, normal }
        };
        Pose { instances, labels: FRAMES.iter().enumerate().map(label).collect() }
    }

    fn net(&self, _design: usize, state: &Pattern) -> Net {
        Self::net_of(&self.colours(state).into_iter().map(slot_of).collect::<Vec<_>>())
    }

    fn moves_at(&self, _state: &Pattern, hit: Hit) -> Vec<Move> {
        let height = |face: &usize| FRAMES[*face].normal.as_vec3().dot(hit.point);
        let face = (0..FRAMES.len()).max_by(|a, b| height(a).total_cmp(&height(b)));
        face.into_iter().flat_map(|face| [turn(face, 1), turn(face, 3)]).collect()
    }

    fn resting_views(&self) -> Vec<Quat> {
        let onto_urf = Quat::from_rotation_y(0.6) * Quat::from_rotation_x(-0.55);
        self.solved_states().iter().map(|held| Quat::from_mat3(&rotation_of(held, 0)) * onto_urf).collect()
    }

    fn move_duration(&self, mv: Move) -> f32 {
        if signed_quarters(mv) == 2 { 1.5 } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Puzzle, Recipe, seeded};
    use crate::scene::solid;

    /// Where each sticker's middle is, and its colour.
    fn stickers<const N: usize>(cube: &SizedCube<N>, pose: &Pose) -> Vec<(Vec3, Slot)> {
        let on_piece = |piece: usize| {
            let world_from_mesh = pose.instances[piece].world_from_mesh;
            faces_of(piece).map(move |face| {
                (world_from_mesh.transform_point3(FRAMES[face].normal.as_vec3() / 2.0), slot_of(face))
            })
        };
        (0..cube.orbits().piece_count()).flat_map(on_piece).collect()
    }

    fn check_turns_end_on_the_net<const N: usize>(move_count: u32) {
        let cube = SizedCube::<N>::new();
        let state = cube.random_position(Recipe::Uniform, &mut seeded(5)).start;
        for mv in (0..move_count).map(Move) {
            let after = cube.after(&state, &[mv]).unwrap();
            for pose in [cube.pose(0, &state, Some(Motion { mv, progress: 1.0 })), cube.pose(0, &after, None)]
            {
                let drawn = stickers(&cube, &pose);
                for (facelet, colour) in cube.colours(&after).into_iter().enumerate() {
                    let [normal, right, down] = axes(&FRAMES[facelet / (N * N)]);
                    let offset = SizedCube::<N>::sticker_offset(facelet % (N * N)) * 2.0 / N as f32;
                    let point = (normal + right * offset.x + down * offset.y) * HALF_WIDTH;
                    assert!(
                        drawn.iter().any(|(at, slot)| at.distance(point) < 1e-3 && *slot == slot_of(colour))
                    );
                }
            }
        }
    }

    #[test]
    fn every_animated_move_ends_on_the_stickers_of_the_next_state() {
        check_turns_end_on_the_net::<3>(54);
        check_turns_end_on_the_net::<2>(27);
    }

    #[test]
    fn triangles_face_outwards_inside_the_unit_ball() {
        let cube = SizedCube::<3>::new();
        let meshes = cube.meshes(0);
        for instance in cube.pose(0, &cube.initial(), None).instances {
            for triangle in &meshes[instance.mesh].triangles {
                let corners = triangle.map(|vertex| vertex.position);
                assert!(solid::normal(&corners).dot(corners[0]) > 0.0);
                assert!(instance.world_from_mesh.transform_point3(corners[0]).length() < 1.0);
            }
        }
    }
}
