//! Searches a list of cases to the end, on all of a run's threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::tree::{Node, Step, options_of};
use super::walk::Walk;
use super::{Candidates, Case, Census, Tree};
use crate::solver::{Halt, Probe};

/// Enough that the last job to finish is a small part of the whole.
const JOBS_PER_THREAD: usize = 256;
const MAX_SPLITS: usize = 16;

/// A subtree of one case.
struct Job<'a> {
    case: &'a Case<'a>,
    path: Vec<Step>,
}

pub(crate) struct Sweep<'s, 'a, C> {
    pub tree: &'s mut Tree<'a, C>,
    pub cases: &'s [Case<'s>],
}

impl<C: Candidates> Sweep<'_, '_, C> {
    /// Hands every solution to `visit`.
    pub fn list(
        self,
        probe: &mut Probe,
        visit: impl Fn(&mut Probe, &[u32]) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        self.share(probe, |tree, jobs, probe| {
            jobs.run(tree, probe, u64::MAX, |_| true, |probe, _, solution| visit(probe, solution)).map(drop)
        })
    }

    /// Like [`Sweep::list`], but on one thread and for at most `nodes`. Returns whether they sufficed.
    pub fn list_briefly(
        self,
        nodes: u64,
        probe: &mut Probe,
        visit: impl Fn(&mut Probe, &[u32]) -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let jobs = Jobs::new(self.cases);
        jobs.run(self.tree, probe, nodes, |_| true, |probe, _, solution| visit(probe, solution))
    }

    /// Adds the solutions of at most `max_options` options to `census`.
    pub fn count(self, census: &Census, max_options: usize, probe: &mut Probe) -> Result<(), Halt> {
        let checks_length = (max_options as u64) < self.tree.cover().lengths()[1];
        self.share(probe, |tree, jobs, probe| {
            let mut counter = census.counter();
            let needs_options = |case: &Case| checks_length || !case.suspects.is_empty();
            let result = jobs.run(tree, probe, u64::MAX, needs_options, |probe, case, solution| {
                if solution.len() <= max_options {
                    counter.add(case, solution, probe);
                }
                Ok(())
            });
            counter.flush(probe);
            result.map(drop)
        })
    }

    fn share(
        self,
        probe: &mut Probe,
        work: impl Fn(&mut Tree<C>, &Jobs, &mut Probe) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        let mut jobs = Jobs::new(self.cases);
        if probe.threads() == 1 {
            return work(self.tree, &jobs, probe);
        }
        jobs.split(self.tree, probe)?;
        let tree = &*self.tree;
        probe.parallel(|probe, _| work(&mut tree.clone(), &jobs, probe)).map(drop)
    }
}

/// Subtrees in the order of the whole tree, and how many have been taken.
struct Jobs<'a> {
    jobs: Vec<Job<'a>>,
    next: AtomicUsize,
}

impl<'a> Jobs<'a> {
    fn new(cases: &'a [Case<'a>]) -> Self {
        Self {
            jobs: cases.iter().map(|case| Job { case, path: case.path.clone() }).collect(),
            next: 0.into(),
        }
    }

    /// Replaces jobs by their children until there are enough for every thread.
    fn split<C: Candidates>(&mut self, tree: &mut Tree<C>, probe: &mut Probe) -> Result<(), Halt> {
        let wanted = JOBS_PER_THREAD * probe.threads();
        for _ in 0..MAX_SPLITS {
            if self.jobs.len() >= wanted {
                break;
            }
            for job in std::mem::take(&mut self.jobs) {
                probe.poll()?;
                tree.go_to(&job.path);
                match tree.node() {
                    Node::Inner(branch) if self.jobs.len() < 64 * wanted => {
                        let paths = tree.steps(branch).map(|step| [&job.path[..], &[step]].concat());
                        self.jobs.extend(paths.map(|path| Job { case: job.case, path }));
                    }
                    _ => self.jobs.push(job),
                }
            }
        }
        Ok(())
    }

    /// Takes jobs until none is left, or `nodes` are spent. Returns whether none is left.
    fn run<C: Candidates>(
        &self,
        tree: &mut Tree<C>,
        probe: &mut Probe,
        mut nodes: u64,
        needs_options: impl Fn(&Case) -> bool,
        mut visit: impl FnMut(&mut Probe, &Case, &[u32]) -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = self.jobs.get(index) else { return Ok(true) };
            probe.poll()?;
            tree.go_to(&job.path);
            let mut walk = Walk {
                cover: tree.cover(),
                probe,
                taken: Vec::new(),
                nodes_left: nodes,
                needs_options: needs_options(job.case),
                visit: &mut |probe, solution| visit(probe, job.case, solution),
            };
            let result = self.descend(index, &mut walk).and_then(|is_new| tree.search(&mut walk, is_new));
            nodes = walk.nodes_left;
            match result {
                Err(Halt::NodeLimit) if nodes == 0 => return Ok(false),
                result => result?,
            }
        }
    }

    /// Walks down to a job, counting the nodes above it that no earlier job lies under. Returns
    /// whether the job's own node is still to be counted.
    fn descend(&self, index: usize, walk: &mut Walk) -> Result<bool, Halt> {
        let options = options_of(&self.jobs[index].path);
        let first_new = index.checked_sub(1).map_or(0, |previous| {
            let previous = options_of(&self.jobs[previous].path);
            1 + previous.iter().zip(&options).take_while(|(old, new)| old == new).count()
        });
        for option in &options {
            if walk.taken.len() >= first_new {
                walk.expand(0, Vec::new)?;
            }
            walk.taken.push(*option);
        }
        Ok(options.len() >= first_new)
    }
}
