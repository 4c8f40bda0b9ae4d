//! Exact cover with multiplicities and gaps: finding, listing, counting and estimating solutions.
//!
//! A [`Cover`] has cells, groups and options. An option belongs to one group and covers some
//! cells. A solution takes options that share no cell, as many from each group as it allows, and
//! leaves only optional cells uncovered. Cells and groups are both *items*: the cells come first.

mod bits;
mod census;
mod first_cell;
mod links;
mod masks;
mod matrix;
mod sample;
mod sweep;
mod symmetry;
mod tally;
mod tree;
mod walk;

use std::ops::Range;

pub(crate) use census::Census;
pub(crate) use links::Links;
pub(crate) use matrix::Matrix;
pub(crate) use sample::{estimate_nodes, estimate_solutions};
pub(crate) use sweep::Sweep;
pub(crate) use symmetry::{Case, Symmetries, Symmetry, redundant_options};
pub(crate) use tree::{Candidates, Rule, Tree};
pub(crate) use walk::DeadEnd;

use crate::model::Move;

/// How many of a group's options a solution takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Group {
    pub min: u32,
    pub max: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Cover {
    /// For each cell, whether it may stay uncovered.
    optional: Vec<bool>,
    max_gaps: u32,
    groups: Vec<Group>,
    /// Where each option's cells start in `covered`, and where the last one's end.
    starts: Vec<u32>,
    covered: Vec<u16>,
    group_of: Vec<u16>,
    labels: Vec<Move>,
}

impl Cover {
    /// A problem with no options yet, in which at most `max_gaps` optional cells stay uncovered.
    pub fn new(mut optional: Vec<bool>, max_gaps: u32, groups: Vec<Group>) -> Self {
        let max_gaps = max_gaps.min(optional.iter().filter(|is_optional| **is_optional).count() as u32);
        if max_gaps == 0 {
            optional.fill(false);
        }
        let (covered, group_of, labels) = Default::default();
        Self { optional, max_gaps, groups, starts: vec![0], covered, group_of, labels }
    }

    /// Adds an option that covers at least one cell. `label` stands for it in paths and solutions.
    pub fn add_option(&mut self, group: usize, cells: &[u16], label: Move) {
        let start = self.covered.len();
        self.covered.extend(cells);
        self.covered[start..].sort_unstable();
        self.starts.push(self.covered.len() as u32);
        self.group_of.push(group as u16);
        self.labels.push(label);
    }

    pub fn cell_count(&self) -> usize {
        self.optional.len()
    }

    pub fn item_count(&self) -> usize {
        self.optional.len() + self.groups.len()
    }

    pub fn options(&self) -> Range<u32> {
        0..self.labels.len() as u32
    }

    /// The number of ones in the matrix of options by items.
    pub fn entry_count(&self) -> usize {
        self.covered.len() + self.labels.len()
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn is_optional(&self, cell: usize) -> bool {
        self.optional[cell]
    }

    pub fn max_gaps(&self) -> u32 {
        self.max_gaps
    }

    /// In ascending order.
    pub fn cells_of(&self, option: u32) -> &[u16] {
        let option = option as usize;
        &self.covered[self.starts[option] as usize..self.starts[option + 1] as usize]
    }

    pub fn group_of(&self, option: u32) -> usize {
        self.group_of[option as usize].into()
    }

    /// An option's cells, then its group.
    pub fn items_of(&self, option: u32) -> impl DoubleEndedIterator<Item = usize> {
        let cells = self.cells_of(option).iter().map(|cell| usize::from(*cell));
        cells.chain([self.cell_count() + self.group_of(option)])
    }

    pub fn moves(&self, options: &[u32]) -> Vec<Move> {
        options.iter().map(|option| self.labels[*option as usize]).collect()
    }

    /// The fewest and the most options that the groups allow a solution.
    pub fn lengths(&self) -> [u64; 2] {
        let total = |bound: fn(&Group) -> u32| self.groups.iter().map(|group| u64::from(bound(group))).sum();
        [total(|group| group.min), total(|group| group.max)]
    }
}
