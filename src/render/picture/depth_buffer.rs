//! Draws facets into pixels, with a depth test at several samples a pixel.

use glam::{UVec2, Vec2, Vec3};

use super::facet::{COPLANAR, Facet, Facets, sides};
use crate::render::shading::{channels, colour_of};
use crate::settings::Colour;

/// Samples along each side of a pixel.
const SAMPLES: usize = 4;

#[derive(Clone, Copy, Default)]
struct Sample {
    nearness: f32,
    facet: Option<u32>,
}

/// Opaque RGBA rows, from the top. Only one row's samples are held at a time.
pub(super) fn draw(facets: &Facets, size: UVec2, background: Colour) -> Vec<u8> {
    let width = size.x as usize;
    let mut pixels = Vec::with_capacity(width * size.y as usize * 4);
    let mut samples = vec![Sample::default(); width * SAMPLES * SAMPLES];
    for row in 0..size.y {
        let top = row as f32;
        samples.fill(Sample::default());
        for (index, facet) in facets.list.iter().enumerate() {
            if facet.bounds[0].y <= top + 1.0 && facet.bounds[1].y >= top {
                for (line, samples) in samples.chunks_mut(width * SAMPLES).enumerate() {
                    draw_span(facet, index as u32, top + offset(line), samples);
                }
            }
        }
        for column in 0..width {
            let mut sum = Vec3::ZERO;
            // A pixel's samples mostly show one facet, which is then shaded only once.
            let mut last = (None, channels(background));
            for (line, across) in (0..SAMPLES * SAMPLES).map(|sample| (sample / SAMPLES, sample % SAMPLES)) {
                let facet = samples[(line * width + column) * SAMPLES + across].facet;
                if facet != last.0 {
                    let point = Vec2::new(column as f32 + offset(across), top + offset(line));
                    let lit = facet.map(|index| facets.colour_at(&facets.list[index as usize], point));
                    last = (facet, lit.unwrap_or(channels(background)));
                }
                sum += last.1;
            }
            pixels.extend(colour_of(sum / (SAMPLES * SAMPLES) as f32).0);
            pixels.push(u8::MAX);
        }
    }
    pixels
}

/// The middle of a sample, in pixels from the start of its row or column.
fn offset(sample: usize) -> f32 {
    (sample as f32 + 0.5) / SAMPLES as f32
}

/// Draws where the facet crosses the line of samples at height `y`.
fn draw_span(facet: &Facet, index: u32, y: f32, samples: &mut [Sample]) {
    let (mut left, mut right) = (f32::INFINITY, f32::NEG_INFINITY);
    for (from, to) in sides(&facet.corners) {
        // Neighbours must get the same crossing of a shared side, or a crack would show.
        let (upper, lower) = if from.y < to.y { (from, to) } else { (to, from) };
        if (upper.y..lower.y).contains(&y) {
            let x = upper.x + (lower.x - upper.x) * (y - upper.y) / (lower.y - upper.y);
            (left, right) = (left.min(x), right.max(x));
        }
    }
    let first_after = |x: f32| (x * SAMPLES as f32 - 0.5).ceil() as usize;
    let at_left_edge = facet.nearness_at(Vec2::new(0.0, y));
    for (across, sample) in samples.iter_mut().enumerate().take(first_after(right)).skip(first_after(left)) {
        let nearness = at_left_edge + facet.nearness.x * offset(across);
        if nearness >= sample.nearness * (1.0 - COPLANAR) {
            *sample = Sample { nearness, facet: Some(index) };
        }
    }
}
