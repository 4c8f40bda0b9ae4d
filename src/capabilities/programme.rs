//! The capability of a puzzle that can be stated as an integer programme.

use std::io::{self, Write};

/// The model files that MILP solvers read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ModelFormat {
    Lp,
    Mps,
}

impl ModelFormat {
    /// Each with its file extension.
    pub const ALL: [(&str, Self); 2] = [("lp", Self::Lp), ("mps", Self::Mps)];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ModelSize {
    pub binaries: usize,
    pub constraints: usize,
}

pub(crate) trait Programme: Send + Sync {
    /// Writes the model of the whole puzzle.
    fn export(&self, format: ModelFormat, out: &mut dyn Write) -> io::Result<ModelSize>;
}
