//! A plot as plain data, which the SVG writer and the workbench both draw.

use super::Axis;
use super::table::one_line;
use crate::settings::Colour;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, with a yellow dark enough for paper.
const PALETTE: [u32; 8] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x8a7f00, 0x222222];
const MAX_NAME_CHARS: usize = 48;

pub(crate) fn series_colour(style: usize) -> Colour {
    Colour::hex(PALETTE[style % PALETTE.len()])
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plot {
    /// Names its files.
    pub id: String,
    /// Its kind, in a word or two.
    pub name: &'static str,
    pub title: String,
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Series {
    /// Empty for one that the legend leaves out.
    pub name: String,
    /// Picks the colour, and the shape or the dashes.
    pub style: usize,
    pub mark: Mark,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    /// A level from each point to the next one's x.
    Steps,
    /// A line through marked points.
    Line,
    Dots,
    /// Small faint dots behind a line.
    Cloud,
    /// Runs that did not finish.
    Crosses,
    Bars {
        width: f64,
    },
    /// A grey dashed line to read the others against.
    Guide,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    /// Places on the two axes.
    pub at: [f64; 2],
    /// The index of the run that a click on it opens.
    pub run: Option<usize>,
}

/// A name that fits a legend. Its end is kept, since settings differ there.
pub(super) fn shortened(name: &str) -> String {
    let chars: Vec<char> = one_line(name).chars().collect();
    match chars.len().checked_sub(MAX_NAME_CHARS + 1) {
        None => chars.iter().collect(),
        Some(excess) => chars[..14].iter().chain(&['…']).chain(&chars[16 + excess..]).collect(),
    }
}

impl Plot {
    pub fn is_empty(&self) -> bool {
        self.series.iter().all(|series| series.mark == Mark::Guide || series.points.is_empty())
    }

    /// Fits both axes to the points.
    pub(super) fn fitted(mut self) -> Self {
        let places = |axis: usize| {
            self.series.iter().flat_map(|series| &series.points).map(move |point| point.at[axis])
        };
        self.x.fit(places(0));
        self.y.fit(places(1));
        self
    }

    /// The point with a run that is nearest to `at`, if within `reach` pixels. Inside a bar is nearest of all.
    pub fn nearest(&self, at: [f64; 2], pixels_per_unit: [f64; 2], reach: f64) -> Option<(&Series, Point)> {
        let mut best = (reach * reach, None);
        for series in &self.series {
            for point in series.points.iter().filter(|point| point.run.is_some()) {
                let mut gap = [at[0] - point.at[0], at[1] - point.at[1]];
                if let Mark::Bars { width } = series.mark {
                    gap = [(gap[0].abs() - width / 2.0).max(0.0), gap[1].max(0.0)];
                }
                let distance = (gap[0] * pixels_per_unit[0]).powi(2) + (gap[1] * pixels_per_unit[1]).powi(2);
                if distance <= best.0 {
                    best = (distance, Some((series, *point)));
                }
            }
        }
        best.1
    }
}

impl Series {
    pub(super) fn new(name: &str, style: usize, mark: Mark, points: Vec<Point>) -> Self {
        Self { name: shortened(name), style, mark, points }
    }

    /// What to draw of it in a `view` of `cells` across and up: a cell gets one dot, however many
    /// fall in it, and a line one corner. Steps come with their corners.
    pub fn thinned(&self, view: [[f64; 2]; 2], cells: [usize; 2]) -> Vec<[f64; 2]> {
        let cell = |at: &[f64; 2]| {
            [0, 1].map(|axis| {
                let [low, high] = view[axis];
                // All that lies outside shares the border's cells.
                (((at[axis] - low) / (high - low) * cells[axis] as f64 + 1.0) as usize).min(cells[axis] + 1)
            })
        };
        let mut places: Vec<[f64; 2]> = self.points.iter().map(|point| point.at).collect();
        match self.mark {
            Mark::Dots | Mark::Cloud | Mark::Crosses => {
                let mut is_taken = vec![false; (cells[0] + 2) * (cells[1] + 2)];
                places.retain(|at| {
                    let [across, up] = cell(at);
                    let is_inside = (1..=cells[0]).contains(&across) && (1..=cells[1]).contains(&up);
                    is_inside && !std::mem::replace(&mut is_taken[up * (cells[0] + 2) + across], true)
                });
                places
            }
            Mark::Steps => {
                let mut corners: Vec<[f64; 2]> = Vec::new();
                for together in places.chunk_by(|a, b| cell(a)[0] == cell(b)[0]) {
                    let (first, last) = (together[0], together[together.len() - 1]);
                    corners.push([first[0], corners.last().map_or(first[1], |before| before[1])]);
                    corners.extend([[first[0], last[1]], last]);
                }
                corners.dedup();
                corners
            }
            Mark::Line | Mark::Bars { .. } | Mark::Guide => places,
        }
    }
}
