//! Links to alg.cubing.net and Twizzle. They are text to us, and are never opened.

use super::model::SizedCube;
use super::notation::inverse;
use crate::capabilities::Speedcubing;
use crate::model::{AnyState, Move, Puzzle};
use crate::store::{InputError, excerpt};

pub(super) fn is_link(text: &str) -> bool {
    let begins = |prefix: &str| {
        text.trim_start().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    ["http://", "https://", "alg.cubing.net/", "alpha.twizzle.net/"].into_iter().any(begins)
}

/// The turns of a link's set-up. `puzzle` is the name that such links have for the cube in hand.
pub(super) fn setup(link: &str, puzzle: &str) -> Result<String, InputError> {
    let query = link.trim().split_once('?').map_or("", |(_, query)| query);
    let query = query.split('#').next().unwrap_or_default().replace("&amp;", "&");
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
        // A link cannot hold stickers, but undoing a whole solution leads to the same position.
        let (scramble, solution) = if solution.is_empty() && !self.is_solved(start) {
            (solution, scramble)
        } else {
            (scramble, solution)
        };
        let setup: Vec<Move> = if self.is_solved(start) {
            scramble.to_vec()
        } else if self.is_solved(&self.after(start, &[scramble, solution].concat())?) {
            solution.iter().rev().copied().map(inverse).collect()
        } else {
            return Err(InputError::new("a link needs turns that lead to this position: solve it first"));
        };
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("puzzle", Self::DIMENSIONS)].into_iter().filter(|_| N != 3))
            .append_pair("setup-alg", &self.format_moves(&setup))
            .append_pair("alg", &self.format_moves(solution))
            .finish();
        Ok(format!("https://alpha.twizzle.net/edit/?{query}"))
    }
}
