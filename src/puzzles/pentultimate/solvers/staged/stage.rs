//! One stage that is solved by macros: a narrow beam search in which every macro must fix something.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Progress;
use crate::model::Solution;
use crate::puzzles::pentultimate::geometry::place_name;
use crate::puzzles::pentultimate::macros::{self, Packed, Regard};
use crate::puzzles::pentultimate::sequence::Sequence;
use crate::puzzles::pentultimate::{PENTAGONS, PIECES, TRIANGLES};
use crate::solver::{Halt, Probe};

/// About how many turns it takes to fix a piece that is only twisted.
const TWISTED_COST: usize = 3;
/// And how many more if it is misplaced.
const MISPLACED_COST: usize = 3;

pub(super) struct MacroStage {
    label: &'static str,
    /// What its macros do to a piece, in their labels.
    verb: &'static str,
    pieces: Range<usize>,
    /// What must be right when the stage ends.
    regard: Regard,
    /// One of each class. Its images are numbered as by [`Sequence::image`].
    macros: Vec<Sequence>,
    /// For each macro, the state that each of its images solves. Other pieces' bytes are 0.
    solved_by: Vec<Vec<Packed>>,
}

#[derive(Clone)]
struct Node {
    state: Packed,
    macros: Vec<Sequence>,
}

impl Node {
    fn turns(&self) -> Sequence {
        Sequence(self.macros.iter().flat_map(|turns| turns.0.iter().copied()).collect())
    }
}

impl MacroStage {
    /// In the order that they are run.
    pub fn all() -> [Self; 3] {
        [
            Self::new("Twist pentagons", "Twist", macros::TWIST_PENTAGONS, PENTAGONS, Regard::PlaceAndTwist),
            Self::new("Place triangles", "Place", macros::PLACE_TRIANGLES, TRIANGLES, Regard::Place),
            Self::new("Twist triangles", "Twist", macros::TWIST_TRIANGLES, TRIANGLES, Regard::PlaceAndTwist),
        ]
    }

    fn new(
        label: &'static str,
        verb: &'static str,
        group: &str,
        pieces: Range<usize>,
        regard: Regard,
    ) -> Self {
        let macros: Vec<Sequence> = macros::shipped(group).collect();
        let solved_by =
            |turns: &Sequence| Packed::images(&turns.inverse()).map(|state| only(&pieces, state)).collect();
        Self { solved_by: macros.iter().map(solved_by).collect(), label, verb, pieces, regard, macros }
    }

    fn wrong(&self, state: &Packed) -> u8 {
        state.differences(&Packed::solved(), self.pieces.clone(), self.regard)
    }

    /// Appends the stage to the solution, with each macro as an action inside it.
    pub fn run(&self, width: usize, progress: &mut Progress, probe: &mut Probe) -> Result<(), Halt> {
        probe.phase(self.label);
        let mut stage = Solution::default();
        for turns in self.search(width, progress, probe)? {
            let before = progress.state;
            let action = progress.make(&turns);
            stage.push_group(self.action_label(&before, &progress.state), true, action);
        }
        progress.solution.push_group(self.label, false, stage);
        Ok(())
    }

    /// Names the pieces that a macro has fixed.
    fn action_label(&self, before: &Packed, after: &Packed) -> String {
        let is_right =
            |state: &Packed, piece| state.differences(&Packed::solved(), piece..piece + 1, self.regard) == 0;
        let fixed = self.pieces.clone().filter(|piece| is_right(after, *piece) && !is_right(before, *piece));
        format!("{} {}", self.verb, fixed.map(place_name).collect::<Vec<_>>().join(", "))
    }

    fn search(&self, width: usize, progress: &Progress, probe: &mut Probe) -> Result<Vec<Sequence>, Halt> {
        let mut beam = vec![(0, Node { state: progress.state, macros: Vec::new() })];
        let mut best: Option<(usize, Node)> = None;
        while !beam.is_empty() {
            let (finished, open): (Vec<_>, _) =
                beam.into_iter().partition(|(_, node)| self.wrong(&node.state) == 0);
            best = best.into_iter().chain(finished).min_by_key(|(score, _)| *score);
            let mut children = Children {
                width,
                bar: best.as_ref().map_or(usize::MAX, |best| best.0),
                kept: BTreeMap::new(),
            };
            for (_, node) in &open {
                self.expand(node, &mut children, progress, probe)?;
            }
            beam = children.kept.into_iter().map(|((score, _), node)| (score, node)).collect();
        }
        let stuck = || Halt::Failed(format!("no macro helps in the stage `{}`", self.label));
        best.map(|(_, node)| node.macros).ok_or_else(stuck)
    }

    /// A child's score is its turns so far plus an estimate of those that this stage's pieces still need.
    fn expand(
        &self,
        node: &Node,
        children: &mut Children,
        progress: &Progress,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        let turns = node.turns();
        let depth = progress.solution.moves.len() + turns.len();
        probe.expand(depth, || progress.path(&turns))?;
        let (state, wrong) = (only(&self.pieces, node.state), self.wrong(&node.state));
        let (mut tried, mut helpful, mut admitted) = (0, 0, 0);
        for (class, images) in self.macros.iter().zip(&self.solved_by) {
            tried += images.len() as u64;
            for (index, solved) in images.iter().enumerate() {
                if state.differences(solved, 0..PIECES, self.regard) >= wrong {
                    continue;
                }
                helpful += 1;
                let left = |regard| usize::from(state.differences(solved, 0..PIECES, regard));
                let estimate =
                    TWISTED_COST * left(Regard::PlaceAndTwist) + MISPLACED_COST * left(Regard::Place);
                let score = turns.len() + class.len() + estimate;
                if score < children.bar {
                    admitted += 1;
                    let next = class.inverse().image(index).inverse();
                    let state = node.state.then(&Packed::new(&next.effect()));
                    let macros = node.macros.iter().cloned().chain([next]).collect();
                    children.insert(score, only(&self.pieces, state), Node { state, macros });
                }
            }
        }
        probe.count(0, tried);
        probe.cut(depth, 0, tried - helpful);
        probe.cut(depth, 1, helpful - admitted);
        Ok(())
    }
}

/// The best few distinct positions that one more macro reaches.
struct Children {
    width: usize,
    /// The score that a newcomer must beat.
    bar: usize,
    kept: BTreeMap<(usize, Packed), Node>,
}

impl Children {
    fn insert(&mut self, score: usize, identity: Packed, node: Node) {
        self.kept.entry((score, identity)).or_insert(node);
        if self.kept.len() > self.width {
            self.kept.pop_last();
        }
        if let Some(((worst, _), _)) = self.kept.last_key_value().filter(|_| self.kept.len() == self.width) {
            self.bar = *worst;
        }
    }
}

/// The state with every other piece's byte cleared, so that whole states can be compared at once.
fn only(pieces: &Range<usize>, state: Packed) -> Packed {
    Packed(std::array::from_fn(|piece| if pieces.contains(&piece) { state.0[piece] } else { 0 }))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// With these a macro can always fix something, so no stage can get stuck.
    #[test]
    fn the_macros_hold_every_single_twist_three_cycle_and_twisted_pair() {
        for (stage, (pieces, count)) in
            MacroStage::all().iter().zip([(1, 12 * 4), (3, 2280 * 9), (2, 190 * 2)])
        {
            let narrow = stage.solved_by.iter().flatten().filter(|state| stage.wrong(state) == pieces);
            let solved = Packed::solved();
            let pure = narrow.filter(|state| {
                state.differences(&solved, stage.pieces.clone(), Regard::PlaceAndTwist) == pieces
            });
            assert_eq!(pure.collect::<HashSet<_>>().len(), count, "{}", stage.label);
        }
    }
}
