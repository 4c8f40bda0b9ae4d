//! Meshes of polycubes, one unit to a cell.

use std::collections::HashSet;

use glam::{IVec3, Vec3};

use super::geometry::{NEIGHBOURS, cells_of};
use super::shape::{FRAME, mark_slot};
use crate::capabilities::{Voxel, bounding_box};
use crate::scene::{Mesh, Slot};

/// The dark border where a piece's surface bends, and the finer one between its cells.
const CREASE: f32 = 0.045;
const SEAM: f32 = 0.012;
/// Half the width of the spot that shows a cell's colour, and its height above the face.
const MARK: f32 = 0.2;
const MARK_LIFT: f32 = 0.01;

fn set_of(voxels: &[Voxel]) -> HashSet<IVec3> {
    cells_of(voxels).map(IVec3::from).collect()
}

/// What to add to a cell to get its centre, so that the box round the shape is centred on the origin.
pub(super) fn centring(voxels: &[Voxel]) -> Vec3 {
    let (least, size) = bounding_box(cells_of(voxels));
    Vec3::splat(0.5) - IVec3::from(least).as_vec3() - IVec3::from(size).as_vec3() / 2.0
}

/// The four directions along a face, anticlockwise seen from outside.
fn sides_of(normal: IVec3) -> [IVec3; 4] {
    let first = IVec3::new(normal.z, normal.x, normal.y);
    let second = normal.cross(first);
    [first, second, -first, -second]
}

/// A piece, centred on the origin.
pub(super) fn solid(voxels: &[Voxel], slot: Slot) -> Mesh {
    let (cells, shift) = (set_of(voxels), centring(voxels));
    let mut mesh = Mesh::default();
    for voxel in voxels {
        let cell = IVec3::from(voxel.cell);
        for normal in
            NEIGHBOURS.map(IVec3::from).into_iter().filter(|normal| !cells.contains(&(cell + normal)))
        {
            let centre = cell.as_vec3() + shift + normal.as_vec3() / 2.0;
            let sides = sides_of(normal);
            let corners = |reach: &dyn Fn(IVec3) -> f32| {
                let towards = |side: IVec3| side.as_vec3() * reach(side);
                [0, 1, 2, 3].map(|side| centre + towards(sides[side]) + towards(sides[(side + 1) % 4]))
            };
            let is_flat =
                |side: IVec3| cells.contains(&(cell + side)) && !cells.contains(&(cell + side + normal));
            let (outer, inner) =
                (corners(&|_| 0.5), corners(&|side| 0.5 - if is_flat(side) { SEAM } else { CREASE }));
            mesh.add_polygon(&inner, slot);
            for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                mesh.add_polygon(&[outer[from], outer[to], inner[to], inner[from]], Slot::BODY);
            }
            if voxel.colour > 0 {
                let spot = corners(&|_| MARK).map(|corner| corner + normal.as_vec3() * MARK_LIFT);
                mesh.add_polygon(&spot, mark_slot(voxel.colour));
            }
        }
    }
    mesh
}

/// Bars of half-width `thickness` along the edges where the shape's surface bends, centred on the origin.
pub(super) fn frame(voxels: &[Voxel], thickness: f32) -> Mesh {
    let (cells, shift) = (set_of(voxels), centring(voxels) - 0.5);
    let mut mesh = Mesh::default();
    for along in [IVec3::X, IVec3::Y, IVec3::Z] {
        let [across, up, ..] = sides_of(along);
        // An edge is named by its least end, and has four cells round it.
        let is_crease = |end: IVec3| {
            let [a, b, c, d] =
                [IVec3::ZERO, across, across + up, up].map(|back| cells.contains(&(end - back)));
            !(a == b && c == d || a == d && b == c)
        };
        let ends = cells_of(voxels)
            .flat_map(|cell| [IVec3::ZERO, across, across + up, up].map(|step| IVec3::from(cell) + step));
        let mut starts: Vec<IVec3> = ends.filter(|end| is_crease(*end) && !is_crease(end - along)).collect();
        starts.sort_unstable_by_key(IVec3::to_array);
        starts.dedup();
        for start in starts {
            let length = (0..).take_while(|step| is_crease(start + along * step)).count() as f32;
            let half = along.as_vec3() * length / 2.0;
            add_bar(&mut mesh, start.as_vec3() + shift + half, half + thickness);
        }
    }
    mesh
}

fn add_bar(mesh: &mut Mesh, centre: Vec3, half: Vec3) {
    for normal in NEIGHBOURS.map(IVec3::from) {
        let sides = sides_of(normal);
        let corner = |side: usize| centre + (normal + sides[side] + sides[(side + 1) % 4]).as_vec3() * half;
        mesh.add_polygon(&[0, 1, 2, 3].map(corner), FRAME);
    }
}
