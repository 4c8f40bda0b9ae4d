//! Hidden-surface removal for vector pictures.
//!
//! Facets are painted roughly from the back. No order is right for faces that overlap in a cycle
//! or pass through each other, so each facet also loses the parts where one painted before it is
//! in front. Both facets are convex and their depths are planes, so each such part is convex too.

use glam::{UVec2, Vec2, Vec3};

use super::facet::{COPLANAR, Facet, sides};

/// Parts thinner than this many pixels are rounding errors, which an outline would make visible.
const SLIVER: f32 = 0.06;
/// Cells along each side of the grid that finds the facets near one another.
const GRID: usize = 48;

type Polygon = Vec<Vec2>;

/// The facets that can be seen, in painting order, each with the parts of it to paint.
pub(super) fn back_to_front(facets: &[Facet], size: Vec2) -> Vec<(&Facet, Vec<Polygon>)> {
    let order = farthest_first(facets);

    // Each cell lists the facets that may touch it, by their rank in that order.
    let mut grid = vec![Vec::new(); GRID * GRID];
    for (rank, index) in order.iter().enumerate() {
        for cell in cells(&facets[*index], size) {
            grid[cell].push(rank);
        }
    }

    let mut visible = Vec::new();
    for (rank, &index) in order.iter().enumerate() {
        let facet = &facets[index];
        let mut neighbours: Vec<usize> =
            cells(facet, size).into_iter().flat_map(|cell| &grid[cell]).copied().collect();
        neighbours.sort_unstable();
        neighbours.dedup();

        // It must not paint over an earlier facet that is in front of it.
        let mut painted = vec![facet.corners.clone()];
        for &earlier in neighbours.iter().filter(|other| **other < rank) {
            let cover = order[earlier];
            painted = without_cover(painted, facet, &facets[cover], cover > index);
        }

        // Later facets paint over it anyway, but one that they hide altogether would only swell the file.
        let mut seen = painted.clone();
        for &later in neighbours.iter().rev().filter(|other| **other > rank) {
            let cover = order[later];
            seen = without_cover(seen, facet, &facets[cover], cover > index);
        }
        if seen.iter().any(|part| has_body(part)) {
            visible.push((facet, painted));
        }
    }
    visible
}

/// The facets' indexes, ordered by the farthest corner of each.
fn farthest_first(facets: &[Facet]) -> Vec<usize> {
    let mut least_nearness = Vec::new();
    for facet in facets {
        least_nearness
            .push(facet.corners.iter().map(|corner| facet.nearness_at(*corner)).fold(f32::MAX, f32::min));
    }

    let mut order: Vec<usize> = (0..facets.len()).collect();
    order.sort_by(|a, b| least_nearness[*a].total_cmp(&least_nearness[*b]));
    order
}

/// The cells of the grid that the box round a facet touches.
fn cells(facet: &Facet, size: Vec2) -> Vec<usize> {
    let last = UVec2::splat(GRID as u32 - 1);
    let [least, greatest] = facet.bounds.map(|corner| (corner / size * GRID as f32).as_uvec2().min(last));

    let mut cells = Vec::new();
    for row in least.y..=greatest.y {
        for column in least.x..=greatest.x {
            cells.push(row as usize * GRID + column as usize);
        }
    }
    cells
}

/// What is left of `parts` of `facet` where `cover` is not in front of them.
fn without_cover(parts: Vec<Polygon>, facet: &Facet, cover: &Facet, cover_wins_ties: bool) -> Vec<Polygon> {
    let is_apart =
        facet.bounds[0].cmpge(cover.bounds[1]).any() || cover.bounds[0].cmpge(facet.bounds[1]).any();
    if is_apart || parts.is_empty() {
        return parts;
    }
    let Some(limits) = hidden_region(facet, cover, cover_wins_ties) else { return parts };

    let mut left = Vec::new();
    for part in parts {
        let mut hidden = part.clone();
        for limit in &limits {
            hidden = clip(&hidden, *limit);
        }
        if !has_body(&hidden) {
            left.push(part);
            continue;
        }

        // Slice off what lies outside each limit in turn, so that every slice is convex.
        let mut inside = part;
        for limit in limits.iter().rev() {
            let outside = clip(&inside, -*limit);
            if has_body(&outside) {
                left.push(outside);
            }
            inside = clip(&inside, *limit);
        }
    }
    left
}

/// Where `cover` hides `facet`: the points at which every limit, dotted with `(x, y, 1)`, is positive.
/// `None` if the cover is too small to have an outline.
fn hidden_region(facet: &Facet, cover: &Facet, cover_wins_ties: bool) -> Option<Vec<Vec3>> {
    const SHORTEST_SIDE: f32 = 1e-2;

    let bias = if cover_wins_ties { 1.0 + COPLANAR } else { 1.0 - COPLANAR };
    let is_in_front = cover.nearness * bias - facet.nearness;

    let mut limits = vec![is_in_front];
    for (from, to) in sides(&cover.corners) {
        if from.distance(to) > SHORTEST_SIDE {
            let inwards = (to - from).perp();
            limits.push(inwards.extend(-inwards.dot(from)));
        }
    }

    let side_count = limits.len() - 1;
    if side_count < 3 { None } else { Some(limits) }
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

/// Whether a polygon is thicker than a sliver, judged by its area against its perimeter.
fn has_body(corners: &[Vec2]) -> bool {
    let doubled_area: f32 =
        sides(corners).map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum();
    doubled_area > SLIVER * sides(corners).map(|(from, to)| from.distance(to)).sum::<f32>()
}
