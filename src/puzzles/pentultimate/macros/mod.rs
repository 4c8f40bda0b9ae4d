//! The macros behind `staged` and the transformation families, and the search that finds them.

#[cfg(feature = "internals")]
mod finder;
mod meeting;
mod packed;

#[cfg(feature = "internals")]
pub(crate) use finder::find_all;
pub(super) use meeting::{Meeting, Step};
pub(super) use packed::{Packed, Regard};

use super::sequence::Sequence;

/// Lines of `group: turns`.
const SHIPPED: &str = include_str!("../../../../resources/pentultimate/macros.txt");

/// Macros that leave every pentagon in its place.
pub(super) const TWIST_PENTAGONS: &str = "twist-pentagons";
/// Macros that leave the pentagons as they were.
pub(super) const PLACE_TRIANGLES: &str = "place-triangles";
/// Macros that only twist triangles.
pub(super) const TWIST_TRIANGLES: &str = "twist-triangles";

/// A stage's macros, one from each class under symmetry and inversion; or a family's one macro.
pub(super) fn shipped(group: &str) -> impl Iterator<Item = Sequence> {
    let lines = SHIPPED.lines().filter_map(move |line| line.strip_prefix(group)?.strip_prefix(':'));
    lines.filter_map(|turns| Sequence::parse(turns).ok())
}
