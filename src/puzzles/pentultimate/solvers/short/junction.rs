//! The turns on either side of an insertion point, and their two standard forms.
//!
//! What an insertion costs depends on the turns that it meets. The *junction* at an insertion point
//! is the axis of the turn before it and the whole turn after it. There are 120 junctions, but under
//! symmetry only two: the turn after is by one fifth either way, or by two. So the index holds loops
//! for two *standard forms* only, and an insertion point is looked up by its symmetric image.

use std::sync::LazyLock;

use super::group::{GROUP, SymmetryNumber, all_symmetries};
use crate::puzzles::pentultimate::turn_code::{self, AXES, TURN_CODES, TURNS_PER_AXIS, TurnCode, axis};

pub(super) const STANDARD_FORMS: usize = 2;

/// The turns around an insertion point, as far as they matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct JunctionForm {
    pub axis_before: u8,
    pub turn_after: TurnCode,
}

/// How the junction at some insertion point relates to its standard form.
#[derive(Clone, Copy)]
pub(super) struct Junction {
    /// Its position in [`standard_forms`].
    pub form: u8,
    /// The symmetry that takes it to that form.
    pub to_standard: SymmetryNumber,
}

impl Junction {
    /// The junction before `turns[point]`. At either end, a turn about another axis is made up.
    #[inline]
    pub fn at(turns: &[TurnCode], point: usize) -> Self {
        let (before, after) = match (turns[..point].last(), turns.get(point)) {
            (Some(&before), Some(&after)) => (before, after),
            (Some(&before), None) => (before, about_next_axis(before)),
            (None, Some(&after)) => (about_next_axis(after), after),
            (None, None) => (about_next_axis(0), 0),
        };
        JUNCTIONS.by_turns[usize::from(axis(before))][usize::from(after)]
            .expect("neighbouring turns of a skeleton have different axes")
    }
}

pub(super) fn standard_forms() -> &'static [JunctionForm; STANDARD_FORMS] {
    &JUNCTIONS.standard_forms
}

#[inline]
fn about_next_axis(turn: TurnCode) -> TurnCode {
    (turn + TURNS_PER_AXIS) % TURN_CODES as TurnCode
}

static JUNCTIONS: LazyLock<JunctionTable> = LazyLock::new(JunctionTable::new);

struct JunctionTable {
    standard_forms: [JunctionForm; STANDARD_FORMS],
    /// By the axis before, then the turn after. `None` where the turn is about that axis.
    by_turns: [[Option<Junction>; TURN_CODES]; AXES],
}

impl JunctionTable {
    fn new() -> Self {
        let mut forms: Vec<JunctionForm> = all_forms().map(|form| least_image(form).0).collect();
        forms.sort_unstable();
        forms.dedup();

        let mut by_turns = [[None; TURN_CODES]; AXES];
        for form in all_forms() {
            let (standard, to_standard) = least_image(form);
            let number = forms.binary_search(&standard).expect("every least image is listed");
            by_turns[usize::from(form.axis_before)][usize::from(form.turn_after)] =
                Some(Junction { form: number as u8, to_standard });
        }

        let standard_forms = forms.try_into().expect("there are two junctions up to symmetry");
        Self { standard_forms, by_turns }
    }
}

fn all_forms() -> impl Iterator<Item = JunctionForm> {
    (0..AXES as u8).flat_map(|axis_before| {
        let turns_after = turn_code::all().filter(move |turn| axis(*turn) != axis_before);
        turns_after.map(move |turn_after| JunctionForm { axis_before, turn_after })
    })
}

/// The least of a junction's symmetric images, and the first symmetry that gives it.
fn least_image(form: JunctionForm) -> (JunctionForm, SymmetryNumber) {
    let turn_before = turn_code::about(form.axis_before).start;
    let images = all_symmetries().map(|symmetry| {
        let image = JunctionForm {
            axis_before: axis(GROUP.image_of_turn(symmetry, turn_before)),
            turn_after: GROUP.image_of_turn(symmetry, form.turn_after),
        };
        (image, symmetry)
    });
    images.min().expect("there are symmetries")
}
