//! Any puzzle and any solver behind one type each. Dynamic calls happen per run or frame, never per node.

use std::any::Any;
use std::sync::Arc;

use glam::Quat;
use serde_json::{Map, Value};

use super::{PuzzleSource, RunSpec};
use crate::model::{Capabilities, Figure, Move, Position, PuzzleInfo, Recipe, Rng};
use crate::scene::{Design, Hit, Mesh, Motion, Net, Pose};
use crate::settings::Entry;
use crate::solver::{Halt, Outcome, Probe, RunContext, SolverInfo, TableCache};
use crate::store::InputError;

pub(crate) type AnyPuzzle = Arc<dyn ErasedPuzzle>;
pub(crate) type AnySolver = Box<dyn ErasedSolver>;

/// A state of the puzzle that made it, and of no other. Cheap to clone.
#[derive(Clone)]
pub(crate) struct AnyState(pub(super) Arc<dyn Any + Send + Sync>);

/// The methods of `Puzzle` and `Shape`, which document them, and the puzzle's solvers.
pub(crate) trait ErasedPuzzle: Send + Sync {
    fn info(&self) -> &PuzzleInfo;
    fn figures(&self) -> Vec<Figure>;
    fn capabilities(&self) -> &Capabilities;
    /// What a file stores in order to recreate this puzzle.
    fn source(&self) -> PuzzleSource;
    fn reordered(&self, rng: &mut Rng) -> Option<AnyPuzzle>;

    fn initial(&self) -> AnyState;
    fn parse_position(&self, text: &str) -> Result<Position<AnyState>, InputError>;
    fn state_of(&self, text: &str) -> Result<AnyState, InputError>;
    fn format_state(&self, state: &AnyState) -> String;
    fn random_position(&self, recipe: Recipe, rng: &mut Rng) -> Position<AnyState>;
    /// One line that reads back as the position's end: its moves where they tell all, else its state.
    fn format_position(&self, position: &Position<AnyState>) -> Result<String, InputError>;
    fn after(&self, start: &AnyState, moves: &[Move]) -> Result<AnyState, InputError>;
    fn is_solved(&self, state: &AnyState) -> bool;
    fn same_state(&self, first: &AnyState, second: &AnyState) -> bool;

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, InputError>;
    fn move_name(&self, mv: Move) -> String;
    fn format_moves(&self, moves: &[Move]) -> String;

    fn other_lengths(&self, moves: &[Move]) -> Vec<(&'static str, u32)>;

    fn solution_json(&self, moves: &[Move], end: &AnyState) -> Value;
    fn parse_solution(&self, start: &AnyState, solution: &Value) -> Result<Vec<Move>, InputError>;
    fn record_fields(&self, end: &AnyState, counters: &[(String, u64)]) -> Map<String, Value>;
    fn none_within_code(&self) -> Option<u8>;

    fn designs(&self) -> Vec<Design>;
    fn meshes(&self, design: usize) -> Vec<Mesh>;
    fn pose(&self, design: usize, state: &AnyState, motion: Option<Motion>) -> Pose;
    fn net(&self, design: usize, state: &AnyState) -> Net;
    fn moves_at(&self, state: &AnyState, hit: Hit) -> Vec<Move>;
    fn resting_views(&self) -> Vec<Quat>;
    fn sites_of(&self, mv: Move) -> Vec<u32>;
    fn move_duration(&self, mv: Move) -> f32;

    /// The default comes first.
    fn solvers(&self) -> Vec<SolverInfo>;
    /// The solver that `NAME[:key=value,…]` names, with those settings.
    fn solver(&self, name: &str) -> Result<AnySolver, InputError>;
}

/// A solver with its settings frozen, bound to its puzzle.
pub(crate) trait ErasedSolver: Send + Sync {
    fn info(&self) -> SolverInfo;
    fn entries(&self) -> Vec<Entry>;
    /// Says why no run could start, without starting one.
    #[allow(dead_code)]
    fn check_ready(&self) -> Result<(), InputError>;
    fn prepare(&self, cache: &TableCache, probe: &mut Probe) -> Result<(), Halt>;
    fn execute(&self, start: &AnyState, spec: &RunSpec, context: &RunContext<'_>) -> Outcome;
}
