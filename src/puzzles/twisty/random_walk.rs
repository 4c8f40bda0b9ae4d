//! A seeded random walk, whose states are as good as uniform.

use rand::Rng as _;

use super::space::TwistySpace;
use crate::model::{Rng, seeded};
use crate::search::move_space::MoveSpace;

/// The moves between one state and the next.
const STRIDE: usize = 8;
/// The strides that take the walk well away from solved before it is used.
const FIRST_STRIDES: usize = 100;

pub(super) struct RandomWalk<'a> {
    space: &'a TwistySpace,
    state: Vec<u8>,
    scratch: Vec<u8>,
    rng: Rng,
}

impl<'a> RandomWalk<'a> {
    pub fn new(space: &'a TwistySpace) -> Self {
        let mut walk =
            Self { space, state: space.goal().to_vec(), scratch: space.goal().to_vec(), rng: seeded(0) };
        walk.skip(FIRST_STRIDES);
        walk
    }

    pub fn next_state(&mut self) -> &[u8] {
        self.skip(1);
        &self.state
    }

    pub fn skip(&mut self, strides: usize) {
        for _ in 0..strides * STRIDE {
            let mv = self.rng.random_range(0..self.space.move_count() as u32);
            self.space.apply(&self.state, mv as usize, &mut self.scratch);
            std::mem::swap(&mut self.state, &mut self.scratch);
        }
    }
}
