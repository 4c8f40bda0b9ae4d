//! The form that edits one experiment: its puzzle, instances, solvers, sweep and limits.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, ComboBox, Label, TextEdit, Ui};

use super::numbers::{Conditions, Counts};
use crate::app::View;
use crate::app::files::file_stem;
use crate::app::task::Task;
use crate::app::widgets::{edit_entries, edit_solver, section};
use crate::lab::AnyPuzzle;
use crate::lab::experiment::{Budget, Contestant, Experiment, Instances, Sweep, Turns};
use crate::model::fresh_seed;
use crate::settings::{Entry, Kind, Settings, SolverName};
use crate::solver::SolverInfo;
use crate::store::{InputError, write_atomic};

#[derive(Default)]
pub(super) struct Editor {
    pub experiment: Experiment,
    /// The puzzle that the experiment names, once it has been read.
    puzzle: Option<Result<AnyPuzzle, InputError>>,
    /// With the name that the experiment is to know it by.
    loading: Option<Task<(String, AnyPuzzle)>>,
    /// The experiment as it was proposed for the viewport's puzzle. Until it is edited, it follows that puzzle.
    proposed: Option<(AnyPuzzle, Experiment)>,
    unfolded: Option<usize>,
    sweep_draft: String,
}

impl Editor {
    pub fn load(&mut self, mut experiment: Experiment) {
        // The copied command must give the same instances.
        experiment.seed.get_or_insert_with(fresh_seed);
        if experiment.instances.file.is_none() {
            experiment.instances.count.get_or_insert(Instances::DEFAULT_COUNT);
        }
        let sweep_draft = experiment.sweep.as_ref().map(|sweep| sweep.texts().join(", ")).unwrap_or_default();
        *self = Self { experiment, sweep_draft, ..Self::default() };
    }

    pub fn use_positions(&mut self, path: PathBuf) {
        self.experiment.instances = Instances { file: Some(path), ..Instances::default() };
    }

    pub fn update(&mut self, view: &View) {
        if let Some(loaded) = Task::finish(&mut self.loading) {
            self.puzzle = Some(loaded.map(|(name, puzzle)| {
                if name != self.experiment.puzzle {
                    self.switch_to(name, &puzzle);
                    self.proposed.iter_mut().for_each(|(_, proposed)| proposed.clone_from(&self.experiment));
                }
                puzzle
            }));
        }
        let is_stale = |(puzzle, proposed): &(AnyPuzzle, Experiment)| {
            !Arc::ptr_eq(puzzle, view.puzzle) && *proposed == self.experiment
        };
        let is_blank = self.experiment.puzzle.is_empty() && self.proposed.is_none();
        if is_blank || self.proposed.as_ref().is_some_and(is_stale) {
            let limits = Budget { seconds: Some(2.0), ..Budget::default() };
            self.load(Experiment { limits, ..Experiment::default() });
            self.proposed = Some((view.puzzle.clone(), self.experiment.clone()));
            self.take_open_puzzle(view);
        } else if self.puzzle.is_none() && self.loading.is_none() {
            self.read_puzzle(self.experiment.puzzle.clone(), self.experiment.problem, view);
        }
    }

    fn read_puzzle(&mut self, name: String, problem: Option<usize>, view: &View) {
        let catalog = view.catalog.clone();
        self.loading = Some(Task::spawn(view.context, move |_| {
            catalog.open(&name, problem).map(|puzzle| (name, puzzle))
        }));
    }

    /// A puzzle that is not built in gets a file, since an experiment and its command must name it.
    fn take_open_puzzle(&mut self, view: &View) {
        let (puzzle, catalog, folder) =
            (view.puzzle.clone(), view.catalog.clone(), view.folders.data.join("puzzles"));
        self.loading = Some(Task::spawn(view.context, move |_| {
            let source = puzzle.source();
            let is_built_in = catalog.built_in(&source.id).is_ok_and(|own| own.source() == source);
            let Some(definition) = source.definition.filter(|_| !is_built_in) else {
                return Ok((source.id, puzzle));
            };
            let hash = xxhash_rust::xxh3::xxh3_64(definition.as_bytes()) as u32;
            let path = folder.join(format!("{}-{hash:08x}.json", file_stem(&puzzle)));
            write_atomic(&path, definition.as_bytes())?;
            Ok((path.to_string_lossy().into_owned(), puzzle))
        }));
    }

    /// Keeps what the new puzzle can use.
    fn switch_to(&mut self, name: String, puzzle: &AnyPuzzle) {
        let experiment = &mut self.experiment;
        (experiment.puzzle, experiment.problem) = (name, None);
        (experiment.title, experiment.description) = Default::default();
        if experiment.solvers.is_empty()
            || experiment.solvers.iter().any(|one| puzzle.solver(one.solver()).is_err())
        {
            // An exhaustive search is no match for a quick one, nor the other way round.
            let all = puzzle.solvers();
            let is_peer = |info: &&SolverInfo| info.goals.is_empty() == all[0].goals.is_empty();
            let peers = all.iter().filter(is_peer).take(2);
            experiment.solvers = peers.map(|info| Contestant::Plain(info.id.to_owned())).collect();
            experiment.instances =
                Instances { count: Some(Instances::DEFAULT_COUNT), ..Instances::default() };
            (experiment.sweep, self.unfolded) = (None, None);
        }
    }

    /// True if the user asks to choose a file of positions.
    pub fn ui(&mut self, ui: &mut Ui, view: &View) -> bool {
        section(ui, "Puzzle");
        self.puzzle_row(ui, view);
        let puzzle = match &self.puzzle {
            Some(Ok(puzzle)) => puzzle.clone(),
            Some(Err(error)) => {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
                return false;
            }
            None => return false,
        };
        section(ui, "Solvers");
        self.solvers(ui, &puzzle);
        section(ui, "Instances");
        let wants_file = self.instances(ui, &puzzle);
        section(ui, "Sweep");
        self.sweep(ui, &puzzle);
        section(ui, "Each run");
        edit(ui, "conditions", &mut Conditions(&mut self.experiment));
        section(ui, "For the report");
        let Experiment { title, description, .. } = &mut self.experiment;
        ui.add(TextEdit::singleline(title).hint_text("Title").desired_width(f32::INFINITY))
            .accessible_name("Title");
        let description = TextEdit::multiline(description).hint_text("What it asks").desired_rows(2);
        ui.add(description.desired_width(f32::INFINITY)).accessible_name("Description");
        wants_file
    }

    fn puzzle_row(&mut self, ui: &mut Ui, view: &View) {
        let title = match &self.puzzle {
            Some(Ok(puzzle)) => &puzzle.info().id,
            _ => &self.experiment.puzzle,
        };
        let list = ComboBox::from_id_salt("puzzle")
            .selected_text(title)
            .width(ui.available_width() - 8.0)
            .truncate();
        let list = list.show_ui(ui, |ui| {
            for id in view.catalog.ids() {
                if ui.selectable_label(id == self.experiment.puzzle, id).clicked() {
                    self.proposed = None;
                    self.read_puzzle(id.to_owned(), None, view);
                }
            }
            if ui.selectable_label(false, format!("In the viewport: {}", view.puzzle.info().title)).clicked()
            {
                self.take_open_puzzle(view);
            }
        });
        list.response
            .accessible_name("The experiment's puzzle")
            .on_hover_text("For a puzzle file, open it in the viewport first.");
    }

    fn solvers(&mut self, ui: &mut Ui, puzzle: &AnyPuzzle) {
        let solvers = &mut self.experiment.solvers;
        let mut removed = None;
        for (index, contestant) in solvers.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                let remove = ui.small_button("✖").accessible_name(format!("Remove {}", contestant.solver()));
                removed = removed.or(remove.on_hover_text("Remove this solver.").clicked().then_some(index));
                let is_unfolded = self.unfolded == Some(index);
                let settings = ui.add(Button::new("⚙").small().selected(is_unfolded));
                if settings
                    .accessible_name(format!("Edit {}", contestant.solver()))
                    .on_hover_text("Its settings.")
                    .clicked()
                {
                    self.unfolded = (!is_unfolded).then_some(index);
                }
                ui.add(Label::new(contestant.solver()).truncate());
            });
            if self.unfolded == Some(index) {
                ui.indent(index, |ui| contestant_editor(ui, contestant, puzzle));
            }
        }
        if let Some(index) = removed {
            solvers.remove(index);
            self.unfolded = None;
        }
        ui.horizontal_wrapped(|ui| {
            for info in puzzle.solvers() {
                if ui.small_button(format!("+ {}", info.id)).on_hover_text(info.summary).clicked() {
                    solvers.push(Contestant::Plain(info.id.to_owned()));
                }
            }
        });
    }

    fn instances(&mut self, ui: &mut Ui, puzzle: &AnyPuzzle) -> bool {
        let instances = &mut self.experiment.instances;
        let wording = puzzle.info().wording;
        let (uniform, walks) =
            ((wording.uniform_instances, wording.uniform_instances_help), wording.walked_instances);
        let count = instances.count.or(Some(Instances::DEFAULT_COUNT));
        let wants_file = ui.horizontal_wrapped(|ui| {
            let (has_file, has_turns) = (instances.file.is_some(), instances.turns.is_some());
            if ui.selectable_label(!has_file && !has_turns, uniform.0).on_hover_text(uniform.1).clicked() {
                *instances = Instances { count, ..Instances::default() };
            }
            let help = "A number of random moves from the start, over a range of depths.";
            if ui.selectable_label(has_turns, walks).on_hover_text(help).clicked() && !has_turns {
                *instances =
                    Instances { count, turns: Some(Turns::Range { from: 2, to: 6, step: 1 }), file: None };
            }
            ui.selectable_label(has_file, "File…").on_hover_text("A list with one position a line.").clicked()
        });
        match &instances.file {
            Some(path) => _ = ui.weak(path.display().to_string()),
            None => edit(ui, "counts", &mut Counts(instances)),
        }
        wants_file.inner
    }

    fn sweep(&mut self, ui: &mut Ui, puzzle: &AnyPuzzle) {
        let solvers = self.experiment.solvers.iter().filter_map(|one| puzzle.solver(one.solver()).ok());
        let mut entries: Vec<Entry> = solvers.flat_map(|solver| solver.entries()).collect();
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        entries.dedup_by(|a, b| a.key == b.key);
        let sweep = &mut self.experiment.sweep;
        let mut setting = sweep.as_ref().map(|sweep| sweep.setting.clone());
        let mut is_edited = false;
        ui.horizontal(|ui| {
            let list = ComboBox::from_id_salt("sweep").selected_text(setting.as_deref().unwrap_or("None"));
            let list = list.show_ui(ui, |ui| {
                is_edited |= ui.selectable_value(&mut setting, None, "None").changed();
                for entry in &entries {
                    if ui
                        .selectable_value(&mut setting, Some(entry.key.clone()), &entry.key)
                        .on_hover_text(&entry.help)
                        .changed()
                    {
                        is_edited = true;
                        self.sweep_draft = match &entry.kind {
                            Kind::Flag => "false, true".to_owned(),
                            Kind::Choice(names) => names.join(", "),
                            _ => entry.value.clone(),
                        };
                    }
                }
            });
            list.response
                .accessible_name("Swept setting")
                .on_hover_text("Each solver that has this setting runs once for each value.");
            if setting.is_some() {
                let values = ui.add(TextEdit::singleline(&mut self.sweep_draft).desired_width(f32::INFINITY));
                is_edited |= values
                    .accessible_name("Swept values")
                    .on_hover_text("The values, with commas between.")
                    .changed();
            }
        });
        if is_edited {
            *sweep =
                setting.and_then(|setting| format!("{setting}={}", self.sweep_draft).parse::<Sweep>().ok());
        }
    }
}

fn edit(ui: &mut Ui, id: &str, settings: &mut impl Settings) {
    let entries = settings.entries();
    ui.push_id(id, |ui| edit_entries(ui, "", &entries, &[], &mut |key, text| settings.assign(key, text)));
}

fn contestant_editor(ui: &mut Ui, contestant: &mut Contestant, puzzle: &AnyPuzzle) {
    let Ok(before) = contestant.solver().parse::<SolverName>() else { return };
    let (mut name, mut label) = (before.clone(), contestant.label().unwrap_or("").to_owned());
    edit_solver(ui, puzzle, &mut name);
    let field = ui
        .add(TextEdit::singleline(&mut label).hint_text("Its name in plots and tables"))
        .accessible_name("Label");
    if field.changed() || name != before {
        let solver = name.to_string();
        *contestant =
            if label.is_empty() { Contestant::Plain(solver) } else { Contestant::Labelled { solver, label } };
    }
}
