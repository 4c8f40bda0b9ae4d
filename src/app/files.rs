//! Opening and writing files, off the interface thread.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::action::{Change, Writer};
use super::dialogs::{FileRequest, Wanted};
use super::keeper::{self, Keeper, Kept};
use super::panels::Panel;
use super::task::Task;
use super::{Action, Actions, View};
use crate::lab::position_list::PositionList;
use crate::lab::{AnyPuzzle, Catalog, Document, MoveStack, Save, SaveFormat};
use crate::store::InputError;
use crate::store::folders::Folders;

const MAX_RECENT: usize = 10;
const HEAD_BYTES: u64 = 64_000;
const SAVE_EXTENSIONS: &[&str] = &["json5", "json", "ron", "bc"];
const OPEN_EXTENSIONS: &[&str] = &["json5", "json", "ron", "bc", "xmpuzzle", "txt", "csv", "tsv", "jsonl"];

/// Enough of a file or folder for a panel to tell whether it is its own.
pub(crate) struct Opened {
    pub path: PathBuf,
    pub is_folder: bool,
    /// The file's first 64 kB, as text.
    pub head: String,
}

/// A list of positions that is being leafed through.
pub(super) struct OpenList {
    pub name: String,
    pub puzzle: AnyPuzzle,
    pub list: PositionList,
    pub index: usize,
}

impl OpenList {
    pub fn go_to(&mut self, index: usize) -> Action {
        self.index = index;
        let Some(listed) = self.list.positions.get(index) else {
            return InputError::new(format!("{} holds no positions", self.name)).into();
        };
        let position = self.puzzle.parse_position(&listed.text);
        match position.and_then(|position| MoveStack::of_position(&self.puzzle, position, "Scramble")) {
            Ok(stack) => Change::Stack(stack).into(),
            Err(error) => error.at_line(listed.line).in_file(Path::new(&self.name)).into(),
        }
    }
}

/// The end of one piece of file work.
enum Done {
    Glanced(Opened),
    Read(PathBuf, AnyPuzzle, Document),
    Written(PathBuf),
    Session(Option<Save>),
}

pub(super) struct Files {
    tasks: Vec<Task<Done>>,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    /// What the last session ended on.
    pub last_session: Option<Save>,
    pub offers_last_session: bool,
    pub list: Option<OpenList>,
}

impl Files {
    pub fn new(
        context: &egui::Context,
        catalog: &Arc<Catalog>,
        folders: &Folders,
        mut recent: Vec<PathBuf>,
    ) -> Self {
        let (catalog, path) = (catalog.clone(), keeper::session_path(folders));
        let read = move |_: &_| {
            // Loaded now, the list of puzzles opens at once.
            catalog.ids().for_each(|id| _ = catalog.built_in(id));
            keeper::read_or_set_aside(&path, |path| Save::read(&catalog, path)).map(Done::Session)
        };
        recent.truncate(MAX_RECENT);
        Self {
            tasks: vec![Task::spawn(context, read)],
            recent,
            last_session: None,
            offers_last_session: false,
            list: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.tasks.is_empty()
    }

    pub fn open(&mut self, context: &egui::Context, path: PathBuf) {
        self.tasks.push(Task::spawn(context, |_| glance(path).map(Done::Glanced)));
    }

    /// Pasted text is read as a file's would be: one position, or a list to leaf through.
    pub fn paste(&mut self, text: &str, puzzle: &AnyPuzzle, actions: &mut Actions) {
        let list =
            crate::store::text::decode(text.as_bytes()).and_then(|text| PositionList::parse(&text, puzzle));
        match list {
            Ok(PositionList { mut positions, .. }) if positions.len() == 1 && !text.trim().contains('\n') => {
                actions.push(Change::Position(positions.remove(0).text));
            }
            Ok(list) => {
                self.take_up(Path::new("Pasted text"), puzzle.clone(), Document::Positions(list), actions)
            }
            Err(error) => actions.push(error),
        }
    }

    pub fn write(&mut self, context: &egui::Context, path: PathBuf, write: Writer) {
        self.tasks.push(Task::spawn(context, |_| write(&path).map(|()| Done::Written(path))));
    }

    /// Waits a little for work under way, so that quitting does not cut a save short.
    pub fn settle(&mut self) {
        self.tasks.drain(..).for_each(|task| task.wait(std::time::Duration::from_secs(10)));
    }

    pub fn update(
        &mut self,
        panels: &mut [Box<dyn Panel>],
        view: &View,
        keeper: &Keeper,
        actions: &mut Actions,
    ) {
        let mut results = Vec::new();
        self.tasks.retain(|task| task.poll().map(|result| results.push(result)).is_none());
        for result in results {
            match result {
                Err(error) => actions.push(error),
                Ok(Done::Session(save)) => {
                    (self.offers_last_session, self.last_session) = (save.is_some(), save)
                }
                Ok(Done::Glanced(opened)) => {
                    match panels.iter_mut().any(|panel| panel.open(&opened, view, actions)) {
                        true => self.remember(&opened.path, keeper),
                        false => self.read(opened, view),
                    }
                }
                Ok(Done::Read(path, puzzle, document)) => {
                    self.remember(&path, keeper);
                    self.take_up(&path, puzzle, document, actions);
                }
                Ok(Done::Written(path)) => {
                    actions.push(Action::Notify(format!("Saved {}", path.display())));
                    if SaveFormat::of(&path).is_ok() {
                        self.remember(&path, keeper);
                    }
                }
            }
        }
    }

    fn read(&mut self, Opened { path, is_folder, .. }: Opened, view: &View) {
        let (catalog, puzzle) = (view.catalog.clone(), view.puzzle.clone());
        self.tasks.push(Task::spawn(view.context, move |_| {
            if is_folder {
                return Err(InputError::new("this folder holds no results").in_file(&path));
            }
            let document = Document::open(&catalog, &path, &puzzle)?;
            // A list does not name its puzzle, so one that this puzzle cannot read may be another's.
            if let Document::Positions(list) = &document
                && let Some(first) =
                    list.positions.first().filter(|first| puzzle.state_of(&first.text).is_err())
                && let Some(other) = reader_of_position(&catalog, &first.text)
            {
                return Document::open(&catalog, &path, &other)
                    .map(|document| Done::Read(path, other, document));
            }
            Ok(Done::Read(path, puzzle, document))
        }));
    }

    fn take_up(&mut self, path: &Path, puzzle: AnyPuzzle, document: Document, actions: &mut Actions) {
        match document {
            Document::Save(save) => actions.push(Change::Save(save)),
            Document::Puzzle(puzzle) => actions.push(Change::Puzzle(puzzle)),
            Document::Positions(list) => {
                if !list.notes.is_empty() {
                    actions.push(Action::Notify(format!("{}: {}", name_of(path), list.notes.join("; "))));
                }
                let mut open = OpenList { name: name_of(path), puzzle, list, index: 0 };
                actions.push(open.go_to(0));
                self.list = Some(open).filter(|open| open.list.positions.len() > 1);
            }
        }
    }

    fn remember(&mut self, path: &Path, keeper: &Keeper) {
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some()) else {
            return;
        };
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MAX_RECENT);
        keeper.keep(Kept::Recent(self.recent.clone()));
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A puzzle's id, made fit to name a file.
pub(crate) fn file_stem(puzzle: &AnyPuzzle) -> String {
    puzzle.info().id.replace(|letter: char| !letter.is_alphanumeric(), "-")
}

/// The first built-in puzzle that `text` is a position of.
pub(super) fn reader_of_position(catalog: &Catalog, text: &str) -> Option<AnyPuzzle> {
    catalog.ids().filter_map(|id| catalog.built_in(id).ok()).find(|puzzle| puzzle.state_of(text).is_ok())
}

pub(super) fn load_request(folders: &Folders) -> FileRequest {
    FileRequest {
        title: "Load a save, a puzzle or a list of positions".to_owned(),
        wanted: Wanted::File,
        extensions: OPEN_EXTENSIONS,
        folder: Some(folders.saves()),
        then: Box::new(Action::OpenFile),
    }
}

pub(super) fn save_request(folders: &Folders, save: Save) -> FileRequest {
    FileRequest {
        title: "Save the position".to_owned(),
        wanted: Wanted::NewFile(format!("{}.{}", file_stem(save.stack.puzzle()), SAVE_EXTENSIONS[0])),
        extensions: SAVE_EXTENSIONS,
        folder: Some(folders.saves()),
        then: Box::new(|path| Action::Write(path, Box::new(move |path| save.write(path)))),
    }
}

fn glance(path: PathBuf) -> Result<Opened, InputError> {
    let (is_folder, mut head) = (path.is_dir(), Vec::new());
    // A pipe can be read only once.
    if path.is_file() {
        let read = std::fs::File::open(&path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        read.map_err(|cause| InputError::io("read", &path, &cause))?;
    }
    Ok(Opened { head: crate::store::text::decode(&head).unwrap_or_default(), path, is_folder })
}
