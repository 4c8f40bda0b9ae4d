//! What the optimal search knows about a node.
//!
//! A node has two *sides*. The inverse cube's solutions are the cube's own, inverted. So the search may choose
//! a solution's next turn, made on the cube, or its last turn not yet chosen, made (inverted) on the
//! inverse. These are the sides [`CUBE`] and [`INVERSE`]. Both need the same number of turns.

use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::turns::{
    self, ALL_TURNS, AXIS_COUNT, AXIS_TURNS, FaceTurn, TurnPath, TurnSet, may_follow, may_precede,
};
use crate::search::vector::InstructionSet;

/// The sides of an [`OptimalNode`].
pub(super) const CUBE: usize = 0;
pub(super) const INVERSE: usize = 1;

/// The sides of a child: the one that its turn is made on, and the other.
pub(super) const TURNED: usize = 0;
pub(super) const OTHER: usize = 1;

/// How many nodes are expanded together.
pub(super) const BATCH_SIZE: usize = 32;

/// For each node of a batch, the turns whose children could lead to a solution.
pub(super) type KeptTurns = [TurnSet; BATCH_SIZE];

/// One bit for each axis.
pub(super) type AxisSet = u32;

pub(super) const ALL_AXES: AxisSet = (1 << AXIS_COUNT) - 1;

/// A position in the search. Its arrays are indexed by [`CUBE`] and [`INVERSE`].
#[derive(Clone, Copy)]
pub(super) struct OptimalNode {
    /// What is left to solve, and its inverse.
    pub sides: [Cubies; 2],
    /// The turns so far, in the order of choice.
    pub path: TurnPath,
    /// A bit for each turn of `path`, the first lowest: the side that it was made on.
    path_sides: u32,
    /// The turns that may come next on each side.
    pub allowed: [TurnSet; 2],
    /// Kept by the distance table: its lower bounds for each side, in four bits for each axis.
    pub bounds: [u32; 2],
    /// Kept by the axis-pair table: for each side and each axis of its next turn, the axes that the
    /// other side's next turn may then be on.
    pub partner_axes: [[u8; AXIS_COUNT]; 2],
    pub turns_left: u8,
}

impl OptimalNode {
    pub fn root(cube: Cubies, length: u8) -> Self {
        Self {
            sides: [cube, cube.inverse()],
            path: TurnPath::EMPTY,
            path_sides: 0,
            allowed: [ALL_TURNS; 2],
            bounds: [0; 2],
            partner_axes: [[ALL_AXES as u8; AXIS_COUNT]; 2],
            turns_left: length,
        }
    }

    /// The side with fewer turns to try, which is the one that the node is expanded on.
    #[inline(always)]
    pub fn side_to_turn(&self) -> usize {
        usize::from(self.allowed[INVERSE].count_ones() < self.allowed[CUBE].count_ones())
    }

    /// The child by `turn` on the [side to turn](Self::side_to_turn), with the axes that are left for the next turn of
    /// that side and of the other.
    #[inline(always)]
    pub fn descend(
        &self,
        turn: FaceTurn,
        turned_axes: AxisSet,
        other_axes: AxisSet,
        instructions: impl InstructionSet,
    ) -> Self {
        let side = self.side_to_turn();

        // The inverse of `side · turn` is `turn⁻¹ · other`.
        let turned = self.sides[side].compose(Cubies::of_turn(turn), instructions);
        let other = Cubies::of_turn(turns::inverse(turn)).compose(&self.sides[1 - side], instructions);

        let turned_allowed = canonical_after(turn, side) & turns_of_axes(turned_axes);
        let other_allowed = self.allowed[1 - side] & turns_of_axes(other_axes);

        Self {
            sides: if side == CUBE { [turned, other] } else { [other, turned] },
            path: self.path.then(turn),
            path_sides: self.path_sides | (side as u32) << self.path.len(),
            allowed: if side == CUBE {
                [turned_allowed, other_allowed]
            } else {
                [other_allowed, turned_allowed]
            },
            turns_left: self.turns_left - 1,
            ..*self
        }
    }

    /// The whole solution, if one more turn makes one that is canonical where its two ends meet.
    pub fn solution_in_one_turn(&self) -> Option<Vec<FaceTurn>> {
        let mut candidates = turns::turns_in(self.allowed[CUBE] & self.allowed[INVERSE]);
        let last = candidates.find(|turn| *Cubies::of_turn(*turn) == self.sides[INVERSE])?;

        let mut solution = Vec::new();
        let mut on_inverse = Vec::new();
        for (index, turn) in self.path.turns().enumerate() {
            if (self.path_sides >> index & 1) as usize == CUBE {
                solution.push(turn);
            } else {
                on_inverse.push(turn);
            }
        }
        solution.push(last);
        solution.extend(on_inverse.into_iter().rev().map(turns::inverse));
        Some(solution)
    }
}

/// The turns that may be chosen after `turn` on its side. On the inverse, a solution's turns are
/// chosen from last to first.
#[inline(always)]
pub(super) fn canonical_after(turn: FaceTurn, side: usize) -> TurnSet {
    if side == CUBE { may_follow(turn) } else { may_precede(turn) }
}

/// The axes that have a turn in `set`.
#[inline(always)]
pub(super) fn axes_of(set: TurnSet) -> AxisSet {
    let mut axes = 0;
    for (axis, turns) in AXIS_TURNS.into_iter().enumerate() {
        axes |= AxisSet::from(set & turns != 0) << axis;
    }
    axes
}

#[inline(always)]
pub(super) fn turns_of_axes(axes: AxisSet) -> TurnSet {
    let mut set = 0;
    for (axis, turns) in AXIS_TURNS.into_iter().enumerate() {
        set |= turns * (axes >> axis & 1);
    }
    set
}
