//! The solver's cut causes and counters. They are numbered after those of `staged`, which gives the
//! first answer through the same probe.

use crate::puzzles::pentultimate::solvers::staged;

pub(super) const CUT_CAUSES: [&str; 5] =
    [staged::CUT_CAUSES[0], staged::CUT_CAUSES[1], "pentagon filter", "too few triangles match", "score"];
pub(super) const CUT_BY_FILTER: usize = 2;
pub(super) const CUT_BY_SIGNATURE: usize = 3;
pub(super) const CUT_BY_SCORE: usize = 4;

pub(super) const COUNTERS: [&str; 4] =
    [staged::COUNTERS[0], "filter look-ups", "skeletons", "loops compared"];
pub(super) const FILTER_LOOK_UPS: usize = 1;
pub(super) const SKELETONS_FOUND: usize = 2;
pub(super) const LOOPS_COMPARED: usize = 3;
