//! How a packing looks: the target as a frame, with the loose pieces in a ring round it.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, IVec3, Mat3, Quat, Vec3};

use super::geometry::Turn;
use super::{Board, Packing, mesh};
use crate::model::Move;
use crate::scene::{Design, Hit, Instance, Mesh, Motion, Net, Pose, Shape, Slot, Swatch};
use crate::settings::Colour;

pub(super) const FRAME: Slot = Slot(1);
pub(super) const EMPTY_CELL: Slot = Slot(2);
pub(super) const OPTIONAL_CELL: Slot = Slot(3);
const FIXED_COLOURS: [(&str, u32); 4] =
    [("body", 0x1c1e22), ("frame", 0x8d96a3), ("empty", 0xc9ced6), ("optional", 0xeef0f3)];
/// Each with its twin for colour-blind eyes, which differ in lightness more than in hue.
const PIECE_COLOURS: [[u32; 2]; 16] = [
    [0xe6483d, 0xe69f00],
    [0x3f8fe0, 0x56b4e9],
    [0xf5c832, 0x009e73],
    [0x43b05c, 0xf0e442],
    [0xa265d6, 0x2a7fc0],
    [0xf58b2e, 0xd55e00],
    [0x35c9c4, 0xcc79a7],
    [0xf08cc0, 0xf4f4f4],
    [0xa9d640, 0x8f7ae5],
    [0xb07548, 0x999933],
    [0x6670e8, 0xb9e2f5],
    [0xf2e3b8, 0xb2456e],
    [0x2c9184, 0xffd9a0],
    [0xc93f86, 0x7fd6b8],
    [0xa5cdf5, 0x8a8a8a],
    [0x8f9440, 0xa8703a],
];
/// For the colours that restrict where a piece may lie.
const MARK_COLOURS: [u32; 8] =
    [0x000000, 0xffffff, 0xb00020, 0x0038c0, 0x006b2d, 0xffe600, 0x7a00a8, 0x00d8e8];

const TARGET_RADIUS: f32 = 0.7;
const RING_RADIUS: f32 = 0.85;
/// With more kinds of piece than this, the loose ones would be too small to see.
const MAX_IN_RING: usize = 48;

pub(super) fn piece_slot(piece: usize) -> Slot {
    Slot((FIXED_COLOURS.len() + piece % PIECE_COLOURS.len()) as u16)
}

pub(super) fn mark_slot(colour: u8) -> Slot {
    let first = FIXED_COLOURS.len() + PIECE_COLOURS.len();
    Slot((first + usize::from(colour.saturating_sub(1)) % MARK_COLOURS.len()) as u16)
}

/// A turn, or for a reflection what is left of it after [`Turn::MIRROR`].
fn rotation_of(turn: Turn) -> Quat {
    let flip = if turn.is_rotation() { 1 } else { -1 };
    let [x, y, z] = [[flip, 0, 0], [0, 1, 0], [0, 0, 1]].map(|axis| IVec3::from(turn.apply(axis)).as_vec3());
    Quat::from_mat3(&Mat3::from_cols(x, y, z))
}

/// A similarity, in parts that can be blended.
#[derive(Clone, Copy)]
struct Stance {
    scale: f32,
    rotation: Quat,
    centre: Vec3,
}

impl Packing {
    /// For each piece, the number that its first copy has in a pose; then the total.
    pub(super) fn first_copies(&self) -> Vec<u32> {
        let mut firsts = vec![0];
        for piece in &self.blueprint.pieces {
            let shown = piece.max.min((self.target.len() / piece.voxels.len()) as u32 + 1);
            firsts.push(firsts[firsts.len() - 1] + shown);
        }
        firsts
    }

    /// The number in a pose of each placed piece.
    pub(super) fn copy_numbers(&self, board: &Board) -> Vec<u32> {
        let mut next = self.first_copies();
        let number = |mv: &Move| {
            let next = &mut next[self.placements[*mv].piece()];
            std::mem::replace(next, *next + 1)
        };
        board.placed.iter().map(number).collect()
    }

    /// World units to a cell.
    fn cell_scale(&self) -> f32 {
        TARGET_RADIUS * 2.0 / IVec3::from(self.target.size).as_vec3().length()
    }

    /// Looks along the target's shortest axis, tilted enough to show its depth.
    fn opening_view(&self) -> Quat {
        let facing = match self.target.size {
            [_, _, 1] => Quat::IDENTITY,
            [_, 1, _] => Quat::from_rotation_x(-PI / 2.0),
            [1, _, _] => Quat::from_rotation_y(PI / 2.0),
            _ => return Quat::from_rotation_y(0.6) * Quat::from_rotation_x(-0.45),
        };
        facing * Quat::from_rotation_y(0.15) * Quat::from_rotation_x(-0.25)
    }

    fn in_target(&self, mv: Move) -> Stance {
        let placement = self.placements[mv];
        let size = IVec3::from(self.placements.orientation(placement).size).as_vec3();
        let corner = (IVec3::from(placement.corner) - IVec3::from(self.target.least)).as_vec3();
        let centre = corner + (size - IVec3::from(self.target.size).as_vec3()) / 2.0;
        let scale = self.cell_scale();
        Stance { scale, rotation: rotation_of(placement.turn), centre: centre * scale }
    }

    /// Where the loose pieces wait: like the hours on a clock, seen from the opening view.
    fn ring(&self) -> impl Fn(usize) -> Stance {
        let count = self.blueprint.pieces.len() as f32;
        let diagonals =
            self.placements.orientations.iter().map(|all| IVec3::from(all[0].size).as_vec3().length());
        let room = (2.0 * (1.0 - RING_RADIUS)).min(TAU * RING_RADIUS / count);
        let scale = (room / diagonals.fold(1.0, f32::max)).min(self.cell_scale());
        let view = self.opening_view();
        move |piece| {
            let (sin, cos) = (TAU * piece as f32 / count).sin_cos();
            Stance { scale, rotation: Quat::IDENTITY, centre: view * Vec3::new(sin, cos, 0.0) * RING_RADIUS }
        }
    }

    fn mesh_of(&self, mv: Move) -> usize {
        let placement = self.placements[mv];
        1 + placement.piece() + if placement.turn.is_rotation() { 0 } else { self.blueprint.pieces.len() }
    }
}

impl Shape for Packing {
    fn designs(&self) -> Vec<Design> {
        let swatch = |name: String, [colour, colour_blind]: [u32; 2]| Swatch {
            name,
            colour: Colour::hex(colour),
            colour_blind: Colour::hex(colour_blind),
        };
        let fixed = FIXED_COLOURS.map(|(name, colour)| swatch(name.to_owned(), [colour; 2]));
        let pieces =
            (1..).zip(PIECE_COLOURS).map(|(number, colours)| swatch(format!("piece-{number}"), colours));
        let marks =
            (1..).zip(MARK_COLOURS).map(|(number, colour)| swatch(format!("colour-{number}"), [colour; 2]));
        let palette = fixed.into_iter().chain(pieces).chain(marks).collect();
        vec![Design { name: "blocks", palette_name: "packing", palette }]
    }

    /// The frame, each piece, and then each piece mirrored where that is allowed.
    fn meshes(&self, _design: usize) -> Vec<Mesh> {
        let turns = [Turn::IDENTITY, Turn::MIRROR].into_iter().take(1 + usize::from(self.blueprint.mirrors));
        let pieces = turns.flat_map(|turn| {
            let pieces = self.blueprint.pieces.iter().enumerate();
            pieces.map(move |(index, piece)| mesh::solid(&turn.shape(&piece.voxels), piece_slot(index)))
        });
        let thickness = (0.003 / self.cell_scale()).min(0.04);
        [mesh::frame(&self.target.voxels, thickness)].into_iter().chain(pieces).collect()
    }

    fn pose(&self, _design: usize, board: &Board, motion: Option<Motion>) -> Pose {
        let instance = |mesh, piece, Stance { scale, rotation, centre }| Instance {
            mesh,
            piece,
            world_from_mesh: Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, centre),
        };
        let frame = Stance { scale: self.cell_scale(), rotation: Quat::IDENTITY, centre: Vec3::ZERO };
        let mut instances = vec![instance(0, None, frame)];
        let placed = board.placed.iter().zip(self.copy_numbers(board));
        instances.extend(
            placed.map(|(mv, number)| instance(self.mesh_of(*mv), Some(number), self.in_target(*mv))),
        );

        let (ring, firsts, mut copies) = (self.ring(), self.first_copies(), board.copies.clone());
        if let Some(Motion { mv, progress }) = motion {
            let piece = self.placements[mv].piece();
            let (from, to) = (ring(piece), self.in_target(mv));
            // It swings out in front of the target, so as to pass through fewer pieces.
            let swing = self.opening_view() * Vec3::Z * (PI * progress).sin() * 0.25;
            let stance = Stance {
                scale: from.scale + (to.scale - from.scale) * progress,
                rotation: from.rotation.slerp(to.rotation, progress),
                centre: from.centre.lerp(to.centre, progress) + swing,
            };
            instances.push(instance(self.mesh_of(mv), Some(firsts[piece] + copies[piece]), stance));
            copies[piece] += 1;
        }
        if copies.len() <= MAX_IN_RING {
            let next_copies =
                copies.iter().enumerate().map(|(piece, copies)| (piece, firsts[piece] + copies));
            let loose = next_copies.filter(|(piece, number)| *number < firsts[piece + 1]);
            instances.extend(loose.map(|(piece, number)| instance(1 + piece, Some(number), ring(piece))));
        }
        Pose { instances, labels: Vec::new() }
    }

    fn net(&self, _design: usize, board: &Board) -> Net {
        self.layers_net(board)
    }

    /// A click on a loose piece puts it in the first place that is free, or with the other button the last.
    fn moves_at(&self, board: &Board, hit: Hit) -> Vec<Move> {
        let firsts = self.first_copies();
        let is_hit = |piece: &usize| {
            self.copies_left(board, *piece) > 0 && hit.piece == Some(firsts[*piece] + board.copies[*piece])
        };
        let placements =
            (0..board.copies.len()).filter(is_hit).flat_map(|piece| self.placements.of_piece(piece));
        let free: Vec<Move> = placements.filter(|mv| self.has_room(board, *mv)).collect();
        let first_cell = |mv: &&Move| self.covered_by(**mv).min();
        [free.iter().min_by_key(first_cell), free.iter().max_by_key(first_cell)]
            .into_iter()
            .flatten()
            .copied()
            .collect()
    }

    fn resting_views(&self) -> Vec<Quat> {
        Turn::all(false).map(|turn| rotation_of(turn) * self.opening_view()).collect()
    }

    fn sites_of(&self, mv: Move) -> Vec<u32> {
        self.covered_by(mv).map(|cell| cell as u32).collect()
    }

    fn move_duration(&self, _mv: Move) -> f32 {
        2.0
    }
}
