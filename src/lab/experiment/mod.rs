//! Every solver on every instance: the file that says so, the folder of its results, and the running.

mod file;
mod folder;
mod instances;
mod journal;
mod manifest;
mod merge;
mod plan;
mod results;
mod session;
mod shard;
pub(crate) mod shipped;
pub(crate) mod slurm;
#[cfg(test)]
mod tests;

pub(crate) use file::{Budget, Contestant, Experiment, Instances, Sweep, Turns};
pub(crate) use folder::Folder;
pub(crate) use manifest::Manifest;
pub(crate) use merge::Merged;
pub(crate) use plan::Plan;
pub(crate) use results::Results;
pub(crate) use session::{Order, Progress, Session};
pub(crate) use shard::Shard;
