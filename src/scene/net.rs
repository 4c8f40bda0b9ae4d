//! A flat picture of a position, in any units, with y pointing down.

use glam::Vec2;

use super::Slot;

/// A filled convex polygon.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NetPolygon {
    pub corners: Vec<Vec2>,
    pub slot: Slot,
    /// The fixed place that it covers (a facelet, a cell, a tile's place), for clicks and marks.
    pub site: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NetLine {
    pub ends: [Vec2; 2],
    pub width: f32,
    pub slot: Slot,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NetLabel {
    pub text: String,
    pub centre: Vec2,
    pub height: f32,
    /// Part of the picture, like a layer's caption, rather than shown only on request.
    pub always: bool,
}

/// Drawn in order: polygons, then lines, then labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Net {
    pub polygons: Vec<NetPolygon>,
    pub lines: Vec<NetLine>,
    pub labels: Vec<NetLabel>,
}

impl Net {
    /// The least and greatest corner of the box round the polygons and labels.
    pub fn bounds(&self) -> [Vec2; 2] {
        let corners = self.polygons.iter().flat_map(|polygon| polygon.corners.iter().copied());
        let labels = self.labels.iter().flat_map(|label| {
            let half = Vec2::new(0.3 * label.text.chars().count() as f32, 0.6) * label.height;
            [label.centre - half, label.centre + half]
        });
        let boxes = corners.chain(labels).map(|point| [point, point]);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([Vec2::ZERO, Vec2::ONE])
    }
}
