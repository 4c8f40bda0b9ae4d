//! One iteration of IDA*: the search for solutions of one length.
//!
//! Nearly every look-up waits for main memory, and one wait takes as long as many side by side. So
//! the search takes a batch of nodes off its stack at once, and has all their children looked up
//! together. Those that pass go on the stack. Taking the newest nodes first keeps it nearly as shallow
//! as a depth-first search's.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::node::{BATCH_SIZE, KeptTurns, OptimalNode};
use super::pruning::{Pruner, PruningTable};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::turns::{FaceTurn, TURN_COUNT, TurnSet};
use crate::puzzles::cube::solvers::two_phase::PrunedNode;
use crate::puzzles::twisty::{PathReports, StepErrand};
use crate::search::move_space::step_after;
use crate::search::vector::InstructionSet;
use crate::solver::{ChildNote, Halt, Probe};

pub(super) const CUTS: [&str; 2] = ["redundant turn order, or a barred axis", "distance table"];
pub(super) const CUT_BY_ORDER: usize = 0;
/// [`PrunedNode`] gives this cause too.
const CUT_BY_TABLE: usize = 1;

/// Threads share out the nodes at this depth.
const SPLIT_DEPTH: u8 = 3;

pub(super) struct OptimalIteration<'a> {
    pub table: &'a PruningTable,
    pub cube: Cubies,
    pub length: u8,
    /// The face turns are the generators.
    pub reports: PathReports<'a>,
}

impl OptimalIteration<'_> {
    /// Whether there is a solution of this length. Whoever takes the solutions may halt the search.
    pub fn run(&self, instructions: impl InstructionSet, probe: &mut Probe) -> Result<bool, Halt> {
        let mut search = BatchSearch::new(self, instructions);
        search.stack.push(OptimalNode::root(self.cube, self.length));

        // A short iteration ends before a thread could start.
        if self.length < self.table.longest_quick_search() || probe.threads() == 1 {
            search.empty_stack(probe)?;
            return Ok(search.has_solution);
        }

        for _ in 0..SPLIT_DEPTH {
            search.expand_one_level(probe)?;
        }
        self.run_in_parallel(&search.stack, instructions, probe)
    }

    /// The turns of the first solution, which is not handed in, and how many nodes that took.
    pub fn first_path(
        &self,
        instructions: impl InstructionSet,
        errand: &StepErrand,
        probe: &mut Probe,
    ) -> Result<(Option<Vec<usize>>, u64), Halt> {
        let mut search = BatchSearch::new(self, instructions);
        search.stack.push(OptimalNode::root(self.cube, self.length));

        let mut nodes = 0;
        while search.take_batch() {
            instructions.run(
                #[inline(always)]
                || search.make_children(probe),
            );

            for node in &search.batch {
                let depth = errand.depth + usize::from(self.length - node.turns_left);
                probe.expand(depth, || (errand.moves_of)(&numbers_of(node.path.turns())))?;
                nodes += 1;
                if node.turns_left == 1
                    && let Some(turns) = node.solution_in_one_turn()
                {
                    return Ok((Some(numbers_of(turns)), nodes));
                }
            }
        }
        Ok((None, nodes))
    }

    /// Each thread takes the next of the `subtrees` whenever it has finished one.
    fn run_in_parallel(
        &self,
        subtrees: &[OptimalNode],
        instructions: impl InstructionSet,
        probe: &mut Probe,
    ) -> Result<bool, Halt> {
        let taken = AtomicUsize::new(0);
        let has_solution = probe.parallel(|probe, _| {
            let mut search = BatchSearch::new(self, instructions);
            while let Some(root) = subtrees.get(taken.fetch_add(1, Relaxed)) {
                search.stack.push(*root);
                search.empty_stack(probe)?;
            }
            Ok(search.has_solution)
        })?;
        Ok(has_solution.contains(&true))
    }

    /// Hands in the solution of a node with one turn left, and says whether it has one.
    #[cold]
    fn try_last_turn(&self, node: &OptimalNode, probe: &mut Probe) -> Result<bool, Halt> {
        let Some(turns) = node.solution_in_one_turn() else { return Ok(false) };
        (self.reports.found)(&numbers_of(turns), probe)?;
        Ok(true)
    }
}

/// One thread's part of an iteration.
struct BatchSearch<'a, I> {
    iteration: &'a OptimalIteration<'a>,
    instructions: I,
    pruner: Pruner<'a, I>,
    stack: Vec<OptimalNode>,
    batch: Vec<OptimalNode>,
    has_solution: bool,
}

impl<'a, I: InstructionSet> BatchSearch<'a, I> {
    fn new(iteration: &'a OptimalIteration<'a>, instructions: I) -> Self {
        Self {
            iteration,
            instructions,
            pruner: Pruner::new(iteration.table, instructions),
            stack: Vec::new(),
            batch: Vec::new(),
            has_solution: false,
        }
    }

    /// Searches everything below the nodes on the stack.
    fn empty_stack(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        while self.take_batch() {
            self.expand_batch(probe)?;
        }
        Ok(())
    }

    /// Makes the newest nodes of the stack the batch, and says whether there were any.
    #[inline(always)]
    fn take_batch(&mut self) -> bool {
        let first = self.stack.len().saturating_sub(BATCH_SIZE);
        self.batch.clear();
        self.batch.extend(self.stack.drain(first..));
        !self.batch.is_empty()
    }

    /// Replaces the nodes on the stack with their children.
    fn expand_one_level(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        for node in std::mem::take(&mut self.stack) {
            self.batch = vec![node];
            self.expand_batch(probe)?;
        }
        Ok(())
    }

    fn expand_batch(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        self.instructions.run(
            #[inline(always)]
            || {
                let kept_turns = self.make_children(probe);
                self.report(&kept_turns, probe)
            },
        )
    }

    #[inline(always)]
    fn make_children(&mut self, probe: &mut Probe) -> KeptTurns {
        self.pruner.stack_children(&self.batch, &mut self.stack, probe)
    }

    /// Counts the batch's nodes and hands in their solutions. That comes last so that the probe hears
    /// of each node's cuts right after the node.
    #[inline(always)]
    fn report(&mut self, kept_turns: &KeptTurns, probe: &mut Probe) -> Result<(), Halt> {
        for (node, kept) in self.batch.iter().zip(kept_turns) {
            let depth = usize::from(self.iteration.length - node.turns_left);
            let tried = node.allowed[node.side_to_turn()].count_ones();
            probe.expand(depth, || (self.iteration.reports.moves_of)(&numbers_of(node.path.turns())))?;
            probe.cut(depth, CUT_BY_ORDER, (TURN_COUNT as u32 - tried).into());
            probe.explain(depth, || self.explain(node, *kept));

            let is_solved = node.turns_left == 1 && self.iteration.try_last_turn(node, probe)?;
            probe.cut(depth, CUT_BY_TABLE, (tried - kept.count_ones() - u32::from(is_solved)).into());
            self.has_solution |= is_solved;
        }
        Ok(())
    }

    /// The children of a node. A last turn is tried with no look-up, and has no note.
    fn explain(&self, node: &OptimalNode, kept: TurnSet) -> Vec<ChildNote> {
        if node.turns_left <= 1 {
            return Vec::new();
        }

        let side = node.side_to_turn();
        let pruned = PrunedNode {
            depth: usize::from(self.iteration.length - node.turns_left),
            turns_left: node.turns_left,
            tried: node.allowed[side],
            kept,
            other_reason: "the bounds bar every axis for its next or its last turn",
        };
        pruned.notes(|turn| {
            let step =
                step_after(self.iteration.reports.moves_of, &numbers_of(node.path.turns()), turn.into());
            (step, self.iteration.table.estimate(&node.sides[side].turned(turn), node.turns_left - 1))
        })
    }
}

fn numbers_of(turns: impl IntoIterator<Item = FaceTurn>) -> Vec<usize> {
    turns.into_iter().map(usize::from).collect()
}
