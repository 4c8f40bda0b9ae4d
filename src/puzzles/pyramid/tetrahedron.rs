//! The places on a tetrahedron of one size, and which of their sides touch.
//!
//! Side `s` of place `p` is the *half-edge* `3p + s`. It runs from the place's corner `s` to the next.

use std::collections::HashMap;

/// Whole barycentric weights of the tetrahedron's four vertices, which sum to its size.
pub(super) type LatticePoint = [u8; 4];

/// Each face's vertices, clockwise from outside. Its rows of places start at the first.
pub(super) const FACES: [[usize; 3]; 4] = [[3, 2, 0], [0, 1, 3], [1, 0, 2], [2, 3, 1]];
const FACE_LETTERS: [char; 4] = ['A', 'B', 'C', 'D'];

#[inline(always)]
pub(super) fn half_edge(place: usize, side: usize) -> usize {
    3 * place + side
}

#[inline(always)]
pub(super) fn place_of_half_edge(half_edge: usize) -> usize {
    half_edge / 3
}

#[inline(always)]
pub(super) fn side_of_half_edge(half_edge: usize) -> usize {
    half_edge % 3
}

#[derive(Clone, Debug)]
pub(super) struct Tetrahedron {
    /// How many tiles lie along each of its edges.
    pub size: usize,
    /// Each place's corners, clockwise from outside: face by face, and row by row.
    pub corners: Vec<[LatticePoint; 3]>,
    /// For each half-edge, the one that it touches.
    pub facing: Vec<usize>,
    /// The half-edge that runs from one point to another.
    half_edges: HashMap<[LatticePoint; 2], usize>,
}

/// A rotation or reflection of the tetrahedron.
pub(super) struct BoardSymmetry {
    /// Where it takes each half-edge.
    pub half_edges: Vec<usize>,
    pub reflects: bool,
}

impl Tetrahedron {
    pub fn new(size: usize) -> Self {
        let corners: Vec<[LatticePoint; 3]> =
            FACES.into_iter().flat_map(|face| face_places(face, size)).collect();

        let mut half_edges = HashMap::new();
        for (half_edge, ends) in half_edge_ends(&corners).enumerate() {
            half_edges.insert(ends, half_edge);
        }
        // Both places run clockwise, so they pass along the edge between them in opposite directions.
        let facing = half_edge_ends(&corners).map(|[from, to]| half_edges[&[to, from]]).collect();

        Self { size, corners, facing, half_edges }
    }

    pub fn place_count(&self) -> usize {
        self.corners.len()
    }

    /// The edges along which two tiles touch.
    pub fn edge_count(&self) -> usize {
        self.facing.len() / 2
    }

    fn places_per_face(&self) -> usize {
        self.size * self.size
    }

    pub fn face_of(&self, place: usize) -> usize {
        place / self.places_per_face()
    }

    /// The place across each side.
    pub fn neighbours(&self, place: usize) -> [usize; 3] {
        std::array::from_fn(|side| place_of_half_edge(self.facing[half_edge(place, side)]))
    }

    /// The first `count` places reached breadth first from `seeds`, which lead the list.
    pub fn spread_from(&self, seeds: Vec<usize>, count: usize) -> Vec<usize> {
        let mut is_reached = vec![false; self.place_count()];
        for place in &seeds {
            is_reached[*place] = true;
        }

        let mut reached = seeds;
        let mut next = 0;
        while next < reached.len() && reached.len() < count {
            for neighbour in self.neighbours(reached[next]) {
                if !is_reached[neighbour] {
                    is_reached[neighbour] = true;
                    reached.push(neighbour);
                }
            }
            next += 1;
        }

        reached.truncate(count);
        reached
    }

    /// The face's letter and a number from 1: `B7`.
    pub fn place_name(&self, place: usize) -> String {
        format!("{}{}", FACE_LETTERS[self.face_of(place)], place % self.places_per_face() + 1)
    }

    pub fn place_named(&self, name: &str) -> Option<usize> {
        let letter = name.chars().next()?.to_ascii_uppercase();
        let face = FACE_LETTERS.iter().position(|known| *known == letter)?;

        // `parse` alone would take a leading plus sign.
        let digits = &name[1..];
        if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return None;
        }
        let number: usize = digits.parse().ok()?;
        if !(1..=self.places_per_face()).contains(&number) {
            return None;
        }
        Some(face * self.places_per_face() + number - 1)
    }

    /// The place with these clockwise corners, and the turn of a tile whose corners they are.
    pub fn locate(&self, corners: [LatticePoint; 3]) -> Option<(usize, usize)> {
        let first_side = *self.half_edges.get(&[corners[0], corners[1]])?;
        let place = place_of_half_edge(first_side);
        let turn = side_of_half_edge(first_side);

        let third_corner = self.corners[place][(turn + 2) % 3];
        if third_corner == corners[2] { Some((place, turn)) } else { None }
    }

    /// All 24: one for each order of the four vertices.
    pub fn symmetries(&self) -> Vec<BoardSymmetry> {
        vertex_orders().into_iter().map(|order| self.symmetry(order)).collect()
    }

    fn symmetry(&self, vertex_order: [usize; 4]) -> BoardSymmetry {
        let reflects = is_odd(vertex_order);
        let mut half_edges = Vec::with_capacity(self.facing.len());
        for [from, to] in half_edge_ends(&self.corners) {
            let from = vertex_order.map(|vertex| from[vertex]);
            let to = vertex_order.map(|vertex| to[vertex]);
            // A reflection makes the corners run anticlockwise, so each side is read backwards.
            let image = if reflects { [to, from] } else { [from, to] };
            half_edges.push(self.half_edges[&image]);
        }
        BoardSymmetry { half_edges, reflects }
    }
}

/// The corners of one face's places. In each row, those that point to the apex alternate with those
/// that point away.
fn face_places([apex, right, left]: [usize; 3], size: usize) -> Vec<[LatticePoint; 3]> {
    let point = |row: usize, along: usize| {
        let mut point = [0; 4];
        point[apex] = (size - row) as u8;
        point[right] = along as u8;
        point[left] = (row - along) as u8;
        point
    };

    let mut places = Vec::new();
    for row in 0..size {
        for along in 0..=row {
            places.push([point(row, along), point(row + 1, along + 1), point(row + 1, along)]);
            if along < row {
                places.push([point(row + 1, along + 1), point(row, along), point(row, along + 1)]);
            }
        }
    }
    places
}

/// The two ends of every half-edge, in order.
fn half_edge_ends(corners: &[[LatticePoint; 3]]) -> impl Iterator<Item = [LatticePoint; 2]> {
    corners.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
}

fn vertex_orders() -> Vec<[usize; 4]> {
    let mut orders = Vec::new();
    for first in 0..4 {
        for second in (0..4).filter(|vertex| *vertex != first) {
            for third in (0..4).filter(|vertex| *vertex != first && *vertex != second) {
                // The four vertices' numbers add up to 6.
                orders.push([first, second, third, 6 - first - second - third]);
            }
        }
    }
    orders
}

/// Whether an odd number of pairs are out of order, which makes it a reflection.
fn is_odd(order: [usize; 4]) -> bool {
    let mut inversions = 0;
    for later in 1..order.len() {
        inversions += order[..later].iter().filter(|earlier| **earlier > order[later]).count();
    }
    inversions % 2 == 1
}
