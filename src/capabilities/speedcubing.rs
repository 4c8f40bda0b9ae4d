//! The capability of puzzles that competitions and cubers' web sites know.

use crate::model::{AnyState, Move};
use crate::store::InputError;

pub(crate) trait Speedcubing: Send + Sync {
    /// Whether the scrambles of this WCA event, such as `333bf`, are for this puzzle.
    fn has_event(&self, event_id: &str) -> bool;

    /// A Twizzle link that plays `solution` from where `scramble` leaves the state `start`.
    fn twizzle_link(
        &self,
        start: &AnyState,
        scramble: &[Move],
        solution: &[Move],
    ) -> Result<String, InputError>;
}
