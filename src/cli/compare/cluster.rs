//! `compare --slurm`: submits the unfinished shards, or finds their jobs again, and waits.
//!
//! Only Ctrl+C cancels the jobs. However else this process ends, they go on and merge by themselves.

use std::time::{Duration, Instant};

use super::CompareArguments;
use crate::cli::output::{self, tell};
use crate::cli::progress::Meter;
use crate::cli::{Failure, interrupt};
use crate::lab::experiment::slurm::{self, SbatchOptions, SlurmJobs, SlurmRequest, SubmissionLock};
use crate::lab::experiment::{Folder, Merged, Plan, Results, Shard};

/// To spare a shared controller, the pause between two looks at the queue grows with the wait.
const WAIT_PER_PAUSE: u32 = 20;
const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// A controller may be busy or restarting, so this many looks in a row may fail.
const MAX_FAILED_LOOKS: u32 = 10;

const JOBS_GO_ON: &str = "the jobs go on, and the same command finds them again";

/// Gives the folder as the jobs have left it, or `None` if it stopped waiting for them.
pub(super) fn run(
    arguments: &CompareArguments,
    shard_count: u32,
    plan: Plan,
    folder: &Folder,
) -> Result<Option<Merged>, Failure> {
    let request = SlurmRequest {
        shard_count,
        sbatch: SbatchOptions::parse(&arguments.sbatch)?,
        threads: arguments.limits.threads.unwrap_or(folder.manifest.experiment.threads_per_run),
        retries_failed: arguments.retry,
    };
    interrupt::catch();

    if let Some(jobs) = find_or_submit(&request, plan, folder)?
        && !wait(folder, &jobs)?
    {
        output::note(format_args!("stopped waiting; {JOBS_GO_ON}"));
        return Ok(None);
    }
    slurm::take_merge_notes(folder).iter().for_each(output::note);

    // The merge job may itself have been cancelled, or have failed.
    Ok(Some(folder.merge(&[])?))
}

/// `None` if there is nothing to run.
fn find_or_submit(
    request: &SlurmRequest,
    mut plan: Plan,
    folder: &Folder,
) -> Result<Option<SlurmJobs>, Failure> {
    let _lock = SubmissionLock::take(folder)?;

    // A finished experiment needs no Slurm, and may be summed up anywhere.
    if unfinished_shards(request, folder)?.is_empty() {
        return Ok(None);
    }

    let mut jobs = SlurmJobs::find(folder)?;
    if jobs.has_arrays() {
        jobs.submit_merge(request)?;
        tell(format_args!(
            "job {} is already running this experiment, and job {} merges it; logs are in {}",
            jobs.array_ids(),
            jobs.merge_ids(),
            jobs.logs.display()
        ));
        return Ok(Some(jobs));
    }

    // The last jobs may have ended just before the look at the queue.
    let shards = unfinished_shards(request, folder)?;
    if shards.is_empty() {
        return Ok(None);
    }
    folder.adapt(&mut plan)?.iter().for_each(output::note);
    plan.check_ready()?;
    if request.sbatch.names_tasks {
        output::note("--slurm chooses the array's tasks, so of --array only a limit such as %4 is kept");
    }

    let jobs = SlurmJobs::submit(folder, request, &shards)?;
    tell(format_args!(
        "job {} runs shards {} of {}, and job {} merges them; logs are in {}",
        jobs.array_ids(),
        Shard::list(&shards),
        request.shard_count,
        jobs.merge_ids(),
        jobs.logs.display()
    ));
    Ok(Some(jobs))
}

fn unfinished_shards(request: &SlurmRequest, folder: &Folder) -> Result<Vec<Shard>, Failure> {
    let merged = folder.merge(&[])?;
    merged.notes.iter().for_each(output::note);
    Ok(merged.unfinished(folder, request.shard_count, request.retries_failed))
}

/// True once the jobs have ended, and false if the system has asked this process to stop.
fn wait(folder: &Folder, jobs: &SlurmJobs) -> Result<bool, Failure> {
    let mut results = Results::read(&folder.path)?;
    let meter = Meter::new(Some((folder.manifest.runs() - results.done()) as u64));
    let started = Instant::now();
    let mut is_cancelled = false;
    let mut failed_looks = 0;

    loop {
        if is_cancelled {
            std::thread::sleep(SHORTEST_PAUSE);
        } else {
            sleep_until_interrupted(
                (started.elapsed() / WAIT_PER_PAUSE).clamp(SHORTEST_PAUSE, LONGEST_PAUSE),
            );
        }

        if interrupt::has_come() && !is_cancelled {
            if !interrupt::is_ctrl_c() {
                return Ok(false);
            }
            meter.note("cancelling the jobs");
            jobs.cancel()?;
            is_cancelled = true;
        }

        let done_before = results.done();
        results.refresh()?;
        for _ in done_before..results.done() {
            meter.advance();
        }

        match jobs.are_active() {
            Ok(false) => return Ok(true),
            Ok(true) => failed_looks = 0,
            Err(_) if failed_looks < MAX_FAILED_LOOKS => failed_looks += 1,
            Err(cause) => return Err(Failure::because(format!("{cause}; {JOBS_GO_ON}"))),
        }
    }
}

fn sleep_until_interrupted(pause: Duration) {
    let end = Instant::now() + pause;
    while Instant::now() < end && !interrupt::has_come() {
        std::thread::sleep(Meter::INTERVAL);
    }
}
