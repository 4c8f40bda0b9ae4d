//! The three solids that the designs are cut from, with a colour for each face.

use glam::Vec3;

use crate::puzzles::pentultimate::geometry::{self, GOLDEN_RATIO, PENTAGONS, TRIANGLES};
use crate::scene::solid::{self, HalfSpace};
use crate::scene::{Slot, Swatch};
use crate::settings::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SolidKind {
    Dodecahedron,
    Icosahedron,
    RhombicTriacontahedron,
}

/// A solid whose vertices lie within the unit ball, with room for the stickers' relief.
pub(super) struct Polyhedron {
    pub kind: SolidKind,
    pub normals: Vec<Vec3>,
    pub faces: Vec<Vec<Vec3>>,
    /// How far each face is from the centre.
    pub inradius: f32,
}

impl Polyhedron {
    pub fn new(kind: SolidKind) -> Self {
        let (normals, inradius): (Vec<Vec3>, f32) = match kind {
            SolidKind::Dodecahedron => (PENTAGONS.map(geometry::centre).collect(), 0.79),
            SolidKind::Icosahedron => (TRIANGLES.map(geometry::centre).collect(), 0.79),
            SolidKind::RhombicTriacontahedron => (rhombus_normals(), 0.85),
        };

        let planes: Vec<_> = normals.iter().map(|&normal| HalfSpace { normal, offset: inradius }).collect();
        Self { kind, faces: solid::faces(&planes), normals, inradius }
    }

    /// The face that a ray from the centre leaves by.
    pub fn face_towards(&self, direction: Vec3) -> usize {
        (0..self.normals.len())
            .max_by(|a, b| self.normals[*a].dot(direction).total_cmp(&self.normals[*b].dot(direction)))
            .expect("a solid has faces")
    }

    /// Where that ray leaves.
    pub fn surface_towards(&self, direction: Vec3) -> Vec3 {
        direction * self.inradius / self.normals[self.face_towards(direction)].dot(direction)
    }

    /// The face that adjoins `face` at `edge_point`.
    pub fn face_beyond(&self, face: usize, edge_point: Vec3) -> usize {
        // Both faces are equally near the edge, so a small step away from this one decides.
        self.face_towards(edge_point - 0.1 * self.normals[face])
    }

    /// The body's colour, then each face's, named by the pentagons that the face touches.
    pub fn palette(&self) -> Vec<Swatch> {
        let (usual, colour_blind): (&[u32], &[u32]) = match self.kind {
            SolidKind::Dodecahedron => (&DODECAHEDRON[0], &DODECAHEDRON[1]),
            SolidKind::Icosahedron => (&ICOSAHEDRON[0], &ICOSAHEDRON[1]),
            SolidKind::RhombicTriacontahedron => (&TRIACONTAHEDRON[0], &TRIACONTAHEDRON[1]),
        };

        let black = Colour::hex(0);
        let mut palette = vec![Swatch { name: "body".to_owned(), colour: black, colour_blind: black }];
        for (face, normal) in self.normals.iter().enumerate() {
            palette.push(Swatch {
                name: geometry::letters_at(*normal),
                colour: Colour::hex(usual[face]),
                colour_blind: Colour::hex(colour_blind[face]),
            });
        }
        palette
    }
}

/// Where a face's colour is in [`Polyhedron::palette`].
pub(super) fn face_slot(face: usize) -> Slot {
    Slot(face as u16 + 1)
}

/// For each direction along each axis: the face there, and then the four around it.
fn rhombus_normals() -> Vec<Vec3> {
    let p = GOLDEN_RATIO;
    let mut normals = Vec::new();
    for shift in 0..3 {
        for x in [1.0, -1.0] {
            normals.push(geometry::shifted_direction([x, 0.0, 0.0], shift));
            for (y, z) in [(1.0, p), (1.0, -p), (-1.0, p), (-1.0, -p)] {
                normals.push(geometry::shifted_direction([x * p * p, y, z], shift));
            }
        }
    }
    normals
}

// Each table has the usual colours, which are those of ClydeHobart's Pentultimate Solver, then the
// colour-blind ones. Those are spread as far apart in Oklab as a search could get them under normal
// vision and simulated protanopia, deuteranopia and tritanopia at once, adjoining faces twice as far.

#[rustfmt::skip]
const DODECAHEDRON: [[u32; 12]; 2] = [
    [0xffffff, 0x0000ff, 0x80c0ff, 0x808080, 0x008000, 0x800080,
     0xff80ff, 0x80ff00, 0xff0000, 0xffffa0, 0xffff00, 0xff8000],
    [0x4c00ff, 0x801a66, 0xe6b200, 0x3300b2, 0xb2ffff, 0xb20000,
     0xffff00, 0xe63300, 0xe68066, 0x3399ff, 0xb2cce6, 0x6680b2],
];

#[rustfmt::skip]
const ICOSAHEDRON: [[u32; 20]; 2] = [
    [0xff9595, 0xeaff95, 0x15006a, 0x006a6a, 0x95bfff, 0x1f78ff, 0xe08700, 0x6a4000, 0xd21fff, 0xe00087,
     0x1fff78, 0x2de000, 0xea95ff, 0x95ffbf, 0xff1f1f, 0xd2ff1f, 0x2d00e0, 0x00e0e0, 0x6a0040, 0x156a00],
    [0xffffff, 0x801a66, 0xffccff, 0x004c00, 0xb2ffb2, 0x8066ff, 0x0000cc, 0x80ccb2, 0xe6b266, 0x001aff,
     0x804cb2, 0xccb2ff, 0x4c99e6, 0xe68000, 0xb28099, 0xff3366, 0x660099, 0x4cff00, 0x996600, 0xb23380],
];

#[rustfmt::skip]
const TRIACONTAHEDRON: [[u32; 30]; 2] = [
    [0xffa5a5, 0xeda5ff, 0xedffa5, 0xff5abd, 0xffbd5a, 0x005a5a, 0x0042a5, 0x00a542, 0x12005a, 0x125a00,
     0x5affff, 0xa5c9ff, 0x00b3ff, 0xa5ffc9, 0x00ffb3, 0xa50000, 0xff004d, 0x5a0036, 0xff4d00, 0x5a3600,
     0x8000ff, 0x7b5aff, 0xff00e6, 0x0019ff, 0x8400a5, 0x7fff00, 0x7bff5a, 0xffe600, 0x00ff19, 0x84a500],
    [0xb26633, 0xffffff, 0xcce6ff, 0xcc80ff, 0x1ae600, 0x999900, 0x0000ff, 0x664c99, 0x004c00, 0x339999,
     0x99ffcc, 0xccb2ff, 0x661a80, 0x1acc00, 0xe69980, 0xffe699, 0x994c1a, 0x99cccc, 0x8066b2, 0x9933cc,
     0x4c00b2, 0x1a8080, 0x33ff00, 0x80b2b2, 0x8080cc, 0xe6cc80, 0x991a33, 0xcc8066, 0xb24cff, 0x006666],
];
