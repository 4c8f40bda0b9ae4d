//! A triangular tile, and the patterns along its sides.

/// The longest side that a [`Pattern`] holds.
pub(super) const MAX_SEGMENTS: usize = 8;

/// The segments of one side, read clockwise from the highest bit used. A set bit is red.
pub(super) type Pattern = u8;

/// The pattern read from its other end: the only one that matches it.
pub(super) fn reversed(pattern: Pattern, segments: usize) -> Pattern {
    pattern.reverse_bits() >> (MAX_SEGMENTS - segments)
}

pub(super) fn pattern_text(pattern: Pattern, segments: usize) -> String {
    format!("{pattern:0segments$b}")
}

/// The sides of a triangle after `turn` clockwise thirds of a turn.
pub(super) fn turned<T: Copy>(sides: [T; 3], turn: usize) -> [T; 3] {
    let [first, second, third] = sides;
    match turn % 3 {
        0 => sides,
        1 => [third, first, second],
        _ => [second, third, first],
    }
}

/// The same for tiles that look alike once turned, and for no others.
pub(super) fn kind_of(sides: [Pattern; 3]) -> [Pattern; 3] {
    sides.min(turned(sides, 1)).min(turned(sides, 2))
}

/// Whether every turn of the tile looks the same.
pub(super) fn is_symmetric(sides: [Pattern; 3]) -> bool {
    sides == turned(sides, 1)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tile {
    pub name: String,
    /// Clockwise. Side `i` runs from corner `i` to the next.
    pub sides: [Pattern; 3],
}
