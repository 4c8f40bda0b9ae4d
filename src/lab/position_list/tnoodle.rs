//! The JSON in which TNoodle, the WCA's scrambler, saves a competition's scrambles.

use std::borrow::Cow;

use serde::Deserialize;

use super::collector::Collector;
use crate::store::InputError;

/// The whole file, or the `wcif` object inside it. WCIF is the WCA's competition interchange format.
#[derive(Deserialize)]
struct Wcif<'a> {
    #[serde(borrow)]
    wcif: Option<Box<Wcif<'a>>>,
    #[serde(borrow, default)]
    events: Vec<WcifEvent<'a>>,
}

#[derive(Deserialize)]
struct WcifEvent<'a> {
    id: String,
    #[serde(borrow)]
    rounds: Option<Vec<WcifRound<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WcifRound<'a> {
    #[serde(borrow)]
    scramble_sets: Option<Vec<WcifScrambleSet<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WcifScrambleSet<'a> {
    #[serde(borrow)]
    scrambles: Vec<WcifScramble<'a>>,
    #[serde(borrow)]
    extra_scrambles: Option<Vec<WcifScramble<'a>>>,
}

/// Borrowed from the file's text unless it has escapes, so that its address gives its line.
#[derive(Deserialize)]
struct WcifScramble<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> WcifEvent<'a> {
    fn scrambles(&self) -> Vec<&WcifScramble<'a>> {
        let mut scrambles = Vec::new();
        for round in self.rounds.iter().flatten() {
            for set in round.scramble_sets.iter().flatten() {
                scrambles.extend(&set.scrambles);
                scrambles.extend(set.extra_scrambles.iter().flatten());
            }
        }
        scrambles
    }
}

pub(super) fn read(text: &str, list: &mut Collector) -> Result<(), InputError> {
    let file: Wcif = serde_json::from_str(text).map_err(|cause| refusal(&cause))?;
    let events = &file.wcif.as_deref().unwrap_or(&file).events;

    let line_starts: Vec<usize> = text.match_indices('\n').map(|(newline, _)| newline + 1).collect();
    let mut line = 1;
    for event in events {
        for WcifScramble(scramble) in event.scrambles() {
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

fn refusal(cause: &serde_json::Error) -> InputError {
    // The parser ends its message with the place, which an `InputError` holds apart.
    let message = cause.to_string();
    let place = format!(" at line {} column {}", cause.line(), cause.column());
    let message = format!("not a TNoodle file: {}", message.trim_end_matches(&place));
    InputError::new(message).at_line(cause.line()).at_column(cause.column())
}
