//! The puzzle being worked on, and the rules for changing its position while solvers run.

use std::collections::HashMap;
use std::sync::Arc;

use super::action::Change;
use super::display::Display;
use super::plan::Plan;
use super::player::Player;
use super::runs::Runs;
use super::{Launch, View};
use crate::lab::{AnyPuzzle, AnyState, Catalog, MoveStack, RunId, RunRecord, RunSpec, Save, SavedCamera};
use crate::model::transformations::{Transformations, genera_named};
use crate::model::{Recipe, Solution, fresh_seed, seeded};
use crate::prefs::{Preferences, RandomizeFrom};
use crate::render::Camera;
use crate::solver::TableCache;
use crate::store::InputError;
use crate::store::folders::Folders;

const SCRAMBLE: &str = "Scramble";

pub(super) struct Workspace {
    pub player: Player,
    pub display: Display,
    pub runs: Runs,
    pub plan: Plan,
    pub preferences: Preferences,
    pub catalog: Arc<Catalog>,
    pub folders: Folders,
    cache: Arc<TableCache>,
    /// The changes that wait for the solvers to end.
    pub held: Vec<Change>,
    /// The stacks of the puzzles that were open before, by id.
    shelf: HashMap<String, MoveStack>,
}

impl Workspace {
    pub fn new(context: &egui::Context, launch: Launch, puzzle: &AnyPuzzle, cache: Arc<TableCache>) -> Self {
        let Launch { catalog, folders, mut preferences, .. } = launch;
        let mut runs = Runs::new(cache.clone(), context);
        runs.follow(&preferences);
        Self {
            player: Player::new(MoveStack::new(puzzle, puzzle.initial())),
            display: Display::new(puzzle, &mut preferences),
            plan: Plan::new(puzzle),
            held: Vec::new(),
            shelf: HashMap::new(),
            runs,
            preferences,
            catalog,
            folders,
            cache,
        }
    }

    pub fn view<'a>(
        &'a self,
        context: &'a egui::Context,
        in_front: &'a [&'static str],
        frame_seconds: Option<f32>,
    ) -> View<'a> {
        let Self { player, display, runs, plan, preferences, catalog, cache, folders, .. } = self;
        let (stack, puzzle) = (player.stack(), self.puzzle());
        View {
            context,
            puzzle,
            stack,
            player,
            display,
            runs,
            plan,
            preferences,
            catalog,
            cache,
            folders,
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

    pub fn follow_preferences(&mut self) {
        self.display.follow(self.player.stack().puzzle(), &self.preferences);
        self.runs.follow(&self.preferences);
    }

    /// Takes in the solvers' news. Once they have all ended, the changes held back are made.
    pub fn update(&mut self) -> Result<(), InputError> {
        let arrived = self.runs.update();
        if self.held.is_empty() {
            return arrived
                .map_or(Ok(()), |(id, index)| self.select(id, index, self.preferences.speed.play_solution));
        }
        if self.runs.is_busy() {
            return Ok(());
        }
        self.runs.await_nothing();
        std::mem::take(&mut self.held).into_iter().try_for_each(|change| self.change(change))
    }

    /// Browsing a listing shows each solution whole; a run's only solution waits to be stepped, or `plays`.
    pub fn select(&mut self, id: RunId, index: usize, plays: bool) -> Result<(), InputError> {
        let is_browsing = index > 0
            || self.runs.selected().is_some_and(|run| run.id == id) && self.runs.solution_index() > 0;
        if self.runs.select(id, index, &mut self.player)? {
            self.display.preview = None;
            if is_browsing && self.puzzle().info().starts_empty {
                self.player.seek(usize::MAX, false);
            } else {
                self.player.set_playing(plays);
            }
        }
        Ok(())
    }

    /// While a solver runs, only stepping through a solution that has arrived goes ahead.
    pub fn change(&mut self, change: Change) -> Result<(), InputError> {
        let solution_start = self.runs.solution_start(&self.player);
        let is_stepping =
            matches!(change, Change::Cursor(to, _) if solution_start.is_some_and(|start| to >= start));
        if self.runs.is_busy() && !is_stepping {
            // Moves add up, but anything else makes what waited before it pointless.
            if !matches!(change, Change::Push(_)) {
                self.held.retain(|earlier| {
                    matches!(change, Change::Cursor(..)) && !matches!(earlier, Change::Cursor(..))
                });
            }
            self.held.push(change);
            return Ok(());
        }
        match change {
            Change::Push(moves) => self.player.push(moves)?,
            Change::Cursor(to, is_animated) => self.player.seek(to, is_animated),
            Change::Stack(stack) => self.replace(stack),
            Change::Position(text) => self.replace(self.stack_of(&text)?),
            Change::Puzzle(puzzle) => self.replace(MoveStack::new(&puzzle, puzzle.initial())),
            Change::BuiltIn(id) => self.open_built_in(id)?,
            Change::Save(save) => self.open_save(save),
            Change::Adopt(run) => self.adopt(run.0, run.1)?,
        }
        self.display.preview = None;
        Ok(())
    }

    /// From the end, playing starts over: at the solution if the stack holds one.
    pub fn toggle_playing(&mut self) -> Result<(), InputError> {
        let (stack, was_playing) = (self.player.stack(), self.player.is_playing());
        let is_over = !was_playing && stack.cursor() == stack.moves().len();
        let from = if is_over { self.runs.solution_start(&self.player).unwrap_or(0) } else { stack.cursor() };
        let may_play = !self.runs.is_busy() || self.runs.solution_start(&self.player).is_some();
        self.change(Change::Cursor(from, !is_over))?;
        self.player.set_playing(!was_playing && may_play);
        Ok(())
    }

    /// A text that only another puzzle can read is refused with that puzzle's name.
    fn stack_of(&self, text: &str) -> Result<MoveStack, InputError> {
        let stack = self
            .puzzle()
            .parse_position(text)
            .and_then(|position| MoveStack::of_position(self.puzzle(), position, SCRAMBLE));
        stack.map_err(|mut error| {
            if let Some(other) = super::files::reader_of_position(&self.catalog, text) {
                error.message +=
                    &format!(". It is a position of another puzzle: choose {} first", other.info().title);
            }
            error
        })
    }

    fn replace(&mut self, stack: MoveStack) {
        if !Arc::ptr_eq(stack.puzzle(), self.puzzle()) {
            self.shelf.insert(self.puzzle().info().id.clone(), self.player.stack().clone());
            self.display.switch(stack.puzzle(), &mut self.preferences);
            self.plan.switch(stack.puzzle());
        }
        self.runs.forget();
        self.player.replace(stack);
    }

    fn open_built_in(&mut self, id: &str) -> Result<(), InputError> {
        let puzzle = self.catalog.built_in(id)?;
        if !Arc::ptr_eq(&puzzle, self.puzzle()) {
            let shelved = self.shelf.remove(id).filter(|stack| Arc::ptr_eq(stack.puzzle(), &puzzle));
            self.replace(shelved.unwrap_or_else(|| MoveStack::new(&puzzle, puzzle.initial())));
        }
        Ok(())
    }

    fn open_save(&mut self, save: Save) {
        self.replace(save.stack);
        if let Some(SavedCamera { world_from_view, zoom }) = save.camera {
            let mut camera = Camera::new(world_from_view);
            camera.zoom_by(zoom);
            self.display.set_camera(camera);
        }
    }

    fn adopt(&mut self, spec: RunSpec, record: RunRecord) -> Result<(), InputError> {
        let origin = MoveStack::of_position(&spec.puzzle, record.replay(&spec.puzzle)?.0, SCRAMBLE)?;
        if Arc::ptr_eq(&spec.puzzle, self.puzzle()) {
            self.player.replace(origin.clone());
        } else {
            self.replace(origin.clone());
        }
        let id = self.runs.adopt(spec, record, origin);
        self.select(id, 0, false)
    }

    /// Random moves, as the preferences describe them.
    pub fn randomized(&self) -> Result<Change, InputError> {
        let (puzzle, from) = (self.puzzle(), self.preferences.randomize.from);
        let (start, moves) = self.random_walk()?;
        // Random placements fit only the empty puzzle that they were drawn for.
        let goes_on = from == RandomizeFrom::Current && !puzzle.info().starts_empty;
        let mut stack = if goes_on { self.player.stack().clone() } else { MoveStack::new(puzzle, start) };
        let mut scramble = Solution::default();
        scramble.push_group(SCRAMBLE, false, moves);
        stack.replace_tail(scramble)?;
        stack.seek(usize::MAX);
        let forgets = from == RandomizeFrom::SolvedNoStack;
        Ok(Change::Stack(if forgets { MoveStack::new(puzzle, stack.state().clone()) } else { stack }))
    }

    /// A start and moves from it, which are of the chosen genera on a puzzle that has transformations.
    fn random_walk(&self) -> Result<(AnyState, Solution), InputError> {
        let (puzzle, recipe, mut rng) = (self.puzzle(), &self.preferences.randomize, seeded(fresh_seed()));
        let Some(transformations) = puzzle.capabilities().get::<dyn Transformations>() else {
            let position = puzzle.random_position(Recipe::Walk(recipe.count), &mut rng);
            return Ok((position.start, Solution::new(position.moves)));
        };
        let families = self.preferences.input.own_families.after_built_in(&*transformations);
        let genera = genera_named(&families, &recipe.genera.0)
            .map_err(|error| InputError::new(format!("the preference `randomize.genera`: {error}")))?;
        Ok((puzzle.initial(), transformations.scramble(&genera, recipe.count, &mut rng)))
    }

    pub fn random_state(&self) -> Result<Change, InputError> {
        let position = self.puzzle().random_position(Recipe::Uniform, &mut seeded(fresh_seed()));
        MoveStack::of_position(self.puzzle(), position, SCRAMBLE).map(Change::Stack)
    }
}
