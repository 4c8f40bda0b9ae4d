//! The colours of a packing: four fixed ones, then the pieces', then the marks on coloured cells.

use crate::scene::{Slot, Swatch};
use crate::settings::Colour;

pub(super) const FRAME: Slot = Slot(1);
pub(super) const EMPTY_CELL: Slot = Slot(2);
pub(super) const OPTIONAL_CELL: Slot = Slot(3);

const FIXED_COLOURS: [(&str, u32); 4] =
    [("body", 0x1c1e22), ("frame", 0x8d96a3), ("empty", 0xc9ced6), ("optional", 0xeef0f3)];
/// Each with its twin for colour-blind eyes, which differ in lightness more than in hue.
const PIECE_COLOURS: [[u32; 2]; 16] = [
    [0xe6483d, 0xe69f00],
    [0x3f8fe0, 0x56b4e9],
    [0xf5c832, 0x009e73],
    [0x43b05c, 0xf0e442],
    [0xa265d6, 0x2a7fc0],
    [0xf58b2e, 0xd55e00],
    [0x35c9c4, 0xcc79a7],
    [0xf08cc0, 0xf4f4f4],
    [0xa9d640, 0x8f7ae5],
    [0xb07548, 0x999933],
    [0x6670e8, 0xb9e2f5],
    [0xf2e3b8, 0xb2456e],
    [0x2c9184, 0xffd9a0],
    [0xc93f86, 0x7fd6b8],
    [0xa5cdf5, 0x8a8a8a],
    [0x8f9440, 0xa8703a],
];
/// For the colours that restrict where a piece may lie.
const MARK_COLOURS: [u32; 8] =
    [0x000000, 0xffffff, 0xb00020, 0x0038c0, 0x006b2d, 0xffe600, 0x7a00a8, 0x00d8e8];

/// With more pieces than colours, the colours repeat.
pub(super) fn piece_slot(piece: usize) -> Slot {
    Slot((FIXED_COLOURS.len() + piece % PIECE_COLOURS.len()) as u16)
}

/// `colour` counts from 1.
pub(super) fn mark_slot(colour: u8) -> Slot {
    let first = FIXED_COLOURS.len() + PIECE_COLOURS.len();
    Slot((first + usize::from(colour.saturating_sub(1)) % MARK_COLOURS.len()) as u16)
}

/// In the order of the slots.
pub(super) fn swatches() -> Vec<Swatch> {
    let mut swatches = Vec::new();
    for (name, colour) in FIXED_COLOURS {
        swatches.push(swatch(name.to_owned(), colour, colour));
    }
    for (index, [colour, colour_blind]) in PIECE_COLOURS.into_iter().enumerate() {
        swatches.push(swatch(format!("piece-{}", index + 1), colour, colour_blind));
    }
    for (index, colour) in MARK_COLOURS.into_iter().enumerate() {
        swatches.push(swatch(format!("colour-{}", index + 1), colour, colour));
    }
    swatches
}

fn swatch(name: String, colour: u32, colour_blind: u32) -> Swatch {
    Swatch { name, colour: Colour::hex(colour), colour_blind: Colour::hex(colour_blind) }
}
