//! A position layer by layer, as a picture and as text. Within a layer x runs right and y runs up.

use std::collections::BTreeSet;

use glam::Vec2;

use super::geometry::{add, cells_of};
use super::shape::{EMPTY_CELL, OPTIONAL_CELL, mark_slot, piece_slot};
use super::{Board, Packing};
use crate::capabilities::{Cell, Part};
use crate::scene::{Net, NetLabel, NetLine, NetPolygon, Slot};
use crate::store::excerpt;

/// The width that the layers' text keeps to, where one layer allows it.
const TEXT_COLUMNS: usize = 100;
/// Longer names are replaced by numbers, with a legend.
const MAX_LABEL_CHARS: usize = 3;

impl Packing {
    fn layer_heights(&self) -> Vec<i32> {
        BTreeSet::from_iter(cells_of(&self.target.voxels).map(|cell| cell[2])).into_iter().collect()
    }

    /// What stands in the cells of each placed piece: its name, or a number where names are long or shared.
    fn labels(&self, board: &Board) -> Vec<String> {
        let is_fit =
            |name: &str| name.chars().count() <= MAX_LABEL_CHARS && name.chars().all(char::is_alphanumeric);
        let uses_names = self.blueprint.pieces.iter().all(|piece| piece.max <= 1 && is_fit(&piece.name));
        let label = |(mv, number): (_, usize)| {
            if uses_names { self.name_of(mv).to_owned() } else { number.to_string() }
        };
        board.placed.iter().copied().zip(1..).map(label).collect()
    }

    pub(super) fn layers_net(&self, board: &Board) -> Net {
        let (heights, labels) = (self.layer_heights(), self.labels(board));
        let [width, height, _] = self.target.size.map(|side| side as f32);
        let caption = (width.max(height) / 10.0).max(0.45);
        let pitch = Vec2::new(width.max(4.0 * caption) + 1.5 * caption, height + 3.0 * caption);
        let columns = (1.5 * heights.len() as f32 * pitch.y / pitch.x).sqrt().round().max(1.0) as usize;
        let origin = |z: i32| {
            let layer = heights.partition_point(|other| *other < z);
            Vec2::new((layer % columns) as f32, (layer / columns) as f32) * pitch
        };
        let mut net = Net::default();
        for &z in heights.iter().filter(|_| heights.len() > 1) {
            let centre = origin(z) + Vec2::new(width / 2.0, -caption);
            net.labels.push(NetLabel { text: format!("z = {z}"), centre, height: caption, always: true });
        }
        for (number, voxel) in self.target.voxels.iter().enumerate() {
            let [x, y, z] = voxel.cell;
            let offset = Vec2::new(
                (x - self.target.least[0]) as f32,
                height - 1.0 - (y - self.target.least[1]) as f32,
            );
            let centre = origin(z) + offset + 0.5;
            let square = |centre: Vec2, half: f32| {
                [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                    .map(|corner| centre + Vec2::from(corner) * half)
            };
            let owner = board.owner(number);
            let slot = match owner {
                Some(owner) => piece_slot(self.placements[board.placed[owner]].piece()),
                None if voxel.is_optional && self.blueprint.is_filled => OPTIONAL_CELL,
                None => EMPTY_CELL,
            };
            let corners = square(centre, 0.5);
            net.polygons.push(NetPolygon { corners: corners.to_vec(), slot, site: Some(number as u32) });
            if voxel.colour > 0 {
                let corners = square(centre - 0.3, 0.12).to_vec();
                net.polygons.push(NetPolygon { corners, slot: mark_slot(voxel.colour), site: None });
            }
            for (side, step) in [[0, 1, 0], [1, 0, 0], [0, -1, 0], [-1, 0, 0]].into_iter().enumerate() {
                let beside = self.target.number(add(voxel.cell, step));
                if beside.is_none_or(|beside| beside > number) {
                    let is_border = beside.is_none_or(|beside| board.owner(beside) != owner);
                    let ends = [corners[side], corners[(side + 1) % 4]];
                    net.lines.push(NetLine {
                        ends,
                        width: if is_border { 0.08 } else { 0.015 },
                        slot: Slot::BODY,
                    });
                }
            }
            net.labels.extend(owner.map(|owner| {
                let text = labels[owner].clone();
                let height = (1.3 / text.chars().count() as f32).min(0.5);
                NetLabel { text, centre, height, always: false }
            }));
        }
        net
    }

    /// The layers side by side: `.` is an empty cell, and `+` one that may stay so.
    pub(super) fn layers_text(&self, board: &Board) -> String {
        let (labels, heights) = (self.labels(board), self.layer_heights());
        let label_width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(1);
        let symbol = |cell: Cell| {
            let symbol = self.target.number(cell).map_or("", |number| match board.owner(number) {
                Some(owner) => &labels[owner],
                None if self.target.voxels[number].is_optional && self.blueprint.is_filled => "+",
                None => ".",
            });
            format!("{symbol:>label_width$}")
        };
        let [columns, rows] =
            [0, 1].map(|axis| self.target.least[axis]..self.target.least[axis] + self.target.size[axis]);
        let layer_width = (columns.len() * (label_width + 1) - 1).max("z = 000".len() - 1);
        let mut blocks = Vec::new();
        for band in heights.chunks((TEXT_COLUMNS / (layer_width + 3)).max(1)) {
            let line = |part: &dyn Fn(i32) -> String| {
                let padded = |z: &i32| {
                    let text = part(*z);
                    let padding = " ".repeat(layer_width.saturating_sub(text.chars().count()) + 3);
                    text + &padding
                };
                band.iter().map(padded).collect::<String>().trim_end().to_owned() + "\n"
            };
            let caption = (heights.len() > 1).then(|| line(&|z| format!("z = {z}")));
            let row = |y| line(&|z| columns.clone().map(|x| symbol([x, y, z])).collect::<Vec<_>>().join(" "));
            blocks.push(caption.into_iter().chain(rows.clone().rev().map(row)).collect::<String>());
        }
        blocks.extend(self.legend(board, &labels));
        blocks.join("\n")
    }

    /// Which numbers stand for which piece, unless the labels are the names.
    fn legend(&self, board: &Board, labels: &[String]) -> Option<String> {
        let mut numbers = vec![Vec::new(); self.blueprint.pieces.len()];
        for (mv, label) in board.placed.iter().zip(labels) {
            numbers[self.placements[*mv].piece()].push(label.as_str());
        }
        let used = self.blueprint.pieces.iter().zip(&numbers).filter(|(_, numbers)| !numbers.is_empty());
        let line = |(piece, numbers): (&Part, &Vec<&str>)| {
            format!("{}: {}\n", excerpt(&piece.name), numbers.join(" "))
        };
        board
            .placed
            .iter()
            .zip(labels)
            .any(|(mv, label)| self.name_of(*mv) != label)
            .then(|| used.map(line).collect())
    }
}
