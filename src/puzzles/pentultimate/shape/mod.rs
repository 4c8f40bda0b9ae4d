//! How the Pentultimate looks, in each of its designs.

mod design;
mod net;
mod polyhedron;
mod surface;
#[cfg(test)]
mod tests;

use glam::{Affine3A, Quat};

use super::geometry::{self, Address, PENTAGONS, PIECES};
use super::{Pentultimate, Turn};
use crate::model::Move;
use crate::puzzles::twisty::Pattern;
use crate::scene::{Design, Hit, Instance, Label, Mesh, Motion, Net, Pose, Shape};
use design::Style;

impl Pentultimate {
    /// The plain puzzle forgets its pentagons' twists, so it cannot use a design that shows them.
    fn styles(&self) -> &'static [Style] {
        if self.is_plain() { &[Style::Plain] } else { &Style::SUPER }
    }

    fn style(&self, design: usize) -> Style {
        *self.styles().get(design).unwrap_or(&self.styles()[0])
    }
}

/// The rotation that carries a piece from its home to where it is.
fn placing(state: &Pattern, piece: usize) -> Quat {
    geometry::frame(state.places[piece].into(), state.twists[piece]) * geometry::frame(piece, 0).inverse()
}

impl Shape for Pentultimate {
    fn designs(&self) -> Vec<Design> {
        self.styles().iter().map(|style| style.design()).collect()
    }

    fn meshes(&self, design: usize) -> Vec<Mesh> {
        self.style(design).pieces().iter().map(|piece| piece.mesh.clone()).collect()
    }

    fn pose(&self, design: usize, state: &Pattern, motion: Option<Motion>) -> Pose {
        let instance = |piece: usize| {
            let turning = motion
                .map(|motion| (Turn::of_move(motion.mv), motion.progress))
                .filter(|(turn, _)| geometry::in_half(turn.face(), state.places[piece].into()))
                .map_or(Quat::IDENTITY, |(turn, progress)| turn.rotation(progress));
            let world_from_mesh = Affine3A::from_quat(turning * placing(state, piece));
            Instance { mesh: piece, world_from_mesh, piece: Some(piece as u32) }
        };
        let height = self.style(design).pentagon_height();
        let label = |face: usize| {
            let normal = geometry::centre(face);
            Label { text: geometry::place_name(face), position: normal * height, normal }
        };
        Pose { instances: (0..PIECES).map(instance).collect(), labels: PENTAGONS.map(label).collect() }
    }

    fn net(&self, design: usize, state: &Pattern) -> Net {
        net::draw(self.style(design), state)
    }

    fn moves_at(&self, _state: &Pattern, hit: Hit) -> Vec<Move> {
        let turn = Turn::new(geometry::nearest(PENTAGONS, hit.point), 1);
        vec![turn.to_move(), turn.inverse().to_move()]
    }

    fn resting_views(&self) -> Vec<Quat> {
        Address::all().map(Address::world_from_view).collect()
    }

    fn move_duration(&self, mv: Move) -> f32 {
        Turn::of_move(mv).signed_fifths().abs().into()
    }
}
