//! One iteration of IDA*, from both ends of the solution and on many branches at once.
//!
//! A node is expanded at whichever end has fewer turns left open. The children of a batch of
//! nodes then go through five look-ups together, so that the waits for memory overlap.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::table::Distances;
use crate::model::Solution;
use crate::puzzles::cube::solvers::answer::Start;
use crate::puzzles::cube::solvers::cubies::{Cubies, TURNS};
use crate::puzzles::cube::solvers::lanes::Lanes;
use crate::puzzles::cube::solvers::symmetry::{SYMMETRIES, Symmetry};
use crate::puzzles::cube::solvers::turns::{
    self, ALL, AXES, Path, Turn, TurnSet, each, followers, forerunners,
};
use crate::solver::{Halt, Probe};

pub(super) const CUTS: [&str; 2] = ["redundant turn order, or a barred axis", "distance table"];
const CUT_BY_ORDER: usize = 0;
const CUT_BY_TABLE: usize = 1;

/// How many nodes are expanded together.
const BATCH: usize = 32;
/// How many look-ups take each of their steps together.
const GROUP: usize = 32;
/// Threads share out the nodes at this depth.
const SPLIT_DEPTH: u8 = 3;

/// The part of a solution that is still missing. Index 0 is its start and 1 its end, where turns
/// are made on the inverse cube.
#[derive(Clone, Copy)]
struct Node {
    /// The cube and its inverse.
    sides: [Cubies; 2],
    /// The turns in the order of choice.
    path: Path,
    /// A bit for each turn of `path`, the first lowest: the side that it was made on.
    path_sides: u32,
    /// The turns that may come next on each side.
    open: [TurnSet; 2],
    /// The table's lower bounds for each side, at four bits an axis.
    bounds: [u32; 2],
    left: u8,
}

impl Node {
    /// The side with fewer turns to try.
    #[inline(always)]
    fn narrower_side(&self) -> usize {
        usize::from(self.open[1].count_ones() < self.open[0].count_ones())
    }

    fn solution(&self) -> impl Iterator<Item = Turn> {
        let turns: Vec<(usize, Turn)> = self.path.turns().enumerate().collect();
        let (start, end): (Vec<_>, Vec<_>) =
            turns.into_iter().partition(|(index, _)| self.path_sides >> index & 1 == 0);
        let end = end.into_iter().rev().map(|(_, turn)| turns::inverse(turn));
        start.into_iter().map(|(_, turn)| turn).chain(end)
    }
}

/// A child that no look-up has ruled out yet.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Child {
    /// Its index in the batch.
    parent: u8,
    turn: Turn,
    left: u8,
    /// Its bounds as a node has them, in 12 bits a side, then the axes that may come next, in 3
    /// bits a side. The side being turned comes first. One word keeps the inner loop short.
    knowledge: u32,
}

impl Child {
    const FIRST_AXIS_BIT: usize = 24;

    /// Takes in a bound for the side being turned (0) or the other (1), and says whether a
    /// solution is still possible.
    #[inline(always)]
    fn learn(&mut self, side: usize, axis: usize, bound: u8) -> bool {
        self.knowledge |= u32::from(bound) << (12 * side + 4 * axis);
        // Turns of an axis leave its coordinates solved. So a side that needs every turn left
        // cannot end with one, and the opposite side cannot begin with one.
        self.knowledge &= !(u32::from(bound == self.left) << (Self::FIRST_AXIS_BIT + 3 * (1 - side) + axis));
        (bound <= self.left) & (self.open_axes(1 - side) != 0)
    }

    #[inline(always)]
    fn open_axes(&self, side: usize) -> u32 {
        self.knowledge >> (Self::FIRST_AXIS_BIT + 3 * side) & 7
    }

    #[inline(always)]
    fn bounds(&self, side: usize) -> u32 {
        self.knowledge >> (12 * side) & 0xfff
    }

    /// The axis that is `step` after the turn's own.
    #[inline(always)]
    fn axis(&self, step: usize) -> usize {
        static AXES_FROM_TURN: [u8; 40] = {
            let (mut axes, mut turn) = ([0; 40], 0);
            while turn < axes.len() {
                axes[turn] = turns::axis(turn as Turn) as u8;
                turn += 1;
            }
            axes
        };
        AXES_FROM_TURN[usize::from(self.turn) % 32 + 3 * step].into()
    }
}

pub(super) struct Iteration<'a> {
    pub tables: &'a Distances,
    pub start: &'a Start,
    pub length: u8,
    /// Whether to go on after the first solution.
    pub lists: bool,
}

impl Iteration<'_> {
    /// Whether there is a solution of this length. The first ends it with [`Halt::Enough`], unless listing.
    pub fn run<L: Lanes>(&self, lanes: L, probe: &mut Probe) -> Result<bool, Halt> {
        let sides = [self.start.cube, self.start.cube.inverse()];
        let mut worker = Worker::new(self, lanes);
        worker.stack.push(Node {
            sides,
            path: Path::EMPTY,
            path_sides: 0,
            open: [ALL; 2],
            bounds: [0; 2],
            left: self.length,
        });
        // Short iterations end before a thread could start.
        if self.length < self.tables.instant_length() || probe.threads() == 1 {
            return worker.search(|| None, probe);
        }
        for _ in 0..SPLIT_DEPTH {
            for node in std::mem::take(&mut worker.stack) {
                worker.batch = vec![node];
                worker.advance(probe)?;
            }
        }
        let taken = AtomicUsize::new(0);
        let next = || worker.stack.get(taken.fetch_add(1, Relaxed)).copied();
        let found = probe.parallel(|probe, _| Worker::new(self, lanes).search(next, probe))?;
        Ok(found.contains(&true))
    }

    /// Hands in the solution that one more turn makes, if any does and it is in order at both ends.
    #[cold]
    fn finish(&self, node: &Node, probe: &mut Probe) -> Result<bool, Halt> {
        let solves = |turn: &Turn| TURNS[usize::from(*turn)] == node.sides[1];
        let Some(turn) = each(node.open[0] & node.open[1]).find(solves) else { return Ok(false) };
        let whole = Node { path: node.path.then(turn), ..*node };
        probe.found(Solution::new(self.start.moves(whole.solution())))?;
        if self.lists { Ok(true) } else { Err(Halt::Enough) }
    }
}

struct Worker<'a, L> {
    iteration: &'a Iteration<'a>,
    lanes: L,
    rotations: &'static [Symmetry; 3],
    /// Each turn, then its inverse, as each axis sees it.
    turns: [[[Cubies; 3]; turns::TURN_COUNT]; 2],
    stack: Vec<Node>,
    batch: Vec<Node>,
    /// For each node of the batch, each axis's view of the side being turned, then of the other.
    views: [[[Cubies; 3]; 2]; BATCH],
    children: Vec<Child>,
    /// The table entry of each child's current look-up.
    entries: Vec<u64>,
    has_found: bool,
}

impl<'a, L: Lanes> Worker<'a, L> {
    fn new(iteration: &'a Iteration<'a>, lanes: L) -> Self {
        let rotations = &SYMMETRIES.axes;
        let seen =
            |turn: Turn| rotations.each_ref().map(|axis| TURNS[usize::from(axis.seen[usize::from(turn)])]);
        let turns = [
            std::array::from_fn(|turn| seen(turn as Turn)),
            std::array::from_fn(|turn| seen(turns::inverse(turn as Turn))),
        ];
        let (stack, batch, children) = Default::default();
        let (views, entries) = ([[[Cubies::SOLVED; 3]; 2]; BATCH], vec![0; BATCH * turns::TURN_COUNT]);
        Self { iteration, lanes, rotations, turns, stack, batch, views, children, entries, has_found: false }
    }

    /// Searches below the stack, and below whatever `next` supplies.
    fn search(&mut self, next: impl Fn() -> Option<Node>, probe: &mut Probe) -> Result<bool, Halt> {
        loop {
            if self.stack.is_empty() {
                let Some(node) = next() else { return Ok(self.has_found) };
                self.stack.push(node);
            }
            self.batch.clear();
            self.batch.extend(self.stack.drain(self.stack.len().saturating_sub(BATCH)..));
            self.advance(probe)?;
        }
    }

    /// Expands the batch, and stacks the children that could lead to a solution.
    fn advance(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        self.lanes.run(
            #[inline(always)]
            || {
                self.generate();
                // The other end's bounds change freely, while this end's move by one at most, so
                // they cut more.
                self.look_up::<1>(1..3, probe);
                self.look_up::<0>(0..3, probe);
                let kept = self.keep();
                self.report(&kept, probe)
            },
        )
    }

    #[inline(always)]
    fn generate(&mut self) {
        self.children.clear();
        for (index, node) in self.batch.iter().enumerate().filter(|(_, node)| node.left > 1) {
            let side = node.narrower_side();
            for (axis, rotation) in self.rotations.iter().enumerate() {
                self.views[index][0][axis] = rotation.quick_view(self.lanes, &node.sides[side]);
                self.views[index][1][axis] = rotation.quick_view(self.lanes, &node.sides[1 - side]);
            }
            let other_axes = axes_of(node.open[1 - side]) << 3;
            for turn in each(node.open[side]) {
                let knowledge = (other_axes | axes_of(in_order_after(turn, side))) << Child::FIRST_AXIS_BIT;
                let mut child = Child { parent: index as u8, turn, left: node.left - 1, knowledge };
                // From the other side, the turn's own axis looks as it did: that saves a look-up.
                let axis = child.axis(0);
                if child.learn(1, axis, (node.bounds[1 - side] >> (4 * axis)) as u8 & 15) {
                    self.children.push(child);
                }
            }
        }
    }

    /// Drops the children that are ruled out from the side being turned (0) or the other (1), on
    /// the axes that are these `steps` after their turn's own.
    #[inline(always)]
    fn look_up<const SIDE: usize>(&mut self, steps: Range<usize>, probe: &mut Probe) {
        let (lanes, tables) = (self.lanes, self.iteration.tables);
        for step in steps {
            let count = self.children.len();
            let (children, entries) = (&mut self.children[..count], &mut self.entries[..count]);
            probe.count(0, count as u64);
            let mut pending = [(Cubies::SOLVED, 0); GROUP];
            for (children, entries) in children.chunks(GROUP).zip(entries.chunks_mut(GROUP)) {
                for (child, (view, corners)) in children.iter().zip(&mut pending) {
                    let axis = child.axis(step);
                    let before = &self.views[usize::from(child.parent) % BATCH][SIDE][axis];
                    let turn = &self.turns[SIDE][usize::from(child.turn)][axis];
                    *view = if SIDE == 0 { lanes.compose(before, turn) } else { lanes.compose(turn, before) };
                    *corners = tables.corners(lanes, view);
                }
                for (entry, (view, corners)) in entries.iter_mut().zip(&pending) {
                    *entry = tables.entry(lanes, view, *corners);
                }
                tables.prefetch(entries);
            }
            let mut kept = 0;
            for (index, entry) in entries.iter().enumerate() {
                let mut child = children[index];
                let is_alive = child.learn(SIDE, child.axis(step), tables.bound(*entry, child.left));
                children[kept] = child;
                kept += usize::from(is_alive);
            }
            self.children.truncate(kept);
        }
    }

    /// Stacks the children, and counts them for each node of the batch.
    #[inline(always)]
    fn keep(&mut self) -> [u32; BATCH] {
        let mut kept = [0; BATCH];
        for child in &self.children {
            let (node, turn) = (&self.batch[usize::from(child.parent)], child.turn);
            let side = node.narrower_side();
            let open = [
                in_order_after(turn, side) & turns_of_axes(child.open_axes(0)),
                node.open[1 - side] & turns_of_axes(child.open_axes(1)),
            ];
            let turned = self.lanes.compose(&node.sides[side], &TURNS[usize::from(turn)]);
            let other = self.lanes.compose(&TURNS[usize::from(turns::inverse(turn))], &node.sides[1 - side]);
            self.stack.push(Node {
                sides: if side == 0 { [turned, other] } else { [other, turned] },
                path: node.path.then(turn),
                path_sides: node.path_sides | (side as u32) << (self.iteration.length - node.left),
                open: if side == 0 { open } else { [open[1], open[0]] },
                bounds: [child.bounds(side), child.bounds(1 - side)],
                left: child.left,
            });
            kept[usize::from(child.parent)] += 1;
        }
        kept
    }

    /// Counts the batch's nodes. That comes last so that each node's cuts can follow it directly.
    #[inline(always)]
    fn report(&mut self, kept: &[u32; BATCH], probe: &mut Probe) -> Result<(), Halt> {
        for (node, kept) in self.batch.iter().zip(kept) {
            let depth = usize::from(self.iteration.length - node.left);
            let open = node.open[node.narrower_side()].count_ones();
            probe.expand(depth, || self.iteration.start.moves(node.path.turns()))?;
            probe.cut(depth, CUT_BY_ORDER, (ALL.count_ones() - open).into());
            let solves = node.left == 1 && self.iteration.finish(node, probe)?;
            probe.cut(depth, CUT_BY_TABLE, (open - kept - u32::from(solves)).into());
            self.has_found |= solves;
        }
        Ok(())
    }
}

/// At the solution's end, turns are chosen from last to first.
#[inline(always)]
fn in_order_after(turn: Turn, side: usize) -> TurnSet {
    if side == 0 { followers(turn) } else { forerunners(turn) }
}

/// A bit for each axis that has a turn in `set`.
#[inline(always)]
fn axes_of(set: TurnSet) -> u32 {
    (0..3).fold(0, |axes, axis| axes | u32::from(set & AXES[axis] != 0) << axis)
}

/// The turns of the axes that [`axes_of`] would give.
#[inline(always)]
fn turns_of_axes(axes: u32) -> TurnSet {
    (0..3).fold(0, |set, axis| set | (AXES[axis] * (axes >> axis & 1)))
}
