//! The designs: which solid each is cut from, and how its pieces are decorated.

use std::sync::OnceLock;

use glam::Vec3;

use super::polyhedron::{Kind, Polyhedron, slot};
use super::surface::{Patch, Surface, regular};
use crate::puzzles::pentultimate::geometry::{self, PENTAGONS, PIECES};
use crate::scene::{Design, Slot, solid};

/// The radius of the ball that touches the rhombic triacontahedron's edges, over its inradius.
const BALL_RADIUS: f32 = 1.051_462_2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Star,
    Shaft,
    Icosahedron,
    Rhombic,
    Ball,
    Plain,
}

impl Style {
    pub const SUPER: [Self; 5] = [Self::Star, Self::Shaft, Self::Icosahedron, Self::Rhombic, Self::Ball];

    pub fn design(self) -> Design {
        let name = match self {
            Self::Star => "CustomSuperDodecahedron",
            Self::Shaft => "OriginalSuperDodecahedron",
            Self::Icosahedron => "SuperIcosahedron",
            Self::Rhombic => "RhombicTriacontahedron",
            Self::Ball => "RoundedRhombicTriacontahedron",
            Self::Plain => "PlainDodecahedron",
        };
        let palette_name = match self.polyhedron().kind {
            Kind::Dodecahedron => "dodecahedron",
            Kind::Icosahedron => "icosahedron",
            Kind::RhombicTriacontahedron => "rhombic-triacontahedron",
        };
        Design { name, palette_name, palette: self.polyhedron().palette() }
    }

    pub fn polyhedron(self) -> &'static Polyhedron {
        static BUILT: [OnceLock<Polyhedron>; 3] = [const { OnceLock::new() }; 3];
        let kind = match self {
            Self::Star | Self::Shaft | Self::Plain => Kind::Dodecahedron,
            Self::Icosahedron => Kind::Icosahedron,
            Self::Rhombic | Self::Ball => Kind::RhombicTriacontahedron,
        };
        BUILT[kind as usize].get_or_init(|| Polyhedron::new(kind))
    }

    /// Every piece, at its home.
    pub fn pieces(self) -> &'static [Surface] {
        static BUILT: [OnceLock<Vec<Surface>>; 6] = [const { OnceLock::new() }; 6];
        BUILT[self as usize].get_or_init(|| (0..PIECES).map(|piece| self.piece(piece)).collect())
    }

    /// How far the middle of a pentagon piece is from the puzzle's centre.
    pub fn pentagon_height(self) -> f32 {
        if self == Self::Ball { 1.0 } else { self.polyhedron().surface_towards(geometry::centre(0)).length() }
    }

    fn piece(self, piece: usize) -> Surface {
        let solid = self.polyhedron();
        let mut surface = Surface::new(piece, |direction| solid.surface_towards(direction));
        for (face, polygon) in solid.faces.iter().enumerate() {
            let corners = surface.share_of(polygon, 0.0);
            if corners.is_empty() {
                continue;
            }
            let cell = Cell { solid, face, corners };
            match (self, PENTAGONS.contains(&piece)) {
                (Self::Star, true) => cell.add_star(&mut surface),
                (Self::Shaft, true) => cell.add_shaft(&mut surface),
                (Self::Icosahedron, false) => cell.add_quarters(&mut surface),
                (Self::Ball, _) => cell.add_sector(&mut surface, geometry::centre(piece)),
                _ => surface.add_sticker(&cell.corners, slot(face)),
            }
        }
        if self == Self::Ball {
            // With its vertices gone the solid is smaller, so it can be shown larger.
            let enlargement = 0.995 / (BALL_RADIUS * solid.inradius);
            for vertex in surface.mesh.triangles.iter_mut().flatten() {
                vertex.position *= enlargement;
            }
        }
        surface
    }
}

/// The part of one face that belongs to one piece.
struct Cell<'a> {
    solid: &'a Polyhedron,
    face: usize,
    corners: Vec<Vec3>,
}

impl Cell<'_> {
    /// Each corner between the midpoints of its two sides, and the colour of the face that it touches.
    fn sectors(&self) -> impl Iterator<Item = ([Vec3; 3], Slot)> {
        let count = self.corners.len();
        self.corners.iter().enumerate().map(move |(index, &corner)| {
            let [before, after] =
                [count - 1, 1].map(|step| self.corners[(index + step) % count].midpoint(corner));
            ([before, corner, after], slot(self.solid.face_beyond(self.face, corner)))
        })
    }

    fn face_centre(&self) -> Vec3 {
        self.solid.normals[self.face] * self.solid.inradius
    }

    /// A star in the piece's own colour. Its neighbours' colours flank its points and fill its hub.
    fn add_star(&self, surface: &mut Surface) {
        const NOTCH: f32 = 0.72;
        const HUB: f32 = 0.32;
        let centre = self.face_centre();
        for ([before, corner, after], neighbour) in self.sectors() {
            let [notch_before, notch_after] = [before, after].map(|side| centre.lerp(side, NOTCH));
            let [hub_before, hub_after] = [before, after].map(|side| centre.lerp(side, HUB));
            surface.add_sticker(&[before, corner, notch_before], neighbour);
            surface.add_sticker(&[corner, after, notch_after], neighbour);
            surface.add_sticker(&[centre, hub_before, hub_after], neighbour);
            surface.add_sticker(&[hub_before, notch_before, corner, notch_after, hub_after], slot(self.face));
        }
    }

    /// A rim round a tapering shaft, with a disc on each wall in the colour of the neighbour behind it.
    fn add_shaft(&self, surface: &mut Surface) {
        const MOUTH: f32 = 0.8;
        const FLOOR: f32 = 0.3;
        const DEPTH: f32 = 0.17;
        const DISC_RADIUS: f32 = 0.095;
        let (own, centre, up) = (slot(self.face), self.face_centre(), self.solid.normals[self.face]);
        let rim = surface.add_border(&self.corners, own);
        let lift = (rim[0] - centre).project_onto(up);
        let at_mouth = |side: Vec3| centre.lerp(side, MOUTH) + lift;
        let at_floor = |side: Vec3| centre.lerp(side, FLOOR) - up * DEPTH;
        let sides: Vec<Vec3> = self.sectors().map(|([before, ..], _)| before).collect();
        let mouth: Vec<Vec3> = sides.iter().copied().map(at_mouth).collect();
        surface.add_ring(&rim, &mouth, own);
        surface.patches.push(Patch { outline: mouth, slot: Slot::BODY });
        surface.add_patch(sides.into_iter().map(at_floor).collect(), own);
        for ([before, _, after], neighbour) in self.sectors() {
            let wall = [at_mouth(before), at_mouth(after), at_floor(after), at_floor(before)];
            let spoke = (after - before).normalize() * DISC_RADIUS;
            let disc = regular(solid::centre(&wall), solid::normal(&wall), spoke, 24);
            surface.add_ring(&wall, &disc, Slot::BODY);
            surface.add_patch(disc, neighbour);
        }
    }

    /// A triangle in four: its own colour in the middle and the adjoining face's at each corner.
    fn add_quarters(&self, surface: &mut Surface) {
        let middle: Vec<Vec3> = self.sectors().map(|([before, ..], _)| before).collect();
        surface.add_sticker(&middle, slot(self.face));
        self.sectors().for_each(|(corner, neighbour)| surface.add_sticker(&corner, neighbour));
    }

    /// A sector of the rhombus's inscribed disc, and the ball between it and the piece's middle.
    fn add_sector(&self, surface: &mut Surface, piece_centre: Vec3) {
        const STEPS: u8 = 10;
        let centre = self.face_centre();
        // The cell is a kite: the face's centre, where a cut meets an edge, a vertex, and the other such point.
        let start = self.corners.iter().position(|corner| corner.distance(centre) < 1e-3).unwrap_or(0);
        let [from, to] = [1, 3].map(|step| self.corners[(start + step) % self.corners.len()] - centre);
        let angle = |step: u8| from.angle_between(to) * f32::from(step) / f32::from(STEPS);
        let up = self.solid.normals[self.face];
        let arc: Vec<Vec3> = (0..=STEPS).map(|step| centre + from.rotate_axis(up, angle(step))).collect();
        surface.add_sticker(&[&[centre], &arc[..]].concat(), slot(self.face));
        surface.add_dome(&arc, piece_centre * BALL_RADIUS * self.solid.inradius);
    }
}
