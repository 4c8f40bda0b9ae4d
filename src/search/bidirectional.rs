//! Bidirectional search: breadth-first from the goal, depth-first from the start, meeting halfway.
//!
//! Only the goal's side is stored. The start's side then costs no memory, and takes the odd move.

use super::ball::Ball;
use super::move_space::{MoveSet, MoveSpace, Problem, Trail};
use super::set_bits::set_bits;
use crate::solver::{Halt, Probe, Proof};
use crate::store::text::size;

/// Indexed by [`super::ball::DUPLICATE_CUT`] and [`MISS_CUT`].
pub(crate) const CUTS: [&str; 2] = ["duplicate", "no meeting"];
pub(crate) const COUNTERS: [&str; 2] = ["table look-ups", "positions stored"];
const MISS_CUT: usize = 1;
const LOOK_UPS: usize = 0;
const STORED: usize = 1;

/// Gives up rather than store more than `max_bytes`, or more than the run's budget.
pub(crate) fn search(
    space: &impl MoveSpace,
    problem: &Problem,
    max_bytes: u64,
    probe: &mut Probe,
) -> Result<Proof, Halt> {
    let mut ball = Ball::new(space, probe)?;
    problem.deepen(usize::from(problem.start != space.goal()), probe, |length, probe| {
        if ball.radius() < length / 2 {
            let bytes = Ball::bytes_needed(space, length / 2);
            if bytes > max_bytes {
                let (needed, budget) = (size(bytes), size(max_bytes));
                let cause = format!("trying {length} turns would need {needed}, over the memory budget of {budget} (the setting `memory`)");
                return Err(Halt::GaveUp(cause));
            }
            probe.phase(&format!("{} from solved", length / 2));
            // No path from the start to these nodes is known, so each shows its path from the goal.
            ball.grow(probe, |probe, depth, path| probe.expand(depth, || problem.named(&path())))?;
            probe.count(STORED, ball.rim_len() as u64);
        }
        probe.phase(&format!("length {length}"));
        let trail = Trail::new(&problem.start, length);
        let scratch = problem.start.repeat(MoveSet::BITS as usize);
        Meeting { space, ball: &ball, problem, length, trail, scratch }.approach(probe)
    })
}

/// The search for solutions of one length, when there is no shorter one.
struct Meeting<'a, S> {
    space: &'a S,
    ball: &'a Ball<'a, S>,
    problem: &'a Problem,
    length: usize,
    trail: Trail,
    scratch: Vec<u8>,
}

impl<S: MoveSpace> Meeting<'_, S> {
    /// Searches below the trail's end. Says whether there was a solution.
    fn approach(&mut self, probe: &mut Probe) -> Result<bool, Halt> {
        let depth = self.trail.path.len();
        let moves_left = self.length - depth;
        let mut moves = self.trail.next_moves(self.space);
        if moves_left <= self.ball.radius() {
            // Inside the ball, the stored distances lead straight down.
            if self.ball.distance(self.trail.state()) != Some(moves_left) {
                return Ok(false);
            }
            if moves_left == 0 {
                return self.problem.found(&self.trail.path, probe).map(|()| true);
            }
        } else {
            probe.expand(depth, || self.problem.named(&self.trail.path))?;
            if moves_left == self.ball.radius() + 1 {
                let meeting = self.ball.moves_into(self.trail.state(), moves, &mut self.scratch);
                probe.count(LOOK_UPS, moves.count_ones().into());
                probe.cut(depth, MISS_CUT, (moves & !meeting).count_ones().into());
                moves = meeting;
            }
        }
        let mut is_solved = false;
        for mv in set_bits(moves) {
            self.trail.push(self.space, mv);
            is_solved |= self.approach(probe)?;
            self.trail.pop();
        }
        Ok(is_solved)
    }
}
