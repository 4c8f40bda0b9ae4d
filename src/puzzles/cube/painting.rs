//! Painting a cube's stickers.

use glam::Vec2;

use super::layout::{CENTRES, FACES, face_letter, facelet};
use super::model::SizedCube;
use super::shape::slot_of;
use super::stickers::{FACE_WORDS, Stickers};
use crate::capabilities::{PaintFault, Painting};
use crate::model::AnyState;
use crate::scene::{Mesh, Net, NetLabel, Slot};
use crate::store::InputError;

/// In widths of a face. Each word stands beside its face in the net, but the front has no free side.
const WORD_OFFSETS: [[f32; 2]; 6] =
    [[-0.67, -0.2], [0.0, -0.61], [0.0, 0.0], [0.77, 0.0], [0.0, -0.61], [0.0, -0.61]];
const WORD_HEIGHT: f32 = 0.11;

impl<const N: usize> Painting for SizedCube<N> {
    fn brushes(&self) -> Vec<(String, Slot)> {
        (0..FACES.len()).map(|colour| (FACE_WORDS[colour].to_owned(), slot_of(colour))).collect()
    }

    fn blank(&self) -> Vec<Slot> {
        let mut stickers = vec![Slot::BODY; Self::FACELETS];
        // The centres never move, so they start out painted.
        if N == 3 {
            for (face, centre) in CENTRES.enumerate() {
                stickers[facelet(N, centre, face)] = slot_of(face);
            }
        }
        stickers
    }

    fn stickers(&self, state: &AnyState) -> Vec<Slot> {
        self.colours(state.downcast()).into_iter().map(slot_of).collect()
    }

    fn net(&self, stickers: &[Slot]) -> Net {
        // The faces' words take the place of their letters, since faults speak of them.
        let mut net = Self::net_of(stickers);
        let size = N as f32;
        for (face, label) in net.labels.iter_mut().enumerate() {
            let centre = label.centre + Vec2::from(WORD_OFFSETS[face]) * size;
            *label = NetLabel {
                text: FACE_WORDS[face].to_owned(),
                centre,
                height: WORD_HEIGHT * size,
                always: true,
            };
        }
        net
    }

    fn meshes(&self, stickers: &[Slot]) -> Vec<Mesh> {
        self.meshes_with(|piece, face| stickers[facelet(N, piece, face)])
    }

    fn state(&self, stickers: &[Slot], colour_names: &[String]) -> Result<AnyState, PaintFault> {
        let letters: Vec<char> = stickers.iter().copied().filter_map(letter_of).collect();
        if letters.len() < stickers.len() {
            let message = format!("{} of {} stickers are painted", letters.len(), stickers.len());
            return Err(PaintFault { error: InputError::new(message), sites: Box::default() });
        }
        Ok(AnyState::new(self.read_stickers(Stickers { size: N, letters: &letters, colour_names })?))
    }
}

/// `None` for a sticker that is not painted.
fn letter_of(slot: Slot) -> Option<char> {
    (0..FACES.len()).find(|colour| slot_of(*colour) == slot).map(face_letter)
}
