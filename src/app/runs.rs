//! The runs on the current position, and which of their solutions the stack holds.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use super::player::Player;
use crate::lab::{Lab, MoveStack, Run, RunId, RunRecord, RunSpec};
use crate::model::Solution;
use crate::prefs::Preferences;
use crate::solver::{Control, Goal, TableCache};
use crate::store::InputError;

/// Older runs that have ended make way past this many.
const MAX_RUNS: usize = 40;

pub(crate) struct Runs {
    lab: Lab,
    /// How long after a solver's news the window repaints.
    rest_milliseconds: Arc<AtomicU32>,
    list: Vec<Run>,
    /// The stack as it stood when they started.
    origin: Option<MoveStack>,
    selected: Option<RunId>,
    /// The index of the selected run's solution that was loaded last.
    solution: usize,
    /// The player's revision just after that.
    loaded_revision: Option<u64>,
    awaited: Option<Awaited>,
}

/// A solution that is to be loaded when it arrives.
#[derive(Clone, Copy)]
enum Awaited {
    /// The first of any run from this one on.
    FirstSince(RunId),
    Exactly(RunId, usize),
}

impl Runs {
    pub(super) fn new(cache: Arc<TableCache>, context: &egui::Context) -> Self {
        let rest_milliseconds = Arc::new(AtomicU32::new(1));
        let (context, rest) = (context.clone(), rest_milliseconds.clone());
        let wake = move || context.request_repaint_after(Duration::from_millis(rest.load(Relaxed).into()));
        let lab = Lab::new(1, cache, wake);
        Self {
            lab,
            rest_milliseconds,
            list: Vec::new(),
            origin: None,
            selected: None,
            solution: 0,
            loaded_revision: None,
            awaited: None,
        }
    }

    /// Oldest first. A run's index is also its colour in plots.
    pub fn all(&self) -> &[Run] {
        &self.list
    }

    pub fn selected(&self) -> Option<&Run> {
        self.get(self.selected?)
    }

    pub fn get(&self, id: RunId) -> Option<&Run> {
        self.list.iter().find(|run| run.id == id)
    }

    /// Which of the selected run's solutions is being browsed.
    pub fn solution_index(&self) -> usize {
        self.solution
    }

    pub fn is_busy(&self) -> bool {
        self.list.iter().any(|run| !run.is_finished())
    }

    /// Its solver and goal, numbered if an earlier run has the same.
    pub fn label(&self, run: &Run) -> String {
        let RunSpec { solver, goal, .. } = &run.spec;
        let asked = match goal {
            Goal::One => "",
            Goal::All => " (all)",
            Goal::Count => " (count)",
            Goal::Estimate => " (estimate)",
        };
        let earlier = self.list.iter().take_while(|other| other.id != run.id);
        match earlier.filter(|other| (&other.spec.solver, &other.spec.goal) == (solver, goal)).count() {
            0 => format!("{solver}{asked}"),
            twins => format!("{solver}{asked} #{}", twins + 1),
        }
    }

    /// Whether the selected run has another solution, or its solver could search for one.
    pub fn has_next_solution(&self) -> bool {
        self.selected()
            .is_some_and(|run| self.solution + 1 < run.solutions.len() || continuation(run).is_some())
    }

    /// The cursor at which the stack's solution begins, if it holds a run's.
    pub fn solution_start(&self, player: &Player) -> Option<usize> {
        self.origin
            .as_ref()
            .filter(|_| self.loaded_revision == Some(player.revision()))
            .map(MoveStack::cursor)
    }

    /// Solve means the runs' own position again while their solution plays, and after it has.
    pub fn stack_to_solve<'a>(&'a self, player: &'a Player) -> &'a MoveStack {
        let stack = player.stack();
        let is_played = player.is_playing() || stack.cursor() == stack.moves().len();
        let holds_solution = self.solution_start(player).is_some();
        self.origin.as_ref().filter(|_| holds_solution && (is_played || self.is_busy())).unwrap_or(stack)
    }

    /// Where frames are slow, as with software GL, it spaces them out to leave the solvers their cores.
    pub(super) fn pace(&self, frame_seconds: f32) {
        self.rest_milliseconds.store(((frame_seconds * 4000.0) as u32).clamp(1, 250), Relaxed);
    }

    pub(super) fn follow(&mut self, preferences: &Preferences) {
        self.lab.resize(preferences.solving.threads);
        self.lab.sample_interval = preferences.speed.sample_interval();
    }

    pub(super) fn start(&mut self, specs: Vec<(RunSpec, Control)>, player: &mut Player) {
        let origin = self.stack_to_solve(player).clone();
        player.seek(origin.cursor(), false);
        self.move_to(origin);
        let started: Vec<Run> =
            specs.into_iter().map(|(spec, control)| self.lab.start(spec, control)).collect();
        if let Some(first) = started.first() {
            (self.selected, self.solution, self.awaited) =
                (Some(first.id), 0, Some(Awaited::FirstSince(first.id)));
        }
        self.list.extend(started);
    }

    /// `origin` ends at the record's position.
    pub(super) fn adopt(&mut self, spec: RunSpec, record: RunRecord, origin: MoveStack) -> RunId {
        self.move_to(origin);
        let run = self.lab.adopt(spec, record);
        let id = run.id;
        self.list.push(run);
        id
    }

    /// Runs on another position are of no more use.
    fn move_to(&mut self, origin: MoveStack) {
        let puzzle = origin.puzzle();
        let is_same = |old: &MoveStack| {
            Arc::ptr_eq(old.puzzle(), puzzle) && puzzle.same_state(old.state(), origin.state())
        };
        if !self.origin.as_ref().is_some_and(is_same) {
            self.forget();
        }
        if let Some(oldest) =
            self.list.iter().position(Run::is_finished).filter(|_| self.list.len() >= MAX_RUNS)
        {
            self.list.remove(oldest);
        }
        self.origin = Some(origin);
    }

    pub(super) fn forget(&mut self) {
        self.lab.cancel_all();
        self.list.clear();
        (self.origin, self.selected, self.loaded_revision, self.awaited) = (None, None, None, None);
    }

    pub(super) fn await_nothing(&mut self) {
        self.awaited = None;
    }

    pub(super) fn clear_finished(&mut self) {
        self.list.retain(|run| !run.is_finished());
    }

    pub(super) fn cancel(&mut self, id: RunId) {
        self.lab.cancel(id);
    }

    pub(super) fn cancel_all(&mut self) {
        self.lab.cancel_all();
    }

    /// Takes in the pool's news, and gives the awaited solution if it has come.
    pub(super) fn update(&mut self) -> Option<(RunId, usize)> {
        for (id, event) in self.lab.events() {
            if let Some(run) = self.list.iter_mut().find(|run| run.id == id) {
                run.absorb(event);
            }
        }
        let has_attempt = |run: &Run| run.record.as_ref().is_some_and(|record| record.attempt.is_some());
        match self.awaited? {
            Awaited::Exactly(id, index) => {
                let run = self.get(id)?;
                let count = run.solutions.len();
                (index < count || run.is_finished()).then_some((id, index.min(count.saturating_sub(1))))
            }
            Awaited::FirstSince(first) => {
                let race = || self.list.iter().filter(|run| run.id >= first);
                let solved = race().find(|run| !run.solutions.is_empty());
                solved
                    .or_else(|| race().find(|run| has_attempt(run) && !self.is_busy()))
                    .map(|run| (run.id, 0))
            }
        }
    }

    /// Selects a run, and puts its solution, or else its attempt, after its position. False if it has neither.
    pub(super) fn select(
        &mut self,
        id: RunId,
        index: usize,
        player: &mut Player,
    ) -> Result<bool, InputError> {
        (self.selected, self.solution, self.awaited) = (Some(id), index, None);
        let (Some(run), Some(origin)) = (self.get(id), &self.origin) else { return Ok(false) };
        let (kind, moves) = match (run.solutions.get(index), &run.record) {
            (Some(found), _) => ("Solution", found.solution.clone()),
            (None, Some(record)) if record.attempt.is_some() => {
                ("Attempt", record.replay(&run.spec.puzzle)?.1)
            }
            (None, Some(_)) => return Ok(false),
            (None, None) => {
                self.awaited = Some(Awaited::Exactly(id, index));
                return Ok(false);
            }
        };
        let number = if run.spec.goal == Goal::All { format!(" {}", index + 1) } else { String::new() };
        let mut tail = Solution::default();
        tail.push_group(format!("{kind}{number} by {}", run.spec.solver), false, moves);
        let mut stack = origin.clone();
        stack.replace_tail(tail)?;
        player.replace(stack);
        self.loaded_revision = Some(player.revision());
        Ok(true)
    }

    /// The next solution if it is in hand. Otherwise a longer listing starts, and it is awaited.
    pub(super) fn next_solution(&mut self) -> Option<(RunId, usize)> {
        let (run, next) = (self.selected()?, self.solution + 1);
        if next < run.solutions.len() {
            return Some((run.id, next));
        }
        let (spec, replaced) = (continuation(run)?, (run.spec.goal == Goal::All).then_some(run.id));
        self.list.retain(|run| Some(run.id) != replaced);
        let run = self.lab.start(spec, Control::default());
        (self.selected, self.awaited) = (Some(run.id), Some(Awaited::Exactly(run.id, next)));
        self.list.push(run);
        None
    }
}

/// Whether a listing or a count has run to its end.
pub(crate) fn is_complete(run: &Run) -> bool {
    run.record.as_ref().is_some_and(RunRecord::is_complete)
}

/// The listing that would go further than a run did, unless there is no more to find.
fn continuation(run: &Run) -> Option<RunSpec> {
    let wanted = (2 * run.solutions.len()).min(Run::MAX_SOLUTIONS);
    let mut spec = RunSpec { goal: Goal::All, threads: 1, ..run.spec.clone() };
    spec.limits.solutions = Some(wanted as u64);
    (run.is_finished() && !is_complete(run) && wanted > run.solutions.len() && spec.validate().is_ok())
        .then_some(spec)
}
