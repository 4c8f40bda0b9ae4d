//! The capability of named sequences of turns that can be aimed anywhere on the puzzle.
//!
//! The words are those of Pentultimate Solver. A *genus* is one sequence. A *macro family* is a genus
//! with its mirror images and inverses. An *address* says where a genus is made: its *species* is the
//! face that it is aimed at, and its *organism* is how far it is turned about that face.

use std::fmt;
use std::str::FromStr;

use glam::Quat;

use crate::model::{AnyState, Move, Rng, Solution};
use crate::store::{InputError, excerpt, suggestion};

const MAX_OWN_FAMILIES: usize = 200;
const MAX_NAME_CHARS: usize = 40;

/// A sequence of turns with its mirror images and inverses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MacroFamily {
    pub name: String,
    /// What it does, in one sentence.
    pub summary: String,
    /// Never empty.
    pub genera: Vec<Genus>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Genus {
    pub name: String,
    /// How it stands to its family's first genus: "Mirror", say.
    pub relation: &'static str,
    pub kind: GenusKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum GenusKind {
    /// Moves only the camera.
    Reorientation,
    /// One turn, whose amount is the organism.
    Simple,
    /// These moves at species 0 and organism 0.
    Complex(Vec<Move>),
}

/// The toggles that decide where, and how far, a transformation key acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modifiers {
    /// Whether `twice` and `anticlockwise` count.
    pub enabled: bool,
    pub twice: bool,
    pub anticlockwise: bool,
    pub opposite_hemisphere: bool,
}

impl Default for Modifiers {
    fn default() -> Self {
        Self { enabled: true, twice: false, anticlockwise: false, opposite_hemisphere: false }
    }
}

/// A genus at one address.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AimedGenus {
    /// The genus and its address.
    pub label: String,
    /// The name of the place that it is aimed at.
    pub place: String,
    /// Its moves; those of a complex genus form one action.
    pub moves: Solution,
    /// The `world_from_view` that a reorientation leaves.
    pub view: Option<Quat>,
}

/// What a sequence of moves does to the pieces of one state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Disturbance {
    pub moved: Vec<u32>,
    /// The pieces that stay in their places, but twisted.
    pub twisted: Vec<u32>,
    /// For each kind of piece, its name and the effect on it as cycles of places.
    pub cycles: Vec<(String, Vec<String>)>,
}

pub(crate) trait Transformations: Send + Sync {
    /// The built-in families.
    fn families(&self) -> &[MacroFamily];

    /// A family whose first genus is these turns.
    fn family_from(&self, name: &str, turns: &str) -> Result<MacroFamily, InputError>;

    /// The genus at `species`, which is counted from the resting view `world_from_view`.
    fn aim(&self, genus: &Genus, world_from_view: Quat, species: u8, modifiers: Modifiers) -> AimedGenus;

    /// `count` of these genera at random addresses. Reorientations make no moves. It stops early
    /// once it has more moves than a stack can hold.
    fn scramble(&self, genera: &[&Genus], count: usize, rng: &mut Rng) -> Solution;

    /// What `moves` would do to the pieces as they lie in `state`.
    fn disturbance(&self, state: &AnyState, moves: &[Move]) -> Disturbance;
}

/// The user's families, each a name and its turns. As text: `Name = turns; Other = turns`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct OwnFamilies(pub Vec<(String, String)>);

impl OwnFamilies {
    /// A name must not be mistaken for a genus of another family, or for a list.
    pub fn check_name(name: &str) -> Result<(), &'static str> {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        let is_good = is_plain && (1..=MAX_NAME_CHARS).contains(&name.chars().count());
        if is_good { Ok(()) } else { Err("a family's name is 1 to 40 letters, digits, - or _") }
    }

    /// The built-in families, then those of these whose turns can be read.
    pub fn after_built_in(&self, transformations: &dyn Transformations) -> Vec<MacroFamily> {
        let own = self.0.iter().filter_map(|(name, turns)| transformations.family_from(name, turns).ok());
        transformations.families().iter().cloned().chain(own).collect()
    }
}

impl FromStr for OwnFamilies {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut families = Vec::new();
        for item in text.split(';').filter(|item| !item.trim().is_empty()) {
            let (name, turns) = item.split_once('=').ok_or("each family needs a name, `=` and its turns")?;
            Self::check_name(name.trim())?;
            if families.len() == MAX_OWN_FAMILIES {
                return Err("there can be at most 200 families");
            }
            families.push((name.trim().to_owned(), turns.trim().to_owned()));
        }
        Ok(Self(families))
    }
}

impl fmt::Display for OwnFamilies {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items: Vec<String> = self.0.iter().map(|(name, turns)| format!("{name} = {turns}")).collect();
        out.write_str(&items.join("; "))
    }
}

/// The genera with these names, in any letter case.
pub(crate) fn genera_named<'a>(
    families: &'a [MacroFamily],
    names: &[String],
) -> Result<Vec<&'a Genus>, InputError> {
    let all: Vec<&Genus> = families.iter().flat_map(|family| &family.genera).collect();

    let mut genera = Vec::new();
    for name in names {
        let Some(genus) = all.iter().find(|genus| genus.name.eq_ignore_ascii_case(name)) else {
            let hint = suggestion(name, all.iter().map(|genus| genus.name.as_str()));
            return Err(InputError::new(format!("there is no genus `{}`; {hint}", excerpt(name))));
        };
        genera.push(*genus);
    }
    Ok(genera)
}
