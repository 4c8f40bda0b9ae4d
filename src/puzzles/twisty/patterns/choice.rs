//! Which pieces each pattern database tracks, as users write it: `medium`, `corners/UR+UF+edges-3`.

use crate::puzzles::twisty::space::{MovingOrbit, Space};
use crate::solver::{MAX_CUT_CAUSES, PatternPlan};
use crate::store::{excerpt, suggestion};

/// Each table is a cause of cuts, and so is the bound.
const MAX_TABLES: usize = MAX_CUT_CAUSES - 1;
const TABLES_PER_ORBIT: usize = 3;
/// Each with the most entries that one of its tables may have.
pub(super) const PRESETS: [(&str, u128); 4] =
    [("none", 0), ("small", 200_000), ("medium", 5_000_000), ("large", 200_000_000)];

/// The pieces of one table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PieceSet {
    /// Ascending.
    pub slots: Vec<usize>,
}

impl PieceSet {
    /// Tables are separated by `/`, and the parts of one by `+`. A part is a piece, an orbit, or
    /// an orbit's first few pieces. A preset stands for several tables.
    pub fn parse_all(space: &Space, text: &str) -> Result<Vec<Self>, String> {
        let mut patterns: Vec<Self> = Vec::new();
        for table in text.split('/').map(str::trim) {
            let more = match PRESETS.iter().find(|(name, _)| name.eq_ignore_ascii_case(table)) {
                Some((_, most_entries)) => Self::covering(space, *most_entries),
                None => vec![Self::parse(space, table)?],
            };
            patterns.retain(|pattern| !more.contains(pattern));
            patterns.extend(more);
            if patterns.len() > MAX_TABLES {
                return Err(format!("that is more than the limit of {MAX_TABLES} tables"));
            }
        }
        Ok(patterns)
    }

    fn parse(space: &Space, table: &str) -> Result<Self, String> {
        let mut slots = Vec::new();
        for part in table.split(['+', ' ']).filter(|part| !part.is_empty()) {
            slots.extend(slots_of(space, part)?);
        }
        slots.sort_unstable();
        slots.dedup();
        if slots.is_empty() {
            Err("a table needs a piece; for no table, write `none`".into())
        } else {
            Ok(Self { slots })
        }
    }

    /// For each orbit, the largest tables within `most_entries`, side by side over its pieces.
    fn covering(space: &Space, most_entries: u128) -> Vec<Self> {
        let cover = |orbit: &MovingOrbit| {
            let run = |first: usize, count: usize| Self {
                slots: orbit.slots.clone().skip(first).take(count).collect(),
            };
            // With no twists, every entry has to be ranked on its own while the table is built.
            let entry_cost = if orbit.twists == 1 { 10 } else { 1 };
            let all = orbit.slots.len();
            let count =
                (1..=all).rev().find(|count| run(0, *count).entries(space) <= most_entries / entry_cost);
            let tables =
                |count: usize| (0..all).step_by(count).map(move |first| run(first.min(all - count), count));
            count.into_iter().flat_map(tables).take(TABLES_PER_ORBIT).collect::<Vec<_>>()
        };
        space.orbits.iter().flat_map(cover).take(MAX_TABLES).collect()
    }

    /// Each orbit that it tracks pieces of, with their slots.
    pub(super) fn parts<'a>(&self, space: &'a Space) -> impl Iterator<Item = (&'a MovingOrbit, Vec<usize>)> {
        let part = |orbit: &'a MovingOrbit| {
            let slots: Vec<usize> = orbit.slots.clone().filter(|slot| self.slots.contains(slot)).collect();
            (!slots.is_empty()).then_some((orbit, slots))
        };
        space.orbits.iter().filter_map(part)
    }

    pub fn entries(&self, space: &Space) -> u128 {
        let radices = self.parts(space).map(|(orbit, slots)| orbit.radices(slots.len()));
        let radices = radices.flat_map(|(places, twists)| [places, twists].concat());
        radices.fold(1, |entries, radix| entries.saturating_mul(radix as u128))
    }

    /// Two entries to a byte, in whole 64-bit words.
    pub fn bytes(&self, space: &Space) -> u64 {
        u64::try_from(self.entries(space).div_ceil(16) * 8).unwrap_or(u64::MAX)
    }

    /// Text that [`PieceSet::parse_all`] reads back.
    pub fn name(&self, space: &Space) -> String {
        let name = |(orbit, slots): (&MovingOrbit, Vec<usize>)| match slots.len() {
            count if count == orbit.slots.len() => orbit.name.to_owned(),
            _ => slots.iter().map(|slot| space.piece_names[*slot].as_str()).collect::<Vec<_>>().join("+"),
        };
        self.parts(space).map(name).collect::<Vec<_>>().join("+")
    }

    pub fn plan(&self, space: &Space) -> PatternPlan {
        PatternPlan {
            name: self.name(space),
            pieces: self.slots.iter().map(|slot| space.piece_names[*slot].clone()).collect(),
            entries: self.entries(space),
            bytes: self.bytes(space),
        }
    }
}

fn slots_of(space: &Space, part: &str) -> Result<Vec<usize>, String> {
    let (name, count) = part.split_once('-').map_or((part, None), |(name, count)| (name, Some(count)));
    if let Some(orbit) = space.orbits.iter().find(|orbit| orbit.name.eq_ignore_ascii_case(name)) {
        let all = orbit.slots.len();
        let count =
            count.map_or(Some(all), |count| count.parse().ok()).filter(|count| (1..=all).contains(count));
        let count = count.ok_or_else(|| format!("the number after `{}-` must be 1 to {all}", orbit.name))?;
        return Ok(orbit.slots.clone().take(count).collect());
    }
    // A piece is named by its faces, in any order.
    let faces = |name: &str| {
        let mut letters = name.to_ascii_uppercase().into_bytes();
        letters.sort_unstable();
        letters
    };
    let slot = space.piece_names.iter().position(|piece| faces(piece) == faces(part));
    slot.map(|slot| vec![slot]).ok_or_else(|| {
        let groups = PRESETS.iter().map(|(name, _)| *name).chain(space.orbits.iter().map(|orbit| orbit.name));
        let hint = suggestion(part, groups);
        format!(
            "`{}` is not an orbit or a piece that turns move ({}); {hint}",
            excerpt(part),
            space.piece_names.join(" ")
        )
    })
}
