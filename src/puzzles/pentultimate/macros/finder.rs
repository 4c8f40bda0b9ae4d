//! The search that writes `resources/pentultimate/macros.txt`.
//!
//! Short sequences that restore the pentagons come from a meeting in the middle. Their products
//! give macros that disturb few pieces, and setup turns carry those to every other set of pieces.

use std::collections::{BTreeSet, HashSet};
use std::convert::Infallible;
use std::ops::Range;

use super::{Meeting, PLACE_TRIANGLES, Packed, Regard, Step, TWIST_PENTAGONS, TWIST_TRIANGLES, shipped};
use crate::puzzles::pentultimate::families::effects;
use crate::puzzles::pentultimate::geometry::SUPER;
use crate::puzzles::pentultimate::sequence::Sequence;
use crate::puzzles::pentultimate::{Address, PENTAGONS, Pentultimate, TRIANGLES, Turn, state_text};
use crate::puzzles::twisty::Transformation;

/// How many classes of macros that disturb many pieces a stage keeps, the shortest first.
const BROAD_CLASSES: usize = 60;
/// Every sequence up to this length is tried for a family.
const EXHAUSTIVE_LENGTH: usize = 10;

/// The text of the macro file. `solve` gives any solutions that it can of a state's text, each
/// as turns, for the families that are too long to search exhaustively.
pub(crate) fn find_all(solve: &dyn Fn(&str) -> Vec<String>, report: &dyn Fn(&str)) -> Result<String, String> {
    let meeting = Meeting::new(Regard::PlaceAndTwist, 5);
    let mut text =
        "# Written by `cargo bench --features internals --bench pentultimate -- macros`.\n".to_owned();
    for (group, macros) in stage_macros(&meeting) {
        report(&format!("{group}: {} classes", macros.len()));
        text.extend(macros.iter().map(|turns| format!("{group}: {turns}\n")));
    }
    for (name, effect) in effects() {
        // A beam search is partly luck, so the shipped turns stay unless it beats them.
        let candidates = shipped(name)
            .filter(|turns| turns.effect() == effect)
            .chain(family_macro(&effect, &meeting, solve));
        let turns = candidates.min_by_key(Sequence::len).ok_or(format!("found no turns for {name}"))?;
        let proof = if turns.len() <= EXHAUSTIVE_LENGTH + 1 { ", the fewest possible" } else { "" };
        report(&format!("{name}: {} turns{proof}", turns.len()));
        text.push_str(&format!("{name}: {turns}\n"));
    }
    Ok(text)
}

fn stage_macros(meeting: &Meeting) -> [(&'static str, Vec<Sequence>); 3] {
    let twisters = distinct(restoring(&Meeting::new(Regard::Place, 4), 8), PENTAGONS);
    let loops = distinct(restoring(meeting, 10), TRIANGLES);
    let triangle_twisters = distinct(products(&loops, TRIANGLES, Regard::Place, 0), TRIANGLES);
    let with_narrow_products = |macros: Vec<Sequence>| {
        let narrow = everywhere(products(&macros, PENTAGONS, Regard::PlaceAndTwist, 2), PENTAGONS, 2);
        [macros, narrow].concat()
    };
    // One round does not reach a single pentagon twisted by two fifths.
    let few_pentagons = with_narrow_products(with_narrow_products(twisters.clone()));
    let narrow_triangles = everywhere([&loops[..], &triangle_twisters].concat(), TRIANGLES, 3);
    let (three_twists, three_cycles) = narrow_triangles.into_iter().partition(|turns| {
        Packed::new(&turns.effect()).differences(&Packed::solved(), TRIANGLES, Regard::Place) == 0
    });
    let library = |mut broad: Vec<Sequence>, narrow: Vec<Sequence>, pieces: Range<usize>| {
        broad.truncate(BROAD_CLASSES);
        distinct([broad, narrow].concat(), pieces)
    };
    [
        (TWIST_PENTAGONS, library(twisters, everywhere(few_pentagons, PENTAGONS, 2), PENTAGONS)),
        (PLACE_TRIANGLES, library(loops, three_cycles, TRIANGLES)),
        (TWIST_TRIANGLES, library(triangle_twisters, three_twists, TRIANGLES)),
    ]
}

/// The sequences of up to `longest` turns that take solved pentagons back to solved.
fn restoring(meeting: &Meeting, longest: usize) -> Vec<Sequence> {
    let mut found = Vec::new();
    for length in 1..=longest {
        let Ok(()) = meeting.search::<Infallible>(&Packed::solved(), length, &mut |step| {
            if let Step::Solved(turns) = step {
                found.push(Sequence(turns.to_vec()));
            }
            Ok(())
        });
    }
    found
}

fn disturbed(turns: &Sequence, pieces: &Range<usize>) -> u8 {
    Packed::new(&turns.effect()).differences(&Packed::solved(), pieces.clone(), Regard::PlaceAndTwist)
}

/// The effects on `pieces` that have been met, with all their images.
struct Classes {
    pieces: Range<usize>,
    met: HashSet<Vec<u8>>,
}

impl Classes {
    /// Doing nothing counts as met.
    fn new(pieces: Range<usize>) -> Self {
        Self { met: HashSet::from([Packed::solved().0[pieces.clone()].to_vec()]), pieces }
    }

    /// Whether the class of `turns` is new.
    fn insert(&mut self, turns: &Sequence) -> bool {
        let is_new = !self.met.contains(&Packed::new(&turns.effect()).0[self.pieces.clone()]);
        if is_new {
            self.met.extend(Packed::images(turns).map(|image| image.0[self.pieces.clone()].to_vec()));
        }
        is_new
    }
}

/// The shortest of each class, in order of length and then of how many pieces they disturb.
fn distinct(mut macros: Vec<Sequence>, pieces: Range<usize>) -> Vec<Sequence> {
    macros.sort_by_cached_key(|turns| (turns.len(), disturbed(turns, &pieces)));
    let mut classes = Classes::new(pieces);
    macros.retain(|turns| classes.insert(turns));
    macros
}

/// Each macro followed by the inverse of an image of another, where at most `most` pieces end up wrong.
fn products(macros: &[Sequence], pieces: Range<usize>, regard: Regard, most: u8) -> Vec<Sequence> {
    let effects: Vec<Packed> = macros.iter().map(|turns| Packed::new(&turns.effect())).collect();
    let mut found = Vec::new();
    for second in macros {
        for (index, image) in Packed::images(second).enumerate() {
            let cancelling = macros.iter().zip(&effects).filter(|(_, effect)| {
                **effect != image && effect.differences(&image, pieces.clone(), regard) <= most
            });
            found.extend(cancelling.map(|(first, _)| first.clone().then(&second.image(index).inverse())));
        }
    }
    found
}

/// The shortest macro of every class that setup turns can make of the seeds that disturb at most `most` pieces.
fn everywhere(seeds: Vec<Sequence>, pieces: Range<usize>, most: u8) -> Vec<Sequence> {
    let narrow = seeds.into_iter().filter(|turns| disturbed(turns, &pieces) <= most);
    let mut waiting: BTreeSet<(usize, Sequence)> = narrow.map(|turns| (turns.len(), turns)).collect();
    let (mut classes, mut found) = (Classes::new(pieces), Vec::new());
    while let Some((_, turns)) = waiting.pop_first() {
        if classes.insert(&turns) {
            let set_up =
                |setup: Turn| Sequence(vec![setup]).then(&turns).then(&Sequence(vec![setup.inverse()]));
            waiting.extend(Turn::all().map(set_up).map(|turns| (turns.len(), turns)));
            found.push(turns);
        }
    }
    found
}

/// The shortest turns found that have exactly a family's effect.
fn family_macro(
    effect: &Transformation,
    meeting: &Meeting,
    solve: &dyn Fn(&str) -> Vec<String>,
) -> Option<Sequence> {
    // Whatever solves the inverse has the effect, but for a rotation of the whole puzzle.
    let undone = SUPER.inverse(effect);
    let scrambled = SUPER.pattern_of(&undone);
    let exact = |turns: Sequence| made_exact(&turns, effect);
    let held = Address::of_first_pentagon(&undone);
    let start = Packed::new(&Pentultimate::new().standardized(&scrambled).to_transformation());
    let shortest = (1..=EXHAUSTIVE_LENGTH).find_map(|length| {
        let mut take_exact = |step: Step<'_>| match step {
            Step::Solved(turns) => exact(Sequence(turns.to_vec()).rotated(held)).map_or(Ok(()), Err),
            Step::Expanding(_) => Ok(()),
        };
        meeting.search(&start, length, &mut take_exact).err()
    });
    shortest.or_else(|| {
        let solutions = solve(&state_text::format(&scrambled));
        solutions.iter().filter_map(|turns| exact(Sequence::parse(turns).ok()?)).min_by_key(Sequence::len)
    })
}

fn made_exact(turns: &Sequence, effect: &Transformation) -> Option<Sequence> {
    let missing = SUPER.compose(&SUPER.inverse(&turns.effect()), effect);
    let rotation = Address::of_first_pentagon(&missing);
    (*rotation.effect() == missing).then(|| turns.ending_rotated(rotation))?
}
