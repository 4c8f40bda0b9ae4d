//! Lists the words of a given length that solve the pentagons.
//!
//! One Bloom filter for each distance holds the pentagon states that many turns from solved. The
//! super puzzle's key is a sum over the 30 edges of how the two pentagons of that edge now stand to
//! each other. Symmetric states share it, so the filters are 120 times smaller at no cost per probe.

use std::array::from_fn;
use std::sync::Arc;

use rand::Rng as _;

use super::group::{CORNERS, CornerMap, GROUP, Movement, STEPS, Step, successors};
use crate::model::{Puzzle, seeded};
use crate::puzzles::pentultimate::Pentultimate;
use crate::puzzles::pentultimate::geometry::corner;
use crate::search::prefetch::prefetch;
use crate::solver::{Halt, Probe, Table, TableCache, TableKey};

/// On the plain puzzle, a pair's first number names the piece. No turn moves these.
const FIRST_NAME: usize = CORNERS;
const PAIRS: usize = 30;

/// The pentagons, as the pairs of corners that the key sums over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pentagons([[u8; 2]; PAIRS]);

impl Pentagons {
    #[inline]
    fn moved(&self, map: &CornerMap) -> Self {
        let mut moved = *self;
        moved.0.as_flattened_mut().iter_mut().for_each(|corner| *corner = map[usize::from(*corner)]);
        moved
    }

    #[inline]
    fn after(&self, step: Step) -> Self {
        self.moved(&GROUP.steps[usize::from(step)].pentagons)
    }

    fn after_all(self, word: &[Step]) -> Self {
        word.iter().fold(self, |state, step| state.after(*step))
    }
}

/// Hashes pentagon states.
struct Keys {
    is_plain: bool,
    solved: Pentagons,
    /// What a pair adds to the key of each of a state's children.
    terms: Vec<[u32; STEPS]>,
}

impl Keys {
    fn new(is_plain: bool) -> Self {
        let mut rng = seeded(0);
        let mut values = vec![0_u32; (FIRST_NAME + 12) * CORNERS];
        let at = |a: u8, b: u8| usize::from(a) * CORNERS + usize::from(b);
        let mut solved = Pentagons([[0; 2]; PAIRS]);
        if is_plain {
            values.chunks_mut(5).for_each(|twists| twists.fill(rng.random()));
            solved.0[..12]
                .copy_from_slice(&from_fn::<_, 12, _>(|piece| [(FIRST_NAME + piece) as u8, 5 * piece as u8]));
        } else {
            let direction = |of: usize| corner(of / 5, (of % 5) as u8);
            let pairs = (0..CORNERS).flat_map(|a| (0..a).map(move |b| (a, b)));
            let edges = pairs.filter(|(a, b)| direction(*a).dot(direction(*b)) > 0.99);
            solved.0.iter_mut().zip(edges).for_each(|(pair, (a, b))| *pair = [a as u8, b as u8]);
            for other in 0..CORNERS {
                let value = rng.random();
                for Movement { pentagons, .. } in &GROUP.symmetries {
                    values[at(pentagons[0], pentagons[other])] = value;
                    values[at(pentagons[other], pentagons[0])] = value;
                }
            }
        }
        let term = |pair: usize, step: usize| {
            let map = &GROUP.steps[step].pentagons;
            values[at(map[pair / CORNERS], map[pair % CORNERS])]
        };
        Self {
            is_plain,
            solved,
            terms: (0..values.len()).map(|pair| from_fn(|step| term(pair, step))).collect(),
        }
    }

    #[inline]
    fn of_children(&self, state: &Pentagons) -> [u32; STEPS] {
        let mut keys = [0_u32; STEPS];
        for [a, b] in &state.0[..if self.is_plain { 12 } else { PAIRS }] {
            let terms = &self.terms[usize::from(*a) * CORNERS + usize::from(*b)];
            keys = from_fn(|step| keys[step].wrapping_add(terms[step]));
        }
        keys
    }

    fn goals(&self) -> impl Iterator<Item = Pentagons> {
        let rotations = &GROUP.symmetries[..if self.is_plain { 5 } else { 1 }];
        rotations.iter().map(|rotation| self.solved.moved(&rotation.pentagons))
    }

    fn is_solved(&self, state: &Pentagons) -> bool {
        let places = |state: &Pentagons| from_fn::<_, 12, _>(|piece| state.0[piece][1] / 5);
        if self.is_plain {
            self.goals().any(|goal| places(&goal) == places(state))
        } else {
            *state == self.solved
        }
    }
}

/// Where one distance's filter lies among the words of the table.
#[derive(Clone, Copy)]
struct Filter {
    start: usize,
    index_bits: u32,
}

impl Filter {
    #[inline]
    fn word(self, key: u32) -> usize {
        self.start + (key >> (32 - self.index_bits)) as usize
    }

    #[inline]
    fn bits(key: u32) -> u64 {
        let mixed = u64::from(key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        1 << (mixed >> 58) | 1 << (mixed >> 52 & 63) | 1 << (mixed >> 46 & 63)
    }

    #[inline]
    fn may_hold(self, words: &[u64], key: u32) -> bool {
        words[self.word(key)] & Self::bits(key) == Self::bits(key)
    }
}

pub(super) struct Skeletons {
    keys: Keys,
    /// By distance from solved.
    filters: Vec<Filter>,
    table: Table,
}

impl Skeletons {
    /// The size of each distance's filter, as a power of two of 64-bit words.
    fn index_bits(is_plain: bool) -> &'static [u32] {
        if is_plain { &[6, 8, 12, 15, 19] } else { &[6, 6, 6, 8, 12, 15, 19, 22] }
    }

    fn bytes(is_plain: bool) -> usize {
        Self::index_bits(is_plain).iter().map(|bits| 8 << bits).sum()
    }

    pub fn shared(puzzle: &Pentultimate, cache: &TableCache, probe: &mut Probe) -> Result<Arc<Self>, Halt> {
        let (id, is_plain) = (puzzle.info().id, puzzle.is_plain());
        let bytes = Self::bytes(is_plain) as u64;
        cache.shared(&format!("{id} short-pentagons"), bytes, probe, |probe| {
            Self::open(&id, is_plain, cache, probe)
        })
    }

    fn open(puzzle: &str, is_plain: bool, cache: &TableCache, probe: &mut Probe) -> Result<Self, Halt> {
        let keys = Keys::new(is_plain);
        let mut filters: Vec<Filter> = Vec::new();
        for index_bits in Self::index_bits(is_plain).iter().copied() {
            let start = filters.last().map_or(0, |last| last.start + (1 << last.index_bits));
            filters.push(Filter { start, index_bits });
        }
        let key = TableKey::new(puzzle, "short-pentagons", 1);
        let table = cache.stored(&key, Self::bytes(is_plain), probe, |bytes, probe| {
            fill(&keys, &filters, bytemuck::cast_slice_mut(bytes), probe)
        })?;
        Ok(Self { keys, filters, table })
    }

    /// The distance of the deepest filter.
    pub fn depth(&self) -> usize {
        self.filters.len() - 1
    }

    pub fn pentagons_of(&self, state: &Movement) -> Pentagons {
        self.keys.solved.moved(&state.pentagons)
    }

    /// Shows `visitor` every word of `length` turns that begins with `stem` and solves `start`.
    pub fn list(
        &self,
        start: Pentagons,
        stem: &[Step],
        length: usize,
        visitor: &mut impl Visitor,
    ) -> Result<(), Halt> {
        self.descend(&start.after_all(stem), &mut stem.to_vec(), length - stem.len(), visitor)
    }

    fn descend(
        &self,
        state: &Pentagons,
        word: &mut Vec<Step>,
        left: usize,
        visitor: &mut impl Visitor,
    ) -> Result<(), Halt> {
        if left == 0 {
            return if self.keys.is_solved(state) { visitor.found(word) } else { Ok(()) };
        }
        let Some(filter) = self.filters.get(left - 1) else {
            visitor.expand(word, 0, 0)?;
            let batched = self.filters.get(left - 2);
            let words = self.table.words::<u64>();
            // The deepest filter misses the cache, so all the grandchildren are asked for at once.
            let mut children = Vec::with_capacity(STEPS);
            for step in successors(word).filter(|step| visitor.allows(word, *step)) {
                let child = state.after(step);
                let keys = batched.map(|filter| {
                    let keys = self.keys.of_children(&child);
                    successors(&[step])
                        .for_each(|next| prefetch(&words[filter.word(keys[usize::from(next)])]));
                    (*filter, keys)
                });
                children.push((step, child, keys));
            }
            for (step, child, keys) in &children {
                word.push(*step);
                match keys {
                    Some((filter, keys)) => self.sift(child, keys, *filter, word, left - 1, visitor)?,
                    None => self.descend(child, word, left - 1, visitor)?,
                }
                word.pop();
            }
            return Ok(());
        };
        self.sift(state, &self.keys.of_children(state), *filter, word, left, visitor)
    }

    /// Descends into the children that pass the filter.
    fn sift(
        &self,
        state: &Pentagons,
        keys: &[u32; STEPS],
        filter: Filter,
        word: &mut Vec<Step>,
        left: usize,
        visitor: &mut impl Visitor,
    ) -> Result<(), Halt> {
        let words = self.table.words::<u64>();
        let (mut passed, mut probes) = (0_u32, 0);
        for step in successors(word) {
            passed |= u32::from(filter.may_hold(words, keys[usize::from(step)])) << step;
            probes += 1;
        }
        visitor.expand(word, probes, probes - passed.count_ones())?;
        while passed != 0 {
            let step = passed.trailing_zeros() as Step;
            passed &= passed - 1;
            if visitor.allows(word, step) {
                word.push(step);
                self.descend(&state.after(step), word, left - 1, visitor)?;
                word.pop();
            }
        }
        Ok(())
    }
}

pub(super) trait Visitor {
    /// A node is expanded, and a filter refuses so many of the children that it is asked about.
    fn expand(&mut self, word: &[Step], probed: u32, refused: u32) -> Result<(), Halt>;

    fn found(&mut self, word: &[Step]) -> Result<(), Halt>;

    fn allows(&self, _word: &[Step], _next: Step) -> bool {
        true
    }
}

fn fill(keys: &Keys, filters: &[Filter], words: &mut [u64], probe: &mut Probe) -> Result<(), Halt> {
    /// Enters the children of the state that `word` makes, and theirs, in the filters that are left.
    fn enter(keys: &Keys, state: &Pentagons, word: &[Step], filters: &[Filter], words: &mut [u64]) {
        let [filter, deeper @ ..] = filters else { return };
        let children = keys.of_children(state);
        for key in successors(word).map(|step| children[usize::from(step)]) {
            words[filter.word(key)] |= Filter::bits(key);
        }
        if !deeper.is_empty() {
            successors(word).for_each(|step| enter(keys, &state.after(step), &[step], deeper, words));
        }
    }

    for goal in keys.goals() {
        let key = keys.of_children(&goal.after(0))[usize::from(super::group::inverse(0))];
        words[filters[0].word(key)] |= Filter::bits(key);
        enter(keys, &goal, &[], &filters[1..if keys.is_plain { filters.len() } else { 4 }], words);
    }
    if !keys.is_plain {
        let stems = GROUP.stems();
        for (index, stem) in stems.iter().enumerate() {
            probe.progress("Building table short-pentagons", index as f64 / stems.len() as f64)?;
            enter(keys, &keys.solved.after_all(stem), stem, &filters[4..], words);
        }
    }
    Ok(())
}
