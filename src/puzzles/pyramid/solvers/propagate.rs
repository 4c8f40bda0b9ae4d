//! `propagate`: backtracking in which the tiles that fit a place are a few ANDs of bit masks.

use super::backtrack::{Chooser, cut_causes};
use super::order::SearchOrder;
use super::partial::{ANY, Partial};
use super::{exhaustive, sampling};
use crate::puzzles::pyramid::{Pyramid, STEP_KINDS};
use crate::settings::{Form, Settings};
use crate::solver::{Goal, Halt, Probe, Proof, Solver, SolverInfo, TableCache, Task, Traversal};

/// A word holds 21 whole kinds, so that a kind's three turns never straddle two.
const WAYS_PER_WORD: usize = 63;

#[derive(Clone, Debug)]
pub(crate) struct Propagate {
    order: SearchOrder,
    /// In per cent.
    precision: f64,
}

impl Default for Propagate {
    fn default() -> Self {
        Self { order: SearchOrder::default(), precision: 2.0 }
    }
}

impl Settings for Propagate {
    fn describe(&mut self, form: &mut Form) {
        self.order.describe(form);
        let help =
            "An estimate stops early once its standard error is this part of it. At 0 it runs to its limit.";
        form.number("precision", help, &mut self.precision, 0.0..=50.0).unit("%");
    }
}

impl Solver<Pyramid> for Propagate {
    type Tables = ();

    fn info(&self) -> SolverInfo {
        SolverInfo {
            id: "propagate",
            summary: "Backtracks on bit masks of the tiles that fit, in an order that closes rings early.",
            proves: exhaustive::PROVES,
            node: exhaustive::MATCHING_NODE,
            goals: &[Goal::All, Goal::Count, Goal::Estimate],
            traversal: Traversal::DepthFirst,
            cuts: cut_causes(),
            counters: &STEP_KINDS,
            ..SolverInfo::default()
        }
    }

    fn prepare(&self, _: &Pyramid, _: &TableCache, _: &mut Probe) -> Result<(), Halt> {
        Ok(())
    }

    fn solve(&self, task: &Task<'_, Pyramid>, (): &(), probe: &mut Probe) -> Result<Proof, Halt> {
        let board = self.order.empty_board(task);
        // The widths are those of sizes 2, 3, 4, 8, 16 and 32.
        match board.ways.len().div_ceil(WAYS_PER_WORD) {
            ..=1 => self.solve_with::<1>(task, board, probe),
            2 => self.solve_with::<2>(task, board, probe),
            3..=4 => self.solve_with::<4>(task, board, probe),
            5..=13 => self.solve_with::<13>(task, board, probe),
            14..=49 => self.solve_with::<49>(task, board, probe),
            _ => self.solve_with::<196>(task, board, probe),
        }
    }
}

impl Propagate {
    fn solve_with<const WORDS: usize>(
        &self,
        task: &Task<'_, Pyramid>,
        board: Partial,
        probe: &mut Probe,
    ) -> Result<Proof, Halt> {
        let masks = 3 * (usize::from(ANY) + 1) + 2 * board.places.len();
        probe.reserve("the masks", (masks * WORDS * 8) as u64)?;
        let masks = Masks::<WORDS>::new(&board);
        match task.goal {
            Goal::Estimate => sampling::estimate_solutions(task, board, masks, self.precision / 100.0, probe),
            _ => exhaustive::solve(task, board, masks, probe),
        }
    }
}

#[derive(Clone, Copy)]
struct Level<const WORDS: usize> {
    /// The ways of the kinds still in stock, and their number.
    loose: [u64; WORDS],
    loose_count: u32,
    untried: [u64; WORDS],
}

struct Masks<const WORDS: usize> {
    /// By what is wanted and then by side: the ways that show it there.
    showing: Vec<[[u64; WORDS]; 3]>,
    levels: Vec<Level<WORDS>>,
}

impl<const WORDS: usize> Masks<WORDS> {
    fn new(board: &Partial) -> Self {
        let mut showing = vec![[[0; WORDS]; 3]; usize::from(ANY) + 1];
        for (index, way) in board.ways.iter().enumerate().filter(|(_, way)| !way.is_repeat) {
            for (side, pattern) in way.sides.into_iter().enumerate() {
                for wanted in [usize::from(pattern), usize::from(ANY)] {
                    showing[wanted][side][index / WAYS_PER_WORD] |= 1 << (index % WAYS_PER_WORD);
                }
            }
        }
        let loose: [u64; WORDS] = showing[usize::from(ANY)][0];
        let first =
            Level { loose, loose_count: loose.iter().map(|word| word.count_ones()).sum(), untried: loose };
        Self { showing, levels: vec![first; board.places.len()] }
    }
}

impl<const WORDS: usize> Chooser for Masks<WORDS> {
    const IS_BLIND: bool = false;

    #[inline]
    fn enter(&mut self, board: &Partial) -> u64 {
        let depth = board.depth();
        let Level { mut loose, mut loose_count, .. } = self.levels[depth.saturating_sub(1)];
        if let Some(kind) = board.spent_kind() {
            loose[3 * kind / WAYS_PER_WORD] &= !(0b111 << (3 * kind % WAYS_PER_WORD));
            loose_count -= board.ways_of(kind);
        }
        let [first, second, third] = board.wanted(depth).map(|wanted| &self.showing[usize::from(wanted)]);
        let untried: [u64; WORDS] =
            std::array::from_fn(|word| loose[word] & first[0][word] & second[1][word] & third[2][word]);
        self.levels[depth] = Level { loose, loose_count, untried };
        u64::from(loose_count - untried.iter().map(|word| word.count_ones()).sum::<u32>())
    }

    #[inline]
    fn next(&mut self, board: &Partial) -> Option<usize> {
        let (index, word) =
            self.levels[board.depth()].untried.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(index * WAYS_PER_WORD + bit)
    }
}
