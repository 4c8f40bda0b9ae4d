//! The cube as orbits of corners, edges and centres.

use std::ops::Range;
use std::sync::Arc;

use rand::seq::IndexedRandom;

use super::layout::{FRAMES, PIECES, face_letter, faces_of, position_of, quarter_turned};
use super::link;
use super::notation::{LAYERS, Layer, Letters, ROTATION_LAYERS, layer_of, move_name, signed_quarters, turn};
use crate::capabilities::{ErrorCodes, Painting, Speedcubing};
use crate::model::{Capabilities, Figure, Move, Position, Puzzle, PuzzleInfo, Recipe, Rng};
use crate::puzzles::twisty::{self, Orbit, Orbits, Pattern, Reduced, Transformation, Twisty, notation};
use crate::store::InputError;

/// The 3x3x3. Pieces 0-7 are the corners, 8-19 the edges and 20-25 the centres, in Kociemba's
/// order and with his twists. Moves 0-17, the generators, are `U U2 U' R … F … D … L … B'`.
pub(crate) type Cube = SizedCube<3>;

/// The 2x2x2: corners alone, solved by turning U, R and F.
pub(crate) type PocketCube = SizedCube<2>;

/// A cube with `N` pieces along an edge, where `N` is 2 or 3.
pub(crate) struct SizedCube<const N: usize> {
    orbits: Orbits,
    effects: Vec<Transformation>,
    generators: Vec<Move>,
    /// The solved cube, held in each of the 24 ways.
    solved_states: Vec<Pattern>,
}

impl<const N: usize> SizedCube<N> {
    /// DBL, which U, R and F leave alone.
    pub(super) const STILL_CORNER: usize = 6;
    pub(super) const CENTRES: Range<usize> = 20..26;
    /// What links call this puzzle.
    pub(super) const DIMENSIONS: &str = if N == 2 { "2x2x2" } else { "3x3x3" };

    pub fn new() -> Self {
        let mut orbits = Orbits(vec![Orbit { name: "corners", pieces: 0..8, twists: 3 }]);
        if N == 3 {
            orbits.0.push(Orbit { name: "edges", pieces: 8..20, twists: 2 });
            orbits.0.push(Orbit { name: "centres", pieces: Self::CENTRES, twists: 1 });
        }
        let mut effects = Vec::new();
        for layer in &LAYERS {
            let quarter = quarter_turn(&orbits, layer);
            let (half, back) = (orbits.compose(&quarter, &quarter), orbits.inverse(&quarter));
            effects.extend([quarter, half, back]);
        }
        let mut rotations = vec![orbits.identity()];
        for known in 0..24 {
            for layer in ROTATION_LAYERS {
                let rotation = orbits.compose(&rotations[known], &effects[turn(layer, 1).index()]);
                if !rotations.contains(&rotation) {
                    rotations.push(rotation);
                }
            }
        }
        let generators = (0..if N == 2 { 9 } else { 18 }).map(Move).collect();
        let solved_states = rotations.iter().map(|rotation| orbits.pattern_of(rotation)).collect();
        Self { orbits, effects, generators, solved_states }
    }

    /// The 24 solved states, the usual one first.
    pub(super) fn solved_states(&self) -> &[Pattern] {
        &self.solved_states
    }

    /// The solved state that the generators can reach: it agrees with `state` wherever they move nothing.
    fn reachable_goal(&self, state: &Pattern) -> &Pattern {
        let is_still = |place: u8| {
            if N == 2 {
                usize::from(place) == Self::STILL_CORNER
            } else {
                Self::CENTRES.contains(&place.into())
            }
        };
        let agrees = |goal: &&Pattern| {
            (0..state.places.len()).filter(|piece| is_still(state.places[*piece])).all(|piece| {
                (goal.places[piece], goal.twists[piece]) == (state.places[piece], state.twists[piece])
            })
        };
        self.solved_states.iter().find(agrees).unwrap_or(&self.solved_states[0])
    }

    fn uniform_state(&self, rng: &mut Rng) -> Pattern {
        let mut state = self.orbits.solved();
        for orbit in self.orbits.0.iter().filter(|orbit| orbit.twists > 1) {
            orbit.shuffle(&mut state, rng);
            orbit.balance_twists(&mut state);
        }
        if let [corners, edges, ..] = &self.orbits.0[..]
            && corners.is_even(&state.places) != edges.is_even(&state.places)
        {
            state.places.swap(edges.pieces.start, edges.pieces.start + 1);
        }
        self.reduce(&state).state
    }

    /// Turns of which none merges with an earlier one, as the last of `U U` or `U D U` would.
    fn random_turns(&self, count: usize, rng: &mut Rng) -> Vec<Move> {
        let mut moves: Vec<Move> = Vec::new();
        while moves.len() < count
            && let Some(next) = self.generators.choose(rng)
        {
            let face = next.index() / 3;
            let mut same_axis = moves.iter().rev().map(|mv| mv.index() / 3).take_while(|f| f % 3 == face % 3);
            if !same_axis.any(|earlier| earlier == face) {
                moves.push(*next);
            }
        }
        moves
    }
}

fn quarter_turn(orbits: &Orbits, layer: &Layer) -> Transformation {
    let mut effect = orbits.identity();
    let turned = |point| quarter_turned(point, layer.axis());
    for piece in (0..orbits.piece_count()).filter(|piece| layer.holds(*piece)) {
        let place = (0..PIECES.len()).find(|place| position_of(*place) == turned(position_of(piece)));
        let place = place.unwrap_or(piece);
        let reference = faces_of(piece).next().map(|face| turned(FRAMES[face].normal));
        let twist = faces_of(place).position(|face| Some(FRAMES[face].normal) == reference);
        (effect.places[piece], effect.twists[piece]) = (place as u8, twist.unwrap_or(0) as u8);
    }
    effect
}

impl<const N: usize> Puzzle for SizedCube<N> {
    type State = Pattern;

    fn info(&self) -> PuzzleInfo {
        let (id, title) = if N == 2 { ("cube-2x2x2", "2x2x2 cube") } else { ("cube", "Rubik's cube") };
        let notes = vec!["Length is in face turns: a half turn counts as one.".to_owned()];
        twisty::info(id.into(), title.into(), notes)
    }

    fn figures(&self) -> Vec<Figure> {
        let factorial = |n: u128| (1..=n).product::<u128>();
        let corner_states = factorial(8) * 3u128.pow(7);
        let states =
            if N == 2 { corner_states / 24 } else { corner_states * factorial(12) * 2u128.pow(11) / 2 };
        let mut figures = vec![
            Figure::new("states", "States", states.to_string()),
            Figure::new("pieces", "Pieces", self.orbits.piece_count()),
        ];
        let orbits = self.orbits.0.iter().zip(["Corners", "Edges", "Centres"]);
        figures.extend(orbits.map(|(orbit, label)| Figure::new(orbit.name, label, orbit.pieces.len())));
        figures.push(Figure::new("facelets", "Facelets", Self::FACELETS));
        figures.push(Figure::new("turns", "Turns that solvers use", self.generators.len()));
        figures
    }

    fn initial(&self) -> Pattern {
        self.orbits.solved()
    }

    fn parse_position(&self, text: &str) -> Result<Position<Pattern>, InputError> {
        let moves = if link::is_link(text) {
            self.parse_moves(&link::setup(text, Self::DIMENSIONS)?)
                .map_err(|error| InputError::new(format!("in the link's set-up, {error}")))?
        } else if let Some(letters) = Self::facelet_letters(text) {
            let start = self.read_facelets(&letters).map_err(|fault| fault.error)?;
            return Ok(Position { start, moves: Vec::new() });
        } else {
            self.parse_moves(text)?
        };
        Ok(Position { start: self.initial(), moves })
    }

    fn format_state(&self, state: &Pattern) -> String {
        self.colours(state).into_iter().map(face_letter).collect()
    }

    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, InputError> {
        notation::parse(&Letters { has_slices: N == 3 }, text)
    }

    fn move_name(&self, mv: Move) -> String {
        move_name(mv)
    }

    fn random_position(&self, recipe: Recipe, rng: &mut Rng) -> Position<Pattern> {
        match recipe {
            Recipe::Uniform => Position { start: self.uniform_state(rng), moves: Vec::new() },
            Recipe::Walk(count) => Position { start: self.initial(), moves: self.random_turns(count, rng) },
        }
    }

    fn apply(&self, state: &mut Pattern, mv: Move) -> Result<(), InputError> {
        let effect =
            self.effects.get(mv.index()).ok_or_else(|| InputError::new("the cube has no such turn"))?;
        self.orbits.apply(state, effect);
        Ok(())
    }

    fn is_solved(&self, state: &Pattern) -> bool {
        self.solved_states.contains(state)
    }

    fn length(&self, moves: &[Move]) -> u32 {
        moves.iter().map(|mv| layer_of(*mv).face_turns).sum()
    }

    fn other_lengths(&self, moves: &[Move]) -> Vec<(&'static str, u32)> {
        let quarters = |mv: &Move| layer_of(*mv).face_turns * signed_quarters(*mv).unsigned_abs();
        vec![("quarter turns", moves.iter().map(quarters).sum())]
    }

    fn capabilities(self: &Arc<Self>) -> Capabilities {
        twisty::capabilities(&**self)
            .with::<dyn Painting>(self.clone())
            .with::<dyn Speedcubing>(self.clone())
            .with::<dyn ErrorCodes>(self.clone())
    }

    /// Outside solvers expect each centre to bear its own face's letter.
    fn external_request(&self, state: &Pattern) -> String {
        self.format_state(&self.reduce(state).state)
    }
}

impl<const N: usize> Twisty for SizedCube<N> {
    fn orbits(&self) -> &Orbits {
        &self.orbits
    }

    fn effect(&self, mv: Move) -> &Transformation {
        &self.effects[mv.index()]
    }

    fn generators(&self) -> &[Move] {
        &self.generators
    }

    /// Renames the pieces and leaves the places, so each generator stands for itself.
    fn reduce(&self, state: &Pattern) -> Reduced {
        let renaming = self.orbits.inverse(&self.reachable_goal(state).to_transformation());
        let renamed = self.orbits.compose(&renaming, &state.to_transformation());
        Reduced { state: self.orbits.pattern_of(&renamed), moves: self.generators.clone() }
    }

    fn piece_name(&self, piece: usize) -> String {
        PIECES[piece].to_owned()
    }
}

/// The codes are those of Kociemba's solver.
impl<const N: usize> ErrorCodes for SizedCube<N> {
    fn none_within_length(&self) -> u8 {
        8
    }

    fn is_impossible_state(&self, refusal: &InputError) -> bool {
        // Code 1 says that the stickers are not even the right number of each colour.
        refusal.code.is_some_and(|code| code > 1)
    }
}
