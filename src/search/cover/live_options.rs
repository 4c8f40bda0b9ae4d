//! What the search tree needs from a structure that keeps the options.

use super::open_items::OpenItems;
use super::traversal::CoverTraversal;
use crate::solver::Halt;

/// Which item a node branches on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BranchRule {
    /// The cell or group that gives the fewest children.
    Fewest,
    /// The first open cell.
    FirstCell,
    /// The first group that must give another option.
    FirstGroup,
}

/// The options that are still *live*, which means that they fit with those taken, listed by item.
/// Changes must be undone in reverse order.
pub(crate) trait LiveOptions: Clone + Send + Sync {
    /// How many live options an open item has. Counting may stop once it reaches `enough`.
    fn count(&self, item: usize, enough: u32) -> u32;

    /// An open item's next live option, in ascending order. `cursor` starts at 0, and what it means
    /// after that is the structure's own affair.
    fn next(&self, item: usize, cursor: &mut u32) -> Option<u32>;

    /// All of an open item's live options, in ascending order.
    fn of_item(&self, item: usize) -> impl Iterator<Item = u32> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next(item, &mut cursor))
    }

    /// Removes every option that has this item.
    fn close(&mut self, item: usize);

    fn reopen(&mut self, item: usize);

    /// Removes one live option.
    fn hide(&mut self, option: u32);

    fn unhide(&mut self, option: u32);

    /// Searches everything below the current node by some faster means. Returns `false`, having
    /// done nothing, if it has none for this node.
    fn search_subtree(
        &mut self,
        _open: &OpenItems,
        _rule: BranchRule,
        _traversal: &mut CoverTraversal,
    ) -> Result<bool, Halt> {
        Ok(false)
    }
}
