//! Asks the user for a path: with the desktop's dialog where there is one, and otherwise by typing.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use egui::{Button, Context, Id, Key, Modal, ScrollArea, TextEdit, Ui};

use super::task::Task;
use super::{Action, Actions, keys, logged, widgets};
use crate::store::InputError;

const MAX_LISTED: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    File,
    Folder,
    /// A file to write, with the name to propose.
    NewFile(String),
}

pub(crate) struct FileRequest {
    pub title: String,
    pub wanted: Wanted,
    /// Without dots. A new file's name gets the first if it has none.
    pub extensions: &'static [&'static str],
    /// Where to start, if not where the last dialog ended.
    pub folder: Option<PathBuf>,
    pub then: Box<dyn FnOnce(PathBuf) -> Action>,
}

enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoService,
}

enum Asking {
    Desktop(Task<Answer>),
    Typed(TypedPath),
}

pub(super) struct Dialogs {
    /// Cleared once the desktop turns out to have no dialog service, or the user would rather type.
    pub has_service: bool,
    last_folder: PathBuf,
    open: Option<(FileRequest, Asking)>,
}

impl Dialogs {
    pub fn new(has_service: bool) -> Self {
        Self { has_service, last_folder: std::env::current_dir().unwrap_or_default(), open: None }
    }

    /// A request replaces the one before it.
    pub fn ask(&mut self, context: &Context, mut request: FileRequest) {
        request.folder.get_or_insert_with(|| self.last_folder.clone());
        let asking = match self.has_service {
            true => Asking::Desktop(ask_desktop(context, &request)),
            false => Asking::Typed(TypedPath::new(&request)),
        };
        self.open = Some((request, asking));
    }

    pub fn show(&mut self, context: &Context, actions: &mut Actions) {
        let Some((request, asking)) = &mut self.open else { return };
        let answer = match asking {
            Asking::Desktop(task) => task.poll().map(|answer| answer.unwrap_or(Answer::NoService)),
            Asking::Typed(typed) => {
                keys::suspend(context);
                let modal = Modal::new(Id::unique("typed path")).show(context, |ui| typed.ui(ui, request));
                if modal.should_close() { Some(Answer::Cancelled) } else { modal.inner }
            }
        };
        let Some((answer, (request, _))) = answer.and_then(|answer| Some((answer, self.open.take()?))) else {
            return;
        };
        context.request_repaint();
        match answer {
            Answer::Cancelled => {}
            Answer::NoService => {
                self.has_service = false;
                self.ask(context, request);
            }
            Answer::Chosen(path) => {
                self.last_folder = path.parent().unwrap_or(&path).to_owned();
                let path = completed(path, &request);
                actions.push((request.then)(path));
            }
        }
    }
}

fn completed(path: PathBuf, request: &FileRequest) -> PathBuf {
    match (&request.wanted, path.extension(), request.extensions.first()) {
        (Wanted::NewFile(_), None, Some(extension)) => path.with_extension(extension),
        _ => path,
    }
}

/// The future is made here, as macOS requires, and waited for on another thread.
fn ask_desktop(context: &Context, request: &FileRequest) -> Task<Answer> {
    let mut dialog = rfd::AsyncFileDialog::new().set_title(&request.title);
    if let Some(folder) = &request.folder {
        dialog = dialog.set_directory(folder);
    }
    if !request.extensions.is_empty() {
        dialog = dialog
            .add_filter(request.extensions.join(", "), request.extensions)
            .add_filter("All files", &["*"]);
    }
    logged::take_error();
    let choice: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> =
        match &request.wanted {
            Wanted::File => Box::pin(dialog.pick_file()),
            Wanted::Folder => Box::pin(dialog.pick_folder()),
            Wanted::NewFile(name) => Box::pin(dialog.set_file_name(name).save_file()),
        };
    Task::spawn(context, |_| {
        Ok(match pollster::block_on(choice) {
            Some(file) => Answer::Chosen(file.path().to_owned()),
            // Only the log tells a missing service from Cancel. Zenity is the last that rfd tries.
            None if logged::take_error().is_some_and(|error| error.contains("zenity")) => Answer::NoService,
            None => Answer::Cancelled,
        })
    })
}

/// A path being typed, over a listing of its folder.
struct TypedPath {
    text: String,
    listed_folder: Option<PathBuf>,
    /// A folder's name ends in a separator.
    names: Vec<String>,
    listing: Option<Task<Vec<String>>>,
    wants_focus: bool,
}

impl TypedPath {
    fn new(request: &FileRequest) -> Self {
        let name = if let Wanted::NewFile(name) = &request.wanted { name } else { "" };
        let text = request.folder.clone().unwrap_or_default().join(name).display().to_string();
        Self { text, listed_folder: None, names: Vec::new(), listing: None, wants_focus: true }
    }

    fn path(&self) -> PathBuf {
        let text = self.text.trim().trim_matches(['"', '\'']);
        let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        in_home.unwrap_or_else(|| text.into())
    }

    fn ui(&mut self, ui: &mut Ui, request: &FileRequest) -> Option<Answer> {
        let screen = ui.ctx().content_rect();
        ui.set_width((screen.width() - 60.0).min(560.0));
        let heading = ui.heading(&request.title);
        let id = Id::unique("typed path text");
        // A new window is first laid out unseen, where a field cannot hold the focus.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            // With no stored cursor, it starts at the end.
            TextEdit::store_state(ui.ctx(), id, Default::default());
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = ui.add(TextEdit::singleline(&mut self.text).id(id).desired_width(f32::INFINITY));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        field.labelled_by(heading.id);
        let names_folder = self.text.ends_with(std::path::is_separator);
        let path = if names_folder { self.path() } else { completed(self.path(), request) };
        let folder = if names_folder { &path } else { path.parent().unwrap_or(&path) };
        self.listing_ui(ui, folder, request, (screen.height() - 200.0).clamp(60.0, 240.0));

        let is_listed = self.names.iter().any(|name| path.file_name() == Some(name.as_ref()));
        let verb = match request.wanted {
            Wanted::NewFile(_) if is_listed => "Replace",
            Wanted::NewFile(_) => "Save",
            Wanted::File | Wanted::Folder => "Open",
        };
        let may_be_folder = !matches!(request.wanted, Wanted::NewFile(_));
        let is_whole = !self.text.trim().is_empty() && (may_be_folder || !names_folder);
        ui.horizontal(|ui| {
            let confirm = ui.add_enabled(is_whole, widgets::primary_button(ui, verb));
            let cancel = ui.button("Cancel");
            if !request.extensions.is_empty() {
                ui.weak(format!("Formats: .{}", request.extensions.join(" .")));
            }
            let is_confirmed = confirm.clicked() || is_entered && is_whole;
            is_confirmed.then_some(Answer::Chosen(path)).or(cancel.clicked().then_some(Answer::Cancelled))
        })
        .inner
    }

    fn listing_ui(&mut self, ui: &mut Ui, folder: &Path, request: &FileRequest, height: f32) {
        if self.listed_folder.as_deref() != Some(folder) {
            let (owned, extensions) = (folder.to_owned(), request.extensions);
            self.listed_folder = Some(folder.to_owned());
            self.listing = Some(Task::spawn(ui.ctx(), move |_| list(&owned, extensions)));
        }
        if let Some(names) = Task::finish(&mut self.listing) {
            self.names = names.unwrap_or_default();
        }
        let mut chosen = None;
        let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height);
        area.show(ui, |ui| {
            let mut row = |name: &str| ui.add(Button::selectable(false, name).truncate()).clicked();
            if let Some(parent) = folder.parent().filter(|_| row("← Up one folder")) {
                chosen = Some(parent.join(""));
            }
            chosen = self
                .names
                .iter()
                .filter(|name| row(name))
                .last()
                .map(|name| folder.join(name))
                .or(chosen.take());
        });
        if let Some(path) = chosen {
            (self.text, self.wants_focus) = (path.display().to_string(), true);
        }
    }
}

/// The folders, then the files with one of `extensions`.
fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<String>, InputError> {
    let entries = std::fs::read_dir(folder).map_err(|cause| InputError::io("list", folder, &cause))?;
    let name_of = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        if entry.path().is_dir() {
            return Some(format!("{name}{MAIN_SEPARATOR}"));
        }
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        extensions.contains(&extension.as_str()).then_some(name)
    };
    let mut names: Vec<String> = entries.flatten().filter_map(name_of).take(MAX_LISTED).collect();
    names.sort_by_key(|name| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    Ok(names)
}
