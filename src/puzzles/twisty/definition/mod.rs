//! A hash of what a twisty puzzle is, so that two puzzles of one name never share a table.

#[cfg(test)]
mod tests;

use xxhash_rust::xxh3::Xxh3;

use super::Twisty;

/// Covers all that a table depends on: the orbits, the names by which users choose its pieces, and
/// what each generator does. It goes into file names, so it is the same on every machine.
pub(super) fn definition_hash(puzzle: &impl Twisty) -> u64 {
    let mut hasher = Xxh3::new();
    let orbits = puzzle.orbits();

    add_number(&mut hasher, orbits.0.len());
    for orbit in &orbits.0 {
        add_text(&mut hasher, orbit.name);
        add_number(&mut hasher, orbit.pieces.len());
        add_number(&mut hasher, orbit.twists.into());
    }

    for piece in 0..orbits.piece_count() {
        add_text(&mut hasher, &puzzle.piece_name(piece));
    }

    for generator in puzzle.generators() {
        let effect = puzzle.effect(*generator);
        hasher.update(&effect.places);
        hasher.update(&effect.twists);
    }
    hasher.digest()
}

fn add_number(hasher: &mut Xxh3, number: usize) {
    hasher.update(&(number as u64).to_le_bytes());
}

/// The length goes first, so that `AB`, `C` differs from `A`, `BC`.
fn add_text(hasher: &mut Xxh3, text: &str) {
    add_number(hasher, text.len());
    hasher.update(text.as_bytes());
}
