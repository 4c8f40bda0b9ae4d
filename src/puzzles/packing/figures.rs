//! A packing's figures and notes.

use std::collections::HashMap;

use serde_json::Value;

use super::Packing;
use super::geometry::{canonical, is_connected};
use crate::capabilities::{Assembly, Part};
use crate::model::Figure;
use crate::store::excerpt;

impl Packing {
    /// In how many places the box round a piece, as drawn, fits the box round the target.
    pub(super) fn offsets(&self, piece: usize) -> u64 {
        self.target.offsets(self.placements.orientations[piece][0].size)
    }

    /// The variables that a piece would need if duplicate orientations were kept.
    pub(super) fn binaries(&self, piece: usize) -> u64 {
        self.offsets(piece) * if self.blueprint.mirrors { 48 } else { 24 }
    }

    pub(super) fn all_figures(&self) -> Vec<Figure> {
        let pieces = &self.blueprint.pieces;
        let each = |figure: &dyn Fn(usize) -> Value| (0..pieces.len()).map(figure).collect::<Value>();
        let total = |amount: &dyn Fn(&Part) -> u64| pieces.iter().map(amount).sum::<u64>();
        let binaries: u64 = (0..pieces.len()).map(|piece| self.binaries(piece)).sum();
        let optional = self.blueprint.target.iter().filter(|voxel| voxel.is_optional).count();
        let symmetries = self.symmetries(&self.empty_board());
        let rotations = 1 + symmetries.iter().filter(|symmetry| symmetry.is_rotation).count();
        let mut figures = vec![
            Figure::new("cells", "Cells", self.target.len()),
            Figure::new("box", "Box", self.target.size.to_vec()),
            Figure::new("pieces", "Pieces", total(&|piece| piece.max.into())),
            Figure::new(
                "volume",
                "Volume of the pieces",
                total(&|piece| u64::from(piece.max) * piece.voxels.len() as u64),
            ),
            Figure::new("mirrors", "Pieces may be mirrored", self.blueprint.mirrors),
            Figure::new("names", "Piece names", each(&|piece| pieces[piece].name.as_str().into())),
            Figure::new(
                "orientations",
                "Distinct orientations",
                each(&|piece| self.placements.orientations[piece].len().into()),
            ),
            Figure::new("offsets", "Offsets as drawn", each(&|piece| self.offsets(piece).into())),
            Figure::new("binaries", "Binaries, with duplicates", binaries),
            Figure::new("possibilities", "Possibilities", self.possibilities()),
            Figure::new("placements", "Placements", self.placements.len()),
            Figure::new("rotations", "Rotations of the target", rotations),
            Figure::new("symmetries", "Symmetries, with reflections", 1 + symmetries.len()),
        ];
        if optional > 0 {
            figures.insert(1, Figure::new("optional_cells", "Optional cells", optional));
        }
        figures
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let pieces = &self.blueprint.pieces;
        let turning = match self.blueprint.mirrors {
            true => "Pieces rotate in 24 ways, and may also be mirrored.",
            false => "Pieces rotate in 24 ways, and are never mirrored.",
        };
        let mut notes = vec![
            turning.to_owned(),
            "Only the packing is checked, not whether it can be put together or taken apart.".to_owned(),
        ];
        let loose: Vec<&Part> = pieces.iter().filter(|piece| !is_connected(&piece.voxels)).collect();
        if !loose.is_empty() {
            notes.push(format!("Disconnected, yet placed as one rigid piece: {}.", names(&loose)));
        }
        let mut sizes: HashMap<usize, usize> = HashMap::new();
        pieces.iter().for_each(|piece| *sizes.entry(piece.voxels.len()).or_default() += 1);
        let mut by_shape: HashMap<_, Vec<&Part>> = HashMap::new();
        for piece in pieces.iter().filter(|piece| sizes[&piece.voxels.len()] > 1) {
            by_shape.entry(canonical(&piece.voxels, self.blueprint.mirrors)).or_default().push(piece);
        }
        let alike = by_shape.values().filter(|alike| alike.len() > 1);
        notes.extend(alike.map(|alike| names(alike)).min().map(|names| {
            format!("{names} have the same shape, and swapping them counts as another solution. Copies of one piece do not.")
        }));
        notes.extend(self.file_notes.iter().cloned());
        notes.extend(self.blueprint.credit.iter().map(|credit| format!("Credit: {credit}")));
        notes
    }
}

fn names(pieces: &[&Part]) -> String {
    const MAX_LISTED: usize = 8;
    let listed: Vec<String> =
        pieces.iter().take(MAX_LISTED).map(|piece| format!("`{}`", excerpt(&piece.name))).collect();
    match pieces.len().saturating_sub(MAX_LISTED) {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}
