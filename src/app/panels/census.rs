//! Counts a twisty puzzle's positions by distance, and plots them.

use std::sync::{Arc, Mutex, PoisonError};

use egui::{DragValue, Ui};

use super::Panel;
use crate::app::task::Task;
use crate::app::theme::Tones;
use crate::app::widgets::{figure_grid, hint, primary_button, show_plot};
use crate::app::{Actions, View};
use crate::lab::AnyPuzzle;
use crate::report::{Axis, Mark, Plot, PlotSeries, Scale};
use crate::solver::Census;
use crate::store::text::{MEGABYTE, grouped, size};

/// The depth first proposed is the deepest that fits in this, so that it takes a moment.
const PROPOSED_BYTES: u64 = 250 * MEGABYTE;
const DEEPEST: usize = 20;

#[derive(Default)]
pub(super) struct CensusPanel {
    puzzle_id: String,
    depth: usize,
    /// By distance. The task adds to it as it goes.
    counts: Arc<Mutex<Vec<u64>>>,
    counting: Option<Task<Option<String>>>,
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
            let census = view.puzzle.capabilities().get::<dyn Census>();
            let fits = |depth: &usize| {
                census.as_ref().is_some_and(|census| census.bytes_needed(*depth) <= PROPOSED_BYTES)
            };
            let depth = (1..=DEEPEST).take_while(fits).count();
            *self = Self { puzzle_id: view.puzzle.info().id.clone(), depth, ..Self::default() };
        }
        if let Some(end) = Task::finish(&mut self.counting) {
            self.stopped_by = end.unwrap_or_else(|error| Some(error.to_string()));
        }
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(census) = view.puzzle.capabilities().get::<dyn Census>() else { return };
        match &self.counting {
            Some(task) => task.ui(ui, "Counting"),
            None => _ = ui.horizontal_wrapped(|ui| self.controls(ui, census, view)),
        }
        if let Some(cause) = &self.stopped_by {
            ui.colored_label(Tones::of(ui).warning, format!("Stopped: {cause}"));
        }
        let counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if counts.is_empty() {
            return hint(ui, "Count shows how many positions lie at each distance from solved.");
        }
        let points = counts.iter().zip(0..).map(|(count, depth)| [f64::from(depth), *count as f64]);
        let series = PlotSeries::new(&view.puzzle.info().title, 0, Mark::Joined, points);
        let (x, y) = (Axis::new("distance (turns)", Scale::Whole), Axis::new("positions", Scale::Log));
        let height = (ui.available_height() * 0.5).max(180.0);
        show_plot(ui, &Plot::new("Positions by distance", x, y, vec![series]), height, actions);
        let row = |(depth, count): (usize, &u64)| {
            let growth =
                depth.checked_sub(1).map(|before| format!("{:.3}", *count as f64 / counts[before] as f64));
            [
                depth.to_string(),
                grouped(count),
                growth.unwrap_or_default(),
                grouped(counts[..=depth].iter().sum::<u64>()),
            ]
        };
        figure_grid(ui, ["Distance", "Positions", "Growth", "Total"], counts.iter().enumerate().map(row));
    }
}

impl CensusPanel {
    fn controls(&mut self, ui: &mut Ui, census: Arc<dyn Census>, view: &View) {
        let (bytes, budget) = (census.bytes_needed(self.depth), view.preferences.solving.memory_bytes());
        let count = ui.add_enabled(bytes <= budget, primary_button(ui, "Count"));
        let count = count.on_hover_text("Search breadth-first from solved, storing every position.");
        ui.label("to depth");
        let depth =
            ui.add(DragValue::new(&mut self.depth).range(1..=DEEPEST).speed(0.05)).accessible_name("Depth");
        depth.on_hover_text("The greatest distance to count. Drag, or click to type.");
        if bytes <= budget {
            ui.weak(format!("needs up to {}", size(bytes)));
        } else {
            let refusal = format!("would need {}, over the memory budget of {}", size(bytes), size(budget));
            ui.colored_label(Tones::of(ui).bad, refusal);
        }
        if count.clicked() {
            (self.counts, self.stopped_by) = (Arc::default(), None);
            let (counts, depth) = (self.counts.clone(), self.depth);
            self.counting = Some(Task::with_probe(view, move |probe| {
                let mut report = |count| counts.lock().unwrap_or_else(PoisonError::into_inner).push(count);
                census.count(Some(depth), probe, &mut report)
            }));
        }
    }
}
