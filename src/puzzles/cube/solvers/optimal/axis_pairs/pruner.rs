//! Puts the children of a batch through their look-ups in the axis-pair table.
//!
//! A child is a *candidate* for each pair of axes that its solution might begin and end on. Each candidate is
//! looked up on one side, and if it passes, on the other. A child lives if any of its candidates does.

use std::array::from_fn;

use super::filter::EntryBits;
use super::table::{AxisPairTable, TableArrays, first_way, held_axis};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::optimal::node::{
    ALL_AXES, AxisSet, BATCH_SIZE, CUBE, KeptTurns, OTHER, OptimalNode, TURNED, axes_of, turns_of_axes,
};
use crate::puzzles::cube::solvers::symmetry::{CubeSymmetry, SYMMETRIES};
use crate::puzzles::cube::solvers::turns::{
    self, AXIS_COUNT, AXIS_TURNS, FaceTurn, TURN_COUNT, TurnSet, turns_in,
};
use crate::puzzles::cube::solvers::two_phase::LOOK_UPS;
use crate::search::set_bits::set_bits;
use crate::search::vector::InstructionSet;
use crate::solver::Probe;

const MOST_CANDIDATES: usize = BATCH_SIZE * TURN_COUNT * AXIS_COUNT * AXIS_COUNT;
/// How many look-ups take each of their steps together. Their answers fill one word.
const LOOK_UP_GROUP: usize = 64;

/// The axes round and round, which is quicker to index than to take a remainder.
const AXES_IN_TURN: [usize; 5] = [0, 1, 2, 0, 1];
/// By the side that they are made on, the turns that one of the opposite face may follow.
const LEADING_TURNS: [TurnSet; 2] = [0o000_777, 0o777_000];

#[derive(Clone, Copy, Default)]
struct Candidate {
    /// The turns whose children share its look-ups.
    turns: TurnSet,
    /// Its parent's index in the batch.
    parent: u8,
    turns_left: u8,
    /// The axis of its next turn on the sides [`TURNED`] and [`OTHER`]. A side's solution ends on the axis
    /// that the other side's begins on.
    axes: [u8; 2],
    /// The side that is being looked up: its position among the held cubes, and that of its way to a row.
    held: u32,
    way: u32,
}

pub(crate) struct AxisPairPruner<'a, I> {
    table: &'a AxisPairTable,
    arrays: TableArrays<'a>,
    instructions: I,
    rotations: &'static [CubeSymmetry; AXIS_COUNT],
    /// By first axis and last.
    held_axes: [[u32; AXIS_COUNT]; AXIS_COUNT],
    held_cubes: Vec<Cubies>,
    /// Only the first `count` are in use, so that one can be written with no branch on whether it is wanted.
    candidates: Vec<Candidate>,
    count: usize,
    unsettled: Vec<Candidate>,
    /// The bits of each candidate's current look-up.
    bits: Vec<EntryBits>,
}

impl<'a, I: InstructionSet> AxisPairPruner<'a, I> {
    pub fn new(table: &'a AxisPairTable, instructions: I) -> Self {
        Self {
            table,
            arrays: table.arrays(),
            instructions,
            rotations: &SYMMETRIES.axis_rotations,
            held_axes: from_fn(|first| from_fn(|last| held_axis(first, last))),
            held_cubes: Vec::new(),
            candidates: vec![Candidate::default(); MOST_CANDIDATES],
            count: 0,
            unsettled: Vec::new(),
            bits: vec![EntryBits::default(); MOST_CANDIDATES],
        }
    }

    #[inline(always)]
    pub(in super::super) fn stack_children(
        &mut self,
        batch: &[OptimalNode],
        stack: &mut Vec<OptimalNode>,
        probe: &mut Probe,
    ) -> KeptTurns {
        self.count = 0;
        self.held_cubes.clear();
        for (index, node) in batch.iter().enumerate() {
            // The last turn is tried directly, with no look-up.
            if node.turns_left > 1 && !self.is_out_of_reach(node) {
                self.add_candidates(index, node);
            }
        }

        self.look_up(0, probe);
        self.look_up_again(batch, OTHER, 0, probe);

        // The table's part on any other axis must be solved too, though the last turn is no help with that.
        // So it takes the filter of one more turn, where there is one.
        let mut survivors = Survivors::NONE;
        self.settle(self.table.most_turns_left(), &mut survivors);
        for axis_offset in 1..AXIS_COUNT {
            self.look_up_again(batch, TURNED, axis_offset, probe);
            self.look_up_again(batch, OTHER, axis_offset, probe);
        }
        self.settle(0, &mut survivors);

        let Survivors { mut kept, partners } = survivors;
        for (index, node) in batch.iter().enumerate() {
            if self.is_out_of_reach(node) {
                kept[index] = node.allowed[node.side_to_turn()];
                stack.extend(
                    turns_in(kept[index])
                        .map(|turn| node.descend(turn, ALL_AXES, ALL_AXES, self.instructions)),
                );
                continue;
            }
            for turn in turns_in(kept[index]) {
                stack.push(make_child(node, turn, partners[index][usize::from(turn)], self.instructions));
            }
        }
        kept
    }

    /// Whether the table could rule none of the node's children out.
    #[inline(always)]
    fn is_out_of_reach(&self, node: &OptimalNode) -> bool {
        node.turns_left - 1 > self.table.most_turns_left()
    }

    #[inline(always)]
    fn add_candidates(&mut self, index: usize, node: &OptimalNode) {
        let side = node.side_to_turn();
        let mut count = self.count;

        // A child's turn at the other end is still its parent's.
        for other_axis in set_bits(axes_of(node.allowed[1 - side])) {
            let turns = node.allowed[side] & turns_of_axes(node.partner_axes[1 - side][other_axis].into());
            let rotation = &self.rotations[other_axis];
            let parent = rotation.quick_conjugate(&node.sides[side], self.instructions);

            // Turns of the axis that a child goes on with make no difference to its entry. So the first of them stands for all.
            let mut leading_turns = turns & LEADING_TURNS[side];
            for turn in turns_in(turns) {
                let child = parent.compose(Cubies::of_turn(rotation.image(turn)), self.instructions);
                let held = self.held_cubes.len() as u32;
                let first_way = first_way(&child, self.instructions);
                self.held_cubes.push(child);

                let own_axis = turns::axis(turn);
                let sharing_turns = leading_turns & AXIS_TURNS[own_axis];
                leading_turns ^= sharing_turns;

                for (turned_axis, turns) in [
                    (own_axis, sharing_turns),
                    (AXES_IN_TURN[own_axis + 1], 1 << turn),
                    (AXES_IN_TURN[own_axis + 2], 1 << turn),
                ] {
                    let axes = [turned_axis as u8, other_axis as u8];
                    self.candidates[count] = Candidate {
                        turns,
                        parent: index as u8,
                        turns_left: node.turns_left - 1,
                        axes,
                        held,
                        way: first_way + self.held_axes[turned_axis][other_axis],
                    };
                    count += usize::from(turns != 0);
                }
            }
        }
        self.count = count;
    }

    /// Looks the candidates up on one side, held with the axis that is `axis_offset` after their last as U-D.
    #[inline(always)]
    fn look_up_again(&mut self, batch: &[OptimalNode], side: usize, axis_offset: usize, probe: &mut Probe) {
        let instructions = self.instructions;
        self.held_cubes.clear();
        for candidate in &mut self.candidates[..self.count] {
            let parent = &batch[usize::from(candidate.parent)];
            let turn = candidate.turns.trailing_zeros() as FaceTurn;
            let cube = if side == TURNED {
                parent.sides[parent.side_to_turn()].compose(Cubies::of_turn(turn), instructions)
            } else {
                Cubies::of_turn(turns::inverse(turn))
                    .compose(&parent.sides[1 - parent.side_to_turn()], instructions)
            };

            let first_axis = usize::from(candidate.axes[side]);
            let axis = AXES_IN_TURN[usize::from(candidate.axes[1 - side]) + axis_offset];
            let held = self.rotations[axis].quick_conjugate(&cube, instructions);
            candidate.held = self.held_cubes.len() as u32;
            candidate.way = first_way(&held, instructions) + self.held_axes[first_axis][axis];
            self.held_cubes.push(held);
        }
        self.look_up(u8::from(axis_offset > 0), probe);
    }

    /// Looks up each candidate's held cube, as if it had `extra_turns` more, and drops those that this rules out.
    #[inline(always)]
    fn look_up(&mut self, extra_turns: u8, probe: &mut Probe) {
        let Self { arrays, instructions, count, .. } = *self;
        let candidates = &self.candidates[..count];
        probe.count(LOOK_UPS, count as u64);
        for candidate in candidates {
            arrays.prefetch_way(candidate.way);
        }

        let mut entries = [0; LOOK_UP_GROUP];
        for (candidates, bits) in
            candidates.chunks(LOOK_UP_GROUP).zip(self.bits[..count].chunks_mut(LOOK_UP_GROUP))
        {
            // An entry is a long chain of steps. With the bits in a loop of their own, more chains overlap.
            for (candidate, entry) in candidates.iter().zip(&mut entries) {
                *entry =
                    arrays.entry_of(&self.held_cubes[candidate.held as usize], candidate.way, instructions);
            }
            for ((candidate, entry), bits) in candidates.iter().zip(&entries).zip(bits.iter_mut()) {
                *bits = arrays.bits_of(*entry, candidate.turns_left + extra_turns);
            }
            arrays.prefetch(bits);
        }
        self.keep_those_that_pass();
    }

    #[inline(always)]
    fn keep_those_that_pass(&mut self) {
        let arrays = self.arrays;
        let mut survivors = 0;
        for (group, all_bits) in self.bits[..self.count].chunks(LOOK_UP_GROUP).enumerate() {
            // The answers are gathered as bits, so that no read waits on the one before it.
            let mut passed = 0_u64;
            for (index, bits) in all_bits.iter().enumerate() {
                passed |= u64::from(arrays.are_set(*bits)) << index;
            }
            for index in set_bits(passed) {
                self.candidates[survivors] = self.candidates[group * LOOK_UP_GROUP + index];
                survivors += 1;
            }
        }
        self.count = survivors;
    }

    /// Ends the look-ups of the candidates that have at least so many turns left. The others are left with
    /// one turn each, since children that share an entry on their own axes do not on the others.
    #[inline(always)]
    fn settle(&mut self, least_turns_left: u8, survivors: &mut Survivors) {
        self.unsettled.clear();
        for candidate in &self.candidates[..self.count] {
            if candidate.turns_left >= least_turns_left {
                survivors.add(candidate);
            } else {
                self.unsettled.extend(
                    set_bits(candidate.turns).map(|turn| Candidate { turns: 1 << turn, ..*candidate }),
                );
            }
        }
        self.count = self.unsettled.len();
        self.candidates[..self.count].copy_from_slice(&self.unsettled);
    }
}

/// The children of a batch that have passed every look-up.
struct Survivors {
    kept: KeptTurns,
    /// By parent and turn: for each axis of the child's next turn on the turned side, the other side's axes that have passed with it.
    partners: [[[u8; AXIS_COUNT]; TURN_COUNT]; BATCH_SIZE],
}

impl Survivors {
    const NONE: Self = Self { kept: [0; BATCH_SIZE], partners: [[[0; AXIS_COUNT]; TURN_COUNT]; BATCH_SIZE] };

    #[inline(always)]
    fn add(&mut self, candidate: &Candidate) {
        let parent = usize::from(candidate.parent);
        self.kept[parent] |= candidate.turns;
        for turn in set_bits(candidate.turns) {
            self.partners[parent][turn][usize::from(candidate.axes[TURNED])] |= 1 << candidate.axes[OTHER];
        }
    }
}

/// `partners` are as [`Survivors`] has them.
#[inline(always)]
fn make_child(
    parent: &OptimalNode,
    turn: FaceTurn,
    partners: [u8; AXIS_COUNT],
    instructions: impl InstructionSet,
) -> OptimalNode {
    let transposed: [u8; AXIS_COUNT] =
        from_fn(|other| (0..AXIS_COUNT).map(|turned| (partners[turned] >> other & 1) << turned).sum());
    let union = |[first, second, third]: [u8; AXIS_COUNT]| AxisSet::from(first | second | third);

    let mut child = parent.descend(turn, union(transposed), union(partners), instructions);
    child.partner_axes =
        if parent.side_to_turn() == CUBE { [partners, transposed] } else { [transposed, partners] };
    child
}
