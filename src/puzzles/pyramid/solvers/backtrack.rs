//! Depth-first search over a [`Partial`] board. Solvers differ only in how they choose the next tile.

use super::partial::Partial;
use super::{ADDED, REMOVED, TURNED};
use crate::solver::{Halt, Probe};

/// The one cause of a cut: a tile that does not match a neighbour.
pub(super) const MISMATCH: usize = 0;

pub(super) fn cut_causes() -> Vec<String> {
    vec!["mismatch".to_owned()]
}

pub(super) trait Chooser {
    /// Whether it lays tiles without looking, so that each must be checked where it lies.
    const IS_BLIND: bool;

    /// Begins on the board's next place, and returns how many ways it rules out there. It has been
    /// called for every shorter part of the board's path.
    fn enter(&mut self, board: &Partial) -> u64;

    /// The next way to try on that place. The turns of one kind come together.
    fn next(&mut self, board: &Partial) -> Option<usize>;
}

/// Visits every board that extends the present one, which is left as it was unless the search is halted.
pub(super) fn search<C: Chooser>(
    board: &mut Partial,
    chooser: &mut C,
    probe: &mut Probe,
    mut on_solution: impl FnMut(&Partial, &mut Probe) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let floor = board.depth();
    if board.is_full() {
        return on_solution(board, probe);
    }
    probe.cut(floor, MISMATCH, chooser.enter(board));
    // The kind that was last tried on the next place. To a watcher it still lies there.
    let mut lying: Option<usize> = None;
    loop {
        let depth = board.depth();
        if let Some(way) = chooser.next(board) {
            board.push(way);
            probe.expand(depth + 1, || board.moves())?;
            let is_turn = lying == Some(way / 3);
            probe.count(TURNED, u64::from(is_turn));
            probe.count(ADDED, u64::from(!is_turn));
            probe.count(REMOVED, u64::from(!is_turn && lying.is_some()));
            if C::IS_BLIND && !board.fits(depth, way) {
                // A dead end. It was counted as a node, so it is no cut, and it has no children.
            } else if board.is_full() {
                on_solution(board, probe)?;
            } else {
                probe.cut(depth + 1, MISMATCH, chooser.enter(board));
                lying = None;
                continue;
            }
        } else {
            probe.count(REMOVED, u64::from(lying.is_some()));
            if depth == floor {
                return Ok(());
            }
        }
        lying = board.path.last().map(|way| usize::from(*way) / 3);
        board.pop();
    }
}
