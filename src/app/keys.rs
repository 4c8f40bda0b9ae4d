//! From key events to the commands that they are bound to.

use egui::{Context, Event, Id, Key};
use winit::keyboard::KeyCode;

use crate::prefs::{Command, Preferences, Shortcut};

/// Each numpad digit, the key that no keyboard has which stands in for it, and its name.
const NUMPAD: [(KeyCode, KeyCode, Key, &str); 10] = [
    (KeyCode::Numpad0, KeyCode::F26, Key::F26, "Numpad0"),
    (KeyCode::Numpad1, KeyCode::F27, Key::F27, "Numpad1"),
    (KeyCode::Numpad2, KeyCode::F28, Key::F28, "Numpad2"),
    (KeyCode::Numpad3, KeyCode::F29, Key::F29, "Numpad3"),
    (KeyCode::Numpad4, KeyCode::F30, Key::F30, "Numpad4"),
    (KeyCode::Numpad5, KeyCode::F31, Key::F31, "Numpad5"),
    (KeyCode::Numpad6, KeyCode::F32, Key::F32, "Numpad6"),
    (KeyCode::Numpad7, KeyCode::F33, Key::F33, "Numpad7"),
    (KeyCode::Numpad8, KeyCode::F34, Key::F34, "Numpad8"),
    (KeyCode::Numpad9, KeyCode::F35, Key::F35, "Numpad9"),
];

pub(super) fn tag_numpad(code: KeyCode) -> KeyCode {
    NUMPAD.iter().find(|(numpad, ..)| *numpad == code).map_or(code, |(_, tag, ..)| *tag)
}

/// The shortcut that a key press makes. The numpad goes by place, so NumLock does not matter.
pub(super) fn shortcut_of(event: &Event) -> Option<Shortcut> {
    let Event::Key { key, physical_key, pressed: true, modifiers, .. } = event else { return None };
    let numpad = NUMPAD.iter().find(|(_, _, tag, _)| Some(*tag) == *physical_key).map(|(.., name)| *name);
    let key = numpad.or_else(|| Shortcut::key_named(key.name()));
    let key = key.or_else(|| Shortcut::key_named(physical_key.as_ref()?.name()))?;
    Some(Shortcut { ctrl: modifiers.command, alt: modifiers.alt, shift: modifiers.shift, key: Some(key) })
}

/// Removes the bound key presses from `events`, so that no widget sees them too.
/// While the user is `typing`, a text field keeps every key that it has a use for.
pub(super) fn take_commands(
    events: &mut Vec<Event>,
    preferences: &Preferences,
    typing: bool,
) -> Vec<Command> {
    const SECOND_REDO: Shortcut = Shortcut { ctrl: true, alt: false, shift: true, key: Some("Z") };
    let mut commands = Vec::new();
    events.retain(|event| {
        let shortcut = shortcut_of(event).filter(|shortcut| !(typing && edits_text(*shortcut)));
        let command = shortcut.and_then(|shortcut| {
            preferences.keys.commands(shortcut).next().or((shortcut == SECOND_REDO).then_some(Command::Redo))
        });
        commands.extend(command);
        command.is_none()
    });
    commands
}

fn edits_text(shortcut: Shortcut) -> bool {
    let key = shortcut.key.unwrap_or_default();
    let with_ctrl = ["A", "Y", "Z", "Left", "Right", "Up", "Down", "Home", "End", "Backspace", "Delete"];
    let is_function_key = key.len() > 1 && key.starts_with('F');
    // Ctrl with Alt is how some layouts type symbols.
    if shortcut.ctrl && !shortcut.alt { with_ctrl.contains(&key) } else { !is_function_key }
}

/// Asks that the next frame's keys reach the widgets, bound or not.
pub(super) fn suspend(context: &Context) {
    let frame = context.cumulative_frame_nr();
    context.data_mut(|data| data.insert_temp(Id::unique("keys suspended"), frame));
}

pub(super) fn are_suspended(context: &Context) -> bool {
    let since: Option<u64> = context.data(|data| data.get_temp(Id::unique("keys suspended")));
    since.is_some_and(|frame| context.cumulative_frame_nr() <= frame + 1)
}

#[cfg(test)]
mod tests {
    use egui::Modifiers;

    use super::*;

    fn press(key: Key, physical_key: Key, modifiers: Modifiers) -> Event {
        Event::Key { key, physical_key: Some(physical_key), pressed: true, repeat: false, modifiers }
    }

    #[test]
    fn the_numpad_works_with_num_lock_on_or_off_and_the_digit_row_does_not() {
        let digit_row = press(Key::Num4, Key::Num4, Modifiers::NONE);
        let mut events =
            [Key::Num4, Key::ArrowLeft].map(|key| press(key, Key::F30, Modifiers::NONE)).to_vec();
        events.extend([digit_row.clone(), press(Key::ArrowLeft, Key::ArrowLeft, Modifiers::NONE)]);
        let commands = take_commands(&mut events, &Preferences::default(), false);
        assert_eq!(commands, [Command::Transform(2), Command::Transform(2), Command::PreviousGenus]);
        assert_eq!(events, [digit_row]);
    }

    #[test]
    fn a_text_field_keeps_its_own_keys() {
        let mut events = [Key::Z, Key::S].map(|key| press(key, key, Modifiers::COMMAND)).to_vec();
        events.extend([Key::Space, Key::F, Key::F1].map(|key| press(key, key, Modifiers::NONE)));
        assert_eq!(
            take_commands(&mut events, &Preferences::default(), true),
            [Command::Save, Command::KeyHelp]
        );
        assert_eq!(events.len(), 3);
    }

    #[test]
    fn every_default_key_can_be_pressed() {
        let presses = Key::ALL.iter().map(|key| press(*key, *key, Modifiers::NONE));
        let names: Vec<_> = presses.filter_map(|event| shortcut_of(&event)?.key).collect();
        for (binding, shortcut) in Preferences::default().keys.bindings() {
            assert!(names.contains(&shortcut.key.unwrap()), "{}", binding.key);
        }
    }
}
