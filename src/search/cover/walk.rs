//! One thread's way through the tree: where it is, and whom it tells.

use super::Cover;
use crate::solver::{Halt, Probe};

/// Why a partial solution cannot be completed. These index a solver's cut causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeadEnd {
    /// No option is left for a cell that must be covered.
    Cell,
    /// Too few options are left for a group.
    Group,
    /// More cells are beyond covering than may stay empty.
    Gaps,
}

pub(super) type Visit<'a> = dyn FnMut(&mut Probe<'_>, &[u32]) -> Result<(), Halt> + 'a;

pub(crate) struct Walk<'a, 'p> {
    pub(super) cover: &'a Cover,
    pub(super) probe: &'a mut Probe<'p>,
    /// The options from the root to here.
    pub(super) taken: Vec<u32>,
    /// When none are left the walk halts with [`Halt::NodeLimit`].
    pub(super) nodes_left: u64,
    /// Whether `visit` looks at its options. If not, it may be given only some of them.
    pub(super) needs_options: bool,
    pub(super) visit: &'a mut Visit<'a>,
}

impl Walk<'_, '_> {
    /// Counts a node that lies `below` options under `taken`; `rest` names those if asked.
    #[inline(always)]
    pub(super) fn expand(&mut self, below: usize, rest: impl FnOnce() -> Vec<u32>) -> Result<(), Halt> {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(Halt::NodeLimit)?;
        let (cover, taken) = (self.cover, &self.taken);
        self.probe.expand(taken.len() + below, || [cover.moves(taken), cover.moves(&rest())].concat())
    }

    /// Counts a child that is dropped at once, `below` options under `taken`.
    #[inline(always)]
    pub(super) fn cut(&mut self, below: usize, cause: DeadEnd) {
        self.probe.cut((self.taken.len() + below).saturating_sub(1), cause as usize, 1);
    }

    /// Reports the solution that is `taken` and `rest`.
    pub(super) fn solved(&mut self, rest: &[u32]) -> Result<(), Halt> {
        let depth = self.taken.len();
        self.taken.extend(rest);
        let result = (self.visit)(self.probe, &self.taken);
        self.taken.truncate(depth);
        result
    }
}
