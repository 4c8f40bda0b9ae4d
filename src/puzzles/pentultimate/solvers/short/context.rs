//! The turns around a cut, brought by symmetry to one of two standard forms.

use std::array::from_fn;
use std::sync::LazyLock;

use super::group::{GROUP, STEPS, SYMMETRIES, Step, Symmetry, axis};

/// How many turns after a cut the index looks at.
pub(super) const LEVELS: usize = 4;
/// The turns that can follow a turn.
const FOLLOWERS: usize = STEPS - 4;

/// The axis of the turn before a cut, and the turn after it.
pub(super) type Form = (u8, Step);

struct Forms {
    standard: Vec<Form>,
    /// By form: the symmetry that makes it standard, and which it then is.
    ways: [[(Symmetry, u8); STEPS]; 6],
}

static FORMS: LazyLock<Forms> = LazyLock::new(|| {
    let least = |before: usize, next: usize| {
        let image = |symmetry, step: usize| GROUP.image(symmetry, [step as Step]).sum::<Step>();
        let form = |symmetry| ((axis(image(symmetry, 4 * before)), image(symmetry, next)), symmetry);
        (0..SYMMETRIES as Symmetry).map(form).min().unwrap_or_default()
    };
    let mut standard: Vec<Form> = (4..STEPS).map(|next| least(0, next).0).collect();
    standard.sort_unstable();
    standard.dedup();
    let way = |(form, symmetry)| (symmetry, standard.binary_search(&form).unwrap_or(0) as u8);
    Forms { ways: from_fn(|before| from_fn(|next| way(least(before, next)))), standard }
});

pub(super) fn standard_forms() -> &'static [Form] {
    &FORMS.standard
}

/// The symmetry that gives the cut before `word[cut]` a standard form, and that form's number.
/// Past either end of the word, a turn is made up.
#[inline]
pub(super) fn standardize(word: &[Step], cut: usize) -> (Symmetry, usize) {
    let other_axis = |step: Step| (step + 4) % STEPS as Step;
    let before = word[..cut].last().copied();
    let next = word.get(cut).copied().unwrap_or_else(|| before.map_or(0, other_axis));
    let before = before.unwrap_or_else(|| other_axis(next));
    let (symmetry, form) = FORMS.ways[usize::from(axis(before))][usize::from(next)];
    (symmetry, form.into())
}

/// Contexts are numbered level by level, from the two standard forms at level 0. This is the
/// context one level deeper, where `step` follows `last`.
#[inline]
pub(super) fn deeper(context: usize, last: Step, step: Step) -> usize {
    2 + context * FOLLOWERS + usize::from(step) - if step > last { 4 } else { 0 }
}

pub(super) const CONTEXTS: usize = 2 * (FOLLOWERS.pow(LEVELS as u32) - 1) / (FOLLOWERS - 1);
