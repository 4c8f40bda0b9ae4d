//! The panels. To add one: a file here, a line in [`all`], and its id in a layout of `layout.rs`.

mod census;
mod experiment;
mod heuristics;
mod inspect;
mod inspectors;
mod packing;
mod paint;
mod preferences;
mod puzzle;
mod results;
mod solvers;
mod stack;
mod start;
mod statistics;
mod tiles;
mod transformations;
mod viewport;

use egui::Ui;

use super::files::Opened;
use super::{Actions, View};
use crate::lab::AnyPuzzle;
use crate::prefs::Command;

/// In the order of the Panels menu.
pub(super) fn all() -> Vec<Box<dyn Panel>> {
    vec![
        Box::<start::StartPanel>::default(),
        Box::<viewport::ViewportPanel>::default(),
        Box::<stack::MoveStackPanel>::default(),
        Box::<solvers::SolversPanel>::default(),
        Box::<statistics::StatisticsPanel>::default(),
        Box::<transformations::TransformationsPanel>::default(),
        Box::<heuristics::HeuristicsPanel>::default(),
        Box::<census::CensusPanel>::default(),
        Box::<paint::PaintPanel>::default(),
        Box::<packing::PiecesPanel>::default(),
        Box::<packing::LayersPanel>::default(),
        Box::<packing::EditorPanel>::default(),
        Box::<inspect::Debugger>::default(),
        Box::<inspect::TreePanel>::default(),
        Box::<inspect::Profile>::default(),
        Box::<inspect::HeatMap>::default(),
        Box::<tiles::Tiles>::default(),
        Box::<experiment::ExperimentPanel>::default(),
        Box::<results::ResultsPanel>::default(),
        Box::<puzzle::PuzzlePanel>::default(),
        Box::<inspectors::InspectorsPanel>::default(),
        Box::<preferences::PreferencesPanel>::default(),
    ]
}

/// One tab. It reads the shared view, owns its widgets' state, and pushes actions.
pub(crate) trait Panel {
    /// Layouts store it, so it never changes.
    fn id(&self) -> &'static str;

    fn title(&self) -> &'static str;

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions);

    /// Whether the puzzle has the capability that it needs. If not, the panel is put away.
    fn applies(&self, _puzzle: &AnyPuzzle) -> bool {
        true
    }

    /// False for a panel that fills its tab and does its own scrolling.
    fn scrolls(&self) -> bool {
        true
    }

    /// Called every frame, even while the panel is closed or does not apply.
    fn tick(&mut self, _view: &View, _actions: &mut Actions) {}

    /// Offered each command while it applies, open or not. True if it has dealt with it.
    fn command(&mut self, _command: Command, _view: &View, _actions: &mut Actions) -> bool {
        false
    }

    /// Offered each file or folder that the user opens, on any puzzle. True if it takes it.
    fn open(&mut self, _opened: &Opened, _view: &View, _actions: &mut Actions) -> bool {
        false
    }

    /// Draws over the viewport, from its lower left corner up, while it applies, open or not.
    fn overlay(&mut self, _ui: &mut Ui, _view: &View, _actions: &mut Actions) {}

    /// True for the one panel that the overlays are drawn on.
    fn hosts_overlays(&self) -> bool {
        false
    }
}
