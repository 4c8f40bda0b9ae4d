//! Makes a puzzle of the draft and counts its solutions on the pool.

use std::time::Duration;

use egui::{Color32, RichText, Ui};

use crate::app::View;
use crate::app::background::BackgroundTask;
use crate::app::theme::Tones;
use crate::lab::{AnyPuzzle, Event, PoolClient, Priority, RunRecord, RunSpec, Status};
use crate::solver::{Counts, Goal};
use crate::store::InputError;
use crate::store::text::grouped;

/// A count that nobody asked for does not run for ever.
const COUNT_SECONDS: f64 = 20.0;
const SAMPLE_INTERVAL: Duration = Duration::from_millis(250);

/// Replacing it cancels its count.
#[derive(Default)]
pub(super) enum Recount {
    #[default]
    Idle,
    Building(BackgroundTask<AnyPuzzle>),
    /// The count starts when its verdict is first shown.
    Built(AnyPuzzle),
    /// The client of the one run, and the counts so far.
    Counting(PoolClient, Counts),
    Counted(Box<RunRecord>),
    Refused(InputError),
}

impl Recount {
    pub fn of_puzzle(puzzle: &AnyPuzzle) -> Self {
        Self::Built(puzzle.clone())
    }

    pub fn of_file(file: String, view: &View) -> Self {
        let catalog = view.catalog.clone();
        Self::Building(BackgroundTask::spawn(view.context, move || catalog.read(file.as_bytes(), None)))
    }

    /// Whether the draft is known to be a puzzle.
    pub fn has_puzzle(&self) -> bool {
        matches!(self, Self::Built(_) | Self::Counting(..) | Self::Counted(_))
    }

    /// Takes in what has finished. Returns the puzzle, once, when it has been built.
    pub fn advance(&mut self) -> Option<AnyPuzzle> {
        match self {
            Self::Building(task) => match task.poll()? {
                Ok(puzzle) => {
                    *self = Self::Built(puzzle.clone());
                    return Some(puzzle);
                }
                Err(error) => *self = Self::Refused(error),
            },
            Self::Counting(client, counts) => {
                for (_, event) in client.events() {
                    match event {
                        Event::Sample(statistics) => *counts = statistics.counts.unwrap_or_default(),
                        Event::Finished(record) => {
                            *self = Self::Counted(record);
                            break;
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        None
    }

    /// Always two lines, so that the canvas below stays where it is.
    pub fn ui(&mut self, ui: &mut Ui, view: &View) {
        if let Self::Built(puzzle) = self {
            *self = Self::Counting(start_count(puzzle, view), Counts::default());
        }

        let tones = Tones::of(ui);
        let (colour, verdict, detail) = match self {
            Self::Idle | Self::Building(_) | Self::Built(_) => (tones.weak, "Counting…", String::new()),
            Self::Refused(error) => (tones.warning, "Not a puzzle yet", error.message.clone()),
            Self::Counting(_, counts) => {
                let verdict =
                    if counts.distinct > 1 { "Not unique; still counting…" } else { "Counting…" };
                (tones.weak, verdict, format!("at least {}", side_by_side(*counts)))
            }
            Self::Counted(record) => describe_count(record, tones),
        };

        // The viewport may show a partial board, which has no part in this count.
        let is_count = !matches!(self, Self::Refused(_));
        ui.horizontal(|ui| {
            ui.label(RichText::new(verdict).color(colour).size(16.0)).on_hover_text(
                "Counted after each edit. Unique means one solution, apart from turning or mirroring the whole.",
            );
            if is_count {
                ui.add(egui::Label::new(RichText::new("for the whole puzzle").weak()).truncate());
            }
        });
        ui.add(egui::Label::new(detail).truncate());
    }
}

/// The colour and the two lines for a count that has ended.
fn describe_count(record: &RunRecord, tones: &Tones) -> (Color32, &'static str, String) {
    let counts = record.counts.unwrap_or_default();
    let cause = record.error.as_ref().map_or("", |error| &error.message);
    match record.status {
        Status::Unsolvable => (tones.bad, "No solution", cause.to_owned()),
        Status::Solved if counts.distinct == 1 => (tones.good, "Unique solution", side_by_side(counts)),
        Status::Solved => (tones.warning, "Not unique", side_by_side(counts)),
        _ => {
            let verdict = if counts.distinct > 1 {
                "Not unique; the count stopped"
            } else {
                "Unknown: the count stopped"
            };
            let detail = format!("at least {} ({cause}; Count in Solvers goes on)", side_by_side(counts));
            (tones.warning, verdict, detail)
        }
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

/// The count gives way to any work that the user asks for, and then starts again.
fn start_count(puzzle: &AnyPuzzle, view: &View) -> PoolClient {
    let counter = puzzle.solvers().into_iter().find(|solver| solver.meets(Goal::Count));
    let counter = counter.expect("every packing has a solver that counts");
    let mut spec = RunSpec { goal: Goal::Count, ..RunSpec::new(puzzle, "", counter.id) };
    spec.limits.seconds = Some(COUNT_SECONDS);
    spec.limits.memory_bytes = view.preferences.solving.memory_bytes();

    let mut client = view.pool_client(Priority::Automatic);
    client.sample_interval = SAMPLE_INTERVAL;
    client.submit(spec);
    client
}
