//! A way in for benchmarks and fuzz targets. Outside the compatibility promise.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde_json::Value;

use crate::lab::experiment::Experiment;
use crate::lab::position_list::PositionList;
use crate::lab::{AnyPuzzle, Catalog, RunRecord, RunSpec, Save, SaveFormat, Trace};
use crate::model::{Generator, Recipe, derive_seed, seeded};
use crate::prefs::Preferences;
use crate::settings::Settings;
use crate::solver::{Control, CpuClock, Goal, RunContext, TableCache};
use crate::store::folders::Folders;
use crate::store::text;

static CATALOG: LazyLock<Catalog> = LazyLock::new(crate::catalog::standard);
static CACHE: LazyLock<Arc<TableCache>> =
    LazyLock::new(|| Arc::new(TableCache::new(Some(Folders::of_user().tables))));

pub use crate::puzzles::packing::solvers::reduced::ReducedCase;

/// The exact-cover problems that counting a built-in packing comes down to, once symmetry is used.
pub fn packing_cases(puzzle: &str) -> Vec<ReducedCase> {
    let (cache, control) = (&CACHE, &Control::default());
    let context = RunContext { cache, control, listener: &(), threads: 1, sample_interval: Duration::MAX };
    crate::solver::prepare_only(&context, Default::default(), |probe| {
        crate::puzzles::packing::solvers::reduced::reduced_cases(puzzle, probe)
    })
    .expect("a built-in packing")
}

/// Runs one solver on the calling thread, as a worker would, replay included.
/// Wrong names and settings panic.
#[derive(Clone)]
pub struct Runner(RunSpec);

impl Runner {
    /// `puzzle` is a built-in name or a path, and `solver` is `NAME[:key=value,…]`.
    pub fn new(puzzle: &str, solver: &str) -> Self {
        let puzzle: AnyPuzzle = CATALOG.open(puzzle, None).unwrap_or_else(|error| panic!("{error}"));
        Self(RunSpec::new(&puzzle, "", solver))
    }

    /// Seconds for each run.
    pub fn time_limit(mut self, seconds: f64) -> Self {
        self.0.limits.seconds = Some(seconds);
        self
    }

    /// Nodes for each run.
    pub fn max_nodes(mut self, nodes: u64) -> Self {
        self.0.limits.nodes = Some(nodes);
        self
    }

    /// The longest solution to accept.
    pub fn max_length(mut self, length: u32) -> Self {
        self.0.limits.length = Some(length);
        self
    }

    /// One by default.
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.threads = threads;
        self
    }

    /// The solver's seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// `one`, `all`, `count` or `estimate`.
    pub fn goal(mut self, goal: &str) -> Self {
        self.0.goal = serde_json::from_value::<Goal>(goal.into()).expect("a goal's name");
        self
    }

    /// The same puzzle with its pieces in a seeded order.
    pub fn reordered(mut self, seed: u64) -> Self {
        self.0.puzzle = self.0.puzzle.reordered(&mut seeded(seed)).expect("a puzzle whose order matters");
        self
    }

    /// The puzzle that `generate --size SIZE --seed SEED` writes.
    pub fn generated(mut self, size: u32, seed: u64) -> Self {
        let generator =
            self.0.puzzle.capabilities().get::<dyn Generator>().expect("a family with a generator");
        let puzzle = generator.generate(size, seed).and_then(|text| CATALOG.read(text.as_bytes(), None));
        self.0.puzzle = puzzle.unwrap_or_else(|error| panic!("{error}"));
        self
    }

    /// The positions that `scramble --count COUNT --seed SEED [--turns TURNS]` prints.
    pub fn scrambles(&self, count: u64, seed: u64, turns: Option<usize>) -> Vec<String> {
        let (puzzle, recipe) = (&self.0.puzzle, turns.map_or(Recipe::Uniform, Recipe::Walk));
        let draw = |instance| puzzle.random_position(recipe, &mut seeded(derive_seed(seed, &[instance])));
        (0..count).map(|instance| puzzle.format_position(&draw(instance)).expect("legal moves")).collect()
    }

    /// The state that `moves` lead to from `position`, and whether it is solved.
    pub fn apply(&self, position: &str, moves: &str) -> Result<(String, bool), String> {
        let puzzle = &self.0.puzzle;
        let end =
            puzzle.state_of(position).and_then(|start| puzzle.after(&start, &puzzle.parse_moves(moves)?));
        end.map(|end| (puzzle.format_state(&end), puzzle.is_solved(&end))).map_err(|error| error.to_string())
    }

    /// The run's record as JSON: `status`, `length`, `nodes`, `seconds`, `cpu_seconds`,
    /// `table_seconds`, `statistics` and the rest.
    pub fn solve(&self, position: &str) -> Value {
        let spec = RunSpec { input: position.to_owned(), ..self.0.clone() };
        let solver = spec.validate().unwrap_or_else(|error| panic!("{error}"));
        let start = spec.puzzle.state_of(position).unwrap_or_else(|error| panic!("{error}"));
        let context = RunContext {
            cache: &CACHE,
            control: &Control::default(),
            listener: &(),
            threads: spec.threads,
            sample_interval: Duration::from_millis(30),
        };
        let record =
            RunRecord::of_outcome(&spec, &start, spec.threads, solver.execute(&start, &spec, &context));
        serde_json::to_value(record).expect("records are plain data")
    }
}

/// What `work` gives, and the CPU time that this thread spent on it.
pub fn thread_cpu_seconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let clock = CpuClock::start();
    (work(), clock.seconds())
}

/// The CPU time of what a solver typically tells its probe at a node: the node, two cuts and a count.
pub fn probe_seconds_per_node() -> f64 {
    const NODES: usize = 20_000_000;
    let (control, sample_interval) = (Control::default(), Duration::from_millis(30));
    let context = RunContext { cache: &CACHE, control: &control, listener: &(), threads: 1, sample_interval };
    let (end, seconds) = thread_cpu_seconds(|| {
        crate::solver::prepare_only(&context, Default::default(), |probe| {
            (0..NODES).try_for_each(|node| {
                let (probe, depth) = std::hint::black_box((&mut *probe, node % 8));
                probe.expand(depth, Vec::new)?;
                probe.cut(depth, 0, 3);
                probe.cut(depth, 1, 12);
                probe.count(0, 1);
                Ok(())
            })
        })
    });
    end.map(|()| seconds / NODES as f64).expect("no limit to meet")
}

/// The name and the text of each file in which the Pentultimate's loops ship, found afresh.
pub fn pentultimate_loop_files() -> Vec<(&'static str, String)> {
    let (control, sample_interval) = (Control::default(), Duration::from_secs(1));
    let context = RunContext { cache: &CACHE, control: &control, listener: &(), threads: 1, sample_interval };
    let find = crate::puzzles::pentultimate::solvers::regenerate_loop_files;
    crate::solver::prepare_only(&context, Default::default(), |probe| find(&CACHE, probe))
        .expect("no limit to meet")
}

/// Gives `file` to one of the readers of users' input, and says whether it was accepted.
pub fn read(reader: u8, file: &[u8]) -> bool {
    const PUZZLES: [&str; 5] = ["cube", "cube-2x2x2", "pentultimate", "soma", "pyramid-pocket"];
    let text = || text::decode(file);
    let puzzle = |index: u8| CATALOG.built_in(PUZZLES[usize::from(index)]);
    let save = |index: u8| Save::decode(&CATALOG, file, SaveFormat::ALL[usize::from(index)]);
    let outcome = match reader % 15 {
        index @ 0..5 => text().and_then(|text| puzzle(index)?.state_of(&text).map(drop)),
        index @ 5..9 => save(index - 5).map(drop),
        9 => CATALOG.read(file, None).map(drop),
        10 => text().and_then(|text| PositionList::parse(&text, &puzzle(0)?).map(drop)),
        11 => text().and_then(|text| Trace::parse(&CATALOG, &text).map(drop)),
        12 => text().and_then(|text| puzzle(0)?.solver(&text).map(drop)),
        13 => text().and_then(|text| Experiment::parse(&text).map(drop)),
        _ => text().and_then(|text| {
            let (key, value) = text.split_once('=').unwrap_or_default();
            Preferences::default().assign(key, value)
        }),
    };
    outcome.is_ok()
}

/// Searches afresh for the text of `resources/pentultimate/macros.txt`, and reports to standard error.
pub fn pentultimate_macro_file() -> Result<String, String> {
    let solve = |state: &str| {
        let records =
            ["staged", "short:beam=40000"].map(|solver| Runner::new("pentultimate", solver).solve(state));
        records.iter().filter_map(|record| record["solution"].as_str().map(str::to_owned)).collect()
    };
    crate::puzzles::pentultimate::macros::find_all(&solve, &|line| eprintln!("{line}"))
}
