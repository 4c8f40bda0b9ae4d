//! What each look-up in the distance table adds to the knowledge about a child.

use crate::puzzles::cube::solvers::optimal::node::{
    AxisSet, OTHER, OptimalNode, TURNED, axes_of, canonical_after,
};
use crate::puzzles::cube::solvers::turns::{self, AXIS_COUNT, FaceTurn};
use crate::search::vector::InstructionSet;

const BOUND_BITS: usize = 4;
const BOUND_MASK: u8 = (1 << BOUND_BITS) - 1;

/// A child that no look-up has ruled out yet. It is one word, since most children are dropped
/// before they are worth making into nodes.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Child {
    /// Its parent's index in the batch.
    pub parent: u8,
    pub turn: FaceTurn,
    pub turns_left: u8,
    /// From the lowest bit up: the bounds of the sides [`TURNED`] and [`OTHER`] as a node has them,
    /// then an [`AxisSet`] for each, of the axes that its next turn may be on.
    knowledge: u32,
}

impl Child {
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

    /// The node for a child that has passed all its look-ups.
    #[inline(always)]
    pub fn to_node(self, parent: &OptimalNode, instructions: impl InstructionSet) -> OptimalNode {
        let mut node =
            parent.descend(self.turn, self.allowed_axes(TURNED), self.allowed_axes(OTHER), instructions);

        // `side` is `TURNED` if the cube was turned, and `OTHER` if it was not.
        let side = parent.side_to_turn();
        node.bounds = [self.bounds(side), self.bounds(1 - side)];
        node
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
