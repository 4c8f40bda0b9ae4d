//! Permutations with twists: the states and the movements of every twisty puzzle.

use std::ops::Range;

use rand::Rng as _;
use rand::seq::SliceRandom;

use crate::model::Rng;

/// Pieces that can take each other's places. Pieces and places share one numbering.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Orbit {
    /// In the plural.
    pub name: &'static str,
    pub pieces: Range<usize>,
    /// How many ways a piece can sit in one place; 1 where its twist does not count.
    pub twists: u8,
}

/// Where each piece is, and how it is twisted there. A movement is the state that it makes from solved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Arrangement {
    pub places: Vec<u8>,
    pub twists: Vec<u8>,
}

/// All of a puzzle's orbits, in the order of their pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Orbits(pub Vec<Orbit>);

impl Orbit {
    pub fn is_even(&self, state: &Arrangement) -> bool {
        let places = &state.places[self.pieces.clone()];
        let inversions =
            |(index, place): (usize, &u8)| places[..index].iter().filter(|other| *other > place).count();
        places.iter().enumerate().map(inversions).sum::<usize>().is_multiple_of(2)
    }

    pub fn twist_sum(&self, state: &Arrangement) -> u8 {
        state.twists[self.pieces.clone()].iter().fold(0, |sum, twist| (sum + twist) % self.twists)
    }

    /// Gives the orbit's pieces any places and twists, reachable or not, all equally likely.
    pub fn shuffle(&self, state: &mut Arrangement, rng: &mut Rng) {
        state.places[self.pieces.clone()].shuffle(rng);
        state.twists[self.pieces.clone()].fill_with(|| rng.random_range(0..self.twists));
    }

    /// Changes the last piece's twist so that the twists sum to 0.
    pub fn balance_twists(&self, state: &mut Arrangement) {
        let (sum, last) = (self.twist_sum(state), self.pieces.end - 1);
        state.twists[last] = (state.twists[last] + self.twists - sum) % self.twists;
    }
}

impl Orbits {
    pub fn piece_count(&self) -> usize {
        self.0.last().map_or(0, |orbit| orbit.pieces.end)
    }

    pub fn identity(&self) -> Arrangement {
        let count = self.piece_count();
        Arrangement { places: (0..count as u8).collect(), twists: vec![0; count] }
    }

    /// Makes the movement `then` on `state`.
    pub fn apply(&self, state: &mut Arrangement, then: &Arrangement) {
        for orbit in &self.0 {
            for piece in orbit.pieces.clone() {
                let place = usize::from(state.places[piece]);
                state.places[piece] = then.places[place];
                state.twists[piece] = (state.twists[piece] + then.twists[place]) % orbit.twists;
            }
        }
    }

    pub fn compose(&self, first: &Arrangement, then: &Arrangement) -> Arrangement {
        let mut state = first.clone();
        self.apply(&mut state, then);
        state
    }

    pub fn inverse(&self, state: &Arrangement) -> Arrangement {
        let mut inverse = state.clone();
        for orbit in &self.0 {
            for piece in orbit.pieces.clone() {
                let place = usize::from(state.places[piece]);
                inverse.places[place] = piece as u8;
                inverse.twists[place] = (orbit.twists - state.twists[piece]) % orbit.twists;
            }
        }
        inverse
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::seeded;

    #[test]
    fn arrangements_form_a_group_with_parity_and_twist_as_homomorphisms() {
        let orbits = Orbits(vec![
            Orbit { name: "fives", pieces: 0..6, twists: 5 },
            Orbit { name: "threes", pieces: 6..15, twists: 3 },
        ]);
        let mut rng = seeded(1);
        for _ in 0..200 {
            let [a, b, c] = [(); 3].map(|()| {
                let mut state = orbits.identity();
                orbits.0.iter().for_each(|orbit| orbit.shuffle(&mut state, &mut rng));
                state
            });
            let ab = orbits.compose(&a, &b);
            assert_eq!(orbits.compose(&ab, &c), orbits.compose(&a, &orbits.compose(&b, &c)));
            assert_eq!(orbits.compose(&a, &orbits.inverse(&a)), orbits.identity());
            assert_eq!(orbits.compose(&orbits.identity(), &a), a);
            for orbit in &orbits.0 {
                assert_eq!(orbit.is_even(&ab), orbit.is_even(&a) == orbit.is_even(&b));
                assert_eq!(orbit.twist_sum(&ab), (orbit.twist_sum(&a) + orbit.twist_sum(&b)) % orbit.twists);
            }
        }
    }
}
