//! RON with a nesting limit and located errors.

use serde::de::DeserializeOwned;

use super::{InputError, json};

pub(crate) fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
    let options = ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .with_recursion_limit(json::MAX_NESTING);
    options.from_str(text).map_err(|cause| {
        InputError::new(cause.code.to_string()).at_line(cause.span.start.line).at_column(cause.span.start.col)
    })
}
