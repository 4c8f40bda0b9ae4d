//! The Great Pyramid: cover a tetrahedron with triangular tiles so that all touching sides match.

mod board;
mod file;
mod generate;
mod hand;
mod layout;
mod net;
mod notation;
mod shape;
pub(crate) mod solvers;
#[cfg(test)]
mod tests;
mod tile;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use num_bigint::BigUint;
use rand::Rng as _;
use rand::seq::SliceRandom;
use serde_json::{Map, Value, json};

use crate::capabilities::{Generator, Tray};
use crate::model::{Capabilities, Figure, Move, Position, Puzzle, PuzzleInfo, Recipe, Rng};
use crate::puzzles::placement;
use crate::store::{InputError, excerpt};
use board::{Board, Laid, Step};
use layout::Layout;
use tile::{Pattern, Tile};

/// The kinds of step, which are also every solver's counters.
const STEP_KINDS: [&str; 3] = ["added", "removed", "turned"];

/// A bundled tile set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bundled {
    pub id: &'static str,
    title: &'static str,
    file: &'static str,
}

impl Bundled {
    pub const ALL: [Self; 3] = [
        Self {
            id: "pyramid-simple",
            title: "Simple Pyramid",
            file: include_str!("../../../resources/pyramid/simple.json"),
        },
        Self {
            id: "pyramid-pocket",
            title: "Pocket Pyramid",
            file: include_str!("../../../resources/pyramid/pocket.json"),
        },
        Self {
            id: "pyramid-great",
            title: "Great Pyramid",
            file: include_str!("../../../resources/pyramid/great.json"),
        },
    ];

    pub fn load(self) -> Result<Pyramid, InputError> {
        Ok(Pyramid { name: self.id.to_owned(), bundled: Some(self), ..Pyramid::read(self.file)? })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Pyramid {
    name: String,
    bundled: Option<Bundled>,
    layout: Layout,
    /// On each side of a tile.
    segments: usize,
    tiles: Vec<Tile>,
    tiles_by_name: HashMap<String, usize>,
}

impl Pyramid {
    fn new(name: String, layout: Layout, segments: usize, tiles: Vec<Tile>) -> Self {
        let tiles_by_name = tiles.iter().map(|tile| tile.name.clone()).zip(0..).collect();
        Self { name, bundled: None, layout, segments, tiles, tiles_by_name }
    }

    fn mate(&self, pattern: Pattern) -> Pattern {
        tile::reversed(pattern, self.segments)
    }

    /// The patterns along the sides of a place, with this tile on it.
    fn sides(&self, laid: Laid) -> [Pattern; 3] {
        tile::turned(self.tiles[laid.tile].sides, laid.turn)
    }

    fn shown(&self, board: &Board, half_edge: usize) -> Option<Pattern> {
        board.0[half_edge / 3].map(|laid| self.sides(laid)[half_edge % 3])
    }

    /// The sides of `place` on which `laid` would not match its neighbour.
    fn clashes(&self, board: &Board, place: usize, laid: Laid) -> impl Iterator<Item = usize> {
        let sides = self.sides(laid);
        (0..3).filter(move |side| {
            let facing = self.shown(board, self.layout.facing[3 * place + side]);
            facing.is_some_and(|facing| facing != self.mate(sides[*side]))
        })
    }

    /// Both half-edges of every mismatch.
    fn mismatched(&self, board: &Board) -> impl Iterator<Item = usize> {
        board
            .laid()
            .flat_map(move |(place, laid)| self.clashes(board, place, laid).map(move |side| 3 * place + side))
    }

    fn mismatches(&self, board: &Board) -> usize {
        self.mismatched(board).count() / 2
    }

    fn tile_name(&self, tile: usize) -> String {
        excerpt(&self.tiles[tile].name)
    }
}

impl Puzzle for Pyramid {
    type State = Board;

    fn info(&self) -> PuzzleInfo {
        placement::info(
            self.name.clone(),
            self.bundled.map_or(&*self.name, |bundled| bundled.title).to_owned(),
            vec![
                "Tiles turn but are never flipped. Two sides match when one is the other reversed."
                    .to_owned(),
            ],
        )
    }

    fn figures(&self) -> Vec<Figure> {
        let mut copies: HashMap<[Pattern; 3], u32> = HashMap::new();
        let mut boards = BigUint::from(1_u32);
        for (count, tile) in (1_u32..).zip(&self.tiles) {
            let copy = copies.entry(tile::kind_of(tile.sides)).or_default();
            *copy += 1;
            boards = boards * count * if tile::is_symmetric(tile.sides) { 1_u32 } else { 3 } / *copy;
        }
        let patterns: BTreeSet<Pattern> = self.tiles.iter().flat_map(|tile| tile.sides).collect();
        let symmetric = self.tiles.iter().filter(|tile| tile::is_symmetric(tile.sides));
        vec![
            Figure::new("size", "Size", self.layout.size),
            Figure::new("tiles", "Tiles", self.tiles.len()),
            Figure::new("different_tiles", "Different tiles", copies.len()),
            Figure::new("symmetric_tiles", "Three-fold symmetric tiles", symmetric.count()),
            Figure::new("edges", "Edges to match", self.layout.edges()),
            Figure::new("side_patterns", "Different side patterns", patterns.len()),
            Figure::new("states", "Full boards, matching or not", boards.to_string()),
        ]
    }

    fn initial(&self) -> Board {
        Board(vec![None; self.layout.places()])
    }

    fn parse_position(&self, text: &str) -> Result<Position<Board>, InputError> {
        self.read_position(text)
    }

    fn format_state(&self, board: &Board) -> String {
        self.board_text(board)
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, InputError> {
        self.read_moves(text)
    }

    fn move_name(&self, mv: Move) -> String {
        self.step_text(mv.into())
    }

    /// A walk lays random tiles that match their neighbours, which may or may not lead to a solution.
    fn random_position(&self, recipe: Recipe, rng: &mut Rng) -> Position<Board> {
        let mut position = Position { start: self.initial(), moves: Vec::new() };
        let Recipe::Walk(count) = recipe else { return position };
        let mut board = self.initial();
        let (mut places, mut loose) = (board.empty_places(), board.loose_tiles());
        places.shuffle(rng);
        loose.shuffle(rng);
        for place in places {
            if position.moves.len() == count {
                break;
            }
            let first_turn = rng.random_range(0..3_u32) as usize;
            let mut ways = loose
                .iter()
                .flat_map(|&tile| (0..3).map(move |more| Laid { tile, turn: (first_turn + more) % 3 }));
            if let Some(laid) = ways.find(|laid| self.clashes(&board, place, *laid).next().is_none()) {
                loose.retain(|tile| *tile != laid.tile);
                board.0[place] = Some(laid);
                position.moves.push(Step::Add { place, laid }.into());
            }
        }
        position
    }

    fn apply(&self, board: &mut Board, mv: Move) -> Result<(), InputError> {
        let name = |place: usize| self.layout.place_name(place);
        let refuse = |message: String| Err(InputError::new(message));
        let places = self.layout.places();
        let step = Step::from(mv);
        let is_known = match step {
            Step::Add { place, laid } => place < places && laid.tile < places && laid.turn < 3,
            Step::Remove { place } | Step::Turn { place, .. } => place < places,
            Step::Swap { place, other } => place < places && other < places,
        };
        if !is_known {
            return refuse("this is not a move of this pyramid".to_owned());
        }
        match step {
            Step::Add { place, laid } => {
                if let Some(there) = board.0[place] {
                    return refuse(format!(
                        "place {} already holds tile `{}`",
                        name(place),
                        self.tile_name(there.tile)
                    ));
                }
                if let Some(taken) = board.place_of(laid.tile) {
                    return refuse(format!(
                        "tile `{}` already lies on {}",
                        self.tile_name(laid.tile),
                        name(taken)
                    ));
                }
                board.0[place] = Some(laid);
            }
            Step::Swap { place, other } => {
                if board.0[place].is_none() && board.0[other].is_none() {
                    return refuse(format!("places {} and {} are both empty", name(place), name(other)));
                }
                board.0.swap(place, other);
            }
            Step::Remove { place } | Step::Turn { place, .. } => {
                let Some(laid) = board.0[place] else {
                    return refuse(format!("place {} is empty", name(place)));
                };
                board.0[place] = match step {
                    Step::Turn { clockwise, .. } => {
                        Some(Laid { turn: (laid.turn + if clockwise { 1 } else { 2 }) % 3, ..laid })
                    }
                    _ => None,
                };
            }
        }
        Ok(())
    }

    fn is_solved(&self, board: &Board) -> bool {
        board.0.iter().all(Option::is_some) && self.mismatched(board).next().is_none()
    }

    fn length(&self, moves: &[Move]) -> u32 {
        moves.iter().filter(|mv| matches!(Step::from(**mv), Step::Add { .. })).count() as u32
    }

    fn solution_json(&self, _moves: &[Move], end: &Board) -> Value {
        self.board_json(end)
    }

    fn parse_solution(&self, start: &Board, solution: &Value) -> Result<Vec<Move>, InputError> {
        match solution {
            Value::String(text) if !text.trim_start().starts_with('[') => self.read_moves(text),
            Value::String(text) => self.moves_to_json_board(start, &crate::store::json::from_json5(text)?),
            list => self.moves_to_json_board(start, list),
        }
    }

    fn record_fields(&self, end: &Board, counters: &[(String, u64)]) -> Map<String, Value> {
        let steps = counters.iter().filter(|(name, _)| STEP_KINDS.contains(&name.as_str()));
        let by_kind: Map<String, Value> =
            steps.clone().map(|(name, count)| (name.clone(), (*count).into())).collect();
        Map::from_iter([
            ("steps".to_owned(), steps.map(|(_, count)| count).sum::<u64>().into()),
            ("steps_by_kind".to_owned(), by_kind.into()),
            ("mismatches".to_owned(), self.mismatches(end).into()),
        ])
    }

    fn external_request(&self, board: &Board) -> String {
        json!({ "puzzle": self.file_json(), "placed": self.board_json(board) }).to_string()
    }

    fn definition(&self) -> Option<Value> {
        self.bundled.is_none().then(|| self.file_json())
    }

    fn reordered(&self, rng: &mut Rng) -> Option<Self> {
        let mut tiles = self.tiles.clone();
        tiles.shuffle(rng);
        Some(Self::new(self.name.clone(), self.layout.clone(), self.segments, tiles))
    }

    fn capabilities(self: &Arc<Self>) -> Capabilities {
        Capabilities::default().with::<dyn Tray>(self.clone()).with::<dyn Generator>(self.clone())
    }
}
