//! Counts solutions raw and up to symmetry at once, storing none.
//!
//! By Burnside's lemma the number of classes under a group is the sum, over all solutions, of the
//! share of the group that maps the solution to itself. Each class adds up to exactly one, so a
//! partial sum, rounded up, is a true lower bound.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_128;

use super::{Case, Cover, Symmetries, Symmetry};
use crate::solver::{Counts, Probe};

/// Solutions, and their stabilisers' sizes among the rotations and among all symmetries.
#[derive(Clone, Copy, Default)]
struct Sums {
    solutions: u64,
    fixing_rotations: u128,
    fixing_symmetries: u128,
}

/// The totals that all threads add to.
pub(crate) struct Census<'a> {
    cover: &'a Cover,
    symmetries: &'a Symmetries,
    sums: Mutex<Sums>,
    classes_seen: Mutex<HashSet<u128>>,
}

impl<'a> Census<'a> {
    pub fn new(cover: &'a Cover, symmetries: &'a Symmetries) -> Self {
        Self { cover, symmetries, sums: Mutex::default(), classes_seen: Mutex::default() }
    }

    /// One thread's means of adding. It must be flushed when the thread stops, for whatever reason.
    pub fn counter(&self) -> Counter<'_> {
        Counter {
            census: self,
            pending: Sums::default(),
            batch: 0,
            owner: vec![NOBODY; self.cover.cell_count()],
        }
    }

    /// Whether no symmetric image of this solution has been passed here before. Keeps 16 bytes a class.
    pub fn is_new_class(&self, solution: &[u32]) -> bool {
        let fingerprint = |image: &dyn Fn(u32) -> Vec<u16>| {
            let hashes = solution.iter().map(|option| xxh3_128(bytemuck::cast_slice(&image(*option))));
            hashes.fold(0, u128::wrapping_add)
        };
        let own = fingerprint(&|option| self.cover.items_of(option).map(|item| item as u16).collect());
        let images =
            self.symmetries.iter().map(|symmetry| fingerprint(&|option| symmetry.image(self.cover, option)));
        let class = images.fold(own, u128::min);
        self.classes_seen.lock().unwrap_or_else(PoisonError::into_inner).insert(class)
    }

    fn counts(&self, sums: Sums) -> Counts {
        let rotations = 1 + self.symmetries.iter().filter(|symmetry| symmetry.is_rotation).count();
        Counts {
            raw: sums.solutions,
            up_to_rotation: sums.fixing_rotations.div_ceil(rotations as u128) as u64,
            distinct: sums.fixing_symmetries.div_ceil(1 + self.symmetries.len() as u128) as u64,
        }
    }
}

const NOBODY: u32 = u32::MAX;

pub(crate) struct Counter<'a> {
    census: &'a Census<'a>,
    pending: Sums,
    /// How many solutions may wait for the next flush: a small share of the total.
    batch: u64,
    /// By cell: the option that covers it in the solution at hand.
    owner: Vec<u32>,
}

impl Counter<'_> {
    /// Adds a solution of `case`. Its options are looked at only if the case has suspects.
    pub fn add(&mut self, case: &Case, solution: &[u32], probe: &mut Probe) {
        let (mut rotations, mut symmetries) = (1, 1);
        if !case.suspects.is_empty() {
            self.mark_owners(solution);
            for symmetry in case.suspects.iter().filter(|symmetry| self.is_fixed_by(symmetry, solution)) {
                symmetries += 1;
                rotations += u64::from(symmetry.is_rotation);
            }
        }
        self.pending.solutions += case.weight;
        self.pending.fixing_rotations += u128::from(case.weight * rotations);
        self.pending.fixing_symmetries += u128::from(case.weight * symmetries);
        if self.pending.solutions > self.batch {
            self.flush(probe);
        }
    }

    pub fn flush(&mut self, probe: &mut Probe) {
        let pending = std::mem::take(&mut self.pending);
        let mut sums = self.census.sums.lock().unwrap_or_else(PoisonError::into_inner);
        let before = self.census.counts(*sums);
        sums.solutions += pending.solutions;
        sums.fixing_rotations += pending.fixing_rotations;
        sums.fixing_symmetries += pending.fixing_symmetries;
        let after = self.census.counts(*sums);
        self.batch = after.raw / 1024;
        probe.counted(Counts {
            raw: after.raw - before.raw,
            up_to_rotation: after.up_to_rotation - before.up_to_rotation,
            distinct: after.distinct - before.distinct,
        });
    }

    fn mark_owners(&mut self, solution: &[u32]) {
        let cover = self.census.cover;
        if cover.max_gaps > 0 {
            self.owner.fill(NOBODY);
        }
        for &option in solution {
            cover.cells_of(option).iter().for_each(|cell| self.owner[usize::from(*cell)] = option);
        }
    }

    fn is_fixed_by(&self, symmetry: &Symmetry, solution: &[u32]) -> bool {
        let cover = self.census.cover;
        let group_item = |option| cover.cell_count() + cover.group_of(option);
        let owner_of_image = |cell: &u16| self.owner[symmetry.of(usize::from(*cell))];
        solution.iter().all(|&option| {
            let cells = cover.cells_of(option);
            let image = owner_of_image(&cells[0]);
            image != NOBODY
                && cells[1..].iter().all(|cell| owner_of_image(cell) == image)
                && symmetry.of(group_item(option)) == group_item(image)
        })
    }
}
