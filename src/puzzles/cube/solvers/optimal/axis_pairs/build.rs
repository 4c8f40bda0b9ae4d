//! Fills the axis-pair table.
//!
//! A breadth-first search finds the *ball* of each radius: the states of the table's part of the cube that
//! so many turns can solve. An entry has a middle of one more turn if an axis move, and then a turn, take it
//! into that ball. Both the next ball and the filter are made row by row, by going back from each
//! neighbouring row. That reaches every entry of a symmetric row, which going forwards would not.

use super::corners::{COLUMN_COUNT, ColumnMove, ColumnMoveMaker, Corners};
use super::filter::Filter;
use super::rows::{self, RowRepresentative, WayToRow, cube_of_turns, moves_of_axis, turns_of_axis_move};
use crate::puzzles::cube::solvers::coordinates::FLIP_SLICE;
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::move_tables::{SymmetryClasses, SymmetryCoordinate};
use crate::puzzles::cube::solvers::symmetry::{SYMMETRIES, UD_SYMMETRIES};
use crate::puzzles::cube::solvers::turns::{self, ALL_TURNS, AXIS_COUNT, AXIS_TURNS, FaceTurn, turns_in};
use crate::solver::{Halt, Probe};

/// Each filter takes about this many times as long as the last. It only drives the progress bar.
const GROWTH: f64 = 8.0;

/// Fills `ways` and the zeroed `words`, and shows its progress under `label`.
pub(super) fn fill(
    ways: &mut [[WayToRow; AXIS_COUNT]],
    filters: &[Filter],
    words: &mut [u64],
    label: &str,
    probe: &mut Probe,
) -> Result<(), Halt> {
    let representatives = rows::classify(ways, probe)?;
    let builder = FilterBuilder::new(&ColumnMoveMaker::new(probe)?, probe)?;

    let mut ball = vec![Vec::new(); builder.edge_classes.count()];
    ball[0].push(Corners::of(&Cubies::SOLVED));
    for (radius, filter) in filters.iter().enumerate() {
        if radius > 0 {
            ball = builder.grown(&ball, probe)?;
        }

        let share_at_end = GROWTH.powi(radius as i32 + 1 - filters.len() as i32);
        for (row, representative) in representatives.iter().enumerate() {
            let rows_done = row as f64 / representatives.len() as f64;
            probe.progress(label, share_at_end * (1.0 + (GROWTH - 1.0) * rows_done) / GROWTH)?;

            builder.for_each_column(representative, &ball, |column| {
                let bits = filter.bits_of(row * COLUMN_COUNT + column);
                words[bits.word] |= bits.mask;
            });
        }
    }
    Ok(())
}

/// For each symmetry class of the edges, the corners that are in the ball with its representative.
type Ball = Vec<Vec<Corners>>;

/// An axis move and then at most one turn.
struct Step {
    cube: Cubies,
    undo: ColumnMove,
}

struct FilterBuilder {
    edge_classes: SymmetryClasses,
    undo_symmetries: Vec<ColumnMove>,
    undo_turns: Vec<ColumnMove>,
    /// By axis.
    steps: [Vec<Step>; AXIS_COUNT],
}

impl FilterBuilder {
    fn new(maker: &ColumnMoveMaker, probe: &mut Probe) -> Result<Self, Halt> {
        let undo = |turns: &[FaceTurn]| {
            let inverted: Vec<FaceTurn> = turns.iter().rev().copied().map(turns::inverse).collect();
            maker.of_turns(&inverted)
        };

        let mut steps = [const { Vec::new() }; AXIS_COUNT];
        for (axis, steps) in steps.iter_mut().enumerate() {
            for axis_move in moves_of_axis(axis) {
                for last_turn in turns_in(ALL_TURNS & !AXIS_TURNS[axis]).map(Some).chain([None]) {
                    let mut turns = turns_of_axis_move(axis_move);
                    turns.extend(last_turn);
                    steps.push(Step { cube: cube_of_turns(&turns), undo: undo(&turns) });
                }
            }
        }

        Ok(Self {
            edge_classes: SymmetryClasses::new(FLIP_SLICE, UD_SYMMETRIES, ALL_TURNS, probe)?,
            undo_symmetries: (0..UD_SYMMETRIES)
                .map(|symmetry| maker.of_symmetry(SYMMETRIES.inverse(symmetry)))
                .collect(),
            undo_turns: turns_in(ALL_TURNS).map(|turn| undo(&[turn])).collect(),
            steps,
        })
    }

    /// The ball whose radius is one turn more.
    fn grown(&self, ball: &Ball, probe: &mut Probe) -> Result<Ball, Halt> {
        let mut grown = Vec::with_capacity(ball.len());
        let mut is_member = vec![false; COLUMN_COUNT];
        let mut members = Vec::new();

        for (class, neighbours) in self.edge_classes.after_turn.iter().enumerate() {
            probe.poll()?;
            members.clear();
            members.extend(&ball[class]);
            for (neighbour, undo) in neighbours.iter().zip(&self.undo_turns) {
                members.extend(self.corners_before(*neighbour, undo, ball));
            }

            members.retain(|corners| !std::mem::replace(&mut is_member[corners.column()], true));
            for corners in &members {
                is_member[corners.column()] = false;
            }
            grown.push(members.clone());
        }
        Ok(grown)
    }

    /// Visits the columns of a row that a step takes into the ball, some of them more than once.
    fn for_each_column(&self, representative: &RowRepresentative, ball: &Ball, mut visit: impl FnMut(usize)) {
        for step in &self.steps[representative.first_axis] {
            let edges = self.edge_classes.of_value[(FLIP_SLICE.read)(&representative.edges.then(&step.cube))];
            for corners in self.corners_before(edges, &step.undo, ball) {
                visit(corners.column());
            }
        }
    }

    /// The corners that are in the ball with these edges, as they were before the turns that `undo` takes back.
    fn corners_before(
        &self,
        edges: SymmetryCoordinate,
        undo: &ColumnMove,
        ball: &Ball,
    ) -> impl Iterator<Item = Corners> {
        let undo_symmetry = &self.undo_symmetries[edges.symmetry()];
        ball[edges.class()].iter().map(|corners| undo.apply(undo_symmetry.apply(*corners)))
    }
}
