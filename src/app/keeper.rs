//! What is kept between sessions: preferences, the layout, recent files and the last position.
//! One thread writes them all, in order.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, unbounded};
use serde::{Deserialize, Serialize};

use super::Action;
use super::layout::LayoutV1;
use crate::lab::Save;
use crate::prefs::{Edit, store_edits};
use crate::store::folders::Folders;
use crate::store::text::{MEGABYTE, read_text};
use crate::store::{InputError, json, set_aside, write_atomic};

/// Writes wait this long for company, so that dragging a slider is not a write a frame.
const GATHERING: Duration = Duration::from_millis(250);
const LAYOUT_FILE: &str = "layout.json5";
const RECENT_FILE: &str = "recent.json5";

pub(super) enum Kept {
    Preference(Edit),
    Layout(LayoutV1),
    Recent(Vec<PathBuf>),
    Session(Save),
}

#[derive(Serialize, Deserialize)]
struct RecentV1 {
    version: u32,
    files: Vec<PathBuf>,
}

/// Dropping it waits for what is still to be written.
pub(super) struct Keeper {
    queue: Option<Sender<Kept>>,
    failures: Receiver<InputError>,
    thread: Option<JoinHandle<()>>,
}

impl Keeper {
    pub fn new(folders: Folders, context: &egui::Context) -> Self {
        let ((queue, waiting), (complain, failures)) = (unbounded(), unbounded());
        let context = context.clone();
        let thread = std::thread::spawn(move || {
            let mut told = Vec::new();
            while let Ok(first) = waiting.recv() {
                let deadline = Instant::now() + GATHERING;
                let batch =
                    std::iter::once(first).chain(std::iter::from_fn(|| waiting.recv_deadline(deadline).ok()));
                // A read-only folder fails every time, and is worth one message.
                for failure in write_all(&folders, batch) {
                    if !told.contains(&failure) {
                        told.push(failure.clone());
                        _ = complain.send(failure);
                        context.request_repaint();
                    }
                }
            }
        });
        Self { queue: Some(queue), failures, thread: Some(thread) }
    }

    pub fn keep(&self, kept: Kept) {
        self.queue.iter().zip([kept]).for_each(|(queue, kept)| _ = queue.send(kept));
    }

    pub fn failures(&self) -> impl Iterator<Item = Action> {
        self.failures.try_iter().map(Action::Fail)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.queue = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn write_all(folders: &Folders, batch: impl Iterator<Item = Kept>) -> Vec<InputError> {
    let (mut edits, mut layout, mut recent, mut session) = (Vec::new(), None, None, None);
    for kept in batch {
        match kept {
            Kept::Preference(edit) => edits.push(edit),
            Kept::Layout(latest) => layout = Some(latest),
            Kept::Recent(files) => recent = Some(RecentV1 { version: 1, files }),
            Kept::Session(save) => session = Some(save),
        }
    }
    let set_aside =
        |notes: Vec<String>| notes.into_iter().next().map_or(Ok(()), |note| Err(InputError::new(note)));
    let results = [
        (!edits.is_empty()).then(|| store_edits(folders, &edits).and_then(set_aside)),
        layout.map(|layout| write_json5(&folders.config.join(LAYOUT_FILE), &layout)),
        recent.map(|recent| write_json5(&folders.config.join(RECENT_FILE), &recent)),
        session.map(|save| save.write(&session_path(folders))),
    ];
    results.into_iter().flatten().filter_map(Result::err).collect()
}

fn write_json5(path: &Path, value: &impl Serialize) -> Result<(), InputError> {
    let text = json5::to_string(value).map_err(|cause| InputError::new(cause.to_string()).in_file(path))?;
    write_atomic(path, (text + "\n").as_bytes())
}

pub(super) fn session_path(folders: &Folders) -> PathBuf {
    folders.data.join("last-session.bc")
}

pub(super) fn read_layout(folders: &Folders) -> Result<Option<LayoutV1>, InputError> {
    read_or_set_aside(&folders.config.join(LAYOUT_FILE), |path| {
        LayoutV1::parse(&read_text(path, MEGABYTE / 10)?)
    })
}

pub(super) fn read_recent(folders: &Folders) -> Result<Option<Vec<PathBuf>>, InputError> {
    read_or_set_aside(&folders.config.join(RECENT_FILE), |path| {
        let recent: RecentV1 = json::from_json5(&read_text(path, MEGABYTE / 10)?)?;
        json::check_version("list of recent files", recent.version, 1).map(|()| recent.files)
    })
}

/// `None` if there is no file. One that cannot be used is moved, so that it is not overwritten.
pub(super) fn read_or_set_aside<T>(
    path: &Path,
    read: impl FnOnce(&Path) -> Result<T, InputError>,
) -> Result<Option<T>, InputError> {
    let read = path.exists().then(|| read(path)).transpose();
    read.map_err(|damage| set_aside(path, damage).map_or_else(|error| error, InputError::new))
}
