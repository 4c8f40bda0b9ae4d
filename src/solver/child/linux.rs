//! What Linux tells of a process through `/proc`. One that has gone reads as nothing.

use std::fs;

/// The fields of `/proc/ID/stat` that matter here. Times are in clock ticks.
struct ProcessStat {
    state: char,
    parent: u32,
    own_ticks: u64,
    /// Of the children that it has waited for.
    children_ticks: u64,
    start_time: u64,
}

impl ProcessStat {
    fn read(id: u32) -> Option<Self> {
        // The numbers of the fields, as in `man proc_pid_stat`.
        const STATE: usize = 3;
        const PARENT: usize = 4;
        const USER_TIME: usize = 14;
        const SYSTEM_TIME: usize = 15;
        const CHILDREN_USER_TIME: usize = 16;
        const CHILDREN_SYSTEM_TIME: usize = 17;
        const START_TIME: usize = 22;

        // The program's name, in brackets, may hold anything. The state follows it.
        let bytes = fs::read(format!("/proc/{id}/stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let (_, after_name) = text.rsplit_once(')')?;
        let fields: Vec<&str> = after_name.split_whitespace().collect();

        let number = |field: usize| fields.get(field - STATE)?.parse::<u64>().ok();
        Some(Self {
            state: fields.first()?.chars().next()?,
            parent: number(PARENT)? as u32,
            own_ticks: number(USER_TIME)? + number(SYSTEM_TIME)?,
            children_ticks: number(CHILDREN_USER_TIME)? + number(CHILDREN_SYSTEM_TIME)?,
            start_time: number(START_TIME)?,
        })
    }

    /// Whether it has exited, and only awaits its parent.
    fn is_zombie(&self) -> bool {
        self.state == 'Z'
    }
}

/// The entries of a folder whose names are numbers.
fn ids_in(folder: &str) -> Vec<u32> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect()
}

fn threads_of(id: u32) -> Vec<u32> {
    ids_in(&format!("/proc/{id}/task"))
}

/// In clock ticks since the machine started. If it cannot be read it is 0, which rules out no process.
pub(super) fn start_time(id: u32) -> u64 {
    ProcessStat::read(id).map_or(0, |stat| stat.start_time)
}

/// The process and its living descendants.
pub(super) fn with_descendants(root: u32) -> Vec<u32> {
    // Not every kernel lists children, and reading every process's parent is far slower.
    let lists_children = matches!(fs::exists("/proc/thread-self/children"), Ok(true));
    let mut children_and_parents = Vec::new();
    if !lists_children {
        for id in ids_in("/proc") {
            children_and_parents.extend(ProcessStat::read(id).map(|stat| (id, stat.parent)));
        }
    }

    let mut found = vec![root];
    let mut next = 0;
    while let Some(&id) = found.get(next) {
        next += 1;
        if lists_children {
            found.extend(listed_children(id));
        } else {
            found.extend(
                children_and_parents.iter().filter(|(_, parent)| *parent == id).map(|(child, _)| child),
            );
        }
    }
    found
}

fn listed_children(id: u32) -> Vec<u32> {
    let mut children = Vec::new();
    for thread in threads_of(id) {
        if let Ok(list) = fs::read_to_string(format!("/proc/{id}/task/{thread}/children")) {
            children.extend(list.split_whitespace().flat_map(str::parse::<u32>));
        }
    }
    children
}

/// Of all its threads, and of the children that it has waited for.
pub(super) fn cpu_seconds(id: u32) -> f64 {
    let Some(stat) = ProcessStat::read(id) else { return 0.0 };
    let seconds_per_tick = 1.0 / rustix::param::clock_ticks_per_second() as f64;

    let own_seconds = exact_cpu_seconds(id).unwrap_or(stat.own_ticks as f64 * seconds_per_tick);
    own_seconds + stat.children_ticks as f64 * seconds_per_tick
}

/// A tick is 10 ms, which is longer than many a run. rustix cannot read another process's clock.
fn exact_cpu_seconds(id: u32) -> Option<f64> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `clock` and `time` are valid for the calls to fill.
    let is_read = unsafe {
        libc::clock_getcpuclockid(id as i32, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    if is_read { Some(time.tv_sec as f64 + time.tv_nsec as f64 / 1e9) } else { None }
}

/// Whether any thread is computing or waiting for a disk.
pub(super) fn is_running(id: u32) -> bool {
    threads_of(id).into_iter().filter_map(ProcessStat::read).any(|stat| matches!(stat.state, 'R' | 'D'))
}

pub(super) fn has_exited(id: u32) -> bool {
    ProcessStat::read(id).is_none_or(|stat| stat.is_zombie())
}

/// The living processes, started no earlier than `since`, whose environment holds `mark`.
pub(super) fn marked(mark: &str, since: u64) -> Vec<u32> {
    let mut ids = ids_in("/proc");
    ids.retain(|id| ProcessStat::read(*id).is_some_and(|stat| stat.start_time >= since && !stat.is_zombie()));
    ids.retain(|id| has_variable(*id, mark));
    ids
}

fn has_variable(id: u32, assignment: &str) -> bool {
    let Ok(variables) = fs::read(format!("/proc/{id}/environ")) else { return false };
    variables.split(|byte| *byte == 0).any(|variable| variable == assignment.as_bytes())
}
