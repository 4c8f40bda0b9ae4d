//! Lays out the visible part of a search tree as an icicle: a row for each move, width by nodes.

use std::collections::VecDeque;

use crate::solver::{MAX_CUT_CAUSES, NextStep, SearchTree, Subtree};

/// Past this many cells, only the paths to solutions are followed further down.
const MAX_CELLS: usize = 30_000;
/// With up to this many solutions, the path to each is drawn however narrow. With more, only the last.
const MAX_SOLUTIONS_WIDENED: usize = 20;

/// What a cell's colour says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    Solution,
    /// The cause that cut most children in the subtree.
    Cut(usize),
    /// The search expanded no child of this node, and has left it.
    DeadEnd,
    /// None of the others: no child in the subtree has been cut.
    Expanded,
    /// Siblings that are too narrow to draw one by one.
    Merged,
}

pub(super) struct IcicleCell {
    parent: Option<usize>,
    /// Its move, or its phase. Neither the whole run nor merged siblings have one.
    pub key: Option<u32>,
    /// From 0 for the focus.
    pub row: usize,
    /// Its edges, as shares of the focus's width.
    pub left: f32,
    pub right: f32,
    pub fate: Fate,
    pub nodes: u64,
    pub cuts: [u64; MAX_CUT_CAUSES],
}

/// What is known of the search, that lets a leaf be called a dead end.
pub(super) struct DeadEndRule {
    /// Whether a node that the search backs out of can never get children or be a solution.
    pub is_final_when_left: bool,
    /// Whether each phase was gone through to its end, so that its last node has been left too.
    pub finished_phases: Vec<bool>,
}

pub(super) struct Icicle {
    /// The keys of the subtree that fills the width.
    focus: Vec<u32>,
    /// The focus, and then row after row.
    pub cells: Vec<IcicleCell>,
    /// Whether rows were left out for [`MAX_CELLS`].
    pub is_cut_off: bool,
}

/// A cell whose children are still to be laid out.
struct OpenCell<'a> {
    index: usize,
    subtree: &'a Subtree,
    phase: Option<u32>,
    /// Whether it is on a solution's path that is drawn however narrow.
    is_widened: bool,
}

impl Icicle {
    /// Lays out the cells under `focus` that are at least `least_share` of its width.
    pub fn new(tree: &SearchTree, focus: &[u32], least_share: f32, rule: &DeadEndRule) -> Self {
        let subtree = tree.find(focus).expect("the focus is in the tree");
        let phase = focus.first().copied();
        let top = IcicleCell {
            parent: None,
            key: focus.last().copied(),
            row: 0,
            left: 0.0,
            right: 1.0,
            fate: rule.fate(subtree, phase),
            nodes: subtree.nodes,
            cuts: subtree.cuts,
        };

        let mut icicle = Self { focus: focus.to_vec(), cells: vec![top], is_cut_off: false };
        let mut open = VecDeque::from([OpenCell { index: 0, subtree, phase, is_widened: true }]);
        while let Some(parent) = open.pop_front() {
            if icicle.cells.len() > MAX_CELLS && !parent.is_widened {
                icicle.is_cut_off |= !parent.subtree.is_leaf();
            } else {
                open.extend(icicle.add_children(tree, &parent, least_share, rule));
            }
        }
        icicle
    }

    fn add_children<'a>(
        &mut self,
        tree: &'a SearchTree,
        parent: &OpenCell<'a>,
        least_share: f32,
        rule: &DeadEndRule,
    ) -> Vec<OpenCell<'a>> {
        let children = tree.children(parent.subtree);
        let last_solving = children.iter().rposition(|child| child.has_solution);
        let widens_all = tree.solutions_kept() <= MAX_SOLUTIONS_WIDENED;

        let IcicleCell { row, mut left, right, .. } = self.cells[parent.index];
        let share_of_node = (right - left) / parent.subtree.nodes.max(1) as f32;
        let child_cell = |key, left: f32, nodes: u64, fate, cuts| IcicleCell {
            parent: Some(parent.index),
            key,
            row: row + 1,
            left,
            right: left + nodes as f32 * share_of_node,
            fate,
            nodes,
            cuts,
        };

        let mut open = Vec::new();
        let mut merged_nodes = 0;
        for (place, subtree) in children.into_iter().enumerate() {
            let is_widened =
                parent.is_widened && subtree.has_solution && (widens_all || Some(place) == last_solving);
            if (subtree.nodes as f32 * share_of_node) < least_share && !is_widened {
                merged_nodes += subtree.nodes;
                continue;
            }

            let phase = parent.phase.or(Some(subtree.key));
            let fate = rule.fate(subtree, phase);
            let cell = child_cell(Some(subtree.key), left, subtree.nodes, fate, subtree.cuts);
            left = cell.right;
            open.push(OpenCell { index: self.cells.len(), subtree, phase, is_widened });
            self.cells.push(cell);
        }

        if merged_nodes as f32 * share_of_node >= least_share {
            self.cells.push(child_cell(None, left, merged_nodes, Fate::Merged, [0; MAX_CUT_CAUSES]));
        }
        open
    }

    pub fn rows(&self) -> usize {
        self.cells.last().map_or(1, |cell| cell.row + 1)
    }

    /// How many rows there are down to the last that has a cell of this share of the width.
    pub fn rows_of_width(&self, share: f32) -> usize {
        self.cells.iter().rfind(|cell| cell.right - cell.left >= share).map_or(1, |cell| cell.row + 1)
    }

    /// How many keys lead to the cells of a row: 0 to the whole run, 1 to a phase, and one more for each move.
    pub fn keys_to_row(&self, row: usize) -> usize {
        self.focus.len() + row
    }

    /// The keys that lead to a cell or, for merged siblings, to their parent.
    pub fn keys(&self, cell: &IcicleCell) -> Vec<u32> {
        let mut upwards = Vec::new();
        let mut cell = cell;
        while let Some(parent) = cell.parent {
            upwards.extend(cell.key);
            cell = &self.cells[parent];
        }
        self.focus.iter().copied().chain(upwards.into_iter().rev()).collect()
    }

    /// The deepest cell on the way to `keys`.
    pub fn nearest(&self, keys: &[u32]) -> Option<&IcicleCell> {
        let below_focus = keys.strip_prefix(self.focus.as_slice())?;
        let mut nearest = 0;
        for (index, cell) in self.cells.iter().enumerate() {
            let is_next = cell.parent == Some(nearest)
                && cell.key.is_some()
                && cell.key == below_focus.get(cell.row - 1).copied();
            if is_next {
                nearest = index;
            }
        }
        Some(&self.cells[nearest])
    }
}

impl DeadEndRule {
    fn fate(&self, subtree: &Subtree, phase: Option<u32>) -> Fate {
        if subtree.has_solution {
            Fate::Solution
        } else if self.is_dead_end(subtree, phase) {
            Fate::DeadEnd
        } else {
            subtree.main_cause().map_or(Fate::Expanded, Fate::Cut)
        }
    }

    fn is_dead_end(&self, subtree: &Subtree, phase: Option<u32>) -> bool {
        let is_left = match subtree.next_step {
            NextStep::Backtracked => true,
            NextStep::Pending => {
                phase.is_some_and(|phase| self.finished_phases.get(phase as usize) == Some(&true))
            }
            NextStep::Descended | NextStep::Unseen => false,
        };
        self.is_final_when_left && is_left && subtree.is_leaf()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Move;
    use crate::solver::{TreeRecorder, Visit};

    const DEPTH_FIRST: DeadEndRule = DeadEndRule { is_final_when_left: true, finished_phases: Vec::new() };

    #[derive(Default)]
    struct ToySearch {
        tree: SearchTree,
        recorder: TreeRecorder,
    }

    fn visit(path: &[u32]) -> Visit {
        let path: Vec<Move> = path.iter().copied().map(Move).collect();
        Visit { number: 0, depth: path.len(), phase: 0, path, is_solution: false }
    }

    impl ToySearch {
        /// Expands a node, and cuts one of its children.
        fn expand(&mut self, path: &[u32]) {
            self.recorder.node(&mut self.tree, &visit(path));
            self.recorder.cut(&mut self.tree, path.len(), 0, 1);
        }

        fn fate(&self, rule: &DeadEndRule, keys: &[u32]) -> Fate {
            Icicle::new(&self.tree, &[], 0.01, rule).nearest(keys).unwrap().fate
        }
    }

    #[test]
    fn widths_follow_nodes_and_slivers_are_merged() {
        let mut search = ToySearch::default();
        for mv in [0; 48].into_iter().chain(1..=16) {
            search.expand(&[mv]);
        }

        let icicle = Icicle::new(&search.tree, &[0], 0.05, &DEPTH_FIRST);
        let laid: Vec<_> = icicle.cells.iter().map(|cell| (cell.key, cell.left, cell.right)).collect();
        assert_eq!(laid, [(Some(0), 0.0, 1.0), (Some(0), 0.0, 0.75), (None, 0.75, 1.0)]);
    }

    #[test]
    fn a_node_is_a_dead_end_only_once_a_depth_first_search_has_left_it_childless() {
        let mut search = ToySearch::default();
        search.expand(&[]);
        search.expand(&[1]);
        assert_eq!(search.fate(&DEPTH_FIRST, &[0, 1]), Fate::Cut(0));

        search.expand(&[2]);
        assert_eq!(search.fate(&DEPTH_FIRST, &[0, 1]), Fate::DeadEnd);
        assert_eq!(search.fate(&DEPTH_FIRST, &[0, 2]), Fate::Cut(0));

        let finished = DeadEndRule { finished_phases: vec![true], ..DEPTH_FIRST };
        assert_eq!(search.fate(&finished, &[0, 2]), Fate::DeadEnd);

        let breadth_first = DeadEndRule { is_final_when_left: false, ..DEPTH_FIRST };
        assert_eq!(search.fate(&breadth_first, &[0, 1]), Fate::Cut(0));
    }

    #[test]
    fn a_solution_is_drawn_to_its_last_move_however_crowded_the_tree_is() {
        let mut search = ToySearch::default();
        for first in 0..400 {
            search.expand(&[first; 100]);
        }
        let solution = visit(&[999; 150]);
        search.recorder.solution(&mut search.tree, &solution);

        let icicle = Icicle::new(&search.tree, &[], 0.002, &DEPTH_FIRST);
        let keys = SearchTree::keys_of(0, &solution.path);
        assert!(icicle.is_cut_off);
        assert_eq!(icicle.keys(icicle.nearest(&keys).unwrap()), keys);
    }
}
