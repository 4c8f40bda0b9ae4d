//! The board on show, with all that is worked out once for it.

use std::sync::Arc;

use crate::app::View;
use crate::capabilities::{Tray, TrayContents};
use crate::lab::AnyPuzzle;
use crate::scene::Net;

pub(super) struct ShownBoard {
    pub puzzle: AnyPuzzle,
    pub tray: Arc<dyn Tray>,
    /// As text.
    pub state: String,
    pub contents: TrayContents,
    pub net: Net,
}

impl ShownBoard {
    /// Follows a solver that is being watched, and otherwise the move stack. `last` is kept if it is
    /// still right. `None` if the puzzle has no tray.
    pub fn update(last: Option<Self>, view: &View) -> Option<Self> {
        let puzzle = view.puzzle;
        let tray = puzzle.capabilities().get::<dyn Tray>()?;
        let shown = match &view.display.preview {
            Some(preview) => &preview.state,
            None => view.stack.state(),
        };

        let state = puzzle.format_state(shown);
        if last.as_ref().is_some_and(|last| last.is_of(puzzle) && last.state == state) {
            return last;
        }

        let contents = tray.contents(shown);
        let net = puzzle.shape().net(view.display.design, shown);
        Some(Self { puzzle: puzzle.clone(), tray, state, contents, net })
    }

    pub fn is_of(&self, puzzle: &AnyPuzzle) -> bool {
        Arc::ptr_eq(&self.puzzle, puzzle)
    }

    pub fn piece_on(&self, site: u32) -> Option<u32> {
        self.contents.sites.get(site as usize)?.piece
    }
}
