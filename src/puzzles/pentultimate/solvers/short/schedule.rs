//! The order of one run: a first answer, the proof for short scrambles, then ever wider beams.

use super::beam::Pass;
use super::job::Job;
use super::stock::Stock;
use super::vector::Kernel;
use super::{Short, Tables};
use crate::model::derive_seed;
use crate::puzzles::pentultimate::Pentultimate;
use crate::puzzles::pentultimate::solvers::Staged;
use crate::solver::{Halt, Probe, Proof, Solver, Task};

pub(super) const MAX_WIDTH: usize = 100_000;
/// The beam's memory for each unit of its width.
const BYTES_PER_WIDTH: u64 = 3_000;
/// The width of the pass that gives the first good answer.
const QUICK_WIDTH: usize = 16;
/// The search for skeletons advances by this many nodes when it is asked for no more than one.
const INSTALMENT: u64 = 2_000;
/// It grows with the beam, by this many nodes for each unit of its width.
const SKELETON_NODES_PER_WIDTH: u64 = 500;
/// Solutions up to this length are always proved shortest.
const ALWAYS_PROVED: usize = 9;
/// A length limit is settled by exhaustion if it is at most this far past the deepest filter.
const SETTLED_PAST_FILTER: usize = 6;
/// A length limit that is missed by at most this many turns earns wider passes.
const NEAR_MISS: usize = 3;

pub(super) fn solve(
    settings: &Short,
    task: &Task<'_, Pentultimate>,
    tables: &Tables,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    let max_length = task.limits.length.map_or(usize::MAX, |length| length as usize);
    let job = Job::new(task.start, max_length);
    let kernel = if settings.uses_vectors { Kernel::fastest() } else { Kernel::PORTABLE };
    let stock = Stock::new(&job, &tables.skeletons);
    let mut run = Run { job: &job, stock, tables, kernel, seed: task.seed, passes: 0, widest: 0 };

    if max_length <= tables.skeletons.depth() + SETTLED_PAST_FILTER {
        run.stock.extend(max_length, u64::MAX, probe)?;
    } else {
        run.stock.extend(ALWAYS_PROVED, INSTALMENT, probe)?;
        if job.best().is_none() {
            // The wait for a skeleton has a long tail, and `staged` has none.
            match Staged::default().solve(task, &tables.staged, probe) {
                Ok(_) | Err(Halt::GaveUp(_)) => {}
                Err(halt) => return Err(halt),
            }
        }
        run.search(settings, task.limits.seconds.filter(|_| settings.widens), max_length, probe)?;
    }
    match job.best() {
        Some(best) if best <= max_length => {
            Ok(if run.stock.proves_best() { Proof::Optimal } else { Proof::Nothing })
        }
        _ if run.stock.length > max_length => Ok(Proof::NoneWithin(max_length as u32)),
        Some(best) => Err(Halt::GaveUp(format!(
            "its best solution has {best} turns, over the limit of {max_length}; a wider `beam` or a time limit searches longer"
        ))),
        None => Ok(Proof::Nothing),
    }
}

struct Run<'a> {
    job: &'a Job,
    stock: Stock<'a>,
    tables: &'a Tables,
    kernel: Kernel,
    seed: u64,
    passes: u64,
    /// The width whose memory is reserved.
    widest: usize,
}

impl Run<'_> {
    fn search(
        &mut self,
        settings: &Short,
        time_limit: Option<f64>,
        max_length: usize,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        while self.stock.skeletons.is_empty() {
            self.stock.extend(usize::MAX, INSTALMENT, probe)?;
        }
        if time_limit.is_some() || settings.width > 4 * QUICK_WIDTH {
            self.beam(QUICK_WIDTH, None, probe)?;
        }
        self.stock.extend(ALWAYS_PROVED, u64::MAX, probe)?;
        if let Some(limit) = time_limit {
            return self.fill_time(limit, probe);
        }
        for factor in [1, 4, 16] {
            self.pass((factor * settings.width).min(MAX_WIDTH), None, probe)?;
            // A very narrow beam can die out.
            if self.job.best().is_some_and(|best| !(1..=NEAR_MISS).contains(&best.saturating_sub(max_length)))
            {
                break;
            }
        }
        Ok(())
    }

    /// Widens eightfold while there is time for that and more, then gives one pass the rest.
    fn fill_time(&mut self, limit: f64, probe: &mut Probe) -> Result<(), Halt> {
        let mut width = 4 * QUICK_WIDTH;
        while !self.stock.proves_best() {
            let affordable =
                (self.widest as u64 + probe.memory_left() / BYTES_PER_WIDTH).min(MAX_WIDTH as u64);
            width = width.min(affordable as usize).max(QUICK_WIDTH);
            let started = probe.seconds();
            self.pass(width, Some(limit), probe)?;
            probe.poll()?;
            let fitting = width as f64 * (limit - probe.seconds()) / (probe.seconds() - started);
            width = if fitting > 64.0 * width as f64 { 8 * width } else { fitting as usize };
        }
        Ok(())
    }

    fn pass(&mut self, width: usize, deadline: Option<f64>, probe: &mut Probe) -> Result<(), Halt> {
        self.stock.extend(usize::MAX, width as u64 * SKELETON_NODES_PER_WIDTH, probe)?;
        self.beam(width, deadline, probe)
    }

    fn beam(&mut self, width: usize, deadline: Option<f64>, probe: &mut Probe) -> Result<(), Halt> {
        if self.stock.proves_best() {
            return Ok(());
        }
        probe.reserve("the beam", width.saturating_sub(self.widest) as u64 * BYTES_PER_WIDTH)?;
        (self.widest, self.passes) = (self.widest.max(width), self.passes + 1);
        let (lists, seed) = (self.tables.index.lists(), derive_seed(self.seed, &[self.passes]));
        Pass {
            job: self.job,
            skeletons: &self.stock.skeletons,
            lists,
            kernel: self.kernel,
            width,
            seed,
            deadline,
        }
        .run(probe)
    }
}
