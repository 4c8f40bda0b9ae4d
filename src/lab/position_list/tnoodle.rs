//! The JSON in which TNoodle, the WCA's scrambler, saves a competition's scrambles.

use std::borrow::Cow;

use serde::Deserialize;

use super::Gatherer;
use super::lines::filler;
use crate::store::InputError;

/// The whole file, or the WCIF object inside it.
#[derive(Deserialize)]
struct Export<'a> {
    #[serde(borrow)]
    wcif: Option<Box<Export<'a>>>,
    #[serde(borrow, default)]
    events: Vec<Event<'a>>,
}

#[derive(Deserialize)]
struct Event<'a> {
    id: String,
    #[serde(borrow)]
    rounds: Option<Vec<Round<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Round<'a> {
    #[serde(borrow)]
    scramble_sets: Option<Vec<ScrambleSet<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScrambleSet<'a> {
    #[serde(borrow)]
    scrambles: Vec<Scramble<'a>>,
    #[serde(borrow)]
    extra_scrambles: Option<Vec<Scramble<'a>>>,
}

/// Borrowed unless it has escapes, and so it knows its place in the file.
#[derive(Deserialize)]
struct Scramble<'a>(#[serde(borrow)] Cow<'a, str>);

pub(super) fn is_export(text: &str) -> bool {
    let first = text.lines().find(|line| filler(line).is_none()).unwrap_or_default();
    first.trim_start().starts_with('{') && (text.contains("\"wcif\"") || text.contains("\"events\""))
}

pub(super) fn read(text: &str, list: &mut Gatherer) -> Result<(), InputError> {
    let export: Export = serde_json::from_str(text).map_err(|cause| {
        let message = cause.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        InputError::new(format!("not a TNoodle file: {message}"))
            .at_line(cause.line())
            .at_column(cause.column())
    })?;
    let line_starts: Vec<usize> = text.match_indices('\n').map(|(newline, _)| newline + 1).collect();
    let mut line = 1;
    for event in &export.wcif.as_deref().unwrap_or(&export).events {
        let sets = event.rounds.iter().flatten().flat_map(|round| round.scramble_sets.iter().flatten());
        for Scramble(scramble) in
            sets.flat_map(|set| set.scrambles.iter().chain(set.extra_scrambles.iter().flatten()))
        {
            // One with escapes is put down to the line of the scramble before it.
            if let Cow::Borrowed(part) = scramble {
                let offset = part.as_ptr().addr() - text.as_ptr().addr();
                line = line_starts.partition_point(|start| *start <= offset) + 1;
            }
            list.add_of_event(line, &event.id, scramble);
        }
    }
    Ok(())
}
