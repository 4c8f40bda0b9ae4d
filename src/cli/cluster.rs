//! `compare --slurm`: submits the unfinished slices, and waits.

use std::time::{Duration, Instant};

use super::output::{self, tell};
use super::progress::Meter;
use super::{Failure, interrupt};
use crate::lab::experiment::slurm::{self, Jobs, Request};
use crate::lab::experiment::{Folder, Merged, Results, Shard};

/// The queue is asked ever less often, to spare a shared controller.
const POLL_SECONDS: [f64; 2] = [0.5, 30.0];
const MAX_FAILED_POLLS: u32 = 10;

pub(super) fn run(
    folder: &Folder,
    slices: u32,
    sbatch: &[String],
    threads: Option<usize>,
) -> Result<Merged, Failure> {
    let words: Option<Vec<Vec<String>>> = sbatch.iter().map(|options| shlex::split(options)).collect();
    let sbatch_options = words.ok_or_else(|| Failure::because("--sbatch has an unclosed quote"))?.concat();
    let threads = threads.unwrap_or(folder.manifest.experiment.threads_per_run);
    let before = folder.merge(&[])?;
    let unfinished = before.unfinished(folder, slices);
    if unfinished.is_empty() {
        return Ok(before);
    }
    before.notes.iter().for_each(output::note);
    interrupt::catch();
    let jobs = slurm::submit(folder, &Request { slices, sbatch_options, threads }, &unfinished)?;
    let (ranges, logs) = (Shard::ranges(&unfinished), jobs.logs.display());
    tell(format_args!(
        "job {} runs slices {ranges} of {slices}, and job {} merges them; logs are in {logs}",
        jobs.array, jobs.merge
    ));
    wait(folder, &jobs)?;
    jobs.merge_notes().iter().for_each(tell);
    // The merge job may itself have been cancelled, or have failed.
    Ok(folder.merge(&[])?)
}

/// Ctrl+C cancels the jobs.
fn wait(folder: &Folder, jobs: &Jobs) -> Result<(), Failure> {
    let mut results = Results::read(&folder.path)?;
    let meter = Meter::new(Some((folder.manifest.runs() - results.done()) as u64));
    let (started, mut failed_polls, mut is_cancelled) = (Instant::now(), 0, false);
    loop {
        let pause = (started.elapsed().as_secs_f64() / 20.0).clamp(POLL_SECONDS[0], POLL_SECONDS[1]);
        let next =
            Instant::now() + Duration::from_secs_f64(if is_cancelled { POLL_SECONDS[0] } else { pause });
        while Instant::now() < next && is_cancelled == interrupt::has_come() {
            std::thread::sleep(Meter::INTERVAL);
        }
        if interrupt::has_come() && !interrupt::is_ctrl_c() {
            return Err(Failure::because("stopped waiting; the jobs go on, and merge by themselves"));
        }
        if interrupt::has_come() && !std::mem::replace(&mut is_cancelled, true) {
            meter.note("cancelling the jobs");
            jobs.cancel()?;
        }
        let before = results.done();
        results.refresh()?;
        (before..results.done()).for_each(|_| meter.advance());
        match jobs.are_active() {
            Ok(false) => return Ok(()),
            Ok(true) => failed_polls = 0,
            Err(cause) if failed_polls == MAX_FAILED_POLLS => {
                return Err(Failure::because(format!("{cause}; the jobs go on, and merge by themselves")));
            }
            Err(_) => failed_polls += 1,
        }
    }
}
