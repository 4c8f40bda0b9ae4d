//! The flat drawing: a tile's wedges, and the tetrahedron unfolded into one large triangle.

use glam::Vec2;

use super::layout::FACES;
use super::shape::{EMPTY, MISMATCH, RED, WHITE};
use super::{Board, Pattern, Pyramid};
use crate::scene::{Net, NetLabel, NetLine, NetPolygon, Slot};

/// The height of a triangle whose side is 1.
const HEIGHT: f32 = 0.866_025_4;
/// A triangle in the unit circle, its corners clockwise with y down.
pub(super) const UPRIGHT: [Vec2; 3] = [Vec2::new(0.0, -1.0), Vec2::new(HEIGHT, 0.5), Vec2::new(-HEIGHT, 0.5)];
/// How much of a tile's size the marks on its mismatched sides leave clear.
pub(super) const INSIDE_MARK: f32 = 0.76;
/// Where each face's vertices lie, in sides across and heights down: A on top, then B, C and D in a row.
const FACE_CORNERS: [[[f32; 2]; 3]; 4] = [
    [[1.0, 0.0], [1.5, 1.0], [0.5, 1.0]],
    [[0.5, 1.0], [1.0, 2.0], [0.0, 2.0]],
    [[1.0, 2.0], [0.5, 1.0], [1.5, 1.0]],
    [[1.5, 1.0], [2.0, 2.0], [1.0, 2.0]],
];

fn centre(corners: [Vec2; 3]) -> Vec2 {
    corners.iter().sum::<Vec2>() / 3.0
}

pub(super) fn shrunk(corners: [Vec2; 3], scale: f32) -> [Vec2; 3] {
    corners.map(|corner| centre(corners).lerp(corner, scale))
}

/// The strip between one side of a triangle and the same triangle shrunk to `inside`.
pub(super) fn border(corners: [Vec2; 3], side: usize, inside: f32) -> [Vec2; 4] {
    let (inner, next) = (shrunk(corners, inside), (side + 1) % 3);
    [corners[side], corners[next], inner[next], inner[side]]
}

impl Pyramid {
    /// A tile's coloured triangles, which all meet at its centre and run the same way round as `corners`.
    pub(super) fn wedges(
        &self,
        sides: [Pattern; 3],
        corners: [Vec2; 3],
    ) -> impl Iterator<Item = ([Vec2; 3], Slot)> {
        let segments = self.segments;
        // On the real tiles, the bisectors halve each side and the parallels through the centre cut it in thirds.
        let cut = move |index: usize| match segments {
            4 => [0.0, 1.0 / 3.0, 0.5, 2.0 / 3.0, 1.0][index],
            _ => index as f32 / segments as f32,
        };
        (0..3 * segments).map(move |wedge| {
            let (side, segment) = (wedge / segments, wedge % segments);
            let along = |index: usize| corners[side].lerp(corners[(side + 1) % 3], cut(index));
            let is_red = sides[side] >> (segments - 1 - segment) & 1 == 1;
            ([centre(corners), along(segment), along(segment + 1)], if is_red { RED } else { WHITE })
        })
    }

    /// A tile's side is 1 long.
    pub(super) fn net_corners(&self, place: usize) -> [Vec2; 3] {
        let face = self.layout.face_of(place);
        self.layout.corners[place].map(|point| {
            let vertices = FACES[face].into_iter().zip(FACE_CORNERS[face]);
            vertices
                .map(|(vertex, [across, down])| Vec2::new(across, down * HEIGHT) * f32::from(point[vertex]))
                .sum()
        })
    }

    /// The tile's name, cut to what fits on it, or the name of an empty place.
    pub(super) fn label(&self, board: &Board, place: usize) -> String {
        const MAX_CHARS: usize = 5;
        match board.0[place].map(|laid| self.tile_name(laid.tile)) {
            Some(name) if name.chars().count() <= MAX_CHARS => name,
            Some(name) => name.chars().take(MAX_CHARS - 1).chain(['…']).collect(),
            None => self.layout.place_name(place),
        }
    }

    pub(super) fn unfolded(&self, board: &Board) -> Net {
        let mut net = Net::default();
        for (place, laid) in board.0.iter().enumerate() {
            let corners = self.net_corners(place);
            let mut paint = |corners: &[Vec2], slot: Slot| {
                net.polygons.push(NetPolygon { corners: corners.to_vec(), slot, site: Some(place as u32) });
            };
            match laid {
                None => paint(&corners, EMPTY),
                Some(laid) => {
                    self.wedges(self.sides(*laid), corners).for_each(|(wedge, slot)| paint(&wedge, slot));
                    self.clashes(board, place, *laid)
                        .for_each(|side| paint(&border(corners, side, INSIDE_MARK), MISMATCH));
                }
            }
            for side in 0..3 {
                let neighbour = self.layout.neighbours(place)[side];
                let is_fold = self.layout.face_of(neighbour) != self.layout.face_of(place);
                if is_fold || place < neighbour {
                    let width = if is_fold { 0.014 + 0.012 * self.layout.size.min(6) as f32 } else { 0.018 };
                    net.lines.push(NetLine {
                        ends: [corners[side], corners[(side + 1) % 3]],
                        width,
                        slot: Slot::BODY,
                    });
                }
            }
            let height = if self.layout.size == 1 { 0.14 } else { 0.2 };
            net.labels.push(NetLabel {
                text: self.label(board, place),
                centre: centre(corners),
                height,
                always: false,
            });
        }
        net
    }
}
