//! `compare --slurm` on a real Slurm: `.ci/with-slurm cargo test --test cli slurm -- --ignored`.

use crate::compare::{SMALL, answers};
use crate::harness::Sandbox;

#[test]
#[ignore = "needs Slurm; run it under .ci/with-slurm"]
fn a_job_array_gives_the_answers_of_one_machine_and_skips_what_is_done() {
    let (sandbox, folder) = (Sandbox::new(), "it's 100%j");
    let call = format!("{SMALL} --seed 1 --out \"{folder}\"");
    sandbox.run(&format!("{SMALL} --seed 1 --out whole")).exits(0);
    sandbox.run(&format!("{call} --shard 2/4")).exits(0);
    sandbox.run(&format!("{call} --slurm 4 --sbatch=--partition=absent")).refused("`sbatch` failed");

    let told =
        sandbox.run(&format!("{call} --slurm 4 --sbatch '--time=5 --comment=\"a test\"'")).exits(0).err;
    assert!(told.contains("runs slices 1,3-4 of 4"), "{told}");
    assert_eq!(answers(&sandbox, folder), answers(&sandbox, "whole"));
    let logs = std::fs::read_dir(sandbox.path(folder).join("slurm")).unwrap();
    let logs: Vec<String> = logs.map(|log| std::fs::read_to_string(log.unwrap().path()).unwrap()).collect();
    assert!(
        logs.iter().any(|log| log.contains("Coverage") && !log.contains("incomplete")),
        "the merge job ran last"
    );
    assert!(!sandbox.run(&format!("{call} --slurm 4")).exits(0).err.contains("job"));
}

#[test]
#[ignore = "needs Slurm; run it under .ci/with-slurm"]
fn a_slice_that_dies_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "solver.sh",
        "[ \"$SLURM_ARRAY_TASK_ID\" = 2 ] && kill -s KILL $PPID; while read p; do echo; done",
    );
    let call = "compare cube --solver 'external:command=sh solver.sh' --count 2 --turns 0 --slurm 2 --out r";
    let told = sandbox.run(call).exits(1).err;
    assert!(told.contains("missing or unfinished: 2"), "{told}");
}
