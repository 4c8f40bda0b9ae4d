//! Counts a twisty puzzle's positions by distance, and plots them.

use std::sync::Arc;

use egui::{DragValue, Ui};
use parking_lot::Mutex;

use crate::app::computation::Computation;
use crate::app::panel::Panel;
use crate::app::theme::Tones;
use crate::app::widgets::{figure_grid, hint, primary_button, show_plot};
use crate::app::{Actions, View};
use crate::capabilities::Census;
use crate::lab::AnyPuzzle;
use crate::report::{Axis, Mark, Plot, PlotSeries, Scale};
use crate::store::text::{MEGABYTE, grouped, size};

/// The depth first proposed is the deepest that fits in this, so that it takes a moment.
const PROPOSED_BYTES: u64 = 250 * MEGABYTE;
const MAX_DEPTH: usize = 20;
const LEAST_PLOT_HEIGHT: f32 = 180.0;

#[derive(Default)]
pub(super) struct CensusPanel {
    puzzle_id: String,
    depth: usize,
    /// By distance. The count adds to it as it goes.
    counts: Arc<Mutex<Vec<u64>>>,
    /// Its result is why it stopped short, if it did.
    counting: Option<Computation<Option<String>>>,
    stopped_by: Option<String>,
}

impl Panel for CensusPanel {
    fn id(&self) -> &'static str {
        "census"
    }

    fn title(&self) -> &'static str {
        "Census"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        puzzle.capabilities().get::<dyn Census>().is_some()
    }

    fn tick(&mut self, view: &View, _actions: &mut Actions) {
        if self.puzzle_id != view.puzzle.info().id {
            let depth = proposed_depth(view.puzzle);
            *self = Self { puzzle_id: view.puzzle.info().id.clone(), depth, ..Self::default() };
        }

        match Computation::finish(&mut self.counting) {
            Some(Ok(cause)) => self.stopped_by = cause,
            Some(Err(error)) => self.stopped_by = Some(error.to_string()),
            None => {}
        }
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(census) = view.puzzle.capabilities().get::<dyn Census>() else { return };
        if let Some(counting) = &mut self.counting {
            counting.ui(ui, "Counting");
        } else {
            ui.horizontal_wrapped(|ui| self.controls(ui, census, view));
        }
        if let Some(cause) = &self.stopped_by {
            ui.colored_label(Tones::of(ui).warning, format!("Stopped: {cause}"));
        }

        let counts = self.counts.lock().clone();
        if counts.is_empty() {
            hint(ui, "Count shows how many positions lie at each distance from solved.");
            return;
        }

        let height = (ui.available_height() / 2.0).max(LEAST_PLOT_HEIGHT);
        show_plot(ui, &plot(&view.puzzle.info().title, &counts), height, actions);
        let rows = (0..counts.len()).map(|distance| row(&counts, distance));
        figure_grid(ui, ["Distance", "Positions", "Growth", "Total"], rows);
    }
}

impl CensusPanel {
    /// The Count button and the depth, with the memory that it needs.
    fn controls(&mut self, ui: &mut Ui, census: Arc<dyn Census>, view: &View) {
        let bytes = census.bytes_needed(self.depth);
        let budget = view.preferences.solving.memory_bytes();
        let fits = bytes <= budget;

        let count = ui
            .add_enabled(fits, primary_button(ui, "Count"))
            .on_hover_text("Search breadth-first from solved, storing every position.");

        ui.label("to depth");
        ui.add(DragValue::new(&mut self.depth).range(1..=MAX_DEPTH).speed(0.05))
            .accessible_name("Depth")
            .on_hover_text("The greatest distance to count. Drag, or click to type.");

        if fits {
            ui.weak(format!("needs up to {}", size(bytes)));
        } else {
            let refusal = format!("would need {}, over the memory budget of {}", size(bytes), size(budget));
            ui.colored_label(Tones::of(ui).bad, refusal);
        }

        if count.clicked() {
            self.start(census, view);
        }
    }

    fn start(&mut self, census: Arc<dyn Census>, view: &View) {
        self.counts = Arc::default();
        self.stopped_by = None;

        let counts = self.counts.clone();
        let depth = self.depth;
        self.counting = Some(Computation::start(view, move |probe| {
            census.count(Some(depth), probe, &mut |count| counts.lock().push(count))
        }));
    }
}

/// It is 0 for a puzzle that has no census.
fn proposed_depth(puzzle: &AnyPuzzle) -> usize {
    let Some(census) = puzzle.capabilities().get::<dyn Census>() else { return 0 };
    (1..=MAX_DEPTH).take_while(|depth| census.bytes_needed(*depth) <= PROPOSED_BYTES).count()
}

fn plot(puzzle_title: &str, counts: &[u64]) -> Plot {
    let points = counts.iter().enumerate().map(|(distance, count)| [distance as f64, *count as f64]);
    let series = PlotSeries::new(puzzle_title, 0, Mark::Joined, points);

    let x = Axis::new("distance (turns)", Scale::Whole);
    let y = Axis::new("positions", Scale::Log);
    Plot::new("Positions by distance", x, y, vec![series])
}

fn row(counts: &[u64], distance: usize) -> [String; 4] {
    let count = counts[distance];
    let growth = if distance == 0 {
        String::new()
    } else {
        format!("{:.3}", count as f64 / counts[distance - 1] as f64)
    };
    let total: u64 = counts[..=distance].iter().sum();
    [distance.to_string(), grouped(count), growth, grouped(total)]
}
