//! The integer programme: one binary per placement, and no objective.

use serde::{Deserialize, Serialize};

use super::Feasibility;
use crate::search::cover::Cover;

/// How many placements are added to the model between two looks for a halt.
const OPTIONS_PER_POLL: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Relation {
    AtMost,
    Exactly,
    AtLeast,
}

/// A binary and its coefficient.
pub(super) type Term = (u32, i32);

/// The sum of the terms must stand in the relation to the bound.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Constraint {
    /// At most eight characters, which is all that fixed MPS allows.
    pub name: String,
    pub terms: Vec<Term>,
    pub relation: Relation,
    pub bound: i64,
}

impl Constraint {
    fn allows_sum(&self, sum: i64) -> bool {
        match self.relation {
            Relation::AtMost => sum <= self.bound,
            Relation::Exactly => sum == self.bound,
            Relation::AtLeast => sum >= self.bound,
        }
    }
}

/// Binary `n` is the cover's option `n`.
#[derive(Clone, Debug)]
pub(super) struct Model {
    pub binaries: usize,
    pub constraints: Vec<Constraint>,
}

impl Model {
    /// A large model takes a while to build, so `poll` is called often, and may stop it.
    pub fn new<E>(cover: &Cover, mut poll: impl FnMut() -> Result<(), E>) -> Result<Self, E> {
        let mut terms_by_item = vec![Vec::new(); cover.item_count()];
        for option in cover.options() {
            for item in cover.items_of(option) {
                terms_by_item[item].push((option, 1));
            }
            if option.is_multiple_of(OPTIONS_PER_POLL) {
                poll()?;
            }
        }
        let terms_by_piece = terms_by_item.split_off(cover.cell_count());
        let terms_by_cell = terms_by_item;

        let mut model = Self { binaries: cover.options().len(), constraints: Vec::new() };
        for (piece, terms) in terms_by_piece.into_iter().enumerate() {
            let copies = cover.groups()[piece];
            if copies.min == copies.max {
                model.add(format!("p{piece}"), terms, Relation::Exactly, copies.max.into());
            } else {
                model.add(format!("min{piece}"), terms.clone(), Relation::AtLeast, copies.min.into());
                model.add(format!("max{piece}"), terms, Relation::AtMost, copies.max.into());
            }
        }

        // An equality wherever the cell cannot stay empty makes the linear relaxation far tighter.
        for (cell, terms) in terms_by_cell.into_iter().enumerate() {
            let relation = if cover.is_optional(cell) { Relation::AtMost } else { Relation::Exactly };
            model.add(format!("c{cell}"), terms, relation, 1);
        }
        model.limit_holes(cover);
        Ok(model)
    }

    /// The terms of all constraints.
    pub fn nonzeros(&self) -> usize {
        self.constraints.iter().map(|constraint| constraint.terms.len()).sum()
    }

    /// Allows at most `count` placements.
    pub fn limit_length(&mut self, count: usize) {
        let terms = (0..self.binaries as u32).map(|binary| (binary, 1)).collect();
        self.add("length".to_owned(), terms, Relation::AtMost, count as i64);
    }

    /// Holds these binaries at 0.
    pub fn forbid(&mut self, binaries: &[u32]) {
        let terms = binaries.iter().map(|binary| (*binary, 1)).collect();
        self.add("symmetry".to_owned(), terms, Relation::AtMost, 0);
    }

    /// Rules out one solution, and no other. `may_grow` says whether another solution could hold
    /// all of its placements and more.
    pub fn exclude(&mut self, solution: &[u32], may_grow: bool) {
        let mut terms = Vec::new();
        for binary in 0..self.binaries as u32 {
            if solution.binary_search(&binary).is_ok() {
                terms.push((binary, 1));
            } else if may_grow {
                terms.push((binary, -1));
            }
        }
        let name = format!("n{}", self.constraints.len());
        self.add(name, terms, Relation::AtMost, solution.len() as i64 - 1);
    }

    /// The answer, if it can be seen without a search.
    pub fn plain_answer(&self) -> Option<Feasibility> {
        // A constraint with no terms is kept only if it cannot be met.
        if self.constraints.iter().any(|constraint| constraint.terms.is_empty()) {
            Some(Feasibility::Infeasible)
        } else if self.binaries == 0 {
            Some(Feasibility::Feasible(Vec::new()))
        } else {
            None
        }
    }

    /// Whether every constraint holds when these binaries, given in ascending order, are 1.
    pub fn is_satisfied_by(&self, chosen: &[u32]) -> bool {
        self.constraints.iter().all(|constraint| {
            let set_terms =
                constraint.terms.iter().filter(|(binary, _)| chosen.binary_search(binary).is_ok());
            constraint.allows_sum(set_terms.map(|(_, coefficient)| i64::from(*coefficient)).sum())
        })
    }

    /// Adds a constraint for the limit on empty cells, unless the others imply it.
    fn limit_holes(&mut self, cover: &Cover) {
        let mut piece_sizes = vec![0; cover.groups().len()];
        for option in cover.options() {
            piece_sizes[cover.group_of(option)] = cover.cells_of(option).len();
        }
        let mut least_volume = 0;
        for (piece, copies) in cover.groups().iter().enumerate() {
            least_volume += copies.min as usize * piece_sizes[piece];
        }
        let required_cells = (0..cover.cell_count()).filter(|cell| !cover.is_optional(*cell)).count();

        let to_fill = cover.cell_count() - cover.max_gaps() as usize;
        if to_fill > least_volume.max(required_cells) {
            let terms = cover.options().map(|option| (option, cover.cells_of(option).len() as i32)).collect();
            self.add("filled".to_owned(), terms, Relation::AtLeast, to_fill as i64);
        }
    }

    /// Leaves out a constraint that every assignment meets.
    fn add(&mut self, name: String, terms: Vec<Term>, relation: Relation, bound: i64) {
        let always_holds = match relation {
            Relation::AtMost => terms.is_empty() && bound >= 0,
            Relation::Exactly => terms.is_empty() && bound == 0,
            Relation::AtLeast => bound == 0,
        };
        if !always_holds {
            self.constraints.push(Constraint { name, terms, relation, bound });
        }
    }
}
