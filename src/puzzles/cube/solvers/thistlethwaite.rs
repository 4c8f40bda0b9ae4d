//! Thistlethwaite's algorithm: four nested subgroups, each reached in the fewest turns by a table.

use std::sync::{Arc, LazyLock};

use super::answer::Start;
use super::coordinates::{self, CORNER_ORDER, Coordinate, FLIP, NOTHING, SLICE, SLICE_ORDER, SPLITS, TWIST};
use super::cubies::{Cubies, FIRST_CORNER};
use super::grid::CoordinatePair;
use super::guide::Guide;
use super::lanes::Lanes;
use super::symmetry::AXIS_KEEPING;
use super::turns::{ALL, AXES, DOMINO, HALF_TURNS, Turn, TurnSet, each};
use crate::puzzles::cube::Cube;
use crate::search::vector::Portable;
use crate::settings::{Form, Settings};
use crate::solver::{Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task};

const TABLE_BYTES: u64 = 4_000_000;

/// Each stage's label, its turns, and the two coordinates that it solves.
const STAGES: [(&str, TurnSet, Coordinate, Coordinate); 4] = [
    ("Stage 1: orient the edges", ALL, FLIP, NOTHING),
    ("Stage 2: orient the corners, gather the middle edges", DOMINO | AXES[1], TWIST, SLICE),
    ("Stage 3: reach the half-turn group", DOMINO, CORNER_COSET, EDGE_SPLIT),
    ("Stage 4: finish with half turns", HALF_TURNS, CORNER_ORDER, ORDERS_IN_SLICES),
];

/// The corners' order, up to what half turns can solve.
const CORNER_COSET: Coordinate = Coordinate {
    size: CORNER_ORDER.size,
    read: |cube| {
        // Only cubes that agree with the lowest in their first corner can be the lowest.
        let first = usize::from(cube.0[FIRST_CORNER] & 7);
        let lowering = HALF_TURN_CORNERS.iter().filter(|renaming| renaming.0[FIRST_CORNER + first] < 2);
        lowering.map(|renaming| (CORNER_ORDER.read)(&renaming.then(cube))).min().unwrap_or(0)
    },
};

/// Which of the U and D places hold the edges that belong between L and R.
const EDGE_SPLIT: Coordinate = Coordinate {
    size: SPLITS,
    read: |cube| (coordinates::split(Portable.plane(cube, 0)) + SPLITS - coordinates::split(0xaa)) % SPLITS,
};

/// The order of the edges within each of the three slices.
const ORDERS_IN_SLICES: Coordinate = Coordinate {
    size: 24 * 24 * 24,
    read: |cube| {
        let order_in = |first: usize| {
            let mut gathered = Cubies::SOLVED;
            (0..4).for_each(|index| gathered.0[8 + index] = cube.0[first + 2 * index] / 2);
            (SLICE_ORDER.read)(&gathered)
        };
        (order_in(0) * 24 + order_in(1)) * 24 + (SLICE_ORDER.read)(cube)
    },
};

/// One cube for each of the 96 corner orders that half turns reach.
static HALF_TURN_CORNERS: LazyLock<Vec<Cubies>> = LazyLock::new(|| {
    let mut cubes = vec![Cubies::SOLVED];
    let mut done = 0;
    while let Some(cube) = cubes.get(done).copied() {
        for next in each(HALF_TURNS).map(|turn| cube.turned(turn)) {
            if cubes.iter().all(|known| known.0[FIRST_CORNER..] != next.0[FIRST_CORNER..]) {
                cubes.push(next);
            }
        }
        done += 1;
    }
    cubes
});

#[derive(Clone, Debug)]
pub(crate) struct Thistlethwaite;

pub(crate) struct Stages(Vec<Guide<1>>);

impl Settings for Thistlethwaite {
    fn describe(&mut self, _form: &mut Form) {}
}

impl Solver<Cube> for Thistlethwaite {
    type Tables = Arc<Stages>;

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "thistlethwaite",
            summary: "Descends through four nested subgroups by table look-up: about 31 turns, and at most 45.",
            proves: "Nothing about length.",
            node: "a position on the way to solved; there is no search",
            counters: &["table look-ups"],
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _puzzle: &Cube, cache: &TableCache, probe: &mut Probe) -> Result<Arc<Stages>, Halt> {
        cache.shared("the thistlethwaite tables", TABLE_BYTES, probe, |probe| {
            // They build about as fast as they would load.
            let in_memory = TableCache::new(None);
            let guides = STAGES.iter().map(|&(_, turns, rows, columns)| {
                let pattern = CoordinatePair { rows, columns, symmetries: AXIS_KEEPING };
                Guide::open("thistlethwaite", [pattern], turns, &in_memory, probe)
            });
            guides.collect::<Result<_, _>>().map(Stages)
        })
    }

    fn solve(&self, task: &Task<'_, Cube>, tables: &Arc<Stages>, probe: &mut Probe) -> Result<Proof, Halt> {
        let start = Start::of(task);
        let mut cube = start.cube;
        let mut path: Vec<Turn> = Vec::new();
        let mut stages = Vec::new();
        for ((label, ..), guide) in STAGES.iter().zip(&tables.0) {
            probe.phase(label);
            let first = path.len();
            let mut cursors = guide.locate(&cube);
            while let Some(turn) = each(guide.turns_within(&cursors, guide.distance(&cursors))).next() {
                probe.expand(path.len(), || start.moves(path.iter().copied()))?;
                probe.count(0, 1);
                (cube, cursors) = (cube.turned(turn), guide.step(&cursors, turn));
                path.push(turn);
            }
            stages.push((*label, path[first..].to_vec()));
        }
        let solution = start.staged(&stages);
        match (solution.moves.len(), task.limits.length) {
            (length, Some(limit)) if length > limit as usize => {
                Err(Halt::GaveUp(format!("its one solution has {length} turns, over the limit of {limit}")))
            }
            _ => probe.found(solution).map(|()| Proof::Nothing),
        }
    }
}
