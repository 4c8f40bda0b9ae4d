//! The designs: which solid each is cut from, and which decoration each kind of piece gets.

use std::sync::OnceLock;

use super::decoration::{BALL_RADIUS, FacePart};
use super::polyhedron::{Polyhedron, SolidKind};
use super::surface::PieceSurface;
use crate::puzzles::pentultimate::geometry::{self, PENTAGONS, PIECES};
use crate::scene::Design;

/// How much of the unit ball the rounded design fills.
const ROUNDED_SIZE: f32 = 0.995;

/// One for each [`Design`], named for what it looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DesignStyle {
    Star,
    Shaft,
    Icosahedron,
    Rhombic,
    Ball,
    Plain,
}

impl DesignStyle {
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

        // Designs that are cut from the same solid share its palette.
        let palette_name = match self.polyhedron().kind {
            SolidKind::Dodecahedron => "dodecahedron",
            SolidKind::Icosahedron => "icosahedron",
            SolidKind::RhombicTriacontahedron => "rhombic-triacontahedron",
        };
        Design::new(name, palette_name, self.polyhedron().palette())
    }

    pub fn polyhedron(self) -> &'static Polyhedron {
        static BUILT: [OnceLock<Polyhedron>; 3] = [const { OnceLock::new() }; 3];
        let kind = match self {
            Self::Star | Self::Shaft | Self::Plain => SolidKind::Dodecahedron,
            Self::Icosahedron => SolidKind::Icosahedron,
            Self::Rhombic | Self::Ball => SolidKind::RhombicTriacontahedron,
        };
        BUILT[kind as usize].get_or_init(|| Polyhedron::new(kind))
    }

    /// Every piece, at its home.
    pub fn pieces(self) -> &'static [PieceSurface] {
        static BUILT: [OnceLock<Vec<PieceSurface>>; 6] = [const { OnceLock::new() }; 6];
        BUILT[self as usize].get_or_init(|| (0..PIECES).map(|piece| self.piece(piece)).collect())
    }

    /// How far the middle of a pentagon piece is from the puzzle's centre.
    pub fn pentagon_height(self) -> f32 {
        if self == Self::Ball { 1.0 } else { self.polyhedron().surface_towards(geometry::centre(0)).length() }
    }

    fn piece(self, piece: usize) -> PieceSurface {
        let solid = self.polyhedron();
        let is_pentagon = PENTAGONS.contains(&piece);
        let mut surface = PieceSurface::new(piece, solid);

        for (face, polygon) in solid.faces.iter().enumerate() {
            let corners = surface.share_of(polygon, 0.0);
            if corners.is_empty() {
                continue;
            }

            let part = FacePart { solid, face, corners };
            match self {
                Self::Star if is_pentagon => part.add_star(&mut surface),
                Self::Shaft if is_pentagon => part.add_shaft(&mut surface),
                Self::Icosahedron if !is_pentagon => part.add_quarters(&mut surface),
                Self::Ball => part.add_disc_sector(&mut surface, geometry::centre(piece)),
                _ => part.add_one_sticker(&mut surface),
            }
        }

        // With its vertices gone the solid is smaller, so it can be shown larger.
        if self == Self::Ball {
            let enlargement = ROUNDED_SIZE / (BALL_RADIUS * solid.inradius);
            for vertex in surface.mesh.triangles.iter_mut().flatten() {
                vertex.position *= enlargement;
            }
        }
        surface
    }
}
