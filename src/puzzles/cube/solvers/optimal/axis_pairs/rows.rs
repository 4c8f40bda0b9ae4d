//! The rows of the axis-pair table: classes of the edges' flips and slice.
//!
//! A cube is *held* so that the last axis is U-D. Edges with a first axis are of one class if turns of that
//! axis, and then a symmetry, make one of the other. The symmetry may exchange R-L and F-B, so those two
//! axes have the same rows.

use std::cmp::Reverse;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::puzzles::cube::solvers::coordinates::FLIP_SLICE;
use crate::puzzles::cube::solvers::cubies::{Cubies, EDGE_COUNT, FIRST_SLICE_EDGE, TWIST_BIT};
use crate::puzzles::cube::solvers::symmetry::{SYMMETRIES, UD_SYMMETRIES};
use crate::puzzles::cube::solvers::turns::{self, AXIS_COUNT, FaceTurn, turn_of};
use crate::solver::{Halt, Probe};

/// An *axis move* turns each of an axis's two faces by 0 to 3 quarters.
const MOVES_PER_AXIS: usize = 16;
pub(super) const AXIS_MOVES: usize = AXIS_COUNT * MOVES_PER_AXIS;

/// A row, and the axis move and the symmetry that take some edges to its representative.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WayToRow {
    pub row: u16,
    /// `UD_SYMMETRIES * axis_move + symmetry`.
    pub movement: u16,
}

pub(super) struct RowRepresentative {
    pub first_axis: usize,
    /// Its corners are solved.
    pub edges: Cubies,
    /// Its row before the rows are sorted.
    first_row: u16,
}

pub(super) fn moves_of_axis(axis: usize) -> Range<usize> {
    axis * MOVES_PER_AXIS..(axis + 1) * MOVES_PER_AXIS
}

/// The one or two turns of an axis move, or none.
pub(super) fn turns_of_axis_move(axis_move: usize) -> Vec<FaceTurn> {
    let axis = axis_move / MOVES_PER_AXIS;
    let quarters_by_face = [(axis, axis_move % 4), (axis + AXIS_COUNT, axis_move / 4 % 4)];
    let turned_faces = quarters_by_face.into_iter().filter(|(_, quarters)| *quarters > 0);
    turned_faces.map(|(face, quarters)| turn_of(face, quarters as u8)).collect()
}

pub(super) fn cube_of_turns(turns: &[FaceTurn]) -> Cubies {
    turns.iter().fold(Cubies::SOLVED, |cube, turn| cube.turned(*turn))
}

/// Fills `ways`, by [`FLIP_SLICE`] and then first axis, and gives each row's representative.
pub(super) fn classify(
    ways: &mut [[WayToRow; AXIS_COUNT]],
    probe: &mut Probe,
) -> Result<Vec<RowRepresentative>, Halt> {
    let undoing: Vec<Cubies> =
        (0..AXIS_MOVES).map(|axis_move| cube_of_turns(&turns_of_axis_move(axis_move)).inverse()).collect();
    let mut is_classified = vec![[false; AXIS_COUNT]; FLIP_SLICE.size];
    let mut representatives = Vec::new();

    for first_axis in 0..AXIS_COUNT {
        for edges in all_edge_states() {
            if is_classified[(FLIP_SLICE.read)(&edges)][first_axis] {
                continue;
            }
            probe.poll()?;

            // The members of the class are reached by going each way backwards.
            let row = representatives.len() as u16;
            for (number, symmetry) in SYMMETRIES.ud.iter().enumerate() {
                let conjugate = SYMMETRIES.ud[SYMMETRIES.inverse(number)].conjugate(&edges);
                let axis = turns::axis(symmetry.preimage(turn_of(first_axis, 1)));
                for axis_move in moves_of_axis(axis) {
                    let member = (FLIP_SLICE.read)(&conjugate.then(&undoing[axis_move]));
                    ways[member][axis] =
                        WayToRow { row, movement: (UD_SYMMETRIES * axis_move + number) as u16 };
                    is_classified[member][axis] = true;
                }
            }
            representatives.push(RowRepresentative { first_axis, edges, first_row: row });
        }
    }
    Ok(renumber_by_size(ways.as_flattened_mut(), representatives))
}

/// Puts the largest classes first. The last rows share their bits, which matters least where few cubes have them.
fn renumber_by_size(
    ways: &mut [WayToRow],
    mut representatives: Vec<RowRepresentative>,
) -> Vec<RowRepresentative> {
    let mut sizes = vec![0_u32; representatives.len()];
    for way in ways.iter() {
        sizes[usize::from(way.row)] += 1;
    }
    representatives.sort_by_key(|representative| Reverse(sizes[usize::from(representative.first_row)]));

    let mut new_rows = vec![0; representatives.len()];
    for (row, representative) in representatives.iter().enumerate() {
        new_rows[usize::from(representative.first_row)] = row as u16;
    }
    for way in ways {
        way.row = new_rows[usize::from(way.row)];
    }
    representatives
}

/// A cube for each value of [`FLIP_SLICE`].
fn all_edge_states() -> impl Iterator<Item = Cubies> {
    let place_sets = || 0..1_u16 << EDGE_COUNT;
    let slices = place_sets().filter(|places| places.count_ones() as usize == EDGE_COUNT - FIRST_SLICE_EDGE);
    slices.flat_map(move |slice_places| {
        let even_flips = place_sets().filter(|flips| flips.count_ones().is_multiple_of(2));
        even_flips.map(move |flips| cube_with_edges(slice_places, flips))
    })
}

fn cube_with_edges(slice_places: u16, flips: u16) -> Cubies {
    let mut cube = Cubies::SOLVED;
    let mut next_pieces = [0, FIRST_SLICE_EDGE as u8];
    for place in 0..EDGE_COUNT {
        let next_piece = &mut next_pieces[usize::from(slice_places >> place & 1)];
        cube.0[place] = *next_piece | ((flips >> place & 1) as u8) << TWIST_BIT;
        *next_piece += 1;
    }
    cube
}
