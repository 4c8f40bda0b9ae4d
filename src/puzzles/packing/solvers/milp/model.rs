//! The integer programme: one binary per placement, and no objective.

use crate::search::cover::Cover;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sense {
    AtMost,
    Exactly,
    AtLeast,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// At most eight characters, which is all that fixed MPS allows.
    pub name: String,
    /// Each binary with its coefficient.
    pub terms: Vec<(u32, i32)>,
    pub sense: Sense,
    pub bound: i64,
}

/// Binary `n` is the cover's option `n`.
#[derive(Clone, Debug)]
pub(super) struct Model {
    pub binaries: usize,
    pub rows: Vec<Row>,
}

impl Model {
    /// Cell rows are equalities wherever the cell cannot stay empty, which makes the relaxation far tighter.
    pub fn new(cover: &Cover) -> Self {
        let mut terms = vec![Vec::new(); cover.item_count()];
        for option in cover.options() {
            cover.items_of(option).for_each(|item| terms[item].push((option, 1)));
        }
        let piece_terms = terms.split_off(cover.cell_count());
        let mut model = Self { binaries: cover.options().len(), rows: Vec::new() };
        for (piece, (group, terms)) in cover.groups().iter().zip(piece_terms).enumerate() {
            if group.min == group.max {
                model.add(format!("p{piece}"), terms, Sense::Exactly, group.max.into());
            } else {
                model.add(format!("min{piece}"), terms.clone(), Sense::AtLeast, group.min.into());
                model.add(format!("max{piece}"), terms, Sense::AtMost, group.max.into());
            }
        }
        for (cell, terms) in terms.into_iter().enumerate() {
            let sense = if cover.is_optional(cell) { Sense::AtMost } else { Sense::Exactly };
            model.add(format!("c{cell}"), terms, sense, 1);
        }
        model.limit_holes(cover);
        model
    }

    /// Allows at most `count` placements.
    pub fn limit_length(&mut self, count: usize) {
        let terms = (0..self.binaries as u32).map(|binary| (binary, 1)).collect();
        self.add("length".to_owned(), terms, Sense::AtMost, count as i64);
    }

    /// Holds these binaries at 0.
    pub fn forbid(&mut self, binaries: &[u32]) {
        self.add(
            "symmetry".to_owned(),
            binaries.iter().map(|binary| (*binary, 1)).collect(),
            Sense::AtMost,
            0,
        );
    }

    /// Rules out one solution. If `may_grow`, others could hold all its placements and more.
    pub fn exclude(&mut self, solution: &[u32], may_grow: bool) {
        let term = |binary| match solution.binary_search(&binary) {
            Ok(_) => Some((binary, 1)),
            Err(_) => may_grow.then_some((binary, -1)),
        };
        let terms = (0..self.binaries as u32).filter_map(term).collect();
        self.add(format!("n{}", self.rows.len()), terms, Sense::AtMost, solution.len() as i64 - 1);
    }

    /// Whether a row has no terms yet asks for some, so that there is no solution.
    pub fn has_empty_row(&self) -> bool {
        self.rows.iter().any(|row| row.terms.is_empty())
    }

    /// Adds a row for the limit on empty cells, unless the other rows imply it.
    fn limit_holes(&mut self, cover: &Cover) {
        let mut sizes = vec![0; cover.groups().len()];
        cover.options().for_each(|option| sizes[cover.group_of(option)] = cover.cells_of(option).len());
        let least_volume: usize =
            cover.groups().iter().zip(sizes).map(|(group, size)| group.min as usize * size).sum();
        let required = (0..cover.cell_count()).filter(|cell| !cover.is_optional(*cell)).count();
        let filled = cover.cell_count() - cover.max_gaps() as usize;
        if filled > least_volume.max(required) {
            let terms = cover.options().map(|option| (option, cover.cells_of(option).len() as i32)).collect();
            self.add("filled".to_owned(), terms, Sense::AtLeast, filled as i64);
        }
    }

    /// Leaves out a row that every assignment meets for lack of terms, or of a bound.
    fn add(&mut self, name: String, terms: Vec<(u32, i32)>, sense: Sense, bound: i64) {
        let is_idle = match sense {
            Sense::AtMost => terms.is_empty() && bound >= 0,
            Sense::Exactly => terms.is_empty() && bound == 0,
            Sense::AtLeast => bound == 0,
        };
        if !is_idle {
            self.rows.push(Row { name, terms, sense, bound });
        }
    }
}
