//! One thread's side of being watched: it turns a probe's counts into the tree, a trace and pauses.

use std::time::Instant;

use super::control::Watch;
use super::{Control, DepthRow, Pace, SearchEvent, Step, Visit};

pub(super) struct Watcher {
    /// The last node shown. What is counted until the next one is put down to it.
    latest: Option<Visit>,
    /// The probe's rows as of then.
    seen: Vec<DepthRow>,
    deepest_in_phase: usize,
    due: Instant,
}

/// What the probe must do after showing a node.
pub(super) struct Verdict {
    pub pace: Pace,
    /// The watcher wants to see a node again within this many.
    pub max_stride: u64,
}

impl Watcher {
    pub fn new() -> Self {
        Self { latest: None, seen: Vec::new(), deepest_in_phase: 0, due: Instant::now() }
    }

    /// Takes in a node that is about to be counted in `rows`.
    pub fn expand(&mut self, control: &Control, visit: Visit, rows: &[DepthRow]) -> Verdict {
        let mut watch = control.watch();
        let previous =
            self.latest.as_ref().filter(|latest| latest.phase == visit.phase).map(|latest| latest.depth);
        if previous.is_none() {
            self.deepest_in_phase = 0;
        }
        // Rows that no node shown has reached are left for the next flush.
        let reach = self.seen.len().max(visit.depth + 1).min(rows.len());
        self.account(&mut watch, &rows[..reach]);
        self.seen[visit.depth.min(reach - 1)].expanded += 1;
        watch.tree.add_nodes(visit.phase, &visit.path, 1);
        watch.exact_nodes_left = watch.exact_nodes_left.saturating_sub(1);
        watch.trace(|| SearchEvent::Expand { depth: visit.depth, path: visit.path.clone() });

        let ends_step = match watch.pace {
            Pace::Until(Step::Node) => true,
            Pace::Until(Step::Backtrack) => previous.is_none_or(|previous| visit.depth <= previous),
            Pace::Until(Step::DepthOrPhase) => previous.is_none() || visit.depth > self.deepest_in_phase,
            _ => false,
        };
        let breaks = watch.breakpoints;
        let reaches = |depth: usize| visit.depth >= depth && previous.is_none_or(|previous| previous < depth);
        let is_counted_out = watch.breakpoints.nodes.take_if(|nodes| visit.number >= *nodes).is_some();
        // Another thread's pause keeps its own node on show.
        if watch.pace != Pace::Paused || watch.visit.is_none() {
            watch.visit = Some(visit.clone());
        }
        if ends_step || is_counted_out || breaks.depth.is_some_and(reaches) {
            watch.pace = Pace::Paused;
        }
        let wants_every_node = watch.exact_nodes_left > 0
            || watch.is_tracing()
            || breaks.depth.is_some()
            || !matches!(watch.pace, Pace::Full | Pace::Until(Step::Solution));
        let to_break = watch.breakpoints.nodes.map_or(u64::MAX, |nodes| nodes - visit.number);
        self.deepest_in_phase = self.deepest_in_phase.max(visit.depth);
        self.latest = Some(visit);
        Verdict { pace: watch.pace, max_stride: if wants_every_node { 1 } else { to_break } }
    }

    /// Takes in a solution. True if the run pauses on it.
    pub fn solution(&mut self, control: &Control, visit: Visit) -> bool {
        let mut watch = control.watch();
        watch.tree.add_solution(visit.phase, &visit.path);
        watch.trace(|| SearchEvent::Solution(visit.path.clone()));
        let pauses = watch.breakpoints.solution || matches!(watch.pace, Pace::Until(_));
        if pauses {
            (watch.pace, watch.visit) = (Pace::Paused, Some(visit));
        }
        pauses
    }

    /// The probe is about to zero its rows.
    pub fn flush(&mut self, control: &Control, rows: &[DepthRow]) {
        self.account(&mut control.watch(), rows);
        self.seen.fill(DepthRow::default());
    }

    pub fn hold(&mut self, control: &Control) {
        control.hold(&mut self.due);
    }

    /// Puts what has been counted since the last node shown down to that node.
    fn account(&mut self, watch: &mut Watch, rows: &[DepthRow]) {
        if self.seen.len() < rows.len() {
            self.seen.resize(rows.len(), DepthRow::default());
        }
        let mut unseen_nodes = 0;
        for (depth, (row, seen)) in rows.iter().zip(&mut self.seen).enumerate() {
            unseen_nodes += row.expanded.saturating_sub(seen.expanded);
            if let Some(latest) = self.latest.as_ref().filter(|_| row.cut != seen.cut) {
                for (cause, (now, before)) in row.cut.iter().zip(seen.cut).enumerate() {
                    if let children @ 1.. = now - before {
                        watch.tree.add_cut(latest, depth, cause, children);
                        watch.trace(|| SearchEvent::Cut { depth, cause, children });
                    }
                }
            }
            *seen = *row;
        }
        if let Some(latest) = self.latest.as_ref().filter(|_| unseen_nodes > 0) {
            watch.tree.add_nodes(latest.phase, &latest.path, unseen_nodes);
            watch.tree.is_sampled = true;
        }
    }
}
