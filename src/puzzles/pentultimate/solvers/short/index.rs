//! The loops, filed so that a cut meets only those that are likely to help there.
//!
//! A loop that costs few turns must match the turns around the cut, so it is listed under that
//! context. A dearer loop must put several triangles right, so it is listed under each pair of
//! its triangles' movements. The dearest are listed under their whole effect.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::context::CONTEXTS;
use super::filing::Filing;
use super::group::{CORNERS, Step};
use super::triangles::{PLACES, Triangles, members};
use super::vector::{LANES, Line, Signature};
use crate::solver::{Halt, Probe, Table, TableCache, TableKey};

/// The most turns in a filed loop.
pub(super) const LONGEST: usize = 15;
/// Pairs are taken only within each half of the places: of any three triangles, two share a half.
const HALF: usize = PLACES / 2;
const PAIR_LISTS: usize = PLACES * HALF / 2 * CORNERS * CORNERS;
const EXACT_BITS: u32 = 18;
const FIRST_EXACT_LIST: usize = CONTEXTS + 2 * PAIR_LISTS;
pub(super) const LISTS: usize = FIRST_EXACT_LIST + (2 << EXACT_BITS);

/// One way to write a loop.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Variant {
    pub effect: Triangles,
    length: u8,
    steps: [Step; LONGEST],
}

impl Variant {
    pub fn new(effect: Triangles, word: impl Iterator<Item = Step>) -> Self {
        let mut steps = [0; LONGEST];
        let length = steps.iter_mut().zip(word).map(|(slot, step)| *slot = step).count() as u8;
        Self { effect, length, steps }
    }

    pub fn word(&self) -> &[Step] {
        &self.steps[..self.length.into()]
    }
}

/// Gives `visit` the list of each pair of an effect's movements, at a cut of standard form `form`.
/// With `is_sparse` the pairs overlap as little as they can.
#[inline(always)]
pub(super) fn pair_lists(
    form: usize,
    effect: &Triangles,
    disturbed: u32,
    is_sparse: bool,
    mut visit: impl FnMut(usize),
) {
    for (half, places) in [disturbed & ((1 << HALF) - 1), disturbed >> HALF].into_iter().enumerate() {
        let base = CONTEXTS + form * PAIR_LISTS + half * PAIR_LISTS / 2;
        let (mut earlier, corners) = ([0; HALF], &effect.0[half * HALF..][..HALF]);
        for (count, place) in members(places).enumerate() {
            let corner = usize::from(corners[place]);
            let own = base + place * place.saturating_sub(1) / 2 * CORNERS * CORNERS + corner;
            let partners = match is_sparse {
                false => count,
                true => count.min(usize::from(count % 2 == 1 || places >> place == 1)),
            };
            earlier[count - partners..count].iter().for_each(|other| visit(own + other));
            earlier[count] = (place * CORNERS + corner) * CORNERS;
        }
    }
}

/// The list of the dearest loops that have this signature.
#[inline]
pub(super) fn exact_list(form: usize, signature: Signature) -> usize {
    FIRST_EXACT_LIST + (form << EXACT_BITS) + signature.hash(EXACT_BITS)
}

pub(super) struct Index {
    table: Table,
    line_count: usize,
}

/// The parts of an [`Index`].
#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    pub lines: &'a [Line],
    /// For each lane of each line, its variant.
    pub lanes: &'a [u32],
    /// For each list its first line, and then the end.
    pub starts: &'a [u32],
    /// For each line, the fewest triangles that a loop of it disturbs. It rises within a list.
    pub least_wrong: &'a [u8],
    pub variants: &'a [Variant],
}

impl Lists<'_> {
    #[inline(always)]
    pub fn lines_of(&self, list: usize) -> Range<u32> {
        self.starts[list]..self.starts[list + 1]
    }
}

impl Index {
    /// `file` is called only if the table is not on disk.
    pub fn open(
        key: &TableKey,
        cache: &TableCache,
        probe: &mut Probe,
        file: impl Fn(&mut Probe) -> Result<Filing, Halt>,
    ) -> Result<Self, Halt> {
        // The table's size is known only once it is built, so a tiny table of its own holds that.
        let mut built = None;
        let sizes_key = TableKey { name: format!("{}-sizes", key.name), ..key.clone() };
        let sizes = cache.stored(&sizes_key, 8, probe, |bytes, probe| {
            let filing = built.insert(file(probe)?);
            bytes.copy_from_slice(bytemuck::bytes_of(&[
                filing.lines.len() as u32,
                filing.variants.len() as u32,
            ]));
            Ok(())
        })?;
        let [line_count, variant_count] = [0, 1].map(|at| sizes.words::<u32>()[at] as usize);
        let len = Self::part_sizes(line_count).iter().sum::<usize>() + variant_count * size_of::<Variant>();
        let table = cache.stored(key, len, probe, |mut bytes, probe| {
            let filing = built.map_or_else(|| file(probe), Ok)?;
            for part in filing.parts().iter().flat_map(|part| part.chunks(1 << 22)) {
                let target;
                (target, bytes) = bytes.split_at_mut(part.len());
                target.copy_from_slice(part);
                probe.poll()?;
            }
            Ok(())
        })?;
        Ok(Self { table, line_count })
    }

    fn part_sizes(line_count: usize) -> [usize; 4] {
        [line_count * size_of::<Line>(), line_count * LANES * 4, (LISTS + 1) * 4, line_count]
    }

    pub fn lists(&self) -> Lists<'_> {
        let mut rest = &self.table[..];
        let [lines, lanes, starts, least_wrong] = Self::part_sizes(self.line_count).map(|size| {
            let part;
            (part, rest) = rest.split_at(size);
            part
        });
        Lists {
            lines: bytemuck::cast_slice(lines),
            lanes: bytemuck::cast_slice(lanes),
            starts: bytemuck::cast_slice(starts),
            least_wrong,
            variants: bytemuck::cast_slice(rest),
        }
    }
}
