//! The ways to decorate the part of one face that belongs to one piece.
//!
//! A piece that lies within a single face would not show its twist. So its decoration includes the
//! colour of the neighbouring face at each of its corners.

use glam::Vec3;

use super::polyhedron::{Polyhedron, face_slot};
use super::surface::{ColourPatch, PieceSurface, regular_polygon};
use crate::scene::{Slot, solid};

/// The radius of the ball that touches the rhombic triacontahedron's edges, over its inradius.
pub(super) const BALL_RADIUS: f32 = 1.051_462_2;

/// The part of one face that belongs to one piece.
pub(super) struct FacePart<'a> {
    pub solid: &'a Polyhedron,
    pub face: usize,
    pub corners: Vec<Vec3>,
}

/// One corner of a [`FacePart`], with the midpoints of the sides before and after it.
struct PartCorner {
    before: Vec3,
    tip: Vec3,
    after: Vec3,
    /// The colour of the other face that the tip touches.
    neighbour: Slot,
}

impl FacePart<'_> {
    pub fn add_one_sticker(&self, surface: &mut PieceSurface) {
        surface.add_sticker(&self.corners, self.colour());
    }

    /// A star in the piece's own colour. Its neighbours' colours flank its points and fill its hub.
    pub fn add_star(&self, surface: &mut PieceSurface) {
        // Both are shares of the way from the centre to the middle of a side.
        const NOTCH: f32 = 0.72;
        const HUB: f32 = 0.32;

        let centre = self.face_centre();
        for PartCorner { before, tip, after, neighbour } in self.part_corners() {
            let notch_before = centre.lerp(before, NOTCH);
            let notch_after = centre.lerp(after, NOTCH);
            let hub_before = centre.lerp(before, HUB);
            let hub_after = centre.lerp(after, HUB);

            surface.add_sticker(&[before, tip, notch_before], neighbour);
            surface.add_sticker(&[tip, after, notch_after], neighbour);
            surface.add_sticker(&[centre, hub_before, hub_after], neighbour);
            surface.add_sticker(&[hub_before, notch_before, tip, notch_after, hub_after], self.colour());
        }
    }

    /// A rim round a tapering shaft, with a disc on each wall in the colour of the neighbour behind it.
    pub fn add_shaft(&self, surface: &mut PieceSurface) {
        // The first two are shares of the way from the centre to the middle of a side.
        const MOUTH: f32 = 0.8;
        const FLOOR: f32 = 0.3;
        const DEPTH: f32 = 0.17;
        const DISC_RADIUS: f32 = 0.095;
        const DISC_CORNERS: u8 = 24;

        let centre = self.face_centre();
        let up = self.solid.normals[self.face];
        let corners = self.part_corners();
        let rim = surface.add_border(&self.corners, self.colour());
        let lift = (rim[0] - centre).project_onto(up);

        let mut mouth = Vec::new();
        let mut floor = Vec::new();
        for corner in &corners {
            mouth.push(centre.lerp(corner.before, MOUTH) + lift);
            floor.push(centre.lerp(corner.before, FLOOR) - up * DEPTH);
        }

        // On the net, the walls show as a black mouth that the floor and the discs then cover.
        surface.add_ring(&rim, &mouth, self.colour());
        surface.patches.push(ColourPatch { outline: mouth.clone(), slot: Slot::BODY });
        surface.add_patch(floor.clone(), self.colour());

        for (this, corner) in corners.iter().enumerate() {
            let next = (this + 1) % corners.len();
            let wall = [mouth[this], mouth[next], floor[next], floor[this]];
            let spoke = (corner.after - corner.before).normalize() * DISC_RADIUS;
            let disc = regular_polygon(solid::centre(&wall), solid::normal(&wall), spoke, DISC_CORNERS);

            surface.add_ring(&wall, &disc, Slot::BODY);
            surface.add_patch(disc, corner.neighbour);
        }
    }

    /// A triangle in four: its own colour in the middle and the adjoining face's at each corner.
    pub fn add_quarters(&self, surface: &mut PieceSurface) {
        let corners = self.part_corners();
        let middle: Vec<Vec3> = corners.iter().map(|corner| corner.before).collect();
        surface.add_sticker(&middle, self.colour());

        for PartCorner { before, tip, after, neighbour } in corners {
            surface.add_sticker(&[before, tip, after], neighbour);
        }
    }

    /// A sector of the rhombus's inscribed disc, and the ball between it and the piece's middle.
    pub fn add_disc_sector(&self, surface: &mut PieceSurface, piece_centre: Vec3) {
        const ARC_STEPS: u8 = 10;
        const SAME_POINT: f32 = 1e-3;

        // The part is a kite: the face's centre, a point where a cut meets an edge, a vertex, and
        // the other such point. The arc runs from the one such point to the other.
        let centre = self.face_centre();
        let at_centre = (self.corners.iter())
            .position(|corner| corner.distance(centre) < SAME_POINT)
            .expect("two cuts cross at the centre of each rhombus");
        let arc_start = self.corners[(at_centre + 1) % self.corners.len()] - centre;
        let arc_end = self.corners[(at_centre + 3) % self.corners.len()] - centre;

        let up = self.solid.normals[self.face];
        let mut arc = Vec::new();
        for step in 0..=ARC_STEPS {
            let angle = arc_start.angle_between(arc_end) * f32::from(step) / f32::from(ARC_STEPS);
            arc.push(centre + arc_start.rotate_axis(up, angle));
        }

        surface.add_sticker(&[&[centre], &arc[..]].concat(), self.colour());
        surface.add_dome(&arc, piece_centre * BALL_RADIUS * self.solid.inradius);
    }

    fn colour(&self) -> Slot {
        face_slot(self.face)
    }

    fn face_centre(&self) -> Vec3 {
        self.solid.normals[self.face] * self.solid.inradius
    }

    fn part_corners(&self) -> Vec<PartCorner> {
        let count = self.corners.len();
        let mut part_corners = Vec::new();
        for (index, &tip) in self.corners.iter().enumerate() {
            part_corners.push(PartCorner {
                before: self.corners[(index + count - 1) % count].midpoint(tip),
                tip,
                after: self.corners[(index + 1) % count].midpoint(tip),
                neighbour: face_slot(self.solid.face_beyond(self.face, tip)),
            });
        }
        part_corners
    }
}
