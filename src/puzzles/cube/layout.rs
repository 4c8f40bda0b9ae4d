//! Where a cube's faces, pieces and facelets are. Everything else is derived from this geometry.

use std::ops::Range;

use glam::IVec3;

/// The face letters, in the order of a facelet string. A face's index is also its colour.
pub(super) const FACES: &str = "URFDLB";

/// Kociemba's order. A name lists its piece's faces clockwise, beginning with the one that twists
/// are measured from. A 2x2x2 has only the first eight.
pub(super) const PIECES: [&str; 26] = [
    "URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB", "UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB",
    "FR", "FL", "BL", "BR", "U", "R", "F", "D", "L", "B",
];

pub(super) const CORNERS: Range<usize> = 0..8;
pub(super) const EDGES: Range<usize> = 8..20;
pub(super) const CENTRES: Range<usize> = 20..26;

/// A face's outward normal, and the directions that run right and down on it in the net.
pub(super) struct FaceFrame {
    pub normal: IVec3,
    pub right: IVec3,
    pub down: IVec3,
}

pub(super) const FRAMES: [FaceFrame; 6] = [
    FaceFrame { normal: IVec3::Y, right: IVec3::X, down: IVec3::Z },
    FaceFrame { normal: IVec3::X, right: IVec3::NEG_Z, down: IVec3::NEG_Y },
    FaceFrame { normal: IVec3::Z, right: IVec3::X, down: IVec3::NEG_Y },
    FaceFrame { normal: IVec3::NEG_Y, right: IVec3::X, down: IVec3::NEG_Z },
    FaceFrame { normal: IVec3::NEG_X, right: IVec3::Z, down: IVec3::NEG_Y },
    FaceFrame { normal: IVec3::NEG_Z, right: IVec3::NEG_X, down: IVec3::NEG_Y },
];

pub(super) fn face_letter(face: usize) -> char {
    FACES.as_bytes()[face].into()
}

pub(super) fn opposite_face(face: usize) -> usize {
    (face + FACES.len() / 2) % FACES.len()
}

/// The faces that a place touches, which are also the colours of the piece whose home it is.
pub(super) fn faces_of(place: usize) -> impl Iterator<Item = usize> {
    PIECES[place].chars().filter_map(|letter| FACES.find(letter))
}

/// The middle of a place. Each coordinate is -1, 0 or 1.
pub(super) fn position_of(place: usize) -> IVec3 {
    faces_of(place).map(|face| FRAMES[face].normal).sum()
}

/// The index in a facelet string of a place's sticker on `face`.
pub(super) fn facelet(size: usize, place: usize, face: usize) -> usize {
    let row = layer_along(FRAMES[face].down, size, place);
    let column = layer_along(FRAMES[face].right, size, place);
    (face * size + row) * size + column
}

/// Which of the cube's `size` layers a place is in, counted from 0 along `direction`.
fn layer_along(direction: IVec3, size: usize, place: usize) -> usize {
    (position_of(place).dot(direction) + 1) as usize * (size - 1) / 2
}

/// `point` after a quarter turn, clockwise as seen from the tip of `axis`.
pub(super) fn quarter_turned(point: IVec3, axis: IVec3) -> IVec3 {
    axis * axis.dot(point) + point.cross(axis)
}
