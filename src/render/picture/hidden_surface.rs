//! Hidden-surface removal for vector pictures.
//!
//! Facets are painted roughly from the back. No order is right for faces that overlap in a cycle
//! or pass through each other, so each facet also loses the parts where one painted before it is
//! in front. Both facets are convex and their depths are planes, so each such part is convex too.

use glam::{Vec2, Vec3};

use super::facet::{COPLANAR, Facet, sides};

/// Parts thinner than this many pixels are rounding errors, which an outline would make visible.
const SLIVER: f32 = 0.06;
/// Cells along each side of the grid that finds the facets near one another.
const GRID: usize = 48;

type Polygon = Vec<Vec2>;

/// The facets that can be seen, in painting order, each with the parts of it to paint.
pub(super) fn back_to_front(facets: &[Facet], size: Vec2) -> Vec<(&Facet, Vec<Polygon>)> {
    let farthest = |facet: &Facet| {
        facet.corners.iter().map(|corner| facet.nearness_at(*corner)).fold(f32::MAX, f32::min)
    };
    let distances: Vec<f32> = facets.iter().map(farthest).collect();
    let mut order: Vec<usize> = (0..facets.len()).collect();
    order.sort_by(|a, b| distances[*a].total_cmp(&distances[*b]));
    let mut grid = vec![Vec::new(); GRID * GRID];
    for (rank, index) in order.iter().enumerate() {
        cells(&facets[*index], size).for_each(|cell| grid[cell].push(rank));
    }
    let visible = order.iter().enumerate().filter_map(|(rank, index)| {
        let facet = &facets[*index];
        let mut neighbours: Vec<usize> = cells(facet, size).flat_map(|cell| &grid[cell]).copied().collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        let uncovered = |parts: Vec<Polygon>, other: &usize| {
            let other = order[*other];
            without_cover(parts, facet, &facets[other], other > *index)
        };
        let earlier = neighbours.iter().filter(|other| **other < rank);
        let painted = earlier.fold(vec![facet.corners.clone()], uncovered);
        let later = neighbours.iter().rev().filter(|other| **other > rank);
        let is_seen = later.fold(painted.clone(), uncovered).iter().any(|part| has_body(part));
        is_seen.then_some((facet, painted))
    });
    visible.collect()
}

fn cells(facet: &Facet, size: Vec2) -> impl Iterator<Item = usize> + use<> {
    let [least, greatest] = facet
        .bounds
        .map(|corner| (corner / size * GRID as f32).to_array().map(|cell| (cell as usize).min(GRID - 1)));
    (least[1]..=greatest[1])
        .flat_map(move |row| (least[0]..=greatest[0]).map(move |column| row * GRID + column))
}

/// What is left of `parts` of `facet` where `cover` is not in front of them.
fn without_cover(parts: Vec<Polygon>, facet: &Facet, cover: &Facet, cover_wins_ties: bool) -> Vec<Polygon> {
    let is_apart =
        facet.bounds[0].cmpge(cover.bounds[1]).any() || cover.bounds[0].cmpge(facet.bounds[1]).any();
    if is_apart || parts.is_empty() {
        return parts;
    }
    // Each limit, dotted with (x, y, 1), is positive where the cover may hide the facet.
    let bias = if cover_wins_ties { 1.0 + COPLANAR } else { 1.0 - COPLANAR };
    let outline = sides(&cover.corners).filter(|(from, to)| from.distance(*to) > 1e-2).map(|(from, to)| {
        let inwards = (to - from).perp();
        inwards.extend(-inwards.dot(from))
    });
    let limits: Vec<Vec3> = std::iter::once(cover.nearness * bias - facet.nearness).chain(outline).collect();
    if limits.len() < 4 {
        return parts;
    }
    let mut left = Vec::new();
    for part in parts {
        if !has_body(&limits.iter().fold(part.clone(), |inside, limit| clip(&inside, *limit))) {
            left.push(part);
            continue;
        }
        limits.iter().rev().fold(part, |inside, limit| {
            left.extend(Some(clip(&inside, -*limit)).filter(|outside| has_body(outside)));
            clip(&inside, *limit)
        });
    }
    left
}

/// The part of a convex polygon where `limit · (x, y, 1)` is positive.
fn clip(corners: &[Vec2], limit: Vec3) -> Polygon {
    let mut kept = Vec::new();
    for (from, to) in sides(corners) {
        let [start, end] = [from, to].map(|corner| limit.dot(corner.extend(1.0)));
        if start > 0.0 {
            kept.push(from);
        }
        if (start > 0.0) != (end > 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}

fn has_body(corners: &[Vec2]) -> bool {
    let doubled_area: f32 =
        sides(corners).map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum();
    doubled_area > SLIVER * sides(corners).map(|(from, to)| from.distance(to)).sum::<f32>()
}
