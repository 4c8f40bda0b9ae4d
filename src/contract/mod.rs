//! Tests over the whole catalog: whatever is registered there must pass them.

mod brute_force;
mod cards;
mod debugger;
mod deepening;
mod descriptions;
mod files;
mod lists;
mod methods;
pub(crate) mod new_family;
mod optimal_searches;
mod pancakes;
mod pool;
mod puzzles;
mod questions;
mod scripted;
mod solvers;
mod stopping;
mod targets;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rand::Rng as _;

use crate::lab::{AnyPuzzle, Catalog, Pool, PoolClient, Priority, Run, RunRecord, RunSpec, run_one};
use crate::model::{Recipe, Rng, seeded};
use crate::solver::{Control, SolverInfo, TableCache};

static CATALOG: LazyLock<Catalog> = LazyLock::new(crate::catalog::standard);
static CACHE: LazyLock<Arc<TableCache>> = LazyLock::new(|| Arc::new(TableCache::new(None)));

/// Settings under which tables take moments to build.
const LIGHT_SETTINGS: &[&str] = &[
    "astar:patterns=small",
    "beam:patterns=small",
    "chain:table=0,effort=1",
    "exact:tables=tiny",
    "ida:patterns=small",
    "method:table=1,effort=0",
    "mm:patterns=small",
    "optimal:tables=tiny",
    "short:tables=small,loops=10,beam=2",
];
/// Puzzles whose solvers are all tried on a smaller one of their family.
const TOO_LARGE: &[&str] = &[
    "pentultimate-plain",
    "cube-4x4x4",
    "cube-5x5x5",
    "pyraminx",
    "megaminx",
    "fto",
    "assembly-5x5x5",
    "bedlam",
    "tetris-cube",
    "pentominoes-6x10",
    "pentominoes-3x4x5",
    "pyramid-great",
];

fn puzzles() -> impl Iterator<Item = AnyPuzzle> {
    CATALOG.ids().map(|id| CATALOG.built_in(id).unwrap())
}

/// The only client of a new pool.
fn client(threads: usize) -> PoolClient {
    Pool::new(threads, CACHE.clone()).client(Priority::Interactive)
}

/// The solver's name, with its light settings if it has any.
fn light(id: &str) -> &str {
    LIGHT_SETTINGS.iter().copied().find(|name| name.split(':').next() == Some(id)).unwrap_or(id)
}

/// Those that need no program or file of the user's.
fn ready_solvers(puzzle: &AnyPuzzle) -> Vec<SolverInfo> {
    let mut solvers = puzzle.solvers();
    solvers.retain(|info| puzzle.solver(info.id).unwrap().check_ready().is_ok());
    solvers
}

/// A path in the checkout.
fn project(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// An easy task for every solver of every family.
fn easy_specs() -> Vec<RunSpec> {
    let mut specs = Vec::new();
    for puzzle in puzzles().filter(|puzzle| !TOO_LARGE.contains(&puzzle.info().id.as_str())) {
        let turns = if puzzle.info().needs_scramble { 4 } else { 0 };
        let input =
            puzzle.format_position(&puzzle.random_position(Recipe::Walk(turns), &mut seeded(3))).unwrap();
        for info in ready_solvers(&puzzle) {
            specs.push(RunSpec::new(&puzzle, &input, light(info.id)));
        }
    }
    specs
}

/// Takes in the events of the client's only run until `is_enough`, or until the run ends.
fn follow(client: &mut PoolClient, run: &mut Run, is_enough: impl Fn(&Run) -> bool) {
    while !run.is_finished() && !is_enough(run) {
        for (_, event) in client.wait(Duration::from_millis(1)) {
            run.absorb(event);
        }
    }
}

fn finish(client: &mut PoolClient, spec: &RunSpec, control: Control) -> Run {
    let mut run = Run::start(client, spec.clone(), control);
    follow(client, &mut run, |_| false);
    run
}

/// The record of a run that nobody watches.
fn plain_record(client: &mut PoolClient, spec: &RunSpec) -> RunRecord {
    run_one(client, spec, Control::default(), || false, drop)
}

/// A copy with a few bytes changed, dropped, doubled or cut off.
fn damaged(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let at = rng.random_range(0..bytes.len().max(1));
        match rng.random_range(0..6) {
            _ if bytes.is_empty() => {}
            0 => bytes.truncate(at),
            1 => _ = bytes.remove(at),
            2 => bytes.insert(at, bytes[at]),
            3 => bytes[at] = rng.random(),
            4 => _ = bytes.splice(at..at, *b"99999999999"),
            _ => bytes[at] = bytes[rng.random_range(0..bytes.len())],
        }
    }
    bytes
}
