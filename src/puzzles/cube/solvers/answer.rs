//! Between a task and a search: the cube to solve, and turns as the puzzle's own moves.

use super::cubies::Cubies;
use super::turns::{self, Turn};
use crate::model::{Move, Solution};
use crate::puzzles::cube::Cube;
use crate::puzzles::twisty::Twisty;
use crate::solver::Task;

pub(super) struct Start {
    pub cube: Cubies,
    moves: Vec<Move>,
}

impl Start {
    pub fn of(task: &Task<'_, Cube>) -> Self {
        let reduced = task.puzzle.reduce(task.start);
        Self { cube: Cubies::from_pattern(&reduced.state), moves: reduced.moves }
    }

    pub fn moves(&self, turns: impl IntoIterator<Item = Turn>) -> Vec<Move> {
        turns.into_iter().map(|turn| self.moves[usize::from(turn)]).collect()
    }

    /// Joins labelled stages. Turns of one face that meet become one, in the earlier stage.
    pub fn staged(&self, stages: &[(&str, Vec<Turn>)]) -> Solution {
        let mut joined: Vec<(usize, Turn)> = Vec::new();
        for (stage, (_, stage_turns)) in stages.iter().enumerate() {
            for turn in stage_turns.iter().copied() {
                let commuting = joined.iter().enumerate().rev();
                let twin = commuting
                    .take_while(|(_, (_, other))| turns::axis(*other) == turns::axis(turn))
                    .find(|(_, (_, other))| turns::face(*other) == turns::face(turn))
                    .map(|(index, (_, other))| (index, (other % 3 + turn % 3 + 2) % 4));
                match twin {
                    None => joined.push((stage, turn)),
                    Some((index, 0)) => _ = joined.remove(index),
                    Some((index, quarters)) => joined[index].1 = turn - turn % 3 + quarters - 1,
                }
            }
        }
        let mut solution = Solution::default();
        for group in joined.chunk_by(|a, b| a.0 == b.0) {
            solution.push_stage(stages[group[0].0].0, self.moves(group.iter().map(|(_, turn)| *turn)));
        }
        solution
    }
}
