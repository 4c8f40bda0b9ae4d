//! Wraps one concrete puzzle and its solvers as an [`AnyPuzzle`].

use std::sync::Arc;

use glam::Quat;
use serde_json::{Map, Value};

use super::erased::{ErasedPuzzle, ErasedSolver};
use super::{AnyPuzzle, AnySolver, AnyState, PuzzleSource, RunSpec};
use crate::model::{Capabilities, Figure, Move, Position, Puzzle, PuzzleInfo, Recipe, Rng};
use crate::scene::{Design, Hit, Mesh, Motion, Net, Pose, Shape};
use crate::settings::{Entry, SolverName};
use crate::solver::{self, Halt, Outcome, Probe, RunContext, Solver, SolverInfo, TableCache, Task};
use crate::store::{InputError, excerpt, suggestion};

type Configure<P> = dyn Fn(&Arc<P>, &SolverName) -> Result<AnySolver, InputError> + Send + Sync;

pub(crate) struct Family<P> {
    puzzle: Arc<P>,
    info: PuzzleInfo,
    capabilities: Capabilities,
    solvers: Vec<(SolverInfo, Arc<Configure<P>>)>,
}

impl<P: Shape> Family<P> {
    pub fn new(puzzle: P) -> Self {
        let puzzle = Arc::new(puzzle);
        Self { info: puzzle.info(), capabilities: puzzle.capabilities(), puzzle, solvers: Vec::new() }
    }

    /// Adds a solver with its default settings. The first one added is the puzzle's default.
    pub fn solver(mut self, defaults: impl Solver<P>) -> Self {
        let info = defaults.info();
        let configure = move |puzzle: &Arc<P>, name: &SolverName| {
            let mut solver = defaults.clone();
            for (key, value) in &name.settings {
                let in_solver = |error| InputError::new(format!("solver `{}`: {error}", name.id));
                solver.assign(key, value).map_err(in_solver)?;
            }
            Ok(Box::new(Bound { puzzle: puzzle.clone(), solver }) as AnySolver)
        };
        self.solvers.push((info, Arc::new(configure)));
        self
    }

    pub fn build(self) -> AnyPuzzle {
        Arc::new(self.solver(solver::External::default()))
    }
}

fn wrap<P: Puzzle>(state: P::State) -> AnyState {
    AnyState(Arc::new(state))
}

fn wrap_position<P: Puzzle>(position: Position<P::State>) -> Position<AnyState> {
    Position { start: wrap::<P>(position.start), moves: position.moves }
}

fn own<P: Puzzle>(state: &AnyState) -> &P::State {
    state.0.downcast_ref().expect("a state goes back only to the puzzle that made it")
}

impl<P: Shape> ErasedPuzzle for Family<P> {
    fn info(&self) -> &PuzzleInfo {
        &self.info
    }

    fn figures(&self) -> Vec<Figure> {
        self.puzzle.figures()
    }

    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn source(&self) -> PuzzleSource {
        let definition = self.puzzle.definition().map(|definition| definition.to_string());
        PuzzleSource { id: self.info.id.clone(), definition }
    }

    fn reordered(&self, rng: &mut Rng) -> Option<AnyPuzzle> {
        Some(Arc::new(Self { solvers: self.solvers.clone(), ..Self::new(self.puzzle.reordered(rng)?) }))
    }

    fn initial(&self) -> AnyState {
        wrap::<P>(self.puzzle.initial())
    }

    fn parse_position(&self, text: &str) -> Result<Position<AnyState>, InputError> {
        self.puzzle.parse_position(text).map(wrap_position::<P>)
    }

    fn state_of(&self, text: &str) -> Result<AnyState, InputError> {
        self.puzzle.state_of(text).map(wrap::<P>)
    }

    fn format_state(&self, state: &AnyState) -> String {
        self.puzzle.format_state(own::<P>(state))
    }

    fn random_position(&self, recipe: Recipe, rng: &mut Rng) -> Position<AnyState> {
        wrap_position::<P>(self.puzzle.random_position(recipe, rng))
    }

    fn format_position(&self, position: &Position<AnyState>) -> Result<String, InputError> {
        let start = own::<P>(&position.start);
        if *start == self.puzzle.initial() && !position.moves.is_empty() {
            // A long run of the cube's plain quarter turns would read back as facelets.
            let text = self.puzzle.format_moves(&position.moves);
            if self.puzzle.parse_position(&text).is_ok_and(|read| read.moves.len() == position.moves.len()) {
                return Ok(text);
            }
        }
        Ok(self.puzzle.format_state(&self.puzzle.after(start, &position.moves)?))
    }

    fn after(&self, start: &AnyState, moves: &[Move]) -> Result<AnyState, InputError> {
        self.puzzle.after(own::<P>(start), moves).map(wrap::<P>)
    }

    fn is_solved(&self, state: &AnyState) -> bool {
        self.puzzle.is_solved(own::<P>(state))
    }

    fn same_state(&self, first: &AnyState, second: &AnyState) -> bool {
        own::<P>(first) == own::<P>(second)
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, InputError> {
        self.puzzle.parse_moves(text)
    }

    fn move_name(&self, mv: Move) -> String {
        self.puzzle.move_name(mv)
    }

    fn format_moves(&self, moves: &[Move]) -> String {
        self.puzzle.format_moves(moves)
    }

    fn other_lengths(&self, moves: &[Move]) -> Vec<(&'static str, u32)> {
        self.puzzle.other_lengths(moves)
    }

    fn solution_json(&self, moves: &[Move], end: &AnyState) -> Value {
        self.puzzle.solution_json(moves, own::<P>(end))
    }

    fn parse_solution(&self, start: &AnyState, solution: &Value) -> Result<Vec<Move>, InputError> {
        self.puzzle.parse_solution(own::<P>(start), solution)
    }

    fn record_fields(&self, end: &AnyState, counters: &[(String, u64)]) -> Map<String, Value> {
        self.puzzle.record_fields(own::<P>(end), counters)
    }

    fn none_within_code(&self) -> Option<u8> {
        self.puzzle.none_within_code()
    }

    fn designs(&self) -> Vec<Design> {
        self.puzzle.designs()
    }

    fn meshes(&self, design: usize) -> Vec<Mesh> {
        self.puzzle.meshes(design)
    }

    fn pose(&self, design: usize, state: &AnyState, motion: Option<Motion>) -> Pose {
        self.puzzle.pose(design, own::<P>(state), motion)
    }

    fn net(&self, design: usize, state: &AnyState) -> Net {
        self.puzzle.net(design, own::<P>(state))
    }

    fn moves_at(&self, state: &AnyState, hit: Hit) -> Vec<Move> {
        self.puzzle.moves_at(own::<P>(state), hit)
    }

    fn resting_views(&self) -> Vec<Quat> {
        self.puzzle.resting_views()
    }

    fn sites_of(&self, mv: Move) -> Vec<u32> {
        self.puzzle.sites_of(mv)
    }

    fn move_duration(&self, mv: Move) -> f32 {
        self.puzzle.move_duration(mv)
    }

    fn solvers(&self) -> Vec<SolverInfo> {
        self.solvers.iter().map(|(info, _)| info.clone()).collect()
    }

    fn solver(&self, name: &str) -> Result<AnySolver, InputError> {
        let name: SolverName = name.parse()?;
        let Some((_, configure)) = self.solvers.iter().find(|(info, _)| info.id == name.id) else {
            let hint = suggestion(&name.id, self.solvers.iter().map(|(info, _)| info.id));
            let (puzzle, id) = (excerpt(&self.info.id), excerpt(&name.id));
            return Err(InputError::new(format!("{puzzle} has no solver `{id}`; {hint}")));
        };
        configure(&self.puzzle, &name)
    }
}

struct Bound<P, S> {
    puzzle: Arc<P>,
    solver: S,
}

impl<P: Puzzle, S: Solver<P>> ErasedSolver for Bound<P, S> {
    fn info(&self) -> SolverInfo {
        self.solver.info()
    }

    fn entries(&self) -> Vec<Entry> {
        self.solver.clone().entries()
    }

    fn check_ready(&self) -> Result<(), InputError> {
        self.solver.check_ready().map_err(InputError::new)
    }

    fn prepare(&self, cache: &TableCache, probe: &mut Probe) -> Result<(), Halt> {
        self.solver.prepare(&self.puzzle, cache, probe).map(drop)
    }

    fn execute(&self, start: &AnyState, spec: &RunSpec, context: &RunContext<'_>) -> Outcome {
        let (goal, limits, seed) = (spec.goal, spec.limits, spec.seed);
        let task = Task { puzzle: &*self.puzzle, start: own::<P>(start), goal, limits, seed };
        solver::execute(&self.solver, &task, context)
    }
}
