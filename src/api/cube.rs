//! Scramble and solve a Rubik's cube.
//!
//! ```
//! use puzzlelab::cube::Cube;
//!
//! let mut cube = Cube::random();
//! let solution = cube.solve(21)?;
//! cube.apply(&solution)?;
//! assert!(cube.is_solved());
//! # Ok::<(), puzzlelab::cube::Error>(())
//! ```
//!
//! Moves are text in the usual notation, such as `R U R' U2`. Lengths are in face turns, so a half
//! turn counts as one. Nothing here reads or writes a file, and any number of threads may solve at once.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use rand::SeedableRng;

use crate::capabilities::ErrorCodes;
use crate::model::{Puzzle, Recipe, Rng};
use crate::puzzles::cube::Cube as Model;
use crate::puzzles::cube::solvers::TwoPhase;
use crate::puzzles::twisty::Pattern;
use crate::solver::{Control, Goal, Halt, Limits, Proof, RunContext, TableCache, Task, execute};
use crate::store::InputError;

/// Some tens of seconds, and far more than any cube needs at 20 turns.
const MAX_NODES: u64 = 200_000_000;
/// The error code of a facelet string of the wrong form.
const BAD_FACELETS: u8 = 1;
const STICKERS: usize = 54;

static MODEL: LazyLock<Model> = LazyLock::new(Model::new);
static TABLES: LazyLock<TableCache> = LazyLock::new(|| TableCache::new(None));

/// A 3x3x3 cube as it is held. It can always be solved.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cube(Pattern);

impl Cube {
    /// The solved cube.
    ///
    /// ```
    /// assert!(puzzlelab::cube::Cube::solved().facelets().starts_with("UUUUUUUUURRR"));
    /// ```
    pub fn solved() -> Self {
        Self(MODEL.initial())
    }

    /// A cube in a uniformly random state.
    pub fn random() -> Self {
        Self(MODEL.random_position(Recipe::Uniform, &mut fresh_generator()).start)
    }

    /// The cube that `moves` make from solved. Wide turns, slice turns and rotations are read too.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidInput`] if the text is not a sequence of moves.
    pub fn from_moves(moves: &str) -> Result<Self, Error> {
        let mut cube = Self::solved();
        cube.apply(moves)?;
        Ok(cube)
    }

    /// The cube with these 54 stickers: the faces U, R, F, D, L and B, each by rows in the usual
    /// net. Any six letters will do for the colours, and blanks are ignored.
    ///
    /// ```
    /// use puzzlelab::cube::Cube;
    ///
    /// let cube = Cube::from_facelets("UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB")?;
    /// assert_eq!(cube, Cube::from_moves("R")?);
    ///
    /// let twisted = Cube::from_facelets("UUUUUUUUFURRRRRRRRFFRFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB");
    /// assert_eq!(twisted.unwrap_err().code(), Some(5));
    /// # Ok::<(), puzzlelab::cube::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::InvalidInput`], with a [code](Error::code), if no turns lead to these stickers.
    pub fn from_facelets(facelets: &str) -> Result<Self, Error> {
        // The model's reader would take other text for moves.
        let stickers: String = facelets.chars().filter(|letter| !letter.is_whitespace()).collect();
        if stickers.len() != STICKERS || !stickers.bytes().all(|letter| letter.is_ascii_alphabetic()) {
            let error = InputError::new("the facelets must be 54 letters").with_code(BAD_FACELETS);
            return Err(Error::invalid(error));
        }
        MODEL.state_of(&stickers).map(Self).map_err(Error::invalid)
    }

    /// The 54 stickers, in the order of [`Cube::from_facelets`], each named by its home face.
    pub fn facelets(&self) -> String {
        MODEL.format_state(&self.0)
    }

    /// Makes `moves`.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidInput`] if the text is not a sequence of moves. The cube is then unchanged.
    pub fn apply(&mut self, moves: &str) -> Result<(), Error> {
        let end = MODEL.parse_moves(moves).and_then(|moves| MODEL.after(&self.0, &moves));
        self.0 = end.map_err(Error::invalid)?;
        Ok(())
    }

    /// Whether each face shows one colour, however the cube is held.
    pub fn is_solved(&self) -> bool {
        MODEL.is_solved(&self.0)
    }

    /// At most `max_length` face turns, separated by blanks, that solve the cube.
    ///
    /// A limit of 20 or more is quick to meet, and every cube has a solution that short.
    /// Lower limits can take far longer. If 10 turns are enough, the solution is a shortest one.
    /// The first call also builds 10 MB of tables.
    ///
    /// ```
    /// use puzzlelab::cube::{Cube, ErrorKind};
    ///
    /// let cube = Cube::from_moves("R U F")?;
    /// assert_eq!(cube.solve(21)?, "F' U' R'");
    /// assert_eq!(cube.solve(2).unwrap_err().kind(), ErrorKind::NoneWithinLength);
    /// # Ok::<(), puzzlelab::cube::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::NoneWithinLength`] if it is proved that there is no such solution, or
    /// [`ErrorKind::GaveUp`] if a long search found neither a solution nor a proof.
    pub fn solve(&self, max_length: u32) -> Result<String, Error> {
        self.solve_within(max_length, MAX_NODES)
    }

    fn solve_within(&self, max_length: u32, max_nodes: u64) -> Result<String, Error> {
        let limits = Limits { length: Some(max_length), nodes: Some(max_nodes), ..Limits::default() };
        let task = Task { puzzle: &*MODEL, start: &self.0, goal: Goal::One, limits, seed: 0 };
        let control = Control::default();
        let outcome = execute(&TwoPhase::default(), &task, &RunContext::new(&TABLES, &control));
        if let Some(best) = outcome.best {
            return Ok(MODEL.format_moves(&best.solution.moves));
        }

        Err(match outcome.end {
            Ok(Proof::NoneWithin(_)) => Error {
                kind: ErrorKind::NoneWithinLength,
                code: Some(MODEL.none_within_length()),
                message: format!("no solution has {max_length} turns or fewer"),
            },
            Err(Halt::GaveUp(cause) | Halt::Failed(cause)) => Error::gave_up(cause),
            _ => Error::gave_up(format!("gave up the search for {max_length} turns or fewer")),
        })
    }
}

impl fmt::Debug for Cube {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Cube").field(&self.facelets()).finish()
    }
}

/// `count` random face turns, separated by blanks, of which none merges with or undoes another.
///
/// ```
/// use puzzlelab::cube::{Cube, random_moves};
///
/// let scramble = random_moves(25);
/// assert_eq!(scramble.split(' ').count(), 25);
/// assert!(Cube::from_moves(&scramble).is_ok());
/// ```
pub fn random_moves(count: usize) -> String {
    MODEL.format_moves(&MODEL.random_position(Recipe::Walk(count), &mut fresh_generator()).moves)
}

/// Seeded with more bits than there are cubes, unlike the short seeds that users retype.
fn fresh_generator() -> Rng {
    // The standard library keys each hasher from the system's randomness.
    let entropy = RandomState::new();
    let words: [u64; 4] = std::array::from_fn(|index| entropy.hash_one(index));
    Rng::from_seed(bytemuck::cast(words))
}

/// Why a cube could not be read or solved. Its text names the cause, and the piece at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    code: Option<u8>,
    message: String,
}

/// The kinds of [`Error`]. Later versions may add more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not moves, or not the stickers of a cube that can be solved.
    InvalidInput,
    /// It is proved that no solution is short enough.
    NoneWithinLength,
    /// The search stopped with neither a solution nor a proof that there is none.
    GaveUp,
}

impl Error {
    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The number that other two-phase solvers give this fault, if they have one: 1 the facelet
    /// string, 2 edges, 3 edge flip, 4 corners, 5 corner twist, 6 parity, 8 nothing within the length.
    pub fn code(&self) -> Option<u8> {
        self.code
    }

    fn gave_up(message: String) -> Self {
        Self { kind: ErrorKind::GaveUp, code: None, message }
    }

    fn invalid(error: InputError) -> Self {
        Self { kind: ErrorKind::InvalidInput, code: error.code, message: error.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facelets_are_never_read_as_moves_nor_moves_as_facelets() {
        for text in ["", "R U", &"R".repeat(54), &"R2".repeat(27), &"é".repeat(27), &"/".repeat(54)] {
            assert_eq!(Cube::from_facelets(text).unwrap_err().code(), Some(BAD_FACELETS), "{text}");
        }
        let mut cube = Cube::from_moves("x R y' U").unwrap();
        assert_eq!(cube.apply("R Q").unwrap_err().kind(), ErrorKind::InvalidInput);
        assert_eq!(Cube::from_facelets(&cube.facelets()), Cube::from_moves("x R y' U"));
    }

    #[test]
    fn giving_up_is_not_a_proof() {
        let cube = Cube::from_moves("U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2").unwrap();
        let errors = [cube.solve_within(19, 1000).unwrap_err(), cube.solve(9).unwrap_err()];
        let expected = [(ErrorKind::GaveUp, None), (ErrorKind::NoneWithinLength, Some(8))];
        assert_eq!(errors.map(|error| (error.kind(), error.code())), expected);
        assert_eq!(Cube::solved().solve(0).as_deref(), Ok(""));
    }
}
