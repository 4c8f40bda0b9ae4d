//! Each puzzle's chosen design and the user's own colours. Which exist depends on the puzzles opened.

use std::collections::BTreeMap;

use crate::scene::{Design, Swatch};
use crate::settings::{Colour, Form, Kind};
use crate::store::{InputError, excerpt};

pub(super) const DESIGN_PREFIX: &str = "appearance.design.";
pub(super) const COLOUR_PREFIX: &str = "appearance.colours.";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Looks {
    /// The designs' names, by the id of each puzzle that has a choice.
    choices: BTreeMap<String, Vec<&'static str>>,
    /// Each palette's swatches after the body.
    palettes: BTreeMap<&'static str, Vec<Swatch>>,
    /// A design's name, by puzzle id.
    chosen: BTreeMap<String, String>,
    /// By `palette.swatch`.
    own_colours: BTreeMap<String, Colour>,
}

fn stock_colour(swatch: &Swatch, colour_blind: bool) -> Colour {
    if colour_blind { swatch.colour_blind } else { swatch.colour }
}

impl Looks {
    pub fn introduce(&mut self, puzzle_id: &str, designs: &[Design]) {
        if designs.len() > 1 {
            self.choices.insert(puzzle_id.to_owned(), designs.iter().map(|design| design.name).collect());
        }
        for design in designs {
            self.palettes.insert(design.palette_name, design.palette.iter().skip(1).cloned().collect());
        }
    }

    pub fn unedited(&self) -> Self {
        Self { choices: self.choices.clone(), palettes: self.palettes.clone(), ..Self::default() }
    }

    pub fn design(&self, puzzle_id: &str, designs: &[Design]) -> usize {
        index_of(self.chosen.get(puzzle_id), designs.iter().map(|design| design.name))
    }

    pub fn palette(&self, design: &Design, colour_blind: bool) -> Vec<Colour> {
        let colour = |swatch: &Swatch| {
            let own = self.own_colours.get(&format!("{}.{}", design.palette_name, swatch.name));
            own.copied().unwrap_or(stock_colour(swatch, colour_blind))
        };
        design.palette.iter().map(colour).collect()
    }

    pub fn describe(&mut self, form: &mut Form, colour_blind: bool) {
        for (puzzle_id, names) in &self.choices {
            let before = index_of(self.chosen.get(puzzle_id), names.iter().copied());
            let options: Vec<(&str, usize)> = names.iter().copied().zip(0..).collect();
            let mut index = before;
            form.choice(
                &format!("{DESIGN_PREFIX}{puzzle_id}"),
                "How the puzzle is drawn.",
                &mut index,
                &options,
            );
            if index != before {
                self.chosen.insert(puzzle_id.clone(), names[index].to_owned());
            }
        }
        for (palette, swatches) in &self.palettes {
            for swatch in swatches {
                let name = format!("{palette}.{}", swatch.name);
                let stock = stock_colour(swatch, colour_blind);
                let before = self.own_colours.get(&name).copied().unwrap_or(stock);
                let mut colour = before;
                let help = "The colour of this face or piece.";
                form.parsed(&format!("{COLOUR_PREFIX}{name}"), help, &mut colour, Kind::Colour);
                if colour != before {
                    self.own_colours.remove(&name);
                    self.own_colours.extend((colour != stock).then_some((name, colour)));
                }
            }
        }
    }

    /// Keeps a design or colour for a puzzle not yet introduced. `None` for any other key.
    pub fn assign_ahead(&mut self, key: &str, text: &str) -> Option<Result<(), InputError>> {
        if let Some(puzzle_id) = key.strip_prefix(DESIGN_PREFIX).filter(|id| !self.choices.contains_key(*id))
        {
            self.chosen.insert(puzzle_id.to_owned(), text.to_owned());
            return Some(Ok(()));
        }
        let name = key.strip_prefix(COLOUR_PREFIX)?;
        name.split_once('.').filter(|(palette, _)| !self.palettes.contains_key(palette))?;
        let refusal = |_| {
            InputError::new(format!("`{}` takes {}, not `{}`", excerpt(key), Kind::Colour, excerpt(text)))
        };
        Some(text.parse().map(|colour| _ = self.own_colours.insert(name.to_owned(), colour)).map_err(refusal))
    }
}

fn index_of<'a>(chosen: Option<&String>, mut names: impl Iterator<Item = &'a str>) -> usize {
    chosen.and_then(|chosen| names.position(|name| name.eq_ignore_ascii_case(chosen))).unwrap_or(0)
}
