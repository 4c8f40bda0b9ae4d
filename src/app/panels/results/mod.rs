//! The Results panel: the summary, the verdict and the plots of a folder, live, and the way into any run.

mod follower;
mod plot;
mod selection;
mod tables;

use std::path::PathBuf;

use crossbeam_channel::{Receiver, Sender};
use egui::{ComboBox, Label, RichText, ScrollArea, Ui};

use super::Panel;
use crate::app::dialogs::{FileRequest, Wanted};
use crate::app::files::Opened;
use crate::app::theme::Tones;
use crate::app::widgets::hint;
use crate::app::{Action, Actions, View};
use crate::lab::comparison::Measure;
use crate::lab::experiment::Folder;
use crate::report::{PlotFormat, Report, Table, TableFormat};
use crate::store::text::grouped;
use follower::{Follower, Query, Snapshot};
use selection::Selection;

const TABLES: [(&str, &str); 3] = [
    ("Runs", "Every run. Click a heading to sort, and a row to open its position."),
    ("Tests", "The paired tests of every two solvers."),
    ("Provenance", "Where these results came from."),
];

pub(super) struct Reader {
    query: Query,
    follower: Option<Follower>,
    shown: Option<Snapshot>,
    /// The name of a plot, or one of [`TABLES`].
    tab: &'static str,
    selection: Selection,
    overlays: (Sender<PathBuf>, Receiver<PathBuf>),
}

impl Default for Reader {
    fn default() -> Self {
        let (query, selection) = Default::default();
        Self {
            query,
            follower: None,
            shown: None,
            tab: "",
            selection,
            overlays: crossbeam_channel::unbounded(),
        }
    }
}

impl Panel for Reader {
    fn id(&self) -> &'static str {
        "results"
    }

    fn title(&self) -> &'static str {
        "Results"
    }

    fn scrolls(&self) -> bool {
        false
    }

    fn open(&mut self, opened: &Opened, view: &View, actions: &mut Actions) -> bool {
        let is_part =
            ["runs.jsonl", "runs.csv", "provenance.json"].iter().any(|name| opened.path.ends_with(name));
        if !Folder::holds_results(opened.path.parent().filter(|_| is_part).unwrap_or(&opened.path)) {
            return false;
        }
        self.query = Query { folders: vec![opened.path.clone()], ..Query::default() };
        self.follower = Some(Follower::start(view.context, self.query.clone()));
        (self.shown, self.selection) = Default::default();
        actions.make_room_for(["results", "experiment"], view.in_front);
        actions.push(Action::ShowPanel("results"));
        true
    }

    fn tick(&mut self, view: &View, actions: &mut Actions) {
        self.selection.update(view, actions);
        self.query.folders.extend(self.overlays.1.try_iter());
        let Some(follower) = &mut self.follower else { return };
        follower.ask(&self.query);
        match follower.latest() {
            Some(Ok(snapshot)) => self.shown = Some(snapshot),
            Some(Err(error)) => {
                actions.push(error);
                if self.query.folders.len() > 1 {
                    self.query.folders.pop();
                } else {
                    (self.follower, self.shown) = (None, None);
                }
            }
            None => {}
        }
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(shown) = self.shown.take() else {
            if self.follower.is_some() {
                return hint(ui, "Reading the results…");
            }
            hint(
                ui,
                "Run an experiment in the Experiment panel, and its summary, verdict and plots appear here.",
            );
            ui.vertical_centered(|ui| open_button(ui, "Open a results folder…", view, actions));
            return;
        };
        let before = self.query.clone();
        self.toolbar(ui, &shown, view, actions);
        // A short panel scrolls as a whole, rather than squeeze the plot to nothing.
        let height = ui.available_height();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let top = ui.cursor().top();
            self.heading(ui, &shown, actions);
            self.tabs(ui, &shown);
            self.body(ui, &shown, (height - (ui.cursor().top() - top)).max(300.0), view, actions);
        });
        if self.query != before {
            ui.ctx().request_repaint();
        }
        self.shown = Some(shown);
    }
}

impl Reader {
    fn toolbar(&mut self, ui: &mut Ui, shown: &Snapshot, view: &View, actions: &mut Actions) {
        ui.horizontal_wrapped(|ui| {
            open_button(ui, "Open…", view, actions);
            if ui
                .button("Overlay…")
                .on_hover_text("Lay another results folder over this, to see whether a change helped.")
                .clicked()
            {
                let sender = self.overlays.0.clone();
                ask_folder("Overlay a results folder", view, actions, move |path| {
                    _ = sender.send(path);
                    Action::ShowPanel("results")
                });
            }
            if self.query.folders.len() > 1
                && ui.button("Remove overlay").on_hover_text("Show the first folder alone.").clicked()
            {
                self.query.folders.truncate(1);
                self.selection = Selection::default();
            }
            ui.menu_button("Export", |ui| self.export_menu(ui, shown, actions))
                .response
                .on_hover_text("Save a report, a plot or a table.");
            let current = shown.report.measure;
            let list = ComboBox::from_id_salt("measure")
                .selected_text(format!("By {}", current.noun()))
                .show_ui(ui, |ui| {
                    for measure in Measure::ALL {
                        if ui.selectable_label(measure == current, format!("By {}", measure.noun())).clicked()
                        {
                            self.query.measure = Some(measure);
                        }
                    }
                });
            list.response
                .accessible_name("Measure")
                .on_hover_text("The cost that the verdict and the plots compare.");
        });
    }

    fn export_menu(&self, ui: &mut Ui, shown: &Snapshot, actions: &mut Actions) {
        if ui
            .button("Report as HTML…")
            .on_hover_text("One self-contained page, with every plot, verdict and setting.")
            .clicked()
        {
            let report = shown.report.clone();
            actions.save_file("Save the report", "report.html", &["html"], move |_| {
                Ok(report.to_html().into_bytes())
            });
        }
        if let Some(plot) = shown.plots.iter().find(|plot| plot.name == self.tab) {
            for (format, name, extension) in &PlotFormat::ALL {
                if ui.button(format!("This plot as {name}…")).clicked() {
                    let (plot, file) = (plot.clone(), format!("{}.{extension}", plot.id));
                    actions.save_file("Save the plot", &file, std::slice::from_ref(extension), move |_| {
                        format.bytes(&plot)
                    });
                }
            }
        }
        type Make = fn(&Report, &[usize]) -> Table;
        let tables: [(&str, Make); 3] = [
            ("Summary", |report, _| report.summary_table()),
            ("Tests", |report, _| report.tests_table()),
            ("Runs", Report::runs_table),
        ];
        for (title, make) in tables {
            ui.menu_button(format!("{title} as"), |ui| {
                for (format, name, extension) in &TableFormat::ALL {
                    if ui.button(format!("{name}…")).clicked() {
                        let (report, order) = (shown.report.clone(), shown.order.clone());
                        let text = move |_: &_| Ok(format.text(&make(&report, &order)).into_bytes());
                        actions.save_file(
                            "Save the table",
                            &format!("{}.{extension}", title.to_lowercase()),
                            std::slice::from_ref(extension),
                            text,
                        );
                    }
                }
            });
        }
    }

    fn heading(&mut self, ui: &mut Ui, shown: &Snapshot, actions: &mut Actions) {
        let report = &shown.report;
        let title = ui.add(Label::new(RichText::new(&report.title).strong()).truncate());
        if !report.description.is_empty() {
            title.on_hover_text(&report.description);
        }
        for provenance in &report.provenance {
            let (folder, total) = (&provenance.folder, provenance.folder.manifest.runs());
            ui.horizontal(|ui| {
                let is_complete = provenance.done == total;
                if !is_complete
                    && ui
                        .small_button("Its experiment")
                        .on_hover_text("Open its experiment, from where it can be resumed.")
                        .clicked()
                {
                    actions.push(Action::OpenFile(folder.experiment_file()));
                }
                let runs = if is_complete {
                    grouped(total)
                } else {
                    format!("{} of {}", grouped(provenance.done), grouped(total))
                };
                let facts = format!("{}: {runs} runs on {}", folder.name(), folder.manifest.instances_are);
                ui.add(Label::new(RichText::new(facts).small().weak()).truncate())
                    .on_hover_text(folder.path.display().to_string());
            });
        }
        report.warnings.iter().for_each(|warning| _ = ui.colored_label(Tones::of(ui).warning, warning));
        tables::small(ui, &shown.summary, 5);
        self.verdict(ui, shown);
    }

    fn verdict(&mut self, ui: &mut Ui, shown: &Snapshot) {
        let (report, mut pair) = (&shown.report, shown.pair);
        let entrants = &report.comparison.entrants;
        let is_of_pair = |entrants: [usize; 2]| pair.iter().all(|entrant| entrants.contains(entrant));
        let Some(verdict) = report.verdicts.iter().find(|verdict| is_of_pair(verdict.entrants)) else {
            return;
        };
        egui::Frame::new().fill(Tones::of(ui).well).corner_radius(4).inner_margin(6).show(ui, |ui| {
            ui.take_available_width();
            if entrants.len() > 2 {
                ui.horizontal(|ui| {
                    let width = (ui.available_width() / 2.0 - 36.0).clamp(60.0, 220.0);
                    for (side, name) in ["First solver", "Second solver"].into_iter().enumerate() {
                        let list = ComboBox::from_id_salt(name)
                            .selected_text(&entrants[pair[side]].label)
                            .width(width)
                            .truncate();
                        let list = ui.allocate_ui([width, 22.0].into(), |ui| {
                            let options = |ui: &mut Ui| {
                                for (index, entrant) in entrants.iter().enumerate() {
                                    if ui.selectable_label(pair[side] == index, &entrant.label).clicked() {
                                        pair[1 - side] =
                                            if pair[1 - side] == index { pair[side] } else { pair[1 - side] };
                                        pair[side] = index;
                                        self.query.pair = pair;
                                    }
                                }
                            };
                            list.show_ui(ui, options).response
                        });
                        list.inner
                            .accessible_name(name)
                            .on_hover_text("The two solvers of the verdict and of the scatter plot.");
                        if side == 0 {
                            ui.weak("against");
                        }
                    }
                });
            }
            ui.add(Label::new(RichText::new(verdict.sentence(&report.comparison)).strong()).selectable(true));
        });
    }

    fn tabs(&mut self, ui: &mut Ui, shown: &Snapshot) {
        let plots = shown.plots.iter().map(|plot| (plot.name, plot.title.as_str()));
        let tabs: Vec<(&'static str, &str)> = plots.chain(TABLES).collect();
        if let Some(first) = shown.plots.first().filter(|_| tabs.iter().all(|(name, _)| *name != self.tab)) {
            self.tab = first.name;
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 5.0;
            tabs.into_iter().for_each(|(name, help)| {
                _ = ui.selectable_value(&mut self.tab, name, name).on_hover_text(help)
            });
        });
    }

    fn body(&mut self, ui: &mut Ui, shown: &Snapshot, height: f32, view: &View, actions: &mut Actions) {
        let report = &shown.report;
        let (selected, height) = (self.selection.index_in(report), height - Selection::HEIGHT);
        let clicked = match (shown.plots.iter().find(|plot| plot.name == self.tab), self.tab) {
            (Some(plot), _) => plot::show(ui, plot, report, selected, height),
            (None, "Runs") => tables::runs(ui, shown, &mut self.query.sort, selected, height),
            (None, "Tests") => return tables::small(ui, &shown.tests, (height / 22.0) as usize),
            (None, "Provenance") => return tables::provenance(ui, report),
            (None, _) => return hint(ui, "The plots appear with the first finished run."),
        };
        if let Some(index) = clicked.or(self.selection.ui(ui, report, actions)) {
            self.selection.open(index, report, view);
        }
    }
}

fn open_button(ui: &mut Ui, text: &str, view: &View, actions: &mut Actions) {
    if ui.button(text).on_hover_text("Show the results of an earlier experiment, or of `compare`.").clicked()
    {
        ask_folder("Open a results folder", view, actions, Action::OpenFile);
    }
}

fn ask_folder(
    title: &str,
    view: &View,
    actions: &mut Actions,
    then: impl FnOnce(PathBuf) -> Action + 'static,
) {
    let (title, folder) = (title.to_owned(), Some(view.folders.data.join("results")));
    actions.push(Action::Ask(FileRequest {
        title,
        wanted: Wanted::Folder,
        extensions: &[],
        folder,
        then: Box::new(then),
    }));
}
