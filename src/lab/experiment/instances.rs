//! An experiment's instances, each made from its number and the master seed alone.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Instances;
use crate::lab::position_list::{Listed, PositionList};
use crate::lab::{AnyPuzzle, Catalog, Document};
use crate::model::{Recipe, derive_seed, seeded};
use crate::store::InputError;
use crate::store::text::{MEGABYTE, grouped, read_text};

const MAX_TURNS: u32 = 100_000;
const MAX_LIST_BYTES: u64 = 1_000 * MEGABYTE;
/// Keeps the pieces' order apart from the seeds of an instance's repeats.
const ORDER_STREAM: u64 = u64::MAX;

pub(super) enum Source {
    /// Uniform where there are no `turns`. Otherwise the depths take turns, so that a part of
    /// the experiment already covers them all.
    Random {
        count: u64,
        turns: Vec<u32>,
    },
    File(PositionList),
}

pub(super) struct Instance {
    pub puzzle: AnyPuzzle,
    pub input: String,
    pub line: Option<usize>,
    pub turns: Option<u32>,
}

impl Source {
    pub fn new(instances: &Instances, puzzle: &AnyPuzzle, catalog: &Catalog) -> Result<Self, InputError> {
        if let Some(path) = &instances.file {
            if instances.count.is_some() || instances.turns.is_some() {
                return Err(InputError::new(
                    "positions come from a file or from a count and turns, not both",
                ));
            }
            let list =
                FrozenList::read(path).map_or_else(|| Document::positions(catalog, path, puzzle), Ok)?;
            if list.positions.is_empty() {
                return Err(InputError::new("there is no position in it").in_file(path));
            }
            return Ok(Self::File(list));
        }
        let turns: Vec<u32> = match instances.turns.map(|turns| turns.bounds()) {
            None => Vec::new(),
            Some([_, to, _]) if to > MAX_TURNS => {
                return Err(InputError::new(format!("a walk has at most {} turns", grouped(MAX_TURNS))));
            }
            Some([from, to, step]) if from > to || step == 0 => {
                return Err(InputError::new("a range of turns must rise, by a step of at least 1"));
            }
            Some([from, to, step]) => (from..=to).step_by(step as usize).collect(),
        };
        match instances.count.unwrap_or(Instances::DEFAULT_COUNT) {
            0 => Err(InputError::new("the count of instances must be at least 1")),
            each => Ok(Self::Random { count: u64::from(each) * turns.len().max(1) as u64, turns }),
        }
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Random { count, .. } => *count,
            Self::File(list) => list.positions.len() as u64,
        }
    }

    pub fn instance(&self, puzzle: &AnyPuzzle, seed: u64, number: u64) -> Result<Instance, InputError> {
        match self {
            Self::File(list) => {
                let Listed { line, text, .. } = &list.positions[number as usize];
                Ok(Instance { puzzle: puzzle.clone(), input: text.clone(), line: Some(*line), turns: None })
            }
            Self::Random { turns, .. } => {
                let puzzle = reordered(puzzle, seed, number);
                let turns = (number as usize).checked_rem(turns.len()).map(|index| turns[index]);
                let recipe = turns.map_or(Recipe::Uniform, |turns| Recipe::Walk(turns as usize));
                let position = puzzle.random_position(recipe, &mut seeded(derive_seed(seed, &[number])));
                let input = match recipe {
                    Recipe::Uniform if !puzzle.info().needs_scramble => String::new(),
                    _ => puzzle.format_position(&position)?,
                };
                Ok(Instance { puzzle, input, line: None, turns })
            }
        }
    }

    /// What the instances are, for a reader of the results.
    pub fn describe(&self, puzzle: &AnyPuzzle) -> String {
        let (count, unit) = (grouped(self.count()), puzzle.info().length_unit);
        let is_reordered = puzzle.reordered(&mut seeded(0)).is_some();
        let orders = if is_reordered { ", each with the pieces in a seeded order" } else { "" };
        match self {
            Self::File(_) => format!("{count} positions from a file"),
            Self::Random { turns, .. } => match turns[..] {
                [] if is_reordered => format!("{count} seeded orders of the pieces"),
                [] => format!("{count} uniformly random states"),
                [only] => format!("{count} random walks of {only} {unit}{orders}"),
                [first, .., last] => format!("{count} random walks of {first} to {last} {unit}{orders}"),
            },
        }
    }
}

/// The puzzle of a random instance: with its pieces shuffled, if it has any to shuffle.
pub(super) fn reordered(puzzle: &AnyPuzzle, seed: u64, number: u64) -> AnyPuzzle {
    puzzle
        .reordered(&mut seeded(derive_seed(seed, &[number, ORDER_STREAM])))
        .unwrap_or_else(|| puzzle.clone())
}

impl Instance {
    pub fn hash(&self) -> u64 {
        let source = self.puzzle.source();
        let identity = source.definition.unwrap_or(source.id) + "\n" + &self.input;
        xxhash_rust::xxh3::xxh3_64(identity.as_bytes())
    }
}

/// A list as it was read, whatever kind of file it came from: each position with its line.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FrozenList {
    version: u32,
    positions: Vec<(usize, String)>,
}

impl FrozenList {
    pub const FILE_NAME: &str = "positions.json";

    pub fn of(list: &PositionList) -> Self {
        Self {
            version: 1,
            positions: list.positions.iter().map(|listed| (listed.line, listed.text.clone())).collect(),
        }
    }

    /// `None` for any other kind of file.
    fn read(path: &Path) -> Option<PositionList> {
        let text = path.ends_with(Self::FILE_NAME).then(|| read_text(path, MAX_LIST_BYTES).ok())??;
        let frozen = serde_json::from_str::<Self>(&text).ok().filter(|frozen| frozen.version == 1)?;
        let positions = frozen.positions.into_iter().map(|(line, text)| Listed { line, text }).collect();
        Some(PositionList { positions, ..PositionList::default() })
    }
}
