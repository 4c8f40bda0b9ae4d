//! The transformation families: which one the keys make, where, and what it does to the pieces.

mod list;
mod own;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Button, Frame, Label, Margin, RichText, Ui};

use crate::app::action::Change;
use crate::app::panel::Panel;
use crate::app::theme::Tones;
use crate::app::widgets::command_button;
use crate::app::{Action, Actions, View};
use crate::capabilities::transformations::{
    AimedGenus, Disturbance, Genus, GenusKind, MacroFamily, Modifiers, OwnFamilies, Transformations,
};
use crate::lab::AnyPuzzle;
use crate::prefs::Command;
use crate::render::Camera;

/// In a lower viewport they would cover the puzzle, so they fold into a menu.
const LEAST_HEIGHT_FOR_TOGGLES: f32 = 260.0;

/// Which of the pieces that the chosen transformation disturbs stand out on the puzzle.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Highlight {
    #[default]
    Both,
    Moved,
    Twisted,
    Off,
}

#[derive(Default)]
pub(super) struct Chooser {
    /// The built-in families, then the user's.
    families: Vec<MacroFamily>,
    /// The user's families when `families` was made.
    made_from: Option<OwnFamilies>,
    family: usize,
    genus: usize,
    modifiers: Modifiers,
    recentres: bool,
    /// The transformation key whose effect is shown: the last one pressed or pointed at.
    key: usize,
    highlight: Highlight,
    is_highlighting: bool,
    /// Whether the list should scroll to the chosen family.
    has_moved: bool,
    form: own::Form,
}

fn capability(puzzle: &AnyPuzzle) -> Option<Arc<dyn Transformations>> {
    puzzle.capabilities().get::<dyn Transformations>()
}

impl Chooser {
    /// Takes up any change to the user's families, and keeps the choice by its name.
    fn refresh(&mut self, transformations: &dyn Transformations, view: &View) {
        let own = &view.preferences.input.own_families;
        if self.made_from.as_ref() != Some(own) {
            let added = self.form.added.take();
            self.has_moved = added.is_some();
            let chosen = added.or_else(|| self.families.get(self.family).map(|family| family.name.clone()));
            (self.families, self.made_from) = (own.after_built_in(transformations), Some(own.clone()));
            let position = |is_it: &dyn Fn(&MacroFamily) -> bool| self.families.iter().position(is_it);
            let simple = position(&|family| family.genera[0].kind == GenusKind::Simple);
            self.family = position(&|family| Some(&family.name) == chosen.as_ref()).or(simple).unwrap_or(0);
            self.genus = 0;
        }
    }

    fn chosen(&self) -> &Genus {
        &self.families[self.family].genera[self.genus]
    }

    /// What a transformation key would do now.
    fn aimed(&self, key: usize, transformations: &dyn Transformations, view: &View) -> AimedGenus {
        // While the camera glides, the keys already mean the view that it is heading for.
        let facing = Camera::new(view.display.camera_goal).nearest_view(&view.display.resting_views);
        let species = view.preferences.input.default_species.0[key];
        transformations.aim(self.chosen(), facing, species, self.modifiers)
    }

    fn transform(
        &mut self,
        key: usize,
        transformations: &dyn Transformations,
        view: &View,
        actions: &mut Actions,
    ) {
        self.key = key;
        let AimedGenus { moves, view: goal, .. } = self.aimed(key, transformations, view);
        if let Some(goal) = goal {
            actions.push(Action::TurnCamera(goal));
        } else {
            actions.push(Change::Push(moves));
            if self.recentres {
                actions.push(Command::Recentre);
            }
        }
    }

    fn disturbance(
        &self,
        aimed: &AimedGenus,
        transformations: &dyn Transformations,
        view: &View,
    ) -> Disturbance {
        transformations.disturbance(view.stack.state(), &aimed.moves.moves)
    }

    /// `None` where nothing should fade: a simple turn is plain enough without.
    fn highlighted(&self, transformations: &dyn Transformations, view: &View) -> Option<BTreeSet<u32>> {
        let is_complex = matches!(self.chosen().kind, GenusKind::Complex(_));
        if !is_complex || !view.in_front.contains(&self.id()) || view.display.preview.is_some() {
            return None;
        }
        let aimed = self.aimed(self.key, transformations, view);
        let Disturbance { moved, twisted, .. } = self.disturbance(&aimed, transformations, view);
        let pieces = match self.highlight {
            Highlight::Both => [moved, twisted].concat(),
            Highlight::Moved => moved,
            Highlight::Twisted => twisted,
            Highlight::Off => return None,
        };
        // An empty set would fade nothing, as if every piece were meant.
        Some(if pieces.is_empty() { BTreeSet::from([u32::MAX]) } else { pieces.into_iter().collect() })
    }

    fn toggles(&self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Modifiers { enabled, twice, anticlockwise, opposite_hemisphere } = self.modifiers;
        let toggles = [
            (
                Command::ToggleRecentring,
                "Recentre too",
                self.recentres,
                "Recentre as part of each transformation.",
            ),
            (
                Command::ToggleModifiers,
                "Modifiers",
                enabled,
                "Whether Twice and Anticlockwise count. Without them a turn is one fifth, and any other genus has organism 0.",
            ),
            (
                Command::ToggleTwice,
                "Twice",
                twice,
                "Turn two fifths. Any other genus gets organism 2, or 3 with Anticlockwise.",
            ),
            (
                Command::ToggleAnticlockwise,
                "Anticlockwise",
                anticlockwise,
                "Turn the other way. Any other genus gets organism 4, or 3 with Twice.",
            ),
            (
                Command::ToggleHemisphere,
                "Opposite",
                opposite_hemisphere,
                "Act on the hemisphere that faces away.",
            ),
        ];
        let font = egui::TextStyle::Small.resolve(ui.style());
        let margin = 2.0 * ui.spacing().button_padding.x + ui.spacing().item_spacing.x;
        let (mut row, mut used) = (0, 0.0);
        let placed = toggles.map(|toggle| {
            let text =
                ui.painter().layout_no_wrap(toggle.1.to_owned(), font.clone(), egui::Color32::PLACEHOLDER);
            let width = text.size().x + margin;
            (row, used) =
                if used + width > ui.available_width() { (row + 1, width) } else { (row, used + width) };
            (row, toggle)
        });
        // The overlay grows upwards, and egui wraps only downwards.
        for row in placed.chunk_by(|a, b| a.0 == b.0).rev() {
            ui.horizontal(|ui| {
                for &(_, (command, title, is_on, help)) in row {
                    let is_ignored =
                        !enabled && matches!(command, Command::ToggleTwice | Command::ToggleAnticlockwise);
                    let title = RichText::new(title).small();
                    let button =
                        Button::new(if is_ignored { title.strikethrough() } else { title }).selected(is_on);
                    command_button(ui, button, command, help, view, actions);
                }
            });
        }
    }
}

impl Panel for Chooser {
    fn id(&self) -> &'static str {
        "transformations"
    }

    fn title(&self) -> &'static str {
        "Transformations"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        capability(puzzle).is_some()
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(transformations) = capability(view.puzzle) else { return };
        self.refresh(&*transformations, view);
        self.list(ui, &*transformations, view, actions);
        self.form.ui(ui, &*transformations, &self.families, view, actions);
    }

    fn tick(&mut self, view: &View, actions: &mut Actions) {
        let pieces = capability(view.puzzle).and_then(|transformations| {
            self.refresh(&*transformations, view);
            self.highlighted(&*transformations, view)
        });
        // Other panels highlight too, so this one clears only what it set.
        if std::mem::replace(&mut self.is_highlighting, pieces.is_some()) || pieces.is_some() {
            actions.push(Action::Highlight(pieces.unwrap_or_default()));
        }
    }

    fn command(&mut self, command: Command, view: &View, actions: &mut Actions) -> bool {
        let Some(transformations) = capability(view.puzzle) else { return false };
        self.refresh(&*transformations, view);
        let (families, genera) = (self.families.len(), self.families[self.family].genera.len());
        let before = self.family;
        match command {
            Command::Transform(key) => self.transform(key, &*transformations, view, actions),
            Command::PreviousFamily => {
                (self.family, self.genus) = ((self.family + families - 1) % families, 0)
            }
            Command::NextFamily => (self.family, self.genus) = ((self.family + 1) % families, 0),
            Command::PreviousGenus => self.genus = (self.genus + genera - 1) % genera,
            Command::NextGenus => self.genus = (self.genus + 1) % genera,
            Command::ToggleRecentring => self.recentres ^= true,
            Command::ToggleModifiers => self.modifiers.enabled ^= true,
            Command::ToggleTwice => self.modifiers.twice ^= true,
            Command::ToggleAnticlockwise => self.modifiers.anticlockwise ^= true,
            Command::ToggleHemisphere => self.modifiers.opposite_hemisphere ^= true,
            _ => return false,
        }
        self.has_moved |= self.family != before;
        true
    }

    fn overlay(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(transformations) = capability(view.puzzle) else { return };
        self.refresh(&*transformations, view);
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        if ui.available_height() < LEAST_HEIGHT_FOR_TOGGLES {
            ui.horizontal(|ui| {
                ui.menu_button(RichText::new("Toggles").small(), |ui| self.toggles(ui, view, actions))
            });
        } else {
            self.toggles(ui, view, actions);
        }
        let chip =
            Frame::new().fill(Tones::of(ui).panel).corner_radius(4).inner_margin(Margin::symmetric(6, 2));
        let name = Label::new(RichText::new(format!("Keys make: {}", self.chosen().name)).small()).truncate();
        let help = "The genus that the transformation keys make. Click to choose another.";
        if chip.show(ui, |ui| ui.add(name.sense(egui::Sense::click()))).inner.on_hover_text(help).clicked() {
            actions.push(Action::ShowPanel(self.id()));
        }
        super::viewport::keep_clear(ui);
    }
}
