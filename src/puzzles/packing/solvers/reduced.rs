//! The symmetry-reduced problem that `bitboard` counts, as plain data for a peer in a benchmark.

use std::convert::Infallible;

use crate::puzzles::packing::{BUILT_IN, Packing};
use crate::search::cover::{Case, Matrix, Rule, Tree};
use crate::solver::{Halt, Probe};

/// An exact-cover problem whose every solution stands for `weight` packings.
pub struct ReducedCase {
    /// How many raw packings a solution stands for.
    pub weight: u64,
    /// The cells and pieces that the pinned pieces leave.
    pub items: usize,
    /// The items of each placement that still fits, counted from 0.
    pub options: Vec<Vec<usize>>,
}

/// The cases of a built-in puzzle. All of those have single pieces and no holes.
pub(crate) fn reduced_cases(id: &str, probe: &mut Probe) -> Result<Vec<ReducedCase>, Halt> {
    let (_, file) = BUILT_IN.iter().find(|(name, _)| *name == id).unwrap_or(&("", ""));
    let puzzle =
        Packing::from_file(file.as_bytes(), None).map_err(|error| Halt::Failed(error.to_string()))?;
    let board = puzzle.empty_board();
    let Ok(cover) = puzzle.remainder::<Infallible>(&board, |_| Ok(()));
    let symmetries = puzzle.symmetries(&board);
    let mut tree = Tree::new(&cover, Matrix::new(&cover, false, probe)?, Rule::Fewest);
    let reduce = |case: &Case| {
        let taken: Vec<usize> = case.pinned().into_iter().flat_map(|option| cover.items_of(option)).collect();
        let left: Vec<usize> = (0..cover.item_count()).filter(|item| !taken.contains(item)).collect();
        let renumbered = |option| cover.items_of(option).map(|item| left.binary_search(&item).ok()).collect();
        ReducedCase {
            weight: case.weight,
            items: left.len(),
            options: cover.options().filter_map(renumbered).collect(),
        }
    };
    Ok(Case::split(&mut tree, &symmetries, probe)?.iter().map(reduce).collect())
}
