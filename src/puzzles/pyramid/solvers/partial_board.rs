//! The board of a backtracking search: the empty places in a fixed order, filled to some depth.
//!
//! Identical tiles are one *kind*, so that no pattern is visited twice. What the search chooses
//! for a place is an *option*: a kind in one of its three turns, numbered `3 × kind + turn`.

use std::collections::HashMap;
use std::ops::Range;

use crate::model::Move;
use crate::puzzles::pyramid::tetrahedron::{half_edge, place_of_half_edge, side_of_half_edge};
use crate::puzzles::pyramid::tile::{self, PATTERN_COUNT, TURNS};
use crate::puzzles::pyramid::{LaidTile, Pyramid, SidePattern, TileBoard, TileMove};

/// What a side must show: a pattern, or [`ANY`].
pub(super) type WantedPattern = u16;
pub(super) const ANY: WantedPattern = PATTERN_COUNT as WantedPattern;

#[inline(always)]
pub(super) fn kind_of_option(option: usize) -> usize {
    option / TURNS
}

#[inline(always)]
pub(super) fn options_of_kind(kind: usize) -> Range<usize> {
    TURNS * kind..TURNS * (kind + 1)
}

#[derive(Clone, Copy)]
pub(super) struct TileOption {
    pub sides: [SidePattern; 3],
    /// What the neighbours must show.
    mates: [SidePattern; 3],
    /// Whether a lower turn of the same kind looks the same. Such an option is never tried.
    pub is_repeat: bool,
}

pub(super) struct PartialBoard<'a> {
    pub puzzle: &'a Pyramid,
    /// The place that is filled at each depth.
    pub places: Vec<usize>,
    /// The option chosen at each depth so far.
    pub path: Vec<u16>,

    pub options: Vec<TileOption>,
    /// Each kind's tiles, with the turn that makes each look like the first.
    tiles_of_kind: Vec<Vec<LaidTile>>,
    /// How many tiles of each kind are loose.
    pub loose: Vec<u16>,

    /// For side `s` of the place at depth `d`, at `3d + s`. One spare entry follows.
    wanted: Vec<WantedPattern>,
    /// For each depth, the entries of `wanted` that its three sides decide. A side whose neighbour
    /// is already filled points at the spare entry, so that laying a tile needs no branch.
    decides: Vec<[usize; 3]>,
}

impl<'a> PartialBoard<'a> {
    /// `places` are the start's empty places, in the order to fill them, and `tiles` are its loose
    /// tiles, in the order to try them.
    pub fn new(puzzle: &'a Pyramid, start: &TileBoard, places: Vec<usize>, tiles: &[usize]) -> Self {
        let mut board = Self {
            puzzle,
            path: Vec::with_capacity(places.len()),
            places,
            options: Vec::new(),
            tiles_of_kind: Vec::new(),
            loose: Vec::new(),
            wanted: Vec::new(),
            decides: Vec::new(),
        };
        board.sort_into_kinds(tiles);
        board.link_sides(start);
        board
    }

    fn sort_into_kinds(&mut self, tiles: &[usize]) {
        let mut kinds = HashMap::new();
        for &tile in tiles {
            let sides = self.puzzle.tiles[tile].sides;
            let kind = *kinds.entry(tile::kind_of(sides)).or_insert_with(|| self.add_kind(sides));

            let first_tile = self.options[options_of_kind(kind).start].sides;
            let turn = (0..TURNS).find(|turn| tile::turned(sides, *turn) == first_tile);
            let turn = turn.expect("the tiles of one kind are turns of each other");
            self.tiles_of_kind[kind].push(LaidTile { tile, turn });
            self.loose[kind] += 1;
        }
    }

    fn add_kind(&mut self, unturned: [SidePattern; 3]) -> usize {
        for turn in 0..TURNS {
            let sides = tile::turned(unturned, turn);
            let mates = sides.map(|side| self.puzzle.mate(side));
            self.options.push(TileOption { sides, mates, is_repeat: turn > 0 && sides == unturned });
        }
        self.tiles_of_kind.push(Vec::new());
        self.loose.push(0);
        self.loose.len() - 1
    }

    /// Works out, for each side of each place, whether the start or an earlier depth decides it.
    fn link_sides(&mut self, start: &TileBoard) {
        let tetrahedron = &self.puzzle.tetrahedron;
        let mut depth_of_place = vec![None; tetrahedron.place_count()];
        for (depth, place) in self.places.iter().enumerate() {
            depth_of_place[*place] = Some(depth);
        }

        let spare = 3 * self.places.len();
        self.wanted = vec![ANY; spare + 1];
        self.decides = vec![[spare; 3]; self.places.len()];
        for (depth, place) in self.places.iter().enumerate() {
            for side in 0..3 {
                let facing = tetrahedron.facing[half_edge(*place, side)];
                if let Some(shown) = self.puzzle.shown(start, facing) {
                    self.wanted[3 * depth + side] = self.puzzle.mate(shown).into();
                } else if let Some(neighbour_depth) = depth_of_place[place_of_half_edge(facing)]
                    && neighbour_depth > depth
                {
                    self.decides[depth][side] = 3 * neighbour_depth + side_of_half_edge(facing);
                }
            }
        }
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
    pub fn wanted(&self, depth: usize) -> [WantedPattern; 3] {
        self.wanted.as_chunks::<3>().0[depth]
    }

    #[inline]
    pub fn fits(&self, depth: usize, option: usize) -> bool {
        let wanted = self.wanted(depth);
        let shown = self.options[option].sides;
        (0..3).all(|side| wanted[side] == ANY || wanted[side] == WantedPattern::from(shown[side]))
    }

    /// The kind of the last tile laid.
    #[inline]
    pub fn last_kind(&self) -> Option<usize> {
        self.path.last().map(|option| kind_of_option(usize::from(*option)))
    }

    /// How many of a kind's turns look different.
    #[inline]
    pub fn different_turns(&self, kind: usize) -> u32 {
        let turned_once = options_of_kind(kind).start + 1;
        if self.options[turned_once].is_repeat { 1 } else { TURNS as u32 }
    }

    /// Lays a tile on the next place, whether it fits or not.
    #[inline]
    pub fn push(&mut self, option: usize) {
        let entries = self.decides[self.depth()];
        let mates = self.options[option].mates;
        for side in 0..3 {
            self.wanted[entries[side]] = mates[side].into();
        }

        self.loose[kind_of_option(option)] -= 1;
        self.path.push(option as u16);
    }

    /// Takes the last tile off. What it decided stays, to be overwritten by the next tile there.
    #[inline]
    pub fn pop(&mut self) {
        let option = self.path.pop().expect("a tile is on the board");
        self.loose[kind_of_option(usize::from(option))] += 1;
    }

    /// The moves from the start to this board.
    pub fn moves(&self) -> Vec<Move> {
        let mut used_of_kind = vec![0; self.tiles_of_kind.len()];
        let mut moves = Vec::with_capacity(self.depth());
        for (depth, option) in self.path.iter().enumerate() {
            let option = usize::from(*option);
            let kind = kind_of_option(option);
            let tile = self.tiles_of_kind[kind][used_of_kind[kind]];
            used_of_kind[kind] += 1;

            let laid = tile.turned(option % TURNS);
            moves.push(TileMove::Add { place: self.places[depth], laid }.into());
        }
        moves
    }
}
