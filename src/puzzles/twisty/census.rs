//! Counts a twisty puzzle's positions by distance, by breadth-first search.

use super::space::Space;
use crate::search::ball::Ball;
use crate::solver::{Census, Halt, Probe};

/// No puzzle whose census fits in memory is this deep, so a greater depth needs no more.
const DEEPEST: usize = 200;

impl Census for Space {
    fn count(
        &self,
        depth: Option<usize>,
        probe: &mut Probe,
        report: &mut dyn FnMut(u64),
    ) -> Result<Option<String>, Halt> {
        if let Some(depth) = depth.filter(|depth| self.bytes_needed(*depth) > probe.memory_left()) {
            probe.reserve(&format!("a census to depth {depth}"), self.bytes_needed(depth))?;
        }
        let mut ball = Ball::new(self, probe)?;
        while ball.rim_len() > 0 {
            report(ball.rim_len() as u64);
            if depth == Some(ball.radius()) {
                break;
            }
            let label = format!("Counting depth {}", ball.radius() + 1);
            let (parents, mut done) = (ball.rim_len(), 0);
            let grown = ball.grow(probe, |probe, _, _| {
                done += 1;
                if done % 1024 == 1 { probe.progress(&label, done as f64 / parents as f64) } else { Ok(()) }
            });
            match grown {
                Err(Halt::GaveUp(cause)) if depth.is_none() => return Ok(Some(cause)),
                grown => grown?,
            }
        }
        Ok(None)
    }

    fn bytes_needed(&self, depth: usize) -> u64 {
        Ball::bytes_needed(self, depth.min(DEEPEST))
    }
}
