//! Runs an experiment's slices as a Slurm job array, with a merge chained after them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::file::shell_line;
use super::folder::Lock;
use super::{Folder, Shard};
use crate::store::text::{MEGABYTE, read_text};
use crate::store::{InputError, write_atomic};

pub(crate) struct Request {
    pub slices: u32,
    /// Passed to `sbatch` after ours, so that they win.
    pub sbatch_options: Vec<String>,
    /// The threads of each task's pool.
    pub threads: usize,
}

/// Jobs that Slurm has accepted.
pub(crate) struct Jobs {
    pub array: String,
    pub merge: String,
    /// Where their scripts and logs are.
    pub logs: PathBuf,
    _only_submitter: Lock,
}

/// Submits `unfinished`, which are some of the request's slices, and the merge.
pub(crate) fn submit(folder: &Folder, request: &Request, unfinished: &[Shard]) -> Result<Jobs, InputError> {
    let lock = folder.lock_or_refuse("slurm", false)?;
    let absolute = |path: &Path| {
        let path = std::path::absolute(path).map_err(|cause| InputError::io("find", path, &cause))?;
        path.to_str()
            .map(str::to_owned)
            .ok_or_else(|| InputError::new("Slurm needs a path in UTF-8").in_file(&path))
    };
    let program = std::env::current_exe()
        .map_err(|cause| InputError::new(format!("cannot find this program: {cause}")))?;
    let (experiment, out) = (absolute(&folder.experiment_file())?, absolute(&folder.path)?);
    let compare =
        shell_line(&[absolute(&program)?, "compare".to_owned(), experiment, "--out".to_owned(), out.clone()]);
    let logs = folder.path.join("slurm");
    let job = |name: &str, log: &str, arguments: String, options: Vec<String>| {
        let script = logs.join(format!("{name}.sh"));
        write_atomic(&script, format!("#!/bin/sh\nexec {compare} {arguments}\n").as_bytes())?;
        let mut sbatch = Command::new("sbatch");
        sbatch.args([
            "--parsable",
            &format!("--job-name=puzzlelab-{name}"),
            &format!("--cpus-per-task={}", request.threads),
        ]);
        // A `%` in the folder's name would be taken as one of Slurm's patterns.
        sbatch.arg(format!("--output={}/slurm/{log}", out.replace('%', "%%")));
        let reply = output_of(sbatch.args(&request.sbatch_options).args(options).arg(absolute(&script)?))?;
        let id = reply.lines().last().and_then(|line| line.trim().split(';').next());
        let id = id.filter(|id| id.parse::<u64>().is_ok()).map(str::to_owned);
        id.ok_or_else(|| InputError::new(format!("sbatch gave no job id, but `{}`", reply.trim())))
    };
    let (slices, threads) = (request.slices, request.threads);
    let arguments =
        format!("--allow-commands --threads {threads} --no-merge --shard \"$SLURM_ARRAY_TASK_ID/{slices}\"");
    let array = job("slice", "%A_%a.log", arguments, vec![format!("--array={}", Shard::ranges(unfinished))])?;
    let after = vec![format!("--dependency=afterany:{array}"), "--cpus-per-task=1".to_owned()];
    let merge = job("merge", "%j.log", "--merge".to_owned(), after).inspect_err(|_| {
        _ = output_of(Command::new("scancel").arg(&array));
    })?;
    Ok(Jobs { array, merge, logs, _only_submitter: lock })
}

impl Jobs {
    /// Whether either job is still queued or running.
    pub fn are_active(&self) -> Result<bool, InputError> {
        let ids = format!("--jobs={},{}", self.array, self.merge);
        match output_of(Command::new("squeue").args(["--noheader", "--format=%i", &ids])) {
            // Slurm forgets a job some minutes after its end.
            Err(cause) if cause.message.contains("Invalid job id") => Ok(false),
            listing => Ok(!listing?.trim().is_empty()),
        }
    }

    /// What the merge job had to say of doubled and damaged records.
    pub fn merge_notes(&self) -> Vec<String> {
        let log = read_text(&self.logs.join(format!("{}.log", self.merge)), MEGABYTE).unwrap_or_default();
        let is_about_records = |line: &&str| line.starts_with("note: ") && line.contains(".jsonl");
        log.lines().filter(is_about_records).map(str::to_owned).collect()
    }

    pub fn cancel(&self) -> Result<(), InputError> {
        output_of(Command::new("scancel").args([&self.merge, &self.array])).map(drop)
    }
}

fn output_of(command: &mut Command) -> Result<String, InputError> {
    let name = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|cause| {
        InputError::new(format!(
            "cannot start `{name}` ({cause}); without Slurm, run each slice with --shard I/N"
        ))
    })?;
    if !output.status.success() {
        return Err(InputError::new(format!(
            "`{name}` failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
