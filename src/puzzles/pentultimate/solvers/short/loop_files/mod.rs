//! The loops that ship with the program: one a line, with a letter from `a` for each step.

#[cfg(any(test, feature = "internals"))]
pub(super) mod finder;

use super::group::Step;

const SUPER: &str = include_str!("../../../../../../resources/pentultimate/loops.txt");
const PLAIN: &str = include_str!("../../../../../../resources/pentultimate/loops-plain.txt");

/// The plain puzzle has too many longer loops to search, so past this it borrows the super puzzle's.
const LONGEST_PLAIN: usize = 12;

/// One loop of each class under symmetry, inverse and cyclic shift, shortest first.
pub(super) fn shipped(is_plain: bool) -> Vec<Vec<Step>> {
    if is_plain {
        parse(PLAIN).chain(parse(SUPER).filter(|word| word.len() > LONGEST_PLAIN)).collect()
    } else {
        parse(SUPER).collect()
    }
}

fn parse(text: &str) -> impl Iterator<Item = Vec<Step>> {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.bytes().map(|letter| letter - b'a').collect())
}
