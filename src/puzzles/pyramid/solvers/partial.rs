//! The board of a backtracking search: the empty places in a fixed order, filled to some depth.
//!
//! Identical tiles are one *kind* with a stock, so that no pattern is visited twice. A *way* is a
//! kind and a turn, numbered `3 × kind + turn`.

use std::collections::HashMap;

use crate::model::Move;
use crate::puzzles::pyramid::{Board, Laid, Pattern, Pyramid, Step, tile};

/// What a side must show: a pattern, or [`ANY`].
pub(super) type Wanted = u16;
pub(super) const ANY: Wanted = 256;

#[derive(Clone, Copy)]
pub(super) struct Way {
    pub sides: [Pattern; 3],
    /// What the neighbours must show.
    mates: [Pattern; 3],
    /// Whether a lower turn of the same kind looks the same.
    pub is_repeat: bool,
}

pub(super) struct Partial<'a> {
    pub puzzle: &'a Pyramid,
    /// The place that is filled at each depth.
    pub places: Vec<usize>,
    pub ways: Vec<Way>,
    /// Each kind's tiles, with the turn that makes each look like the first.
    kinds: Vec<Vec<Laid>>,
    /// How many of each kind are loose.
    pub stock: Vec<u16>,
    /// For side `s` of the place at depth `d`, at `3d + s`. The spare last entry takes writes that nobody reads.
    wanted: Vec<Wanted>,
    /// For each depth, the entries of `wanted` that its three sides decide.
    decides: Vec<[usize; 3]>,
    /// The way chosen at each depth so far.
    pub path: Vec<u16>,
}

impl<'a> Partial<'a> {
    /// `places` are the start's empty places, in the order to fill them, and `tiles` are its loose
    /// tiles, in the order to try them.
    pub fn new(puzzle: &'a Pyramid, start: &Board, places: Vec<usize>, tiles: &[usize]) -> Self {
        let (mut ways, mut kinds): (Vec<Way>, Vec<Vec<Laid>>) = Default::default();
        let mut numbers = HashMap::new();
        for &tile in tiles {
            let own = puzzle.tiles[tile].sides;
            let kind = *numbers.entry(tile::kind_of(own)).or_insert_with(|| {
                ways.extend((0..3).map(|turn| {
                    let sides = tile::turned(own, turn);
                    Way {
                        sides,
                        mates: sides.map(|side| puzzle.mate(side)),
                        is_repeat: turn > 0 && sides == own,
                    }
                }));
                kinds.push(Vec::new());
                kinds.len() - 1
            });
            let turn = (0..3).find(|turn| tile::turned(own, *turn) == ways[3 * kind].sides).unwrap_or(0);
            kinds[kind].push(Laid { tile, turn });
        }
        let mut depths = vec![None; puzzle.layout.places()];
        places.iter().enumerate().for_each(|(depth, place)| depths[*place] = Some(depth));
        let spare = 3 * places.len();
        let mut wanted = vec![ANY; spare + 1];
        let mut decides = vec![[spare; 3]; places.len()];
        for (depth, side) in (0..spare).map(|entry| (entry / 3, entry % 3)) {
            let facing = puzzle.layout.facing[3 * places[depth] + side];
            if let Some(shown) = puzzle.shown(start, facing) {
                wanted[3 * depth + side] = puzzle.mate(shown).into();
            } else if let Some(later) = depths[facing / 3].filter(|other| *other > depth) {
                decides[depth][side] = 3 * later + facing % 3;
            }
        }
        let stock = kinds.iter().map(|tiles| tiles.len() as u16).collect();
        Self { puzzle, path: Vec::with_capacity(places.len()), places, ways, kinds, stock, wanted, decides }
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.path.len()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.path.len() == self.places.len()
    }

    /// What the sides of the place at `depth` must show, once all before it are filled.
    #[inline]
    pub fn wanted(&self, depth: usize) -> [Wanted; 3] {
        self.wanted.as_chunks::<3>().0[depth]
    }

    #[inline]
    pub fn fits(&self, depth: usize, way: usize) -> bool {
        let mut pairs = self.wanted(depth).into_iter().zip(self.ways[way].sides);
        pairs.all(|(wanted, shown)| wanted == ANY || wanted == Wanted::from(shown))
    }

    /// The kind of the last tile laid, if that was the last of its kind.
    #[inline]
    pub fn spent_kind(&self) -> Option<usize> {
        self.path.last().map(|way| usize::from(*way) / 3).filter(|kind| self.stock[*kind] == 0)
    }

    /// How many of a kind's turns look different.
    #[inline]
    pub fn ways_of(&self, kind: usize) -> u32 {
        if self.ways[3 * kind + 1].is_repeat { 1 } else { 3 }
    }

    #[inline]
    pub fn push(&mut self, way: usize) {
        for (entry, mate) in self.decides[self.depth()].into_iter().zip(self.ways[way].mates) {
            self.wanted[entry] = mate.into();
        }
        self.stock[way / 3] -= 1;
        self.path.push(way as u16);
    }

    #[inline]
    pub fn pop(&mut self) {
        if let Some(way) = self.path.pop() {
            self.stock[usize::from(way) / 3] += 1;
        }
    }

    /// The moves from the start to this board.
    pub fn moves(&self) -> Vec<Move> {
        let mut used = vec![0; self.kinds.len()];
        let lay = |(way, place): (&u16, &usize)| {
            let (kind, turn) = (usize::from(*way) / 3, usize::from(*way) % 3);
            let copy = self.kinds[kind][used[kind]];
            used[kind] += 1;
            Step::Add { place: *place, laid: Laid { turn: (copy.turn + turn) % 3, ..copy } }.into()
        };
        self.path.iter().zip(&self.places).map(lay).collect()
    }
}
