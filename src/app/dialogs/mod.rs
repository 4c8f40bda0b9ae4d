//! Asks the user for a path: with the desktop's dialog where there is one, and otherwise by typing.

mod answer;
mod desktop;
mod typed;

use std::path::PathBuf;

use egui::Context;

use answer::DialogAnswer;
use typed::TypedPath;

use super::Actions;
use super::action::FileRequest;
use super::background::BackgroundTask;

pub(super) struct Dialogs {
    /// Set by the user, or once the desktop turns out to have no dialog service.
    pub types_paths: bool,
    last_folder: PathBuf,
    open: Option<(FileRequest, Dialog)>,
}

enum Dialog {
    Desktop(BackgroundTask<DialogAnswer>),
    Typed(TypedPath),
}

impl Dialogs {
    pub fn new(types_paths: bool) -> Self {
        // If the working folder is gone, a typed path simply starts empty.
        Self { types_paths, last_folder: std::env::current_dir().unwrap_or_default(), open: None }
    }

    /// A request replaces the one before it.
    pub fn ask(&mut self, context: &Context, request: FileRequest) {
        let folder = request.folder.as_ref().unwrap_or(&self.last_folder);
        let dialog = if self.types_paths {
            Dialog::Typed(TypedPath::new(&request, folder))
        } else {
            Dialog::Desktop(desktop::ask(context, &request, folder))
        };
        self.open = Some((request, dialog));
    }

    /// Draws the open dialog if it is ours, and acts on its answer once there is one.
    pub fn show(&mut self, context: &Context, actions: &mut Actions) {
        let Some((request, mut dialog)) = self.open.take() else { return };
        let answer = match &mut dialog {
            Dialog::Desktop(task) => task.poll().map(|answer| answer.unwrap_or(DialogAnswer::NoService)),
            Dialog::Typed(typed) => typed.show(context, &request),
        };
        let Some(answer) = answer else {
            self.open = Some((request, dialog));
            return;
        };

        context.request_repaint();
        match answer {
            DialogAnswer::Cancelled => {}
            DialogAnswer::NoService => {
                self.types_paths = true;
                self.ask(context, request);
            }
            DialogAnswer::Chosen(path) => {
                self.last_folder = path.parent().unwrap_or(&path).to_owned();
                let path = request.complete(path);
                actions.push((request.then)(path));
            }
        }
    }
}
