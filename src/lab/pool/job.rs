//! One piece of work, as the pool holds it.

use std::sync::Arc;
use std::time::Duration;

use super::event::RunId;
use super::mailbox::Mailbox;
use crate::lab::{AnySolver, RunSpec};
use crate::solver::{Control, RunContext};

/// Whose jobs go first when there are too few threads, from the most urgent.
///
/// A job that finds no free thread preempts less urgent runs: they are stopped, and later start
/// afresh. So a user never waits behind an experiment, and no measured run shares its thread or
/// has a gap in its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Priority {
    /// Work that the user has asked for and is waiting for.
    Interactive,
    /// Work that the workbench starts by itself, such as the count after each edit of a packing.
    Automatic,
    /// An experiment's runs.
    Background,
}

pub(super) struct Job {
    pub id: RunId,
    pub priority: Priority,
    pub threads_wanted: usize,
    /// Whether it may be preempted: stopped, and later begun afresh.
    pub is_restartable: bool,
    pub sample_interval: Duration,
    pub control: Arc<Control>,
    /// Its client's.
    pub mailbox: Arc<Mailbox>,
    pub work: Work,
}

pub(super) enum Work {
    /// A checked spec, and the solver that it names.
    Run(Box<RunSpec>, AnySolver),
    /// It hands over its own result. The option is emptied when it starts.
    Task(Option<TaskBody>),
}

pub(super) type TaskBody = Box<dyn FnOnce(&RunContext<'_>) + Send>;
