//! A solver's only link to the outside: it counts, enforces limits and takes in solutions.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::run_state::{CpuClock, Ledger, RunState};
use super::watcher::Watcher;
use super::{
    Checked, Counts, Curve, DepthRow, Estimate, Halt, Improvement, Pace, Phase, Progress, SearchEvent,
    Series, Visit,
};
use crate::model::{Move, Solution};
use crate::store::text::size;

const DEPTH_ROWS: usize = DepthRow::MAX_DEPTH + 1;
const MAX_COUNTERS: usize = 8;
/// The clock is read about this often, however fast or slow the nodes are.
const CHECKPOINT_GAP: Duration = Duration::from_micros(250);
const MAX_STRIDE: u64 = 1 << 14;

/// One thread's view of a run. Watching through it never changes the search.
pub(crate) struct Probe<'a> {
    /// Nodes left before the next checkpoint.
    countdown: u64,
    rows: [DepthRow; DEPTH_ROWS],
    counters: [u64; MAX_COUNTERS],
    /// What `countdown` was last set to.
    wound_to: u64,
    stride: u64,
    run: &'a RunState<'a>,
    /// `None` while tables are being prepared, when no limit runs.
    search_started: Option<Instant>,
    last_checkpoint: Instant,
    last_flush: Instant,
    /// The search time at the last flush.
    flushed_seconds: f64,
    watcher: Watcher,
    phase: usize,
    depth: usize,
    /// Whether this is the run's first thread, which keeps the time and sends the samples.
    leads: bool,
    threads: usize,
}

impl<'a> Probe<'a> {
    pub(super) fn new(run: &'a RunState<'a>) -> Self {
        let now = Instant::now();
        Self {
            countdown: 1,
            rows: [DepthRow::default(); DEPTH_ROWS],
            counters: [0; MAX_COUNTERS],
            wound_to: 1,
            stride: 1,
            run,
            search_started: None,
            last_checkpoint: now,
            last_flush: now,
            flushed_seconds: 0.0,
            watcher: Watcher::new(),
            phase: 0,
            depth: 0,
            leads: true,
            threads: run.context.threads.max(1),
        }
    }

    /// Counts one node. Call it once per expanded node, not per generated child. `path` gives
    /// the moves from the task's start to the node, and is called only when someone looks.
    #[inline(always)]
    pub fn expand(&mut self, depth: usize, path: impl FnOnce() -> Vec<Move>) -> Result<(), Halt> {
        self.countdown -= 1;
        if self.countdown == 0 {
            let mut path = Some(path);
            return self.checkpoint(depth, &mut || path.take().map(|path| path()).unwrap_or_default());
        }
        self.rows[depth.min(DEPTH_ROWS - 1)].expanded += 1;
        Ok(())
    }

    /// Counts `children` of a node at `depth` as dropped for the solver's `cause`-th reason.
    #[inline(always)]
    pub fn cut(&mut self, depth: usize, cause: usize, children: u64) {
        self.rows[depth.min(DEPTH_ROWS - 1)].cut[cause] += children;
    }

    /// Adds to the solver's `counter`-th counter.
    #[inline(always)]
    pub fn count(&mut self, counter: usize, amount: u64) {
        self.counters[counter] += amount;
    }

    /// Checks for a cancel or a limit. Work that expands no nodes calls it every few milliseconds.
    pub fn poll(&mut self) -> Result<(), Halt> {
        let now = Instant::now();
        if now - self.last_flush >= self.run.context.sample_interval {
            self.flush();
            if self.leads {
                self.send_sample();
            }
        }
        if self.run.context.control.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        if self.run.threads_stop.load(Relaxed) {
            return Err(Halt::Enough);
        }
        match self.run.limits.seconds {
            Some(limit) if self.search_started.is_some() && self.seconds() >= limit => Err(Halt::TimeLimit),
            _ => Ok(()),
        }
    }

    /// Search time so far. A solver that reads it is no longer repeatable, so only with a time limit.
    pub fn seconds(&self) -> f64 {
        let held = self.run.context.control.time_held();
        self.search_started.map_or(0.0, |started| started.elapsed().saturating_sub(held).as_secs_f64())
    }

    /// Enters a phase or an iteration. It takes a lock, so it is not for every node.
    pub fn phase(&mut self, name: &str) {
        self.flush();
        self.phase = self.run.ledger().statistics.enter_phase(name);
        if self.is_watched() {
            self.run.context.control.watch().trace(|| SearchEvent::Phase(name.to_owned()));
        }
        // The new phase's nodes may be far slower.
        self.stride = 1;
        self.wind(1);
    }

    /// Hands in a solution, which is replayed at once. A wrong one fails the run.
    pub fn found(&mut self, solution: Solution) -> Result<(), Halt> {
        let verdict = (self.run.referee)(&solution);
        let length = verdict.map_err(|wrong| self.wrong_answer(wrong.answer, wrong.cause))?;
        self.wind(self.countdown);
        if self.is_watched() {
            self.flush();
            let visit =
                Visit { is_solution: true, ..self.visit(solution.moves.len(), solution.moves.clone()) };
            if self.watcher.solution(self.run.context.control, visit) {
                self.hold(Pace::Paused);
            }
        }
        let mut ledger = self.run.ledger();
        let wanted = self.run.limits.solutions.filter(|_| self.run.lists_solutions);
        let has_enough = |found: u64| wanted.is_some_and(|wanted| found >= wanted);
        if has_enough(ledger.statistics.solutions) {
            return Err(Halt::Enough);
        }
        let counters = ledger.statistics.counters.iter().zip(self.counters);
        let checked = Checked {
            solution,
            length,
            nodes: self.run.nodes.load(Relaxed),
            seconds: self.seconds(),
            lower_bound: ledger.statistics.lower_bound,
            counters: counters.map(|((name, total), own)| (name.clone(), total + own)).collect(),
        };
        let improves = ledger.best.as_ref().is_none_or(|best| length < best.length);
        if improves || self.run.lists_solutions {
            ledger.statistics.solutions += 1;
            self.run.context.listener.solution(&checked);
        }
        if improves {
            ledger.statistics.improvements.push(Improvement { seconds: checked.seconds, length });
            ledger.best = Some(checked);
        }
        if has_enough(ledger.statistics.solutions) { Err(Halt::Enough) } else { Ok(()) }
    }

    /// Fails the run for a wrong answer, which its record keeps. [`Probe::found`] does so itself;
    /// this is for an outside program's answer that cannot even be read as moves.
    pub fn wrong_answer(&mut self, answer: String, cause: String) -> Halt {
        let mut ledger = self.run.ledger();
        ledger.wrong_answer = Some(answer);
        ledger.fault.insert(Halt::Failed(cause)).clone()
    }

    /// Hands in moves that do not solve the puzzle, to be shown as such if nothing better comes.
    pub fn attempted(&mut self, moves: Solution) {
        self.run.ledger().attempt = Some(moves);
    }

    /// Records the proof that no solution is shorter than `length`.
    pub fn lower_bound(&mut self, length: u32) {
        let bound = &mut self.run.ledger().statistics.lower_bound;
        *bound = length.max(*bound);
    }

    /// Adds to the numbers of solutions. It takes a lock, so add in batches.
    pub fn counted(&mut self, more: Counts) {
        let mut ledger = self.run.ledger();
        let counts = ledger.statistics.counts.get_or_insert_default();
        counts.raw += more.raw;
        counts.up_to_rotation += more.up_to_rotation;
        counts.distinct += more.distinct;
    }

    /// Replaces the estimate of the raw number of solutions.
    pub fn estimated(&mut self, solutions: Estimate) {
        self.run.ledger().statistics.estimate = Some(solutions);
    }

    /// Replaces the estimate of the nodes that the run will have expanded at its end.
    pub fn expect_nodes(&mut self, nodes: Estimate) {
        self.run.ledger().statistics.expected_nodes = Some(nodes);
    }

    /// Adds a point to one of the solver's own curves.
    pub fn plot(&mut self, curve: Curve, x: f64, y: f64) {
        let all = &mut self.run.ledger().statistics.series;
        let index = all.iter().position(|series| series.name == curve.name).unwrap_or_else(|| {
            let (name, x, y) = (curve.name.into(), curve.x.into(), curve.y.into());
            all.push(Series { name, x, y, points: super::Thinned::default() });
            all.len() - 1
        });
        all[index].points.push([x, y]);
    }

    /// Reports work of a known size, such as building a table, and polls.
    pub fn progress(&mut self, label: &str, fraction: f64) -> Result<(), Halt> {
        if self.leads {
            let progress = Progress { label: label.to_owned(), fraction: fraction.clamp(0.0, 1.0) };
            self.run.ledger().statistics.progress = Some(progress);
        }
        self.poll()
    }

    /// Tells the user something, such as that a table was rebuilt.
    pub fn note(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.run.context.listener.note(&text);
        self.run.ledger().notes.push(text);
    }

    /// Claims memory for `what` before it is allocated, or refuses it as over the budget.
    pub fn reserve(&mut self, what: &str, bytes: u64) -> Result<(), Halt> {
        let budget = self.run.limits.memory_bytes;
        let used = &mut self.run.ledger().statistics.memory_bytes;
        let needed = used.saturating_add(bytes);
        if needed > budget {
            return Err(Halt::GaveUp(format!(
                "{what} would need {}, over the memory budget of {} (the preference `solving.memory`)",
                size(needed),
                size(budget)
            )));
        }
        *used = needed;
        Ok(())
    }

    /// The bytes of the budget that are not reserved yet.
    pub fn memory_left(&self) -> u64 {
        self.run.limits.memory_bytes.saturating_sub(self.run.ledger().statistics.memory_bytes)
    }

    /// Adds the CPU time that a child process spent on this run.
    pub fn child_cpu_time(&mut self, seconds: f64) {
        self.run.ledger().helper_cpu_seconds += seconds;
    }

    /// Adds the nodes that a child process says it expanded. Even 0 is a report of its nodes.
    pub fn child_nodes(&mut self, nodes: u64) {
        self.run.ledger().has_child_nodes = true;
        self.run.nodes.fetch_add(nodes, Relaxed);
    }

    /// How many threads [`Probe::parallel`] uses.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` on each of the run's threads, with a probe and a number from 0. The first
    /// `Err` stops the others, so return [`Halt::Enough`] to end a search that has its answer.
    pub fn parallel<T: Send>(
        &mut self,
        work: impl Fn(&mut Probe<'_>, usize) -> Result<T, Halt> + Sync,
    ) -> Result<Vec<T>, Halt> {
        let (run, threads) = (self.run, self.threads);
        if threads == 1 {
            return Ok(vec![work(self, 0)?]);
        }
        let guarded = |probe: &mut Probe<'_>, index: usize| {
            let result = super::execute::catching_panics(|| work(probe, index));
            if result.is_err() {
                run.threads_stop.store(true, Relaxed);
            }
            result
        };
        let (search_started, phase) = (self.search_started, self.phase);
        let (sender, finished) = crossbeam_channel::unbounded();
        self.threads = 1;
        let mut results = std::thread::scope(|scope| {
            for index in 1..threads {
                let (guarded, sender) = (&guarded, sender.clone());
                scope.spawn(move || {
                    let clock = CpuClock::start();
                    let mut fork =
                        Probe { search_started, phase, leads: false, threads: 1, ..Probe::new(run) };
                    let result = guarded(&mut fork, index);
                    fork.flush();
                    if search_started.is_some() {
                        run.ledger().helper_cpu_seconds += clock.seconds();
                    }
                    _ = sender.send((index, result));
                });
            }
            let mut results = vec![(0, guarded(self, 0))];
            while results.len() < threads {
                results.extend(finished.recv_timeout(run.context.sample_interval));
                // Only to keep the samples coming: the other threads see any halt themselves.
                _ = self.poll();
            }
            results
        });
        self.threads = threads;
        run.threads_stop.store(false, Relaxed);
        // A thread that was merely told to stop must not hide the reason.
        results.sort_by_key(|(index, result)| (matches!(result, Err(Halt::Enough)), *index));
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Starts the clock and forgets whatever preparing counted.
    pub(super) fn begin_search(&mut self) {
        *self = Self::new(self.run);
        self.search_started = Some(self.last_flush);
        self.run.nodes.store(0, Relaxed);
        let statistics = &mut self.run.ledger().statistics;
        statistics.progress = None;
        statistics.phases = vec![Phase::unnamed()];
    }

    pub(super) fn end_search(&mut self) {
        self.flush();
        let mut ledger = self.run.ledger();
        self.mark_timeline(&mut ledger);
        ledger.statistics.progress = None;
    }

    #[cold]
    #[inline(never)]
    fn checkpoint(&mut self, depth: usize, path: &mut dyn FnMut() -> Vec<Move>) -> Result<(), Halt> {
        // The node that set this off is not counted unless it may be expanded.
        self.countdown = 1;
        self.wind(1);
        self.depth = depth;
        let node_limit = self.run.limits.nodes.filter(|_| self.search_started.is_some());
        let nodes_left =
            node_limit.map_or(u64::MAX, |limit| limit.saturating_sub(self.run.nodes.load(Relaxed)));
        if nodes_left == 0 {
            return Err(Halt::NodeLimit);
        }
        self.poll()?;
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_checkpoint, now);
        self.stride = match gap {
            _ if gap < CHECKPOINT_GAP => (self.stride * 2).min(MAX_STRIDE),
            _ if gap > CHECKPOINT_GAP * 4 => self.stride.div_ceil(4),
            _ => self.stride,
        };
        self.countdown = 0;
        self.wind(self.stride.min(nodes_left));
        let mut pace = Pace::Full;
        if self.is_watched() {
            let visit = self.visit(depth, path());
            let verdict = self.watcher.expand(self.run.context.control, visit, &self.rows);
            self.wind(self.countdown.min(verdict.max_stride));
            pace = verdict.pace;
        }
        self.rows[depth.min(DepthRow::MAX_DEPTH)].expanded += 1;
        if matches!(pace, Pace::Paused | Pace::NodesPerSecond(_)) {
            self.hold(pace);
        }
        Ok(())
    }

    fn is_watched(&self) -> bool {
        self.search_started.is_some() && self.run.context.control.is_watched()
    }

    fn visit(&self, depth: usize, path: Vec<Move>) -> Visit {
        Visit { number: self.run.nodes.load(Relaxed), depth, phase: self.phase, path, is_solution: false }
    }

    /// Shows the front where the search stands, and waits for its word.
    fn hold(&mut self, pace: Pace) {
        if pace == Pace::Paused || self.last_flush.elapsed() >= self.run.context.sample_interval {
            self.flush();
            self.send_sample();
        }
        self.watcher.hold(self.run.context.control);
        self.wind(1);
    }

    fn send_sample(&self) {
        let mut ledger = self.run.ledger();
        self.mark_timeline(&mut ledger);
        self.run.context.listener.sample(&ledger.statistics);
    }

    /// Books the nodes since the last winding, and sets the next checkpoint `nodes` ahead.
    fn wind(&mut self, nodes: u64) {
        self.run.nodes.fetch_add(self.wound_to - self.countdown, Relaxed);
        (self.countdown, self.wound_to) = (nodes, nodes);
    }

    /// Moves this thread's counts into the shared totals.
    fn flush(&mut self) {
        self.wind(self.countdown);
        self.last_flush = Instant::now();
        let seconds = self.seconds();
        let elapsed = seconds - std::mem::replace(&mut self.flushed_seconds, seconds);
        let is_used = |row: &DepthRow| *row != DepthRow::default();
        let used = self.rows.iter().rposition(is_used).map_or(0, |last| last + 1);
        if self.is_watched() {
            self.watcher.flush(self.run.context.control, &self.rows[..used]);
        }
        let statistics = &mut self.run.ledger().statistics;
        let Some(phase) = statistics.phases.get_mut(self.phase) else { return };
        if phase.depths.len() < used {
            phase.depths.resize(used, DepthRow::default());
        }
        for (total, row) in phase.depths.iter_mut().zip(&mut self.rows) {
            total.add(&std::mem::take(row));
        }
        for ((_, total), counter) in statistics.counters.iter_mut().zip(&mut self.counters) {
            *total += std::mem::take(counter);
        }
        statistics.nodes = self.run.nodes.load(Relaxed);
        if self.leads {
            phase.seconds += elapsed;
            statistics.seconds = seconds;
        }
    }

    fn mark_timeline(&self, ledger: &mut Ledger) {
        if self.search_started.is_some() {
            let statistics = &mut ledger.statistics;
            statistics.timeline.push([statistics.seconds, statistics.nodes as f64, self.depth as f64]);
        }
    }
}
