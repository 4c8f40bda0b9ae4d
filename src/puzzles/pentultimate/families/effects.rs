//! What each complex family must do: the targets of the macro search, and of the tests.

use crate::puzzles::pentultimate::geometry::SUPER;
use crate::puzzles::twisty::Transformation;

/// Each family's effect at address (0, 0). In `(a+2 b c+1)` the piece at `a` goes to `b` and
/// gains 2, `b` goes to `c`, and `c` goes to `a` and gains 1.
const CYCLES: [&str; 11] = [
    "(0+2 1+2)(4+3 5+3)(12+2 18+2 13+2 16+2)(24+2 28 29+2 25)",
    "(0+1 4+1 5+1)(1+1)(10+1)(12+1 23)(13+2 16 28)(17 24 22+2)(18 25+1)",
    "(0+1 10+1 8+1)(4+1)(5+1)(12+1 27+2 16+2)(13+1 22+2 20+2)(24+2 29+2)(25+2 28+2)",
    "(0+4)(1+4)(4+1)(5+1)(12+1 13+1)(16+1 18+1)(24+2 29+2)(25+2 28+2)",
    "(0+1)(1+4)(12+2 18 24+1)(13+2 21+2 25+2)",
    "(0+1)(13 28+1 16+2 31+1 24 25+2)(14+1 20+1 17+1 21+1)(15 29+2 19+2 30+2 22+2)",
    "(16+2 20 22+1)",
    "(16+2 25 24+1)",
    "(12 16+2 13+1)",
    "(24+2)(25+1)",
    "(12+2)(13+1)",
];

/// Each complex family's name and effect.
pub(crate) fn effects() -> impl Iterator<Item = (&'static str, Transformation)> {
    super::SUMMARIES.into_iter().zip(CYCLES).map(|((name, _), cycles)| (name, parse(cycles)))
}

fn parse(cycles: &str) -> Transformation {
    let mut effect = SUPER.identity();
    for cycle in cycles.split(['(', ')']) {
        let steps = cycle.split_whitespace().map(|step| step.split_once('+').unwrap_or((step, "0")));
        let steps: Vec<(u8, u8)> =
            steps.filter_map(|(place, gain)| place.parse().ok().zip(gain.parse().ok())).collect();
        for ((place, gain), (next, _)) in steps.iter().zip(steps.iter().cycle().skip(1)) {
            effect.places[usize::from(*place)] = *next;
            effect.twists[usize::from(*place)] = *gain;
        }
    }
    effect
}
