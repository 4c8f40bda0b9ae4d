//! A triangular tile, and the patterns along its sides.

use rand::Rng as _;

use crate::model::Rng;

/// A tile can lie in this many ways on a place, each a third of a turn from the last.
pub(super) const TURNS: usize = 3;
/// The longest side that a [`SidePattern`] holds.
pub(super) const MAX_SEGMENTS: usize = 8;
pub(super) const PATTERN_COUNT: usize = 1 << MAX_SEGMENTS;

/// The segments of one side, read clockwise from the highest bit used. A set bit is red.
pub(super) type SidePattern = u8;

/// The pattern read from its other end: the only one that matches it.
pub(super) fn reversed(pattern: SidePattern, segments: usize) -> SidePattern {
    pattern.reverse_bits() >> (MAX_SEGMENTS - segments)
}

pub(super) fn pattern_text(pattern: SidePattern, segments: usize) -> String {
    format!("{pattern:0segments$b}")
}

/// The sides of a triangle after `turn` clockwise thirds of a turn.
pub(super) fn turned<T: Copy>(sides: [T; 3], turn: usize) -> [T; 3] {
    let [first, second, third] = sides;
    match turn % TURNS {
        0 => sides,
        1 => [third, first, second],
        _ => [second, third, first],
    }
}

/// The same for tiles that look alike once turned, and for no others.
pub(super) fn kind_of(sides: [SidePattern; 3]) -> [SidePattern; 3] {
    sides.min(turned(sides, 1)).min(turned(sides, 2))
}

/// Whether every turn of the tile looks the same.
pub(super) fn is_symmetric(sides: [SidePattern; 3]) -> bool {
    sides == turned(sides, 1)
}

/// A number below `bound`. It is drawn as a `u32`, so that a seed gives the same on every platform.
pub(super) fn random_below(bound: usize, rng: &mut Rng) -> usize {
    rng.random_range(0..bound as u32) as usize
}

pub(super) fn random_turn(rng: &mut Rng) -> usize {
    random_below(TURNS, rng)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tile {
    pub name: String,
    /// Clockwise. Side `i` runs from corner `i` to the next.
    pub sides: [SidePattern; 3],
}
