//! The capability of a puzzle whose errors are numbered as its other solvers number them.

use crate::store::InputError;

pub(crate) trait ErrorCodes: Send + Sync {
    /// The `error.code` of a record which proves that no solution is within the length limit.
    fn none_within_length(&self) -> u8;

    /// Whether the text that was refused has the form of a state, though of an impossible one.
    fn is_impossible_state(&self, refusal: &InputError) -> bool;
}
