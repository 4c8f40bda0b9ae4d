//! Pattern databases (Culberson and Schaeffer 1998), and the heuristic that is the greatest of several.

mod choice;
mod database;
mod fill;
mod ranking;
mod study;

use std::sync::Arc;

use rand::Rng as _;

pub(super) use choice::PieceSet;

use super::space::Space;
use crate::model::{Rng, seeded};
use crate::search::ida::{BOUND_CUT, Heuristic};
use crate::search::move_space::{MoveSet, MoveSpace};
use crate::solver::{Halt, Probe, TableCache};
use database::Database;
use fill::FAR;

pub(super) const COUNTERS: [&str; 1] = ["table look-ups"];
const LOOK_UPS: usize = 0;

/// For each value, the share of all states whose estimate is at most that.
type Shares = [f64; FAR + 1];

pub(crate) struct PatternHeuristic {
    databases: Vec<Arc<Database>>,
    shares: Arc<Shares>,
}

impl PatternHeuristic {
    pub(super) fn fetch(
        space: &Space,
        choice: &str,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<Self, Halt> {
        let patterns = patterns_within_budget(space, choice, probe)?;
        let databases = patterns.iter().map(|pattern| Database::fetch(space, pattern, cache, probe));
        let databases = databases.collect::<Result<Vec<_>, _>>()?;
        let key = format!("the distribution of {} {choice}", space.puzzle_id);
        let shares = cache.shared(&key, 0, probe, |probe| joint_shares(space, &databases, probe))?;
        Ok(Self { databases, shares })
    }
}

/// Refuses the whole choice before any of its tables is built.
fn patterns_within_budget(space: &Space, choice: &str, probe: &mut Probe) -> Result<Vec<PieceSet>, Halt> {
    let patterns = PieceSet::parse_all(space, choice).map_err(Halt::Failed)?;
    let bytes = patterns.iter().fold(0, |bytes: u64, pattern| bytes.saturating_add(pattern.bytes(space)));
    if bytes > probe.memory_left() {
        probe.reserve(&format!("the pattern databases `{choice}`"), bytes)?;
    }
    Ok(patterns)
}

/// Multiplies the tables' own shares, as if they were independent. Tables that have pieces in
/// common are not, so a sample of states corrects that, as far down as it has enough of them.
fn joint_shares(space: &Space, databases: &[Arc<Database>], probe: &mut Probe) -> Result<Shares, Halt> {
    const SAMPLES: u32 = 20_000;
    const ENOUGH: u32 = 50;
    let mut shares = [1.0; FAR + 1];
    for histogram in databases.iter().map(|database| database.histogram()) {
        for (value, share) in shares.iter_mut().enumerate() {
            *share *=
                histogram.iter().take(value + 1).sum::<u64>() as f64 / histogram.iter().sum::<u64>() as f64;
        }
    }
    if databases.len() > 1 {
        let mut within = [0; FAR + 1];
        let mut walk = Walk::new(space);
        for _ in 0..SAMPLES {
            probe.poll()?;
            let estimate = greatest_distance(databases, walk.next_state());
            within[estimate..].iter_mut().for_each(|count| *count += 1);
        }
        let mut correction = 1.0;
        for (share, count) in shares.iter_mut().zip(within).rev() {
            if count >= ENOUGH {
                correction = f64::from(count) / f64::from(SAMPLES) / *share;
            }
            *share *= correction;
        }
    }
    Ok(shares)
}

fn greatest_distance(databases: &[Arc<Database>], state: &[u8]) -> usize {
    databases.iter().map(|database| database.distance(state)).max().unwrap_or(0)
}

/// A seeded random walk, whose states are as good as uniform.
struct Walk<'a> {
    space: &'a Space,
    states: [Vec<u8>; 2],
    rng: Rng,
}

impl<'a> Walk<'a> {
    const STRIDE: usize = 8;

    fn new(space: &'a Space) -> Self {
        let mut walk = Self { space, states: [space.goal().to_vec(), space.goal().to_vec()], rng: seeded(0) };
        (0..100).for_each(|_| _ = walk.next_state());
        walk
    }

    fn next_state(&mut self) -> &[u8] {
        for _ in 0..Self::STRIDE {
            let [state, next] = &mut self.states;
            self.space.apply(state, self.rng.random_range(0..self.space.steps.len() as u32) as usize, next);
            self.states.swap(0, 1);
        }
        &self.states[0]
    }
}

impl Heuristic for PatternHeuristic {
    fn estimate(&self, state: &[u8]) -> usize {
        greatest_distance(&self.databases, state)
    }

    #[inline]
    fn prune(
        &self,
        state: &[u8],
        mut moves: MoveSet,
        allowed: usize,
        depth: usize,
        probe: &mut Probe,
    ) -> MoveSet {
        let mut count = u64::from(moves.count_ones());
        for (index, database) in self.databases.iter().enumerate() {
            moves = database.within(state, moves, allowed);
            let kept = u64::from(moves.count_ones());
            probe.count(LOOK_UPS, count);
            probe.cut(depth, BOUND_CUT + 1 + index, count - kept);
            count = kept;
            if moves == 0 {
                break;
            }
        }
        moves
    }

    fn share_within(&self, value: usize) -> f64 {
        self.shares[value.min(FAR)]
    }
}
