//! Opens the saves of ClydeHobart's Pentultimate Solver.
//!
//! That program rotates the puzzle to standardized form after every action, and its next address
//! refers to the new frame. Ours never does, so each action is carried into one fixed frame: that
//! of the saved state.

use serde::Deserialize;

use super::families::{FAMILIES, aimed_at, rotated_address};
use super::geometry::{Address, PIECES};
use super::sequence::Sequence;
use super::{Pentultimate, Turn, state_text};
use crate::capabilities::transformations::Genus;
use crate::capabilities::{ForeignSaves, ImportedSave};
use crate::model::{AnyState, Puzzle, Solution};
use crate::puzzles::twisty::notation::MAX_TURNS;
use crate::store::text::{decode, grouped};
use crate::store::{InputError, from_ron, json};

/// The original's mark for no address.
const INVALID: u8 = 255;
/// An address is one byte: this times the species, plus the organism.
const SPECIES_STRIDE: u8 = 8;

/// A binary save has this many bytes, and so many more for each action.
const BINARY_BYTES: u128 = 279;
const BINARY_BYTES_PER_ACTION: u128 = 3;
/// In it, the number of actions follows the state's places and twists.
const ACTION_COUNT_OFFSET: usize = 2 * PIECES * size_of::<u32>();

// The structs below have the original's own field names, in its order.

#[derive(Deserialize)]
struct OriginalSave {
    extended_puzzle_state: OriginalStack,
    /// Read only so that a file without them is refused.
    #[serde(rename = "input_toggles")]
    _toggles: OriginalToggles,
    camera: OriginalByte,
}

#[derive(Deserialize)]
struct OriginalStack {
    puzzle_state: OriginalState,
    actions: Vec<OriginalAction>,
    /// How many of the actions have been made. The rest were undone.
    curr_action: u64,
}

#[derive(Deserialize)]
struct OriginalState {
    pos: [u32; PIECES],
    rot: [u32; PIECES],
}

#[derive(Deserialize)]
struct OriginalAction {
    transformation: FullAddress,
    #[serde(rename = "camera_start")]
    _camera_start: OriginalByte,
}

#[derive(Deserialize)]
struct FullAddress {
    genus_index: OriginalByte,
    half_addr: OriginalByte,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "the binary format has no field names, so every field must be declared")]
struct OriginalToggles {
    enable_recentering: bool,
    enable_modifiers: bool,
    rotate_twice: bool,
    counter_clockwise: bool,
    alt_hemi: bool,
    genus_index: OriginalByte,
}

/// A bare number in JSON, and one in brackets in RON.
#[derive(Clone, Copy, Deserialize)]
struct OriginalByte(u8);

impl OriginalByte {
    fn address(self) -> Result<Address, String> {
        let species = self.0 / SPECIES_STRIDE;
        let organism = self.0 % SPECIES_STRIDE;
        if species >= Address::SPECIES || organism >= Address::ORGANISMS {
            return Err(format!("{} is no address (species {species}, organism {organism})", self.0));
        }
        Ok(Address { species, organism })
    }

    fn genus(self) -> Result<&'static Genus, String> {
        FAMILIES.iter().flat_map(|family| &family.genera).nth(self.0.into()).ok_or_else(|| {
            format!("genus {} is not one of the 42 built in, and a save does not hold its definition", self.0)
        })
    }
}

impl ForeignSaves for Pentultimate {
    fn import(&self, bytes: &[u8], extension: &str) -> Option<Result<ImportedSave, InputError>> {
        let save = read(bytes, extension)?;
        Some(save.and_then(|save| self.translate(&save)))
    }
}

/// `None` if the file does not look like one of the original's.
fn read(bytes: &[u8], extension: &str) -> Option<Result<OriginalSave, InputError>> {
    if extension == "bc" {
        // It has no header, but it begins with a place as a number of four bytes.
        let begins_with_place = matches!(bytes, [place, 0, 0, 0, ..] if usize::from(*place) < PIECES);
        return if begins_with_place { Some(from_binary(bytes)) } else { None };
    }

    let text = decode(bytes).ok()?;
    if !text.contains("extended_puzzle_state") {
        return None;
    }
    Some(if extension == "ron" { from_ron(&text) } else { json::from_json5(&text) })
}

fn from_binary(bytes: &[u8]) -> Result<OriginalSave, InputError> {
    // The size is checked first, so that a damaged count cannot make the decoder allocate. A file
    // that ends before its count is too short even for no actions.
    let count = match bytes.get(ACTION_COUNT_OFFSET..).and_then(<[u8]>::first_chunk) {
        Some(count) => u64::from_le_bytes(*count),
        None => 0,
    };
    let expected = BINARY_BYTES + BINARY_BYTES_PER_ACTION * u128::from(count);
    let actual = bytes.len() as u128;
    if actual != expected {
        let fault = if actual < expected { "is cut off" } else { "has bytes after its end" };
        return Err(InputError::new(format!(
            "the save {fault}: with {count} actions it should have {expected} bytes, not {actual}"
        )));
    }

    match bincode::serde::decode_from_slice(bytes, bincode::config::legacy()) {
        Ok((save, _)) => Ok(save),
        Err(cause) => Err(InputError::new(format!("the save is damaged: {cause}"))),
    }
}

impl Pentultimate {
    fn translate(&self, save: &OriginalSave) -> Result<ImportedSave, InputError> {
        let OriginalStack { puzzle_state, actions, curr_action } = &save.extended_puzzle_state;
        let state = state_text::checked(&puzzle_state.pos, &puzzle_state.rot)?;
        if *curr_action > actions.len() as u64 {
            let message = format!("`curr_action` is {curr_action}, but there are {} actions", actions.len());
            return Err(InputError::new(message));
        }
        if !actions.is_empty() && self.held_as(&state) != Address::IDENTITY {
            return Err(InputError::new("the state is not standardized, so its actions cannot be followed"));
        }
        let (made, undone) = actions.split_at(*curr_action as usize);

        // The two frames must agree after the actions that were made. A trial shows how far those
        // rotate the frame, and the real pass starts that far back.
        let drift = append_actions(made, 0, Address::IDENTITY, &mut Solution::default())?;
        let mut history = Solution::default();
        append_actions(made, 0, drift.inverse(), &mut history)?;

        // A stack need not start from solved, so its start is found by undoing it.
        let cursor = history.moves.len();
        let start = self.after(&state, &Sequence::of_moves(&history.moves).inverse().moves())?;
        append_actions(undone, made.len(), Address::IDENTITY, &mut history)?;

        let mut world_from_view = None;
        if save.camera.0 != INVALID {
            let camera =
                save.camera.address().map_err(|cause| InputError::new(format!("camera: {cause}")))?;
            world_from_view = Some(camera.world_from_view());
        }
        Ok(ImportedSave { start: AnyState::new(start), history, cursor, world_from_view })
    }
}

/// Appends the actions' turns to `history`. `held` is the rotation from the original's frame to ours
/// before the first of them, and the one after the last is returned. In messages they are numbered
/// after `earlier_actions`.
fn append_actions(
    actions: &[OriginalAction],
    earlier_actions: usize,
    mut held: Address,
    history: &mut Solution,
) -> Result<Address, InputError> {
    for (index, action) in actions.iter().enumerate() {
        let number = earlier_actions + index + 1;
        held = append_action(action, held, history)
            .map_err(|cause| InputError::new(format!("action {number}: {cause}")))?;
    }
    Ok(held)
}

fn append_action(
    action: &OriginalAction,
    mut held: Address,
    history: &mut Solution,
) -> Result<Address, String> {
    let genus = action.transformation.genus_index.genus()?;
    let address = action.transformation.half_addr.address()?;
    let moves = aimed_at(genus, rotated_address(genus, address, held)).moves;

    // Standardizing follows pentagon A, so the frame goes wherever the turns take it.
    for mv in &moves.moves {
        held = held.after(Turn::of_move(*mv).effect());
    }

    history.append(moves);
    if history.moves.len() > MAX_TURNS {
        return Err(format!("the stack is past the limit of {} turns", grouped(MAX_TURNS)));
    }
    Ok(held)
}

#[cfg(test)]
mod tests {
    use rand::Rng as _;

    use super::*;
    use crate::model::seeded;

    const SAMPLES: [(&str, &[u8]); 4] = [
        ("json", include_bytes!("../../../tests/samples/original-pentultimate.json")),
        ("json5", include_bytes!("../../../tests/samples/original-pentultimate.json")),
        ("ron", include_bytes!("../../../tests/samples/original-pentultimate.ron")),
        ("bc", include_bytes!("../../../tests/samples/original-pentultimate.bc")),
    ];

    #[test]
    fn every_format_opens_to_the_saved_state_with_a_stack_that_began_solved() {
        let puzzle = Pentultimate::new();
        for (extension, bytes) in SAMPLES {
            let save = puzzle.import(bytes, extension).unwrap().unwrap();
            let start = save.start.downcast::<crate::puzzles::twisty::Pattern>().clone();
            assert!(puzzle.is_solved(&start));
            let (made, undone) = save.history.moves.split_at(save.cursor);
            assert_eq!(
                puzzle.format_state(&puzzle.after(&start, made).unwrap()),
                "pos 0 7 4 5 10 3 8 2 1 6 9 11 27 30 12 22 23 31 21 17 16 19 14 15 24 18 13 20 26 25 28 29 \
                 rot 0 2 3 3 0 3 0 3 4 0 3 3 1 2 2 1 0 1 0 1 2 0 1 1 0 1 0 0 2 1 1 1"
            );
            assert_eq!(puzzle.format_moves(undone), "K'");
            let genera: Vec<_> =
                save.history.stages.iter().filter_map(|stage| stage.label.split(' ').next()).collect();
            assert_eq!(genera, ["Swap2PentPairs'", "CommuteTriTrioFar'"]);
            assert_eq!(save.world_from_view, Some(Address::default().world_from_view()));
        }
    }

    #[test]
    fn bad_saves_are_refused_with_their_cause() {
        let puzzle = Pentultimate::new();
        let refusal =
            |bytes: &[u8], extension| puzzle.import(bytes, extension).unwrap().err().unwrap().message;
        let text = str::from_utf8(SAMPLES[0].1).unwrap();
        for (good, bad, cause) in [
            ("[0,7,4", "[0,4,7", "odd parity"),
            ("[0,7,4,5", "[7,0,5,4", "not standardized"),
            ("\"curr_action\":5", "\"curr_action\":7", "there are 6 actions"),
            ("\"genus_index\":23", "\"genus_index\":42", "action 5: genus 42"),
            ("\"half_addr\":84", "\"half_addr\":85", "action 6: 85 is no address"),
            ("\"camera\":0", "\"camera\":96", "camera: 96"),
            ("\"camera\":0", &format!("\"camera\":{}", "[".repeat(100_000)), "nested"),
        ] {
            let message = refusal(text.replace(good, bad).as_bytes(), "json");
            assert!(message.contains(cause), "{message}");
        }
        let binary = SAMPLES[3].1;
        assert!(refusal(&binary[..290], "bc").contains("cut off"));
        assert!(refusal(&[binary, &[0]].concat(), "bc").contains("after its end"));
        assert!(refusal(&[&binary[..256], &[0xff; 8], &binary[264..]].concat(), "bc").contains("cut off"));
        let deep = format!("(other: {} extended_puzzle_state", "[".repeat(100_000));
        assert!(refusal(deep.as_bytes(), "ron").contains("recursion"));
        assert!(puzzle.import(b"{\"version\": 1}", "json").is_none());
    }

    #[test]
    fn random_damage_gives_a_refusal_or_a_reachable_state() {
        let (puzzle, mut rng) = (Pentultimate::new(), seeded(5));
        for (extension, sample) in SAMPLES.into_iter().cycle().take(1_000) {
            let mut bytes = sample.to_vec();
            let at = rng.random_range(0..bytes.len());
            match rng.random_range(0..3) {
                0 => bytes.truncate(at),
                1 => bytes[at] = rng.random(),
                _ => bytes[at] ^= 1,
            }
            if let Some(Ok(save)) = puzzle.import(&bytes, extension) {
                assert!(
                    puzzle.state_of(&puzzle.format_state(save.start.downcast())).is_ok()
                        && save.cursor <= save.history.moves.len()
                );
            }
        }
    }
}
