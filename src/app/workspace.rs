//! The puzzle being worked on, and the rules for changing its position while solvers run.
//!
//! Every change of puzzle or position that the user asks for passes through [`Workspace::change`].

use std::collections::HashMap;
use std::sync::Arc;

use super::action::Change;
use super::display::DisplayState;
use super::open_list::{SCRAMBLE_LABEL, puzzle_of_position, stack_of_text};
use super::plan::SolvePlan;
use super::player::Player;
use super::runs::{Runs, SolutionId};
use super::{Launch, View};
use crate::lab::{AnyPuzzle, Catalog, MoveStack, Pool, RunRecord, RunSpec, Save, SavedCamera};
use crate::prefs::Preferences;
use crate::render::Camera;
use crate::store::InputError;
use crate::store::folders::Folders;

pub(super) struct Workspace {
    // These belong to the open puzzle.
    pub player: Player,
    pub display: DisplayState,
    pub runs: Runs,
    pub plan: SolvePlan,
    /// The changes that wait for the solvers to end.
    pub held_changes: Vec<Change>,

    // These last as long as the window.
    pub preferences: Preferences,
    pub catalog: Arc<Catalog>,
    pub folders: Folders,
    pub pool: Arc<Pool>,
    /// The stacks of the puzzles that were open before, by id.
    earlier_stacks: HashMap<String, MoveStack>,
}

impl Workspace {
    pub fn new(context: &egui::Context, launch: Launch, puzzle: &AnyPuzzle) -> Self {
        let Launch { catalog, folders, mut preferences, cache, .. } = launch;
        let pool = Pool::new(preferences.solving.threads, cache);
        Self {
            player: Player::new(MoveStack::new(puzzle, puzzle.initial())),
            display: DisplayState::new(puzzle, &mut preferences),
            runs: Runs::new(&pool, context, &preferences),
            plan: SolvePlan::new(puzzle),
            held_changes: Vec::new(),
            preferences,
            catalog,
            folders,
            pool,
            earlier_stacks: HashMap::new(),
        }
    }

    pub fn view<'a>(
        &'a self,
        context: &'a egui::Context,
        in_front: &'a [&'static str],
        frame_seconds: Option<f32>,
    ) -> View<'a> {
        View {
            context,
            puzzle: self.puzzle(),
            stack: self.player.stack(),
            player: &self.player,
            display: &self.display,
            runs: &self.runs,
            plan: &self.plan,
            preferences: &self.preferences,
            catalog: &self.catalog,
            pool: &self.pool,
            folders: &self.folders,
            in_front,
            frame_seconds,
        }
    }

    pub fn puzzle(&self) -> &AnyPuzzle {
        self.player.stack().puzzle()
    }

    pub fn save(&self) -> Save {
        let camera =
            SavedCamera { world_from_view: self.display.camera_goal, zoom: self.display.camera.zoom };
        Save { stack: self.player.stack().clone(), camera: Some(camera) }
    }

    /// Whether it holds a built-in puzzle just as the catalog gives it.
    pub fn is_untouched(&self) -> bool {
        let stack = self.player.stack();
        let puzzle = self.puzzle();
        let is_built_in = self.catalog.built_in(&puzzle.info().id).is_ok_and(|own| Arc::ptr_eq(&own, puzzle));
        is_built_in && stack.moves().is_empty() && puzzle.same_state(stack.start(), &puzzle.initial())
    }

    pub fn follow_preferences(&mut self) {
        self.pool.resize(self.preferences.solving.threads);
        self.display.follow_preferences(self.player.stack().puzzle(), &self.preferences);
        self.runs.follow_preferences(&self.preferences);
    }

    /// Takes in the runs' events. Then it loads the solution that has been waited for, unless
    /// the user has asked for another position: that change is made once the runs have all ended.
    pub fn update(&mut self) -> Result<(), InputError> {
        self.runs.absorb_events();

        if self.held_changes.is_empty() {
            if let Some(solution) = self.runs.arrived_solution() {
                self.select(solution, self.preferences.speed.play_solution)?;
            }
        } else if !self.runs.is_busy() {
            self.runs.await_nothing();
            for change in std::mem::take(&mut self.held_changes) {
                self.change(change)?;
            }
        }
        Ok(())
    }

    /// Selects a run and loads its solution, which waits to be stepped unless it `plays`.
    pub fn select(&mut self, solution: SolutionId, plays: bool) -> Result<(), InputError> {
        let is_same_run = self.runs.selected().is_some_and(|run| run.id == solution.run);
        let is_browsing = solution.index > 0 || (is_same_run && self.runs.solution_index() > 0);

        let is_loaded = self.runs.select(solution, &mut self.player)?;
        if !is_loaded {
            return Ok(());
        }

        self.display.preview = None;
        // Someone who leafs through a list of packings wants to see each one whole.
        if is_browsing && !self.puzzle().info().path_matters {
            self.player.seek(usize::MAX, false);
        } else {
            self.player.set_playing(plays);
        }
        Ok(())
    }

    /// Makes a change, or holds it back while a solver runs. Only stepping through a solution
    /// that has arrived goes ahead then.
    pub fn change(&mut self, change: Change) -> Result<(), InputError> {
        if self.runs.is_busy() && !self.steps_through_solution(&change) {
            self.hold(change);
            return Ok(());
        }

        match change {
            Change::Push(moves) => self.player.push(moves)?,
            Change::Cursor { to, is_animated } => self.player.seek(to, is_animated),
            Change::Stack(stack) => self.replace_stack(stack),
            Change::Position(text) => self.open_text(&text)?,
            Change::Puzzle(puzzle) => self.replace_stack(MoveStack::new(&puzzle, puzzle.initial())),
            Change::BuiltIn(id) => self.open_built_in(&id)?,
            Change::Save(save) => self.open_save(save),
            Change::Adopt(run) => {
                let (spec, record) = *run;
                self.open_record(spec, record)?;
            }
        }
        self.display.preview = None;
        Ok(())
    }

    /// From the end, playing starts over: at the solution if the stack holds one.
    pub fn toggle_playing(&mut self) -> Result<(), InputError> {
        let stack = self.player.stack();
        let was_playing = self.player.is_playing();
        let solution_start = self.runs.solution_start(&self.player);
        let may_play = !self.runs.is_busy() || solution_start.is_some();

        let starts_over = !was_playing && stack.cursor() == stack.moves().len();
        let to = if starts_over { solution_start.unwrap_or(0) } else { stack.cursor() };
        self.change(Change::Cursor { to, is_animated: !starts_over })?;
        self.player.set_playing(!was_playing && may_play);
        Ok(())
    }

    fn steps_through_solution(&self, change: &Change) -> bool {
        match (change, self.runs.solution_start(&self.player)) {
            (Change::Cursor { to, .. }, Some(start)) => *to >= start,
            _ => false,
        }
    }

    /// Drops the held changes that this one makes pointless.
    fn hold(&mut self, change: Change) {
        match change {
            // Moves add up.
            Change::Push(_) => {}
            Change::Cursor { .. } => self.held_changes.retain(|held| !matches!(held, Change::Cursor { .. })),
            _ => self.held_changes.clear(),
        }
        self.held_changes.push(change);
    }

    /// The stack may be another puzzle's. The runs were on the old position, so they go.
    fn replace_stack(&mut self, stack: MoveStack) {
        if !Arc::ptr_eq(stack.puzzle(), self.puzzle()) {
            self.earlier_stacks.insert(self.puzzle().info().id.clone(), self.player.stack().clone());
            self.display.switch(stack.puzzle(), &mut self.preferences);
            self.plan.switch(stack.puzzle());
        }
        self.runs.forget();
        self.player.replace(stack);
    }

    /// A text that only another puzzle can read is refused with that puzzle's name.
    fn open_text(&mut self, text: &str) -> Result<(), InputError> {
        let stack = stack_of_text(self.puzzle(), text).map_err(|mut error| {
            if let Some(other) = puzzle_of_position(&self.catalog, text) {
                let title = &other.info().title;
                error.message += &format!(". It is a position of another puzzle: choose {title} first");
            }
            error
        })?;
        self.replace_stack(stack);
        Ok(())
    }

    fn open_built_in(&mut self, id: &str) -> Result<(), InputError> {
        let puzzle = self.catalog.built_in(id)?;
        if Arc::ptr_eq(&puzzle, self.puzzle()) {
            return Ok(());
        }

        // A puzzle from a file may have had the same id.
        let stack = match self.earlier_stacks.remove(id) {
            Some(earlier) if Arc::ptr_eq(earlier.puzzle(), &puzzle) => earlier,
            _ => MoveStack::new(&puzzle, puzzle.initial()),
        };
        self.replace_stack(stack);
        Ok(())
    }

    fn open_save(&mut self, save: Save) {
        self.replace_stack(save.stack);
        if let Some(SavedCamera { world_from_view, zoom }) = save.camera {
            let mut camera = Camera::new(world_from_view);
            camera.zoom_by(zoom);
            self.display.set_camera(camera);
        }
    }

    /// Other runs on the record's position stay, so that they can be compared with it.
    fn open_record(&mut self, spec: RunSpec, record: RunRecord) -> Result<(), InputError> {
        let (position, _) = record.replay(&spec.puzzle)?;
        let origin = MoveStack::of_position(&spec.puzzle, position, SCRAMBLE_LABEL)?;
        if Arc::ptr_eq(&spec.puzzle, self.puzzle()) {
            self.player.replace(origin.clone());
        } else {
            self.replace_stack(origin.clone());
        }

        let run = self.runs.adopt(spec, record, origin);
        self.select(SolutionId { run, index: 0 }, false)
    }
}
