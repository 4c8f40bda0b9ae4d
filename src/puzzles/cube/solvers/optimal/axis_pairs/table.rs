//! The axis-pair table's layout, and the three steps of a look-up in it.
//!
//! An *entry* is a row, which the edges choose, and a column, which is the corners' twists and layers.

use std::hint::select_unpredictable;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::build;
use super::corners::COLUMN_COUNT;
use super::filter::{EntryBits, Filter};
use super::rows::{AXIS_MOVES, WayToRow, cube_of_turns, turns_of_axis_move};
use crate::puzzles::cube::solvers::coordinates::{self, FLIP_SLICE, FOUR_OF_EIGHT, TWIST};
use crate::puzzles::cube::solvers::cubies::Cubies;
use crate::puzzles::cube::solvers::symmetry::{SYMMETRIES, UD_SYMMETRIES};
use crate::puzzles::cube::solvers::table_layout::table_key;
use crate::puzzles::cube::solvers::turns::{self, AXIS_COUNT, FaceTurn, turn_of};
use crate::search::prefetch::prefetch_at;
use crate::search::vector::{InstructionSet, Portable};
use crate::solver::{Halt, Probe, Table, TableCache};

/// A solution's first and last turn.
const END_TURNS: u8 = 2;

const WAY_BYTES: usize = AXIS_COUNT * FLIP_SLICE.size * size_of::<WayToRow>();

/// What an axis move and then a symmetry do to the corners. The symmetry's recolouring is left to two flags.
struct Movement {
    cube: Cubies,
    reverses_twists: bool,
    exchanges_layers: bool,
}

impl Movement {
    /// `number` is as a [`WayToRow`] gives it.
    fn new(number: usize) -> Self {
        const U: FaceTurn = 0;
        let symmetry = &SYMMETRIES.ud[number % UD_SYMMETRIES];
        Self {
            cube: cube_of_turns(&turns_of_axis_move(number / UD_SYMMETRIES)).then(&symmetry.forward),
            reverses_twists: symmetry.is_reflection,
            exchanges_layers: turns::face(symmetry.image(U)) != turns::face(U),
        }
    }

    #[inline(always)]
    fn column_after(&self, cube: &Cubies, instructions: impl InstructionSet) -> usize {
        let moved = cube.compose(&self.cube, instructions);
        let layers = coordinates::corner_layers(&moved, instructions);

        // The other four of eight places have the opposite rank.
        let layers = select_unpredictable(self.exchanges_layers, FOUR_OF_EIGHT - 1 - layers, layers);
        layers * TWIST.size + coordinates::twist(&moved, self.reverses_twists, instructions)
    }
}

pub(crate) struct AxisPairTable {
    movements: Vec<Movement>,
    filters: Vec<Filter>,
    /// The ways to the rows, and then the filters.
    storage: Table,
}

impl AxisPairTable {
    /// `depth` is [`FULL_DEPTH`](super::FULL_DEPTH), except in tests.
    pub fn open(depth: u8, cache: &TableCache, probe: &mut Probe) -> Result<Arc<Self>, Halt> {
        let name = format!("optimal-axis-pairs-{depth}");
        let (filters, word_count) = Filter::lay_out(depth);
        let bytes = WAY_BYTES + word_count * size_of::<u64>();

        cache.shared(&format!("the table {name}"), bytes as u64, probe, |probe| {
            let storage = cache.stored(&table_key(&name), bytes, probe, |storage, probe| {
                let (ways, words) = storage.split_at_mut(WAY_BYTES);
                build::fill(
                    cast_slice_mut(ways),
                    &filters,
                    cast_slice_mut(words),
                    &format!("Building table {name}"),
                    probe,
                )
            })?;
            Ok(Self {
                movements: (0..AXIS_MOVES * UD_SYMMETRIES).map(Movement::new).collect(),
                filters,
                storage,
            })
        })
    }

    /// The greatest length whose search is too quick to gain from the shortcut.
    pub fn longest_quick_search(&self) -> u8 {
        self.most_turns_left() + 3
    }

    /// With more turns left than this, the table rules nothing out.
    #[inline(always)]
    pub fn most_turns_left(&self) -> u8 {
        self.filters.len() as u8 + END_TURNS
    }

    /// A lower bound on the turns that a cube needs: the fewest with which some pair of axes passes on both sides.
    pub fn estimate(&self, cube: &Cubies) -> u8 {
        let inverse = cube.inverse();
        for turns_left in END_TURNS + 1..=self.most_turns_left() {
            let mut pairs = (0..AXIS_COUNT).flat_map(|first| (0..AXIS_COUNT).map(move |last| (first, last)));
            if pairs.any(|(first, last)| {
                self.allows(cube, first, last, turns_left) && self.allows(&inverse, last, first, turns_left)
            }) {
                // The first filter holds the shortest solutions too.
                return if turns_left == END_TURNS + 1 {
                    cube.bound_from_edges().min(turns_left)
                } else {
                    turns_left
                };
            }
        }
        self.most_turns_left() + 1
    }

    /// A whole look-up: whether the cube may have a solution of so many turns from one axis to the other.
    pub(super) fn allows(&self, cube: &Cubies, first_axis: usize, last_axis: usize, turns_left: u8) -> bool {
        let held = SYMMETRIES.axis_rotations[last_axis].conjugate(cube);
        let arrays = self.arrays();
        let entry =
            arrays.entry_of(&held, first_way(&held, Portable) + held_axis(first_axis, last_axis), Portable);
        arrays.are_set(arrays.bits_of(entry, turns_left))
    }

    pub(super) fn arrays(&self) -> TableArrays<'_> {
        let (ways, words) = self.storage.split_at(WAY_BYTES);
        TableArrays {
            ways: cast_slice(ways),
            words: cast_slice(words),
            movements: &self.movements,
            filters: &self.filters,
        }
    }
}

/// What a look-up reads.
#[derive(Clone, Copy)]
pub(super) struct TableArrays<'a> {
    ways: &'a [WayToRow],
    words: &'a [u64],
    movements: &'a [Movement],
    filters: &'a [Filter],
}

impl TableArrays<'_> {
    /// Step 1 of a look-up: asks for the way to a row. The steps are apart so that a search can take each
    /// of them for many cubes, while the memory for the next is on its way.
    #[inline(always)]
    pub(super) fn prefetch_way(&self, way: u32) {
        prefetch_at(self.ways, way as usize);
    }

    /// Step 2: a held cube's entry. The edges give the row and the way there, and that
    /// way gives the corners their column.
    #[inline(always)]
    pub(super) fn entry_of(&self, cube: &Cubies, way: u32, instructions: impl InstructionSet) -> u32 {
        let way = self.ways[way as usize];
        let column = self.movements[usize::from(way.movement)].column_after(cube, instructions);
        (usize::from(way.row) * COLUMN_COUNT + column) as u32
    }

    /// The bits that are set if the entry may have a solution of so many turns.
    #[inline(always)]
    pub(super) fn bits_of(&self, entry: u32, turns_left: u8) -> EntryBits {
        self.filters[usize::from(turns_left.saturating_sub(END_TURNS + 1))].bits_of(entry as usize)
    }

    /// Asks for the bits. Most of them miss the processor's cache of page addresses too, and it resolves
    /// such misses side by side only if they come back to back.
    #[inline(always)]
    pub(super) fn prefetch(&self, all_bits: &[EntryBits]) {
        for bits in all_bits {
            prefetch_at(self.words, bits.word);
        }
    }

    /// Step 3.
    #[inline(always)]
    pub(super) fn are_set(&self, bits: EntryBits) -> bool {
        self.words[bits.word] & bits.mask == bits.mask
    }
}

/// Where a held cube's three ways to rows begin. To add a [`held_axis`] chooses one.
#[inline(always)]
pub(super) fn first_way(cube: &Cubies, instructions: impl InstructionSet) -> u32 {
    (coordinates::flip_slice(cube, instructions) * AXIS_COUNT) as u32
}

/// What the first axis becomes when the cube is held with the last as U-D.
pub(super) fn held_axis(first_axis: usize, last_axis: usize) -> u32 {
    turns::axis(SYMMETRIES.axis_rotations[last_axis].image(turn_of(first_axis, 1))) as u32
}
