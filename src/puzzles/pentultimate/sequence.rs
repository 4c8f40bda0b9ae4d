//! A sequence of turns, and its images under the puzzle's symmetries.

use std::fmt;

use super::geometry::SUPER;
use super::{Address, Turn};
use crate::model::Move;
use crate::puzzles::twisty::Transformation;
use crate::puzzles::twisty::notation::{self, Alphabet};
use crate::store::InputError;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sequence(pub Vec<Turn>);

struct Letters;

impl Alphabet for Letters {
    const ORDER: u8 = 5;

    fn layer(&self, text: &str) -> Option<(usize, usize)> {
        let letter = text.bytes().next().filter(|letter| (b'A'..=b'L').contains(letter))?;
        Some(((letter - b'A').into(), 1))
    }

    fn turn(&self, layer: usize, amount: u8) -> Move {
        Turn::new(layer, amount).to_move()
    }

    fn letters(&self) -> &'static str {
        "the capitals A to L, each alone or followed by 2, ' or 2'"
    }
}

impl Sequence {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Ok(Self::of_moves(&notation::parse(&Letters, text)?))
    }

    pub fn of_moves(moves: &[Move]) -> Self {
        Self(moves.iter().copied().map(Turn::of_move).collect())
    }

    pub fn moves(&self) -> Vec<Move> {
        self.0.iter().copied().map(Turn::to_move).collect()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// What it does to the super puzzle.
    pub fn effect(&self) -> Transformation {
        let mut effect = SUPER.identity();
        self.0.iter().for_each(|turn| SUPER.append(&mut effect, turn.effect()));
        effect
    }

    pub fn inverse(&self) -> Self {
        Self(self.0.iter().rev().map(|turn| turn.inverse()).collect())
    }

    pub fn rotated(&self, rotation: Address) -> Self {
        Self(self.0.iter().map(|turn| turn.rotated(rotation)).collect())
    }

    /// Itself, its mirror image, its inverse, and the inverse of its mirror image.
    pub fn genera(&self) -> [Self; 4] {
        let mirrored = Self(self.0.iter().map(|turn| turn.mirrored()).collect());
        [self.clone(), mirrored.clone(), self.inverse(), mirrored.inverse()]
    }

    /// One of its 240 images: each of [`Self::genera`] at each address in turn.
    pub fn image(&self, index: usize) -> Self {
        self.genera()[index / 60].rotated(Address::all().nth(index % 60).unwrap_or_default())
    }
}

/// What only the macro search needs.
#[cfg(any(test, feature = "internals"))]
impl Sequence {
    /// This, then `next`, with turns of one face merged where they meet.
    pub fn then(mut self, next: &Self) -> Self {
        for &turn in &next.0 {
            let before = self.0.pop_if(|last| last.face() == turn.face()).map_or(0, Turn::fifths);
            let fifths = (before + turn.fifths()) % 5;
            self.0.extend((fifths > 0).then(|| Turn::new(turn.face(), fifths)));
        }
        self
    }

    /// A sequence as long whose effect is this one's followed by `rotation`, if one can be had by
    /// turning the other half at some steps.
    pub fn ending_rotated(&self, rotation: Address) -> Option<Self> {
        // For each way that the puzzle may be held so far, one way of getting there.
        let mut reached = vec![(Address::default(), Self::default())];
        for turn in &self.0 {
            // The same amount of the other half gives the same state, up to a rotation.
            let opposite = Turn::new(turn.face() ^ 3, turn.fifths());
            let drift = Address::of_first_pentagon(&Self(vec![turn.inverse(), opposite]).effect());
            let mut next: Vec<(Address, Self)> = Vec::new();
            for (held, sequence) in reached {
                for (turn, now_held) in [(*turn, held), (opposite, drift.then(held))] {
                    if next.iter().all(|(other, _)| *other != now_held) {
                        next.push((now_held, Self([&sequence.0[..], &[turn.rotated(held)]].concat())));
                    }
                }
            }
            reached = next;
        }
        reached.into_iter().find(|(held, _)| *held == rotation).map(|(_, sequence)| sequence)
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(Turn::to_string).collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_merges_and_cancels_turns() {
        let [first, next] = ["A B2 C", "C' B D"].map(|text| Sequence::parse(text).unwrap());
        assert_eq!(first.then(&next).to_string(), "A B2' D");
    }

    #[test]
    fn turning_other_halves_reaches_every_rotation() {
        let sequence = Sequence::parse("[A, B2] [E: I' K] C G2 J F").unwrap();
        for rotation in Address::all() {
            let rotated = sequence.ending_rotated(rotation).unwrap();
            assert_eq!(rotated.len(), sequence.len());
            assert_eq!(rotated.effect(), SUPER.compose(&sequence.effect(), rotation.effect()));
        }
    }
}
