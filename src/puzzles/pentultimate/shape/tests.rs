//! Every design is made of closed pieces, shows every twist, and moves as the model does.

use std::collections::HashSet;

use glam::Vec3;

use super::*;
use crate::model::{Puzzle, Recipe, seeded};
use crate::scene::{Slot, solid};

#[test]
fn every_piece_is_closed_faces_out_and_fits_the_unit_ball() {
    for style in DesignStyle::SUPER.into_iter().chain([DesignStyle::Plain]) {
        for piece in style.pieces() {
            let triangles =
                || piece.mesh.triangles.iter().map(|triangle| triangle.map(|vertex| vertex.position));
            let area: Vec3 = triangles().map(|[a, b, c]| (b - a).cross(c - a)).sum();
            assert!(area.length() < 1e-4, "{style:?} has a hole of {area}");
            assert!(triangles().all(|[a, b, c]| a.dot(b.cross(c)) > -1e-6), "{style:?} is inside out");
            assert!(triangles().flatten().all(|point| point.length() <= 1.001), "{style:?}");
        }
    }
}

#[test]
fn every_corner_of_a_piece_has_its_own_colour() {
    for style in DesignStyle::SUPER {
        for (piece, surface) in style.pieces().iter().enumerate() {
            let slots: HashSet<Slot> = surface.patches.iter().map(|patch| patch.slot).collect();
            assert!(slots.len() >= geometry::sides(piece).into(), "{style:?} hides the twist of {piece}");
        }
        let palette = style.design().palette;
        assert_eq!(palette.iter().map(|swatch| &swatch.name).collect::<HashSet<_>>().len(), palette.len());
        assert_eq!(
            palette.iter().map(|swatch| swatch.colour_blind).collect::<HashSet<_>>().len(),
            palette.len()
        );
    }
}

#[test]
fn a_finished_motion_looks_like_the_next_state() {
    let puzzle = Pentultimate::new();
    let state = puzzle.random_position(Recipe::Uniform, &mut seeded(3)).start;
    for mv in Turn::all().map(Turn::to_move) {
        let finished = puzzle.pose(0, &state, Some(Motion { mv, progress: 1.0 }));
        let next = puzzle.pose(0, &puzzle.after(&state, &[mv]).unwrap(), None);
        for (finished, next) in finished.instances.iter().zip(&next.instances) {
            assert!(finished.world_from_mesh.abs_diff_eq(next.world_from_mesh, 1e-4));
        }
    }
}

#[test]
fn the_opening_view_shows_a_among_b_i_e_f_k_clockwise() {
    let puzzle = Pentultimate::new();
    let clicked = (0..5_u8).map(|step| {
        let on_screen = geometry::clockwise(Vec3::Z, f32::from(step) / 5.0) * Vec3::new(0.0, 0.7, 0.4);
        let point = puzzle.resting_views()[0] * on_screen;
        puzzle.moves_at(&puzzle.initial(), Hit { piece: None, point, normal: point })[0]
    });
    assert_eq!(puzzle.format_moves(&clicked.collect::<Vec<_>>()), "B I E F K");
}

#[test]
fn no_two_faces_of_a_net_overlap() {
    let puzzle = Pentultimate::new();
    for (design, style) in DesignStyle::SUPER.into_iter().enumerate() {
        let net = puzzle.net(design, &puzzle.initial());
        let faces = net.polygons.iter().filter(|polygon| polygon.site.is_none());
        let faces: Vec<Vec<Vec3>> =
            faces.map(|face| face.corners.iter().rev().map(|corner| corner.extend(0.0)).collect()).collect();
        assert_eq!(faces.len(), style.polyhedron().faces.len());
        let lies_outside = |face: &[Vec3], other: &[Vec3]| {
            solid::edges(face)
                .any(|(from, to)| other.iter().all(|point| (to - from).cross(*point - from).z < 1e-3))
        };
        for (index, a) in faces.iter().enumerate() {
            assert!(faces[..index].iter().all(|b| lies_outside(a, b) || lies_outside(b, a)), "{style:?}");
        }
    }
}
