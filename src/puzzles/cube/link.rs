//! Links to alg.cubing.net and Twizzle. They are text to us, and are never opened.

use super::model::SizedCube;
use super::notation::inverse;
use crate::capabilities::Speedcubing;
use crate::model::{AnyState, Move, Puzzle};
use crate::store::{InputError, excerpt};

const LINK_PREFIXES: [&str; 4] = ["http://", "https://", "alg.cubing.net/", "alpha.twizzle.net/"];

pub(super) fn is_link(text: &str) -> bool {
    let text = text.trim_start();
    LINK_PREFIXES
        .iter()
        .any(|prefix| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)))
}

/// The turns of a link's set-up. `puzzle` is the name that such links have for the cube in hand.
pub(super) fn setup(link: &str, puzzle: &str) -> Result<String, InputError> {
    // A link that was copied from a page's source has its ampersands escaped.
    let query = query_of(link.trim()).replace("&amp;", "&");

    let mut setup = None;
    for (key, value) in form_urlencoded::parse(query.as_bytes()) {
        match &*key {
            // alg.cubing.net has its own stand-ins for blanks and primes.
            "setup" => setup = Some(value.replace('_', " ").replace('-', "'")),
            "setup-alg" => setup = Some(value.into_owned()),
            "puzzle" if value != puzzle => {
                return Err(InputError::new(format!(
                    "the link is for a {}, not a {puzzle}",
                    excerpt(&value)
                )));
            }
            _ => {}
        }
    }

    setup.ok_or_else(|| {
        InputError::new("the link has no set-up (`setup=` or `setup-alg=`) to take as the scramble")
    })
}

impl<const N: usize> Speedcubing for SizedCube<N> {
    fn has_event(&self, event_id: &str) -> bool {
        event_id.starts_with(&N.to_string().repeat(3))
    }

    fn twizzle_link(
        &self,
        start: &AnyState,
        scramble: &[Move],
        solution: &[Move],
    ) -> Result<String, InputError> {
        let start = start.downcast();
        if self.is_solved(start) {
            return Ok(self.link_to(scramble, solution));
        }

        // A link cannot hold stickers, but undoing a whole solution leads to the same position.
        if !self.is_solved(&self.after(start, &[scramble, solution].concat())?) {
            return Err(InputError::new("a link needs turns that lead to this position: solve it first"));
        }
        // With no solution loaded, the user's own turns are what solved it.
        let solution = if solution.is_empty() { scramble } else { solution };
        let undoing: Vec<Move> = solution.iter().rev().copied().map(inverse).collect();
        Ok(self.link_to(&undoing, solution))
    }
}

impl<const N: usize> SizedCube<N> {
    fn link_to(&self, setup: &[Move], solution: &[Move]) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        // The 3x3x3 is Twizzle's default.
        if N != 3 {
            query.append_pair("puzzle", Self::DIMENSIONS);
        }
        query.append_pair("setup-alg", &self.format_moves(setup));
        query.append_pair("alg", &self.format_moves(solution));
        format!("https://alpha.twizzle.net/edit/?{}", query.finish())
    }
}

/// What stands between a link's `?` and its `#`.
fn query_of(link: &str) -> &str {
    let Some((_, rest)) = link.split_once('?') else { return "" };
    match rest.split_once('#') {
        Some((query, _)) => query,
        None => rest,
    }
}
