//! Finds the loops that ship: they are the skeletons of the solved puzzle.

use std::array::from_fn;
use std::collections::BTreeSet;

use super::super::group::{GROUP, STEPS, Step, axis, inverse};
use super::super::loops::{doubled, effect};
use super::super::skeletons::{Skeletons, Visitor};
use crate::solver::{Halt, Probe};

/// By length, the most triangles that a loop may disturb and still be of use.
const MOST_WRONG: [usize; 15] = [20, 20, 20, 20, 20, 20, 20, 20, 20, 16, 14, 14, 12, 12, 10];

/// The name and the text of each loop file, found afresh.
#[cfg(feature = "internals")]
pub(crate) fn regenerate_loop_files(
    cache: &crate::solver::TableCache,
    probe: &mut Probe,
) -> Result<Vec<(&'static str, String)>, Halt> {
    use crate::puzzles::pentultimate::Pentultimate;

    let letters = GROUP.turns.iter().zip('a'..).map(|(turn, letter)| format!(" {letter}={turn}"));
    let heading = format!(
        "# Words that restore the pentagons, one of each class. Generated: see docs/solvers/short.md.\n#{}\n",
        letters.collect::<String>()
    );
    let mut files = Vec::new();
    for (name, puzzle, longest) in [
        ("loops.txt", Pentultimate::new(), MOST_WRONG.len() - 1),
        ("loops-plain.txt", Pentultimate::plain(), super::LONGEST_PLAIN),
    ] {
        let (skeletons, mut text) = (Skeletons::shared(&puzzle, cache, probe)?, heading.clone());
        for word in find(&skeletons, longest, probe)? {
            text.extend(word.iter().map(|step| char::from(b'a' + step)).chain(['\n']));
        }
        files.push((name, text));
    }
    Ok(files)
}

/// The least word of each class of useful loops of up to `longest` turns.
pub(in super::super) fn find(
    skeletons: &Skeletons,
    longest: usize,
    probe: &mut Probe,
) -> Result<Vec<Vec<Step>>, Halt> {
    let opening = |pair: [Step; 2]| {
        let mut image = GROUP.image(GROUP.to_opening(pair[0], pair[1])[0], pair);
        from_fn(|_| image.next().unwrap_or(0))
    };
    let openings = from_fn(|first| from_fn(|second| opening([first as Step, second as Step])));
    let mut finder = Finder { openings, loops: BTreeSet::new(), probe };
    let solved = skeletons.pentagons_of(&GROUP.symmetries[0]);
    for stem in GROUP.stems() {
        if finder.allows(&stem[..2], stem[2]) {
            (stem.len()..=longest)
                .try_for_each(|length| skeletons.list(solved, &stem, length, &mut finder))?;
        }
    }
    Ok(finder.loops.into_iter().map(|(_, word)| word).collect())
}

struct Finder<'a, 'run> {
    /// The least image of each two turns.
    openings: [[[Step; 2]; STEPS]; STEPS],
    loops: BTreeSet<(usize, Vec<Step>)>,
    probe: &'a mut Probe<'run>,
}

impl Visitor for Finder<'_, '_> {
    fn expand(&mut self, word: &[Step], _probed: u32, _refused: u32) -> Result<(), Halt> {
        self.probe.expand(word.len(), Vec::new)
    }

    /// A class's least word begins with the least of its pairs of turns, read either way.
    fn allows(&self, word: &[Step], next: Step) -> bool {
        let opening = |first: Step, second: Step| self.openings[usize::from(first)][usize::from(second)];
        let last = word[word.len() - 1];
        opening(last, next).min(opening(inverse(next), inverse(last))) >= [word[0], word[1]]
    }

    fn found(&mut self, word: &[Step]) -> Result<(), Halt> {
        let length = word.len();
        if effect(word).wrong() > MOST_WRONG[length] {
            return Ok(());
        }
        let doubled = doubled(word);
        let is_no_less = |shifted: &[Step]| {
            let image = |symmetry| GROUP.image(symmetry, shifted.iter().copied());
            GROUP
                .to_opening(shifted[0], shifted[1])
                .into_iter()
                .all(|symmetry| image(symmetry).ge(word.iter().copied()))
        };
        let is_conjugate = axis(doubled[0][length - 1]) == axis(doubled[0][length]);
        if !is_conjugate && doubled.iter().flat_map(|twice| twice.windows(length)).all(is_no_less) {
            self.loops.insert((length, word.to_vec()));
        }
        Ok(())
    }
}
