//! `setup/positions.json`: a list of positions as it was read, whatever kind of file it came from.

use serde::{Deserialize, Serialize};

use super::VERSION;
use crate::lab::position_list::{Listed, PositionList};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::lab::experiment) struct PositionsV1 {
    version: u32,
    /// Each position's line in its first file, and its text.
    positions: Vec<(usize, String)>,
}

impl PositionsV1 {
    pub const FILE_NAME: &str = "positions.json";

    pub fn write(list: &PositionList) -> Vec<u8> {
        let positions = list.positions.iter().map(|listed| (listed.line, listed.text.clone())).collect();
        serde_json::to_vec(&Self { version: VERSION, positions }).expect("numbers and text are JSON")
    }

    /// `None` for any other kind of file.
    pub fn parse(text: &str) -> Option<PositionList> {
        let stored: Self = serde_json::from_str(text).ok()?;
        if stored.version != VERSION {
            return None;
        }
        let positions = stored.positions.into_iter().map(|(line, text)| Listed { line, text }).collect();
        Some(PositionList { positions, ..PositionList::default() })
    }
}
