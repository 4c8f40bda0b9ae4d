//! What the pentagon search needs to know about states, and how their keys get into the filters.

use super::bloom::{BloomFilter, BloomKey};
use crate::puzzles::pentultimate::turn_code::{self, TURN_CODES, TurnCode, successors};

/// A way to hold the pentagons, to turn them and to hash them.
///
/// States that share a key on purpose, as symmetric states may, must be equally far from solved.
pub(crate) trait PentagonHash {
    type State: Copy;
    type Key: BloomKey;

    fn after(&self, state: &Self::State, turn: TurnCode) -> Self::State;

    fn is_solved(&self, state: &Self::State) -> bool;

    /// For each turn, the key of the state that it leads to. `path` ends with the turn that led to
    /// `state`, and only the keys of its successors are read.
    fn child_keys(&self, state: &Self::State, path: &[TurnCode]) -> [Self::Key; TURN_CODES];

    fn after_all(&self, state: &Self::State, turns: &[TurnCode]) -> Self::State {
        turns.iter().fold(*state, |state, turn| self.after(&state, *turn))
    }

    /// Enters a solved state in the first of `filters`, and its descendants in the others.
    fn insert_goal(&self, goal: &Self::State, filters: &[BloomFilter], words: &mut [u64]) {
        // Keys are made for children only, so the goal is reached as the child of a neighbour.
        let away = 0;
        let neighbour = self.after(goal, away);
        let key = self.child_keys(&neighbour, &[])[usize::from(turn_code::inverse(away))];
        filters[0].insert(words, key);

        self.insert_descendants(goal, &[], &filters[1..], words);
    }

    /// Enters the children of `state` in the first of `filters`, their children in the second, and
    /// so on. `path` ends with the turn that led to `state`.
    fn insert_descendants(
        &self,
        state: &Self::State,
        path: &[TurnCode],
        filters: &[BloomFilter],
        words: &mut [u64],
    ) {
        let [filter, deeper_filters @ ..] = filters else { return };

        let keys = self.child_keys(state, path);
        for turn in successors(path) {
            filter.insert(words, keys[usize::from(turn)]);
        }

        if !deeper_filters.is_empty() {
            for turn in successors(path) {
                self.insert_descendants(&self.after(state, turn), &[turn], deeper_filters, words);
            }
        }
    }
}
