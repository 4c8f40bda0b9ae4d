//! `scramble`: random positions.

use clap::builder::RangedU64ValueParser;
use serde_json::json;

use super::options::PuzzleArguments;
use super::output::{print, print_json, tell};
use super::{Context, Exit, Failure};
use crate::model::{Recipe, derive_seed, fresh_seed, seeded};

/// Prints random positions, one a line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  puzzlelab scramble cube --count 5\n  puzzlelab scramble pentultimate --turns 30 --seed 7"
)]
pub(super) struct ScrambleArguments {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// How many positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Makes this many random moves, in place of drawing a uniformly random state
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(0..=100_000))]
    turns: Option<usize>,
    /// Repeats an earlier draw [default: a new seed, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

pub(super) fn run(context: &Context, arguments: &ScrambleArguments) -> Result<Exit, Failure> {
    let puzzle = arguments.puzzle.open(context)?;
    if !puzzle.info().needs_scramble && arguments.turns.is_none() {
        let (start, unit) = (puzzle.info().wording.initial_state, puzzle.info().length_unit);
        return Err(Failure::because(format!(
            "this puzzle starts {start}; give --turns N to make N random {unit}"
        )));
    }

    let seed = arguments.seed.unwrap_or_else(fresh_seed);
    if arguments.seed.is_none() {
        tell(format_args!("seed: {seed}"));
    }

    let recipe = arguments.turns.map_or(Recipe::Uniform, Recipe::Walk);
    for instance in 0..arguments.count {
        // Each position has a seed of its own, so a longer list begins with the shorter one.
        let position = puzzle.random_position(recipe, &mut seeded(derive_seed(seed, &[instance])));
        let text = puzzle.format_position(&position)?;
        if context.json {
            print_json(&json!({"position": text, "instance": instance, "seed": seed}))?;
        } else {
            print(text)?;
        }
    }
    Ok(Exit::Success)
}
