//! Phase 2: from an ending of phase 1 to solved, within the domino subgroup.

use super::phase1::View;
use super::tables::Tables;
use super::{ENDINGS, LONGEST_PHASE_2, LOOK_UPS, PHASE_2_SEARCHES, Run};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::grid::Cursor;
use crate::puzzles::cube::solvers::turns::{self, ALL, DOMINO, Path, Turn, TurnSet, each, followers};
use crate::solver::Halt;

/// A cube in the subgroup, and how phase 1 got there.
pub(super) struct Ending {
    cube: Cubies,
    /// The pre-moves from last to first, then phase 1.
    path: Path,
    premoves: u8,
    /// Whether the first pre-move goes the other way than `path` says.
    reverses_premove: bool,
    /// Its cell in the large table, if there is one.
    orders: Option<Cursor>,
}

impl Ending {
    #[inline(always)]
    pub fn new(cube: Cubies, path: Path, premoves: u8, reverses_premove: bool) -> Self {
        Self { cube, path, premoves, reverses_premove, orders: None }
    }

    /// Drops most endings by the smallest table, and asks for the largest one's entry for the rest.
    #[inline(always)]
    pub fn screened<const N: usize>(
        mut self,
        tables: &Tables<N>,
        outside: u8,
        run: &mut Run,
    ) -> Option<Self> {
        run.probe.count(ENDINGS, 1);
        run.probe.count(LOOK_UPS, 1);
        if outside + tables.phase2.first_distance(&self.cube) >= run.too_long {
            return None;
        }
        if let Some(orders) = &tables.orders {
            orders.prefetch(*self.orders.insert(orders.grid.locate(&self.cube)));
        }
        Some(self)
    }

    /// The solution's parts, as turns of the cube itself and in the order in which they are made.
    fn stages(&self, view: &View, phase2: Path) -> [(&'static str, Vec<Turn>); 3] {
        let mut premoves: Vec<Turn> = self.path.turns().collect();
        let phase1 = premoves.split_off(self.premoves.into());
        premoves.reverse();
        if self.reverses_premove {
            premoves[0] = turns::inverse(premoves[0]);
        }
        let mut parts = [phase1, phase2.turns().collect(), premoves];
        parts.iter_mut().flatten().for_each(|turn| *turn = view.rotation.actual[usize::from(*turn)]);
        if view.is_inverse {
            let [phase1, phase2, premoves] =
                parts.map(|part| part.into_iter().rev().map(turns::inverse).collect());
            [("Pre-moves, inverted", premoves), ("Phase 2, inverted", phase2), ("Phase 1, inverted", phase1)]
        } else {
            let [phase1, phase2, premoves] = parts;
            [("Phase 1", phase1), ("Phase 2", phase2), ("Pre-moves", premoves)]
        }
    }
}

/// Hands in the ending's shortest completion, if that is short enough.
#[inline]
pub(super) fn finish<const N: usize>(
    tables: &Tables<N>,
    view: &View,
    ending: &Ending,
    run: &mut Run,
) -> Result<(), Halt> {
    let outside = ending.path.len();
    let too_long = run.too_long.saturating_sub(outside as u8).min(LONGEST_PHASE_2 + 1);
    let large_distance =
        tables.orders.as_ref().zip(ending.orders).map(|(orders, cursor)| orders.distance(cursor));
    run.probe.count(LOOK_UPS, large_distance.is_some().into());
    if large_distance >= Some(too_long) {
        return Ok(());
    }
    let cursors = tables.phase2.locate(&ending.cube);
    let shortest = tables.phase2.distance(&cursors).max(large_distance.unwrap_or(0));
    run.probe.count(LOOK_UPS, 2);
    run.probe.count(PHASE_2_SEARCHES, (shortest < too_long).into());
    // Phase 1 offers the other quarter turn of its last face as an ending of its own.
    let in_order = ending.path.last().map_or(ALL, |turn| !turns::same_face(turn));
    let mut search = Search { tables, view, ending, outside, run };
    for length in shortest..too_long {
        if let Some(path) = search.descend(&cursors, ending.orders, Path::EMPTY, in_order, length)? {
            return run.found(&ending.stages(view, path));
        }
    }
    Ok(())
}

struct Search<'a, 'r, 'p, const N: usize> {
    tables: &'a Tables<N>,
    view: &'a View,
    ending: &'a Ending,
    outside: usize,
    run: &'a mut Run<'r, 'p>,
}

impl<const N: usize> Search<'_, '_, '_, N> {
    fn descend(
        &mut self,
        cursors: &[Cursor; 2],
        large: Option<Cursor>,
        path: Path,
        in_order: TurnSet,
        left: u8,
    ) -> Result<Option<Path>, Halt> {
        if left == 0 {
            return Ok(Some(path));
        }
        let (guide, depth) = (&self.tables.phase2, self.outside + path.len());
        self.run.spend(1)?;
        self.run.probe.expand(depth, || {
            self.view.moves(self.run.start, self.ending.path.turns().chain(path.turns()))
        })?;
        self.run.probe.count(LOOK_UPS, 2);
        let mut kept = in_order & guide.turns_within(cursors, left);
        let large = self.tables.orders.as_ref().zip(large);
        if let Some((orders, cursor)) = large {
            self.run.probe.count(LOOK_UPS, kept.count_ones().into());
            each(kept).for_each(|turn| orders.prefetch(orders.grid.step(cursor, turn)));
            for turn in each(kept) {
                kept ^= TurnSet::from(orders.distance(orders.grid.step(cursor, turn)) >= left) << turn;
            }
        }
        self.run.count_cuts(depth, DOMINO, in_order, kept);
        let mut children = [*cursors; DOMINO.count_ones() as usize];
        for (child, turn) in children.iter_mut().zip(each(kept)) {
            *child = guide.step(cursors, turn);
            guide.prefetch(child);
        }
        for (child, turn) in children.iter().zip(each(kept)) {
            let large = large.map(|(orders, at)| orders.grid.step(at, turn));
            if let Some(path) = self.descend(child, large, path.then(turn), followers(turn), left - 1)? {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }
}
