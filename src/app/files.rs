//! Opening and writing files, off the interface thread.
//!
//! A file opens in two steps. Its kind is identified, and it is offered to each panel. If none takes
//! it, it is read as a save, a puzzle or a list of positions.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use egui::Context;

use super::action::{Change, FileRequest, FileWriter, PathKind, file_stem};
use super::autosave::{self, AutosaveItem, Autosaver};
use super::background::BackgroundTask;
use super::open_list::{OpenList, puzzle_of_position};
use super::panel::Opened;
use super::{Action, Actions, Panel, View};
use crate::lab::position_list::PositionList;
use crate::lab::{AnyPuzzle, Catalog, Document, Save, SaveFormat, identify};
use crate::store::folders::Folders;
use crate::store::{InputError, text};

const MAX_RECENT: usize = 10;
/// How long quitting waits for each piece of file work.
const QUIT_TIMEOUT: Duration = Duration::from_secs(10);
const SAVE_EXTENSIONS: &[&str] = &["json5", "json", "ron", "bc"];
const OPEN_EXTENSIONS: &[&str] = &["json5", "json", "ron", "bc", "xmpuzzle", "txt", "csv", "tsv", "jsonl"];

/// What one piece of file work gives.
enum FileResult {
    Identified(Opened),
    /// `puzzle` is the one that a list's positions belong to.
    DocumentRead {
        path: PathBuf,
        puzzle: AnyPuzzle,
        document: Document,
    },
    Written(PathBuf),
    SessionRead(Option<Save>),
}

pub(super) struct Files {
    tasks: Vec<BackgroundTask<FileResult>>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// What the last session ended on.
    pub last_session: Option<Save>,
    pub offers_last_session: bool,
    pub list: Option<OpenList>,
}

impl Files {
    /// Starts to read the last session.
    pub fn new(context: &Context, catalog: Arc<Catalog>, folders: Folders, mut recent: Vec<PathBuf>) -> Self {
        let read_session = BackgroundTask::spawn(context, move || {
            // The catalog keeps what it has built, so the menu of puzzles will open at once.
            for id in catalog.ids() {
                _ = catalog.built_in(id);
            }
            autosave::read_session(&folders, &catalog).map(FileResult::SessionRead)
        });

        recent.truncate(MAX_RECENT);
        Self { tasks: vec![read_session], recent, last_session: None, offers_last_session: false, list: None }
    }

    pub fn is_busy(&self) -> bool {
        !self.tasks.is_empty()
    }

    pub fn open(&mut self, context: &Context, catalog: &Arc<Catalog>, path: PathBuf) {
        let catalog = catalog.clone();
        self.tasks.push(BackgroundTask::spawn(context, move || {
            let kind = identify(&catalog, &path)?;
            Ok(FileResult::Identified(Opened { path, kind }))
        }));
    }

    pub fn write(&mut self, context: &Context, path: PathBuf, write: FileWriter) {
        self.tasks.push(BackgroundTask::spawn(context, || {
            write(&path)?;
            Ok(FileResult::Written(path))
        }));
    }

    /// Pasted text is read as a file's would be: one position, or a list to leaf through.
    pub fn paste(&mut self, pasted: &str, puzzle: &AnyPuzzle, actions: &mut Actions) {
        let list = text::decode(pasted.as_bytes()).and_then(|text| PositionList::parse(&text, puzzle));
        let is_one_line = !pasted.trim().contains('\n');
        match list {
            Ok(list) if is_one_line && list.positions.len() == 1 => {
                actions.push(Change::Position(list.positions[0].text.clone()));
            }
            Ok(list) => self.open_list("Pasted text".to_owned(), puzzle.clone(), list, actions),
            Err(error) => actions.push(error),
        }
    }

    /// Waits a little for work under way, so that quitting does not cut a save short.
    pub fn wait_for_tasks(&mut self) {
        for task in self.tasks.drain(..) {
            task.wait(QUIT_TIMEOUT);
        }
    }

    /// Acts on the file work that has ended.
    pub fn update(
        &mut self,
        panels: &mut [Box<dyn Panel>],
        view: &View,
        autosaver: &Autosaver,
        actions: &mut Actions,
    ) {
        for task in std::mem::take(&mut self.tasks) {
            match task.poll() {
                None => self.tasks.push(task),
                Some(Ok(result)) => self.take_result(result, panels, view, autosaver, actions),
                Some(Err(error)) => actions.push(error),
            }
        }
    }

    fn take_result(
        &mut self,
        result: FileResult,
        panels: &mut [Box<dyn Panel>],
        view: &View,
        autosaver: &Autosaver,
        actions: &mut Actions,
    ) {
        match result {
            FileResult::SessionRead(save) => {
                self.offers_last_session = save.is_some();
                self.last_session = save;
            }
            FileResult::Identified(opened) => {
                if panels.iter_mut().any(|panel| panel.open(&opened, view, actions)) {
                    self.add_recent(&opened.path, autosaver);
                } else {
                    let catalog = view.catalog.clone();
                    let puzzle = view.puzzle.clone();
                    let read = move || read_document(opened, &catalog, puzzle);
                    self.tasks.push(BackgroundTask::spawn(view.context, read));
                }
            }
            FileResult::DocumentRead { path, puzzle, document } => {
                self.add_recent(&path, autosaver);
                match document {
                    Document::Save(save) => actions.push(Change::Save(save)),
                    Document::Puzzle(puzzle) => actions.push(Change::Puzzle(puzzle)),
                    Document::Positions(list) => self.open_list(name_of(&path), puzzle, list, actions),
                }
            }
            FileResult::Written(path) => {
                actions.push(Action::Notify(format!("Saved {}", path.display())));
                if SaveFormat::of(&path).is_ok() {
                    self.add_recent(&path, autosaver);
                }
            }
        }
    }

    /// Opens the list's first position, and keeps the list if it has more.
    fn open_list(&mut self, name: String, puzzle: AnyPuzzle, list: PositionList, actions: &mut Actions) {
        if !list.notes.is_empty() {
            actions.push(Action::Notify(format!("{name}: {}", list.notes.join("; "))));
        }
        let mut open = OpenList { name, puzzle, list, index: 0 };
        actions.push(open.go_to(0));
        self.list = if open.list.positions.len() > 1 { Some(open) } else { None };
    }

    fn add_recent(&mut self, path: &Path, autosaver: &Autosaver) {
        let Ok(path) = std::path::absolute(path) else { return };
        // The list is stored as JSON, which holds only Unicode.
        if path.to_str().is_none() {
            return;
        }

        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MAX_RECENT);
        autosaver.save(AutosaveItem::Recent(self.recent.clone()));
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub(super) fn load_request(folders: &Folders) -> FileRequest {
    FileRequest {
        title: "Load a save, a puzzle or a list of positions".to_owned(),
        wanted: PathKind::File,
        extensions: OPEN_EXTENSIONS,
        folder: Some(folders.saves()),
        then: Box::new(Action::OpenFile),
    }
}

pub(super) fn save_request(folders: &Folders, save: Save) -> FileRequest {
    FileRequest {
        title: "Save the position".to_owned(),
        wanted: PathKind::NewFile(format!("{}.{}", file_stem(save.stack.puzzle()), SAVE_EXTENSIONS[0])),
        extensions: SAVE_EXTENSIONS,
        folder: Some(folders.saves()),
        then: Box::new(|path| Action::Write(path, Box::new(move |path| save.write(path)))),
    }
}

fn read_document(opened: Opened, catalog: &Catalog, puzzle: AnyPuzzle) -> Result<FileResult, InputError> {
    let path = opened.path;
    if path.is_dir() {
        return Err(InputError::new("this folder holds no results").in_file(&path));
    }
    let document = Document::open(catalog, &path, &puzzle)?;

    // A list does not name its puzzle, so one that this puzzle cannot read may be another's.
    if let Document::Positions(list) = &document
        && let Some(first) = list.positions.first()
        && puzzle.state_of(&first.text).is_err()
        && let Some(other) = puzzle_of_position(catalog, &first.text)
    {
        let document = Document::open(catalog, &path, &other)?;
        return Ok(FileResult::DocumentRead { path, puzzle: other, document });
    }
    Ok(FileResult::DocumentRead { path, puzzle, document })
}
