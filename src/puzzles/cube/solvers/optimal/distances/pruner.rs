//! Puts the children of a batch through their five look-ups in the distance table.

use std::array::from_fn;

use super::child::Child;
use super::table::DistanceCodeTable;
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::optimal::node::{BATCH_SIZE, KeptTurns, OTHER, OptimalNode, TURNED};
use crate::puzzles::cube::solvers::symmetry::{CubeSymmetry, SYMMETRIES};
use crate::puzzles::cube::solvers::turns::{self, AXIS_COUNT, FaceTurn, TURN_COUNT, turns_in};
use crate::puzzles::cube::solvers::two_phase::LOOK_UPS;
use crate::search::vector::InstructionSet;
use crate::solver::Probe;

/// How many look-ups take each of their steps together.
const LOOK_UP_GROUP: usize = 32;

/// One cube, conjugated so that each axis in turn is U-D.
type OnEachAxis = [Cubies; AXIS_COUNT];

pub(crate) struct DistancePruner<'a, I> {
    table: &'a DistanceCodeTable,
    instructions: I,
    rotations: &'static [CubeSymmetry; AXIS_COUNT],
    /// By side and turn: the turn itself for [`TURNED`], and its inverse for [`OTHER`].
    turn_conjugates: [[OnEachAxis; TURN_COUNT]; 2],
    /// The sides [`TURNED`] and [`OTHER`] of each node of the batch. With these, a child's conjugate
    /// costs one composition.
    parent_conjugates: [[OnEachAxis; 2]; BATCH_SIZE],
    children: Vec<Child>,
    /// The table entry of each child's current look-up.
    entry_indices: Vec<u64>,
}

impl<'a, I: InstructionSet> DistancePruner<'a, I> {
    pub fn new(table: &'a DistanceCodeTable, instructions: I) -> Self {
        Self {
            table,
            instructions,
            rotations: &SYMMETRIES.axis_rotations,
            turn_conjugates: [
                from_fn(|turn| turn_on_each_axis(turn as FaceTurn)),
                from_fn(|turn| turn_on_each_axis(turns::inverse(turn as FaceTurn))),
            ],
            parent_conjugates: [[[Cubies::SOLVED; AXIS_COUNT]; 2]; BATCH_SIZE],
            children: Vec::new(),
            entry_indices: vec![0; BATCH_SIZE * TURN_COUNT],
        }
    }

    #[inline(always)]
    pub(in super::super) fn stack_children(
        &mut self,
        batch: &[OptimalNode],
        stack: &mut Vec<OptimalNode>,
        probe: &mut Probe,
    ) -> KeptTurns {
        self.generate_children(batch);

        // A turn changes its own side's bounds by one at most, but the other side's by any
        // amount. So those cut more, and come first. The sixth bound was inherited.
        for axis_offset in 1..AXIS_COUNT {
            self.look_up::<OTHER>(axis_offset, probe);
        }
        for axis_offset in 0..AXIS_COUNT {
            self.look_up::<TURNED>(axis_offset, probe);
        }

        let mut kept = [0; BATCH_SIZE];
        for child in &self.children {
            stack.push(child.to_node(&batch[usize::from(child.parent)], self.instructions));
            kept[usize::from(child.parent)] |= 1 << child.turn;
        }
        kept
    }

    #[inline(always)]
    fn generate_children(&mut self, batch: &[OptimalNode]) {
        self.children.clear();
        for (index, node) in batch.iter().enumerate() {
            // The last turn is tried directly, with no look-up.
            if node.turns_left <= 1 {
                continue;
            }

            let side = node.side_to_turn();
            let conjugates = &mut self.parent_conjugates[index];
            for (axis, rotation) in self.rotations.iter().enumerate() {
                conjugates[TURNED][axis] = rotation.quick_conjugate(&node.sides[side], self.instructions);
                conjugates[OTHER][axis] = rotation.quick_conjugate(&node.sides[1 - side], self.instructions);
            }

            for turn in turns_in(node.allowed[side]) {
                if let Some(child) = Child::new(node, index as u8, side, turn) {
                    self.children.push(child);
                }
            }
        }
    }

    /// Looks each child up on one side, and on the axis that is `axis_offset` after its turn's own.
    /// Drops the children that this rules out.
    #[inline(always)]
    fn look_up<const SIDE: usize>(&mut self, axis_offset: usize, probe: &mut Probe) {
        let count = self.children.len();
        probe.count(LOOK_UPS, count as u64);
        self.request_entries::<SIDE>(axis_offset);

        // Every child is written back, and only a survivor moves the end on. That needs no branch.
        let table = self.table;
        let children = &mut self.children[..count];
        let mut survivors = 0;
        for (index, &entry_index) in self.entry_indices[..count].iter().enumerate() {
            let mut child = children[index];
            let bound = table.lower_bound(entry_index, child.turns_left);
            let survives = child.add_bound(SIDE, child.axis_from_own(axis_offset), bound);
            children[survivors] = child;
            survivors += usize::from(survives);
        }
        self.children.truncate(survivors);
    }

    /// Works out the index of each child's entry, and asks for that memory.
    #[inline(always)]
    fn request_entries<const SIDE: usize>(&mut self, axis_offset: usize) {
        let instructions = self.instructions;
        let table = self.table;
        let entry_indices = &mut self.entry_indices[..self.children.len()];
        let mut cubes = [Cubies::SOLVED; LOOK_UP_GROUP];
        let mut corners = [0; LOOK_UP_GROUP];

        for (children, indices) in
            self.children.chunks(LOOK_UP_GROUP).zip(entry_indices.chunks_mut(LOOK_UP_GROUP))
        {
            for (slot, child) in (0..LOOK_UP_GROUP).zip(children) {
                let axis = child.axis_from_own(axis_offset);
                // The remainder spares a bounds check.
                let parent = &self.parent_conjugates[usize::from(child.parent) % BATCH_SIZE][SIDE][axis];
                let turn = &self.turn_conjugates[SIDE][usize::from(child.turn)][axis];
                cubes[slot] = if SIDE == TURNED {
                    parent.compose(turn, instructions)
                } else {
                    turn.compose(parent, instructions)
                };
                corners[slot] = table.corner_coordinate(&cubes[slot], instructions);
            }
            for (slot, index) in (0..LOOK_UP_GROUP).zip(indices.iter_mut()) {
                *index = table.entry_index(&cubes[slot], corners[slot], instructions);
            }
            table.prefetch(indices);
        }
    }
}

fn turn_on_each_axis(turn: FaceTurn) -> OnEachAxis {
    from_fn(|axis| *Cubies::of_turn(SYMMETRIES.axis_rotations[axis].image(turn)))
}
