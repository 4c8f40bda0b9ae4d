//! The eframe application: it feeds the panels a view each frame, and applies their actions.
//!
//! eframe calls three methods in each frame. `raw_input_hook` turns keys into commands, `logic`
//! takes in what other threads have done, and `ui` draws.

mod actions;
mod commands;

use std::sync::Arc;

use egui::{Context, Event, RawInput, Ui, ViewportCommand};

use super::action::Change;
use super::autosave::{self, AutosaveItem, Autosaver};
use super::dialogs::Dialogs;
use super::dock::Dock;
use super::files::Files;
use super::layout::{LAYOUTS, LayoutV1};
use super::notices::Notices;
use super::workspace::Workspace;
use super::{Action, Actions, Launch, Panel, bars, key_help, keys, panels, theme};
use crate::lab::AnyPuzzle;
use crate::prefs::Theme;
use crate::store::InputError;

/// How long after a change the position is written for the next start, in seconds.
const SESSION_DELAY: f64 = 0.5;

pub(super) struct Shell {
    pub(super) workspace: Workspace,
    panels: Vec<Box<dyn Panel>>,
    pub(super) dock: Dock,
    files: Files,
    dialogs: Dialogs,
    notices: Notices,
    autosaver: Autosaver,
    /// Those that are still to be applied.
    pub(super) actions: Actions,
    shows_key_help: bool,
    /// The ids of the panels on screen.
    in_front: Vec<&'static str>,
    /// The puzzle that the dock and the title were last fitted to.
    fitted_puzzle: Option<AnyPuzzle>,
    /// The layout and the stack as they were last frame, to tell when they need saving.
    last_layout: Option<LayoutV1>,
    last_stack: StackVersion,
    /// When the position is to be saved, if it has changed.
    session_due: Option<f64>,
    /// When the animation last advanced, if it is moving.
    animated_at: Option<f64>,
    is_full_screen: bool,
}

/// Differs whenever the stack does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct StackVersion {
    revision: u64,
    cursor: usize,
}

impl Shell {
    pub fn new(context: &Context, mut launch: Launch, puzzle: &AnyPuzzle) -> Self {
        theme::install(context);

        let mut faults: Vec<InputError> = launch.notes.drain(..).map(InputError::new).collect();
        let layout = autosave::read_layout(&launch.folders).unwrap_or_else(|fault| {
            faults.push(fault);
            None
        });
        let recent = autosave::read_recent(&launch.folders).unwrap_or_else(|fault| {
            faults.push(fault);
            None
        });
        let actions = opening_actions(&launch, layout.is_some(), faults);

        let panels = panels::all();
        let layout = layout.unwrap_or_else(|| LayoutV1::of(&LAYOUTS[0], f32::INFINITY));
        let dock = Dock::new(layout, &applies(&panels, puzzle));
        Self {
            files: Files::new(
                context,
                launch.catalog.clone(),
                launch.folders.clone(),
                recent.unwrap_or_default(),
            ),
            autosaver: Autosaver::new(launch.folders.clone(), context),
            dialogs: Dialogs::new(launch.types_paths),
            workspace: Workspace::new(context, launch, puzzle),
            panels,
            dock,
            notices: Notices::default(),
            actions,
            shows_key_help: false,
            in_front: Vec::new(),
            fitted_puzzle: None,
            last_layout: None,
            last_stack: StackVersion::default(),
            session_due: None,
            animated_at: None,
            is_full_screen: false,
        }
    }

    /// Takes the keys that are bound, and copy and paste outside any text field.
    fn take_keys(&mut self, context: &Context, events: &mut Vec<Event>) {
        if keys::are_suspended(context) {
            return;
        }
        let is_typing = context.text_edit_focused();
        for command in keys::take_commands(events, &self.workspace.preferences, is_typing) {
            self.actions.push(command);
        }
        if is_typing {
            return;
        }

        for event in std::mem::take(events) {
            match event {
                Event::Copy => self.actions.push(Action::CopyPosition),
                Event::Paste(text) => self.files.paste(&text, self.workspace.puzzle(), &mut self.actions),
                other => events.push(other),
            }
        }
    }

    fn animate(&mut self, context: &Context) {
        let Workspace { player, display, preferences, .. } = &mut self.workspace;
        let now = context.time();
        // An idle window draws no frames, so the time since the last one is not animation time.
        let seconds = self.animated_at.map_or(0.0, |then| (now - then).clamp(0.0, 1.0));
        player.advance(seconds, &preferences.speed);
        display.advance(seconds as f32);

        if player.is_moving() || display.is_gliding() {
            self.animated_at = Some(now);
            context.request_repaint();
        } else {
            self.animated_at = None;
        }
    }

    /// Keeps the window in step with the puzzle and the preferences.
    fn update_window(&mut self, context: &Context) {
        let puzzle = self.workspace.puzzle();
        if !self.fitted_puzzle.as_ref().is_some_and(|fitted| Arc::ptr_eq(fitted, puzzle)) {
            self.dock.fit_to_puzzle(&applies(&self.panels, puzzle));
            context.send_viewport_cmd(ViewportCommand::Title(format!("{} – puzzlelab", puzzle.info().title)));
            self.fitted_puzzle = Some(puzzle.clone());
        }

        let preferences = &self.workspace.preferences;
        let theme = match preferences.appearance.theme {
            Theme::Dark => egui::Theme::Dark,
            Theme::Light => egui::Theme::Light,
        };
        if context.options(|options| options.theme_preference) != theme.into() {
            context.set_theme(theme);
            context.request_repaint();
        }

        // Scaling in mid-drag would pull the slider from under the pointer.
        let scale = preferences.appearance.scale as f32;
        if context.zoom_factor() != scale && !is_dragging(context) {
            context.set_zoom_factor(scale);
        }

        if self.is_full_screen != preferences.window.full_screen {
            self.is_full_screen = preferences.window.full_screen;
            context.send_viewport_cmd(ViewportCommand::Fullscreen(self.is_full_screen));
        }
    }

    fn save_changed_layout(&mut self, context: &Context) {
        if is_dragging(context) {
            return;
        }
        let layout = self.dock.layout(context);
        if self.last_layout.as_ref().is_some_and(|last| *last != layout) {
            self.autosaver.save(AutosaveItem::Layout(layout.clone()));
        }
        self.last_layout = Some(layout);
    }

    /// Writes the position soon after it changes, so that a crash does not lose it.
    fn save_changed_session(&mut self, context: &Context) {
        let now = context.time();
        let player = &self.workspace.player;
        let stack = StackVersion { revision: player.revision(), cursor: player.stack().cursor() };
        if stack != self.last_stack {
            self.last_stack = stack;
            self.session_due.get_or_insert(now + SESSION_DELAY);
        }

        match self.session_due {
            Some(due) if due > now => context.request_repaint_after_secs((due - now) as f32),
            Some(_) => self.save_session(),
            None => {}
        }
    }

    fn save_session(&mut self) {
        self.session_due = None;
        // An untouched puzzle is not worth the last session's place.
        if !self.workspace.is_untouched() {
            self.autosaver.save(AutosaveItem::Session(self.workspace.save()));
        }
    }

    fn draw(&mut self, ui: &mut Ui, frame_seconds: Option<f32>) {
        let context = &ui.ctx().clone();
        let Self { workspace, panels, dock, files, dialogs, actions, .. } = self;
        let view = workspace.view(context, &self.in_front, frame_seconds);

        // The bars take their room first, and the dock gets the rest.
        bars::top(ui, &view, &mut bars::Menus { panels, dock, files, dialogs }, actions);
        bars::status(ui, &view, files.is_busy());
        bars::banners(ui, workspace.held_changes.len(), files, actions);
        egui::CentralPanel::no_frame().show(ui, |ui| dock.show(ui, panels, &view, actions));

        if self.shows_key_help {
            self.shows_key_help = key_help::show(context, &view, actions);
        }
        dialogs.show(context, actions);
        self.notices.show(context);
    }
}

impl eframe::App for Shell {
    /// Bound keys must go before egui sees them, or the arrows would also move the focus.
    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.take_keys(context, &mut input.events);
    }

    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        if let Err(error) = self.workspace.update() {
            self.actions.push(error);
        }
        for failure in self.autosaver.failures() {
            self.actions.push(failure);
        }
        self.apply_all(context);

        let view = self.workspace.view(context, &self.in_front, None);
        self.files.update(&mut self.panels, &view, &self.autosaver, &mut self.actions);
        for panel in &mut self.panels {
            panel.tick(&view, &mut self.actions);
        }
        self.apply_all(context);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        for file in context.input_mut(|input| std::mem::take(&mut input.raw.dropped_files)) {
            self.actions.push(Action::OpenFile(file.path().to_owned()));
        }

        let frame_seconds = frame.info().cpu_usage;
        self.workspace.runs.space_repaints(frame_seconds.unwrap_or(0.0));
        self.animate(context);
        self.in_front =
            self.panels.iter().map(|panel| panel.id()).filter(|id| self.dock.is_in_front(id)).collect();
        self.draw(ui, frame_seconds);

        self.apply_all(context);
        self.save_changed_layout(context);
        self.save_changed_session(context);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // A panic may have left the position half changed, and the last one written is sound.
        if self.workspace.player.revision() > 0 && !std::thread::panicking() {
            self.save_session();
        }
        self.files.wait_for_tasks();

        // An experiment's thread may outlive the window. Its solvers and their programs must not.
        self.workspace.pool.shut_down();
    }
}

/// What the first frame does.
fn opening_actions(launch: &Launch, has_stored_layout: bool, faults: Vec<InputError>) -> Actions {
    let mut actions = Actions::default();
    if !has_stored_layout {
        // The layout depends on the window's size, which is known only once it draws.
        actions.push(Action::Layout(&LAYOUTS[0]));
        actions.push(Action::ShowPanel("start"));
    }
    for fault in faults {
        actions.push(fault);
    }
    if let Some(path) = &launch.file {
        match launch.catalog.ids().find(|id| path.as_os_str() == *id) {
            Some(id) => actions.push(Change::BuiltIn(id.to_owned())),
            None => actions.push(Action::OpenFile(path.clone())),
        }
    }
    actions
}

fn is_dragging(context: &Context) -> bool {
    context.input(|input| input.pointer.any_down())
}

/// Whether the panel with an id exists and applies to `puzzle`.
fn applies<'a>(panels: &'a [Box<dyn Panel>], puzzle: &'a AnyPuzzle) -> impl Fn(&str) -> bool + use<'a> {
    |id| panels.iter().any(|panel| panel.id() == id && panel.applies(puzzle))
}
