//! The flat drawing: a tile's wedges, and the tetrahedron unfolded into one large triangle.

use glam::Vec2;

use super::tetrahedron::FACES;
use super::{Pyramid, SidePattern, TileBoard};
use crate::scene::{Net, NetLabel, NetLine, NetPolygon, Slot};

/// The slots of the palette, which the shape shares.
pub(super) const WHITE: Slot = Slot(1);
pub(super) const RED: Slot = Slot(2);
pub(super) const EMPTY: Slot = Slot(3);
pub(super) const MISMATCH: Slot = Slot(4);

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
/// On the real tiles, which have four segments, the bisectors halve each side and the parallels
/// through the centre cut it in thirds.
const FOUR_SEGMENT_ENDS: [f32; 5] = [0.0, 1.0 / 3.0, 0.5, 2.0 / 3.0, 1.0];
/// The width of the line between two places on one face, in sides of a tile.
const LINE_WIDTH: f32 = 0.018;
const MAX_LABEL_CHARS: usize = 5;

fn centre(corners: [Vec2; 3]) -> Vec2 {
    corners.iter().sum::<Vec2>() / 3.0
}

pub(super) fn shrunk(corners: [Vec2; 3], scale: f32) -> [Vec2; 3] {
    corners.map(|corner| centre(corners).lerp(corner, scale))
}

/// The strip between one side of a triangle and the same triangle shrunk to `inside`.
pub(super) fn border(corners: [Vec2; 3], side: usize, inside: f32) -> [Vec2; 4] {
    let inner = shrunk(corners, inside);
    let next = (side + 1) % 3;
    [corners[side], corners[next], inner[next], inner[side]]
}

/// One segment of a side, as a triangle that reaches to the tile's centre.
pub(super) struct Wedge {
    pub corners: [Vec2; 3],
    pub slot: Slot,
}

impl Pyramid {
    /// A tile's wedges, which run the same way round as `corners`.
    pub(super) fn wedges(&self, sides: [SidePattern; 3], corners: [Vec2; 3]) -> Vec<Wedge> {
        let mut wedges = Vec::with_capacity(3 * self.segments);
        for (side, pattern) in sides.into_iter().enumerate() {
            let (from, to) = (corners[side], corners[(side + 1) % 3]);
            for segment in 0..self.segments {
                let start = from.lerp(to, self.segment_start(segment));
                let end = from.lerp(to, self.segment_start(segment + 1));
                let is_red = pattern >> (self.segments - 1 - segment) & 1 == 1;
                let slot = if is_red { RED } else { WHITE };
                wedges.push(Wedge { corners: [centre(corners), start, end], slot });
            }
        }
        wedges
    }

    /// How far along its side a segment begins, from 0 to 1.
    fn segment_start(&self, segment: usize) -> f32 {
        match self.segments {
            4 => FOUR_SEGMENT_ENDS[segment],
            segments => segment as f32 / segments as f32,
        }
    }

    /// A tile's side is 1 long.
    pub(super) fn net_corners(&self, place: usize) -> [Vec2; 3] {
        let face = self.tetrahedron.face_of(place);
        self.tetrahedron.corners[place].map(|weights| {
            let mut corner = Vec2::ZERO;
            for (index, vertex) in FACES[face].into_iter().enumerate() {
                let [across, down] = FACE_CORNERS[face][index];
                corner += Vec2::new(across, down * HEIGHT) * f32::from(weights[vertex]);
            }
            corner
        })
    }

    /// The tile's name, cut to what fits on it, or the name of an empty place.
    pub(super) fn label(&self, board: &TileBoard, place: usize) -> String {
        let Some(laid) = board.places[place] else { return self.tetrahedron.place_name(place) };
        let name = self.tile_name(laid.tile);
        if name.chars().count() <= MAX_LABEL_CHARS {
            return name;
        }
        name.chars().take(MAX_LABEL_CHARS - 1).chain(['…']).collect()
    }

    pub(super) fn unfolded(&self, board: &TileBoard) -> Net {
        let label_height = if self.tetrahedron.size == 1 { 0.14 } else { 0.2 };

        let mut net = Net::default();
        for place in 0..self.tetrahedron.place_count() {
            let corners = self.net_corners(place);
            self.paint_place(&mut net, board, place, corners);
            self.outline_place(&mut net, place, corners);

            let text = self.label(board, place);
            net.labels.push(NetLabel { text, centre: centre(corners), height: label_height, always: false });
        }
        net
    }

    fn paint_place(&self, net: &mut Net, board: &TileBoard, place: usize, corners: [Vec2; 3]) {
        let site = Some(place as u32);
        let Some(laid) = board.places[place] else {
            net.polygons.push(NetPolygon { corners: corners.to_vec(), slot: EMPTY, site });
            return;
        };

        for wedge in self.wedges(self.sides(laid), corners) {
            net.polygons.push(NetPolygon { corners: wedge.corners.to_vec(), slot: wedge.slot, site });
        }
        for side in self.clashes(board, place, laid) {
            let mark = border(corners, side, INSIDE_MARK);
            net.polygons.push(NetPolygon { corners: mark.to_vec(), slot: MISMATCH, site });
        }
    }

    fn outline_place(&self, net: &mut Net, place: usize, corners: [Vec2; 3]) {
        let tetrahedron = &self.tetrahedron;
        // A larger net is drawn smaller, so its folds need wider lines.
        let fold_width = 0.014 + 0.012 * tetrahedron.size.min(6) as f32;

        for (side, neighbour) in tetrahedron.neighbours(place).into_iter().enumerate() {
            // The two places at a fold may lie apart on the net, so each draws its own line.
            let is_fold = tetrahedron.face_of(neighbour) != tetrahedron.face_of(place);
            if is_fold || place < neighbour {
                let ends = [corners[side], corners[(side + 1) % 3]];
                let width = if is_fold { fold_width } else { LINE_WIDTH };
                net.lines.push(NetLine { ends, width, slot: Slot::BODY });
            }
        }
    }
}
