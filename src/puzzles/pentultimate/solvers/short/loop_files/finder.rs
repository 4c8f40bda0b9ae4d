//! Finds the loops that ship. A loop is a skeleton of the solved puzzle, so the pentagon search
//! lists them all. Of each class under symmetry, inverse and cyclic shift, only the first in
//! dictionary order is kept.

use std::array::from_fn;

use crate::puzzles::pentultimate::pentagon_search::PentagonVisitor;
use crate::puzzles::pentultimate::solvers::short::group::{GROUP, IDENTITY};
use crate::puzzles::pentultimate::solvers::short::loops::{
    MAX_LOOP_TURNS, effect, shifts_and_inverses, turn_before_first,
};
use crate::puzzles::pentultimate::solvers::short::pentagon_table::PentagonTable;
use crate::puzzles::pentultimate::turn_code::{self, TURN_CODES, TurnCode, axis, inverse};
use crate::solver::{Halt, Probe};

/// By its length, the most triangles that a loop of the super puzzle may disturb and still be of use.
const MAX_DISTURBED: [usize; MAX_LOOP_TURNS + 1] =
    [20, 20, 20, 20, 20, 20, 20, 20, 20, 16, 16, 16, 16, 15, 14, 12, 12];

/// The name and the text of each loop file, found afresh.
#[cfg(feature = "internals")]
pub(crate) fn regenerate_loop_files(
    cache: &crate::solver::TableCache,
    probe: &mut Probe,
) -> Result<Vec<(&'static str, String)>, Halt> {
    use crate::puzzles::pentultimate::Pentultimate;
    use crate::puzzles::pentultimate::solvers::short::pentagon_table;

    let mut files = Vec::new();
    for (name, puzzle, max_turns) in [
        ("loops.txt", Pentultimate::new(), MAX_LOOP_TURNS),
        ("loops-plain.txt", Pentultimate::plain(), super::MAX_PLAIN_TURNS),
    ] {
        let pentagons = pentagon_table::open(&puzzle, true, cache, probe)?;
        files.push((name, file_text(&find(&pentagons, max_turns, probe)?)));
    }
    Ok(files)
}

fn file_text(loops: &[Vec<TurnCode>]) -> String {
    let mut text =
        "# Words that restore the pentagons, one of each class. Generated: see docs/solvers/short.md.\n#"
            .to_owned();
    for turn in turn_code::all() {
        text.push_str(&format!(" {}={}", char::from(super::FIRST_LETTER + turn), turn_code::decode(turn)));
    }
    text.push('\n');

    for turns in loops {
        text.extend(turns.iter().map(|turn| char::from(super::FIRST_LETTER + turn)));
        text.push('\n');
    }
    text
}

/// The first loop of each useful class of up to `max_turns` turns, by length and then in order.
pub(crate) fn find(
    pentagons: &PentagonTable,
    max_turns: usize,
    probe: &mut Probe,
) -> Result<Vec<Vec<TurnCode>>, Halt> {
    let canonical_pairs =
        from_fn(|first| from_fn(|second| GROUP.canonical_pair(first as TurnCode, second as TurnCode)));
    let max_disturbed: &[usize] =
        if pentagons.hash.is_plain { &super::MAX_DISTURBED_IN_LOOP_INDEX } else { &MAX_DISTURBED };
    let mut collector = LoopCollector { canonical_pairs, max_disturbed, loops: Vec::new(), probe };
    let solved = pentagons.hash.pentagons_of(GROUP.symmetry(IDENTITY));

    for prefix in GROUP.canonical_prefixes() {
        if collector.allows(&prefix[..2], prefix[2]) {
            for length in prefix.len()..=max_turns {
                pentagons.list(&solved, &prefix, length, &mut collector)?;
            }
        }
    }

    // Each length was listed in order, and this sort is stable.
    collector.loops.sort_by_key(Vec::len);
    Ok(collector.loops)
}

struct LoopCollector<'a, 'run> {
    /// The canonical image of every two turns.
    canonical_pairs: [[[TurnCode; 2]; TURN_CODES]; TURN_CODES],
    /// By a loop's length.
    max_disturbed: &'static [usize],
    loops: Vec<Vec<TurnCode>>,
    probe: &'a mut Probe<'run>,
}

impl PentagonVisitor for LoopCollector<'_, '_> {
    fn expand(&mut self, path: &[TurnCode], _looked_up: u32, _refused: u32) -> Result<(), Halt> {
        self.probe.expand(path.len(), Vec::new)
    }

    /// A shift can bring any two neighbouring turns to the front, and the inverse has them
    /// backwards. So the first loop of a class holds no pair that comes before its opening pair.
    fn allows(&self, path: &[TurnCode], next: TurnCode) -> bool {
        let last = path[path.len() - 1];
        let forwards = self.canonical_pairs[usize::from(last)][usize::from(next)];
        let backwards = self.canonical_pairs[usize::from(inverse(next))][usize::from(inverse(last))];
        forwards.min(backwards) >= [path[0], path[1]]
    }

    fn found(&mut self, turns: &[TurnCode]) -> Result<(), Halt> {
        let is_useful = effect(turns).disturbed_count() <= self.max_disturbed[turns.len()];
        // The index makes conjugates for itself, from the shorter loop inside them.
        let is_conjugate = axis(turn_before_first(turns)) == axis(turns[0]);

        if is_useful && !is_conjugate && is_first_of_its_class(turns) {
            self.loops.push(turns.to_vec());
        }
        Ok(())
    }
}

fn is_first_of_its_class(turns: &[TurnCode]) -> bool {
    shifts_and_inverses(turns).iter().all(|other| GROUP.canonical_image(other).as_slice() >= turns)
}

#[cfg(test)]
mod tests {
    use super::super::{SUPER_LOOPS, shipped};

    #[test]
    fn the_shipped_loops_are_written_as_they_were_read() {
        assert!(super::file_text(&shipped(false, usize::MAX)).lines().eq(SUPER_LOOPS.lines()));
    }
}
