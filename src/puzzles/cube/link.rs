//! Links to alg.cubing.net and Twizzle. They are text to us, and are never opened.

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
