//! Lays out the visible part of a search tree as an icicle: a row for each move, width by nodes.

use crate::solver::{Branch, SearchTree};

const MAX_CELLS: usize = 6_000;

/// What became of most of a cell's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    Solution,
    Cut(usize),
    DeadEnd,
    Expanded,
    /// Subtrees that are too narrow to draw, or that were summed to save memory.
    Summed,
}

pub(super) struct Cell {
    /// Its phase, and then its moves.
    pub keys: Vec<u32>,
    /// Its edges, as shares of the focus's width.
    pub span: [f32; 2],
    pub fate: Fate,
    pub branch: Branch,
}

/// The cells under `focus` that are at least `least_share` wide, each parent before its children.
pub(super) fn cells(tree: &SearchTree, focus: &[u32], least_share: f32) -> Vec<Cell> {
    let cell = |keys: Vec<u32>, span, branch: &Branch| Cell {
        keys,
        span,
        fate: fate(branch),
        branch: branch.clone(),
    };
    let mut cells: Vec<Cell> =
        tree.find(focus).map(|top| cell(focus.to_vec(), [0.0, 1.0], top)).into_iter().collect();
    let mut next = 0;
    while let Some(parent) = cells.get(next) {
        next += 1;
        if parent.fate == Fate::Summed {
            continue;
        }
        let (keys, [mut left, right]) = (parent.keys.clone(), parent.span);
        let children = tree.children(&parent.branch);
        // A solution's last moves are often never expanded, but must still show.
        let weight = |child: &Branch| child.nodes.max(child.has_solution.into());
        let mut small = parent.branch.summed;
        let total = parent.branch.nodes.max(small + children.iter().map(|child| weight(child)).sum::<u64>());
        let share_of_node = (right - left) / total.max(1) as f32;
        let under = |key: u32| [&keys[..], &[key]].concat();
        for child in children {
            let width = weight(child) as f32 * share_of_node;
            if width >= least_share || child.has_solution && cells.len() < MAX_CELLS / 10 {
                cells.push(cell(under(child.key), [left, left + width], child));
                left += width;
            } else {
                small += child.nodes;
            }
        }
        let width = small as f32 * share_of_node;
        if width >= least_share {
            cells.push(Cell {
                keys: under(u32::MAX),
                span: [left, left + width],
                fate: Fate::Summed,
                branch: Branch::of_size(small),
            });
        }
        if cells.len() > MAX_CELLS {
            break;
        }
    }
    cells
}

fn fate(branch: &Branch) -> Fate {
    match branch.main_cause() {
        _ if branch.has_solution => Fate::Solution,
        Some(cause) => Fate::Cut(cause),
        None if branch.is_leaf() && branch.summed == 0 => Fate::DeadEnd,
        None => Fate::Expanded,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Move;

    #[test]
    fn widths_follow_nodes_and_slivers_are_summed() {
        let mut tree = SearchTree::default();
        tree.add_nodes(0, &[Move(0)], 75);
        (1..=25).for_each(|mv| tree.add_nodes(0, &[Move(mv)], 1));
        let laid: Vec<_> = cells(&tree, &[0], 0.05).iter().map(|cell| (cell.fate, cell.span)).collect();
        assert_eq!(
            laid,
            [(Fate::Expanded, [0.0, 1.0]), (Fate::DeadEnd, [0.0, 0.75]), (Fate::Summed, [0.75, 1.0])]
        );
    }
}
