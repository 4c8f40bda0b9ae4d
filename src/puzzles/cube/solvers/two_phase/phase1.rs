//! Phase 1: every way into the domino subgroup in a given number of turns.
//!
//! If `B·cube·A·h` is solved then so is `cube·A·h·B`. So turns `B` may be made *before* the
//! scramble ("pre-moves") and put at the solution's end. That gives about three times as many
//! endings for the same number of turns outside phase 2.

use super::phase2::{self, Ending};
use super::tables::Tables;
use super::{BATCH, LOOK_UPS, Run, take_batch};
use crate::model::Move;
use crate::puzzles::cube::solvers::answer::Start;
use crate::puzzles::cube::solvers::cubies::{Cubies, TURNS};
use crate::puzzles::cube::solvers::grid::Cursor;
use crate::puzzles::cube::solvers::lanes::Lanes;
use crate::puzzles::cube::solvers::symmetry::{SYMMETRIES, Symmetry};
use crate::puzzles::cube::solvers::turns::{
    self, ALL, AXES, CLOCKWISE, DOMINO, HALF_TURNS, Path, Turn, TurnSet, each, followers, forerunners,
};
use crate::solver::Halt;

/// The fewest turns that leave the domino subgroup and return to it.
const SHORTEST_DETOUR: u8 = 5;

/// The cube or its inverse, with one axis rotated to U-D.
pub(super) struct View {
    cube: Cubies,
    pub rotation: &'static Symmetry,
    pub is_inverse: bool,
}

impl View {
    pub fn moves(&self, start: &Start, turns: impl Iterator<Item = Turn>) -> Vec<Move> {
        start.moves(turns.map(|turn| self.rotation.actual[usize::from(turn)]))
    }
}

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    /// The pre-moves from last to first, then phase 1 so far.
    path: Path,
    cursors: [Cursor; N],
    in_order: TurnSet,
    left: u8,
    premoves: u8,
}

pub(super) struct Search<'a, const N: usize, L> {
    tables: &'a Tables<N>,
    lanes: L,
    views: Vec<View>,
    /// The view being searched.
    view: usize,
    /// This round's number of turns outside phase 2.
    outside: u8,
    /// Cubes after pre-moves, not yet looked up.
    roots: Vec<(Cubies, Path)>,
    stack: Vec<Node<N>>,
    batch: Vec<Node<N>>,
    endings: Vec<Ending>,
}

impl<'a, const N: usize, L: Lanes> Search<'a, N, L> {
    pub fn new(tables: &'a Tables<N>, lanes: L, cube: &Cubies) -> Self {
        let mut views: Vec<View> = Vec::new();
        for (is_inverse, cube) in [(false, *cube), (true, cube.inverse())] {
            for rotation in &SYMMETRIES.axes {
                let cube = rotation.view(&cube);
                if views.iter().all(|view| view.cube != cube) {
                    views.push(View { cube, rotation, is_inverse });
                }
            }
        }
        let (roots, stack, batch, endings) = Default::default();
        Self { tables, lanes, views, view: 0, outside: 0, roots, stack, batch, endings }
    }

    /// Earlier rounds would find nothing.
    pub fn first_round(&self) -> u8 {
        let guide = &self.tables.phase1;
        let distances = self.views.iter().map(|view| guide.distance(&guide.locate(&view.cube)));
        distances.fold(self.tables.shortest_after_premoves + 1, u8::min)
    }

    pub fn round(&mut self, outside: u8, run: &mut Run) -> Result<(), Halt> {
        self.outside = outside;
        for view in 0..self.views.len() {
            let is_inverse = self.views[view].is_inverse;
            if view == 0 || is_inverse != self.views[view - 1].is_inverse {
                let side = if is_inverse { " on the inverse" } else { "" };
                run.probe.phase(&format!("phase 1{side}, length {outside}"));
            }
            self.view = view;
            let cube = self.views[view].cube;
            self.roots.push((cube, Path::EMPTY));
            self.add_premoves(&cube, Path::EMPTY, run)?;
            self.work_down_to(0, run)?;
        }
        Ok(())
    }

    /// Makes a root of each sequence of pre-moves that ends in `path` reversed.
    fn add_premoves(&mut self, cube: &Cubies, path: Path, run: &mut Run) -> Result<(), Halt> {
        // A first pre-move within the subgroup would belong to phase 2. `R'` is `R2 R`, and phase 2
        // tries that half turn too.
        const FIRST: TurnSet = CLOCKWISE & !DOMINO;
        let room = usize::from(self.outside.saturating_sub(self.tables.shortest_after_premoves));
        if path.len() >= room || run.is_settled_exactly(self.outside) {
            return Ok(());
        }
        run.probe.expand(path.len(), || self.views[self.view].moves(run.start, path.turns()))?;
        let in_order = path.last().map_or(ALL, forerunners);
        // In `R L2` the half turn commutes into phase 2.
        let half_turn = path.last().filter(|turn| HALF_TURNS >> turn & 1 == 1);
        let first = FIRST & !half_turn.map_or(0, |turn| AXES[turns::axis(turn)]);
        let is_last = path.len() + 1 == room;
        for turn in each(if is_last { in_order & first } else { in_order }) {
            let (cube, path) = (TURNS[usize::from(turn)].then(cube), path.then(turn));
            if first >> turn & 1 == 1 {
                self.roots.push((cube, path));
            }
            if !is_last {
                self.add_premoves(&cube, path, run)?;
            }
        }
        if self.roots.len() >= BATCH { self.work_down_to(BATCH, run) } else { Ok(()) }
    }

    /// Searches from the roots until at most `waiting` nodes are left.
    fn work_down_to(&mut self, waiting: usize, run: &mut Run) -> Result<(), Halt> {
        let guide = &self.tables.phase1;
        self.roots.iter().for_each(|(cube, _)| guide.prefetch_locating(cube));
        for (cube, path) in self.roots.drain(..) {
            let (cursors, premoves) = (guide.locate(&cube), path.len() as u8);
            guide.prefetch(&cursors);
            self.stack.push(Node { path, cursors, in_order: ALL, left: self.outside - premoves, premoves });
        }
        let mut batch = std::mem::take(&mut self.batch);
        while self.stack.len() > waiting {
            if run.is_settled_exactly(self.outside) {
                self.stack.clear();
            }
            take_batch(&mut self.stack, &mut batch);
            run.spend(batch.len())?;
            self.lanes.run(
                #[inline(always)]
                || self.expand(&batch, run),
            )?;
            for ending in self.endings.drain(..) {
                phase2::finish(self.tables, &self.views[self.view], &ending, run)?;
            }
        }
        self.batch = batch;
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, batch: &[Node<N>], run: &mut Run) -> Result<(), Halt> {
        let guide = &self.tables.phase1;
        run.probe.count(LOOK_UPS, (batch.len() * N) as u64);
        for node in batch {
            let (distance, left) = (guide.distance(&node.cursors), node.left);
            let depth = usize::from(self.outside - left);
            run.probe.expand(depth, || self.views[self.view].moves(run.start, node.path.turns()))?;
            // So near the end, a detour only repeats a shorter ending with turns of phase 2.
            let is_detour = distance < left && distance + left < SHORTEST_DETOUR;
            let kept = if is_detour { 0 } else { node.in_order & guide.turns_within(&node.cursors, left) };
            run.count_cuts(depth, ALL, node.in_order, kept);
            if left <= 1 {
                if distance == left {
                    self.end(node, kept, run);
                }
                continue;
            }
            for turn in each(kept) {
                let cursors = guide.step(&node.cursors, turn);
                guide.prefetch(&cursors);
                let (path, in_order) = (node.path.then(turn), followers(turn));
                self.stack.push(Node { path, cursors, in_order, left: left - 1, premoves: node.premoves });
            }
        }
        Ok(())
    }

    /// Offers phase 2 the cubes that `last_turns` lead to. Only here is the whole cube worked out.
    #[inline(always)]
    fn end(&mut self, node: &Node<N>, last_turns: TurnSet, run: &mut Run) {
        let (lanes, premoves) = (self.lanes, node.premoves);
        let mut cube = self.views[self.view].cube;
        if node.left == 0 {
            let ending = Ending::new(cube, node.path, 0, false);
            self.endings.extend(ending.screened(self.tables, self.outside, run));
        }
        if last_turns == 0 {
            return;
        }
        let mut turns = node.path.turns();
        let mut first_premove = None;
        for turn in turns.by_ref().take(premoves.into()) {
            cube = lanes.compose(&TURNS[usize::from(turn)], &cube);
            first_premove = Some(turn);
        }
        for turn in turns {
            cube = lanes.compose(&cube, &TURNS[usize::from(turn)]);
        }
        for turn in each(last_turns) {
            let (cube, path) = (lanes.compose(&cube, &TURNS[usize::from(turn)]), node.path.then(turn));
            self.endings.extend(Ending::new(cube, path, premoves, false).screened(
                self.tables,
                self.outside,
                run,
            ));
            if let Some(first) = first_premove {
                let cube = lanes.compose(&TURNS[usize::from(turns::half_turn(first))], &cube);
                self.endings.extend(Ending::new(cube, path, premoves, true).screened(
                    self.tables,
                    self.outside,
                    run,
                ));
            }
        }
    }
}
