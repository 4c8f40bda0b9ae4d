//! Draws facets into pixels, with a depth test at several samples a pixel.

use glam::{UVec2, Vec2, Vec3};

use super::facet::{COPLANAR, Facet, Facets, sides};
use crate::render::shading::{channels, colour_of};
use crate::settings::Colour;

/// Samples along each side of a pixel.
const SAMPLES: usize = 4;

#[derive(Clone, Copy, Default)]
struct DepthSample {
    nearness: f32,
    facet: Option<u32>,
}

/// The lines of samples in one row of pixels.
type PixelRow = [Vec<DepthSample>; SAMPLES];

/// Opaque RGBA rows, from the top. Only one row's samples are held at a time.
pub(super) fn draw(facets: &Facets, size: UVec2, background: Colour) -> Vec<u8> {
    let width = size.x as usize;
    let mut pixels = Vec::with_capacity(width * size.y as usize * 4);
    let mut lines: PixelRow = std::array::from_fn(|_| vec![DepthSample::default(); width * SAMPLES]);

    for row in 0..size.y {
        let top = row as f32;
        draw_row(facets, top, &mut lines);
        for column in 0..width {
            pixels.extend(pixel_colour(facets, &lines, column, top, background).0);
            pixels.push(u8::MAX);
        }
    }
    pixels
}

/// Finds the nearest facet at every sample of the row of pixels that begins at height `top`.
fn draw_row(facets: &Facets, top: f32, lines: &mut PixelRow) {
    for line in lines.iter_mut() {
        line.fill(DepthSample::default());
    }

    for (index, facet) in facets.list.iter().enumerate() {
        let [least, greatest] = facet.bounds;
        if least.y <= top + 1.0 && greatest.y >= top {
            for (down, line) in lines.iter_mut().enumerate() {
                draw_span(facet, index as u32, top + offset(down), line);
            }
        }
    }
}

/// The mean colour of one pixel's samples.
fn pixel_colour(facets: &Facets, lines: &PixelRow, column: usize, top: f32, background: Colour) -> Colour {
    let mut sum = Vec3::ZERO;
    // A pixel's samples mostly show one facet, which is then shaded only once.
    let mut shaded_facet = None;
    let mut colour = channels(background);

    for (down, line) in lines.iter().enumerate() {
        for across in 0..SAMPLES {
            let facet = line[column * SAMPLES + across].facet;
            if facet != shaded_facet {
                let point = Vec2::new(column as f32 + offset(across), top + offset(down));
                shaded_facet = facet;
                colour = match facet {
                    Some(index) => facets.colour_at(&facets.list[index as usize], point),
                    None => channels(background),
                };
            }
            sum += colour;
        }
    }
    colour_of(sum / (SAMPLES * SAMPLES) as f32)
}

/// The middle of a sample, in pixels from the start of its row or column.
fn offset(sample: usize) -> f32 {
    (sample as f32 + 0.5) / SAMPLES as f32
}

fn first_sample_after(x: f32) -> usize {
    (x * SAMPLES as f32 - 0.5).ceil() as usize
}

/// Draws where the facet crosses the line of samples at height `y`.
fn draw_span(facet: &Facet, index: u32, y: f32, samples: &mut [DepthSample]) {
    let mut left = f32::INFINITY;
    let mut right = f32::NEG_INFINITY;
    for (from, to) in sides(&facet.corners) {
        // Neighbours must get the same crossing of a shared side, or a crack would show.
        let (upper, lower) = if from.y < to.y { (from, to) } else { (to, from) };
        if (upper.y..lower.y).contains(&y) {
            let x = upper.x + (lower.x - upper.x) * (y - upper.y) / (lower.y - upper.y);
            left = left.min(x);
            right = right.max(x);
        }
    }

    let at_left_edge = facet.nearness_at(Vec2::new(0.0, y));
    let span = samples.iter_mut().enumerate().take(first_sample_after(right)).skip(first_sample_after(left));
    for (across, sample) in span {
        let nearness = at_left_edge + facet.nearness.x * offset(across);
        if nearness >= sample.nearness * (1.0 - COPLANAR) {
            *sample = DepthSample { nearness, facet: Some(index) };
        }
    }
}
