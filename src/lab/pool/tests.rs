//! Several clients on one pool: who gets the threads, and who gets the events.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::{Event, Pool, PoolClient, PoolTask, Priority, RunId};
use crate::lab::{
    AnyPuzzle, Batch, BatchOrder, BatchRun, PuzzleBuilder, RunRecord, RunSpec, Status, run_batch,
};
use crate::model::{Puzzle, Solution};
use crate::puzzles::cube::PocketCube;
use crate::settings::{Form, Settings};
use crate::solver::{Halt, Limits, Probe, Proof, Solver, SolverInfo, TableCache, Task};

/// A solver that has a long solution at once, and the shortest only when its gate opens.
#[derive(Clone, Default)]
struct Gated {
    is_open: Arc<AtomicBool>,
    starts: Arc<AtomicUsize>,
}

impl Settings for Gated {
    fn describe(&mut self, _: &mut Form) {}
}

impl Solver<PocketCube> for Gated {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        SolverInfo { id: "gated", parallel: true, ..SolverInfo::default() }
    }

    fn prepare(&self, _: &PocketCube, _: &TableCache, _: &mut Probe) -> Result<(), Halt> {
        Ok(())
    }

    fn solve(&self, task: &Task<'_, PocketCube>, (): &(), probe: &mut Probe) -> Result<Proof, Halt> {
        probe.found(Solution::new(task.puzzle.parse_moves("R R R").unwrap()))?;
        self.starts.fetch_add(1, SeqCst);
        self.pass(probe)?;
        probe.found(Solution::new(task.puzzle.parse_moves("R'").unwrap()))?;
        Ok(Proof::Optimal)
    }
}

impl Gated {
    fn opened() -> Self {
        let solver = Self::default();
        solver.open();
        solver
    }

    fn open(&self) {
        self.is_open.store(true, SeqCst);
    }

    fn pass(&self, probe: &mut Probe) -> Result<(), Halt> {
        while !self.is_open.load(SeqCst) {
            probe.poll()?;
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    fn starts(&self) -> usize {
        self.starts.load(SeqCst)
    }

    fn spec(&self) -> RunSpec {
        let puzzle: AnyPuzzle = PuzzleBuilder::new(PocketCube::new()).solver(self.clone()).build();
        RunSpec::new(&puzzle, "R", "gated")
    }

    fn task(&self, pool: &Arc<Pool>) -> PoolTask<()> {
        let gated = self.clone();
        PoolTask::start(pool.client(Priority::Interactive), 1, Limits::default(), move |probe| {
            gated.starts.fetch_add(1, SeqCst);
            gated.pass(probe)
        })
    }
}

fn pool(threads: usize) -> Arc<Pool> {
    Pool::new(threads, Arc::new(TableCache::new(None)))
}

/// The deadline only ends a hung test.
#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never came");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[track_caller]
fn records(client: &mut PoolClient, count: usize) -> Vec<(RunId, RunRecord)> {
    let mut records = Vec::new();
    wait_until(|| {
        for (id, event) in client.events() {
            if let Event::Finished(record) = event {
                records.push((id, *record));
            }
        }
        records.len() >= count
    });
    records.sort_by_key(|(id, _)| *id);
    records
}

#[test]
fn a_solve_preempts_one_run_of_an_experiment_which_then_starts_afresh() {
    let pool = pool(2);
    let slow = Gated::default();
    let mut experiment = pool.client(Priority::Background);
    let submitted = [(); 3].map(|()| experiment.submit(slow.spec()));
    wait_until(|| slow.starts() == 2);

    let mut user = pool.client(Priority::Interactive);
    let solve = user.submit(Gated::opened().spec());
    assert_eq!(records(&mut user, 1)[0].0, solve);

    wait_until(|| slow.starts() == 3);
    slow.open();
    let results = records(&mut experiment, 3);
    assert_eq!(results.iter().map(|(id, _)| *id).collect::<Vec<_>>(), submitted);
    assert!(results.iter().all(|(_, record)| record.length == Some(1)), "a cut-off run was reported");
    assert_eq!(slow.starts(), 4);
}

#[test]
fn tasks_and_runs_share_one_budget() {
    let pool = pool(2);
    let census = Gated::default();
    let running = census.task(&pool);
    wait_until(|| census.starts() == 1);

    // The solve wants both threads, and takes the one that the census leaves.
    let solver = Gated::default();
    let mut user = pool.client(Priority::Interactive);
    user.submit(RunSpec { threads: 2, ..solver.spec() });
    wait_until(|| solver.starts() == 1);

    let mut waiting = census.task(&pool);
    waiting.cancel();
    assert_eq!(waiting.poll(), Some(Err(Halt::Cancelled)));
    assert_eq!(census.starts(), 1, "a third job started on two threads");

    solver.open();
    assert_eq!(records(&mut user, 1)[0].1.threads, 1);
    census.open();
    assert_eq!(running.wait(|| false, drop), Ok(()));
}

#[test]
fn a_dropped_client_or_a_crashed_task_frees_its_thread() {
    let pool = pool(1);
    let endless = Gated::default();
    let mut leaver = pool.client(Priority::Interactive);
    leaver.submit(endless.spec());
    leaver.submit(endless.spec());
    wait_until(|| endless.starts() == 1);
    drop(leaver);

    let client = pool.client(Priority::Interactive);
    let crashed = PoolTask::<()>::start(client, 1, Limits::default(), |_| panic!("on purpose"));
    assert!(matches!(crashed.wait(|| false, drop), Err(Halt::Failed(cause)) if cause.contains("on purpose")));

    let mut stayer = pool.client(Priority::Background);
    stayer.submit(Gated::opened().spec());
    assert_eq!(records(&mut stayer, 1)[0].1.status, Status::Solved);
    assert_eq!(endless.starts(), 1);
}

#[test]
fn a_shutdown_gives_no_record_of_a_run_that_it_cut_off() {
    let pool = pool(1);
    let endless = Gated::default();
    let mut experiment = pool.client(Priority::Background);
    experiment.submit(endless.spec());
    wait_until(|| endless.starts() == 1);

    pool.shut_down();
    assert!(!experiment.events().iter().any(|(_, event)| matches!(event, Event::Finished(_))));
}

/// Pauses once both workers are busy, and lets its runs end only after that.
struct PausedOnce {
    solver: Gated,
    unsent: std::ops::Range<usize>,
    has_paused: bool,
    lengths: Vec<(usize, Option<u32>)>,
}

impl Batch for PausedOnce {
    type Tag = usize;
    type Error = Infallible;

    fn next_run(&mut self) -> Result<Option<BatchRun<usize>>, Infallible> {
        Ok(self.unsent.next().map(|index| BatchRun::new(self.solver.spec(), index)))
    }

    fn on_event(&mut self, run: &BatchRun<usize>, event: Event) -> Result<(), Infallible> {
        if let Event::Finished(record) = event {
            self.lengths.push((run.tag, record.length));
        }
        Ok(())
    }

    fn order(&mut self) -> BatchOrder {
        if self.solver.starts() == 2 && !self.has_paused {
            self.has_paused = true;
            return BatchOrder::Pause;
        }
        if self.solver.starts() == 4 {
            self.solver.open();
        }
        BatchOrder::Go
    }
}

#[test]
fn a_paused_batch_repeats_the_runs_under_way_and_reports_each_once() {
    let mut batch =
        PausedOnce { solver: Gated::default(), unsent: 0..5, has_paused: false, lengths: Vec::new() };
    let Ok(()) = run_batch(&mut pool(2).client(Priority::Background), &mut batch);

    batch.lengths.sort();
    assert_eq!(batch.lengths, [0, 1, 2, 3, 4].map(|index| (index, Some(1))));
    assert_eq!(batch.solver.starts(), 7);
}
