//! The loops that ship with the program. A file has one on each line, with a letter for each turn.

#[cfg(any(test, feature = "internals"))]
pub(super) mod finder;

use crate::puzzles::pentultimate::turn_code::TurnCode;

const SUPER_LOOPS: &str = include_str!("../../../../../../resources/pentultimate/loops.txt");
const PLAIN_LOOPS: &str = include_str!("../../../../../../resources/pentultimate/loops-plain.txt");

/// The letter of turn code 0.
const FIRST_LETTER: u8 = b'a';

/// The plain puzzle has too many longer loops to search, so past this it borrows the super puzzle's.
const MAX_PLAIN_TURNS: usize = 12;

/// By its length, the most triangles that a loop may disturb and still pay where four of its turns cancel. The plain
/// puzzle ships no others.
pub(super) const MAX_DISTURBED_IN_LOOP_INDEX: [usize; 15] =
    [20, 20, 20, 20, 20, 20, 20, 20, 20, 16, 14, 14, 12, 12, 10];

/// The files that a puzzle's loops come from.
pub(super) fn text(is_plain: bool) -> Vec<&'static str> {
    if is_plain { vec![PLAIN_LOOPS, SUPER_LOOPS] } else { vec![SUPER_LOOPS] }
}

/// One loop of each class under symmetry, inverse and cyclic shift, from the shortest up to `max_turns` turns.
pub(super) fn shipped(is_plain: bool, max_turns: usize) -> Vec<Vec<TurnCode>> {
    let is_short_enough = |turns: &Vec<TurnCode>| turns.len() <= max_turns;
    if is_plain {
        let borrowed = parse(SUPER_LOOPS).filter(|turns| turns.len() > MAX_PLAIN_TURNS);
        parse(PLAIN_LOOPS).chain(borrowed).take_while(is_short_enough).collect()
    } else {
        parse(SUPER_LOOPS).take_while(is_short_enough).collect()
    }
}

fn parse(text: &str) -> impl Iterator<Item = Vec<TurnCode>> {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.bytes().map(|letter| letter - FIRST_LETTER).collect())
}
