//! The Experiment panel: set up a comparison, and run it.

mod editor;
mod job;
mod numbers;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crossbeam_channel::{Receiver, Sender};
use egui::{CollapsingHeader, Id, Modal, RichText, ScrollArea, Ui};

use super::Panel;
use crate::app::dialogs::{FileRequest, Wanted};
use crate::app::files::Opened;
use crate::app::task::Task;
use crate::app::widgets::primary_button;
use crate::app::{Action, Actions, View, keys};
use crate::lab::experiment::{Experiment, Folder, Plan, shipped};
use editor::Editor;
use job::{Destination, Job};

/// A path that a dialog has given.
enum Picked {
    Positions(PathBuf),
    Folder(PathBuf),
}

pub(super) struct Setup {
    editor: Editor,
    ready: Vec<Experiment>,
    /// A file being read, with the results folder that it lies in.
    opening: Option<Task<(Experiment, Option<PathBuf>)>>,
    planning: Option<Task<(Experiment, Plan)>>,
    /// A plan that waits for the user to allow its programs.
    asking: Option<(Experiment, Plan)>,
    allowed: BTreeSet<String>,
    job: Option<Job>,
    /// Where Run would go on, for as long as the experiment stays the same.
    unfinished: Option<(Experiment, PathBuf)>,
    chosen_folder: Option<PathBuf>,
    picks: (Sender<Picked>, Receiver<Picked>),
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            editor: Editor::default(),
            ready: shipped::names().filter_map(|name| shipped::named(name)?.ok()).collect(),
            opening: None,
            planning: None,
            asking: None,
            allowed: BTreeSet::new(),
            job: None,
            unfinished: None,
            chosen_folder: None,
            picks: crossbeam_channel::unbounded(),
        }
    }
}

impl Panel for Setup {
    fn id(&self) -> &'static str {
        "experiment"
    }

    fn title(&self) -> &'static str {
        "Experiment"
    }

    fn scrolls(&self) -> bool {
        false
    }

    fn open(&mut self, opened: &Opened, view: &View, actions: &mut Actions) -> bool {
        if !Experiment::is_text(&opened.head) {
            return false;
        }
        let (path, catalog) = (opened.path.clone(), view.catalog.clone());
        self.opening = Some(Task::spawn(view.context, move |_| {
            let folder = path.parent().and_then(Path::parent).and_then(|above| Folder::open(above).ok());
            let folder = folder.filter(|folder| folder.experiment_file() == path);
            Ok((Experiment::read(&path, &catalog)?, folder.map(|folder| folder.path)))
        }));
        actions.push(Action::ShowPanel("experiment"));
        true
    }

    fn tick(&mut self, view: &View, actions: &mut Actions) {
        match Task::finish(&mut self.opening) {
            Some(Ok((experiment, folder))) => {
                self.editor.load(experiment);
                self.unfinished = folder.map(|folder| (self.editor.experiment.clone(), folder));
            }
            Some(Err(error)) => actions.push(error),
            None => {}
        }
        match Task::finish(&mut self.planning) {
            Some(Ok(planned)) => self.asking = Some(planned),
            Some(Err(error)) => actions.push(error),
            None => {}
        }
        if let Some((experiment, plan)) =
            self.asking.take_if(|(_, plan)| plan.commands().is_subset(&self.allowed))
        {
            plan.notes().iter().for_each(|note| actions.push(Action::Notify(note.clone())));
            let destination = match self.fixed_folder(&experiment) {
                Some(folder) => Destination::Exactly(folder.clone()),
                None => Destination::Numbered(view.folders.data.join("results").join(stem(&experiment))),
            };
            self.job = Some(Job::start(experiment, plan, destination, view));
        }
        if let Some(unfinished) = self.job.as_mut().and_then(|job| job.update(view, actions)) {
            (self.job, self.unfinished) = (None, unfinished);
        }
        for picked in self.picks.1.try_iter() {
            match picked {
                Picked::Positions(path) => self.editor.use_positions(path),
                Picked::Folder(path) => self.chosen_folder = Some(path),
            }
        }
        if view.in_front.contains(&self.id()) {
            self.editor.update(view);
        }
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        self.editor.update(view);
        self.ask_to_allow(ui);
        match &mut self.job {
            Some(job) => job.ui(ui),
            None => self.buttons(ui, view, actions),
        }
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.ready_experiments(ui, view);
            if self.editor.ui(ui, view) {
                self.pick(Wanted::File, "Choose a list of positions", Picked::Positions, actions);
            }
            self.folder_row(ui, view, actions);
        });
    }
}

impl Setup {
    fn fixed_folder(&self, experiment: &Experiment) -> Option<&PathBuf> {
        let unfinished = self.unfinished.as_ref().filter(|(own, _)| own == experiment);
        unfinished.map(|(_, folder)| folder).or(self.chosen_folder.as_ref())
    }

    fn run(&mut self, view: &View) {
        let (experiment, catalog) = (self.editor.experiment.clone(), view.catalog.clone());
        self.planning = Some(Task::spawn(view.context, move |_| {
            Ok((experiment.clone(), Plan::new(experiment, &catalog)?))
        }));
    }

    fn buttons(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let experiment = self.editor.experiment.clone();
        let resumes = self.unfinished.as_ref().is_some_and(|(own, _)| *own == experiment);
        ui.horizontal_wrapped(|ui| {
            let (text, help) = match resumes {
                true => ("Resume", "Make the runs that have no record yet."),
                false => ("Run", "Run every solver on every instance. The results appear as they come."),
            };
            let run = ui.add_enabled(
                self.planning.is_none() && !experiment.solvers.is_empty(),
                primary_button(ui, text),
            );
            if run.on_hover_text(help).on_disabled_hover_text("Add a solver first.").clicked() {
                self.run(view);
            }
            if ui.button("Open…").on_hover_text("Read an experiment file.").clicked() {
                actions.open_file("Open an experiment", &["json5", "json"]);
            }
            if ui
                .button("Save…")
                .on_hover_text("Write this experiment as a file that `compare` runs too.")
                .clicked()
            {
                let saved = experiment.clone();
                actions.save_file(
                    "Save the experiment",
                    &format!("{}.json5", stem(&saved)),
                    &["json5"],
                    move |_| saved.to_file(),
                );
            }
            let folder = self.fixed_folder(&experiment).cloned().unwrap_or_else(|| stem(&experiment).into());
            let command = experiment.command_line(&folder);
            if ui
                .button("Copy command")
                .on_hover_text(format!("Copy the command line that repeats it:\n\n{command}"))
                .clicked()
            {
                ui.ctx().copy_text(command);
                actions.push(Action::Notify("Copied the command.".to_owned()));
            }
        });
    }

    fn ready_experiments(&mut self, ui: &mut Ui, view: &View) {
        let mut chosen = None;
        CollapsingHeader::new("Ready experiments").default_open(true).show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for ready in &self.ready {
                ui.horizontal(|ui| {
                    let run = ui.add_enabled(self.job.is_none(), egui::Button::new("⏵").small());
                    let run = run
                        .accessible_name(format!("Run {}", ready.title))
                        .on_hover_text("Open it and run it.");
                    let title =
                        egui::Button::selectable(*ready == self.editor.experiment, &ready.title).truncate();
                    if ui.add(title).on_hover_text(&ready.description).clicked() || run.clicked() {
                        chosen = Some((ready.clone(), run.clicked()));
                    }
                });
            }
        });
        if let Some((experiment, runs)) = chosen {
            self.editor.load(experiment);
            if runs {
                self.run(view);
            }
        }
    }

    fn folder_row(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        crate::app::widgets::section(ui, "Results folder");
        let fixed = self.fixed_folder(&self.editor.experiment).cloned();
        ui.weak(match &fixed {
            Some(folder) => folder.display().to_string(),
            None => format!("A new one in {}", view.folders.data.join("results").display()),
        });
        ui.horizontal(|ui| {
            if ui
                .button("Choose…")
                .on_hover_text("A folder that holds part of this experiment is resumed.")
                .clicked()
            {
                self.unfinished = None;
                self.pick(Wanted::Folder, "Choose a folder for the results", Picked::Folder, actions);
            }
            if fixed.is_some()
                && ui
                    .button("Use a new one")
                    .on_hover_text("Start afresh, and keep the old results.")
                    .clicked()
            {
                (self.unfinished, self.chosen_folder) = (None, None);
            }
        });
    }

    fn pick(&self, wanted: Wanted, title: &str, picked: fn(PathBuf) -> Picked, actions: &mut Actions) {
        let sender = self.picks.0.clone();
        let then = Box::new(move |path| {
            _ = sender.send(picked(path));
            Action::ShowPanel("experiment")
        });
        actions.push(Action::Ask(FileRequest {
            title: title.to_owned(),
            wanted,
            extensions: &[],
            folder: None,
            then,
        }));
    }

    fn ask_to_allow(&mut self, ui: &Ui) {
        let Some(commands) = self.asking.as_ref().map(|(_, plan)| plan.commands()) else { return };
        keys::suspend(ui.ctx());
        let modal = Modal::new(Id::unique("allow commands")).show(ui.ctx(), |ui| {
            ui.set_max_width(480.0);
            ui.heading("Run these programs?");
            ui.label("This experiment starts programs on your computer, with your rights. Allow only what you trust.");
            ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
                commands.iter().for_each(|command| _ = ui.label(RichText::new(command).code()));
            });
            ui.horizontal(|ui| [ui.button("Do not run").clicked(), ui.button("Allow and run").clicked()]).inner
        });
        let [refuses, allows] = modal.inner;
        if allows {
            self.allowed.extend(commands);
            ui.ctx().request_repaint();
        } else if refuses || modal.should_close() {
            self.asking = None;
        }
    }
}

/// A name for the experiment's file or folder.
fn stem(experiment: &Experiment) -> String {
    let puzzle = Path::new(&experiment.puzzle).file_stem().unwrap_or_default().to_string_lossy();
    let name = if experiment.title.is_empty() { &puzzle[..] } else { &experiment.title }.to_lowercase();
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.take(4).collect::<Vec<_>>().join("-").chars().take(40).collect();
    if stem.is_empty() { "experiment".to_owned() } else { stem }
}
