//! How the lists of the index are numbered. The builder and the search both name lists through here.
//!
//! The context lists come first, then the pair lists, then the whole-effect lists. Each kind has a
//! set of lists for each standard form of a junction.

use super::signature::Signature;
use crate::puzzles::pentultimate::solvers::short::corners::CORNERS;
use crate::puzzles::pentultimate::solvers::short::junction::STANDARD_FORMS;
use crate::puzzles::pentultimate::solvers::short::triangles::{TRIANGLE_COUNT, TriangleEffect, TriangleSet};
use crate::puzzles::pentultimate::turn_code::{SUCCESSORS, TURNS_PER_AXIS, TurnCode};
use crate::search::set_bits::set_bits;

/// The most turns after an insertion point that a context holds.
pub(crate) const CONTEXT_TURNS: usize = 4;
/// For each standard form, 1 + 20 + 20² + 20³ contexts.
const CONTEXT_LISTS: usize = STANDARD_FORMS * (SUCCESSORS.pow(CONTEXT_TURNS as u32) - 1) / (SUCCESSORS - 1);

/// Pairs are taken only within each half of the triangles, which about halves the entries and the
/// look-ups. Of any three triangles that match, two still share a half.
const HALF: usize = TRIANGLE_COUNT / 2;
/// A pair's list is chosen by its two triangles and the two corners that they go to.
const LISTS_PER_PAIR: usize = CORNERS * CORNERS;
/// Room for 50 pairs, of which a half has 45.
const PAIR_LISTS_PER_HALF: usize = HALF * HALF / 2 * LISTS_PER_PAIR;
const PAIR_LISTS_PER_FORM: usize = 2 * PAIR_LISTS_PER_HALF;
const FIRST_PAIR_LIST: usize = CONTEXT_LISTS;

const WHOLE_EFFECT_HASH_BITS: u32 = 18;
const FIRST_WHOLE_EFFECT_LIST: usize = FIRST_PAIR_LIST + STANDARD_FORMS * PAIR_LISTS_PER_FORM;

pub(super) const LIST_COUNT: usize = FIRST_WHOLE_EFFECT_LIST + (STANDARD_FORMS << WHOLE_EFFECT_HASH_BITS);

/// The list of the shortest context: a junction alone, which holds one turn after the point.
#[inline]
pub(crate) fn junction_list(form: usize) -> usize {
    form
}

/// The list of the context that adds the turn `next` to that of `list`, which ends with `last`.
///
/// The contexts make a tree, with a root for each standard form and 20 children for each node. They
/// are numbered level by level, as in a heap.
#[inline]
pub(crate) fn longer_context_list(list: usize, last: TurnCode, next: TurnCode) -> usize {
    // The four turns about the axis of `last` cannot follow it, and get no number.
    let rank = if next > last { next - TURNS_PER_AXIS } else { next };
    STANDARD_FORMS + list * SUCCESSORS + usize::from(rank)
}

/// Which pairs of an effect's disturbed triangles to take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pairing {
    Every,
    /// In each half, the first with the second, the third with the fourth, and so on. One that is
    /// left over goes with the one before it.
    Neighbours,
}

/// Gives `visit` the list of each pair of the triangles that `effect` disturbs.
#[inline(always)]
pub(crate) fn for_each_pair_list(
    form: usize,
    effect: &TriangleEffect,
    disturbed: TriangleSet,
    pairing: Pairing,
    mut visit: impl FnMut(usize),
) {
    let halves = [disturbed & ((1 << HALF) - 1), disturbed >> HALF];
    for (half, members) in halves.into_iter().enumerate() {
        let first_list = FIRST_PAIR_LIST + form * PAIR_LISTS_PER_FORM + half * PAIR_LISTS_PER_HALF;
        let corners = &effect.0[half * HALF..][..HALF];

        // A pair's list is the sum of a term for its earlier triangle and one for its later.
        let mut earlier_terms = [0; HALF];
        for (earlier_count, triangle) in set_bits(members).enumerate() {
            let corner = usize::from(corners[triangle]);
            let pairs_of_earlier_triangles = triangle * triangle.saturating_sub(1) / 2;
            let later_term = first_list + pairs_of_earlier_triangles * LISTS_PER_PAIR + corner;

            let is_last = members >> triangle == 1;
            let first_partner = match pairing {
                Pairing::Every => 0,
                Pairing::Neighbours if earlier_count % 2 == 1 || is_last => earlier_count.saturating_sub(1),
                Pairing::Neighbours => earlier_count,
            };
            for earlier_term in &earlier_terms[first_partner..earlier_count] {
                visit(later_term + earlier_term);
            }

            earlier_terms[earlier_count] = triangle * LISTS_PER_PAIR + corner * CORNERS;
        }
    }
}

/// The list that holds the loops with exactly this effect, among others that hash alike.
#[inline]
pub(crate) fn whole_effect_list(form: usize, signature: Signature) -> usize {
    FIRST_WHOLE_EFFECT_LIST + (form << WHOLE_EFFECT_HASH_BITS) + signature.hash(WHOLE_EFFECT_HASH_BITS)
}
