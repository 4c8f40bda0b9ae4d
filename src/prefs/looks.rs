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
    choices: BTreeMap<String, Vec<String>>,
    /// Each palette's swatches after the body.
    palettes: BTreeMap<String, Vec<Swatch>>,
    /// A design's name, by puzzle id.
    chosen: BTreeMap<String, String>,
    /// By `palette.swatch`.
    own_colours: BTreeMap<String, Colour>,
}

fn default_colour(swatch: &Swatch, colour_blind: bool) -> Colour {
    if colour_blind { swatch.colour_blind } else { swatch.colour }
}

impl Looks {
    pub fn introduce(&mut self, puzzle_id: &str, designs: &[Design]) {
        if designs.len() > 1 {
            self.choices
                .insert(puzzle_id.to_owned(), designs.iter().map(|design| design.name.clone()).collect());
        }
        for design in designs {
            self.palettes
                .insert(design.palette_name.clone(), design.palette.iter().skip(1).cloned().collect());
        }
    }

    pub fn unedited(&self) -> Self {
        Self { choices: self.choices.clone(), palettes: self.palettes.clone(), ..Self::default() }
    }

    pub fn design(&self, puzzle_id: &str, designs: &[Design]) -> usize {
        index_of(self.chosen.get(puzzle_id), designs.iter().map(|design| design.name.as_str()))
    }

    pub fn palette(&self, design: &Design, colour_blind: bool) -> Vec<Colour> {
        let mut colours = Vec::new();
        for swatch in &design.palette {
            let own = self.own_colours.get(&format!("{}.{}", design.palette_name, swatch.name));
            colours.push(own.copied().unwrap_or(default_colour(swatch, colour_blind)));
        }
        colours
    }

    pub fn describe(&mut self, form: &mut Form, colour_blind: bool) {
        self.describe_designs(form);
        self.describe_colours(form, colour_blind);
    }

    /// The form edits an index, but the name is what is kept.
    fn describe_designs(&mut self, form: &mut Form) {
        for (puzzle_id, names) in &self.choices {
            let key = format!("{DESIGN_PREFIX}{puzzle_id}");
            let options: Vec<(&str, usize)> = names.iter().map(String::as_str).zip(0..).collect();
            let before = index_of(self.chosen.get(puzzle_id), names.iter().map(String::as_str));

            let mut index = before;
            form.choice(&key, "How the puzzle is drawn.", &mut index, &options);
            if index != before {
                self.chosen.insert(puzzle_id.clone(), names[index].clone());
            }
        }
    }

    /// Only a colour that differs from its default is kept, so the rest follow a change of palette.
    fn describe_colours(&mut self, form: &mut Form, colour_blind: bool) {
        for (palette, swatches) in &self.palettes {
            for swatch in swatches {
                let name = format!("{palette}.{}", swatch.name);
                let default = default_colour(swatch, colour_blind);
                let before = self.own_colours.get(&name).copied().unwrap_or(default);

                let mut colour = before;
                let help = "The colour of this face or piece.";
                form.parsed(&format!("{COLOUR_PREFIX}{name}"), help, &mut colour, Kind::Colour);
                if colour == before {
                    continue;
                }

                if colour == default {
                    self.own_colours.remove(&name);
                } else {
                    self.own_colours.insert(name, colour);
                }
            }
        }
    }

    /// Keeps a design or colour for a puzzle not yet introduced. `None` for any other key.
    pub fn assign_ahead(&mut self, key: &str, text: &str) -> Option<Result<(), InputError>> {
        if let Some(puzzle_id) = key.strip_prefix(DESIGN_PREFIX)
            && !self.choices.contains_key(puzzle_id)
        {
            self.chosen.insert(puzzle_id.to_owned(), text.to_owned());
            return Some(Ok(()));
        }

        let name = key.strip_prefix(COLOUR_PREFIX)?;
        let (palette, _swatch) = name.split_once('.')?;
        if self.palettes.contains_key(palette) {
            return None;
        }

        let Ok(colour) = text.parse() else {
            let message = format!("`{}` takes {}, not `{}`", excerpt(key), Kind::Colour, excerpt(text));
            return Some(Err(InputError::new(message)));
        };
        self.own_colours.insert(name.to_owned(), colour);
        Some(Ok(()))
    }
}

/// The first design is the default, and also stands in for a name that only another release knows.
fn index_of<'a>(chosen: Option<&String>, mut names: impl Iterator<Item = &'a str>) -> usize {
    const DEFAULT_DESIGN: usize = 0;

    let Some(chosen) = chosen else { return DEFAULT_DESIGN };
    names.position(|name| name.eq_ignore_ascii_case(chosen)).unwrap_or(DEFAULT_DESIGN)
}
