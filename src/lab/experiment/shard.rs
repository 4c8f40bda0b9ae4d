//! One of several slices of an experiment.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::Manifest;
use crate::store::{InputError, excerpt};

/// Slice `number`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub fn all(count: u32) -> impl Iterator<Item = Self> {
        (1..=count).map(move |number| Self { number, count })
    }

    /// Their numbers as Slurm writes them: `1-3,7`.
    pub fn ranges(shards: &[Self]) -> String {
        let range = |run: &[Self]| match run {
            [first, .., last] => format!("{}-{}", first.number, last.number),
            _ => run[0].number.to_string(),
        };
        shards.chunk_by(|a, b| a.number + 1 == b.number).map(range).collect::<Vec<_>>().join(",")
    }

    /// The indexes of its runs. A round is never split, so paired runs share a machine.
    pub(super) fn runs(self, manifest: &Manifest) -> Range<usize> {
        let edge = |number: u32| {
            let rounds = manifest.rounds() as u64 * u64::from(number) / u64::from(self.count);
            rounds as usize * manifest.solvers.len()
        };
        edge(self.number - 1)..edge(self.number)
    }
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            Some((number @ 1.., count)) if number <= count => Ok(Self { number, count }),
            _ => Err(InputError::new(format!("a shard is I/N with I from 1 to N, not `{}`", excerpt(text)))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}
