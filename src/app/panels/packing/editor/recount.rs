//! Makes a puzzle of the draft and counts its solutions, off the interface thread.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use egui::{Context, RichText, Ui};

use crate::app::View;
use crate::app::task::Task;
use crate::app::theme::Tones;
use crate::lab::{AnyPuzzle, RunSpec};
use crate::solver::{Counts, Goal, Halt, Listener, Proof, RunContext, Statistics};
use crate::store::InputError;
use crate::store::text::grouped;

/// A count that nobody asked for does not run for ever.
const COUNT_SECONDS: f64 = 20.0;

/// Passes on the counts so far.
struct Progress {
    counts: Mutex<Counts>,
    context: Context,
}

impl Listener for Progress {
    fn sample(&self, statistics: &Statistics) {
        *self.counts.lock().unwrap_or_else(PoisonError::into_inner) = statistics.counts.unwrap_or_default();
        self.context.request_repaint();
    }
}

type End = Result<Proof, Halt>;

/// Replacing it cancels whatever it was doing.
#[derive(Default)]
pub(super) struct Recount(Stage);

#[derive(Default)]
enum Stage {
    #[default]
    Idle,
    Building(Task<AnyPuzzle>),
    /// The count starts when its verdict is first shown.
    Built(AnyPuzzle),
    Counting(Task<(Counts, End)>, Arc<Progress>),
    Counted(Counts, End),
    Refused(InputError),
}

impl Recount {
    pub fn of_puzzle(puzzle: &AnyPuzzle) -> Self {
        Self(Stage::Built(puzzle.clone()))
    }

    pub fn of_file(file: String, view: &View) -> Self {
        let catalog = view.catalog.clone();
        Self(Stage::Building(Task::spawn(view.context, move |_| catalog.read(file.as_bytes(), None))))
    }

    /// Whether the draft is known to be a puzzle.
    pub fn has_puzzle(&self) -> bool {
        matches!(self.0, Stage::Built(_) | Stage::Counting(..) | Stage::Counted(..))
    }

    /// Takes in what has finished. Returns the puzzle, once, when it has been built.
    pub fn advance(&mut self) -> Option<AnyPuzzle> {
        self.0 = match &self.0 {
            Stage::Building(task) => task.poll()?.map_or_else(Stage::Refused, Stage::Built),
            Stage::Counting(task, _) => {
                task.poll()?.map_or_else(Stage::Refused, |(counts, end)| Stage::Counted(counts, end))
            }
            _ => return None,
        };
        if let Stage::Built(puzzle) = &self.0 { Some(puzzle.clone()) } else { None }
    }

    /// Always two lines, so that the canvas below stays where it is.
    pub fn ui(&mut self, ui: &mut Ui, view: &View) {
        if let Stage::Built(puzzle) = &self.0 {
            self.0 = count(puzzle, view);
        }
        let tones = Tones::of(ui);
        let (colour, verdict, detail) = match &self.0 {
            Stage::Idle | Stage::Building(_) | Stage::Built(_) => (tones.weak, "Counting…", String::new()),
            Stage::Refused(error) => (tones.warning, "Not a puzzle yet", error.message.clone()),
            Stage::Counting(_, progress) => {
                let counts = *progress.counts.lock().unwrap_or_else(PoisonError::into_inner);
                let verdict =
                    if counts.distinct > 1 { "Not unique; still counting…" } else { "Counting…" };
                (tones.weak, verdict, format!("at least {}", side_by_side(counts)))
            }
            Stage::Counted(_, Ok(Proof::Impossible(reason))) => (tones.bad, "No solution", reason.clone()),
            Stage::Counted(counts, Ok(_)) => match counts.distinct {
                0 => (tones.bad, "No solution", "the whole search found none".to_owned()),
                1 => (tones.good, "Unique solution", side_by_side(*counts)),
                _ => (tones.warning, "Not unique", side_by_side(*counts)),
            },
            Stage::Counted(counts, Err(halt)) => {
                let verdict = if counts.distinct > 1 {
                    "Not unique; the count stopped"
                } else {
                    "Unknown: the count stopped"
                };
                (
                    tones.warning,
                    verdict,
                    format!("at least {} ({halt}; Count in Solvers goes on)", side_by_side(*counts)),
                )
            }
        };
        ui.label(RichText::new(verdict).color(colour).size(16.0)).on_hover_text(
            "Counted after each edit. Unique means one solution, apart from turning or mirroring the whole.",
        );
        ui.add(egui::Label::new(detail).truncate());
    }
}

fn side_by_side(Counts { raw, up_to_rotation, distinct }: Counts) -> String {
    format!(
        "{} raw, {} up to rotation, {} up to reflection",
        grouped(raw),
        grouped(up_to_rotation),
        grouped(distinct)
    )
}

fn count(puzzle: &AnyPuzzle, view: &View) -> Stage {
    let counter = puzzle.solvers().into_iter().find(|solver| solver.goals.contains(&Goal::Count));
    let mut spec = RunSpec { goal: Goal::Count, ..RunSpec::new(puzzle, "", counter.unwrap_or_default().id) };
    spec.limits.seconds = Some(COUNT_SECONDS);
    spec.limits.memory_bytes = view.preferences.solving.memory_bytes();
    let progress = Arc::new(Progress { counts: Mutex::default(), context: view.context.clone() });
    let (listener, cache) = (progress.clone(), view.cache.clone());
    let task = Task::spawn(view.context, move |reporter| {
        let context = RunContext {
            cache: &cache,
            control: &reporter.control,
            listener: &*listener,
            threads: 1,
            sample_interval: Duration::from_millis(250),
        };
        let outcome = spec.puzzle.solver(&spec.solver)?.execute(&spec.puzzle.initial(), &spec, &context);
        Ok((outcome.statistics.counts.unwrap_or_default(), outcome.end))
    });
    Stage::Counting(task, progress)
}
