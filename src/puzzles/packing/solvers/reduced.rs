//! The symmetry-reduced problem that `bitboard` counts, as plain data for a peer in a benchmark.

use crate::puzzles::packing::{BUILT_IN, Packing};
use crate::search::cover::{BitMatrix, BranchRule, Cover, CoverTree, SymmetryCase};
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
    let Some((_, file)) = BUILT_IN.iter().find(|(name, _)| *name == id) else {
        return Err(Halt::Failed(format!("there is no built-in packing `{id}`")));
    };
    let puzzle = Packing::from_file(file.as_bytes(), None).expect("a built-in puzzle is sound");
    let board = puzzle.empty_board();
    let cover = puzzle.cover_of_remainder(&board, |_| probe.poll())?;

    let symmetries = puzzle.symmetries(&board);
    let mut tree = CoverTree::new(&cover, BitMatrix::new(&cover, false, probe)?, BranchRule::Fewest);
    let cases = SymmetryCase::split(&mut tree, &symmetries, probe)?;
    Ok(cases.iter().map(|case| reduce(&cover, case)).collect())
}

/// Drops the items of the case's pinned pieces, with every option that uses one, and renumbers the rest.
fn reduce(cover: &Cover, case: &SymmetryCase) -> ReducedCase {
    let taken: Vec<usize> = case.pinned().into_iter().flat_map(|option| cover.items_of(option)).collect();
    let left: Vec<usize> = (0..cover.item_count()).filter(|item| !taken.contains(item)).collect();

    let mut options = Vec::new();
    for option in cover.options() {
        let renumbered: Option<Vec<usize>> =
            cover.items_of(option).map(|item| left.binary_search(&item).ok()).collect();
        options.extend(renumbered);
    }
    ReducedCase { weight: case.weight, items: left.len(), options }
}
