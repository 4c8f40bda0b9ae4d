//! What to draw of a series. Points too close to tell apart are drawn once, so that the cost of a picture
//! depends on its size and not on the number of runs.

use super::{Mark, PlotSeries};

/// How near two dots may be, in pixels, before one stands for both.
const DOT_SPACING: f64 = 2.5;

/// Divides a view into equal cells, with one more row or column on each side for all that lies outside.
struct CellGrid {
    /// The range of places along each axis.
    view: [[f64; 2]; 2],
    cells: [usize; 2],
}

impl CellGrid {
    fn new(view: [[f64; 2]; 2], pixels: [f64; 2], cell_pixels: f64) -> Self {
        Self { view, cells: pixels.map(|side| (side / cell_pixels).max(1.0) as usize) }
    }

    fn index_along(&self, axis: usize, place: [f64; 2]) -> usize {
        let [low, high] = self.view[axis];
        let index = (place[axis] - low) / (high - low) * self.cells[axis] as f64 + 1.0;
        (index as usize).min(self.cells[axis] + 1)
    }

    fn cell(&self, place: [f64; 2]) -> [usize; 2] {
        [self.index_along(0, place), self.index_along(1, place)]
    }
}

impl PlotSeries {
    /// The places of its dots, in a `view` that is `pixels` wide and high.
    pub fn dots(&self, view: [[f64; 2]; 2], pixels: [f64; 2]) -> Vec<[f64; 2]> {
        let grid = CellGrid::new(view, pixels, DOT_SPACING);
        let [columns, rows] = grid.cells;
        let mut is_taken = vec![false; columns * rows];

        let mut dots = Vec::new();
        for place in self.places() {
            let [column, row] = grid.cell(place);
            if !(1..=columns).contains(&column) || !(1..=rows).contains(&row) {
                continue;
            }
            let cell = (row - 1) * columns + column - 1;
            if !is_taken[cell] {
                is_taken[cell] = true;
                dots.push(place);
            }
        }
        dots
    }

    /// The corners of its line, in a `view` that is `pixels` wide and high. It is empty if it has no line.
    pub fn corners(&self, view: [[f64; 2]; 2], pixels: [f64; 2]) -> Vec<[f64; 2]> {
        let grid = CellGrid::new(view, pixels, 1.0);
        match self.mark {
            Mark::Steps | Mark::DottedSteps => step_corners(&Vec::from_iter(self.places()), &grid),
            Mark::Line | Mark::Dashes | Mark::Joined | Mark::Reference => {
                line_corners(&Vec::from_iter(self.places()), &grid)
            }
            Mark::Dots | Mark::Cloud | Mark::Crosses | Mark::Bars { .. } => Vec::new(),
        }
    }
}

/// Of each stretch of places within one cell, the line needs only the first and the last.
fn line_corners(places: &[[f64; 2]], grid: &CellGrid) -> Vec<[f64; 2]> {
    let mut corners = Vec::new();
    for stretch in places.chunk_by(|a, b| grid.cell(*a) == grid.cell(*b)) {
        corners.extend([stretch[0], stretch[stretch.len() - 1]]);
    }
    corners.dedup();
    corners
}

/// All the steps within one column become one.
fn step_corners(places: &[[f64; 2]], grid: &CellGrid) -> Vec<[f64; 2]> {
    let mut corners: Vec<[f64; 2]> = Vec::new();
    for stretch in places.chunk_by(|a, b| grid.index_along(0, *a) == grid.index_along(0, *b)) {
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        let level_before = corners.last().unwrap_or(&first)[1];
        corners.extend([[first[0], level_before], [first[0], last[1]], last]);
    }
    corners.dedup();
    corners
}
