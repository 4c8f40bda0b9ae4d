//! The cube's competition events, and links that play its solutions in Twizzle.

use super::model::SizedCube;
use super::notation::inverse;
use crate::capabilities::Speedcubing;
use crate::model::{AnyState, Move, Puzzle};
use crate::store::InputError;

impl<const N: usize> Speedcubing for SizedCube<N> {
    fn has_event(&self, event_id: &str) -> bool {
        event_id.starts_with(&N.to_string().repeat(3))
    }

    fn twizzle_link(
        &self,
        start: &AnyState,
        scramble: &[Move],
        solution: &[Move],
    ) -> Result<String, InputError> {
        let start = start.downcast();
        if self.is_solved(start) {
            return Ok(self.link_to(scramble, solution));
        }

        // A link cannot hold stickers, but undoing a whole solution leads to the same position.
        if !self.is_solved(&self.after(start, &[scramble, solution].concat())?) {
            return Err(InputError::new("a link needs turns that lead to this position: solve it first"));
        }
        // With no solution loaded, the user's own turns are what solved it.
        let solution = if solution.is_empty() { scramble } else { solution };
        let undoing: Vec<Move> = solution.iter().rev().copied().map(inverse).collect();
        Ok(self.link_to(&undoing, solution))
    }
}

impl<const N: usize> SizedCube<N> {
    fn link_to(&self, setup: &[Move], solution: &[Move]) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        // The 3x3x3 is Twizzle's default.
        if N != 3 {
            query.append_pair("puzzle", Self::DIMENSIONS);
        }
        query.append_pair("setup-alg", &self.format_moves(setup));
        query.append_pair("alg", &self.format_moves(solution));
        format!("https://alpha.twizzle.net/edit/?{}", query.finish())
    }
}
