//! The arrays that make up the index, and how they lie in its table.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};

use super::lists::LIST_COUNT;
use super::signature::{LANES, SignatureBlock};
use crate::puzzles::pentultimate::solvers::short::triangles::TriangleEffect;
use crate::puzzles::pentultimate::turn_code::TurnCode;

/// This makes a variant a whole number of words.
const MAX_VARIANT_TURNS: usize = 15;

/// One way to write a loop: a symmetric image of a shift, an inverse or a conjugate of it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LoopVariant {
    pub effect: TriangleEffect,
    length: u8,
    turns: [TurnCode; MAX_VARIANT_TURNS],
}

impl LoopVariant {
    pub(super) fn new(effect: TriangleEffect, turns: impl Iterator<Item = TurnCode>) -> Self {
        let mut variant = Self { effect, length: 0, turns: [0; MAX_VARIANT_TURNS] };
        for turn in turns {
            variant.turns[usize::from(variant.length)] = turn;
            variant.length += 1;
        }
        variant
    }

    pub fn turns(&self) -> &[TurnCode] {
        &self.turns[..self.length.into()]
    }
}

/// The two numbers on which the size of the table depends.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct IndexSizes {
    block_count: u32,
    variant_count: u32,
}

impl IndexSizes {
    pub fn table_bytes(self) -> usize {
        let bytes_per_block = size_of::<SignatureBlock>() + LANES * size_of::<u32>() + size_of::<u8>();
        self.block_count as usize * bytes_per_block
            + (LIST_COUNT + 1) * size_of::<u32>()
            + self.variant_count as usize * size_of::<LoopVariant>()
    }
}

/// The arrays, in the order in which they are stored.
///
/// A list is a run of blocks, and a block holds eight *entries*, one in each lane. The number of an
/// entry is `LANES * block + lane`.
#[derive(Clone, Copy)]
pub(crate) struct IndexArrays<'a> {
    pub blocks: &'a [SignatureBlock],
    /// For each entry, its position in `variants`.
    pub variant_of_entry: &'a [u32],
    /// For each list its first block, and then the end of the last list.
    pub list_starts: &'a [u32],
    /// For each block, the fewest triangles that one of its loops disturbs. It rises within a list.
    pub fewest_disturbed: &'a [u8],
    pub variants: &'a [LoopVariant],
}

impl<'a> IndexArrays<'a> {
    pub(super) fn in_table(mut bytes: &'a [u8], sizes: IndexSizes) -> Self {
        let block_count = sizes.block_count as usize;
        Self {
            blocks: take_array(&mut bytes, block_count),
            variant_of_entry: take_array(&mut bytes, block_count * LANES),
            list_starts: take_array(&mut bytes, LIST_COUNT + 1),
            fewest_disturbed: take_array(&mut bytes, block_count),
            variants: take_array(&mut bytes, sizes.variant_count as usize),
        }
    }

    pub(super) fn sizes(&self) -> IndexSizes {
        IndexSizes { block_count: self.blocks.len() as u32, variant_count: self.variants.len() as u32 }
    }

    pub(super) fn as_bytes(&self) -> [&'a [u8]; 5] {
        [
            cast_slice(self.blocks),
            cast_slice(self.variant_of_entry),
            cast_slice(self.list_starts),
            self.fewest_disturbed,
            cast_slice(self.variants),
        ]
    }

    #[inline(always)]
    pub fn blocks_of(&self, list: usize) -> Range<u32> {
        self.list_starts[list]..self.list_starts[list + 1]
    }

    /// The turns that an entry's loop adds to a skeleton in which it is found.
    #[inline(always)]
    pub fn cost_of(&self, entry: u32) -> u8 {
        self.blocks[entry as usize / LANES].cost(entry as usize % LANES)
    }
}

/// Splits `count` values off the front of `bytes`.
fn take_array<'a, T: Pod>(bytes: &mut &'a [u8], count: usize) -> &'a [T] {
    let (array, rest) = bytes.split_at(count * size_of::<T>());
    *bytes = rest;
    cast_slice(array)
}
