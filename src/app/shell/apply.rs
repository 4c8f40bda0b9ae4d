//! What each action and each command does.

use egui::{Context, ViewportCommand};

use super::{Shell, applies};
use crate::app::action::Change;
use crate::app::dock::Dock;
use crate::app::keeper::Kept;
use crate::app::layout::LayoutV1;
use crate::app::workspace::Workspace;
use crate::app::{Action, files};
use crate::lab::MoveStack;
use crate::model::Position;
use crate::prefs::Command;
use crate::solver::Control;
use crate::store::InputError;

const ZOOM_STEP: f32 = 1.2;

impl Shell {
    /// Applies the waiting actions, and those that they give rise to.
    pub(super) fn apply_all(&mut self, context: &Context) {
        self.suit_window(context);
        let mut waiting = std::mem::take(&mut self.actions.0);
        waiting.reverse();
        while let Some(action) = waiting.pop() {
            if self.changes_nothing(&action) {
                continue;
            }
            if let Err(error) = self.apply(action, context) {
                self.notices.push(error.to_string(), true);
            }
            waiting.extend(self.actions.0.drain(..).rev());
            self.suit_window(context);
            context.request_repaint();
        }
    }

    /// So that a panel may push these every frame, and the window still comes to rest.
    fn changes_nothing(&self, action: &Action) -> bool {
        let Workspace { display, .. } = &self.workspace;
        match action {
            Action::Highlight(pieces) => *pieces == display.look.highlighted,
            Action::Hide(pieces) => *pieces == display.look.hidden,
            Action::Explode(amount) => *amount == display.look.explode,
            Action::Preview(preview) => match (preview, &display.preview) {
                (Some(new), Some(old)) => {
                    (&new.caption, &new.path) == (&old.caption, &old.path)
                        && self.workspace.puzzle().same_state(&new.state, &old.state)
                }
                (new, old) => new.is_none() && old.is_none(),
            },
            _ => false,
        }
    }

    fn apply(&mut self, action: Action, context: &Context) -> Result<(), InputError> {
        let workspace = &mut self.workspace;
        match action {
            Action::Command(command) => self.command(command, context)?,
            Action::Change(change) => workspace.change(change)?,
            Action::Seek(cursor) => workspace.change(Change::Cursor(cursor, false))?,
            Action::DropHeld => workspace.held.clear(),
            Action::CopyPosition => {
                let stack = workspace.player.stack();
                let position = Position {
                    start: stack.start().clone(),
                    moves: stack.moves()[..stack.cursor()].to_vec(),
                };
                context.copy_text(stack.puzzle().format_position(&position)?);
                self.notices.push("Copied the position.".to_owned(), false);
            }

            Action::Plan(plan) => workspace.plan = plan,
            Action::Start(specs) => {
                workspace.runs.start(specs, &mut workspace.player);
                self.files.offers_last_session = false;
                if self.dock.is_in_front("start") {
                    for id in ["statistics", "solvers"] {
                        if self.dock.is_open(id) {
                            self.dock.reveal(id);
                        }
                    }
                }
            }
            Action::Cancel(id) => workspace.runs.cancel(id),
            Action::Select(id, index) => workspace.select(id, index, false)?,
            Action::NextSolution => {
                if let Some((id, index)) = workspace.runs.next_solution() {
                    workspace.select(id, index, false)?;
                }
            }
            Action::ClearRuns => workspace.runs.clear_finished(),

            Action::Highlight(pieces) => workspace.display.look.highlighted = pieces,
            Action::Hide(pieces) => workspace.display.look.hidden = pieces,
            Action::Explode(amount) => workspace.display.look.explode = amount,
            Action::Preview(preview) => workspace.display.preview = preview,
            Action::Camera(camera) => workspace.display.set_camera(camera),
            Action::TurnCamera(goal) => workspace.display.camera_goal = goal,

            Action::SetPreference(key, value) => {
                self.keeper.keep(Kept::Preference(workspace.preferences.edit(&key, &value)?));
                workspace.follow_preferences();
                if key.starts_with("tools.") && value == "true" {
                    self.dock.reveal("inspectors");
                }
            }
            Action::ShowPanel(id) if applies(&self.panels, workspace.puzzle())(id) => self.dock.reveal(id),
            Action::ShowPanel(_) => {}
            Action::ClosePanel(id) => self.dock.close(id),
            Action::Layout(named) => {
                // A new scale takes a frame to apply.
                let height = context.content_rect().height() * context.zoom_factor()
                    / workspace.preferences.appearance.scale as f32;
                self.dock =
                    Dock::new(LayoutV1::of(named, height), &applies(&self.panels, workspace.puzzle()));
            }
            Action::Notify(text) => self.notices.push(text, false),
            Action::Fail(error) => return Err(error),

            Action::Ask(request) => self.dialogs.ask(context, request),
            Action::OpenFile(path) => self.files.open(context, path),
            Action::Write(path, write) => self.files.write(context, path, write),
        }
        Ok(())
    }

    /// The panels have the first say, so that one can do a command in its puzzle's own way.
    fn command(&mut self, command: Command, context: &Context) -> Result<(), InputError> {
        let view = self.workspace.view(context, &self.in_front, None);
        let actions = &mut self.actions;
        let mut panels = self.panels.iter_mut().filter(|panel| panel.applies(view.puzzle));
        if panels.any(|panel| panel.command(command, &view, actions)) || !view.allows(command) {
            return Ok(());
        }
        let (stack, preferences) = (view.stack, view.preferences);
        let step_to = |cursor: Option<usize>, is_animated| {
            Change::Cursor(cursor.unwrap_or(stack.cursor()), is_animated)
        };
        let solution_start = view.runs.solution_start(view.player).filter(|start| *start < stack.cursor());
        match command {
            Command::Randomize => actions.push(self.workspace.randomized()?),
            Command::RandomState => actions.push(self.workspace.random_state()?),
            Command::Reset => actions.push(Change::Stack(MoveStack::new(view.puzzle, view.puzzle.initial()))),
            Command::Solve => {
                actions.push(Action::Start(
                    view.planned_runs().into_iter().map(|spec| (spec, Control::default())).collect(),
                ));
            }
            Command::Cancel => self.workspace.runs.cancel_all(),
            Command::Undo => actions.push(step_to(stack.undo_target(), preferences.speed.animate_undo)),
            Command::Redo => actions.push(step_to(stack.redo_target(), preferences.speed.animate_undo)),
            Command::StepBack => actions.push(step_to(stack.cursor().checked_sub(1), true)),
            Command::StepForward => actions.push(step_to(Some(stack.cursor() + 1), true)),
            Command::ToStart => actions.push(Action::Seek(solution_start.unwrap_or(0))),
            Command::ToEnd => actions.push(Action::Seek(stack.moves().len())),
            Command::Play => self.workspace.toggle_playing()?,
            Command::Recentre => self.workspace.display.recentre(),
            Command::ZoomIn => self.workspace.display.camera.zoom_by(ZOOM_STEP),
            Command::ZoomOut => self.workspace.display.camera.zoom_by(ZOOM_STEP.recip()),
            Command::ToggleNet => self.workspace.display.shows_net ^= true,
            Command::ToggleLabels => {
                actions.set_preference("appearance.labels", !preferences.appearance.labels)
            }
            Command::FullScreen => {
                actions.set_preference(
                    "window.mode",
                    if preferences.window.full_screen { "windowed" } else { "full-screen" },
                );
            }
            Command::Load => actions.push(Action::Ask(files::load_request(view.folders))),
            Command::Save => {
                actions.push(Action::Ask(files::save_request(view.folders, self.workspace.save())))
            }
            Command::Preferences => actions.push(Action::ShowPanel("preferences")),
            Command::KeyHelp => self.shows_key_help ^= true,
            Command::Quit => context.send_viewport_cmd(ViewportCommand::Close),
            // The rest belong to panels.
            _ => {}
        }
        Ok(())
    }
}
