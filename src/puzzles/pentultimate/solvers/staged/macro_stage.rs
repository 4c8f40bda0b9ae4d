//! A stage that is solved by macros: a narrow beam search in which every macro must fix something.
//!
//! One step of the beam is one macro. A state's score is its turns so far, plus an estimate of the
//! turns that this stage's pieces still need. Since each step leaves fewer pieces wrong, the search ends.

use std::collections::BTreeMap;
use std::ops::Range;

use super::partial::StagedSolution;
use crate::model::Solution;
use crate::puzzles::pentultimate::geometry::{PENTAGONS, PIECES, TRIANGLES, place_name};
use crate::puzzles::pentultimate::macros;
use crate::puzzles::pentultimate::packed::{Criterion, PackedState};
use crate::puzzles::pentultimate::sequence::Sequence;
use crate::solver::{Halt, Probe};

pub(crate) const CUT_CAUSES: [&str; 2] = ["fixes nothing", "outside the beam"];
const CUT_AS_USELESS: usize = 0;
const CUT_BY_BEAM: usize = 1;

pub(crate) const COUNTERS: [&str; 1] = ["macros tried"];
const MACROS_TRIED: usize = 0;

/// About how many turns it takes to fix a piece that is only twisted.
const TURNS_PER_WRONG_PIECE: usize = 3;
/// How many more it takes if the piece is misplaced.
const EXTRA_TURNS_IF_MISPLACED: usize = 3;

pub(super) struct MacroStage {
    label: &'static str,
    /// What its macros do to a piece, in their labels.
    verb: &'static str,
    pieces: Range<usize>,
    /// What must be right about those pieces when the stage ends.
    goal: Criterion,
    classes: Vec<MacroClass>,
}

/// A shipped macro, with all its images.
struct MacroClass {
    /// The macro's inverse.
    inverse: Sequence,
    /// The effects on the stage's pieces of the inverse's images, numbered as by [`Sequence::image`].
    /// Each is the state that one macro of the class solves. That macro leaves wrong exactly the
    /// pieces on which any other state differs from it, so macros are tried by comparison alone.
    solved_states: Vec<PackedState>,
}

impl MacroClass {
    fn new(turns: &Sequence, pieces: &Range<usize>) -> Self {
        let inverse = turns.inverse();
        let solved_states = PackedState::images(&inverse).map(|state| state.restricted_to(pieces)).collect();
        Self { inverse, solved_states }
    }

    /// The macro that solves `solved_states[number]`.
    fn turns(&self, number: usize) -> Sequence {
        self.inverse.image(number).inverse()
    }
}

/// A state in the beam, and the macros that lead to it from the start of the stage.
struct MacroPath {
    score: usize,
    state: PackedState,
    macros: Vec<Sequence>,
}

impl MacroPath {
    fn turns(&self) -> Sequence {
        Sequence(self.macros.iter().flat_map(|turns| turns.0.iter().copied()).collect())
    }
}

impl MacroStage {
    pub fn twist_pentagons() -> Self {
        Self::new("Twist pentagons", "Twist", macros::TWIST_PENTAGONS, PENTAGONS, Criterion::PlaceAndTwist)
    }

    pub fn place_triangles() -> Self {
        Self::new("Place triangles", "Place", macros::PLACE_TRIANGLES, TRIANGLES, Criterion::Place)
    }

    pub fn twist_triangles() -> Self {
        Self::new("Twist triangles", "Twist", macros::TWIST_TRIANGLES, TRIANGLES, Criterion::PlaceAndTwist)
    }

    fn new(
        label: &'static str,
        verb: &'static str,
        macro_name: &str,
        pieces: Range<usize>,
        goal: Criterion,
    ) -> Self {
        let classes = macros::shipped(macro_name).map(|turns| MacroClass::new(&turns, &pieces)).collect();
        Self { label, verb, pieces, goal, classes }
    }

    /// Appends the stage to the solution, with each macro as an action inside it.
    pub fn run(&self, width: usize, partial: &mut StagedSolution, probe: &mut Probe) -> Result<(), Halt> {
        probe.phase(self.label);
        let macros = self.search(width, partial, probe)?;

        let mut stage = Solution::default();
        for turns in macros {
            let before = partial.state;
            let action = partial.make(&turns);
            stage.push_group(self.action_label(&before, &partial.state), true, action);
        }
        partial.solution.push_group(self.label, false, stage);
        Ok(())
    }

    /// Names the pieces that a macro has fixed.
    fn action_label(&self, before: &PackedState, after: &PackedState) -> String {
        let mut fixed = Vec::new();
        for piece in self.pieces.clone() {
            let was_wrong = before.wrong_count(piece..piece + 1, self.goal) > 0;
            let is_wrong = after.wrong_count(piece..piece + 1, self.goal) > 0;
            if was_wrong && !is_wrong {
                fixed.push(place_name(piece));
            }
        }
        format!("{} {}", self.verb, fixed.join(", "))
    }

    fn wrong_count(&self, state: &PackedState) -> u8 {
        state.wrong_count(self.pieces.clone(), self.goal)
    }

    /// The macros of the best way that the beam finds to finish the stage.
    fn search(
        &self,
        width: usize,
        partial: &StagedSolution,
        probe: &mut Probe,
    ) -> Result<Vec<Sequence>, Halt> {
        let mut beam = vec![MacroPath { score: 0, state: partial.state, macros: Vec::new() }];
        let mut best: Option<MacroPath> = None;

        while !beam.is_empty() {
            let mut unfinished = Vec::new();
            for path in beam {
                if self.wrong_count(&path.state) > 0 {
                    unfinished.push(path);
                } else if best.as_ref().is_none_or(|best| path.score < best.score) {
                    best = Some(path);
                }
            }

            let threshold = best.as_ref().map_or(usize::MAX, |best| best.score);
            let mut frontier = MacroFrontier { width, threshold, paths: BTreeMap::new() };
            for path in &unfinished {
                self.expand(path, &mut frontier, partial, probe)?;
            }
            beam = frontier.paths.into_values().collect();
        }

        match best {
            Some(path) => Ok(path.macros),
            None => Err(Halt::Failed(format!("no macro helps in the stage `{}`", self.label))),
        }
    }

    /// Offers to the frontier what each helpful macro makes of `parent`.
    fn expand(
        &self,
        parent: &MacroPath,
        frontier: &mut MacroFrontier,
        partial: &StagedSolution,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        let turns_so_far = parent.turns();
        let depth = partial.solution.moves.len() + turns_so_far.len();
        probe.expand(depth, || partial.path(&turns_so_far))?;

        let state = parent.state.restricted_to(&self.pieces);
        let wrong_before = self.wrong_count(&parent.state);
        let mut tried = 0;
        let mut helpful = 0;
        let mut admitted = 0;

        for class in &self.classes {
            tried += class.solved_states.len() as u64;
            for (number, solved_state) in class.solved_states.iter().enumerate() {
                if state.differences(solved_state, 0..PIECES, self.goal) >= wrong_before {
                    continue;
                }
                helpful += 1;

                let score =
                    turns_so_far.len() + class.inverse.len() + turns_still_needed(&state, solved_state);
                if score >= frontier.threshold {
                    continue;
                }
                admitted += 1;

                let turns = class.turns(number);
                let state = parent.state.then(&PackedState::of_turns(&turns));
                let macros = parent.macros.iter().cloned().chain([turns]).collect();
                frontier.insert(state.restricted_to(&self.pieces), MacroPath { score, state, macros });
            }
        }

        probe.count(MACROS_TRIED, tried);
        probe.cut(depth, CUT_AS_USELESS, tried - helpful);
        probe.cut(depth, CUT_BY_BEAM, helpful - admitted);
        Ok(())
    }
}

/// The estimate for what is left of `state` after the macro that solves `solved_state`.
fn turns_still_needed(state: &PackedState, solved_state: &PackedState) -> usize {
    let wrong = state.differences(solved_state, 0..PIECES, Criterion::PlaceAndTwist);
    let misplaced = state.differences(solved_state, 0..PIECES, Criterion::Place);
    TURNS_PER_WRONG_PIECE * usize::from(wrong) + EXTRA_TURNS_IF_MISPLACED * usize::from(misplaced)
}

/// The best few distinct states that one more macro reaches.
struct MacroFrontier {
    width: usize,
    /// The score that a newcomer must be under.
    threshold: usize,
    /// By score, and then by the state of the stage's own pieces.
    paths: BTreeMap<(usize, PackedState), MacroPath>,
}

impl MacroFrontier {
    fn insert(&mut self, stage_pieces: PackedState, path: MacroPath) {
        self.paths.entry((path.score, stage_pieces)).or_insert(path);
        if self.paths.len() > self.width {
            self.paths.pop_last();
        }

        if self.paths.len() == self.width
            && let Some((_, worst)) = self.paths.last_key_value()
        {
            self.threshold = worst.score;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// How many states the stage solves by one macro, of those in which exactly `count` of its pieces
    /// are disturbed and all of these are wrong by its goal.
    fn states_solved_at_once(stage: &MacroStage, count: u8) -> usize {
        let states = stage.classes.iter().flat_map(|class| &class.solved_states).filter(|state| {
            stage.wrong_count(state) == count
                && state.wrong_count(stage.pieces.clone(), Criterion::PlaceAndTwist) == count
        });
        states.collect::<HashSet<_>>().len()
    }

    /// With these a macro can always fix something, so no stage can get stuck.
    #[test]
    fn the_macros_hold_every_single_twist_three_cycle_and_twisted_pair() {
        assert_eq!(states_solved_at_once(&MacroStage::twist_pentagons(), 1), 12 * 4);
        assert_eq!(states_solved_at_once(&MacroStage::place_triangles(), 3), 2280 * 9);
        assert_eq!(states_solved_at_once(&MacroStage::twist_triangles(), 2), 190 * 2);
    }
}
