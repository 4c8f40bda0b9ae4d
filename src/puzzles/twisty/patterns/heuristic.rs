//! The heuristic that is the greatest of several pattern databases' distances.

use std::sync::Arc;

use super::choice::PieceSet;
use super::database::PatternDatabase;
use super::fill::FAR;
use crate::puzzles::twisty::random_walk::RandomWalk;
use crate::puzzles::twisty::space::TwistySpace;
use crate::search::ida::{FIRST_HEURISTIC_CUT, Heuristic};
use crate::search::move_space::MoveSet;
use crate::solver::{Halt, Probe, TableCache};

pub(crate) const COUNTERS: [&str; 1] = ["table look-ups"];
const LOOK_UPS: usize = 0;

/// How many random states correct the distribution of several databases.
const SAMPLE_SIZE: u32 = 20_000;
/// A count of the sample that is smaller than this is too noisy to correct by.
const LEAST_TRUSTED_COUNT: u32 = 50;

/// For each value, the share of all states whose estimate is at most that.
type EstimateDistribution = [f64; FAR + 1];

pub(crate) struct PatternHeuristic {
    databases: Vec<Arc<PatternDatabase>>,
    distribution: Arc<EstimateDistribution>,
}

impl PatternHeuristic {
    pub fn new(
        space: &TwistySpace,
        databases: Vec<Arc<PatternDatabase>>,
        probe: &mut Probe,
    ) -> Result<Self, Halt> {
        let distribution = Arc::new(joint_distribution(space, &databases, probe)?);
        Ok(Self { databases, distribution })
    }

    /// The heuristic of a choice, with all its parts from the cache.
    pub fn open(
        space: &TwistySpace,
        choice: &str,
        cache: &TableCache,
        probe: &mut Probe,
    ) -> Result<Self, Halt> {
        let mut databases = Vec::new();
        for set in parse_within_budget(space, choice, probe)? {
            databases.push(PatternDatabase::open(space, &set, cache, probe)?);
        }

        let name = format!("the distribution of {} {choice}", space.puzzle_id);
        let distribution = cache.shared_for(space.definition_hash, &name, 0, probe, |probe| {
            joint_distribution(space, &databases, probe)
        })?;
        Ok(Self { databases, distribution })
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
        let mut tried = u64::from(moves.count_ones());
        for (index, database) in self.databases.iter().enumerate() {
            moves = database.moves_within(state, moves, allowed);
            let kept = u64::from(moves.count_ones());
            probe.count(LOOK_UPS, tried);
            probe.cut(depth, FIRST_HEURISTIC_CUT + index, tried - kept);

            if moves == 0 {
                break;
            }
            tried = kept;
        }
        moves
    }

    fn share_within(&self, value: usize) -> f64 {
        self.distribution[value.min(FAR)]
    }
}

/// Reads a choice. If its databases together are over the memory budget, it is refused before any is built.
pub(crate) fn parse_within_budget(
    space: &TwistySpace,
    choice: &str,
    probe: &mut Probe,
) -> Result<Vec<PieceSet>, Halt> {
    let sets = PieceSet::parse_choice(space, choice).map_err(Halt::Failed)?;
    let bytes = sets.iter().map(|set| set.bytes(space)).fold(0, u64::saturating_add);

    // Each database reserves its own memory. Asking for the whole here only gets the refusal early.
    if bytes > probe.memory_left() {
        probe.reserve(&format!("the pattern databases `{choice}`"), bytes)?;
    }
    Ok(sets)
}

/// With no databases, it is 0.
fn greatest_distance(databases: &[Arc<PatternDatabase>], state: &[u8]) -> usize {
    databases.iter().map(|database| database.distance(state)).fold(0, usize::max)
}

fn joint_distribution(
    space: &TwistySpace,
    databases: &[Arc<PatternDatabase>],
    probe: &mut Probe,
) -> Result<EstimateDistribution, Halt> {
    // If the databases were independent, the shares would be the products of their own.
    let mut shares = [1.0; FAR + 1];
    for database in databases {
        let histogram = database.histogram();
        let total: u64 = histogram.iter().sum();
        for (value, share) in shares.iter_mut().enumerate() {
            let within: u64 = histogram.iter().take(value + 1).sum();
            *share *= within as f64 / total as f64;
        }
    }
    if databases.len() <= 1 {
        return Ok(shares);
    }

    // Databases that have pieces in common are not independent, so a sample corrects the products.
    // The low values are too rare to sample, and take the correction of the lowest that is not.
    let counts = sample_counts(space, databases, probe)?;
    let mut correction = 1.0;
    for value in (0..=FAR).rev() {
        if counts[value] >= LEAST_TRUSTED_COUNT {
            correction = f64::from(counts[value]) / f64::from(SAMPLE_SIZE) / shares[value];
        }
        shares[value] *= correction;
    }
    Ok(shares)
}

/// For each value, how many of a sample of random states have an estimate of at most that.
fn sample_counts(
    space: &TwistySpace,
    databases: &[Arc<PatternDatabase>],
    probe: &mut Probe,
) -> Result<[u32; FAR + 1], Halt> {
    let mut counts = [0; FAR + 1];
    let mut walk = RandomWalk::new(space);
    for _ in 0..SAMPLE_SIZE {
        probe.poll()?;
        let estimate = greatest_distance(databases, walk.next_state());
        for count in &mut counts[estimate..] {
            *count += 1;
        }
    }
    Ok(counts)
}
