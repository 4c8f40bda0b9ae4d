//! Reads links to alg.cubing.net and Twizzle. They are text to us, and are never opened.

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

/// What stands between a link's `?` and its `#`.
fn query_of(link: &str) -> &str {
    let Some((_, rest)) = link.split_once('?') else { return "" };
    match rest.split_once('#') {
        Some((query, _)) => query,
        None => rest,
    }
}
