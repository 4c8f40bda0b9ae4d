//! The places on a tetrahedron of one size, and which of their sides touch.
//!
//! Side `s` of place `p` is the *half-edge* `3p + s`. It runs from the place's corner `s` to the next.

use std::collections::HashMap;

/// Whole barycentric weights of the tetrahedron's four vertices, which sum to its size.
pub(super) type Point = [u8; 4];

/// Each face's vertices, clockwise from outside. Its rows of places start at the first.
pub(super) const FACES: [[usize; 3]; 4] = [[3, 2, 0], [0, 1, 3], [1, 0, 2], [2, 3, 1]];
const FACE_LETTERS: [char; 4] = ['A', 'B', 'C', 'D'];

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub size: usize,
    /// Each place's corners, clockwise from outside: face by face, and row by row.
    pub corners: Vec<[Point; 3]>,
    /// For each half-edge, the one that it touches.
    pub facing: Vec<usize>,
    half_edges: HashMap<[Point; 2], usize>,
}

/// A rotation or reflection of the tetrahedron.
pub(super) struct Symmetry {
    /// Where it takes each half-edge.
    pub half_edges: Vec<usize>,
    pub reflects: bool,
}

impl Layout {
    pub fn new(size: usize) -> Self {
        let mut corners = Vec::new();
        for [apex, right, left] in FACES {
            let point = |row: usize, along: usize| {
                let mut point = [0; 4];
                [point[apex], point[right], point[left]] =
                    [size - row, along, row - along].map(|weight| weight as u8);
                point
            };
            for row in 0..size {
                for along in 0..=row {
                    corners.push([point(row, along), point(row + 1, along + 1), point(row + 1, along)]);
                    if along < row {
                        corners.push([point(row + 1, along + 1), point(row, along), point(row, along + 1)]);
                    }
                }
            }
        }
        let half_edges: HashMap<[Point; 2], usize> = ends(&corners).zip(0..).collect();
        let facing = ends(&corners).map(|[from, to]| half_edges[&[to, from]]).collect();
        Self { size, corners, facing, half_edges }
    }

    pub fn places(&self) -> usize {
        self.corners.len()
    }

    pub fn edges(&self) -> usize {
        self.facing.len() / 2
    }

    pub fn face_of(&self, place: usize) -> usize {
        place / self.size.pow(2)
    }

    pub fn neighbours(&self, place: usize) -> [usize; 3] {
        [0, 1, 2].map(|side| self.facing[3 * place + side] / 3)
    }

    /// The first `count` places reached breadth first from `seeds`, which lead the list.
    pub fn spread_from(&self, seeds: Vec<usize>, count: usize) -> Vec<usize> {
        let mut is_reached = vec![false; self.places()];
        seeds.iter().for_each(|place| is_reached[*place] = true);
        let (mut reached, mut next) = (seeds, 0);
        while next < reached.len() && reached.len() < count {
            let unreached = |place: &usize| !std::mem::replace(&mut is_reached[*place], true);
            reached.extend(self.neighbours(reached[next]).into_iter().filter(unreached));
            next += 1;
        }
        reached.truncate(count);
        reached
    }

    /// The face's letter and a number from 1: `B7`.
    pub fn place_name(&self, place: usize) -> String {
        format!("{}{}", FACE_LETTERS[self.face_of(place)], place % self.size.pow(2) + 1)
    }

    pub fn place_named(&self, name: &str) -> Option<usize> {
        let letter = name.chars().next()?.to_ascii_uppercase();
        let face = FACE_LETTERS.iter().position(|known| *known == letter)?;
        let digits = Some(&name[1..]).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()))?;
        let number = digits.parse::<usize>().ok().filter(|number| (1..=self.size.pow(2)).contains(number))?;
        Some(face * self.size.pow(2) + number - 1)
    }

    /// The place with these clockwise corners, and the turn of a tile whose corners they are.
    pub fn locate(&self, corners: [Point; 3]) -> Option<(usize, usize)> {
        let half_edge = self.half_edges.get(&[corners[0], corners[1]])?;
        let (place, turn) = (half_edge / 3, half_edge % 3);
        (self.corners[place][(turn + 2) % 3] == corners[2]).then_some((place, turn))
    }

    /// All 24: one for each order of the four vertices.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let lists = (0..256_usize).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
        let orders = lists.filter(|order| (0..4).all(|vertex| order.contains(&vertex)));
        let symmetry = |order: [usize; 4]| {
            let inversions: usize =
                (0..4).map(|at| order[..at].iter().filter(|earlier| **earlier > order[at]).count()).sum();
            let reflects = inversions % 2 == 1;
            let images = ends(&self.corners).map(|ends| {
                let [from, to] = ends.map(|point| order.map(|vertex| point[vertex]));
                // A reflection makes the corners run anticlockwise, so each side is read backwards.
                self.half_edges[&if reflects { [to, from] } else { [from, to] }]
            });
            Symmetry { half_edges: images.collect(), reflects }
        };
        orders.map(symmetry).collect()
    }
}

/// The two ends of every half-edge, in order.
fn ends(corners: &[[Point; 3]]) -> impl Iterator<Item = [Point; 2]> {
    corners.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
}
