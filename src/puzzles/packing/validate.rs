//! The rules and limits that a blueprint must keep, whichever file or editor it came from.

use std::collections::HashSet;

use super::geometry::cells_of;
use crate::capabilities::{Blueprint, Cell, Voxel, bounding_box};
use crate::store::text::grouped;
use crate::store::{InputError, excerpt};

/// Of the target, and of one piece.
pub(super) const MAX_CELLS: usize = 32_768;
/// Of all the pieces, counting each once.
pub(super) const MAX_PIECE_CELLS: usize = 131_072;
pub(super) const MAX_PIECES: usize = 4_096;
pub(super) const MAX_COLOUR: u8 = 63;
const MAX_COPIES: u32 = 1_000_000;
const MAX_COORDINATE: u32 = 1_000_000;
const MAX_BOX_VOLUME: u128 = 1 << 24;
const MAX_NAME_CHARS: usize = 200;

pub(super) fn over_limit(what: &str, found: impl ToString, limit: impl ToString) -> InputError {
    InputError::new(format!("{what}: {} is over the limit of {}", grouped(found), grouped(limit)))
}

pub(super) fn volume(size: Cell) -> u128 {
    size.iter().map(|side| u128::from(side.unsigned_abs())).product()
}

pub(super) fn piece_called(name: &str) -> String {
    format!("piece `{}`", excerpt(name))
}

pub(super) fn validate(blueprint: &Blueprint) -> Result<(), InputError> {
    check_shape("the target", &blueprint.target)?;
    let room = volume(bounding_box(cells_of(&blueprint.target)).1);
    if room > MAX_BOX_VOLUME {
        return Err(over_limit("the cells of the box round the target", room, MAX_BOX_VOLUME));
    }
    match blueprint.pieces.len() {
        0 => return Err(InputError::new("the puzzle has no pieces")),
        count if count > MAX_PIECES => return Err(over_limit("the number of pieces", count, MAX_PIECES)),
        _ => {}
    }
    let total: usize = blueprint.pieces.iter().map(|piece| piece.voxels.len()).sum();
    if total > MAX_PIECE_CELLS {
        return Err(over_limit("the cells of all pieces", total, MAX_PIECE_CELLS));
    }
    let mut names = HashSet::new();
    for (index, piece) in blueprint.pieces.iter().enumerate() {
        let what = piece_called(&piece.name);
        match piece.name.chars().count() {
            0 => return Err(InputError::new(format!("piece number {} has an empty name", index + 1))),
            chars if chars > MAX_NAME_CHARS => {
                return Err(over_limit(&format!("the length of the name of {what}"), chars, MAX_NAME_CHARS));
            }
            _ => {}
        }
        if !names.insert(&piece.name) {
            let name = excerpt(&piece.name);
            return Err(InputError::new(format!(
                "two pieces are named `{name}`; for copies, give one a `count`"
            )));
        }
        check_shape(&what, &piece.voxels)?;
        if piece.min > piece.max {
            return Err(InputError::new(format!(
                "{what} has `min` {} above its `max` {}",
                piece.min, piece.max
            )));
        }
        if piece.max > MAX_COPIES {
            return Err(over_limit(&format!("the copies of {what}"), piece.max, MAX_COPIES));
        }
    }
    match blueprint.colour_pairs.iter().flatten().find(|colour| !(1..=MAX_COLOUR).contains(colour)) {
        Some(colour) => {
            Err(InputError::new(format!("a colour pair names colour {colour}, not 1 to {MAX_COLOUR}")))
        }
        None => Ok(()),
    }
}

fn check_shape(what: &str, voxels: &[Voxel]) -> Result<(), InputError> {
    if voxels.is_empty() {
        return Err(InputError::new(format!("{what} is empty: it has no cells")));
    }
    if voxels.len() > MAX_CELLS {
        return Err(over_limit(&format!("the cells of {what}"), voxels.len(), MAX_CELLS));
    }
    let mut seen = HashSet::new();
    for Voxel { cell, colour, .. } in voxels {
        let fault = if cell.iter().any(|coordinate| coordinate.unsigned_abs() > MAX_COORDINATE) {
            format!(
                "has cell {cell:?}, further than the limit of {} from the origin",
                grouped(MAX_COORDINATE)
            )
        } else if !seen.insert(cell) {
            format!("has a repeated cell: {cell:?} is listed twice")
        } else if *colour > MAX_COLOUR {
            format!("has colour {colour} at {cell:?}, but colours go up to {MAX_COLOUR}")
        } else {
            continue;
        };
        return Err(InputError::new(format!("{what} {fault}")));
    }
    Ok(())
}
