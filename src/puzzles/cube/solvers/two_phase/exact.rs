//! IDA* on phase 1's tables, along all three axes at once. It misses nothing, so it can prove.

use super::tables::Tables;
use super::{LOOK_UPS, Run, take_batch};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::grid::Cursor;
use crate::puzzles::cube::solvers::guide::Guide;
use crate::puzzles::cube::solvers::symmetry::{SYMMETRIES, Symmetry};
use crate::puzzles::cube::solvers::turns::{ALL, Path, Turn, TurnSet, each, followers};
use crate::solver::Halt;

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    cube: Cubies,
    path: Path,
    axes: [[Cursor; N]; 3],
}

pub(super) struct Search<'a, const N: usize> {
    guide: &'a Guide<N>,
    rotations: &'static [Symmetry; 3],
    root: Node<N>,
    lower_bound: u8,
}

impl<'a, const N: usize> Search<'a, N> {
    pub fn new(tables: &'a Tables<N>, cube: &Cubies) -> Self {
        let (guide, rotations) = (&tables.phase1, &SYMMETRIES.axes);
        let axes = rotations.each_ref().map(|rotation| guide.locate(&rotation.view(cube)));
        let lower_bound = axes.iter().map(|axis| guide.distance(axis)).fold(cube.turns_for_edges(), u8::max);
        Self { guide, rotations, root: Node { cube: *cube, path: Path::EMPTY, axes }, lower_bound }
    }

    /// No solution is shorter than this.
    pub fn lower_bound(&self) -> u8 {
        self.lower_bound
    }

    /// Tries each length up to `reach` that is not ruled out yet.
    pub fn deepen(&mut self, reach: u8, run: &mut Run) -> Result<Option<Vec<Turn>>, Halt> {
        if self.root.cube == Cubies::SOLVED {
            return Ok(Some(Vec::new()));
        }
        self.lower_bound = self.lower_bound.max(1);
        run.probe.lower_bound(self.lower_bound.into());
        while self.lower_bound <= reach {
            run.probe.phase(&format!("exact search, length {}", self.lower_bound));
            if let Some(path) = self.iterate(self.lower_bound, run)? {
                return Ok(Some(path.turns().collect()));
            }
            self.lower_bound += 1;
            run.probe.lower_bound(self.lower_bound.into());
        }
        Ok(None)
    }

    fn iterate(&self, length: u8, run: &mut Run) -> Result<Option<Path>, Halt> {
        let (mut stack, mut batch) = (vec![self.root], Vec::new());
        while !stack.is_empty() {
            take_batch(&mut stack, &mut batch);
            run.spend(batch.len())?;
            for node in &batch {
                let depth = node.path.len();
                let left = length - depth as u8;
                run.probe.expand(depth, || run.start.moves(node.path.turns()))?;
                run.probe.count(LOOK_UPS, 3 * N as u64);
                let in_order = node.path.last().map_or(ALL, followers);
                let mut kept = 0;
                for turn in each(self.promising(node, in_order, left)) {
                    let (cube, path) = (node.cube.turned(turn), node.path.then(turn));
                    if cube == Cubies::SOLVED {
                        return Ok(Some(path));
                    }
                    // The tables say nothing about cubes that half turns alone have mixed.
                    if left > 1 && cube.turns_for_edges() < left {
                        kept |= 1 << turn;
                        stack.push(Node { cube, path, axes: self.step(node, turn) });
                    }
                }
                run.count_cuts(depth, ALL, in_order, kept);
            }
        }
        Ok(None)
    }

    /// Those of `turns` that could begin a solution of `left` turns.
    #[inline(always)]
    fn promising(&self, node: &Node<N>, turns: TurnSet, left: u8) -> TurnSet {
        let (mut on_every_axis, mut early_on_one) = (turns, if left == 1 { ALL } else { 0 });
        for (axis, cursors) in node.axes.iter().enumerate() {
            on_every_axis &= actual_set(axis, self.guide.turns_within(cursors, left));
            if on_every_axis == 0 {
                return 0;
            }
            // The last turn stays within its own axis's subgroup, which is so reached a turn early.
            early_on_one |= actual_set(axis, self.guide.turns_within(cursors, left - 1));
        }
        on_every_axis & early_on_one
    }

    #[inline(always)]
    fn step(&self, node: &Node<N>, turn: Turn) -> [[Cursor; N]; 3] {
        let mut axes = node.axes;
        for (cursors, rotation) in axes.iter_mut().zip(self.rotations) {
            *cursors = self.guide.step(cursors, rotation.seen[usize::from(turn)]);
            self.guide.prefetch(cursors);
        }
        axes
    }
}

/// The turns that look like `seen` when `axis` is rotated to U-D. Those rotations cycle U, R and F.
#[inline(always)]
fn actual_set(axis: usize, seen: TurnSet) -> TurnSet {
    const WRAPPING: [TurnSet; 3] = [0, 0o700_700, 0o770_770];
    (seen & !WRAPPING[axis]) << (3 * axis) | (seen & WRAPPING[axis]) >> (9 - 3 * axis)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_of_turns_rotate_as_single_turns_do() {
        for (axis, rotation) in SYMMETRIES.axes.iter().enumerate() {
            for seen in each(ALL) {
                assert_eq!(actual_set(axis, 1 << seen), 1 << rotation.actual[usize::from(seen)]);
            }
        }
    }
}
