//! The capability of opening another program's saves.

use glam::Quat;

use crate::model::{AnyState, Solution};
use crate::store::InputError;

/// Another program's save, in this puzzle's terms.
pub(crate) struct ImportedSave {
    /// The state before the first move.
    pub start: AnyState,
    /// Every move, the redo tail included.
    pub history: Solution,
    /// How many of the moves have been made.
    pub cursor: usize,
    pub world_from_view: Option<Quat>,
}

pub(crate) trait ForeignSaves: Send + Sync {
    /// `extension` is `bc`, `json`, `json5` or `ron`. `None` if the file is not that program's.
    fn import(&self, bytes: &[u8], extension: &str) -> Option<Result<ImportedSave, InputError>>;
}
