//! A child process with its descendants: their CPU time, and the means to end them all.
//!
//! On Unix they share a process group. On Linux those that leave it are found too. Elsewhere
//! only the child itself is ended.

use std::io;
use std::process::{self, Command};
use std::time::Duration;

#[cfg(target_os = "linux")]
use super::linux as processes;
#[cfg(not(target_os = "linux"))]
use without_proc as processes;

/// Descendants inherit this variable, so it marks them even after their parent has gone.
const MARK_VARIABLE: &str = "PUZZLELAB_CHILD";
/// How often marked processes are sought and killed before any that are left are given up on.
const MAX_KILL_ROUNDS: u32 = 50;
const KILL_ROUND_PAUSE: Duration = Duration::from_millis(1);

pub(super) struct ProcessTree {
    /// The id of the process that we started.
    root: u32,
    /// When the root started, in the kernel's clock ticks. No descendant is older.
    start_time: u64,
    /// `MARK_VARIABLE=value`, with a value of this tree's own.
    mark: String,
    /// Leads the process group, and kills it if we end without doing so.
    watchdog: Option<process::Child>,
}

impl ProcessTree {
    pub fn spawn(command: &mut Command) -> io::Result<(process::Child, Self)> {
        let mark_value = format!("{}-{}", process::id(), crate::model::fresh_seed());
        command.env(MARK_VARIABLE, &mark_value);
        let watchdog = join_watched_group(command);

        let root = match command.spawn() {
            Ok(root) => root,
            Err(cause) => {
                if let Some(mut watchdog) = watchdog {
                    // Waiting closes its input, on which it ends.
                    _ = watchdog.wait();
                }
                return Err(cause);
            }
        };

        let tree = Self {
            root: root.id(),
            start_time: processes::start_time(root.id()),
            mark: format!("{MARK_VARIABLE}={mark_value}"),
            watchdog,
        };
        Ok((root, tree))
    }

    pub fn cpu_seconds(&self) -> f64 {
        processes::with_descendants(self.root).into_iter().map(processes::cpu_seconds).sum()
    }

    pub fn is_busy(&self) -> bool {
        processes::with_descendants(self.root).into_iter().any(processes::is_running)
    }

    pub fn root_has_exited(&self) -> bool {
        processes::has_exited(self.root)
    }

    /// Once the root has been waited for, its id may be another process's: say so by `root_exists`.
    pub fn kill(&mut self, root_exists: bool) {
        // They are listed first, since killing a parent hides its children.
        let descendants = if root_exists { processes::with_descendants(self.root) } else { Vec::new() };
        match &self.watchdog {
            Some(watchdog) => kill_group(watchdog.id()),
            None if root_exists => kill_group(self.root),
            None => {}
        }
        for id in descendants {
            kill_process(id);
        }

        self.kill_marked();
        if let Some(mut watchdog) = self.watchdog.take() {
            _ = watchdog.wait();
        }
    }

    /// Kills those that have left both the group and their parent. It takes several rounds, since
    /// one may start another just before it dies.
    fn kill_marked(&self) {
        for _ in 0..MAX_KILL_ROUNDS {
            let marked = processes::marked(&self.mark, self.start_time);
            if marked.is_empty() {
                break;
            }
            for id in marked {
                kill_process(id);
            }
            std::thread::sleep(KILL_ROUND_PAUSE);
        }
    }
}

/// Puts `command` in a new process group, led by a watchdog that kills the group when its input
/// closes. That happens however we end, even by `SIGKILL`. With no shell there is no watchdog, and
/// the command leads the group itself.
#[cfg(unix)]
fn join_watched_group(command: &mut Command) -> Option<process::Child> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    const NEW_GROUP: i32 = 0;
    let watchdog = Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
        .process_group(NEW_GROUP)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok();

    match &watchdog {
        Some(watchdog) => command.process_group(watchdog.id() as i32),
        None => command.process_group(NEW_GROUP),
    };
    watchdog
}

#[cfg(unix)]
fn kill_process(id: u32) {
    use rustix::process::{Pid, Signal};

    if let Some(id) = Pid::from_raw(id as i32) {
        _ = rustix::process::kill_process(id, Signal::KILL);
    }
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal};

    if let Some(leader) = Pid::from_raw(leader as i32) {
        _ = rustix::process::kill_process_group(leader, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn join_watched_group(_command: &mut Command) -> Option<process::Child> {
    None
}

#[cfg(not(unix))]
fn kill_process(_id: u32) {}

#[cfg(not(unix))]
fn kill_group(_leader: u32) {}

/// What can be told of processes without Linux's `/proc`: nothing.
#[cfg(not(target_os = "linux"))]
mod without_proc {
    pub fn start_time(_id: u32) -> u64 {
        0
    }
    pub fn with_descendants(_root: u32) -> Vec<u32> {
        Vec::new()
    }
    pub fn cpu_seconds(_id: u32) -> f64 {
        0.0
    }
    pub fn is_running(_id: u32) -> bool {
        false
    }
    pub fn has_exited(_id: u32) -> bool {
        false
    }
    pub fn marked(_mark: &str, _since: u64) -> Vec<u32> {
        Vec::new()
    }
}
