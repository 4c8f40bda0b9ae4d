//! What is kept between sessions: preferences, the layout, recent files and the last position.
//! One background task writes them all, in order.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, unbounded};
use egui::Context;
use serde::{Deserialize, Serialize};

use super::background::BackgroundTask;
use super::layout::LayoutV1;
use crate::lab::{Catalog, Save};
use crate::prefs::{Edit, store_edits};
use crate::store::folders::Folders;
use crate::store::text::{MEGABYTE, read_text};
use crate::store::{InputError, json, set_aside, write_atomic};

/// A write waits this long for further changes, so that dragging a slider is not a write a frame.
const WRITE_DELAY: Duration = Duration::from_millis(250);
const MAX_FILE_BYTES: u64 = MEGABYTE / 10;
const LAYOUT_FILE: &str = "layout.json5";
const RECENT_FILE: &str = "recent.json5";

pub(super) enum AutosaveItem {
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

impl RecentV1 {
    const VERSION: u32 = 1;
}

/// Dropping it waits for what is still to be written.
pub(super) struct Autosaver {
    /// Taken when the autosaver is dropped, which tells the writer to finish.
    queue: Option<Sender<AutosaveItem>>,
    failures: Receiver<InputError>,
    writer: BackgroundTask<()>,
}

impl Autosaver {
    pub fn new(folders: Folders, context: &Context) -> Self {
        let (queue, items) = unbounded();
        let (failure_sender, failures) = unbounded();
        let writer_context = context.clone();
        let writer = BackgroundTask::spawn(context, move || {
            write_until_closed(&folders, &items, &failure_sender, &writer_context);
            Ok(())
        });
        Self { queue: Some(queue), failures, writer }
    }

    /// Has `item` written soon.
    pub fn save(&self, item: AutosaveItem) {
        if let Some(queue) = &self.queue {
            // This fails only if the writer has crashed, which `failures` reports.
            _ = queue.send(item);
        }
    }

    /// The failures since the last call.
    pub fn failures(&self) -> Vec<InputError> {
        let mut failures: Vec<InputError> = self.failures.try_iter().collect();
        if let Some(Err(crash)) = self.writer.poll() {
            failures.push(crash);
        }
        failures
    }
}

impl Drop for Autosaver {
    fn drop(&mut self) {
        self.queue = None;
        self.writer.wait(Duration::MAX);
    }
}

fn write_until_closed(
    folders: &Folders,
    items: &Receiver<AutosaveItem>,
    failures: &Sender<InputError>,
    context: &Context,
) {
    let mut reported = Vec::new();
    while let Ok(first) = items.recv() {
        let mut unsaved = Unsaved::default();
        unsaved.add(first);
        let deadline = Instant::now() + WRITE_DELAY;
        while let Ok(next) = items.recv_deadline(deadline) {
            unsaved.add(next);
        }

        // A read-only folder fails every time, and is worth one message.
        for failure in unsaved.write(folders) {
            if !reported.contains(&failure) {
                reported.push(failure.clone());
                _ = failures.send(failure);
                context.request_repaint();
            }
        }
    }
}

/// Every edit of a preference is applied. Of the other items, only the latest is written.
#[derive(Default)]
struct Unsaved {
    edits: Vec<Edit>,
    layout: Option<LayoutV1>,
    recent: Option<Vec<PathBuf>>,
    session: Option<Save>,
}

impl Unsaved {
    fn add(&mut self, item: AutosaveItem) {
        match item {
            AutosaveItem::Preference(edit) => self.edits.push(edit),
            AutosaveItem::Layout(layout) => self.layout = Some(layout),
            AutosaveItem::Recent(files) => self.recent = Some(files),
            AutosaveItem::Session(save) => self.session = Some(save),
        }
    }

    /// Gives the failures. One does not stop the other files from being written.
    fn write(self, folders: &Folders) -> Vec<InputError> {
        let mut results = Vec::new();
        if !self.edits.is_empty() {
            results.push(write_edits(folders, &self.edits));
        }
        if let Some(layout) = self.layout {
            results.push(write_json5(&folders.config.join(LAYOUT_FILE), &layout));
        }
        if let Some(files) = self.recent {
            let recent = RecentV1 { version: RecentV1::VERSION, files };
            results.push(write_json5(&folders.config.join(RECENT_FILE), &recent));
        }
        if let Some(save) = self.session {
            results.push(save.write(&session_path(folders)));
        }
        results.into_iter().filter_map(Result::err).collect()
    }
}

/// If a damaged file had to be set aside, the user hears of that as of a failure.
fn write_edits(folders: &Folders, edits: &[Edit]) -> Result<(), InputError> {
    match store_edits(folders, edits)?.into_iter().next() {
        Some(note) => Err(InputError::new(note)),
        None => Ok(()),
    }
}

fn write_json5(path: &Path, value: &impl Serialize) -> Result<(), InputError> {
    let text = json5::to_string(value).map_err(|cause| InputError::new(cause.to_string()).in_file(path))?;
    write_atomic(path, (text + "\n").as_bytes())
}

pub(super) fn session_path(folders: &Folders) -> PathBuf {
    folders.data.join("last-session.bc")
}

pub(super) fn read_session(folders: &Folders, catalog: &Catalog) -> Result<Option<Save>, InputError> {
    read_or_set_aside(&session_path(folders), |path| Save::read(catalog, path))
}

pub(super) fn read_layout(folders: &Folders) -> Result<Option<LayoutV1>, InputError> {
    read_or_set_aside(&folders.config.join(LAYOUT_FILE), |path| {
        LayoutV1::parse(&read_text(path, MAX_FILE_BYTES)?)
    })
}

pub(super) fn read_recent(folders: &Folders) -> Result<Option<Vec<PathBuf>>, InputError> {
    read_or_set_aside(&folders.config.join(RECENT_FILE), |path| {
        let recent: RecentV1 = json::from_json5(&read_text(path, MAX_FILE_BYTES)?)?;
        json::check_version("list of recent files", recent.version, RecentV1::VERSION)?;
        Ok(recent.files)
    })
}

/// `None` if there is no file. One that cannot be used is moved, so that it is not overwritten.
fn read_or_set_aside<T>(
    path: &Path,
    read: impl FnOnce(&Path) -> Result<T, InputError>,
) -> Result<Option<T>, InputError> {
    if !path.exists() {
        return Ok(None);
    }
    match read(path) {
        Ok(value) => Ok(Some(value)),
        Err(damage) => Err(InputError::new(set_aside(path, damage)?)),
    }
}
