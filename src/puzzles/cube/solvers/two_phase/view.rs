//! The six forms of a cube that each round searches.
//!
//! The domino subgroup favours the U-D axis, but a rotation can bring any axis there. And a solution
//! of the inverse cube, inverted, solves the cube. Each of the six has short solutions of its own.

use crate::model::Move;
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::symmetry::{CubeSymmetry, SYMMETRIES};
use crate::puzzles::cube::solvers::task::{CubeTask, StageTurns};
use crate::puzzles::cube::solvers::turns::{self, FaceTurn};

/// The cube or its inverse, with one axis rotated to U-D.
pub(super) struct CubeView {
    pub cube: Cubies,
    rotation: &'static CubeSymmetry,
    pub is_inverse: bool,
}

impl CubeView {
    /// The cube's views and then its inverse's. A symmetric cube has fewer than six that differ.
    pub fn all_of(cube: &Cubies) -> Vec<Self> {
        let mut views: Vec<Self> = Vec::new();
        for is_inverse in [false, true] {
            let side = if is_inverse { cube.inverse() } else { *cube };
            for rotation in &SYMMETRIES.axis_rotations {
                let cube = rotation.conjugate(&side);
                if views.iter().all(|view| view.cube != cube) {
                    views.push(Self { cube, rotation, is_inverse });
                }
            }
        }
        views
    }

    /// This view's turns as the puzzle's moves, for the debugger. They are not inverted.
    pub fn moves(&self, task: &CubeTask, turns: impl Iterator<Item = FaceTurn>) -> Vec<Move> {
        task.moves(turns.map(|turn| self.rotation.preimage(turn)))
    }

    /// The stages that solve the cube itself, from the three parts that solve this view.
    pub fn stages(&self, phase1: &[FaceTurn], phase2: &[FaceTurn], premoves: &[FaceTurn]) -> [StageTurns; 3] {
        if self.is_inverse {
            [
                self.stage("Pre-moves, inverted", premoves),
                self.stage("Phase 2, inverted", phase2),
                self.stage("Phase 1, inverted", phase1),
            ]
        } else {
            [self.stage("Phase 1", phase1), self.stage("Phase 2", phase2), self.stage("Pre-moves", premoves)]
        }
    }

    fn stage(&self, label: &'static str, part: &[FaceTurn]) -> StageTurns {
        let unrotated = part.iter().map(|turn| self.rotation.preimage(*turn));
        let turns =
            if self.is_inverse { unrotated.rev().map(turns::inverse).collect() } else { unrotated.collect() };
        StageTurns { label, turns }
    }
}
