//! A child process with its descendants: their CPU time, and the means to end them all.
//!
//! On Unix they share a process group. On Linux those that leave it are found too. Elsewhere
//! only the child itself is ended.

use std::io;
use std::process::{self, Command};

#[cfg(target_os = "linux")]
use super::linux as processes;
#[cfg(not(target_os = "linux"))]
use blind as processes;

/// Descendants inherit this variable, so it marks them even after their parent has gone.
const MARK: &str = "PUZZLELAB_CHILD";

pub(super) struct Family {
    founder: u32,
    /// `MARK=value`, with a value of this family's own.
    mark: String,
    born: u64,
    warden: Option<process::Child>,
}

impl Family {
    pub fn found(command: &mut Command) -> io::Result<(process::Child, Self)> {
        let value = format!("{}-{}", process::id(), crate::model::fresh_seed());
        let mut warden = join_new_group(command);
        let founder = command.env(MARK, &value).spawn().inspect_err(|_| {
            // Waiting closes its input, on which it ends.
            _ = warden.as_mut().map(process::Child::wait);
        })?;
        let (mark, born) = (format!("{MARK}={value}"), processes::start_time(founder.id()));
        let family = Self { founder: founder.id(), mark, born, warden };
        Ok((founder, family))
    }

    pub fn cpu_seconds(&self) -> f64 {
        processes::tree(self.founder).into_iter().map(processes::cpu_seconds).sum()
    }

    pub fn is_busy(&self) -> bool {
        processes::tree(self.founder).into_iter().any(processes::is_running)
    }

    pub fn founder_is_alive(&self) -> bool {
        !processes::has_exited(self.founder)
    }

    /// Once the founder has been waited for, its id may be another's: say so by `founder_exists`.
    pub fn kill(&mut self, founder_exists: bool) {
        let descendants = if founder_exists { processes::tree(self.founder) } else { Vec::new() };
        let group = self.warden.as_ref().map(process::Child::id).or(founder_exists.then_some(self.founder));
        group.into_iter().for_each(|group| kill(-(group as i32)));
        descendants.into_iter().for_each(|id| kill(id as i32));
        // Again and again, since one may start another just before it dies.
        for _ in 0..50 {
            let strays = processes::marked(&self.mark, self.born);
            if strays.is_empty() {
                break;
            }
            strays.into_iter().for_each(|id| kill(id as i32));
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        _ = self.warden.take().map(|mut warden| warden.wait());
    }
}

/// Puts `command` in a new process group, led by a warden that kills the group when its input
/// closes. That happens however we end, even by `SIGKILL`.
#[cfg(unix)]
fn join_new_group(command: &mut Command) -> Option<process::Child> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let mut warden = Command::new("/bin/sh");
    warden.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).process_group(0);
    let warden = warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
    command.process_group(warden.as_ref().map_or(0, |warden| warden.id() as i32));
    warden
}

#[cfg(not(unix))]
fn join_new_group(_command: &mut Command) -> Option<process::Child> {
    None
}

/// Kills a process, or the group with the negated id.
#[cfg(unix)]
fn kill(id: i32) {
    // SAFETY: the call takes no pointers.
    unsafe { libc::kill(id, libc::SIGKILL) };
}

#[cfg(not(unix))]
fn kill(_id: i32) {}

/// What can be told of processes without `/proc`: nothing.
#[cfg(not(target_os = "linux"))]
mod blind {
    pub fn start_time(_id: u32) -> u64 {
        0
    }
    pub fn tree(_id: u32) -> Vec<u32> {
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
