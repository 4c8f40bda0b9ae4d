//! What the optimal search knows about a node, and what each look-up adds to that.
//!
//! **Two sides.** The inverse cube's solutions are the cube's own, inverted. So the search may choose
//! a solution's next turn, made on the cube, or its last turn not yet chosen, made (inverted) on the
//! inverse. These are the sides [`CUBE`] and [`INVERSE`]. Both need the same number of turns.
//!
//! **Three axes.** The table is about the U-D axis, and a rotation brings any axis there. With two
//! sides, that gives six lower bounds for a node.
//!
//! **Barred axes.** Turns of an axis leave that axis's coordinates solved. So if a side's bound on an
//! axis needs every turn that is left, that side's solution cannot end with a turn of that axis, and
//! the other side's cannot begin with one.

use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::turns::{
    self, ALL_TURNS, AXIS_COUNT, AXIS_TURNS, FaceTurn, TurnPath, TurnSet, may_follow, may_precede,
};
use crate::search::vector::InstructionSet;

/// The sides of an [`OptimalNode`].
pub(super) const CUBE: usize = 0;
pub(super) const INVERSE: usize = 1;

/// The sides of an [`OptimalChild`]: the one that its turn is made on, and the other.
pub(super) const TURNED: usize = 0;
pub(super) const OTHER: usize = 1;

const BOUND_BITS: usize = 4;
const BOUND_MASK: u8 = (1 << BOUND_BITS) - 1;

/// One bit for each axis.
type AxisSet = u32;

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
    /// The table's lower bounds for each side, in [`BOUND_BITS`] for each axis.
    bounds: [u32; 2],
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
            turns_left: length,
        }
    }

    /// The side with fewer turns to try, which is the one that the node is expanded on.
    #[inline(always)]
    pub fn side_to_turn(&self) -> usize {
        usize::from(self.allowed[INVERSE].count_ones() < self.allowed[CUBE].count_ones())
    }

    /// The node for a child that has passed all its look-ups. `depth` is this node's.
    #[inline(always)]
    pub fn descend(&self, child: &OptimalChild, depth: u8, instructions: impl InstructionSet) -> Self {
        let side = self.side_to_turn();
        let turn = child.turn;

        // The inverse of `side · turn` is `turn⁻¹ · other`.
        let turned = self.sides[side].compose(Cubies::of_turn(turn), instructions);
        let other = Cubies::of_turn(turns::inverse(turn)).compose(&self.sides[1 - side], instructions);

        let turned_allowed = canonical_after(turn, side) & turns_of_axes(child.allowed_axes(TURNED));
        let other_allowed = self.allowed[1 - side] & turns_of_axes(child.allowed_axes(OTHER));

        Self {
            sides: if side == CUBE { [turned, other] } else { [other, turned] },
            path: self.path.then(turn),
            path_sides: self.path_sides | (side as u32) << depth,
            allowed: if side == CUBE {
                [turned_allowed, other_allowed]
            } else {
                [other_allowed, turned_allowed]
            },
            // `side` is `TURNED` if the cube was turned, and `OTHER` if it was not.
            bounds: [child.bounds(side), child.bounds(1 - side)],
            turns_left: child.turns_left,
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

/// A child that no look-up has ruled out yet. It is one word, since most children are dropped
/// before they are worth making into nodes.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct OptimalChild {
    /// Its parent's index in the batch.
    pub parent: u8,
    pub turn: FaceTurn,
    pub turns_left: u8,
    /// From the lowest bit up: the bounds of the sides [`TURNED`] and [`OTHER`] as a node has them,
    /// then an [`AxisSet`] for each, of the axes that its next turn may be on.
    knowledge: u32,
}

impl OptimalChild {
    const BOUND_BITS_PER_SIDE: usize = AXIS_COUNT * BOUND_BITS;
    const FIRST_AXIS_BIT: usize = 2 * Self::BOUND_BITS_PER_SIDE;

    /// The child of `node`, which is number `parent` in its batch, by `turn` on `side`, unless what
    /// is known already rules it out.
    #[inline(always)]
    pub fn new(node: &OptimalNode, parent: u8, side: usize, turn: FaceTurn) -> Option<Self> {
        let axes = axes_of(canonical_after(turn, side)) | axes_of(node.allowed[1 - side]) << AXIS_COUNT;
        let knowledge = axes << Self::FIRST_AXIS_BIT;
        let mut child = Self { parent, turn, turns_left: node.turns_left - 1, knowledge };

        // To the other side, the turn comes before the scramble. There it only exchanges pieces that
        // its own axis's coordinates do not tell apart, so that bound is the parent's.
        let axis = child.axis_from_own(0);
        let inherited = (node.bounds[1 - side] >> (BOUND_BITS * axis)) as u8 & BOUND_MASK;
        if child.add_bound(OTHER, axis, inherited) { Some(child) } else { None }
    }

    /// Takes in one side's bound on one axis, and says whether a solution is still possible.
    /// It has no branch, because the processor could not predict the answer.
    #[inline(always)]
    pub fn add_bound(&mut self, side: usize, axis: usize, bound: u8) -> bool {
        self.knowledge |= u32::from(bound) << (Self::BOUND_BITS_PER_SIDE * side + BOUND_BITS * axis);

        let opposite = 1 - side;
        let bars_axis = bound == self.turns_left;
        self.knowledge &= !(u32::from(bars_axis) << (Self::FIRST_AXIS_BIT + AXIS_COUNT * opposite + axis));

        (bound <= self.turns_left) & (self.allowed_axes(opposite) != 0)
    }

    /// The axis that is `offset` after the turn's own, for an offset of 0, 1 or 2.
    #[inline(always)]
    pub fn axis_from_own(&self, offset: usize) -> usize {
        // Three turns on is the next face, and so the next axis. A table is quicker than dividing,
        // and with room for any five bits it needs no bounds check.
        static AXIS_OF_TURN: [u8; 40] = {
            let mut axes = [0; 40];
            let mut turn = 0;
            while turn < axes.len() {
                axes[turn] = turns::axis(turn as FaceTurn) as u8;
                turn += 1;
            }
            axes
        };
        AXIS_OF_TURN[usize::from(self.turn) % 32 + 3 * offset].into()
    }

    #[inline(always)]
    fn allowed_axes(&self, side: usize) -> AxisSet {
        self.knowledge >> (Self::FIRST_AXIS_BIT + AXIS_COUNT * side) & ((1 << AXIS_COUNT) - 1)
    }

    #[inline(always)]
    fn bounds(&self, side: usize) -> u32 {
        self.knowledge >> (Self::BOUND_BITS_PER_SIDE * side) & ((1 << Self::BOUND_BITS_PER_SIDE) - 1)
    }
}

/// The turns that may be chosen after `turn` on its side. On the inverse, a solution's turns are
/// chosen from last to first.
#[inline(always)]
fn canonical_after(turn: FaceTurn, side: usize) -> TurnSet {
    if side == CUBE { may_follow(turn) } else { may_precede(turn) }
}

/// The axes that have a turn in `set`.
#[inline(always)]
fn axes_of(set: TurnSet) -> AxisSet {
    let mut axes = 0;
    for (axis, turns) in AXIS_TURNS.into_iter().enumerate() {
        axes |= AxisSet::from(set & turns != 0) << axis;
    }
    axes
}

#[inline(always)]
fn turns_of_axes(axes: AxisSet) -> TurnSet {
    let mut set = 0;
    for (axis, turns) in AXIS_TURNS.into_iter().enumerate() {
        set |= turns * (axes >> axis & 1);
    }
    set
}
