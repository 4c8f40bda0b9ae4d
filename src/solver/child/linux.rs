//! What Linux tells of a process through `/proc`. One that has gone reads as nothing.

use std::fs;

/// The fields of `/proc/ID/stat` that matter here. Times are in clock ticks.
struct Stat {
    state: char,
    parent: u32,
    own_ticks: u64,
    reaped_ticks: u64,
    start_time: u64,
}

fn stat(id: u32) -> Option<Stat> {
    let bytes = fs::read(format!("/proc/{id}/stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    // The program's name, in brackets, may hold anything. Field 3 follows it.
    let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
    let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
    Some(Stat {
        state: fields.first()?.chars().next()?,
        parent: number(4)? as u32,
        own_ticks: number(14)? + number(15)?,
        reaped_ticks: number(16)? + number(17)?,
        start_time: number(22)?,
    })
}

fn ids_in(folder: &str) -> impl Iterator<Item = u32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

fn threads(id: u32) -> impl Iterator<Item = u32> {
    ids_in(&format!("/proc/{id}/task"))
}

pub(super) fn start_time(id: u32) -> u64 {
    stat(id).map_or(0, |stat| stat.start_time)
}

/// The process and its living descendants.
pub(super) fn tree(root: u32) -> Vec<u32> {
    // Not every kernel lists children; reading every process's parent is far slower.
    let lists_children = fs::exists("/proc/thread-self/children").unwrap_or(false);
    let everyone = (!lists_children).then(|| ids_in("/proc")).into_iter().flatten();
    let parents: Vec<(u32, u32)> = everyone.filter_map(|id| Some((id, stat(id)?.parent))).collect();
    let mut tree = vec![root];
    let mut next = 0;
    while let Some(&id) = tree.get(next) {
        next += 1;
        tree.extend(parents.iter().filter(|(_, parent)| *parent == id).map(|(child, _)| child));
        for thread in threads(id).filter(|_| lists_children) {
            let children = fs::read_to_string(format!("/proc/{id}/task/{thread}/children"));
            tree.extend(children.unwrap_or_default().split_whitespace().flat_map(str::parse::<u32>));
        }
    }
    tree
}

/// Of all its threads, and of the children that it has waited for.
pub(super) fn cpu_seconds(id: u32) -> f64 {
    let Some(stat) = stat(id) else { return 0.0 };
    // SAFETY: the call takes no pointers.
    let tick = 1.0 / unsafe { libc::sysconf(libc::_SC_CLK_TCK) }.max(1) as f64;
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `clock` and `time` are valid for the calls to fill.
    let is_exact = unsafe {
        libc::clock_getcpuclockid(id as i32, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    let own =
        if is_exact { time.tv_sec as f64 + time.tv_nsec as f64 / 1e9 } else { stat.own_ticks as f64 * tick };
    own + stat.reaped_ticks as f64 * tick
}

/// Whether any thread is computing or waiting for a disk.
pub(super) fn is_running(id: u32) -> bool {
    threads(id).filter_map(stat).any(|stat| matches!(stat.state, 'R' | 'D'))
}

pub(super) fn has_exited(id: u32) -> bool {
    stat(id).is_none_or(|stat| stat.state == 'Z')
}

/// The processes, no older than `since`, that inherited the variable `mark`.
pub(super) fn marked(mark: &str, since: u64) -> Vec<u32> {
    let is_young = |id: &u32| stat(*id).is_some_and(|stat| stat.start_time >= since && stat.state != 'Z');
    let is_marked = |id: &u32| {
        let variables = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
        variables.split(|byte| *byte == 0).any(|variable| variable == mark.as_bytes())
    };
    ids_in("/proc").filter(is_young).filter(is_marked).collect()
}
