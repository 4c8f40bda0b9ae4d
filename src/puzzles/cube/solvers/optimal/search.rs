//! One iteration of IDA*, from both ends of the solution and on many branches at once.
//!
//! A node is expanded at whichever end has fewer turns left open. The children of a batch of
//! nodes then go through six look-ups together, so that the waits for memory overlap.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::table::{Distances, Slot};
use crate::model::Solution;
use crate::puzzles::cube::solvers::answer::Start;
use crate::puzzles::cube::solvers::cubies::{Cubies, TURNS};
use crate::puzzles::cube::solvers::grid::Member;
use crate::puzzles::cube::solvers::lanes::Lanes;
use crate::puzzles::cube::solvers::symmetry::{SYMMETRIES, Symmetry};
use crate::puzzles::cube::solvers::turns::{
    self, ALL, AXES, Path, Turn, TurnSet, each, followers, forerunners,
};
use crate::solver::{Halt, Probe};

pub(super) const CUTS: [&str; 4] = [
    "redundant turn order, or a barred axis",
    "table, from the other end",
    "table, from this end",
    "no turn left open",
];
const CUT_BY_ORDER: usize = 0;
const CUT_BY_TABLE: usize = 1;
const CUT_AS_CLOSED: usize = 3;

const BATCH: usize = 16;
/// Threads share out the nodes at this depth.
const SPLIT_DEPTH: u8 = 3;
/// Shorter iterations end before a thread could start.
const SHORTEST_SHARED: u8 = 13;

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
    left: u8,
}

impl Node {
    fn solution(&self) -> impl Iterator<Item = Turn> {
        let turns: Vec<(usize, Turn)> = self.path.turns().enumerate().collect();
        let (start, end): (Vec<_>, Vec<_>) =
            turns.into_iter().partition(|(index, _)| self.path_sides >> index & 1 == 0);
        let end = end.into_iter().rev().map(|(_, turn)| turns::inverse(turn));
        start.into_iter().map(|(_, turn)| turn).chain(end)
    }
}

/// A node being expanded.
struct Parent {
    node: Node,
    side: usize,
    /// On each axis: the side being turned, then the other.
    views: [[Cubies; 3]; 2],
}

/// A child that no look-up has ruled out yet.
#[derive(Clone, Copy)]
struct Child {
    parent: u8,
    turn: Turn,
    left: u8,
    /// The axis of its next look-up.
    axis: u8,
    /// The turns still open: on the side being turned, then on the other.
    open: [TurnSet; 2],
    slot: Slot,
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
    pub fn run<L: Lanes + Sync>(&self, lanes: L, probe: &mut Probe) -> Result<bool, Halt> {
        let sides = [self.start.cube, self.start.cube.inverse()];
        let mut worker = Worker::new(self, lanes);
        worker.stack.push(Node {
            sides,
            path: Path::EMPTY,
            path_sides: 0,
            open: [ALL; 2],
            left: self.length,
        });
        if self.length < SHORTEST_SHARED || probe.threads() == 1 {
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
}

struct Worker<'a, L> {
    iteration: &'a Iteration<'a>,
    lanes: L,
    rotations: &'static [Symmetry; 3],
    /// Each turn, then its inverse, as each axis sees it.
    turns: [[[Cubies; 3]; turns::TURN_COUNT]; 2],
    stack: Vec<Node>,
    batch: Vec<Node>,
    parents: Vec<Parent>,
    children: Vec<Child>,
    /// For each child, the view being looked up and the class of its corners.
    views: Vec<(Cubies, Member)>,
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
        let (stack, batch, parents, children, views) = Default::default();
        Self { iteration, lanes, rotations, turns, stack, batch, parents, children, views, has_found: false }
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
                self.generate(probe)?;
                // The other end's bounds change freely, while this end's move by one at most, so
                // they cut more.
                for viewed_side in [1, 1, 0, 0, 0, 1] {
                    self.look_up(viewed_side, probe);
                }
                self.keep(probe);
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn generate(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        self.parents.clear();
        self.children.clear();
        for index in 0..self.batch.len() {
            let node = self.batch[index];
            let depth = usize::from(self.iteration.length - node.left);
            probe.expand(depth, || self.iteration.start.moves(node.path.turns()))?;
            let side = usize::from(node.open[1].count_ones() < node.open[0].count_ones());
            probe.cut(depth, CUT_BY_ORDER, (ALL & !node.open[side]).count_ones().into());
            if node.left == 1 {
                self.finish(&node, probe)?;
                continue;
            }
            let mut views = [[Cubies::SOLVED; 3]; 2];
            for (axis, rotation) in self.rotations.iter().enumerate() {
                views[0][axis] = rotation.quick_view(self.lanes, &node.sides[side]);
                views[1][axis] = rotation.quick_view(self.lanes, &node.sides[1 - side]);
            }
            let parent = self.parents.len() as u8;
            self.parents.push(Parent { node, side, views });
            for turn in each(node.open[side]) {
                let open = [if side == 0 { followers(turn) } else { forerunners(turn) }, node.open[1 - side]];
                // From the other end, the turn's own axis looks as it did, so that look-up comes last.
                let axis = next_axis(turns::axis(turn) as u8);
                self.children.push(Child {
                    parent,
                    turn,
                    left: node.left - 1,
                    axis,
                    open,
                    slot: Slot::default(),
                });
            }
        }
        Ok(())
    }

    /// Drops the children that one more look-up rules out.
    #[inline(always)]
    fn look_up(&mut self, viewed_side: usize, probe: &mut Probe) {
        let (lanes, tables) = (self.lanes, self.iteration.tables);
        probe.count(0, self.children.len() as u64);
        self.views.clear();
        for child in &self.children {
            let axis = usize::from(child.axis);
            let view = &self.parents[usize::from(child.parent)].views[viewed_side][axis];
            let turn = &self.turns[viewed_side][usize::from(child.turn)][axis];
            let view = if viewed_side == 0 { lanes.compose(view, turn) } else { lanes.compose(turn, view) };
            self.views.push((view, tables.corners(lanes, &view)));
        }
        for (child, (view, corners)) in self.children.iter_mut().zip(&self.views) {
            child.slot = tables.slot(lanes, view, *corners);
        }
        let mut kept = 0;
        for index in 0..self.children.len() {
            let mut child = self.children[index];
            let bound = tables.bound(child.slot, child.left);
            // Turns of an axis leave its coordinates solved. So a side that needs every turn left
            // cannot end with one, and the opposite side cannot begin with one.
            child.open[1 - viewed_side] &=
                !(AXES[usize::from(child.axis)] * TurnSet::from(bound == child.left));
            child.axis = next_axis(child.axis);
            let depth = usize::from(self.iteration.length - child.left - 1);
            probe.cut(depth, CUT_BY_TABLE + 1 - viewed_side, (bound > child.left).into());
            self.children[kept] = child;
            kept += usize::from(bound <= child.left);
        }
        self.children.truncate(kept);
    }

    #[inline(always)]
    fn keep(&mut self, probe: &mut Probe) {
        for child in &self.children {
            let Parent { node, side, .. } = &self.parents[usize::from(child.parent)];
            let (side, depth) = (*side, usize::from(self.iteration.length - node.left));
            if child.open.contains(&0) {
                probe.cut(depth, CUT_AS_CLOSED, 1);
                continue;
            }
            let (turn, undoing) =
                (&TURNS[usize::from(child.turn)], &TURNS[usize::from(turns::inverse(child.turn))]);
            let mut next = Node { path: node.path.then(child.turn), left: child.left, ..*node };
            next.path_sides |= (side as u32) << depth;
            next.sides[side] = self.lanes.compose(&node.sides[side], turn);
            next.sides[1 - side] = self.lanes.compose(undoing, &node.sides[1 - side]);
            (next.open[side], next.open[1 - side]) = (child.open[0], child.open[1]);
            self.stack.push(next);
        }
    }

    /// Hands in the solution that one more turn makes, if any does and it is in order at both ends.
    #[cold]
    fn finish(&mut self, node: &Node, probe: &mut Probe) -> Result<(), Halt> {
        let Some(turn) =
            each(node.open[0] & node.open[1]).find(|turn| TURNS[usize::from(*turn)] == node.sides[1])
        else {
            return Ok(());
        };
        let whole = Node { path: node.path.then(turn), ..*node };
        probe.found(Solution::new(self.iteration.start.moves(whole.solution())))?;
        self.has_found = true;
        if self.iteration.lists { Ok(()) } else { Err(Halt::Enough) }
    }
}

#[inline(always)]
fn next_axis(axis: u8) -> u8 {
    if axis == 2 { 0 } else { axis + 1 }
}
