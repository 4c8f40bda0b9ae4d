//! The steps of one run: the proof for short scrambles, a quick beam, and then wider ones.

use super::beam::BeamPass;
use super::indexes::Indexes;
use super::problem::SkeletonProblem;
use super::skeleton_search::SkeletonSearch;
use crate::model::derive_seed;
use crate::search::vector::Avx2;
use crate::solver::{Halt, Probe, Proof};

pub(super) const MAX_WIDTH: usize = 100_000;
/// The beam's memory for each unit of its width.
const BYTES_PER_WIDTH: u64 = 3_000;

/// The width of the pass that gives the first good answer.
const QUICK_WIDTH: usize = 16;
/// A pass that is no wider than this is quick itself, and has no quick pass before it.
const NARROW_WIDTH: usize = 4 * QUICK_WIDTH;

/// While a run waits for its first skeleton, it looks for one after so many nodes.
const NODES_BETWEEN_LOOKS: u64 = 2_000;
/// Before each pass, the search for skeletons gets so many more nodes for each unit of the width.
const SKELETON_NODES_PER_WIDTH: u64 = 1_200;
const ANY_LENGTH: usize = usize::MAX;
const ANY_NODES: u64 = u64::MAX;

/// Solutions of up to this many turns are always proved shortest.
const ALWAYS_PROVED: usize = 9;

/// If the length limit is missed by at most this many turns, passes of these widths follow.
const NEAR_MISS: usize = 3;
const WIDTH_FACTORS: [usize; 3] = [1, 4, 16];

/// Under a time limit, each pass is this many times as wide as the one before.
const WIDENING: usize = 8;

/// How wide the beam is to be.
#[derive(Clone, Copy)]
pub(super) enum BeamWidth {
    Fixed(usize),
    /// As wide as fits in this many seconds of search.
    FittedToTime(f64),
}

/// The state of one run, between its steps.
pub(super) struct BeamSchedule<'a> {
    problem: &'a SkeletonProblem,
    skeletons: SkeletonSearch<'a>,
    indexes: Indexes<'a>,
    avx2: Option<Avx2>,
    seed: u64,
    passes_begun: u64,
    /// The width whose memory is charged to the run's budget.
    reserved_width: usize,
}

impl<'a> BeamSchedule<'a> {
    pub fn new(
        problem: &'a SkeletonProblem,
        skeletons: SkeletonSearch<'a>,
        indexes: Indexes<'a>,
        avx2: Option<Avx2>,
        seed: u64,
    ) -> Self {
        Self { problem, skeletons, indexes, avx2, seed, passes_begun: 0, reserved_width: 0 }
    }

    /// Lists every skeleton within the length limit. That finds a shortest solution, or proves that
    /// none is within the limit.
    pub fn exhaust_length_limit(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        self.skeletons.resume(self.problem.max_length, ANY_NODES, probe)
    }

    /// Spends a moment on the shortest skeletons, which is enough to solve a scramble of a few turns.
    pub fn try_short_solutions(&mut self, probe: &mut Probe) -> Result<(), Halt> {
        self.skeletons.resume(ALWAYS_PROVED, NODES_BETWEEN_LOOKS, probe)
    }

    /// Searches for skeletons and runs the beam on them, by turns.
    pub fn run_beams(&mut self, width: BeamWidth, probe: &mut Probe) -> Result<(), Halt> {
        while self.skeletons.found().is_empty() {
            self.skeletons.resume(ANY_LENGTH, NODES_BETWEEN_LOOKS, probe)?;
        }

        let is_narrow = matches!(width, BeamWidth::Fixed(width) if width <= NARROW_WIDTH);
        if !is_narrow {
            self.run_pass(QUICK_WIDTH, None, probe)?;
        }
        self.skeletons.resume(ALWAYS_PROVED, ANY_NODES, probe)?;

        match width {
            BeamWidth::Fixed(width) => self.run_fixed_width(width, probe),
            BeamWidth::FittedToTime(seconds) => self.fill_time(seconds, probe),
        }
    }

    /// What the run has shown, once its steps are over.
    pub fn conclusion(&self) -> Result<Proof, Halt> {
        let max_length = self.problem.max_length;
        let best_length = self.problem.best_length();

        if best_length.is_some_and(|best| best <= max_length) {
            return Ok(if self.skeletons.has_proved_optimal() { Proof::Optimal } else { Proof::Nothing });
        }
        if self.skeletons.lower_bound() > max_length {
            return Ok(Proof::NoneWithin(max_length as u32));
        }
        match best_length {
            Some(best) => Err(Halt::GaveUp(format!(
                "its best solution has {best} turns, over the limit of {max_length}; a wider `beam` or a time limit searches longer"
            ))),
            // Every beam died out, so the first answer stands.
            None => Ok(Proof::Nothing),
        }
    }

    /// One pass, and wider ones while they are likely to turn a failure into a solution.
    fn run_fixed_width(&mut self, width: usize, probe: &mut Probe) -> Result<(), Halt> {
        for factor in WIDTH_FACTORS {
            self.find_skeletons_and_run_pass((factor * width).min(MAX_WIDTH), None, probe)?;

            let max_length = self.problem.max_length;
            let deserves_wider_pass = match self.problem.best_length() {
                Some(best) => best > max_length && best - max_length <= NEAR_MISS,
                // A very narrow beam can die out.
                None => true,
            };
            if !deserves_wider_pass {
                break;
            }
        }
        Ok(())
    }

    /// Runs passes until the time limit halts the run. Each is wider than the last while there is
    /// time for it and for a wider one still. Then one pass gets all the time that is left.
    fn fill_time(&mut self, time_limit: f64, probe: &mut Probe) -> Result<(), Halt> {
        let mut width = NARROW_WIDTH;
        while !self.skeletons.has_proved_optimal() {
            let affordable_width = self.reserved_width as u64 + probe.memory_left() / BYTES_PER_WIDTH;
            let max_width = affordable_width.min(MAX_WIDTH as u64) as usize;
            width = width.min(max_width).max(QUICK_WIDTH);

            let started = probe.seconds();
            self.find_skeletons_and_run_pass(width, Some(time_limit), probe)?;
            probe.poll()?;

            // A pass takes time in proportion to its width.
            let now = probe.seconds();
            let width_that_fits = width as f64 * (time_limit - now) / (now - started);
            if width_that_fits > (WIDENING * WIDENING * width) as f64 {
                width *= WIDENING;
            } else {
                width = width_that_fits as usize;
            }
        }
        Ok(())
    }

    fn find_skeletons_and_run_pass(
        &mut self,
        width: usize,
        deadline: Option<f64>,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        self.skeletons.resume(ANY_LENGTH, width as u64 * SKELETON_NODES_PER_WIDTH, probe)?;
        self.run_pass(width, deadline, probe)
    }

    fn run_pass(&mut self, width: usize, deadline: Option<f64>, probe: &mut Probe) -> Result<(), Halt> {
        if self.skeletons.has_proved_optimal() {
            return Ok(());
        }

        probe.reserve("the beam", width.saturating_sub(self.reserved_width) as u64 * BYTES_PER_WIDTH)?;
        self.reserved_width = self.reserved_width.max(width);
        self.passes_begun += 1;

        let pass = BeamPass {
            problem: self.problem,
            base_skeletons: self.skeletons.found(),
            indexes: self.indexes,
            avx2: self.avx2,
            width,
            seed: derive_seed(self.seed, &[self.passes_begun]),
            deadline,
        };
        pass.run(probe)
    }
}
