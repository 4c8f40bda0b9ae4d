//! The eframe application: it feeds the panels a view each frame, and applies their actions.

mod apply;

use std::sync::Arc;

use egui::{Context, Event, RawInput, Ui, ViewportCommand};

use super::action::Change;
use super::dialogs::Dialogs;
use super::dock::Dock;
use super::files::Files;
use super::keeper::{self, Keeper, Kept};
use super::layout::{LAYOUTS, LayoutV1};
use super::notices::Notices;
use super::panels::{self, Panel};
use super::workspace::Workspace;
use super::{Action, Actions, Launch, bars, key_help, keys, theme};
use crate::lab::AnyPuzzle;
use crate::prefs::Theme;
use crate::solver::TableCache;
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
    keeper: Keeper,
    pub(super) actions: Actions,
    shows_key_help: bool,
    /// The ids of the panels on screen.
    in_front: Vec<&'static str>,
    /// The puzzle that the dock and the title were last fitted to.
    suited: Option<AnyPuzzle>,
    kept_layout: Option<LayoutV1>,
    /// The stack's revision and cursor when it was last looked at, and when it is due to be written.
    session: ((u64, usize), Option<f64>),
    /// When the animation last advanced, if it is moving.
    animated_at: Option<f64>,
    is_full_screen: bool,
}

impl Shell {
    /// With `has_dialogs` false, every path is typed.
    pub fn new(
        context: &Context,
        mut launch: Launch,
        puzzle: &AnyPuzzle,
        cache: Arc<TableCache>,
        has_dialogs: bool,
    ) -> Self {
        theme::install(context);
        let mut actions = Actions::default();
        launch.notes.drain(..).for_each(|note| actions.push(InputError::new(note)));
        if let Some(path) = launch.file.take() {
            let built_in = launch.catalog.ids().find(|id| path.as_os_str() == *id);
            actions.push(built_in.map_or(Action::OpenFile(path), |id| Change::BuiltIn(id).into()));
        }
        let layout =
            keeper::read_layout(&launch.folders).map_err(|error| actions.push(error)).unwrap_or(None);
        let recent =
            keeper::read_recent(&launch.folders).map_err(|error| actions.push(error)).unwrap_or(None);
        if layout.is_none() {
            // The window's size is known only once it draws.
            actions.0.splice(..0, [Action::Layout(&LAYOUTS[0]), Action::ShowPanel("start")]);
        }
        let panels = panels::all();
        let layout = layout.unwrap_or_else(|| LayoutV1::of(&LAYOUTS[0], f32::INFINITY));
        let dock = Dock::new(layout, &applies(&panels, puzzle));
        Self {
            dock,
            files: Files::new(context, &launch.catalog, &launch.folders, recent.unwrap_or_default()),
            keeper: Keeper::new(launch.folders.clone(), context),
            workspace: Workspace::new(context, launch, puzzle, cache),
            dialogs: Dialogs::new(has_dialogs),
            notices: Notices::default(),
            shows_key_help: false,
            in_front: Vec::new(),
            suited: None,
            kept_layout: None,
            session: ((0, 0), None),
            animated_at: None,
            is_full_screen: false,
            panels,
            actions,
        }
    }

    /// Takes the keys that are bound, and copy and paste outside any text field.
    fn take_keys(&mut self, context: &Context, events: &mut Vec<Event>) {
        if keys::are_suspended(context) {
            return;
        }
        let is_typing = context.text_edit_focused();
        let commands = keys::take_commands(events, &self.workspace.preferences, is_typing);
        commands.into_iter().for_each(|command| self.actions.push(command));
        for event in
            events.extract_if(.., |event| !is_typing && matches!(event, Event::Copy | Event::Paste(_)))
        {
            match event {
                Event::Paste(text) => self.files.paste(&text, self.workspace.puzzle(), &mut self.actions),
                _ => self.actions.push(Action::CopyPosition),
            }
        }
    }

    fn animate(&mut self, context: &Context) {
        let Workspace { player, display, preferences, .. } = &mut self.workspace;
        let now = context.time();
        let seconds = self.animated_at.map_or(0.0, |then| (now - then).clamp(0.0, 1.0));
        player.advance(seconds, &preferences.speed);
        display.advance(seconds as f32);
        self.animated_at = (player.is_moving() || display.is_gliding()).then_some(now);
        if self.animated_at.is_some() {
            context.request_repaint();
        }
    }

    /// Keeps the window in step with the puzzle and the preferences.
    fn suit_window(&mut self, context: &Context) {
        let (puzzle, preferences) = (self.workspace.puzzle(), &self.workspace.preferences);
        if !self.suited.as_ref().is_some_and(|suited| Arc::ptr_eq(suited, puzzle)) {
            self.dock.suit(&applies(&self.panels, puzzle));
            context.send_viewport_cmd(ViewportCommand::Title(format!("{} – puzzlelab", puzzle.info().title)));
            self.suited = Some(puzzle.clone());
        }
        let theme =
            if preferences.appearance.theme == Theme::Dark { egui::Theme::Dark } else { egui::Theme::Light };
        if context.options(|options| options.theme_preference) != theme.into() {
            context.set_theme(theme);
            context.request_repaint();
        }
        // Scaling in mid-drag would pull the slider from under the pointer.
        let scale = preferences.appearance.scale as f32;
        if context.zoom_factor() != scale && !context.input(|input| input.pointer.any_down()) {
            context.set_zoom_factor(scale);
        }
        if self.is_full_screen != preferences.window.full_screen {
            self.is_full_screen = preferences.window.full_screen;
            context.send_viewport_cmd(ViewportCommand::Fullscreen(self.is_full_screen));
        }
    }

    /// Writes the layout and the position soon after they change, so that a crash loses neither.
    fn keep_changes(&mut self, context: &Context) {
        if !context.input(|input| input.pointer.any_down()) {
            let layout = self.dock.layout(context);
            if self.kept_layout.replace(layout.clone()).is_some_and(|kept| kept != layout) {
                self.keeper.keep(Kept::Layout(layout));
            }
        }
        let (player, now) = (&self.workspace.player, context.time());
        let (seen, due) = &mut self.session;
        if std::mem::replace(seen, (player.revision(), player.stack().cursor())) != *seen {
            due.get_or_insert(now + SESSION_DELAY);
        }
        match *due {
            Some(time) if time > now => context.request_repaint_after_secs((time - now) as f32),
            Some(_) => self.keep_session(),
            None => {}
        }
    }

    /// An untouched puzzle is not worth the last session's place.
    fn keep_session(&mut self) {
        self.session.1 = None;
        let (stack, puzzle) = (self.workspace.player.stack(), self.workspace.puzzle());
        let is_built_in =
            self.workspace.catalog.built_in(&puzzle.info().id).is_ok_and(|own| Arc::ptr_eq(&own, puzzle));
        if !(is_built_in && stack.moves().is_empty() && puzzle.same_state(stack.start(), &puzzle.initial())) {
            self.keeper.keep(Kept::Session(self.workspace.save()));
        }
    }
}

impl eframe::App for Shell {
    /// Bound keys must go before egui sees them, or the arrows would also move the focus.
    fn raw_input_hook(&mut self, context: &Context, input: &mut RawInput) {
        self.take_keys(context, &mut input.events);
    }

    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.workspace.update().unwrap_or_else(|error| self.actions.push(error));
        self.actions.0.extend(self.keeper.failures());
        self.apply_all(context);
        let view = self.workspace.view(context, &self.in_front, None);
        self.files.update(&mut self.panels, &view, &self.keeper, &mut self.actions);
        self.panels.iter_mut().for_each(|panel| panel.tick(&view, &mut self.actions));
        self.apply_all(context);
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        for file in context.input_mut(|input| std::mem::take(&mut input.raw.dropped_files)) {
            self.actions.push(Action::OpenFile(file.path().to_owned()));
        }
        self.animate(context);
        self.workspace.runs.pace(frame.info().cpu_usage.unwrap_or(0.0));
        self.in_front =
            self.panels.iter().map(|panel| panel.id()).filter(|id| self.dock.is_in_front(id)).collect();
        let Self { workspace, panels, dock, files, dialogs, actions, .. } = self;
        let view = workspace.view(context, &self.in_front, frame.info().cpu_usage);
        bars::top(ui, &view, &mut bars::Menus { panels, dock, files, dialogs }, actions);
        bars::status(ui, &view, files.is_busy());
        bars::banners(ui, workspace.held.len(), files, actions);
        egui::CentralPanel::no_frame().show(ui, |ui| dock.show(ui, panels, &view, actions));
        if self.shows_key_help {
            self.shows_key_help = key_help::show(context, &view, actions);
        }
        dialogs.show(context, actions);
        self.notices.show(context);
        self.apply_all(context);
        self.keep_changes(context);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        // A panic may have left the position half changed, and the last one written is sound.
        if self.workspace.player.revision() > 0 && !std::thread::panicking() {
            self.keep_session();
        }
        self.files.settle();
    }
}

/// Whether the panel with an id exists and applies to `puzzle`.
fn applies<'a>(panels: &'a [Box<dyn Panel>], puzzle: &'a AnyPuzzle) -> impl Fn(&str) -> bool + use<'a> {
    |id| panels.iter().any(|panel| panel.id() == id && panel.applies(puzzle))
}
